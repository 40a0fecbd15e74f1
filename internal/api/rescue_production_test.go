package api_test

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
)

func TestAProductionRunOverTheAPI(t *testing.T) {
	now := time.Date(2026, 11, 3, 6, 0, 0, 0, time.UTC)
	program, err := app.OpenRescue(t.Context(), app.RescueConfig{Data: t.TempDir(), Now: func() time.Time { return now }})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	secrets := map[string]string{}
	kitchen, err := os.ReadFile("../../examples/kitchen/north-hall.json")
	for _, name := range []string{"north-hall", "other"} {
		if err == nil {
			err = program.Change(t.Context(), rescue.Operator, func(d *rescue.Desk) (err error) {
				if _, err = d.PutOrganization(rescue.Organization{ID: "org:example." + name}); err == nil {
					secrets[name], err = d.NewSecret("org:example." + name)
				}
				return err
			})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	server := api.New(api.Config{Rescue: program, Log: slog.New(slog.DiscardHandler)})
	const (
		order = `{"id":"lunch","recipes":["tomato-soup"],"meals":8,"by":"2026-11-03T13:00:00Z"}`
		lease = `{"kind":"StationLease","id":"one","kitchen":"north-hall","station":"oven-1","holder":"cook","from":"2026-11-03T08:00:00Z","to":"2026-11-03T10:00:00Z"}`
	)
	for i, step := range []struct {
		who, request, body string
		status             int
		says               string
	}{
		{"other", "POST /kitchens", string(kitchen), 403, "only org:example.north-hall"},
		{"north-hall", "POST /kitchens", strings.Replace(string(kitchen), `"prep"`, `"desk"`, 1), 422, "/stations/0/kind"},
		{"north-hall", "POST /kitchens", string(kitchen), 200, "kettle-3"},
		{"other", "POST /kitchens", strings.Replace(string(kitchen), "example.north-hall", "example.other", 1), 403, "may use kitchen"},
		{"other", "GET /kitchens", "", 200, "[]"},
		{"north-hall", "POST /leases", lease, 200, ""},
		{"north-hall", "POST /leases", strings.Replace(lease, "one", "two", 1), 409, "leased to cook"},
		{"north-hall", "POST /leases/one/release", "{}", 200, "releasedAt"},
		{"north-hall", "POST /kitchens/north-hall/runs", strings.Replace(order, `"id"`, `"allergenBlock":["milk"],"id"`, 1), 422, "allergenBlock"},
		{"north-hall", "POST /kitchens/north-hall/runs", strings.Replace(order, `"id"`, `"allergenBlocks":["milk"],"id"`, 1), 422, "blocks milk"},
		{"north-hall", "POST /kitchens/north-hall/runs", strings.Replace(order, ":8", ":300", 1), 200, `"short"`},
		{"north-hall", "POST /kitchens/north-hall/runs", strings.Replace(order, `"id"`, `"program":"call 01001234567","id"`, 1), 422, "personal-data"},
		{"north-hall", "POST /kitchens/north-hall/runs", order, 200, `"planned"`},
		{"north-hall", "GET /kitchens/north-hall/leases", "", 200, "lunch:1"},
		{"other", "GET /runs/lunch", "", 403, ""},
		{"other", "POST /runs/lunch/start", "{}", 403, ""},
		{"north-hall", "POST /runs/lunch/start", "{}", 200, "in_progress"},
		{"north-hall", "POST /runs/lunch/ccps", `{"kind":"hot_hold_temp","batch":1,"observed":45,"limit":40}`, 422, "limit"},
		{"north-hall", "POST /runs/lunch/ccps", `{"kind":"cook_core_temp","batch":1,"observed":90}`, 200, `"pass":true`},
		{"north-hall", "POST /runs/lunch/finish", `{"mealsServed":8}`, 422, "hot_hold_temp is not recorded"},
		{"north-hall", "POST /runs/lunch/ccps", `{"kind":"hot_hold_temp","batch":1,"observed":70}`, 200, `"limit":63`},
		{"north-hall", "POST /runs/lunch/finish", `{"mealsServed":8}`, 200, "di-lunch"},
		{"north-hall", "POST /runs/lunch/abort", `{}`, 409, "completed"},
		{"north-hall", "GET /kitchens/north-hall/runs", "", 200, `"mealsServed":8`},
		{"purge", "", "", 0, ""},
		{"north-hall", "GET /runs/lunch", "", 404, ""},
		{"north-hall", "POST /leases", lease, 200, ""},
	} {
		if step.request == "" {
			if now = now.AddDate(3, 0, 0); program.Purge(t.Context()) != nil {
				t.Fatal("old records were not deleted")
			}
			continue
		}
		method, path, _ := strings.Cut(step.request, " ")
		r, w := httptest.NewRequestWithContext(t.Context(), method, "http://localhost"+path, strings.NewReader(step.body)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+secrets[step.who])
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Idempotency-Key", fmt.Sprint("key-number-", i))
		server.ServeHTTP(w, r)
		if w.Code != step.status || !strings.Contains(strings.ReplaceAll(w.Body.String(), `": `, `":`), step.says) {
			t.Fatalf("%d: %s by %s gave %d %.400s, want %d and %s", i, step.request, step.who, w.Code, w.Body, step.status, step.says)
		}
	}
}
