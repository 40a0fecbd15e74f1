package console

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/collate"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
)

func (c *Console) recipesPages() []page {
	f := &finder{Console: c}
	return []page{
		{pattern: "GET /recipes", who: viewers, serve: f.search},
		{pattern: "GET /recipes/{recipe}", who: viewers, serve: c.showRecipe},
		{pattern: "GET /recipes/{recipe}/print", who: viewers, serve: c.printRecipe},
		{pattern: "GET /recipes/{recipe}/delete", who: cooks, serve: c.confirmDeletion},
		{pattern: "POST /recipes/{recipe}/delete", who: cooks, serve: c.deleteRecipe},
		{pattern: "GET /pantry", who: viewers, serve: f.showPantry},
	}
}

// A finder keeps what is too slow to work out at each keystroke.
type finder struct {
	*Console

	mu       sync.Mutex
	prepared *prepared
	// verdicts are dry runs by the recipe's hash, which hold while their grounds do.
	verdicts *sync.Map
	grounds  grounds
}

// prepared is a shelf made ready for searching, when that is first needed.
type prepared struct {
	shelf  *cookbook.Shelf
	pantry func() *cookbook.Pantry
}

// grounds are what can change a dry run in a running hub: recalls, which are
// only ever added, and the time, by which a sensor's calibration runs out.
type grounds struct {
	recalls int
	hour    int64
}

func (f *finder) prepare(v *visit) (*prepared, error) {
	shelf, err := f.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.prepared == nil || f.prepared.shelf != shelf {
		f.prepared = &prepared{
			shelf:  shelf,
			pantry: sync.OnceValue(func() *cookbook.Pantry { return cookbook.NewPantry(shelf) }),
		}
	}
	return f.prepared, nil
}

// cookable returns the test for "this kitchen can cook it".
func (f *finder) cookable() func(*cookbook.Entry) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now := (grounds{len(f.Hub.Recalls(time.Time{})), f.Hub.Now().Unix() / 3600}); f.verdicts == nil || now != f.grounds {
		f.verdicts, f.grounds = new(sync.Map), now
	}
	verdicts := f.verdicts
	return func(e *cookbook.Entry) bool {
		verdict, _ := verdicts.LoadOrStore(e.Doc.Hash(), sync.OnceValue(func() bool {
			plan, err := f.attendedPlan(cook.Admit, e, 0)
			return err == nil && plan != nil && plan.Refusal == nil
		}))
		return verdict.(func() bool)()
	}
}

const recipesPerPage = 24

type searchView struct {
	Words                    string
	Cuisines, Levels, FreeOf []option
	Cookable                 bool
	// Filtered is set if any filter is, and Avoiding if one is for an allergen.
	Filtered, Avoiding bool
	Error              string

	// RuledOut is how many match that the household may not eat. They are left out unless All is set.
	RuledOut int
	All      bool

	Hits               []recipeCard
	Found, Page, Pages int
	Previous, Next     string
}

// A recipeCard is a recipe in a list, or at the head of its page.
type recipeCard struct {
	*cookbook.Entry
	Title     phrase
	Facts     []string
	Allergens allergens
	Recalled  bool
	// RuledOut is set only in a search.
	RuledOut bool
}

func (f *finder) search(v *visit) error {
	shelf, err := f.prepare(v)
	if err != nil {
		return err
	}
	q, fault := v.recipeQuery()
	view := &searchView{Words: q.Words, FreeOf: v.AllergenOptions(q.FreeOf), Cookable: v.FormValue("cookable") != "", Avoiding: q.FreeOf != 0, Error: fault}
	view.Filtered = view.Cookable || view.Avoiding || q.Cuisine != "" || q.Level != ""
	for _, code := range shelf.shelf.Index().Cuisines() {
		view.Cuisines = append(view.Cuisines, option{code, cookbook.CuisineName(code, v.lang.String()), code == q.Cuisine})
	}
	v.sortOptions(view.Cuisines)
	for _, level := range q.Level.Values() {
		view.Levels = append(view.Levels, option{string(level), v.Isolate(string(level)) + " · " + v.Level(level), level == q.Level})
	}
	if view.Cookable {
		q.Also = f.cookable()
	}
	if fault != "" {
		v.status = http.StatusBadRequest
		return v.show("recipes", v.T("Recipes"), view)
	}
	recalls := f.recalls()
	hearing, hits := v.hear(), shelf.shelf.Index().Search(q)
	allowed := slices.DeleteFunc(slices.Clone(hits), func(e *cookbook.Entry) bool { return !hearing.Allows(e.Recipe()) })
	if view.RuledOut, view.All = len(hits)-len(allowed), v.FormValue("all") != ""; !view.All {
		hits = allowed
	}
	for _, e := range view.turnTo(v, hits) {
		card := v.cardOf(e, recalls)
		card.RuledOut = view.All && !slices.Contains(allowed, e)
		view.Hits = append(view.Hits, card)
	}
	return v.show("recipes", v.T("Recipes"), view)
}

// recipeQuery never passes over an allergen that it does not know.
func (v *visit) recipeQuery() (q cookbook.Query, fault string) {
	q = cookbook.Query{Words: v.FormValue("q"), Cuisine: v.FormValue("cuisine"), Level: recipe.Level(v.FormValue("level"))}
	for _, name := range v.Form["without"] {
		group, known := recipe.ParseAllergen(name)
		if q.FreeOf |= group; !known {
			fault = v.T("“%s” is not an allergen that recipes declare. Choose from the list.", name)
		}
	}
	if utf8.RuneCountInString(q.Words) > cookbook.LongestQuery {
		fault = v.T("That is over the limit of %d characters.", cookbook.LongestQuery)
	}
	return q, fault
}

// turnTo returns the page of hits that was asked for, or the nearest that there is.
func (s *searchView) turnTo(v *visit, hits []*cookbook.Entry) []*cookbook.Entry {
	asked, _ := strconv.Atoi(v.FormValue("page"))
	s.Found, s.Pages = len(hits), (len(hits)+recipesPerPage-1)/recipesPerPage
	s.Page = max(min(asked, s.Pages), 1)
	link := func(page int) string {
		if page < 1 || page > s.Pages {
			return ""
		}
		query := maps.Clone(v.Form)
		query.Set("page", strconv.Itoa(page))
		return "/recipes?" + query.Encode()
	}
	s.Previous, s.Next = link(s.Page-1), link(s.Page+1)
	return hits[(s.Page-1)*recipesPerPage : min(s.Page*recipesPerPage, len(hits))]
}

func (l *locale) sortOptions(options []option) {
	alphabet := collate.New(l.lang)
	slices.SortFunc(options, func(a, b option) int { return alphabet.CompareString(a.Label, b.Label) })
}

var courseNames = map[string]string{
	"breakfast": msg("Breakfast"), "starter": msg("Starter"), "soup": msg("Soup"), "salad": msg("Salad"), "main": msg("Main dish"),
	"side": msg("Side dish"), "bread": msg("Bread"), "dessert": msg("Dessert"), "snack": msg("Snack"), "drink": msg("Drink"),
	"sauce": msg("Sauce"), "condiment": msg("Condiment"), "baby": msg("For a baby"),
}

func (l *locale) cardOf(e *cookbook.Entry, recalls recallList) recipeCard {
	r := e.Recipe()
	card := recipeCard{Entry: e, Title: l.DishName(r), Allergens: l.Allergens(r), Recalled: len(recalls.of(e)) > 0}
	if _, unstated := r.Allergens(); unstated != 0 {
		card.Allergens.Unknown = true
	}
	for _, code := range r.Dish.Cuisine {
		card.Facts = append(card.Facts, cookbook.CuisineName(code, l.lang.String()))
	}
	if course, ok := courseNames[r.Dish.Course]; ok {
		card.Facts = append(card.Facts, l.T(course))
	}
	if total, _ := r.Process.TotalTime.Value(); total > 0 {
		card.Facts = append(card.Facts, l.Duration(total))
	}
	return card
}
