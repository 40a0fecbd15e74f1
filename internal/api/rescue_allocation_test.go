package api_test

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
)

func TestNeedsBecomeClaimsOverTheAPI(t *testing.T) {
	program, err := app.OpenRescue(t.Context(), app.RescueConfig{Data: t.TempDir(), Now: func() time.Time { return time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC) }})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	secrets := map[string]string{}
	err = program.Change(t.Context(), rescue.Operator, func(d *rescue.Desk) (err error) {
		for _, name := range []string{"bank", "school", "shop"} {
			if _, err := d.PutOrganization(rescue.Organization{ID: "org:t." + name, Coordinator: name == "bank"}); err != nil {
				return err
			}
			if secrets[name], err = d.NewSecret("org:t." + name); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	server := api.New(api.Config{Rescue: program, Log: slog.New(slog.DiscardHandler)})
	// The same request has the same key.
	ask := func(who, request, body string, status int, says string) []byte {
		t.Helper()
		method, path, _ := strings.Cut(request, " ")
		r, w := httptest.NewRequestWithContext(t.Context(), method, "http://localhost"+path, strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+secrets[who])
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Idempotency-Key", fmt.Sprintf("key-for-%s-%d", strings.Trim(path, "/"), len(body)))
		server.ServeHTTP(w, r)
		if w.Code != status || !strings.Contains(w.Body.String(), says) {
			t.Fatalf("%s by %s gave %d %s, want %d and %s", request, who, w.Code, w.Body, status, says)
		}
		return w.Body.Bytes()
	}
	read := func(data []byte, into any) {
		t.Helper()
		if err := json.Unmarshal(data, into); err != nil {
			t.Fatal(err)
		}
	}
	const (
		day  = `{"from":"2026-11-02T09:00:00Z","to":"2026-11-02T18:00:00Z"}`
		need = `{"kind":"Need","org":"org:t.school","window":` + day + `,"kg":{"ambient":30},"hours":["08:00-17:00"]}`
	)
	ask("nobody", "GET /needs", "", 401, "")
	ask("shop", "POST /needs", need, 403, "only org:t.school")
	ask("school", "POST /needs", strings.Replace(need, "ambient", "ambiant", 1), 422, "did you mean ambient")
	ask("school", "POST /needs", strings.Replace(need, `"ambient":30`, `"frozen":3`, 1), 422, "/coldCapacityKg/frozen")
	var posted rescue.Posted[allocation.Need]
	read(ask("school", "POST /needs", need, 201, `"replaced":[]`), &posted)
	ask("shop", "GET /needs", "", 200, posted.Doc.ID)
	ask("shop", "POST /pledges", `{"kind":"Pledge","from":"org:t.shop","available":`+day+`,"items":[{"name":"Rice","kg":80,"storage":"ambient"}]}`, 201, "pledge-")
	ask("shop", "POST /vehicles", `{"kind":"Vehicle","org":"org:t.shop","label":"Van","vehicle":"ambient","capacityKg":90,"windows":[`+day+`]}`, 201, "vehicle-")
	ask("shop", "POST /offers", `{"profile":"0.2.0","kind":"Offer","id":"of-1","donor":"org:t.shop","state":"offered","window":`+day+
		`,"site":{"country":"EG","admin1":"Giza"},"items":[{"name":"Rice","kg":50,"storage":"ambient","allergens":[]}]}`, 201, "")

	ask("school", "GET /allocation", "", 403, "")
	ask("bank", "GET /allocation?speedKmh=fast", "", 400, "speedKmh")
	ask("bank", "GET /allocation?minShareKg=0", "", 400, "smallest share")
	ask("bank", "GET /allocation?minShareKg=25", "", 200, `"proposedKg":50`)
	var proposal allocation.Proposal
	read(ask("bank", "GET /allocation", "", 200, `"proposedKg":30,"shortKg":0,"pledgedKg":30,"unplacedKg":20`), &proposal)
	ask("bank", "POST /allocation", `{}`, 422, "digest")
	ask("bank", "POST /allocation", `{"digest":"old"}`, 409, "stale-version")
	approval := `{"digest":"` + proposal.Digest + `"}`
	read(ask("bank", "POST /allocation", approval, 200, `"applied":true`), &proposal)
	claim := proposal.Shares[0].Claim
	ask("bank", "POST /allocation", approval, 200, claim)
	ask("shop", "GET /offers/of-1", "", 200, claim)
	ask("shop", "GET /pickups", "", 200, claim)
	ask("school", "GET /pickups", "", 200, "[]")

	ask("shop", "DELETE /needs/"+posted.Doc.ID, "", 403, "")
	ask("school", "DELETE /needs/"+posted.Doc.ID, "", 204, "")
	ask("school", "DELETE /needs/"+posted.Doc.ID, "", 404, "")
	ask("bank", "GET /v1/openapi.json", "", 200, "allocation.Proposal")
}
