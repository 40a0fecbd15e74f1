package scratch

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/trust"
)

const currency = "USD"

// A Fact is something that the owner has told the hub.
type Fact struct {
	// Type is a facet's, such as cw.facet.household.health.diets.
	Type  string       `json:"type"`
	Value document.Raw `json:"value"`
}

var usualFacts = []Fact{
	{"cw.facet.service.diners", document.Raw(`{"adults":2,"teens":2}`)},
	{"cw.facet.household.health.allergies", document.Raw(`{"allergens":["lupin"]}`)},
	{"cw.facet.household.tastes.dislikes", document.Raw(`{"foods":["okra"]}`)},
}

// Sign signs as the principal, whose key the hub trusts for mandates and recalls.
func (h *Home) Sign(v any) (*document.Document, error) {
	return market.Sign(h.principal, v, h.config.Now())
}

func (h *Home) issueMandate(context.Context) (err error) {
	if h.principal, err = trust.GenerateKey(document.EdDSA, "", Principal, time.Unix(0, 0)); err != nil {
		return err
	}
	if _, err := keylist.Trust(h.data(), trust.Keyring{h.principal.Record()}, []trust.Purpose{trust.ForMandates, trust.ForRecalls}, ""); err != nil {
		return err
	}
	terms := trust.AgentMandate{
		Principal: Principal, Agent: Agent, AllowedProviders: []string{GrocerID},
		Scopes:      []trust.Scope{trust.ScopePlanMeals, trust.ScopeSearchRecipes, trust.ScopeStartCooking, trust.ScopeStopCooking, trust.ScopeOrderGroceries},
		PerOrderCap: &document.Money{Amount: "15.00", Currency: currency}, SpendCap: &document.Money{Amount: "40.00", Currency: currency},
		Expires: document.TimestampOf(h.config.Now().Add(7 * 24 * time.Hour)),
	}
	if h.config.Terms != nil {
		h.config.Terms(&terms)
	}
	h.Mandate, err = h.Sign(terms)
	return err
}

func (h *Home) facets() (all []facet.Facet, _ error) {
	for i, f := range slices.Concat(usualFacts, h.config.Facts) {
		t := facet.Lookup(f.Type)
		if t == nil {
			return nil, fmt.Errorf("there is no facet type %q", f.Type)
		}
		all = append(slices.DeleteFunc(all, func(old facet.Facet) bool { return old.Type == t.ID }), facet.Facet{
			ID: fmt.Sprint("fact-", i), Type: t.ID, Subject: "household", Value: f.Value,
			Source: facet.Source{Kind: t.Sources[0]}, ObservedAt: document.TimestampOf(h.config.Now()), Privacy: t.Privacy,
		})
	}
	return all, nil
}

// moveIn does what an owner would, by the same routes. Tomorrow's dinner is fixed,
// so that the shopping list always has what the usual sheet sells.
func (h *Home) moveIn(ctx context.Context) error {
	type object = map[string]any
	facets, err := h.facets()
	if err != nil {
		return err
	}
	tomorrow := h.Hub.Home.Known().Local(h.config.Now()).AddDate(0, 0, 1).Format(time.DateOnly)
	for _, call := range []struct {
		method, path string
		body         any
	}{
		{http.MethodPut, "/facets", facets},
		{http.MethodPost, "/market/providers", h.Grocer.contact},
		{http.MethodPut, "/market/address", object{"name": "The owner", "street": "1 Example Street", "postalCode": "00100", "country": "US"}},
		{http.MethodPost, "/week", object{}},
		{http.MethodPost, "/week/swap", object{"day": tomorrow, "meal": "dinner", "to": "tomato-soup"}},
	} {
		if err := h.AsAdult(ctx, call.method, "/cookwala/household"+call.path, call.body, nil); err != nil {
			return err
		}
	}
	if h.config.Stocked {
		return h.stock(ctx)
	}
	return nil
}

func (h *Home) stock(ctx context.Context) error {
	for _, item := range []struct {
		name, unit string
		amount     float64
	}{
		{"olive oil", "ml", 40}, {"onion", "g", 250}, {"carrot", "g", 150}, {"garlic", "g", 20}, {"tinned tomatoes", "g", 800},
		{"sugar", "g", 500}, {"salt", "g", 500}, {"black pepper", "g", 50}, {"cream", "ml", 150},
	} {
		body := map[string]any{"name": item.name, "qty": map[string]any{"value": item.amount, "unit": item.unit}}
		if err := h.AsAdult(ctx, http.MethodPost, "/cookwala/household/inventory/items", body, nil); err != nil {
			return err
		}
	}
	return nil
}
