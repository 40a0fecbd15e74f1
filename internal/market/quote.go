package market

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Quote is a provider's signed price. Its total has tax and delivery in it.
type Quote struct {
	Cookwala   string              `json:"cookwala" is:"version"`
	RequestID  string              `json:"requestId"`
	Provider   string              `json:"provider"`
	Lines      []QuoteLine         `json:"lines"`
	Total      document.Money      `json:"total"`
	ValidUntil document.Timestamp  `json:"validUntil,omitzero"`
	Checkout   *QuoteCheckout      `json:"checkout,omitzero"`
	Signature  *document.Signature `json:"signature,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A QuoteLine has a number of packs, and the price of them all.
type QuoteLine struct {
	OfferID    string              `json:"offerId,omitzero"`
	Qty        float64             `json:"qty,omitzero"`
	Price      *document.Money     `json:"price,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// QuoteCheckout says how a quote is taken up.
type QuoteCheckout struct {
	Protocol   string              `json:"protocol,omitzero"`
	URL        string              `json:"url,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

const termsMember = "x-terms"

// Terms are what a buyer needs to judge a quote, and travel as its x-terms.
type Terms struct {
	// Request is the hash of the request that is answered.
	Request string `json:"request"`
	// Choices has the quote's lines and their alternatives. They let a home choose
	// by its diet without telling it.
	Choices []Choice `json:"choices"`
	Gaps    []Gap    `json:"gaps,omitzero"`
	// Offers are those of the choices, and Credentials the provider's.
	Offers      []Offer         `json:"offers"`
	Credentials []Credential    `json:"credentials,omitzero"`
	Delivery    Window          `json:"delivery"`
	Fee         *document.Money `json:"fee,omitzero"`
	// Minimum is the least that the lines of an order may come to.
	Minimum *document.Money `json:"minimum,omitzero"`
	// Collect says that someone comes for the order, which is ready when Delivery begins.
	Collect bool `json:"collect,omitzero"`
}

// A Choice is one way to fill a line of the request.
type Choice struct {
	// Need counts the request's lines from 0.
	Need    int            `json:"need"`
	OfferID string         `json:"offerId"`
	Packs   int            `json:"packs"`
	Price   document.Money `json:"price"`
}

// A Gap is a line of the request that is not filled.
type Gap struct {
	Need int `json:"need"`
	Why  Why `json:"why"`
}

// A Why is a reason for a gap or a doubt.
type Why string

// The reasons. A provider gives the first six.
const (
	NotSold          Why = "not_sold"
	OutOfStock       Why = "out_of_stock"
	OtherUnit        Why = "other_unit"
	HasAllergen      Why = "allergen"
	UnknownAllergens Why = "allergens_unknown"
	Uncertified      Why = "uncertified"
	AgainstRule      Why = "house_rule"
	Unsure           Why = "unsure"
)

var providersWhys = []Why{NotSold, OutOfStock, OtherUnit, HasAllergen, UnknownAllergens, Uncertified}

// Terms returns the quote's own. A quote that has none fills no line that can be told.
func (q *Quote) Terms() (Terms, bool) { return extension[Terms](q.Extensions, termsMember) }

// Offer returns nil if the terms lack it.
func (t *Terms) Offer(id string) *Offer {
	if i := slices.IndexFunc(t.Offers, func(o Offer) bool { return o.ID == id }); i >= 0 {
		return &t.Offers[i]
	}
	return nil
}

// A Checked quote is one to act on, until it expires.
type Checked struct {
	Quote
	Terms Terms
	Doc   *document.Document
	Until time.Time
}

// ErrExpired is the error of a quote that is past its validUntil.
var ErrExpired = errors.New("the quote has expired")

// OpenQuote checks all that can be without the request: that a provider has signed
// the quote, that it has not expired, and that it adds up.
func OpenQuote(doc *document.Document, provider string, keys trust.Keyring, now time.Time) (q *Checked, err error) {
	q = &Checked{Doc: doc}
	if err := readSigned(doc, provider, keys, &q.Quote); err != nil {
		return nil, err
	}
	q.Until, err = q.ValidUntil.Value()
	terms, hasTerms := q.Quote.Terms()
	switch q.Terms = terms; {
	case q.Provider != provider:
		return nil, fmt.Errorf("the quote is in the name of %.100q", q.Provider)
	case err != nil:
		return nil, errors.New("the quote does not say until when it is valid")
	case now.After(q.Until):
		return nil, ErrExpired
	case !hasTerms:
		return nil, errors.New("the quote has no x-terms that can be read, so nobody can tell what its lines are")
	}
	if err := cmp.Or(q.AddsUp(), q.checkChoices()); err != nil {
		return nil, err
	}
	return q, nil
}

// CheckQuote is like OpenQuote, and holds the quote to the request as it was sent.
func CheckQuote(doc, request *document.Document, provider string, keys trust.Keyring, now time.Time) (*Checked, error) {
	var asked QuoteRequest
	if err := request.Decode(&asked); err != nil {
		return nil, err
	}
	q, err := OpenQuote(doc, provider, keys, now)
	if err != nil {
		return nil, err
	}
	switch want, got := asked.Need.Window(), q.Terms.Delivery; {
	case q.RequestID != asked.ID || q.Terms.Request != request.Hash():
		return nil, errors.New("the quote is for another request")
	case !got.To.After(got.From) || got.From.Before(want.From) || !want.To.IsZero() && got.To.After(want.To):
		return nil, errors.New("the delivery is not within the window that was asked for")
	}
	offers := candidates(q.Terms.Offers, &asked.Need)
	for _, c := range q.Terms.Choices {
		o := q.Terms.Offer(c.OfferID)
		if c.Need >= len(offers) || !slices.Contains(offers[c.Need], o) {
			return nil, fmt.Errorf("the offer %.80q is not what was asked for", c.OfferID)
		}
		if packs, ok := asked.Need.Lines[c.Need].packs(o); !ok || float64(c.Packs) != packs {
			return nil, fmt.Errorf("%d of the offer %.80q is not the amount that was asked for", c.Packs, c.OfferID)
		}
	}
	return q, nil
}

// AddsUp says why the lines and the fee do not make the total, if they do not.
func (q *Quote) AddsUp() error {
	terms, _ := q.Terms()
	currency := q.Total.Currency
	total, errTotal := Amount(&q.Total, currency)
	sum, errFee := amountOrZero(terms.Fee, currency)
	if err := cmp.Or(errTotal, errFee); err != nil {
		return err
	}
	for _, l := range q.Lines {
		price, err := Amount(l.Price, currency)
		if err != nil {
			return err
		}
		sum = sum.Add(price)
	}
	if !sum.Equal(total) {
		return fmt.Errorf("the lines and the fee come to %s, and the total is %s", Money(sum, currency).Amount, q.Total.Amount)
	}
	return nil
}

func (q *Checked) checkChoices() error {
	if len(q.Terms.Choices) > quoteRoom || len(q.Terms.Offers) > quoteRoom || len(q.Lines) > MostLines {
		return fmt.Errorf("the quote is over the limit of %d lines and %d choices", MostLines, quoteRoom)
	}
	if _, err := amountOrZero(q.Terms.Minimum, q.Total.Currency); err != nil {
		return err
	}
	for _, c := range q.Terms.Choices {
		price, err := Amount(&c.Price, q.Total.Currency)
		o := q.Terms.Offer(c.OfferID)
		switch {
		case err != nil:
			return err
		case o == nil || o.Provider != q.Provider:
			return fmt.Errorf("the quote has no offer %.80q of its provider's", c.OfferID)
		case c.Need < 0 || c.Packs < 1 || c.Packs > MostPacks:
			return fmt.Errorf("a choice of %.80q has no line or no packs", c.OfferID)
		}
		if each, currency, known := o.PackPrice(); known && (currency != c.Price.Currency || price.GreaterThan(each.Mul(decimal.NewFromInt(int64(c.Packs))))) {
			return fmt.Errorf("%d of %.80q are quoted at more than the offer's own price", c.Packs, c.OfferID)
		}
	}
	for _, l := range q.Lines {
		if !slices.ContainsFunc(q.Terms.Choices, func(c Choice) bool {
			return c.OfferID == l.OfferID && float64(c.Packs) == l.Qty && c.Price.Amount == l.Price.Amount
		}) {
			return fmt.Errorf("the line of %.80q is not among the choices", l.OfferID)
		}
	}
	return nil
}

// Price gives what some of the quote's choices come to with the fee, and whether
// they reach its minimum.
func (q *Checked) Price(taken []Choice) (total decimal.Decimal, enough bool) {
	currency := q.Total.Currency
	for _, c := range taken {
		total = total.Add(decimal.RequireFromString(c.Price.Amount))
	}
	fee, _ := amountOrZero(q.Terms.Fee, currency) // all have been checked
	least, _ := amountOrZero(q.Terms.Minimum, currency)
	return total.Add(fee), len(taken) > 0 && !total.LessThan(least)
}
