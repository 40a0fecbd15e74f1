package core_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
)

func TestADeviceIsToldNothingOfTheHousehold(t *testing.T) {
	inPair(t, bundled("kitchen-robot"), func(p *pair) {
		var sent atomic.Pointer[string]
		p.with(func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
			if isStart(r) {
				sent.Store(new(string(must(io.ReadAll(must(r.GetBody()))))))
			}
			return serve(), nil
		})
		p.check(p.near.Home.Put(p.Context(), access.Caller{Member: access.Owner}, facettest.Declared(
			`household.health.allergies {"allergens": ["sesame"]}`, `household.health.pregnancy {"pregnant": true}`,
		)...))
		p.near.CheckIn(access.Local)
		p.start("beef", "beef-stir-fry")
		p.refused("beef", execution.AllergenBlock, "a standing block")
		p.start("eggs", "poached-eggs")
		p.refused("eggs", execution.NotAuthorized, "a rule of the house")

		p.start("oats", "steel-cut-oats")
		p.reaches("oats", execution.Running)
		if body := *sent.Load(); strings.Contains(body, "sesame") || strings.Contains(body, "vulnerable") {
			p.Errorf("the request was %s", body)
		}
	})
}
