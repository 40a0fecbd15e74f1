// Package market has the documents by which kitchens find food for sale, and the
// rules for searching offers and for making, checking and comparing quotes. It is
// pure: shop is a provider built on it, and buyer a household.
//
// What the standard leaves open travels in x- members, which docs/market.md describes.
package market

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// Version is that of the profile.
const Version = "0.1.0"

// The limits on documents.
const (
	MostLines   = 200 // in a request
	MostChoices = 5   // that a quote has room for, for each of those; see shareOf
	MostPacks   = 10_000
	FeedPage    = 200
	MostOffers  = 10_000 // of one provider
	// LargestDocument is in bytes.
	LargestDocument = 2 << 20
)

// extension reads an x- member. One that cannot be read is as good as absent.
func extension[T any](all document.Extensions, name string) (v T, ok bool) {
	if json.Unmarshal(all[name], &v) != nil {
		return *new(T), false
	}
	return v, true
}

// extended returns extensions with one member, of one of this package's own types.
func extended(name string, v any) document.Extensions {
	raw, _ := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // they can all be encoded
	return document.Extensions{name: raw}
}

// Sign returns a feed or a quote as it is to be sent.
func Sign(signer *trust.Signer, v any, at time.Time) (*document.Document, error) {
	doc, err := document.Of("", v)
	if err != nil {
		return nil, err
	}
	return signer.Sign(doc, at)
}

var plainAmount = regexp.MustCompile(`^[0-9]{1,15}(\.[0-9]{1,6})?$`)

// Amount reads money that is not negative, and is in a currency.
func Amount(m *document.Money, currency string) (decimal.Decimal, error) {
	switch {
	case m == nil:
		return decimal.Zero, errors.New("a price is missing")
	case !plainAmount.MatchString(m.Amount):
		return decimal.Zero, fmt.Errorf("%.40q is not an amount such as 12.50", m.Amount)
	case m.Currency != currency:
		return decimal.Zero, fmt.Errorf("a price is in %.10s, and the rest in %.10s", m.Currency, currency)
	}
	return decimal.NewFromString(m.Amount)
}

// amountOrZero is for a fee or a minimum, which may be left out.
func amountOrZero(m *document.Money, currency string) (decimal.Decimal, error) {
	if m == nil {
		return decimal.Zero, nil
	}
	return Amount(m, currency)
}

// Money keeps all of an amount's decimals, and writes at least two.
func Money(amount decimal.Decimal, currency string) document.Money {
	return document.Money{Amount: amount.StringFixed(max(2, -amount.Exponent())), Currency: currency}
}

// Decimals is how many a currency's smallest unit has, by ISO 4217.
func Decimals(currency string) int32 {
	switch currency {
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	}
	return 2
}
