package console

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/recipe"
)

// A guidedChoices is the form before a guided cook, and what follows from it.
type guidedChoices struct {
	guided.Choices
	Entry *cookbook.Entry
	// Typed is the servings as they were given, and BadServings why they will not do.
	Typed, BadServings, Detail string
	Blocked                    recipe.AllergenSet

	Plan        *guided.Plan
	Checks      []checkWords
	Ingredients []ingredientLine
	Recalls     []execution.Recall
	// Full is the limit on cooks, once it has been reached.
	Full    int
	MayCook bool
	House   houseView
}

// newGuided is one form, so that what starts is always what is ticked.
func (c *Console) newGuided(v *visit) error {
	f, err := c.readGuidedChoices(v)
	if err != nil {
		return err
	}
	if v.Method == http.MethodPost && v.FormValue("again") == "" && f.Plan != nil {
		switch err := c.Hub.Guided.Start(v.Context(), v.FormValue("key"), f.Plan); {
		case err == nil:
			return v.goTo(guidedPath(v.FormValue("key")))
		case errors.Is(err, guided.ErrInvalid):
			return &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), ""}
		case errors.Is(err, guided.ErrRefused), errors.Is(err, guided.ErrTooMany):
			v.status = http.StatusConflict
		default:
			return err
		}
	}
	if len(c.Hub.Guided.UnderWay()) >= guided.MostCooks {
		f.Full = guided.MostCooks
	}
	return v.show("guided-new", v.DishName(f.Entry.Recipe()).Text, f)
}

func (c *Console) readGuidedChoices(v *visit) (*guidedChoices, error) {
	entry, err := v.recipe(v.PathValue("recipe"))
	if err != nil {
		return nil, err
	}
	r := entry.Recipe()
	f := &guidedChoices{
		Entry: entry, Typed: cmp.Or(v.FormValue("servings"), strconv.FormatFloat(r.Yield.Servings, 'f', -1, 64)),
		Recalls: c.Hub.Recalled(r.ID, entry.Doc.Hash()), MayCook: v.is(cooks),
		Choices: guided.Choices{
			By: v.Member, Servings: r.Yield.Servings, AllergenBlocks: v.Form["without"], UnverifiedCatalog: entry.Unverified(),
			Vulnerable: v.FormValue("vulnerable") != "", Thermometer: v.FormValue("thermometer") != "no",
		},
	}
	if v.Method == http.MethodPost {
		f.RecipeHash = v.FormValue("hash")
	}
	for _, name := range f.AllergenBlocks {
		group, _ := recipe.ParseAllergen(name)
		f.Blocked |= group
	}
	if v.FormValue("servings") != "" {
		var ok bool
		if f.Servings, ok = v.number("servings"); !ok || f.Servings <= 0 {
			v.status, f.BadServings = http.StatusBadRequest, v.T("Servings has to be a number above 0.")
			return f, nil
		}
	}
	var outOfRange error
	if f.Ingredients, outOfRange = v.Ingredients(r, f.Servings); outOfRange != nil {
		v.status, f.BadServings, f.Detail = http.StatusBadRequest, v.T("This recipe cannot be made for that many."), outOfRange.Error()
	} else if f.Plan, err = c.Hub.Guided.Plan(entry.Doc, f.Choices); err == nil {
		hearing := v.hear()
		hearing.ByHand(r, f.Servings)
		f.House = v.houseView(hearing)
		for i := range f.Plan.Checks {
			f.Checks = append(f.Checks, v.checkWords(r, &f.Plan.Checks[i]))
		}
	}
	return f, err
}
