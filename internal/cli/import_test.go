package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestImportFetchesThePageAndNothingThatItNames(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		fmt.Fprintf(w, `<img src="/a.png"><script type="application/ld+json">{"@context": "http://%[1]s/context", "@type": "Recipe", "name": "Tea",
			"image": "http://%[1]s/b.png", "recipeIngredient": ["1 cup water"], "recipeInstructions": "Boil."}</script>`, r.Host)
	}))
	defer server.Close()

	var stdout, stderr strings.Builder
	code := Run(t.Context(), []string{"import", strings.Replace(server.URL, "//", "//me:secret@", 1) + "/tea"}, nil, &stdout, &stderr)
	if code != 0 || asked.Load() != 1 || !strings.Contains(stdout.String(), `"url": "`+server.URL+`/tea"`) || strings.Contains(stdout.String()+stderr.String(), "secret") {
		t.Errorf("exit %d after %d requests: %s%s", code, asked.Load(), &stdout, &stderr)
	}
}
