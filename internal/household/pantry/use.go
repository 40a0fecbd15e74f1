package pantry

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// How long the pantry remembers.
const (
	undoFor   = 48 * time.Hour
	runsFor   = 90 * 24 * time.Hour
	weeksKept = 104
)

// A Tally is the food that was used and wasted in one week.
type Tally struct {
	// Week is its Monday.
	Week    Date    `json:"week" format:"date"`
	UsedG   float64 `json:"usedG"`
	WastedG float64 `json:"wastedG"`
	// Unweighed counts the uses and discards that are in neither figure, as nothing says what they weighed.
	Unweighed int `json:"unweighed,omitzero"`
}

// WeekOf returns the Monday of the week that t is in.
func WeekOf(t time.Time) Date { return DateOf(t).plusDays(-(int(t.Weekday()) + 6) % 7) }

func (d *draft) count(week Date, usedG, wastedG float64, unweighed int) {
	t := d.weeks.rows[string(week)]
	d.weeks.put(string(week), Tally{
		week, max(recipe.RoundAmount(t.UsedG+usedG), 0), recipe.RoundAmount(t.WastedG + wastedG), max(t.Unweighed+unweighed, 0),
	})
}

// Weeks lists the weeks in which anything was used or wasted, oldest first.
func (s *Service) Weeks() []Tally {
	b, _ := s.read()
	return b.weeks.list()
}

// A usage is one cook, or one use by hand. Once it can no longer be undone only
// its time is kept, so that its run is not counted again.
type usage struct {
	At    time.Time        `json:"at"`
	Week  Date             `json:"week,omitzero"`
	Dish  document.LangMap `json:"dish,omitzero"`
	Parts []part           `json:"parts,omitzero"`
}

// A part says nothing of its item but the id, so that removing the item erases all of it.
type part struct {
	Item string           `json:"item"`
	Qty  *recipe.Quantity `json:"qty,omitzero"`
	// Grams is 0 if unknown.
	Grams float64 `json:"grams,omitzero"`
	// Blurred is set if this made the item's amount an estimate, and Opened if it opened the item.
	Blurred bool `json:"blurred,omitzero"`
	Opened  bool `json:"opened,omitzero"`
}

func (d *draft) countParts(u usage, sign int) {
	for _, p := range u.Parts {
		if p.Grams > 0 {
			d.count(u.Week, float64(sign)*p.Grams, 0, 0)
		} else {
			d.count(u.Week, 0, 0, sign)
		}
	}
}

func (d *draft) deduct(id string, dish document.LangMap, uses []Use) {
	u := usage{At: d.now, Week: WeekOf(d.now), Dish: dish}
	for _, use := range uses {
		item := d.settled(d.items.rows[use.Item.ID])
		p := part{Item: item.ID, Qty: use.Qty, Blurred: use.Estimated && !item.Estimated}
		p.Grams, _ = use.Grams()
		if use.Qty != nil {
			item = item.less(use.Qty.Value, use.Estimated)
		}
		// Taking from a pack opens it. Whole pieces leave the others as they were.
		if item.OpenedAt == "" && item.UseWithinDays != nil && (item.Qty.Unit != recipe.Pieces || item.Qty.Value != float64(int(item.Qty.Value))) {
			item.OpenedAt, p.Opened = DateOf(d.now), true
		}
		if item.Qty.Value <= 0 && item.Reorder {
			d.want(use.Item, UsedUp)
		}
		d.items.put(item.ID, item)
		u.Parts = append(u.Parts, p)
	}
	d.countParts(u, 1)
	d.uses.put(id, u)
}

// Cooked takes what a run or a guided cook has used, given its recipe as scaled.
// A run that has been counted before takes nothing, even after an undo.
func (s *Service) Cooked(ctx context.Context, runID string, scaled *recipe.Recipe) (t Taking, err error) {
	err = s.change(ctx, func(d *draft) error {
		if _, counted := d.uses.rows[runID]; counted {
			return nil
		}
		// A household that keeps no pantry gets no records.
		if stock := s.current(); len(stock.shelf) > 0 {
			_, t = stock.Take(scaled, d.now)
			d.deduct(runID, scaled.Dish.Names, t.Used)
		}
		return nil
	})
	return t, err
}

// portion is an amount of an item in its own unit: all of it for nil, and never more.
func portion(item Item, amount *recipe.Quantity) (Use, error) {
	use := Use{Item: item, Key: item.Food().Key, Qty: &recipe.Quantity{Value: item.Qty.Value, Unit: item.Qty.Unit}}
	if amount == nil {
		return use, nil
	}
	if err := checkAmount(*amount); err != nil {
		return use, invalid(err)
	}
	factor, estimated := measure{item.IngredientID, *amount, true}.in(item.measure())
	switch value := recipe.RoundAmount(amount.Value * factor); {
	case factor == 0:
		return use, denial.Errorf(denial.Invalid, "qty: nothing says how %s of this food convert to %s; give the amount in %[2]s", amount.Unit, item.Qty.Unit)
	case value > item.Qty.Value && !estimated && !item.Estimated:
		return use, denial.Errorf(denial.Conflict, "qty: that is more than the %v %s that is left; leave the amount out to take it all", item.Qty.Value, item.Qty.Unit)
	default:
		use.Qty.Value, use.Estimated = min(value, item.Qty.Value), estimated
	}
	return use, nil
}

// Use takes an amount of an item, or all of it for nil.
func (s *Service) Use(ctx context.Context, id string, amount *recipe.Quantity) error {
	return s.change(ctx, func(d *draft) error {
		item, err := d.item(id)
		if err != nil {
			return err
		}
		use, err := portion(item, amount)
		if err == nil {
			d.deduct(newID("use"), nil, []Use{use})
		}
		return err
	})
}

// Discard counts an amount of an item as waste, or all of it for nil, which erases the item.
func (s *Service) Discard(ctx context.Context, id string, amount *recipe.Quantity) error {
	return s.change(ctx, func(d *draft) error {
		item, err := d.item(id)
		if err != nil {
			return err
		}
		waste, err := portion(item, amount)
		if err != nil {
			return err
		}
		if grams, known := waste.Grams(); known {
			d.count(WeekOf(d.now), 0, grams, 0)
		} else {
			d.count(WeekOf(d.now), 0, 0, 1)
		}
		if left := item.less(waste.Qty.Value, waste.Estimated); left.Qty.Value > 0 {
			d.items.put(id, left)
			return nil
		}
		if why := s.current().find(id).lost(d.now); why != "" || item.Reorder {
			d.want(item, cmp.Or(why, UsedUp))
		}
		d.items.erase(id)
		return nil
	})
}

// Undo puts back what a recent use took, but for items that have since been discarded or removed.
func (s *Service) Undo(ctx context.Context, id string) error {
	return s.change(ctx, func(d *draft) error {
		u := d.uses.rows[id]
		if !u.undoable(d.now) {
			return denial.Errorf(denial.NotFound, "there is no such use in the last %.0f hours, or it has been undone", undoFor.Hours())
		}
		for _, p := range u.Parts {
			item, there := d.items.rows[p.Item]
			if !there {
				continue
			}
			if key := digest(item.Food().Key); d.needs.rows[key].Why == UsedUp {
				d.needs.erase(key)
			}
			if item = d.settled(item); p.Qty != nil {
				factor, rough := measure{item.IngredientID, *p.Qty, true}.in(item.measure()) // its unit may have been changed
				item.Estimated = item.Estimated && !p.Blurred
				item = item.less(-p.Qty.Value*factor, rough)
			}
			if p.Opened {
				item.OpenedAt = ""
			}
			d.items.put(item.ID, item)
		}
		d.countParts(u, -1)
		d.uses.put(id, usage{At: u.At})
		return nil
	})
}

func (u usage) undoable(now time.Time) bool { return len(u.Parts) > 0 && now.Sub(u.At) < undoFor }

// forget erases what has been kept for long enough.
func (d *draft) forget() {
	needed := map[string]bool{}
	for id, u := range d.uses.all() {
		switch {
		case u.undoable(d.now):
			for _, p := range u.Parts {
				needed[p.Item] = true
			}
		case d.now.Sub(u.At) > runsFor:
			d.uses.erase(id)
		case u.Week != "":
			d.uses.put(id, usage{At: u.At})
		}
	}
	for id, item := range d.items.all() {
		if item.Qty.Value <= 0 && !needed[id] {
			d.items.erase(id)
		}
	}
	for week := range d.weeks.all() {
		if Date(week) < WeekOf(d.now).plusDays(-7*weeksKept) {
			d.weeks.erase(week)
		}
	}
}

// A Recent is a use that can still be undone.
type Recent struct {
	// ID is that of the run, if it was one, and Dish what that cooked.
	ID   string             `json:"id"`
	At   document.Timestamp `json:"at"`
	Dish document.LangMap   `json:"dish,omitzero"`
	Took []Took             `json:"took"`
}

// Took is an amount of a food, or an unknown amount if Qty is nil.
type Took struct {
	Names document.LangMap `json:"names"`
	Qty   *recipe.Quantity `json:"qty,omitzero"`
}

// recent lists the latest first.
func (b *books) recent(now time.Time) (all []Recent) {
	for id, u := range b.uses.all() {
		r := Recent{ID: id, At: document.TimestampOf(u.At), Dish: u.Dish}
		for _, p := range u.Parts {
			if item, there := b.items.rows[p.Item]; there {
				r.Took = append(r.Took, Took{item.names(), p.Qty})
			}
		}
		if u.undoable(now) && r.Took != nil {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(x, y Recent) int { return b.uses.rows[y.ID].At.Compare(b.uses.rows[x.ID].At) })
	return all
}
