package market

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
)

// A Seller is all that a quote is made from.
type Seller struct {
	Provider Provider
	Offers   []Offer
	Policy
	// Collect is set for an order that someone comes for, which has no fee.
	Collect bool
}

// A Policy is how a seller delivers.
type Policy struct {
	Currency     string
	Fee, Minimum decimal.Decimal
	// Lead is the least time from an order to its delivery.
	Lead time.Duration
	// Opens and Closes are minutes after midnight in Zone. If equal, it always delivers.
	Opens, Closes int
	Zone          *time.Location
}

// QuoteLife is how long a price is held.
const QuoteLife = 30 * time.Minute

// Quote returns an unsigned answer to a request, or why there can be none. It has
// a gap for each line that it cannot fill.
func (s *Seller) Quote(request *document.Document, now time.Time) (*Quote, error) {
	var r QuoteRequest
	if err := request.Decode(&r); err != nil {
		return nil, err
	}
	expires, noExpiry := r.Expires.Value()
	until := now.Add(QuoteLife)
	// An order at the quote's last moment still has to be in time.
	delivery, inTime := s.window(r.Need.Window(), until.Add(s.Lead))
	switch n := len(r.Need.Lines); {
	case n == 0 || n > MostLines:
		return nil, fmt.Errorf("a request needs from 1 to %d lines", MostLines)
	case noExpiry == nil && now.After(expires):
		return nil, errors.New("the request has expired")
	case !s.Provider.Area.Meets(r.Need.Area):
		return nil, errors.New("the provider does not deliver to that area")
	case !inTime:
		return nil, errors.New("the provider cannot deliver within that window")
	}

	q := &Quote{Cookwala: Version, RequestID: r.ID, Provider: s.Provider.ID, Lines: []QuoteLine{}, ValidUntil: document.TimestampOf(until)}
	fee := s.Fee
	if s.Collect {
		fee = decimal.Zero
	}
	terms := Terms{Collect: s.Collect, Request: request.Hash(), Credentials: s.Provider.Credentials, Delivery: delivery, Fee: new(Money(fee, s.Currency)), Minimum: new(Money(s.Minimum, s.Currency))}
	total, taken := fee, map[string]float64{}
	lines := make([][]option, len(r.Need.Lines))
	for i, offers := range candidates(s.Offers, &r.Need) {
		options, why := s.options(&r.Need, i, offers, taken)
		if len(options) == 0 {
			terms.Gaps = append(terms.Gaps, Gap{i, why})
			continue
		}
		lines[i] = s.shortlist(options)
		best := options[0]
		q.Lines = append(q.Lines, QuoteLine{OfferID: best.ID, Qty: best.packs, Price: new(Money(best.price, s.Currency))})
		total, taken[best.ID] = total.Add(best.price), taken[best.ID]+best.packs
	}
	share := shareOf(lines)
	for i, options := range lines {
		for _, o := range slices.SortedFunc(slices.Values(options[:min(len(options), share)]), cheaper) {
			terms.Choices = append(terms.Choices, Choice{i, o.ID, int(o.packs), Money(o.price, s.Currency)})
			if terms.Offer(o.ID) == nil {
				terms.Offers = append(terms.Offers, *o.Offer)
			}
		}
	}
	q.Total, q.Extensions = Money(total, s.Currency), extended(termsMember, terms)
	return q, nil
}

type option struct {
	*Offer
	packs float64
	price decimal.Decimal
}

// options returns the ways to fill a line, the cheapest first, or why there are none.
func (s *Seller) options(n *Need, line int, offers []*Offer, taken map[string]float64) (options []option, why Why) {
	l := &n.Lines[line]
	blocked, readable := l.Excluded()
	why = NotSold
	for _, o := range offers {
		each, currency, priced := o.PackPrice()
		packs, measurable := l.packs(o)
		switch holds, known := o.Holds(blocked); {
		case !priced || currency != s.Currency:
		case holds:
			why = HasAllergen
		case !known || !readable:
			why = UnknownAllergens
		case !n.isVouchedFor(s.attested(o)):
			why = Uncertified
		case !measurable:
			why = OtherUnit
		case taken[o.ID]+packs > o.stock():
			why = OutOfStock
		default:
			options = append(options, option{o, packs, each.Mul(decimal.NewFromFloat(packs))})
		}
	}
	slices.SortFunc(options, cheaper)
	return options, why
}

func cheaper(a, b option) int {
	return cmp.Or(a.price.Cmp(b.price), cmp.Compare(a.packs, b.packs), cmp.Compare(a.ID, b.ID))
}

// attested lists the schemes for which the seller holds a credential. Whether
// to believe its issuer is the buyer's affair.
func (s *Seller) attested(o *Offer) (schemes []string) {
	for _, c := range o.Credentials {
		schemes = append(schemes, Scheme(c.Type))
	}
	for _, c := range s.Provider.Credentials {
		if slices.ContainsFunc(o.Dietary, func(claim string) bool { return Scheme(claim) == Scheme(c.Type) }) {
			schemes = append(schemes, Scheme(c.Type))
		}
	}
	return schemes
}

// window returns the first stretch of the seller's hours within what is wanted.
func (p Policy) window(want Window, earliest time.Time) (Window, bool) {
	const longest = 2 * time.Hour // that anyone is asked to wait in
	from := latest(want.From, earliest.Truncate(time.Minute).Add(time.Minute)).In(cmp.Or(p.Zone, time.UTC))
	to := from.Add(longest)
	for day := -1; p.Opens != p.Closes; day++ { // hours may pass midnight
		y, m, d := from.Date()
		opens, closes := time.Date(y, m, d+day, 0, p.Opens, 0, 0, from.Location()), time.Date(y, m, d+day, 0, p.Closes, 0, 0, from.Location())
		if p.Closes < p.Opens {
			closes = closes.AddDate(0, 0, 1)
		}
		if closes.After(from) {
			from = latest(from, opens)
			to = soonest(from.Add(longest), closes)
			break
		}
	}
	if !want.To.IsZero() {
		to = soonest(to, want.To)
	}
	return Window{from.UTC(), to.UTC()}, to.After(from)
}

func latest(times ...time.Time) time.Time  { return slices.MaxFunc(times, time.Time.Compare) }
func soonest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
