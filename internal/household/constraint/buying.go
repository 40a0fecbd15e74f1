package constraint

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
)

type delivery struct {
	From       document.Timestamp `json:"from"`
	To         document.Timestamp `json:"to"`
	Point      facet.Point        `json:"point,omitzero"`
	ReceivedBy string             `json:"receivedBy,omitzero"`
}

func (d delivery) valid() (from, to document.Timestamp) { return d.From, d.To }

// deliveryWindow is the next one that the home has offered, and never the pattern
// of them. No schedule is looked at, so the window is the same whoever is away.
func deliveryWindow(facts []*facet.Fact, req Request) (next delivery) {
	var soonest time.Time
	for f, v := range facet.Saying[facet.Receiving](facts) {
		if v.Window == nil {
			continue
		}
		from, to := v.Window.Next(req.Now.In(f.Location(req.Zone, req.Now.Location())))
		if soonest.IsZero() || from.Before(soonest) {
			soonest, next = from, delivery{From: stamp(from), To: stamp(to), Point: v.Point}
			if v.RobotReceives {
				next.ReceivedBy = "robot"
			}
		}
	}
	return next
}

type point struct {
	Point facet.Point `json:"point"`
}

// accessPoint is the one for deliveries, if there is one. It is never a list of the ways in.
func accessPoint(facts []*facet.Fact, _ Request) (p point) {
	for _, v := range facet.Saying[facet.Receiving](facts) {
		p.Point = cmp.Or(p.Point, v.Point)
	}
	for _, v := range facet.Saying[facet.Door](facts) {
		p.Point = cmp.Or(p.Point, v.Point)
	}
	return p
}

type packaging struct {
	Prefer []string `json:"prefer"`
}

func packagingPreference(facts []*facet.Fact, _ Request) packaging {
	return packaging{set(
		gather(facts, func(v *facet.Packaging) []string { return v.Prefer }),
		gather(facts, func(v *facet.Containers) []string { return v.Containers }),
	)}
}

type caps struct {
	PerMeal  money `json:"perMeal,omitzero"`
	PerOrder money `json:"perOrder,omitzero"`
	// The rest hint at a home's means, which are no business of one who sets prices.
	PerDay   money  `json:"perDay,omitzero"`
	PerWeek  money  `json:"perWeek,omitzero"`
	PerMonth money  `json:"perMonth,omitzero"`
	Posture  string `json:"posture,omitzero"`
}

// money has no room for the x- members of a document.Money.
type money struct {
	Amount   string `json:"amount"`
	Currency string `json:"currency"`
}

// capAt keeps the first currency, since there is no rate to compare by.
func (m *money) capAt(most *document.Money) {
	if most == nil {
		return
	}
	// Both amounts have the form of a decimal.
	if m.Amount == "" || m.Currency == most.Currency && decimal.RequireFromString(most.Amount).LessThan(decimal.RequireFromString(m.Amount)) {
		*m = money{most.Amount, most.Currency}
	}
}

func budgetCap(facts []*facet.Fact, req Request) (c caps) {
	for _, v := range facet.Saying[facet.Posture](facts) {
		c.PerMeal.capAt(v.PerMealCap)
		c.Posture = cmp.Or(c.Posture, v.Posture)
	}
	for _, v := range facet.Saying[facet.Payment](facts) {
		c.PerOrder.capAt(&v.PerOrderCap)
	}
	for _, v := range facet.Saying[facet.Budget](facts) {
		map[string]*money{"day": &c.PerDay, "week": &c.PerWeek, "month": &c.PerMonth}[v.Period].capAt(&v.Cap)
	}
	if req.Role != facet.Planner {
		return caps{PerMeal: c.PerMeal, PerOrder: cmp.Or(c.PerOrder, c.PerDay, c.PerWeek, c.PerMonth)}
	}
	return c
}
