package pantry

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/plaintext/digit"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
	"github.com/cookwala/cookwala/recipe"
)

// A Change is what a person says of an item. What it leaves out stays as it
// is, and an empty text clears a member.
type Change struct {
	// Name says what food it is, in English or Arabic.
	Name *string          `json:"name,omitzero"`
	Qty  *recipe.Quantity `json:"qty,omitzero"`
	// Storage moves the item. PutBack moves it to where it was before the counter.
	Storage *string `json:"storage,omitzero"`
	PutBack bool    `json:"putBack,omitzero"`
	// OutFor is time out of the cold that the pantry was not told of.
	OutFor document.Duration `json:"outFor,omitzero"`
	// Open says that it was opened today, unless it was open already.
	Open          bool      `json:"open,omitzero"`
	Expires       *Date     `json:"expires,omitzero"`
	UseWithinDays *float64  `json:"useWithinDaysAfterOpening,omitzero"`
	Brand         *string   `json:"brand,omitzero"`
	Lot           *string   `json:"lot,omitzero"`
	GTIN          *string   `json:"gtin,omitzero"`
	Allergens     *[]string `json:"allergens,omitzero"`
	// Paid is the price of the amount that the item has after this change.
	Paid       *document.Money `json:"paid,omitzero"`
	Perishable *bool           `json:"perishable,omitzero"`
	Reorder    *bool           `json:"reorder,omitzero"`
	// NotRecalled is the id of a recall that asked for the lot to be checked, when it has been.
	NotRecalled string `json:"notRecalled,omitzero"`
}

var errNoItem = denial.Errorf(denial.NotFound, "the pantry has no such item; it may have been used up or discarded")

// Add puts a new item in the pantry. It needs a name and an amount.
func (s *Service) Add(ctx context.Context, c Change) (Entry, error) {
	if c.Name == nil || c.Qty == nil {
		return Entry{}, denial.Errorf(denial.Invalid, "a new item needs a name and a qty")
	}
	id := newID("it")
	err := s.change(ctx, func(d *draft) error {
		item, err := d.changed(Item{ID: id, DetectedBy: "manual"}, c)
		if err != nil {
			return err
		}
		return d.admit(item)
	})
	if err != nil {
		return Entry{}, err
	}
	return s.Entry(id)
}

// Change changes, moves or opens an item.
func (s *Service) Change(ctx context.Context, id string, c Change) (Entry, error) {
	err := s.change(ctx, func(d *draft) error {
		item, err := d.item(id)
		if err != nil {
			return err
		}
		if item, err = d.changed(item, c); err != nil {
			return err
		}
		if c.Paid != nil {
			d.notePrice(item)
		}
		d.items.put(id, item)
		return invalid(item.check())
	})
	if err != nil {
		return Entry{}, err
	}
	return s.Entry(id)
}

// Remove erases an item that was entered by mistake, with its price. It counts as neither use nor waste.
func (s *Service) Remove(ctx context.Context, id string) error {
	return s.change(ctx, func(d *draft) error {
		if _, there := d.items.rows[id]; !there {
			return errNoItem
		}
		for key, price := range d.prices.all() {
			if price.Item == id {
				d.prices.erase(key)
			}
		}
		d.items.erase(id)
		return nil
	})
}

// item returns one with its time out of the cold counted up to now, which has
// to be done before anything changes how fast that runs.
func (d *draft) item(id string) (Item, error) {
	item, there := d.items.rows[id]
	if !there || item.Qty.Value <= 0 {
		return item, errNoItem
	}
	return d.settled(item), nil
}

func (d *draft) settled(item Item) Item {
	item.Warm = warmAt(shelve(item, d.place(item.Storage)).spent(d.now), d.now)
	return item
}

func warmAt(spent time.Duration, at time.Time) Warm {
	warm := Warm{Since: document.TimestampOf(at)}
	if spent > 0 {
		warm.Spent = document.DurationOf(min(spent, Budget).Round(time.Millisecond))
	}
	return warm
}

func (w Warm) spent() time.Duration {
	spent, _ := w.Spent.Value() // none is 0
	return min(spent, Budget)
}

func (b *books) place(id string) Storage { return placeOf(b.storages.list(), id) }

func (d *draft) checkPlace(id string) error {
	if slices.ContainsFunc(d.places(), func(s Storage) bool { return s.ID == id }) {
		return nil
	}
	return denial.Errorf(denial.Invalid, "storage: there is no such place; use one of %v, or one that has been described", Fridge.Values())
}

// places lists the storages that have been described, and the usual ones.
func (b *books) places() []Storage {
	var all []Storage
	for _, kind := range Fridge.Values() {
		all = append(all, b.place(string(kind)))
	}
	for id, place := range b.storages.all() {
		if !slices.Contains(Fridge.Values(), StorageKind(id)) {
			all = append(all, place)
		}
	}
	return all
}

var saysFrozen = regexp.MustCompile(`(?i)\b(?:frozen|ice.cream|sorbet)\b|مجمد|[آا]يس كريم`)

// usualPlace is where an item is taken to be if nobody says.
func usualPlace(item Item) string {
	if food, _ := recipe.LookupFood(item.IngredientID); food.Frozen || saysFrozen.MatchString(item.words()) {
		return string(Freezer)
	} else if item.needsCold() {
		return string(Fridge)
	}
	return string(Cupboard)
}

func set[T any](member, to *T) {
	if to != nil {
		*member = *to
	}
}

func (d *draft) changed(item Item, c Change) (Item, error) {
	if c.Name != nil {
		named := NewItem(*c.Name, item.Qty)
		item.IngredientID, item.Label = named.IngredientID, named.Label
	}
	if c.Qty != nil {
		item.Qty, item.Estimated = *c.Qty, false
	}
	set(&item.Expires, c.Expires)
	set(&item.Brand, c.Brand)
	set(&item.Lot, c.Lot)
	set(&item.GTIN, c.GTIN)
	set(&item.Allergens, c.Allergens)
	set(&item.Reorder, c.Reorder)
	item.UseWithinDays, item.Perishable = cmp.Or(c.UseWithinDays, item.UseWithinDays), cmp.Or(c.Perishable, item.Perishable)
	if c.Open && item.OpenedAt == "" {
		item.OpenedAt = DateOf(d.now)
	}
	if c.Paid != nil {
		item.Price = &Price{*c.Paid, item.Qty}
	}
	if c.NotRecalled != "" && !slices.Contains(item.Cleared, c.NotRecalled) {
		item.Cleared = append(slices.Clip(item.Cleared), c.NotRecalled)
	}
	spent := item.Warm.spent()
	if c.OutFor != "" {
		out, err := c.OutFor.Value()
		if err != nil {
			return item, denial.Errorf(denial.Invalid, "outFor: %v", err)
		}
		if item.needsCold() {
			spent += time.Duration(float64(min(out, Budget)) * max(d.place(string(Counter)).pace(), 1))
		}
	}
	item.Warm = warmAt(spent, d.now)

	to := cmp.Or(item.Storage, usualPlace(item))
	if c.PutBack && d.place(to).Kind == Counter {
		to = cmp.Or(item.Home, usualPlace(item))
	}
	set(&to, c.Storage)
	if d.place(to).Kind != Counter {
		item.Home = ""
	} else if d.place(item.Storage).Kind != Counter {
		item.Home = item.Storage
	}
	item.Storage = to
	return item.tidied(), d.checkPlace(to)
}

// tidied takes a barcode as it is printed.
func (i Item) tidied() Item {
	i.GTIN = strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return -1
		case unicode.IsDigit(r):
			return digit.Plain(r)
		}
		return r
	}, i.GTIN)
	i.Brand, i.Lot = strings.TrimSpace(i.Brand), strings.TrimSpace(i.Lot)
	return i
}

// admit takes in an item that has just been bought.
func (d *draft) admit(item Item) error {
	if err := item.check(); err != nil {
		return invalid(err)
	}
	if len(d.items.rows) >= mostItems {
		return denial.Errorf(denial.Conflict, "the pantry is at its limit of %d items; remove some", mostItems)
	}
	// In much of the world eggs are sold unchilled, and those keep. Chilled ones have to stay so.
	food, _ := recipe.LookupFood(item.IngredientID)
	if item.Perishable == nil && !d.place(item.Storage).Chills() && item.Home == "" && item.Warm.Spent == "" && !food.Ready &&
		slices.Equal(perishable.InName(item.words()), []perishable.Class{"egg"}) && keysOf("eggs")[item.Food().Key] {
		item.Perishable = new(false)
	}
	d.items.put(item.ID, item)
	d.needs.erase(digest(item.Food().Key))
	d.notePrice(item)
	return nil
}

func (d *draft) notePrice(item Item) {
	if key := item.Food().Key; item.Price != nil {
		d.prices.put(digest(key), paid{item.ID, key, lastPrice{item.IngredientID, *item.Price}})
	}
}

// SetStorage describes a place, or reports its temperature, which counts from now on.
// Without a kind the place keeps the one that it has.
func (s *Service) SetStorage(ctx context.Context, place Storage) error {
	return s.change(ctx, func(d *draft) error {
		if place.Kind == "" && d.checkPlace(place.ID) == nil {
			was := d.place(place.ID)
			was.TempC = place.TempC
			place = was
		}
		return invalid(d.setStorage(place))
	})
}

func (d *draft) setStorage(place Storage) error {
	if err := place.check(); err != nil {
		return err
	}
	if _, known := d.storages.rows[place.ID]; !known && len(d.storages.rows) >= mostStorages {
		return denial.Errorf(denial.Conflict, "the pantry is at its limit of %d storages", mostStorages)
	}
	if place.pace() != d.place(place.ID).pace() {
		for id, item := range d.items.all() {
			if item.Storage == place.ID {
				d.items.put(id, d.settled(item))
			}
		}
	}
	d.storages.put(place.ID, place)
	return nil
}
