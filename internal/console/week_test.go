package console_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// newWeekSite has its owner signed in, and porridge in stock.
func newWeekSite(t *testing.T, options ...func(*site)) *site {
	s := newSite(t, append(options, func(s *site) { s.secret = "the-owners-own-long-secret" })...)
	s.post("/sign-in", "secret="+s.secret)
	soon := pantry.DateOf(s.hub.Now().AddDate(0, 0, 2))
	for _, name := range []string{"oats", "milk", "sugar", "<b>kale"} {
		_, err := s.hub.Pantry.Add(s.Context(), pantry.Change{Name: &name, Qty: &recipe.Quantity{Value: 500, Unit: recipe.Gram}, Storage: new("fridge"), Expires: &soon})
		s.must(err)
	}
	return s
}

func TestWeekPages(t *testing.T) {
	s := newWeekSite(t)
	s.get("/week/now").is(200).says("Recipes that lack nothing: 1", "You have it all", "Uses before it expires:", "kcal (estimated)")

	settings := s.get("/week/settings")
	settings.press("Save the settings", "waste=lots").is(400).says("as a number of grams")
	settings.press("Add the price", "food=onions", "paid=1,5", "currency=euro").is(400).says("That was not saved")
	settings.press("Add the price", "food=onions", "paid=1,5", "currency=eur").says("1.5 EUR for 1 kg")
	s.upload("/week/packs", "pack.json", []byte(`{"kind": "RulePack"`)).is(400).says("That was not saved")
	settings.press("Save the settings", "meal=breakfast", "meal=dinner", "pack=sodium-reduction", "waste=100").says("Saved.")

	s.get("/week").says("There is no plan yet").press("Plan the week", "start=2001-01-01").is(400).says("Choose a first day")
	plan := s.get("/week").press("Plan the week").is(200)
	plan.says("Over the waste target of 100 g", "<b>kale", "foods with no price", "Too much: salt", "only part of it is planned").lacks("Roast")
	plan.press("Swap").is(200)
	plan.press("Swap").is(200) // the same form again
	s.get("/week/shopping").says("onions", "To pay: At least")
	s.get("/week/settings").press("Remove").lacks("1.5 EUR")

	token := access.Token{Role: access.Cook, Member: access.Child, CreatedAt: s.hub.Now()}
	secret, err := access.Mint(&token)
	s.must(err)
	s.must(s.hub.Store.AddToken(s.Context(), token))
	s.pass(access.Lag)
	s.post("/sign-in", "secret="+secret)
	s.get("/week").is(200).says("Dinner").lacks("Too much", "health pack", "What the food costs", "Swap", "Plan again", "whole day")
	s.get("/week/settings").is(403)
	s.get("/week/shopping.csv").is(403)
}
