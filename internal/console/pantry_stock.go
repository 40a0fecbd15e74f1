package console

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

func (c *Console) pantryPages() []page {
	return []page{
		{pattern: "GET /pantry/stock", home: everyoneAtHome, serve: func(v *visit) error { return c.showStock(v, stockView{}) }},
		{pattern: "GET /pantry/export", home: keepers, serve: c.exportPantry},
		{pattern: "GET /pantry/items/{item}", home: keepers, serve: func(v *visit) error { return c.showItem(v, nil) }},
		{pattern: "POST /pantry/items", home: keepers, serve: c.addItem},
		{pattern: "POST /pantry/items/{item}", home: keepers, serve: c.actOnItem},
		{pattern: "POST /pantry/storages", home: keepers, serve: c.reportStorage},
		{pattern: "POST /pantry/undo", home: keepers, serve: c.undoUse},
		{pattern: "POST /pantry/dismiss", home: keepers, serve: c.dismissNeed},
		{pattern: "POST /pantry/recalls", home: keepers, serve: c.uploadRecalls, limit: pantry.LargestFeed + usualLimit},
	}
}

type stockView struct {
	// Keeper is set for a visitor who may change the pantry.
	Keeper   bool
	Pressing []itemCard
	Shelves  []shelfView
	Reorder  []needView
	Recent   []recentView
	// Week says what was used and wasted.
	Week        string
	Form        itemForm
	Storages    []option
	Temps       []string
	RecallsHeld int
	// Fault is about the form that was just sent, and Report about a file of recalls.
	Fault  *trouble
	Report *pantry.RecallReport
}

type shelfView struct {
	Name  string
	Items []itemCard
}

type needView struct {
	ID, Why string
	Name    phrase
	// Held is set while an item that has yet to be discarded keeps it on the list.
	Held bool
}

type recentView struct {
	ID, When string
	Dish     phrase
	Took     []string
}

type itemCard struct {
	pantry.Entry
	Name          phrase
	Amount, Where string
	Notes         []itemNote
	// Keeper is as for the page. Out is set on the counter, and Chilled in a fridge or a freezer.
	Keeper, Out, Chilled bool
}

type itemNote struct{ Tone, Text string }

func (c *Console) showStock(v *visit, view stockView) error {
	o := c.Hub.Pantry.Overview()
	view.Keeper, view.RecallsHeld = v.isAtHome(keepers) && v.Role != access.Viewer, o.RecallsHeld
	view.Form = v.itemForm(pantry.Item{Qty: recipe.Quantity{Value: 1, Unit: recipe.Pieces}}, o, v.URL.Path == "/pantry/items")
	view.Form.New = true

	shelves := map[string][]itemCard{}
	for _, entry := range o.Entries {
		card := v.itemCard(entry, o.Storages)
		if card.Keeper = view.Keeper; entry.Pressing() {
			view.Pressing = append(view.Pressing, card)
		} else {
			card.Where = ""
			shelves[entry.Item.Storage] = append(shelves[entry.Item.Storage], card)
		}
	}
	for _, place := range o.Storages {
		name := v.storageName(place.ID)
		if items := shelves[place.ID]; items != nil {
			view.Shelves = append(view.Shelves, shelfView{name, items})
		}
		if view.Storages = append(view.Storages, option{place.ID, name, false}); place.TempC != nil {
			view.Temps = append(view.Temps, name+": "+v.Temp(*place.TempC))
		}
	}
	for _, need := range o.Reorder {
		held := slices.ContainsFunc(o.Entries, func(e pantry.Entry) bool { return e.Discard && e.Item.Food().Key == need.Key })
		view.Reorder = append(view.Reorder, needView{need.ID, v.T(flagTexts[need.Why].Text), v.Pick(need.Names), held})
	}
	for _, use := range o.Recent {
		at, _ := use.At.Value() // the pantry wrote it
		shown := recentView{ID: use.ID, When: v.When(at), Dish: v.Pick(use.Dish)}
		for _, took := range use.Took {
			shown.Took = append(shown.Took, v.Pick(took.Names).Text+" ("+v.stockAmount(took.Qty)+")")
		}
		view.Recent = append(view.Recent, shown)
	}
	if i := slices.IndexFunc(o.Weeks, func(t pantry.Tally) bool { return t.Week == pantry.WeekOf(c.Hub.Now()) }); i >= 0 {
		grams := func(g float64) string {
			return v.stockAmount(&recipe.Quantity{Value: math.Round(g), Unit: recipe.Gram})
		}
		view.Week = v.T("This week, about %s was used and %s thrown away.", grams(o.Weeks[i].UsedG), grams(o.Weeks[i].WastedG))
	}
	return v.show("pantry-stock", v.T("Pantry"), view)
}

var flagTexts = map[pantry.Flag]itemNote{
	pantry.Recalled:        {"bad", msg("Recalled")},
	pantry.Spoiled:         {"bad", msg("Too long out of the cold")},
	pantry.Expired:         {"bad", msg("Past its date")},
	pantry.CheckLot:        {"warn", msg("Check the lot")},
	pantry.SimilarRecalled: {"warn", msg("Check the brand")},
	pantry.UseSoon:         {"warn", msg("Use soon")},
	pantry.KeepFromPets:    {"warn", msg("Keep away from pets")},
	pantry.UsedUp:          {"", msg("Used up")},
}

func (v *visit) itemCard(e pantry.Entry, places []pantry.Storage) itemCard {
	card := itemCard{Entry: e, Name: v.Pick(e.Names), Amount: v.stockAmount(&e.Item.Qty), Where: v.storageName(e.Item.Storage)}
	if e.Item.Estimated {
		card.Amount = v.T("roughly %s", card.Amount)
	}
	if i := slices.IndexFunc(places, func(s pantry.Storage) bool { return s.ID == e.Item.Storage }); i >= 0 {
		card.Out, card.Chilled = places[i].Kind == pantry.Counter, places[i].Chills()
	}
	for _, flag := range e.Flags {
		if flag != pantry.Warming {
			card.Notes = append(card.Notes, itemNote{flagTexts[flag].Tone, v.T(flagTexts[flag].Text)})
		} else if left, err := e.WarmLeft.Value(); err == nil {
			card.Notes = append(card.Notes, itemNote{"warn", v.T("Not cold: %s left", v.Duration(cmp.Or(left.Truncate(time.Minute), left)))})
		}
	}
	return card
}

func (l *locale) stockAmount(q *recipe.Quantity) string {
	if q == nil {
		return l.T("an unknown amount")
	}
	return strings.TrimSpace(plainNumber(math.Round(q.Value*1000)/1000) + " " + ingredient.UnitWord(q.Unit, l.lang.String()))
}

var storageNames = map[pantry.StorageKind]string{
	pantry.Fridge: msg("Fridge"), pantry.Freezer: msg("Freezer"), pantry.Cupboard: msg("Cupboard"), pantry.SpiceRack: msg("Spice rack"),
	pantry.Dispenser: msg("Dispenser"), pantry.Counter: msg("Counter"), pantry.Cellar: msg("Cellar"),
}

func (l *locale) storageName(id string) string {
	if name, usual := storageNames[pantry.StorageKind(id)]; usual {
		return l.T(name)
	}
	return id
}

func (c *Console) exportPantry(v *visit) error {
	data, err := document.Marshal(c.Hub.Pantry.Export())
	if err != nil {
		return err
	}
	return v.download("inventory.json", "application/json", data)
}
