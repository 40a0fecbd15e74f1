package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
)

func (c *Console) onboardingPages() []page {
	return []page{
		{pattern: "GET /household/start", home: adults, serve: func(v *visit) error { return c.showOnboarding(v, "start") }},
		{pattern: "GET /household/start/done", home: adults, serve: func(v *visit) error { return c.showOnboarding(v, "done") }},
		{pattern: "GET /household/start/{step}", home: adults, serve: c.onboard},
		{pattern: "POST /household/start/{step}", home: adults, serve: c.onboard},
	}
}

// A startStep asks for the facts of some types or, with none, for the time zone.
type startStep struct {
	Name, Title, Lead string
	// Leaves and Stays say what outsiders can learn of the answers, and Does what the hub makes of them.
	Leaves, Stays, Does string
	types               []string
}

const allergyStep = "allergies"

var startSteps = []startStep{{
	Name: "people", Title: msg("Who lives here"), Lead: msg("Only how many. The hub never asks for a name."), types: []string{"household.people.composition"},
	Leaves: msg("A meal planner can be told how many helpings to cook, once you allow it."), Stays: msg("How many of you there are of each age."),
	Does: msg("Knows how many it is cooking for."),
}, {
	Name: allergyStep, Title: msg("Food allergies"), Lead: msg("Tap each person who has one. Number the adults and the children as you like, say from the eldest."), types: []string{"household.health.allergies"},
	Leaves: msg("A grocer or a meal planner can be told one list of foods to keep out."), Stays: msg("Whose allergy it is, and how bad."),
	Does: msg("Refuses recipes with these, and leaves them out of searches. Still check your own packets."),
}, {
	Name: "diets", Title: msg("Diets that we follow"), Lead: msg("Tick those that every meal has to keep to."), types: []string{"household.health.diets"},
	Leaves: msg("A meal planner can be told which diets."), Stays: msg("Who follows them, and why. A grocer is not told."),
	Does: msg("Refuses recipes that break these diets."),
}, {
	Name: "pets", Title: msg("Our pets"), Lead: msg("Some of our food is poison to them."), types: []string{"household.pets.animals"},
	Leaves: msg("A meal planner or another robot can be told which foods to shut away, and so that you have a pet."), Stays: msg("Which animals, and how many."),
	Does: msg("Warns of food that harms pets."),
}, {
	Name: "never", Title: msg("Never in this kitchen"), Lead: msg("These hold whoever asks."), types: []string{"mandate.hard_nos"},
	Leaves: msg("A meal planner can be told to leave these foods out, and to take care."), Stays: msg("Your reasons, and which ways of cooking."),
	Does: msg("Refuses these, whoever asks."),
}, {
	Name: "quiet", Title: msg("Quiet hours"), Lead: msg("When no machine should be cooking. They can go past midnight."), types: []string{"space.environment.noise_limits"},
	Leaves: msg("A meal planner or another robot can be told the hours, to the half hour."), Stays: msg("Which days, and why."),
	Does: msg("Starts no machine that would be cooking in these hours."),
}, {
	Name: "deliveries", Title: msg("Taking deliveries"), Lead: msg("When and where shopping is welcome."), types: []string{"commerce.receiving_rules"},
	Leaves: msg("A grocer or a courier can be told the next time, the place and whether a robot takes it in, once you allow it."), Stays: msg("Your weekly pattern, and when anyone is away."),
	Does: msg("Offers this for deliveries, once you allow it in the grocer's view."),
}, {
	Name: "budget", Title: msg("Food budget"), Lead: msg("The hub never guesses this."), types: []string{"household.economics.budget_period", "household.economics.budget_posture"},
	Leaves: msg("A meal planner can be told all of this. A grocer gets the sums, as the most for an order and for a meal."), Stays: msg("What you really spend."),
	Does: msg("Gives this as the most to spend."),
}, {
	Name: "clock", Title: msg("Time zone"), Lead: msg("Quiet hours and deliveries go by it."),
	Leaves: msg("A delivery time shows how far your clock is from Greenwich."), Stays: msg("The name of the city."),
	Does: msg("Tells the time by this zone."),
}}

func (s *startStep) asksFor(f *facet.Fact) bool { return slices.Contains(s.types, f.Of.Name()) }

type answeredStep struct {
	*startStep
	Facts []*facet.Fact
	Zone  string
}

func (c *Console) showOnboarding(v *visit, name string) error {
	k := c.Hub.Home.Known()
	view := struct {
		Steps           []answeredStep
		Any, Vulnerable bool
	}{Vulnerable: house.New(k.Facts, c.Hub.Now(), k.Zone).Vulnerable()}
	for i := range startSteps {
		step := answeredStep{startStep: &startSteps[i]}
		step.Facts = slices.DeleteFunc(slices.Clone(k.Facts), func(f *facet.Fact) bool {
			pets, counted := f.Says.(*facet.Animals)
			return !step.asksFor(f) || f.Says == nil || counted && pets.Toxic() == nil
		})
		if step.types == nil {
			step.Zone = v.zoneName(k.Settings.TimeZone)
		}
		view.Steps, view.Any = append(view.Steps, step), view.Any || len(step.Facts) > 0 || step.Zone != ""
	}
	return v.showAtHome(name, view)
}

// startPrefix begins the id of a fact that a step has made.
const startPrefix = "start-"

// A startPart is the form for one fact of a step.
type startPart struct {
	Of      *facet.Type
	Subject string
	Form    *jsonform.Form
	Fact    *facet.Fact
}

// own returns the fact that the part edits, if there is one yet. It takes over
// one from elsewhere rather than count a household twice, but never an allergy.
func (p *startPart) own(k *household.Knowledge) (own *facet.Fact) {
	for _, f := range k.Facts {
		switch {
		case f.Of != p.Of, f.Subject != p.Subject, f.Unread:
		case strings.HasPrefix(f.ID, startPrefix):
			return f
		case f.Of != allergyType && f.Source.Kind == facet.Declared:
			own = cmp.Or(own, f)
		}
	}
	return own
}

// allergyRoles are those that the first step has counted, or two of each.
func allergyRoles(k *household.Knowledge) []string {
	var grown, young int
	for f, heads := range facet.Saying[facet.Headcount](k.Facts) {
		if f.Type == facet.TypeComposition {
			grown, young = grown+heads.Adults+heads.OlderAdults, young+heads.Teens+heads.Children+heads.Infants
		}
	}
	if grown+young == 0 {
		grown, young = 2, 2
	}
	return slices.Concat(numbered("adult_member", grown), numbered("child_member", young), []string{wholeHome})
}

func (v *visit) startParts(step *startStep, k *household.Knowledge) (parts []*startPart) {
	for _, name := range step.types {
		t, subjects, usual := typeNamed(name), []string{wholeHome}, []string{wholeHome}
		if step.Name == allergyStep {
			subjects, usual = slices.Concat(subjectsFor(t)[1:], subjects), allergyRoles(k)
		}
		for _, subject := range subjects {
			p := &startPart{Of: t, Subject: subject}
			var value document.Raw
			if p.Fact = p.own(k); p.Fact != nil {
				value = p.Fact.Value
			}
			root := v.valueField(t, value)
			root.Parts = slices.DeleteFunc(root.Parts, func(f *jsonform.Field) bool { return f.Member == "severity" }) // every allergy blocks
			p.Form = v.newForm(name[strings.LastIndexByte(name, '.')+1:]+"."+subject, root, value)
			// A part that was not on the page has not been emptied, and one that was counts whoever has moved out since.
			sent := v.PostForm.Has(p.Form.WasName())
			if sent {
				p.Form.Take(v.PostForm)
			}
			if v.mayDeclare(t) && (sent || p.Fact != nil || slices.Contains(usual, subject)) {
				parts = append(parts, p)
			}
		}
	}
	return parts
}

// revise puts what the parts now say, and erases the facts of those that have been emptied.
func (v *visit) revise(parts []*startPart, k *household.Knowledge) (r household.Revision, err error) {
	for _, p := range parts {
		if !v.PostForm.Has(p.Form.WasName()) {
			continue
		}
		f := newFacet(startPrefix, p.Of, p.Subject)
		if own := p.own(k); own != nil {
			f = own.Facet
		}
		was := f.Value
		switch f.Value = p.Form.Merge(was); {
		case p.Form.Faulty():
			err = errToMend
		case !p.Form.Blank:
			declare(&f, was, v.console.Hub.Now())
			if _, wrong := facet.Read(f); wrong != nil {
				err = v.blame(p.Form, "/value", wrong)
			}
			r.Put = append(r.Put, f)
		case string(was) != string(f.Value):
			r.Erase = append(r.Erase, f.ID)
		}
	}
	return r, err
}

type startView struct {
	householdFrame
	*startStep
	Number, Count int
	Back, Next    string
	Parts         []*startPart
	// Others are the step's facts that none of its parts edits.
	Others        []factCard
	ByRole, Grows bool
}

func (c *Console) onboard(v *visit) error {
	at := slices.IndexFunc(startSteps, func(s startStep) bool { return s.Name == v.PathValue("step") })
	if at < 0 {
		return errNotFound
	}
	k, step := c.Hub.Home.Known(), &startSteps[at]
	view := startView{startStep: step, Number: at + 1, Count: len(startSteps), Back: "/household/start", Next: "/household/start/done", ByRole: step.Name == allergyStep}
	if at > 0 {
		view.Back += "/" + startSteps[at-1].Name
	}
	if at+1 < len(startSteps) {
		view.Next = "/household/start/" + startSteps[at+1].Name
	}
	view.Parts = v.startParts(step, k)
	save := func() error {
		if view.Parts == nil {
			return errOwners
		}
		return c.Hub.Home.Revise(v.Context(), v.Caller, func(k *household.Knowledge) (household.Revision, error) { return v.revise(view.Parts, k) })
	}
	if step.types == nil {
		form := v.sentForm("settings", groupField("", v.zoneFields()...), marshalled(k.Settings))
		view.Parts, save = []*startPart{{Form: form}}, func() error { return c.saveSettings(v, form) }
	}
	view.Grows = slices.ContainsFunc(view.Parts, func(p *startPart) bool { return p.Form.Grows() })
	for _, f := range k.Facts {
		if step.asksFor(f) && !slices.ContainsFunc(view.Parts, func(p *startPart) bool { return p.Fact == f }) {
			view.Others = append(view.Others, v.factCard(k, f, c.Hub.Now()))
		}
	}
	show := func(fault *trouble) error {
		view.householdFrame = v.householdFrame("", fault)
		return v.showAtHome("step", view)
	}
	if v.onlyShows() {
		return show(nil)
	}
	if v.PostForm.Has("back") {
		return c.changeHome(v, view.Back, save, show)
	}
	return c.changeHome(v, view.Next, save, show)
}
