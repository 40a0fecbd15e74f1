package pantry

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
)

// Export returns the pantry as the standard's document.
func (s *Service) Export() Inventory {
	b, stock := s.read()
	now := s.config.Now()
	inv := Inventory{
		Cookwala: document.CoreVersion, KitchenID: "home", UpdatedAt: document.TimestampOf(now), Items: []Item{},
		Meta: &document.Meta{Visibility: "local_only", Sensitive: true},
	}
	inUse := map[string]bool{}
	for _, on := range stock.shelf {
		item := on.Item
		item.Warm = warmAt(on.spent(now), now)
		inv.Items, inUse[item.Storage], inUse[item.Home] = append(inv.Items, item), true, true
	}
	inv.Storages = slices.DeleteFunc(b.places(), func(place Storage) bool {
		_, described := b.storages.rows[place.ID]
		return !described && !inUse[place.ID]
	})
	return inv
}

// An Archive is everything that the pantry keeps about a household.
type Archive struct {
	Inventory Inventory `json:"inventory"`
	// Prices are by food.
	Prices  map[string]Price `json:"prices"`
	Reorder []Need           `json:"reorder"`
	Recent  []Recent         `json:"recent"`
	Weeks   []Tally          `json:"weeks"`
}

// Archive is for a household that asks for all of its data.
func (s *Service) Archive() Archive {
	b, _ := s.read()
	a := Archive{s.Export(), map[string]Price{}, b.needs.list(), b.recent(s.config.Now()), b.weeks.list()}
	for _, price := range b.prices.rows {
		a.Prices[price.Key] = price.Last.Price
	}
	return a
}

// Imported counts the items of a document by what became of them.
type Imported struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	// Emptied are those that it gave an amount of 0.
	Emptied int `json:"emptied"`
}

// Import takes all of an Inventory document or none. An item replaces the one
// with its id, and items that the document does not name stay.
func (s *Service) Import(ctx context.Context, doc *document.Document) (n Imported, err error) {
	inv, err := Decode[Inventory](doc)
	if err != nil {
		return n, err
	}
	refuse := func(list string, i int, message string) error {
		return invalid(doc.Problem(document.Pointer(list, i), message))
	}
	err = s.change(ctx, func(d *draft) error {
		for i, place := range inv.Storages {
			// A document that is silent on a failed fridge has not mended it.
			place.TempC = cmp.Or(place.TempC, d.place(place.ID).TempC)
			if err := d.setStorage(place); err != nil {
				return refuse("storages", i, err.Error())
			}
		}
		seen := map[string]bool{}
		for i, item := range inv.Items {
			if seen[item.ID] {
				return refuse("items", i, "an item before this one has the same id; give each its own")
			}
			seen[item.ID] = true
			if err := d.importItem(item.tidied(), &n); err != nil {
				return refuse("items", i, err.Error())
			}
		}
		return nil
	})
	return n, err
}

func (d *draft) importItem(item Item, n *Imported) error {
	was, err := d.item(item.ID)
	known := err == nil
	if item.Qty.Value == 0 {
		if known {
			use, _ := portion(was, nil)
			d.deduct(newID("use"), nil, []Use{use})
			n.Emptied++
		}
		return nil
	}
	// A fridge that reports its contents knows nothing of what people have told the hub.
	if known = known && was.IngredientID == item.IngredientID; known {
		item.Lot, item.Brand, item.GTIN = cmp.Or(item.Lot, was.Lot), cmp.Or(item.Brand, was.Brand), cmp.Or(item.GTIN, was.GTIN)
		item.Price, item.Perishable = cmp.Or(item.Price, was.Price), cmp.Or(item.Perishable, was.Perishable)
		item.Expires, item.OpenedAt = cmp.Or(item.Expires, was.Expires), cmp.Or(item.OpenedAt, was.OpenedAt)
		item.UseWithinDays, item.Storage = cmp.Or(item.UseWithinDays, was.UseWithinDays), cmp.Or(item.Storage, was.Storage)
		item.Reorder = item.Reorder || was.Reorder
		if item.Cleared == nil {
			item.Cleared = was.Cleared
		}
		if item.Allergens == nil {
			item.Allergens = was.Allergens
		}
	}
	item.Storage = cmp.Or(item.Storage, usualPlace(item))
	if err := cmp.Or(item.check(), d.checkPlace(item.Storage)); err != nil {
		return err
	}
	if item.Home != "" && d.checkPlace(item.Home) != nil {
		item.Home = ""
	}
	if !known {
		n.Added++
		return d.admit(d.settled(item))
	}
	// The pantry knows where the item has been since the document was written.
	item.Warm = warmAt(max(item.Warm.spent(), was.Warm.spent()), d.now)
	if !reflect.DeepEqual(item.Price, was.Price) {
		d.notePrice(item)
	}
	d.items.put(item.ID, item)
	n.Changed++
	return nil
}

// A RecallReport says what came of a file of recalls.
type RecallReport struct {
	// Read counts the recalled products, and Skipped the results that are about no food.
	Read    int `json:"read"`
	Skipped int `json:"skipped"`
	// Affected are the items that any recall held is, or may be, about.
	Affected []Entry `json:"affected"`
}

// AddRecalls takes openFDA's food enforcement JSON, zipped or not, or one signed
// Recall. A recall that is held already is replaced.
func (s *Service) AddRecalls(ctx context.Context, file []byte) (report RecallReport, err error) {
	f, err := readFeed(file)
	if err != nil {
		return report, err
	}
	if f.Results == nil {
		report.Read, err = s.addSigned(ctx, f.text)
	} else {
		report.Read, err = s.addEnforcements(ctx, *f.Results)
		report.Skipped = len(*f.Results) - report.Read
	}
	report.Affected = slices.DeleteFunc(s.Overview().Entries, func(e Entry) bool { return len(e.Recalls) == 0 })
	return report, err
}

func (s *Service) addSigned(ctx context.Context, text []byte) (products int, err error) {
	const largest = 64 << 10
	if len(text) > largest {
		return 0, denial.Errorf(denial.Invalid, "a signed recall is over the limit of %d KiB", largest>>10)
	}
	doc, err := document.Parse("recall", text)
	if err != nil {
		return 0, invalid(err)
	}
	if products = len(signedRecalls(doc.Bytes())); products == 0 || s.config.AddSigned == nil {
		return 0, denial.Errorf(denial.Invalid, "no target of this recall is a product, whose ref is %s and its barcode; send a recipe's with cookwala recall send", gtinRef)
	}
	return products, s.config.AddSigned(ctx, doc)
}

func (s *Service) addEnforcements(ctx context.Context, results []enforcement) (read int, err error) {
	bundles, today := map[string]map[string]recall{}, DateOf(s.config.Now())
	for i := range results {
		if r, isFood := results[i].recall(today); isFood {
			bundle := digest(r.ID)[:2]
			if bundles[bundle] == nil {
				bundles[bundle] = map[string]recall{}
			}
			bundles[bundle][r.ID] = r
			read++
		}
	}
	if read == 0 && len(results) > 0 {
		return 0, denial.Errorf(denial.Invalid, "no result has a food's product_description; use openFDA's food/enforcement reports")
	}
	return read, s.change(ctx, func(d *draft) error {
		for id, added := range bundles {
			kept := slices.DeleteFunc(slices.Clone(d.feeds.rows[id]), func(r recall) bool { return added[r.ID].ID != "" })
			d.feeds.put(id, slices.SortedFunc(slices.Values(slices.AppendSeq(kept, maps.Values(added))), func(a, b recall) int { return cmp.Compare(a.ID, b.ID) }))
		}
		held := 0
		for _, bundle := range d.feeds.rows {
			held += len(bundle)
		}
		if held > mostRecalls {
			return errTooManyRecalls
		}
		return nil
	})
}

// ForgetRecalls drops those imported from openFDA. Signed ones are the hub's, and stay.
func (s *Service) ForgetRecalls(ctx context.Context) error {
	return s.change(ctx, func(d *draft) error {
		d.feeds.eraseAll()
		return nil
	})
}
