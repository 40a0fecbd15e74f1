package console

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household/facet"
)

const consentsPath = "/household/consents"

func (c *Console) consentPages() []page {
	return []page{
		{pattern: "GET " + consentsPath, home: grantors, serve: c.consents},
		{pattern: "POST " + consentsPath, home: grantors, serve: c.consents},
		{pattern: "POST " + consentsPath + "/withdraw", home: grantors, serve: func(v *visit) error {
			return c.changeHome(v, consentsPath, func() error { return c.Hub.Home.Withdraw(v.Context(), v.PostFormValue("id")) }, nil)
		}},
	}
}

type grantCard struct {
	facet.Grant
	About []valueLine
	// Ended says how. It is empty for a grant that holds, or is yet to.
	Ended string
}

func (v *visit) grantCard(g facet.Grant) grantCard {
	var covers []string
	for _, t := range facet.Types() {
		if t.Travel == facet.Consented && g.Scope.Covers(t) {
			covers = append(covers, v.FactType(t.ID))
		}
	}
	if g.Role == facet.Insurer {
		covers = []string{v.ConstraintName(facet.DeviceFaultSummary)}
	}
	by, until := v.T("Organization"), v.T("It is withdrawn")
	if memberNames[g.GrantedBy] != "" {
		by = v.T(memberNames[g.GrantedBy])
	}
	if g.ExpiresAt != "" {
		until = v.homeStamp(g.ExpiresAt)
	}
	card := grantCard{Grant: g, About: []valueLine{
		{v.T("What for"), g.Purpose}, {v.T("What they may see"), v.List(covers)}, {v.T("Given by"), by}, {v.T("From"), v.homeStamp(g.GrantedAt)}, {v.T("Until"), until},
	}}
	if ends, err := g.ExpiresAt.Value(); g.WithdrawnAt != "" {
		card.Ended = v.T("Withdrawn on %s", v.homeStamp(g.WithdrawnAt))
	} else if err == nil && !v.console.Hub.Now().Before(ends) {
		card.Ended = v.T("Ran out on %s", until)
	}
	return card
}

func (v *visit) grantForm() *jsonform.Form {
	roles := slices.DeleteFunc(facet.Grocer.Values(), func(r facet.Role) bool { return !r.TakesDisclosures() && r != facet.Insurer })
	var types []string
	for _, t := range facet.Types() {
		if t.Travel == facet.Consented {
			types = append(types, t.ID)
		}
	}
	return v.sentForm("grant", groupField("",
		neededField(pickField(jsonform.Choice, "recipientRole", v.T("To whom"), roles, v.Outsider)),
		hinted(v.textField(jsonform.Line, "recipient", v.T("Only this one"), 200), v.T("The exact name or id that it asks under. If empty, anyone of that sort.")),
		neededField(hinted(v.textField(jsonform.Line, "purpose", v.T("What for"), 200), v.T("They have to ask in the same words."))),
		groupField("scope", hinted(pickField(jsonform.Ticks, "facets", v.T("What they may see"), types, v.FactType),
			v.T("An insurer gets only counts of faults, whatever is ticked."))),
		hinted(v.spanField("lasts", v.T("For how long"), ""), v.T("With nothing chosen, until you withdraw it.")),
	), document.Raw("{}"))
}

func (c *Console) grant(v *visit, form *jsonform.Form) error {
	sent, now := form.Merge(document.Raw("{}")), c.Hub.Now()
	g := decoded[facet.Grant](sent)
	g.ID, g.GrantedBy, g.GrantedAt, g.Withdrawable, g.Extensions = "g-"+strings.ToLower(rand.Text()[:12]), string(v.Member), document.TimestampOf(now), true, nil
	if lasts, err := decoded[struct {
		Lasts document.Duration `json:"lasts"`
	}](sent).Lasts.Value(); err == nil {
		g.ExpiresAt = document.TimestampOf(now.Add(lasts))
	}
	switch {
	case g.Role == "":
		form.Blame("/recipientRole", v.T("This is needed."), "")
	case g.Role != facet.Insurer && g.Scope.Facets == nil:
		form.Blame("/scope/facets", v.T("This is needed."), "")
	case g.Role != facet.Insurer:
	case g.Recipient == "":
		form.Blame("/recipient", v.T("An insurer has to be named."), "")
	default:
		g.Scope.Facets = []string{typeNamed("self.health").ID}
	}
	if form.Faulty() {
		return errToMend
	}
	return v.blame(form, "", c.Hub.Home.Grant(v.Context(), v.Caller, g))
}

func (c *Console) consents(v *visit) error {
	form := v.grantForm()
	show := func(fault *trouble) error {
		view := struct {
			householdFrame
			InForce, Ended []grantCard
			Form           *jsonform.Form
		}{householdFrame: v.householdFrame(consentsPath, fault), Form: form}
		for _, g := range slices.Backward(c.Hub.Home.Known().Grants) {
			if card := v.grantCard(g); card.Ended == "" {
				view.InForce = append(view.InForce, card)
			} else {
				view.Ended = append(view.Ended, card)
			}
		}
		return v.showAtHome("consents", view)
	}
	if v.onlyShows() {
		return show(nil)
	}
	return c.changeHome(v, consentsPath, func() error { return c.grant(v, form) }, show)
}
