package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

func (c *Console) factPages() []page {
	return []page{
		{pattern: "GET /household", home: adults, serve: c.showFacts},
		{pattern: "POST /household", home: adults, serve: c.actOnFact},
		{pattern: "GET /household/add", home: adults, serve: c.showTypes},
		{pattern: "GET /household/add/{type}", home: adults, serve: c.addFact},
		{pattern: "POST /household/add/{type}", home: adults, serve: c.addFact},
		{pattern: "GET /household/edit/{handle}", home: adults, serve: c.editFact},
		{pattern: "POST /household/edit", home: adults, serve: c.editFact},
	}
}

var handleKey = []byte(rand.Text())

// handleOf stands for a fact in an address, where its id could be telling. It lasts until a restart.
func handleOf(id string) string {
	mac := hmac.New(sha256.New, handleKey)
	mac.Write([]byte(id))
	return fmt.Sprintf("%.10x", mac.Sum(nil))
}

// A factCard is a fact in words.
type factCard struct {
	*facet.Fact
	Handle string
	About  []valueLine
	// Grants are those in force that cover it.
	Grants                              []string
	Stale, Holds, May, MaySet, Editable bool
}

// IsAllergy is for the one sort of fact that can be read in part, and that answers a question even when held back.
func (c factCard) IsAllergy() bool { return c.Type == allergyType.ID }

var allergyType = typeNamed("household.health.allergies")

func (v *visit) mayDeclare(t *facet.Type) bool {
	return slices.Contains(t.Sources, facet.Declared) && household.MaySet(v.Caller, t)
}

func (v *visit) factCard(k *household.Knowledge, f *facet.Fact, now time.Time) factCard {
	card := factCard{Fact: f, Handle: handleOf(f.ID), Stale: f.Stale(now), Holds: f.Holds(now) && f.Says != nil, May: v.Role != access.Viewer}
	card.MaySet, card.Editable = household.MaySet(v.Caller, f.Of), card.May && v.mayDeclare(f.Of)
	source, fresh, sure := v.Named(factSources, string(f.Source.Kind)), v.T("Until it is changed"), v.T("Not stated")
	if f.Source.Actor != "" {
		source += " (" + v.apart(v.Subject(f.Source.Actor)) + ")"
	}
	if !f.Expires.IsZero() {
		fresh = v.T("Until %s", v.homeTime(f.Expires))
	}
	if f.Confidence != nil {
		sure = v.Isolate(percentOf(*f.Confidence))
	}
	travel := v.Travel(f.Of)
	if f.HeldBack && card.IsAllergy() {
		travel = v.T("You hold it back, so it is in no list. Whoever asks whether you can eat one of these foods is still told no.")
	} else if f.HeldBack {
		travel = v.T("You hold it back, so nobody is told. The hub still goes by it at home.")
	}
	card.About = []valueLine{
		{v.T("How it is known"), source}, {v.T("Last said or seen"), v.homeTime(f.Observed)}, {v.T("Counts as fresh"), fresh},
		{v.T("Confidence"), sure}, {v.T("Privacy"), v.Named(privacyNames, string(f.Privacy))}, {v.T("What can leave"), travel},
	}
	for _, g := range k.Grants {
		if f.Of.Travel == facet.Consented && g.Role.TakesDisclosures() && g.InForce(now) && g.Scope.Covers(f.Of) {
			card.Grants = append(card.Grants, v.joined(v.Outsider(g.Role), g.Recipient, g.Purpose))
		}
	}
	return card
}

// Travel says what may leave of a fact of a type, and for whom.
func (l *locale) Travel(t *facet.Type) string {
	switch t.Travel {
	case facet.Never:
		return l.T("Nothing of it ever leaves the home.")
	case facet.Consented:
		return l.T("It leaves as it is written, but only with your consent.")
	}
	var told, to []string
	for _, c := range t.DerivesTo {
		told = append(told, l.T("“%s”", l.ConstraintName(c)))
	}
	for _, role := range facet.Grocer.Values() {
		if slices.ContainsFunc(role.Receives(), func(c facet.ConstraintType) bool { return slices.Contains(t.DerivesTo, c) }) {
			to = append(to, l.Outsider(role))
		}
	}
	return l.T("The fact stays at home. It goes into %s. Who may be told: %s.", l.List(told), l.List(to))
}

type familyOf[T any] struct {
	Family facet.Family
	Items  []T
}

// byFamily leaves out the families that have nothing.
func byFamily[T any](items []T, typeOf func(T) *facet.Type) (families []familyOf[T]) {
	for _, family := range facet.Families() {
		if own := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return typeOf(item).Family != family }); len(own) > 0 {
			families = append(families, familyOf[T]{family, own})
		}
	}
	// What most homes have to say is about food and people, and not about a robot.
	first := []facet.Family{"household.pets", "household.tastes", "household.people", "household.health"}
	place := func(f familyOf[T]) int {
		if f.Family == "self" {
			return -2
		}
		return slices.Index(first, f.Family)
	}
	slices.SortStableFunc(families, func(a, b familyOf[T]) int { return place(b) - place(a) })
	return families
}

func (c *Console) showFacts(v *visit) error {
	k, now := c.Hub.Home.Known(), c.Hub.Now()
	var cards, doubts []factCard
	for _, f := range k.Facts {
		cards = append(cards, v.factCard(k, f, now))
	}
	for _, d := range k.Doubts(now) {
		doubts = append(doubts, v.factCard(k, k.Fact(d.ID), now))
	}
	return v.showAtHome("facts", struct {
		householdFrame
		Doubts   []factCard
		Families []familyOf[factCard]
	}{v.householdFrame("/household", nil), doubts, byFamily(cards, func(c factCard) *facet.Type { return c.Of })})
}

var errBrokenForm = mistyped(msg("The form did not arrive whole. Go back and send it again."))

func (c *Console) actOnFact(v *visit) error {
	id, do := v.PostFormValue("id"), v.PostFormValue("do")
	next := "/household#" + handleOf(id)
	if do == "confirm" { // back to the other doubts
		next = "/household"
	}
	return c.changeHome(v, next, func() error {
		switch do {
		case "confirm":
			return c.Hub.Home.Confirm(v.Context(), v.Caller, id)
		case "hold", "release":
			return c.Hub.Home.HoldBack(v.Context(), v.Caller, id, do == "hold")
		}
		return errBrokenForm
	}, nil)
}

func (*Console) showTypes(v *visit) error {
	offered := slices.DeleteFunc(facet.Types(), func(t *facet.Type) bool { return !v.mayDeclare(t) })
	return v.showAtHome("types", struct {
		householdFrame
		Families []familyOf[*facet.Type]
	}{v.householdFrame("/household", nil), byFamily(offered, func(t *facet.Type) *facet.Type { return t })})
}
