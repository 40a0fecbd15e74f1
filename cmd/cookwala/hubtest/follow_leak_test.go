package hubtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
)

// followACatalog returns all that the hub sends to one which has its consent.
func (p *plantedHome) followACatalog(t *testing.T) *transcript {
	catalog, heard := followtest.New(t, ""), new(transcript)
	catalog.Key = nil
	catalog.Publish()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		fmt.Fprintf(heard, "%s\n", dump)
		catalog.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.run("catalog", "follow", server.URL, "--unverified")
	p.run("catalog", "consent", server.URL)
	return heard
}

// toACatalog has a report sent, while the household has an incident of its own.
func (p *plantedHome) toACatalog() []byte {
	p.asOwner("POST /v1/incidents", object{
		"core": "0.2.0", "kind": "IncidentReport", "id": "near-miss", "date": "2026-10-04",
		"category": "cw.incident.spill", "severity": "low", "description": "A pot boiled over.",
	})
	sent := p.heard(p.catalog, "A pot boiled over.")()
	if left := p.asOwner("GET /cookwala/household/departures", nil); !strings.Contains(string(left), "2026-10-04 cw.incident.spill") {
		p.Errorf("the report is not on the record of what has left: %s", left)
	}
	return sent
}
