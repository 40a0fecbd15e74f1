package constraint

import "github.com/cookwala/cookwala/internal/household/facet"

type serving struct {
	Purposes     []string `json:"purposes,omitzero"`
	Styles       []string `json:"styles,omitzero"`
	Looks        []string `json:"looks,omitzero"`
	Temperatures []string `json:"temperatures,omitzero"`
	Places       []string `json:"places,omitzero"`
	Tableware    []string `json:"tableware,omitzero"`
	Containers   []string `json:"containers,omitzero"`
	Extras       []string `json:"extras,omitzero"`
	// Aids say what to do, and not why it is needed.
	Aids       []string `json:"aids,omitzero"`
	Languages  []string `json:"languages,omitzero"`
	RobotTasks []string `json:"robotTasks,omitzero"`
}

func servingForm(facts []*facet.Fact, _ Request) serving {
	return serving{
		Purposes:     gather(facts, func(v *facet.Occasion) []string { return []string{v.Purpose} }),
		Styles:       gather(facts, func(v *facet.EatingStyle) []string { return v.Styles }),
		Looks:        gather(facts, func(v *facet.Presentation) []string { return v.Looks }),
		Temperatures: gather(facts, func(v *facet.Warmth) []string { return []string{v.Temperature} }),
		Places:       gather(facts, func(v *facet.Places) []string { return v.Places }),
		Tableware:    gather(facts, func(v *facet.Tableware) []string { return v.Tableware }),
		Containers:   gather(facts, func(v *facet.Containers) []string { return v.Containers }),
		Extras:       words(gather(facts, func(v *facet.Foods) []string { return v.Ingredients })),
		Aids:         gather(facts, func(v *facet.Care) []string { return v.Needs }),
		Languages:    gather(facts, func(v *facet.Languages) []string { return v.Languages }),
		RobotTasks:   gather(facts, func(v *facet.Tasks) []string { return v.Tasks }),
	}
}
