package week

import (
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Reason is one thing that spoke for a dish when it was chosen, or against it.
type Reason struct {
	Kind  ReasonKind         `json:"kind"`
	Foods []document.LangMap `json:"foods,omitzero"`
}

// A ReasonKind says what.
type ReasonKind string

// The kinds of reason. The last three are what a dish was chosen in spite of.
const (
	Chosen      ReasonKind = "chosen" // by a person
	UsesUp      ReasonKind = "uses_up"
	InStock     ReasonKind = "in_stock"
	UsesStock   ReasonKind = "uses_stock"
	Lifted      ReasonKind = "lifted"
	Liked       ReasonKind = "liked_cuisine"
	Cheaper     ReasonKind = "cheaper"
	PassesPacks ReasonKind = "passes_packs"
	Variety     ReasonKind = "variety"
	Scarce      ReasonKind = "scarce"
	Repeat      ReasonKind = "repeat"
	Disliked    ReasonKind = "disliked"
)

// Values lists the kinds.
func (ReasonKind) Values() []ReasonKind {
	return []ReasonKind{Chosen, UsesUp, InStock, UsesStock, Lifted, Liked, Cheaper, PassesPacks, Variety, Scarce, Repeat, Disliked}
}

// forAdults is true of a reason that tells of packs, money or the household's facts.
func (r Reason) forAdults() bool {
	return slices.Contains([]ReasonKind{Cheaper, PassesPacks, Liked, Disliked}, r.Kind)
}

func (c *chooser) reasons(best *candidate, t *surroundings) (reasons []Reason) {
	note := func(kind ReasonKind, holds bool) {
		if holds {
			reasons = append(reasons, Reason{Kind: kind})
		}
	}
	name := func(kind ReasonKind, foods []document.LangMap) {
		if foods != nil {
			reasons = append(reasons, Reason{kind, foods})
		}
	}
	taking := best.latest.Taking
	name(UsesUp, foodsUsed(taking, expiresBy(c.day(Days-1))))
	note(InStock, taking.Short == nil)
	note(UsesStock, reasons == nil && best.latest.lacking <= 0.5)
	name(Lifted, foodsOf(c.lifted(best.dish, up)))
	name(Scarce, foodsOf(c.lifted(best.dish, down)))
	note(Cheaper, best.cost.unpriced == nil && best.guess < c.usualCost)
	note(PassesPacks, c.judge.perMeal != nil && best.health.Findings == nil && best.health.Unchecked == nil)
	note(Variety, t.staleness[best.Name] == 0)
	note(Repeat, t.staleness[best.Name] > 0)
	return reasons
}

// withTastes adds the reasons that are never stored, so that erasing a taste leaves no trace of it.
func (k *kitchen) withTastes(reasons []Reason, d *dish) []Reason {
	reasons = slices.Clone(reasons)
	if k.likes(d) {
		reasons = append(reasons, Reason{Kind: Liked})
	}
	if foods := foodsOf(k.disliked(d)); foods != nil {
		reasons = append(reasons, Reason{Disliked, foods})
	}
	return reasons
}
