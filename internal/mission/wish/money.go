package wish

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"

	"github.com/cookwala/cookwala/document"
)

// A sum is an amount as it was typed. Its currency is a code, "$", "£", unclear or empty.
type sum struct{ figure, currency string }

var (
	figurePattern = regexp.MustCompile(`^\d[\d.,]*$`)
	plainFigure   = regexp.MustCompile(`^(0|[1-9]\d{0,8})([.,]\d{1,2}|\.\d{3})?$`)
	groupedFigure = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3}){1,2}(\.\d{1,2})?$`)
)

func (s sentence) currency(i int) (code string, next int) {
	if code, next = s.find(currencies, i); next > i || i >= len(s.tokens) {
		return code, next
	}
	// In small letters, many a code is a word: all, cup, top, try.
	if code = s.words(i, i+1); code == strings.ToUpper(code) && code != "XXX" {
		if _, err := currency.ParseISO(code); err == nil {
			return code, i + 1
		}
	}
	return "", i
}

// sum finds "under 20 USD", and says whether it is the budget or the aim.
func (s sentence) sum(i int) (field string, found sum, next int) {
	field, at := s.find(bounds, i)
	sign, at := s.currency(s.skip(prices, at))
	found.figure, next = s.key(at), at+1
	if !figurePattern.MatchString(found.figure) {
		n, end := s.number(at)
		if end == at {
			return "", sum{}, i
		}
		found.figure, next = strconv.Itoa(n), end
	}
	found.currency = sign
	if code, end := s.currency(next); end > next {
		if next = end; sign == "" || sign == "$" || sign == "£" || sign == unclear {
			found.currency = code
		} else if code != sign && code != "$" {
			found.currency = unclear
		}
	}
	// In "about $15 max $20", the word belongs to the next amount.
	if bound, end := s.find(boundsAfter, next); end > next && (field == "" || field == bound) {
		if _, _, other := s.sum(next); other == next {
			field, next = bound, end
		}
	}
	if found.currency == "" && field != FieldBudget { // "around 7" may be a time
		return "", sum{}, i
	}
	return cmp.Or(field, FieldBudget), found, next
}

func (r *reader) money(i int) int {
	field, found, next := r.sum(i)
	if next == i || !r.closes(next) || r.key(max(i, 1)-1) == "-" && r.tokens[i-1].to == r.tokens[i].from {
		return i
	}
	r.sums[field] = append(r.sums[field], found)
	return r.note(field, i, next)
}

// money returns nil if the amount or its currency is in doubt. The other sum of
// the wish may have named the currency.
func (s sum) money(other string) *document.Money {
	code := s.currency
	switch {
	case code == "$" && slices.Contains([]string{"CAD", "AUD", "NZD", "SGD", "HKD", "MXN"}, other), code == "":
		code = other
	case code == "£" && (other == "GBP" || other == "EGP"):
		code = other
	}
	if code == "$" {
		code = "USD"
	}
	unit, err := currency.ParseISO(code)
	if err != nil {
		return nil
	}
	// A dinar has 1,000 parts, so "1,500" may be one and a half.
	decimals, _ := currency.Standard.Rounding(unit)
	m := &document.Money{Currency: code}
	switch _, fraction, _ := strings.Cut(s.figure, "."); {
	case plainFigure.MatchString(s.figure) && (len(fraction) < 3 || decimals == 3):
		m.Amount = strings.Replace(s.figure, ",", ".", 1)
	case groupedFigure.MatchString(s.figure) && decimals < 3:
		m.Amount = strings.ReplaceAll(s.figure, ",", "")
	}
	if !amountOf(m).IsPositive() {
		return nil
	}
	return m
}

func (r *reader) settleMoney() {
	settle := func(field, otherField string) *document.Money {
		sums, other := slices.Compact(slices.Clone(r.sums[field])), ""
		if others := r.sums[otherField]; len(others) == 1 {
			other = others[0].currency
		}
		if len(sums) == 1 && sums[0].money(other) != nil {
			return sums[0].money(other)
		}
		if len(sums) > 0 {
			r.unsure(field)
		}
		return nil
	}
	r.wish.Budget, r.wish.Aim = settle(FieldBudget, FieldAim), settle(FieldAim, FieldBudget)
	if !within(r.wish.Aim, r.wish.Budget) {
		r.wish.Aim = nil
		r.unsure(FieldAim)
	}
}

func showMoney(m *document.Money) string { return m.Amount + " " + m.Currency }
