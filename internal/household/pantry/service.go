package pantry

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// Config is what a pantry works with. Vault and Now have to be set.
type Config struct {
	Vault vault.Keeper
	// Now gives the time in the household's zone, where its days begin and end.
	Now func() time.Time
	// Signed returns the Core Recalls that have been verified, which only grow
	// in number. AddSigned verifies one more, and keeps it.
	Signed    func() []document.Raw
	AddSigned func(context.Context, *document.Document) error
	// KeepFromPets names the foods that would harm the household's pets.
	KeepFromPets func() []string
	// Changed, if set, is called after each change. It must not wait, or use the pantry.
	Changed func()
}

// A Service keeps a household's pantry. It is safe for concurrent use. An error
// that is the caller's doing is a *denial.Error.
type Service struct {
	config Config

	mu    sync.Mutex
	books books
	// The rest is worked out from the books and the signed recalls, and nil when stale.
	stock   *Stock
	recalls *recallIndex
	matched map[product][]Match
	signed  int
}

// Open reads the pantry from the vault.
func Open(config Config) (*Service, error) {
	s := &Service{config: config}
	return s, s.books.load(config.Vault)
}

// change makes all of a change durable, and only then visible, or none of it. Records
// that are not the pantry's may be written along with it.
func (s *Service) change(ctx context.Context, do func(*draft) error, along ...vault.Record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := &draft{s.books, s.config.Now()}
	if err := do(d); err != nil {
		return err
	}
	d.forget()
	newRecalls := d.feeds.changed != nil
	if err := d.save(ctx, s.config.Vault, along); err != nil {
		return err
	}
	if s.books, s.stock = d.books, nil; newRecalls {
		s.recalls = nil
	}
	if s.config.Changed != nil {
		s.config.Changed()
	}
	return nil
}

// read returns the books and their stock as they are now.
func (s *Service) read() (books, Stock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.books, s.current()
}

// Stock returns what there is now.
func (s *Service) Stock() Stock {
	_, stock := s.read()
	return stock
}

// product is all that recalls are matched by.
type product struct{ id, label, brand, gtin, lot, expires, cleared string }

// current needs the lock.
func (s *Service) current() Stock {
	var signed []document.Raw
	if s.config.Signed != nil {
		signed = s.config.Signed()
	}
	if s.recalls == nil || len(signed) != s.signed {
		all := slices.Concat(s.books.feeds.list()...)
		for _, raw := range signed {
			all = append(all, signedRecalls(raw)...)
		}
		s.recalls, s.signed, s.matched, s.stock = indexRecalls(all), len(signed), nil, nil
	}
	if s.stock != nil {
		return *s.stock
	}
	stock := NewStock(Inventory{Storages: s.books.storages.list(), Items: s.books.present()})
	matched, since := map[product][]Match{}, similarSince(s.config.Now())
	for _, item := range stock.shelf {
		p := product{item.IngredientID, item.Label, item.Brand, item.GTIN, item.Lot, string(item.Expires), strings.Join(item.Cleared, "\n")}
		found, known := s.matched[p]
		if !known {
			found = s.recalls.matches(item.Item, since)
		}
		matched[p] = found
		for _, match := range found {
			if match.ByName {
				item.similar = append(item.similar, match)
			} else {
				item.recalls = append(item.recalls, match)
			}
		}
	}
	for _, price := range s.books.prices.rows {
		stock.prices[price.Key] = price.Last
	}
	s.stock, s.matched = &stock, matched
	return stock
}

func (b *books) present() []Item {
	return slices.DeleteFunc(b.items.list(), func(item Item) bool { return item.Qty.Value <= 0 })
}

// Erase destroys every record of the pantry's, the imported recalls too.
func (s *Service) Erase(ctx context.Context) error {
	return s.change(ctx, func(d *draft) error {
		for _, t := range d.tables() {
			t.eraseAll()
		}
		return nil
	})
}
