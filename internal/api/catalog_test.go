package api

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/ledger/witness"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
	"github.com/cookwala/cookwala/trust"
)

func TestCatalogRoutesAndWitness(t *testing.T) {
	if testing.Short() {
		t.Skip("not about concurrency")
	}
	storetest.Each(t, func(t *testing.T, location string) {
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		at, hub := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC), catalogtest.Key(t)
		config := app.NodeConfig{Role: "catalog", Data: t.TempDir(), Token: "secret", Now: func() time.Time { return at }}
		if store.IsPostgres(location) {
			config.Database, config.KeyFile = location, config.Data+"/catalog.key"
			check(catalogtest.Key(t).WriteFile(config.KeyFile))
		}
		_, err := keylist.Trust(config.Data, trust.Keyring{hub.Record()}, []trust.Purpose{trust.ForLedgers}, "")
		check(err)
		var urls []string
		for range 2 {
			n, err := app.OpenNode(t.Context(), config)
			check(err)
			defer n.Close()
			check(n.OpenCatalog(t.Context(), catalog.Publisher{}))
			server := httptest.NewServer(New(Config{Node: n, Log: slog.New(slog.DiscardHandler)}))
			defer server.Close()
			urls = append(urls, server.URL)
		}

		soup, path := catalogtest.Recipe(t, 0, 1).Bytes(), "/v1/recipes/"+catalogtest.ID(0)
		report := []byte(`{"core":"0.2.0","kind":"IncidentReport","id":"report-1","date":"2026-10-04","category":"cw.incident.spill","severity":"low","description":"It spilled."}`)
		const operator, etag = "Authorization: Bearer secret", "If-None-Match: "
		lastTag := ""
		for i, tc := range []struct {
			request, header string
			body            []byte
			status          int
		}{
			{"POST /v1/recipes", "", soup, 401},
			{"POST /v1/recipes", operator, soup, 201},
			{"POST /v1/recipes", operator, soup, 200},
			{"POST /v1/recipes", operator, []byte("[{}]"), 400},
			{"GET /v1/manifest.json", "", nil, 200},
			{"GET /v1/manifest.json", etag, nil, 304},
			{"GET /.well-known/cookwala.json", "", nil, 200},
			{"GET /v1/openapi.json", "", nil, 200},
			{"GET /v1/index/ar/0.json", "", nil, 200},
			{"GET /v1/index/ar/1.json", "", nil, 404},
			{"GET /v1/changes/1791115200000.json", "", nil, 200},
			{"GET /v1/changes/7.json", "", nil, 404},
			{"GET /v1/dumps/cookwala-all-1791115200001.ndjson.gz", "", nil, 200},
			{"GET /v1/schemas/recipe.schema.json", "", nil, 200},
			{"GET /v1/certifications/index.json", "", nil, 200},
			{"GET /v1/certifications/%00.json", "", nil, 404},
			{"GET /v1/certifications?scheme=%ff", "", nil, 400},
			{"GET /v1/recalls?since=yesterday", "", nil, 400},
			{"GET /v1/search?q=bef&freeOf=milk", "", nil, 200},
			{"GET /v1/search?freeof=milk", "", nil, 400},
			{"GET " + path + "/revisions/1.cookwala.json", "", nil, 200},
			{"DELETE " + path + ".cookwala.json?reason=safety_recall", operator, nil, 400},
			{"DELETE " + path + ".cookwala.json", operator, nil, 204},
			{"GET " + path + ".cookwala.json", "", nil, 410},
			{"POST /v1/incidents", "", report, 400},
			{"POST /v1/incidents", "Idempotency-Key: 12345678", report, 202},
			{"GET /v1/incidents", "", nil, 401},
			{"GET /v1/incidents", operator, nil, 200},
		} {
			method, target, _ := strings.Cut(tc.request, " ")
			r, err := http.NewRequestWithContext(t.Context(), method, urls[i%2]+target, bytes.NewReader(tc.body))
			check(err)
			if tc.header == etag {
				tc.header += lastTag
			}
			if name, value, ok := strings.Cut(tc.header, ": "); ok {
				r.Header.Set(name, value)
			}
			resp, err := http.DefaultClient.Do(r)
			check(err)
			body, err := io.ReadAll(resp.Body)
			check(errors.Join(err, resp.Body.Close()))
			if lastTag = resp.Header.Get("ETag"); resp.StatusCode != tc.status {
				t.Errorf("%s: %d %.200s", tc.request, resp.StatusCode, body)
			}
		}

		ask := func(url, actor string) error {
			s := ledger.Sequencer{Signer: hub}
			record, head, err := s.Append(ledger.Head{Log: "run"}, ledger.Entry{At: at, Actor: actor, Type: "progress"})
			check(err)
			checkpoint, err := s.Checkpoint(head, at)
			check(err)
			_, err = witness.Ask(t.Context(), nil, url, &ledger.Bundle{Events: []document.Raw{record.Event}, Checkpoints: []document.Raw{checkpoint}})
			return err
		}
		check(ask(urls[0], "a"))
		if refusal, ok := errors.AsType[*witness.Refusal](ask(urls[1]+catalog.WitnessPath, "b")); !ok || refusal.Reason != witness.Forked {
			t.Errorf("the other replica answers a fork with %v", refusal)
		}
	})
}
