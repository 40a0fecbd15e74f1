// Package views has what the console and the static site both show: the words
// of each language, the workbench's pages, and their templates. It knows no hub,
// no database and no HTTP, so that it can be compiled to WebAssembly.
package views

import (
	"embed"
	"html/template"
	"io/fs"
	"net/url"
	"sync"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

// A Page is a template and its data, or else an address to go to.
type Page struct {
	Template, Title string
	Data            any
	// Status is HTTP's, or 0 if all is well.
	Status int
	GoTo   string
}

const badRequest, notFound, unprocessable = 400, 404, 422

// A Kitchen is where the workbench tries its builds.
type Kitchen struct {
	Paths Paths
	// IsHub is false on the static site.
	IsHub  bool
	Bench  *workbench.Bench
	Dishes []*Dish
	// IsBundled reports whether the command line knows a dish by its name.
	IsBundled func(*Dish) bool

	AltitudeM float64
	// Limits are enforced as well as the default pack.
	Limits []*device.Limits
	Order  func(recipe, manifest *document.Document) cook.Order
	Admit  func(cook.Order) (*cook.Job, error)
	// Admitted gathers the hash of each recipe that has passed admission.
	Admitted *sync.Map
}

// Paths are the addresses of the workbench's pages. The last three may be empty.
type Paths struct{ Bench, Build, Envelope, Manifest, Cookbench, Agentbench string }

// A Dish is a valid recipe and the name that it goes by.
type Dish struct {
	Name   string
	Doc    *document.Document
	Recipe *recipe.Recipe
}

//go:embed templates
var templateFiles embed.FS

// Parse reads templates/NAME.html, from own or else from this package, into
// own's templates/layout.html if it has one, with the parts of both. The
// functions of more are added to the locale's, and may take their places.
func (l *Locale) Parse(name string, own fs.FS, more template.FuncMap) (*template.Template, error) {
	t := template.New("layout.html").Funcs(template.FuncMap{
		"t": l.T, "n": l.N, "number": l.Number, "temp": l.Temp, "prose": l.Prose, "duration": l.Duration, "when": l.When, "list": l.List,
		"clock": Clock,
		"icon":  icon,
		"path":  url.PathEscape,
		"inc":   func(i int) int { return i + 1 },
		// words gives a template every other method of the locale.
		"words": func() *Locale { return l },
	}).Funcs(more)
	for _, pattern := range []string{"layout.html", "parts/*.html", name + ".html"} {
		for _, files := range []fs.FS{templateFiles, own} {
			if found, _ := fs.Glob(files, "templates/"+pattern); found != nil {
				if _, err := t.ParseFS(files, found...); err != nil {
					return nil, err
				}
			}
		}
	}
	return t, nil
}
