package gateway

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// dist names no offers: the message does not say which food was served.
func (e *errand) dist() (*reply.Reply, error) {
	site, err := e.site()
	if err != nil {
		return nil, err
	}
	people := humanitarian.CountOf(*e.m.People)
	vetted, err := rescue.Vet(&humanitarian.Distribution{
		Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution, ID: e.NewID("di"), Org: e.org.ID, Site: site, Date: e.Today(),
		Meals: *e.m.Meals, People: &humanitarian.People{Total: people}, KgUsed: e.m.Kg,
	})
	if err != nil {
		return nil, err
	}
	added, err := e.AddDistribution(vetted)
	if err != nil {
		return nil, err
	}
	n, err := e.store.AddServing(e.Context(), added.Doc.ID, e.Now)
	return reply.Say(reply.Served, reply.Facts{Code: "D" + strconv.FormatInt(n, 10), Meals: *e.m.Meals}), err
}

// servingNumber reads a code such as D12. An offer's code has a second letter.
func servingNumber(code string) (int64, bool) {
	digits, ok := strings.CutPrefix(code, "D")
	n, err := strconv.ParseUint(digits, 10, 63)
	return int64(n), ok && err == nil
}

// menu adds to the figures that the distribution already has.
func (e *errand) menu() (*reply.Reply, error) {
	n, _ := servingNumber(e.m.Distribution)
	id, err := e.store.Serving(e.Context(), n)
	if err != nil {
		return nil, err
	}
	was, err := rescue.Get[humanitarian.Distribution](&e.View, id)
	if err != nil {
		return nil, err
	}
	menu := *cmp.Or(was.Menu, new(humanitarian.Menu))
	meal, sent := cmp.Or(menu.PerMeal, new(humanitarian.Nutrients)), e.m.PerMeal
	meal.EnergyKcal, meal.SodiumMg = cmp.Or(sent.EnergyKcal, meal.EnergyKcal), cmp.Or(sent.SodiumMg, meal.SodiumMg)
	meal.FruitVegG, meal.ProteinG = cmp.Or(sent.FruitVegG, meal.FruitVegG), cmp.Or(sent.ProteinG, meal.ProteinG)
	menu.PerMeal = meal
	added, err := e.SetMenu(id, menu)
	if err != nil {
		return nil, err
	}
	f := reply.Facts{Code: "D" + strconv.FormatInt(n, 10)}
	if f.Finding = firstFinding(added.Findings, humanitarian.Block); f.Finding != "" {
		return reply.Say(reply.DoNotServe, f), nil
	}
	if f.Finding = firstFinding(added.Findings, humanitarian.Warn); f.Finding != "" {
		return reply.Say(reply.MenuBut, f), nil
	}
	return reply.Say(reply.MenuNoted, f), nil
}
