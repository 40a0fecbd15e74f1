package console

import (
	"bytes"
	"embed"
	"net/http"
	"path"
	"sync"
	"time"

	drawing "github.com/cookwala/cookwala/internal/cookbench/page"
	"github.com/cookwala/cookwala/internal/views/assets"
)

//go:embed static
var staticFiles embed.FS

// static has the console's own files and those that it shares.
var static = sync.OnceValue(func() assets.Set { return assets.With(staticFiles, drawing.TimelineCSS) })

func staticURL(name string) (string, error) {
	address, err := static().Address(name)
	return "/" + address, err
}

// mediaTypes are ours, since a system's own table may call a script plain text.
var mediaTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	a, ok := static()[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	h := w.Header()
	h.Set("Content-Type", mediaTypes[path.Ext(name)])
	h.Set("ETag", `"`+a.Version+`"`)
	if h.Set("Cache-Control", "no-cache"); r.URL.Query().Get("v") == a.Version {
		h.Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(a.Data))
}
