package console

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

func (c *Console) mealPages() []page {
	return []page{
		{pattern: "GET /kitchen/meal", who: viewers, serve: c.newMeal},
		{pattern: "POST /kitchen/meal", who: cooks, children: true, serve: c.startMeal},
		{pattern: "GET /kitchen/meals/{id}", who: viewers, serve: c.meal},
	}
}

func mealPath(id string) string { return "/kitchen/meals/" + url.PathEscape(id) }

// A mealForm is what a person chooses for a meal, as it was typed, and the menu that this makes.
type mealForm struct {
	Offered                      []offeredDish
	ServeAt, Cap, Servings, Crew string
	Blocked                      recipe.AllergenSet
	// RuledOut is how many are not offered because the household may not eat them.
	RuledOut int
	// Mistake says what to put right before there can be a schedule.
	Mistake string
	Menu    hub.Menu
}

type offeredDish struct {
	*cookbook.Entry
	Chosen bool
}

func (c *Console) readMealForm(v *visit) (*mealForm, error) {
	shelf, err := c.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return nil, err
	}
	f := &mealForm{ServeAt: v.FormValue("serve"), Cap: v.FormValue("cap"), Servings: v.FormValue("servings"), Crew: v.FormValue("people")}
	f.Menu = hub.Menu{AllergenBlocks: v.Form["without"], Vulnerable: v.FormValue("vulnerable") != ""}
	f.Blocked = allergenSet(f.Menu.AllergenBlocks)
	f.readNumbers(v)
	hearing := v.hear()
	for _, entry := range shelf.Entries() {
		if chosen := slices.Contains(v.Form["dish"], entry.Name); chosen || entry.Recipe().Verification.Level != "V0" {
			if chosen || hearing.Allows(entry.Recipe()) {
				f.Offered = append(f.Offered, offeredDish{entry, chosen})
			} else {
				f.RuledOut++
			}
		}
	}
	servings := f.optional(v, "servings", v.T("Servings has to be a number above 0."))
	for _, name := range v.Form["dish"] {
		entry, err := v.recipe(name)
		if err != nil {
			return nil, err
		}
		f.Menu.Dishes = append(f.Menu.Dishes, hub.Dish{Recipe: entry.Recipe().ID, RecipeHash: entry.Doc.Hash(), Servings: servings})
	}
	if len(f.Menu.Dishes) > meal.MostDishes {
		f.Mistake = v.T("Choose at most %d.", meal.MostDishes)
	}
	if f.Mistake != "" {
		v.status = http.StatusBadRequest
	}
	return f, nil
}

func (f *mealForm) readNumbers(v *visit) {
	f.Menu.PowerCapW = f.optional(v, "cap", v.T("The power cap has to be a number of watts above 0, or empty."))
	if !v.Form.Has("people") {
		f.Crew, f.Menu.People = "1", 1
	} else if n, ok := v.number("people"); ok && 0 <= n && n <= meal.MostPeople && n == float64(int(n)) {
		f.Menu.People = int(n)
	} else {
		f.Mistake = v.T("The number of people has to be a whole number from 0 to %d.", meal.MostPeople)
	}
	if f.ServeAt == "" {
		return
	}
	at, err := time.Parse("15:04", plainDigits.Replace(strings.TrimSpace(f.ServeAt)))
	if err != nil {
		f.Mistake = v.T("Give the time as hours and minutes, such as 19:30.")
		return
	}
	f.Menu.ServeBy = document.TimestampOf(nextAt(v.console.Hub.Now().Local(), at))
}

// optional is nil for a field that was left empty.
func (f *mealForm) optional(v *visit, field, mistake string) *float64 {
	if n, ok := v.number(field); ok && n > 0 {
		return &n
	} else if strings.TrimSpace(v.FormValue(field)) != "" {
		f.Mistake = mistake
	}
	return nil
}

// nextAt is the first time after now that the kitchen's clock shows this.
func nextAt(now, clock time.Time) time.Time {
	at := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, now.Location())
	if !at.After(now) {
		return at.AddDate(0, 0, 1)
	}
	return at
}

func (c *Console) newMeal(v *visit) error {
	f, err := c.readMealForm(v)
	if err != nil {
		return err
	}
	view := struct {
		*mealForm
		Schedule *scheduleView
		// Hindrance is why a schedule that is shown cannot be started.
		Hindrance          string
		Simulated, MayCook bool
		House              houseView
	}{mealForm: f, Simulated: c.Hub.Default().Kitchen.Simulated(), MayCook: v.is(cooks)}
	if f.Mistake == "" && f.Menu.Dishes != nil {
		hearing := v.hear()
		schedule, err := c.Hub.PlanMeal(v.Context(), hearing, &f.Menu)
		if err != nil {
			return err
		}
		view.Schedule, view.House = c.scheduleView(v, schedule, f.Menu.Dishes), v.houseView(hearing)
		if schedule.Start.Sub(c.Hub.Now()) > hub.FurthestStart {
			view.Hindrance = v.T("That is too far ahead to start now. Come back nearer the time.")
		}
	}
	return v.show("meal-new", v.T("Plan a meal"), view)
}

func (c *Console) startMeal(v *visit) error {
	f, err := c.readMealForm(v)
	if err != nil {
		return err
	}
	if f.Mistake != "" || f.Menu.Dishes == nil {
		return c.newMeal(v)
	}
	// A recipe that has been edited since its schedule was shown is refused.
	for i, name := range v.Form["dish"] {
		if shown := v.FormValue("hash-" + name); shown != "" {
			f.Menu.Dishes[i].RecipeHash = shown
		}
	}
	if v.Form.Has("present") && !c.Hub.Simulated() {
		c.Hub.CheckIn(v.Caller)
	}
	call := v.call()
	id := "meal-" + call.Key
	// After Back, the form may be sent again with other choices. Its first meal stands.
	if _, err := c.Hub.StartMeal(v.Context(), call, &hub.MealRequest{ID: id, RequestedBy: "human:console", Menu: f.Menu}); err != nil && !denial.Is(err, denial.KeyReused) {
		return err
	}
	return v.goTo(mealPath(id))
}

func (c *Console) meal(v *visit) error {
	m, err := c.Hub.Meal(v.Context(), v.PathValue("id"))
	if err != nil {
		return err
	}
	var (
		dishes   []hub.Dish
		runs     []*runSummary
		underWay bool
	)
	for i := range m.Dishes {
		status := &m.Dishes[i]
		dishes, runs = append(dishes, hub.Dish{Recipe: status.Recipe, RecipeHash: status.RecipeHash}), append(runs, c.summarise(v, status))
		underWay = underWay || !status.State.Final()
	}
	return v.show("meal", v.T("The meal"), struct {
		Runs     []*runSummary
		UnderWay bool
		Schedule *scheduleView
	}{runs, underWay, c.scheduleView(v, &m.Schedule, dishes)})
}
