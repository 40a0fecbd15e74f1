package impact

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A tally is the running totals of a period.
type tally struct {
	Terms
	// severities has the pack set first, then every bundled pack.
	severities []*pack.Set
	// seen runs from the first day counted to the last.
	seen      h.Period
	documents h.Tally
	publisher string
	servers   map[string]bool

	offers map[string]offer
	claims []claim
	days   map[string]*day

	rejected         map[h.Reason]decimal.Decimal
	blocks, unranked int

	// The numbers of distributions are those that have what each figure needs.
	fewMeals, fewPeople, counted int
	people                       decimal.Decimal
	menus, passed                int
	costs                        map[string]*ratio
	mixedCosts                   int
	volunteering                 ratio
	incidents                    decimal.Decimal
	silentOnIncidents            int
}

type offer struct {
	created time.Time
	// remainderOf is the offer that the food first came in.
	remainderOf string
	inPeriod    bool
}

type claim struct {
	offer string
	at    time.Time
}

type day struct{ kg, meals decimal.Decimal }

// A ratio is two sums over n documents.
type ratio struct {
	over, under decimal.Decimal
	n           int
}

func (r *ratio) add(over, under decimal.Decimal) {
	r.over, r.under, r.n = r.over.Add(over), r.under.Add(under), r.n+1
}

func newTally(terms Terms) *tally {
	bundled := pack.Every()
	terms.Packs = cmp.Or(terms.Packs, bundled)
	return &tally{
		Terms: terms, severities: []*pack.Set{terms.Packs, bundled},
		servers: map[string]bool{}, offers: map[string]offer{}, days: map[string]*day{},
		rejected: map[h.Reason]decimal.Decimal{}, costs: map[string]*ratio{},
	}
}

func (t *tally) add(doc any) error {
	switch doc := doc.(type) {
	case *h.Manifest:
		t.publisher = doc.Org
	case *h.Offer:
		// What a partial claim left is food that has been counted as offered already.
		o := offer{instant(doc.CreatedAt), doc.RemainderOf, doc.RemainderOf == "" && t.admits(doc.Day())}
		if t.offers[doc.ID] = o; o.inPeriod {
			t.documents.Offers++
		}
	case *h.Claim:
		if t.admits(h.Day(cmp.Or(doc.ClaimedAt, doc.PickupBy))) {
			t.documents.Claims++
			t.claims = append(t.claims, claim{doc.Offer, instant(doc.ClaimedAt)})
		}
	case *h.Handover:
		if t.admits(h.Day(doc.At)) {
			t.addHandover(doc)
		}
	case *h.Distribution:
		if t.admits(doc.Date) {
			t.addDistribution(doc)
		}
	}
	return nil
}

func (t *tally) admits(date string) bool {
	if !within(t.Period, date) {
		return false
	}
	t.seen = h.Period{From: min(cmp.Or(t.seen.From, date), date), To: max(t.seen.To, date)}
	return true
}

func (t *tally) day(date string) *day {
	if t.days[date] == nil {
		t.days[date] = new(day)
	}
	return t.days[date]
}

func (t *tally) addHandover(ho *h.Handover) {
	t.documents.Handovers++
	day := t.day(h.Day(ho.At))
	for _, line := range ho.Lines {
		// Later legs move food that has been rescued once.
		if ho.Leg <= 1 {
			day.kg = day.kg.Add(decimal.NewFromFloat(line.KgAccepted))
		}
		if line.KgRejected > 0 {
			t.rejected[line.Reason] = t.rejected[line.Reason].Add(decimal.NewFromFloat(line.KgRejected))
		}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ho.Findings))) {
		if t.isBlock(id) {
			t.blocks++
		}
	}
}

// isBlock goes by a rule's name only if no pack at hand has the rule.
func (t *tally) isBlock(id string) bool {
	for _, set := range t.severities {
		if severity, ok := set.Severity(id); ok {
			return severity == h.Block
		}
	}
	t.unranked++
	return hasPrefix(id, "safety.", "care.")
}

func hasPrefix(id string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
}

func (t *tally) addDistribution(d *h.Distribution) {
	t.documents.Distributions++
	t.servers[d.Org] = true
	var people h.Count
	if d.People != nil {
		people = d.People.Total
	}
	switch {
	case people.Shown():
		t.counted, t.people = t.counted+1, t.people.Add(whole(int(people)))
	case people != 0:
		t.fewPeople++
	}
	// A handful of meals is a count of people in all but name. In any sum it would
	// come out again, as meals less people or as one period less another.
	if d.Meals > 0 && !h.CountOf(d.Meals).Shown() && !people.Shown() {
		t.fewMeals++
	} else {
		day := t.day(d.Date)
		day.meals = day.meals.Add(whole(d.Meals))
		t.addCost(d)
	}
	if m := d.Menu; m != nil && (m.Recipes != nil || m.PerMeal != nil || m.PerPersonDay != nil || m.FoodClasses != nil) {
		t.menus++
		if !slices.ContainsFunc(d.Findings, func(id string) bool { return hasPrefix(id, "nutrition.", "school.", "sodium.") }) {
			t.passed++
		}
	}
	if d.VolunteerMinutes != nil && d.KgUsed != nil {
		t.volunteering.add(whole(*d.VolunteerMinutes).Shift(2), decimal.NewFromFloat(*d.KgUsed))
	}
	if d.SafetyIncidents == nil {
		t.silentOnIncidents++
	} else {
		t.incidents = t.incidents.Add(whole(*d.SafetyIncidents))
	}
}

func (t *tally) addCost(d *h.Distribution) {
	if d.Cost == nil || d.Meals == 0 {
		return
	}
	var (
		currency string
		total    decimal.Decimal
	)
	for _, part := range []*h.Money{d.Cost.Food, d.Cost.Transport, d.Cost.Staff, d.Cost.Energy} {
		if part == nil {
			continue
		}
		if currency = cmp.Or(currency, part.Currency); part.Currency != currency {
			t.mixedCosts++
			return
		}
		amount, _ := decimal.NewFromString(part.Amount) // the records are valid
		total = total.Add(amount)
	}
	if currency == "" {
		return
	}
	if t.costs[currency] == nil {
		t.costs[currency] = new(ratio)
	}
	t.costs[currency].add(total, whole(d.Meals))
}

// claiming returns how many of the period's offers were claimed in it, and the
// sorted waits for a claim. A claim on a remainder is one on the first offer.
func (t *tally) claiming() (claimed int, waits []time.Duration) {
	taken := map[string]bool{}
	for _, c := range t.claims {
		id := c.offer
		if _, ok := t.offers[t.offers[id].remainderOf]; ok {
			id = t.offers[id].remainderOf
		}
		o := t.offers[id]
		if o.inPeriod {
			taken[id] = true
		}
		if !o.created.IsZero() && !c.at.Before(o.created) {
			waits = append(waits, c.at.Sub(o.created))
		}
	}
	slices.Sort(waits)
	return len(taken), waits
}

func (t *tally) rejections() (list []Rejection) {
	for reason, kg := range t.rejected {
		list = append(list, Rejection{reason, kg.RoundBank(1).InexactFloat64()})
	}
	slices.SortFunc(list, func(a, b Rejection) int { return cmp.Or(cmp.Compare(b.Kg, a.Kg), cmp.Compare(a.Reason, b.Reason)) })
	return list
}

func whole(n int) decimal.Decimal { return decimal.NewFromInt(int64(n)) }
