package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// The methods of a figure.
const (
	Measured    = "measured"
	NotRecorded = "not_recorded"
)

// Unnamed is the org of a summary whose records do not say whose they are.
const Unnamed = "org:local.unnamed"

// few is the value of a count that may not be shown.
const few = `"<10"`

func (t *tally) summary(period h.Period) (*h.ImpactSummary, []Gap) {
	var rescued, rejected, meals decimal.Decimal
	for _, d := range t.days {
		rescued, meals = rescued.Add(d.kg), meals.Add(d.meals)
	}
	for _, kg := range t.rejected {
		rejected = rejected.Add(kg)
	}
	claimed, waits := t.claiming()
	docs := t.documents
	m := h.Measures{
		KgRescued:   *measure(number(rescued, 1), "kg", docs.Handovers, "sum of Handover.lines.kgAccepted"),
		KgRejected:  measure(number(rejected, 1), "kg", docs.Handovers, "sum of Handover.lines.kgRejected"),
		MealsServed: *measure(headcount(meals, t.fewMeals), "meals", docs.Distributions, "sum of Distribution.meals"),

		PeopleReached: measure(t.peopleReached(), "people", docs.Distributions, "sum of Distribution.people.total; <10 suppressed"),
		NutritionPassRate: measure(quotient(whole(t.passed), whole(t.menus), 3), "ratio", t.menus,
			"menus that met the nutrition rules / menus recorded"),
		CostPerMeal: t.costPerMeal(),

		TimeToClaimMinutesMedian: measure(median(waits), "min", len(waits), "median of Claim.claimedAt - Offer.createdAt"),
		ClaimRate:                measure(quotient(whole(claimed), whole(docs.Offers), 3), "ratio", docs.Offers, "offers with a claim / offers"),

		SafetyBlockFindings: measure(number(whole(t.blocks), 0), "findings", docs.Handovers, "findings of block severity on handovers"),
		SafetyIncidents:     *measure(number(t.incidents, 0), "incidents", docs.Distributions, "sum of Distribution.safetyIncidents"),
		VolunteerMinutesPer100Kg: measure(quotient(t.volunteering.over, t.volunteering.under, 1), "min", t.volunteering.n,
			"volunteerMinutes / (kgUsed / 100)"),
	}
	org := t.org()
	s := &h.ImpactSummary{
		Profile: h.Profile, Kind: h.KindImpact, ID: summaryID(org, period), Org: org, Period: period,
		Measures: m, Documents: &docs, WhatWentWrong: wentWrong(rejected, t.incidents), RulePack: t.Packs.String(),
	}
	gaps := t.gaps(len(waits))
	for _, g := range gaps {
		s.Unknowns = append(s.Unknowns, document.Clip(g.String(), 280))
	}
	return s, gaps
}

// measure takes an empty value for one that nobody recorded.
func measure(value, unit string, n int, source string) *h.Measure {
	m := &h.Measure{Value: document.Raw(value), Unit: unit, Method: Measured, Source: source, N: &n}
	if value == "" {
		m.Value, m.Method = document.Raw("null"), NotRecorded
	}
	return m
}

func number(d decimal.Decimal, places int32) string { return d.RoundBank(places).String() }

func quotient(over, under decimal.Decimal, places int32) string {
	if under.IsZero() {
		return ""
	}
	// So many digits cannot make a tie of what is none.
	return number(over.DivRound(under, 40), places)
}

// headcount is a sum that leaves out some small counts.
func headcount(sum decimal.Decimal, small int) string {
	if small > 0 && sum.IsZero() {
		return few
	}
	return sum.String()
}

func (t *tally) peopleReached() string {
	if t.counted+t.fewPeople == 0 {
		return ""
	}
	return headcount(t.people, t.fewPeople)
}

func (t *tally) costPerMeal() *h.Measure {
	const source = "sum of Distribution.cost / sum of meals, where both exist"
	if len(t.costs) == 1 && t.mixedCosts == 0 {
		for currency, c := range t.costs {
			return measure(quotient(c.over, c.under, 2), currency, c.n, source)
		}
	}
	return measure("", "", 0, source)
}

// costsByCurrency is what can be said in place of one cost of a meal.
func (t *tally) costsByCurrency() string {
	var costs []string
	for _, currency := range slices.Sorted(maps.Keys(t.costs)) {
		costs = append(costs, quotient(t.costs[currency].over, t.costs[currency].under, 2)+" "+currency)
	}
	return strings.Join(costs, ", ")
}

func median(sorted []time.Duration) string {
	n := len(sorted)
	if n == 0 {
		return ""
	}
	middle := decimal.NewFromInt(int64(sorted[(n-1)/2])).Add(decimal.NewFromInt(int64(sorted[n/2])))
	return quotient(middle, decimal.NewFromInt(int64(2*time.Minute)), 1)
}

func (t *tally) org() string {
	server := Unnamed
	if len(t.servers) == 1 {
		server = slices.Collect(maps.Keys(t.servers))[0]
	}
	return cmp.Or(t.Org, t.publisher, server)
}

func summaryID(org string, p h.Period) string {
	const longest = 96 - len("impact--2026-11-01-2026-11-30")
	name := strings.ReplaceAll(org[strings.LastIndex(org, ":")+1:], ".", "-")
	return fmt.Sprintf("impact-%s-%s-%s", name[:min(len(name), longest)], p.From, p.To)
}

func wentWrong(rejected, incidents decimal.Decimal) (lines []string) {
	switch kg := number(rejected, 0); {
	case kg != "0":
		lines = append(lines, kg+" kg rejected at handover")
	case rejected.IsPositive():
		lines = append(lines, "under 1 kg rejected at handover")
	}
	if incidents.IsPositive() {
		lines = append(lines, incidents.String()+" safety incident(s) recorded")
	}
	if lines == nil {
		return []string{"nothing recorded yet"}
	}
	return lines
}

// A Figure is a measure under its member's name.
type Figure struct {
	Name string
	*h.Measure
}

// Figures lists the measures that a summary has, in the standard's order.
func Figures(s *h.ImpactSummary) []Figure {
	m := &s.Measures
	return slices.DeleteFunc([]Figure{
		{"kgRescued", &m.KgRescued},
		{"kgRejected", m.KgRejected},
		{"mealsServed", &m.MealsServed},
		{"peopleReached", m.PeopleReached},
		{"nutritionPassRate", m.NutritionPassRate},
		{"costPerMeal", m.CostPerMeal},
		{"timeToClaimMinutesMedian", m.TimeToClaimMinutesMedian},
		{"claimRate", m.ClaimRate},
		{"safetyBlockFindings", m.SafetyBlockFindings},
		{"safetyIncidents", &m.SafetyIncidents},
		{"volunteerMinutesPer100Kg", m.VolunteerMinutesPer100Kg},
	}, func(f Figure) bool { return f.Measure == nil })
}

// Number returns the value, unless it is not recorded or is too small to show.
func (f Figure) Number() (decimal.Decimal, bool) {
	n, err := decimal.NewFromString(string(f.Value))
	return n, err == nil
}
