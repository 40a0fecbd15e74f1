package impact

import (
	"strconv"
	"strings"
)

// A Gap is something that the figures do not cover.
type Gap struct {
	// Kind is a key of gapTexts.
	Kind string
	// Detail is a number of documents, or a list of amounts.
	Detail string
}

// Example is the kind of gap that says that the records are made up.
const Example = "example"

// gapTexts has {} for the detail. The first two are in every summary.
var gapTexts = map[string]string{
	"volunteerCost":     "Volunteers' time is not part of the cost.",
	"menusOnly":         "Nutrition is known only where a menu was recorded.",
	Example:             "This is an example: the records behind it are made up.",
	"noClaimTimes":      "Time to claim is unknown: no claim has both its own time and its offer's.",
	"fewMeals":          "Meals and cost leave out {} distribution(s) of under ten meals, which would give away a small count of people.",
	"fewPeople":         "People reached leaves out {} distribution(s) to under ten people.",
	"uncounted":         "People were not counted at {} distribution(s).",
	"currencies":        "Costs are in several currencies, which are never added. A meal cost {}.",
	"mixedCosts":        "No cost of a meal is given: {} distribution(s) paid in more than one currency.",
	"silentOnIncidents": "{} distribution(s) did not say whether there was a safety incident.",
	"unranked":          "{} finding(s) are from a pack that was not at hand; those named safety. or care. count as blocks.",
}

func (g Gap) String() string { return strings.Replace(gapTexts[g.Kind], "{}", g.Detail, 1) }

func (t *tally) gaps(claimTimes int) []Gap {
	gaps := []Gap{{Kind: "volunteerCost"}, {Kind: "menusOnly"}}
	note := func(kind string, n int) {
		if n > 0 {
			gaps = append(gaps, Gap{kind, strconv.Itoa(n)})
		}
	}
	if claimTimes == 0 {
		gaps = append(gaps, Gap{Kind: "noClaimTimes"})
	}
	note("fewMeals", t.fewMeals)
	note("fewPeople", t.fewPeople)
	note("uncounted", t.documents.Distributions-t.counted-t.fewPeople)
	if len(t.costs) > 1 {
		gaps = append(gaps, Gap{"currencies", t.costsByCurrency()})
	}
	note("mixedCosts", t.mixedCosts)
	note("silentOnIncidents", t.silentOnIncidents)
	note("unranked", t.unranked)
	return gaps
}
