package pantry

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// A Flag is something about an item that a person should know.
type Flag string

// The flags. UsedUp is only ever a reason to reorder.
const (
	Recalled        Flag = "recalled"
	Spoiled         Flag = "spoiled"
	Expired         Flag = "expired"
	CheckLot        Flag = "check_lot"
	Warming         Flag = "warming"
	SimilarRecalled Flag = "similar_recalled"
	UseSoon         Flag = "use_soon"
	KeepFromPets    Flag = "keep_from_pets"
	UsedUp          Flag = "used_up"
)

// Values lists the flags, the most pressing first.
func (Flag) Values() []Flag {
	return []Flag{Recalled, Spoiled, Expired, CheckLot, Warming, SimilarRecalled, UseSoon, KeepFromPets, UsedUp}
}

// soonDays is how near its last day an item is to be used soon.
const soonDays = 2

// An Entry is an item as it stands at one time.
type Entry struct {
	Item  Item             `json:"item"`
	Names document.LangMap `json:"names"`
	// Flags has the most pressing first.
	Flags []Flag `json:"flags"`
	// Discard says that it must not be eaten, and Reorder that its food is on that list.
	Discard bool `json:"discard"`
	Reorder bool `json:"reorder"`
	UseBy   Date `json:"useBy,omitzero" format:"date"`
	// WarmLeft is how much longer a perishable may stay where it is, if that
	// is out of the cold, and otherwise in an ordinary room.
	WarmLeft document.Duration `json:"warmLeft,omitzero"`
	Recalls  []Match           `json:"recalls,omitzero"`
}

// Pressing reports whether the item asks for something to be done.
func (e Entry) Pressing() bool { return len(e.Flags) > 0 && e.Flags[0] != KeepFromPets }

// A Need is a food to buy again.
type Need struct {
	ID           string           `json:"id"`
	Key          string           `json:"key"`
	Names        document.LangMap `json:"names"`
	IngredientID string           `json:"ingredientId"`
	// Qty is the amount that was bought, if a price says, and otherwise the last that there was.
	Qty recipe.Quantity `json:"qty"`
	Why Flag            `json:"why"`
}

// An Overview is all that the pantry shows.
type Overview struct {
	// Entries has the most pressing first, and then the soonest to expire.
	Entries  []Entry   `json:"entries"`
	Storages []Storage `json:"storages"`
	Reorder  []Need    `json:"reorder"`
	Recent   []Recent  `json:"recent"`
	Weeks    []Tally   `json:"weeks"`
	// RecallsHeld counts those that have been imported from openFDA.
	RecallsHeld int `json:"recallsHeld"`
}

// Overview returns the pantry as it stands now.
func (s *Service) Overview() Overview {
	b, stock := s.read()
	now, harmful := s.config.Now(), s.harmful()
	o := Overview{Storages: b.places(), Reorder: b.reorder(stock, now), Recent: b.recent(now), Weeks: b.weeks.list()}
	for _, item := range stock.shelf {
		o.Entries = append(o.Entries, item.entry(now, harmful, o.Reorder))
	}
	rank := func(e Entry) int {
		if !e.Pressing() {
			return len(Recalled.Values())
		}
		return slices.Index(Recalled.Values(), e.Flags[0])
	}
	slices.SortStableFunc(o.Entries, func(a, b Entry) int { return cmp.Compare(rank(a), rank(b)) })
	for _, bundle := range b.feeds.rows {
		o.RecallsHeld += len(bundle)
	}
	return o
}

// ForEveryone takes out the prices.
func (o *Overview) ForEveryone() {
	for i := range o.Entries {
		o.Entries[i].Item.Price = nil
	}
}

// Unsafe returns the ids of the items that have been recalled, or out of the cold for too long.
func (s *Service) Unsafe() (ids []string) {
	stock, now := s.Stock(), s.config.Now()
	for _, item := range stock.shelf {
		if item.recalled() || item.spoiled(now) {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

// Entry returns one item as it stands now.
func (s *Service) Entry(id string) (Entry, error) {
	b, stock := s.read()
	item, now := stock.find(id), s.config.Now()
	if item == nil {
		return Entry{}, errNoItem
	}
	return item.entry(now, s.harmful(), b.reorder(stock, now)), nil
}

func (s Stock) find(id string) *shelved {
	if i := slices.IndexFunc(s.shelf, func(item *shelved) bool { return item.ID == id }); i >= 0 {
		return s.shelf[i]
	}
	return nil
}

func (s *shelved) recalled() bool {
	return slices.ContainsFunc(s.recalls, func(m Match) bool { return m.Certain })
}

// lost says why an item that the household meant to eat has to be replaced, if
// it has. Food that was left to expire was not wanted, unless a person says so.
func (s *shelved) lost(now time.Time) Flag {
	switch {
	case s.recalled():
		return Recalled
	case s.spoiled(now):
		return Spoiled
	case s.expired(now) && s.Reorder:
		return Expired
	}
	return ""
}

func (s *shelved) entry(now time.Time, harmful [][]string, needs []Need) Entry {
	e := Entry{Item: s.Item, Names: s.names(), Recalls: s.recalls, Discard: s.recalled() || s.spoiled(now) || s.expired(now)}
	if !e.Discard && len(s.recalls) == 0 {
		e.Recalls = s.similarLately(now)
	}
	e.Item.Warm = warmAt(s.spent(now), now)
	e.Reorder = slices.ContainsFunc(needs, func(n Need) bool { return n.Key == s.key })
	e.UseBy, _ = s.UseBy()
	pace := s.place.pace()
	if s.perishable {
		e.WarmLeft = document.DurationOf(time.Duration(float64(Budget-s.spent(now)) / cmp.Or(pace, 1)).Truncate(time.Second))
	}
	holds := map[Flag]bool{
		Recalled: s.recalled(), Spoiled: s.spoiled(now), Expired: s.expired(now),
		CheckLot:        !e.Discard && len(s.recalls) > 0,
		SimilarRecalled: len(s.recalls) == 0 && len(e.Recalls) > 0,
		Warming:         !e.Discard && s.perishable && pace > 0,
		UseSoon:         !e.Discard && e.UseBy != "" && e.UseBy <= DateOf(now).plusDays(soonDays),
		KeepFromPets:    s.isAnyOf(harmful),
	}
	e.Flags = slices.DeleteFunc(Recalled.Values(), func(f Flag) bool { return !holds[f] })
	return e
}

// Some maker's milk has always been recalled at some time, so a name alone counts only for the latest few.
const similarDays, mostSimilar = 60, 3

func similarSince(now time.Time) Date { return DateOf(now).plusDays(-similarDays) }

func (s *shelved) similarLately(now time.Time) []Match {
	since := similarSince(now)
	lately := slices.DeleteFunc(slices.Clone(s.similar), func(m Match) bool { return m.Reported < since })
	return lately[:min(len(lately), mostSimilar)]
}

// harmful has the stems of every name of each food to keep from the pets.
func (s *Service) harmful() (names [][]string) {
	if s.config.KeepFromPets == nil {
		return nil
	}
	for _, food := range s.config.KeepFromPets() {
		if strings.HasPrefix(food, "cw.") {
			food = foodWords(food)
		}
		for _, name := range append(ingredient.Synonyms(NewItem(food, recipe.Quantity{}).asIngredient()), food) {
			if stems := spelling.Stems(name); len(stems) > 0 {
				names = append(names, stems)
			}
		}
	}
	return names
}

// isAnyOf finds the chocolate in "dark chocolate biscuits".
func (i Item) isAnyOf(names [][]string) bool {
	if len(names) == 0 {
		return false
	}
	words := spelling.Stems(i.words())
	return slices.ContainsFunc(names, func(name []string) bool {
		return !slices.ContainsFunc(name, func(word string) bool { return !slices.Contains(words, word) })
	})
}

func needOf(item Item, why Flag) Need {
	food, qty := item.Food(), item.Qty
	if item.Price != nil {
		qty = item.Price.For
	}
	return Need{digest(food.Key), food.Key, food.Names, item.IngredientID, recipe.Quantity{Value: qty.Value, Unit: qty.Unit}, why}
}

// want notes a food to buy again.
func (d *draft) want(item Item, why Flag) {
	need := needOf(item, why)
	d.needs.put(need.ID, need)
}

// Reorder lists the foods to buy again: those that were recalled or left out,
// and those marked to be reordered that have run out. A food of which there is
// more that can be used is not listed.
func (s *Service) Reorder() []Need {
	b, stock := s.read()
	return b.reorder(stock, s.config.Now())
}

func (b *books) reorder(stock Stock, now time.Time) (needs []Need) {
	all, settled := b.needs.list(), map[string]bool{}
	for _, item := range stock.shelf {
		if why := item.lost(now); why != "" {
			all = append(all, needOf(item.Item, why))
		}
		settled[item.key] = settled[item.key] || item.usable(now)
	}
	slices.SortStableFunc(all, func(a, b Need) int { return cmp.Compare(a.Key, b.Key) })
	for _, need := range all {
		if !settled[need.Key] {
			needs, settled[need.Key] = append(needs, need), true
		}
	}
	return needs
}

// Dismiss takes a food off the list to reorder.
func (s *Service) Dismiss(ctx context.Context, id string) error {
	return s.change(ctx, func(d *draft) error {
		if _, there := d.needs.rows[id]; !there {
			return denial.Errorf(denial.Conflict, "that food is not on the list, or its item has to be discarded first")
		}
		d.needs.erase(id)
		return nil
	})
}
