package page

import "github.com/cookwala/cookwala/internal/sim/campaign"

// A card is one run on the page.
type card struct {
	campaign.Finding
	// Of is the fault that the run is an example of, if it is one.
	Of *campaign.FaultTally
	// Figure is nil if the run's trace was not kept, or has no points.
	Figure *figure
}

func cards(findings []campaign.Finding, most int) bounded[card] {
	kept := first(findings, most)
	list := bounded[card]{More: kept.More}
	for _, f := range kept.Shown {
		list.Shown = append(list.Shown, card{Finding: f, Figure: newFigure(f)})
	}
	return list
}

func examples(faults []*campaign.FaultTally) []card {
	var list []card
	for _, t := range faults {
		if t.Example != nil {
			list = append(list, card{Finding: *t.Example, Of: t, Figure: newFigure(*t.Example)})
		}
	}
	return list
}
