package console

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

func (c *Console) outsiderPages() []page {
	return []page{
		{pattern: "GET /household/view/{role}", home: adults, serve: c.showOutsider},
		{pattern: "POST /household/view/{role}", home: adults, serve: c.answerWarning},
		{pattern: "GET /household/left", home: adults, serve: c.showDepartures},
	}
}

type outsiderView struct {
	householdFrame
	Role        facet.Role
	Question    string
	Roles       []option
	Warnings    []secretWarning
	Constraints []shownConstraint
	Disclosures []constraint.Disclosure
	Kept        []keptTypes
	// Questions are how many about food they may ask in a day.
	Questions int
}

type secretWarning struct {
	constraint.Warning
	Accepted, Vital, MayHold bool
}

type shownConstraint struct {
	facet.Constraint
	// Waits is set while it names a secret type that has not been accepted.
	Waits bool
}

// keptTypes stay at home for one reason.
type keptTypes struct {
	Why   string
	Types []string
}

func (c *Console) showOutsider(v *visit) error {
	role, err := facet.ParseRole(v.PathValue("role"))
	if err != nil {
		return errNotFound
	}
	seen, err := c.Hub.Home.Preview(role)
	if err != nil {
		return err
	}
	view := outsiderView{householdFrame: v.householdFrame("/household/view/grocer", nil), Role: role, Question: v.T(outsiderWords[role][1]), Disclosures: seen.Disclosures}
	for _, other := range role.Values() {
		view.Roles = append(view.Roles, option{"/household/view/" + string(other), v.Outsider(other), other == role})
	}
	settings := c.Hub.Home.Known().Settings
	if household.MayAsk(role) {
		view.Questions = settings.QuestionsPerDay
	}
	for _, w := range seen.Warnings {
		t := facet.Lookup(w.Type)
		view.Warnings = append(view.Warnings, secretWarning{w, settings.Accepts(role, w.Type), household.Vital(t), household.MaySet(v.Caller, t)})
	}
	for _, told := range seen.Constraints {
		waits := slices.ContainsFunc(view.Warnings, func(w secretWarning) bool { return !w.Accepted && !w.Vital && slices.Contains(w.NamedIn, told.Type) })
		view.Constraints = append(view.Constraints, shownConstraint{told, waits})
	}
	for _, w := range seen.Withheld {
		why := v.Named(keptWords, cmp.Or(string(w.Detail), string(w.Reason)))
		at := slices.IndexFunc(view.Kept, func(k keptTypes) bool { return k.Why == why })
		if at < 0 {
			at, view.Kept = len(view.Kept), append(view.Kept, keptTypes{Why: why})
		}
		if kept := &view.Kept[at]; !slices.Contains(kept.Types, w.Type) {
			kept.Types = append(kept.Types, w.Type)
		}
	}
	return v.showAtHome("view", view)
}

func (c *Console) answerWarning(v *visit) error {
	role, err := facet.ParseRole(v.PathValue("role"))
	t := facet.Lookup(v.PostFormValue("type"))
	if err != nil || t == nil {
		return errNotFound
	}
	return c.changeHome(v, "/household/view/"+string(role), func() error {
		switch do := v.PostFormValue("do"); do {
		case "accept", "take-back":
			return c.Hub.Home.Accept(v.Context(), role, do == "accept", t.ID)
		case "hold":
			for _, f := range c.Hub.Home.Known().Facts {
				if f.Of != t || !constraint.IsSecret(f) {
					continue
				}
				if err := c.Hub.Home.HoldBack(v.Context(), v.Caller, f.ID, true); err != nil {
					return err
				}
			}
			return nil
		}
		return errBrokenForm
	}, nil)
}

// A listPage is part of a long list, with the addresses of the parts around it.
type listPage[T any] struct {
	Items          []T
	Previous, Next string
}

const homeListLength = 20

// pageOf takes any page that is asked for as the nearest that there is.
func pageOf[T any](v *visit, path string, all []T) (p listPage[T]) {
	number, _ := strconv.Atoi(v.URL.Query().Get("page"))
	last := max(len(all)-1, 0)/homeListLength + 1
	number = min(max(number, 1), last)
	p.Items = all[(number-1)*homeListLength : min(number*homeListLength, len(all))]
	if number > 1 {
		p.Previous = path + "?page=" + strconv.Itoa(number-1)
	}
	if number < last {
		p.Next = path + "?page=" + strconv.Itoa(number+1)
	}
	return p
}

func (c *Console) showDepartures(v *visit) error {
	all, err := c.Hub.Home.Departures()
	if err != nil {
		return err
	}
	type departure struct {
		household.Departure
		When string
		// Answered is false once the answer has been erased.
		Answered, MayEat bool
	}
	view := struct {
		householdFrame
		Page listPage[household.Departure]
		Rows []departure
		Days int
	}{householdFrame: v.householdFrame("/household/left", nil), Page: pageOf(v, "/household/left", all), Days: household.DepartureDays}
	for _, d := range view.Page.Items {
		answered := d.Answer != nil && d.Answer.MayEat != nil
		view.Rows = append(view.Rows, departure{d, v.homeTime(d.At), answered, answered && *d.Answer.MayEat})
	}
	return v.showAtHome("left", view)
}
