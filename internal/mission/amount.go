package mission

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
)

// A scale is the kind of a budget's amounts.
type scale int

const (
	number scale = iota + 1
	money
	instant
	privacy
)

var (
	privacyClasses = []string{"public", "household", "sensitive", "secret"}
	plainAmount    = regexp.MustCompile(`^-?[0-9]{1,15}(\.[0-9]{1,6})?$`)
)

func scaleOf(limit document.Raw) (_ scale, currency string) {
	var m document.Money
	var text string
	switch {
	case json.Unmarshal(limit, &m) == nil:
		return money, m.Currency
	case json.Unmarshal(limit, &text) != nil:
		return number, ""
	case slices.Contains(privacyClasses, text):
		return privacy, ""
	}
	return instant, ""
}

func (t Tally) read(raw document.Raw) (decimal.Decimal, error) {
	var (
		m    document.Money
		n    float64
		text string
	)
	switch {
	case t.scale == money && json.Unmarshal(raw, &m) == nil:
		return signedAmount(&m, t.Currency)
	case t.scale == number && raw.Kind() == '0' && json.Unmarshal(raw, &n) == nil && math.Abs(n) < 1e15:
		return decimal.NewFromFloat(n).Round(6), nil // as with money, so that every ratio fits a double
	case t.scale == privacy && json.Unmarshal(raw, &text) == nil && slices.Contains(privacyClasses, text):
		return decimal.NewFromInt(int64(slices.Index(privacyClasses, text))), nil
	case t.scale == instant && json.Unmarshal(raw, &text) == nil:
		at, err := document.Timestamp(text).Value()
		return decimal.NewFromInt(at.Unix()), err
	}
	return decimal.Zero, fmt.Errorf("%.60s is not an amount of the limit's kind", raw)
}

func (t Tally) write(amount decimal.Decimal) document.Raw {
	switch t.scale {
	case money:
		return RawOf(market.Money(amount, t.Currency))
	case instant:
		return RawOf(document.TimestampOf(time.Unix(amount.IntPart(), 0)))
	case privacy:
		return document.Raw(strconv.Quote(privacyClasses[amount.IntPart()]))
	}
	return document.Raw(amount.String())
}

func signedAmount(m *document.Money, currency string) (decimal.Decimal, error) {
	if m.Currency != currency || !plainAmount.MatchString(m.Amount) {
		return decimal.Zero, fmt.Errorf("%.30q %.10s is not an amount in %s", m.Amount, m.Currency, currency)
	}
	return decimal.NewFromString(m.Amount)
}

// RawOf returns the JSON of a value of our own, for a member that may hold anything.
func RawOf(v any) document.Raw {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return document.Raw("null") // which no rule takes for a value
	}
	return data
}
