// Package shop is a provider that a small grocer runs from a price sheet: its feed,
// its quotes and its checkout, and an index of it and of any others.
package shop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
	"github.com/cookwala/cookwala/trust"
)

// A Store keeps the last good sheet and the orders. A transaction travels in the context.
type Store interface {
	Write(ctx context.Context, do func(context.Context) error) error
	// ShopSheet returns nil if there is none, and no data if its hash is have.
	ShopSheet(ctx context.Context, have string) (*Saved, error)
	SaveShopSheet(ctx context.Context, s Saved) error
	// ShopTaken sums the packs that orders have taken off each count.
	ShopTaken(ctx context.Context) (map[Shelf]int, error)
	// ShopHeld is like ShopTaken, for the orders that have a HeldUntil.
	ShopHeld(ctx context.Context) (map[Shelf]int, error)
	// ShopHoldsOver lists the orders whose HeldUntil is no later than a time.
	ShopHoldsOver(ctx context.Context, by time.Time) ([]Order, error)
	TakeFromShop(ctx context.Context, order string, shelf Shelf, packs int) error
	ReturnToShop(ctx context.Context, order string) error
	ForgetShopCount(ctx context.Context, shelf Shelf) error
	// ShopOrder finds one by its id or the hash of its quote, or else gives nil.
	ShopOrder(ctx context.Context, id, quote string) (*Order, error)
	SaveShopOrder(ctx context.Context, o *Order) error
	// ShopOrders lists those made since a time, the oldest first.
	ShopOrders(ctx context.Context, since time.Time) ([]Order, error)
	// SweepShop drops what only barred an order, and takes the addresses out of the rest, each if made before a time.
	SweepShop(ctx context.Context, bars, addresses time.Time) error
}

// Saved is a sheet's products as JSON.
type Saved struct {
	Hash string
	At   time.Time
	Data []byte
}

// A Shelf is one count of one product.
type Shelf struct{ Offer, Count string }

// Config describes a shop. Provider needs only its name and its area.
type Config struct {
	Provider market.Provider
	market.Policy
	// Hold is how long an unconfirmed order keeps its stock, and HoldPercent the most
	// of a product's that all such orders keep. Zero is the usual.
	Hold        time.Duration
	HoldPercent int
	// Address is the shop's own URL.
	Address string
	Path    string
	Options table.Options
	// Certifications are of the shop, or of its products.
	Certifications []*document.Document
	// Others are indexed too.
	Others []remote.Contact
	Client remote.Client
	// Certifiers gives the keys that the index checks credentials against.
	Certifiers func() (trust.Keyring, error)

	Store  Store
	Signer *trust.Signer
	Now    func() time.Time
	Log    *slog.Logger
}

// A Shop is safe for concurrent use, and replicas may share its store.
type Shop struct {
	config Config
	// labels are the certifications of single products.
	labels []label
	others []*other

	mu sync.Mutex
	// seen is the file as it was when it was last read.
	seen     string
	saved    Saved
	products []Product
}

type label struct {
	market.Credential
	subject trust.CertificationSubject
}

// ProviderPath is where a shop has its Provider document.
const ProviderPath = "/v1/market/provider"

// Open reads the sheet. A bad one will do only if there has been a good one.
func Open(ctx context.Context, c Config) (*Shop, error) {
	p := &c.Provider
	p.Cookwala, p.ID, p.Roles, p.URL = market.Version, c.Signer.Record().Owner(), []string{"grocer", "delivery"}, c.Address
	p.Endpoints = &market.Endpoints{Offers: c.Address + remote.FeedPath, Quotes: c.Address + remote.QuotesPath}
	s := &Shop{config: c}
	for _, doc := range c.Certifications {
		if err := s.hold(doc); err != nil {
			return nil, err
		}
	}
	for _, contact := range c.Others {
		if err := contact.Check(); err != nil {
			return nil, fmt.Errorf("%s: %w", contact.Name, err)
		}
		s.others = append(s.others, &other{Contact: contact})
	}
	if err := s.reread(ctx); err != nil {
		if saved, failed := c.Store.ShopSheet(ctx, ""); failed != nil || saved == nil {
			return nil, errors.Join(err, failed)
		}
		s.keepSelling(err)
	}
	return s, nil
}

func (s *Shop) hold(doc *document.Document) error {
	if err := conformance.ValidateAs(conformance.KindCertification, doc).Err(); err != nil {
		return err
	}
	p := &s.config.Provider
	switch credential, proof, err := market.CredentialOf(doc); {
	case err != nil:
		return err
	case proof.Subject.Kind == "product":
		s.labels = append(s.labels, label{credential, proof.Subject})
	case market.Covers(&proof.Subject, p.ID, nil):
		p.Credentials = append(p.Credentials, credential)
	default:
		return fmt.Errorf("%s: its subject has to be a product, or a kitchen whose ref is this shop's id, %s", doc.Name(), p.ID)
	}
	return nil
}

// Provider is the shop's own document.
func (s *Shop) Provider() market.Provider { return s.config.Provider }

func (s *Shop) keepSelling(err error) {
	s.config.Log.Warn("the price sheet cannot be used, so the last good one stays; cookwala market check names each bad row", "error", document.Clip(err.Error(), 1000))
}

// reread saves the sheet if its file has changed. It says only once what is wrong with a file.
func (s *Shop) reread(ctx context.Context) error {
	c := &s.config
	info, err := os.Stat(c.Path)
	state := "missing"
	if err == nil {
		state = fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	}
	if state == s.seen {
		return nil
	}
	file, err := os.Open(c.Path)
	if err != nil {
		if s.seen == "unopened "+state {
			return nil
		}
		s.seen = "unopened " + state // a spreadsheet may have it locked, so try again
		return err
	}
	defer file.Close()
	sheet, err := ReadSheet(c.Path, file, c.Options, c.Currency)
	if err != nil {
		s.seen = state
		return err
	}
	if err := s.save(ctx, sheet.Products); err != nil {
		return err
	}
	s.seen = state
	c.Log.Info("the price sheet has been read", "products", len(sheet.Products), "notes", len(sheet.Notes))
	return nil
}

func (s *Shop) save(ctx context.Context, products []Product) error {
	data, err := json.Marshal(products, json.Deterministic(true))
	if err != nil {
		return err
	}
	store, hash := s.config.Store, fmt.Sprintf("%x", sha256.Sum256(data))
	return store.Write(ctx, func(ctx context.Context) error {
		if saved, err := store.ShopSheet(ctx, hash); err != nil || saved != nil && saved.Hash == hash {
			return err
		}
		taken, err := store.ShopTaken(ctx)
		if err != nil {
			return err
		}
		for shelf := range taken { // so that a count which comes round again starts afresh
			if p := find(products, shelf.Offer); p != nil && p.Count != shelf.Count {
				if err := store.ForgetShopCount(ctx, shelf); err != nil {
					return err
				}
			}
		}
		return store.SaveShopSheet(ctx, Saved{hash, s.config.Now(), data})
	})
}

func find(products []Product, id string) *Product {
	if i, found := slices.BinarySearchFunc(products, id, func(p Product, id string) int { return strings.Compare(p.Offer.ID, id) }); found {
		return &products[i]
	}
	return nil
}

// current returns the products of the last good sheet, which nobody may change. It
// must not be called within a Write.
func (s *Shop) current(ctx context.Context) ([]Product, time.Time, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.reread(ctx); err != nil {
		s.keepSelling(err)
	}
	saved, err := s.config.Store.ShopSheet(ctx, s.saved.Hash)
	if err != nil || saved == nil {
		return nil, time.Time{}, cmp.Or(err, errors.New("the database has no price sheet"))
	}
	if saved.Hash != s.saved.Hash {
		var products []Product
		if err := json.Unmarshal(saved.Data, &products); err != nil {
			return nil, time.Time{}, err
		}
		for i := range products {
			s.dress(&products[i].Offer)
		}
		s.products, s.saved = products, Saved{Hash: saved.Hash, At: saved.At}
	}
	return s.products, s.saved.At, nil
}

func (s *Shop) dress(o *market.Offer) {
	o.Provider, o.Checkout = s.config.Provider.ID, &market.OfferCheckout{Protocol: "quote"}
	for _, l := range s.labels {
		if market.Covers(&l.subject, o.Provider, o) {
			o.Credentials = append(o.Credentials, l.Credential)
		}
	}
}

// feed returns up to so many offers after an id, with the packs that are available of those that are counted.
func (s *Shop) feed(ctx context.Context, after string, most int, available func(tally, *Product) int) (*market.OfferFeed, error) {
	products, at, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.lapse(ctx); err != nil {
		return nil, err
	}
	stock, err := s.tally(ctx)
	if err != nil {
		return nil, err
	}
	feed := &market.OfferFeed{Cookwala: market.Version, Provider: s.config.Provider, UpdatedAt: document.TimestampOf(at)}
	products = products[sort.Search(len(products), func(i int) bool { return products[i].Offer.ID > after }):]
	if len(products) > most {
		products = products[:most]
		feed.Next = feed.Provider.Endpoints.Offers + "?after=" + url.QueryEscape(products[most-1].Offer.ID)
	}
	feed.Offers = make([]market.Offer, len(products))
	for i := range products {
		p, a := &products[i], &market.Availability{InStock: new(true), LeadTime: document.DurationOf(s.config.Lead)}
		if p.Stock != nil {
			left := available(stock, p)
			a.InStock, a.Qty = new(left > 0), new(float64(left))
		}
		feed.Offers[i] = p.Offer
		feed.Offers[i].Availability = a
	}
	return feed, nil
}

// Feed returns a signed page: the offers after an id, or from the first.
func (s *Shop) Feed(ctx context.Context, after string) (*document.Document, error) {
	feed, err := s.feed(ctx, after, market.FeedPage, tally.left)
	if err != nil {
		return nil, err
	}
	return market.Sign(s.config.Signer, feed, s.config.Now())
}

// Quote returns a signed answer to a request. It keeps nothing and holds no stock.
func (s *Shop) Quote(ctx context.Context, request *document.Document) (*document.Document, error) {
	return s.quote(ctx, request, false)
}

// QuoteToCollect is like Quote, with no fee for delivery. Its order needs no address, and keeps none.
func (s *Shop) QuoteToCollect(ctx context.Context, request *document.Document) (*document.Document, error) {
	return s.quote(ctx, request, true)
}

func (s *Shop) quote(ctx context.Context, request *document.Document, collect bool) (*document.Document, error) {
	if err := conformance.ValidateAs(conformance.KindQuoteRequest, request).Err(); err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	all, err := s.feed(ctx, "", market.MostOffers, s.room)
	if err != nil {
		return nil, err
	}
	seller, now := market.Seller{Provider: all.Provider, Offers: all.Offers, Policy: s.config.Policy, Collect: collect}, s.config.Now()
	quote, err := seller.Quote(request, now)
	if err != nil {
		return nil, denial.Errorf(denial.Unacceptable, "%v", err)
	}
	quote.Checkout = &market.QuoteCheckout{Protocol: "x-cookwala", URL: s.config.Address + remote.OrdersPath}
	return market.Sign(s.config.Signer, quote, now)
}
