package api_test

import (
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestReportsSumUpAPeriodForMembers(t *testing.T) {
	const bank = "did:web:bank.example"
	program, err := app.OpenRescue(t.Context(), app.RescueConfig{Data: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	var secret string
	err = program.Change(t.Context(), rescue.Operator, func(d *rescue.Desk) error {
		served, err := rescue.Vet(&humanitarian.Distribution{
			Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution, ID: "di-1", Org: bank,
			Site: humanitarian.Site{Country: "EG", Admin1: "Giza"}, Date: "2025-11-30", Meals: 410,
		})
		if err != nil {
			return err
		}
		_, errMember := d.PutOrganization(rescue.Organization{ID: bank, Name: "Bank", Roles: []humanitarian.Role{humanitarian.FoodBank}})
		_, errServed := d.AddDistribution(served)
		secret, err = d.NewSecret(bank)
		return errors.Join(errMember, errServed, err)
	})
	if err != nil {
		t.Fatal(err)
	}
	server := api.New(api.Config{Rescue: program, Log: program.Log})
	for _, c := range []struct {
		query, secret string
		code          int
		want          string
	}{
		{"from=2025-11-01&to=2025-11-30", secret, 200, `"mealsServed":{"value":410,`},
		{"from=2025-11-01&to=2025-11-29", secret, 200, `"mealsServed":{"value":0,`},
		{"from=2025-11-01", secret, 400, "give the period"},
		{"from=2025-11-01&to=2025-11-31", secret, 400, "not a date"},
		{"from=2025-12-01&to=2025-11-30", secret, 400, "before it begins"},
		{"from=2025-11-01&to=2025-11-30", "unknown", 401, "secret"},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), "GET", "http://localhost/reports?"+c.query, nil)
		r.Header.Set("Authorization", "Bearer "+c.secret)
		if server.ServeHTTP(w, r); w.Code != c.code || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%s: got %d %s", c.query, w.Code, w.Body)
		}
	}
}
