package console

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// mostOfARole is how many adults, and how many children, can be told apart.
const mostOfARole = 8

func numbered(role string, count int) (subjects []string) {
	for n := range min(count, mostOfARole) {
		subjects = append(subjects, fmt.Sprintf("%s_%d", role, n+1))
	}
	return subjects
}

// subjectsFor has no room for a name.
func subjectsFor(t *facet.Type) []string {
	subjects := []string{wholeHome}
	if strings.HasPrefix(string(t.Family), "household.") || t.Family == "service" {
		return slices.Concat(subjects, numbered("adult_member", mostOfARole), numbered("child_member", mostOfARole), []string{"guardian", "worker", "guest"})
	}
	for _, zone := range facet.Kitchen.Values() {
		subjects = append(subjects, "zone:"+string(zone))
	}
	return append(subjects, numbered("device", 4)...)
}

// spanField is a choice of some usual lengths of time, and of the present one.
func (l *locale) spanField(member, label string, present document.Duration) *jsonform.Field {
	spans := []document.Duration{"P1D", "P7D", "P30D", "P90D", "P365D"}
	if present != "" && !slices.Contains(spans, present) {
		spans = append(spans, present)
	}
	return pickField(jsonform.Choice, member, label, spans, func(span document.Duration) string {
		d, _ := span.Value()
		if d%(24*time.Hour) == 0 {
			return l.N("%d days", int(d.Hours())/24)
		}
		return l.Duration(d)
	})
}

func marshalled(v any) document.Raw {
	data, _ := json.Marshal(v, json.Deterministic(true)) // our own types, read from JSON or made here
	return data
}

// facetJSON has no value for a new facet, where it would have null.
func facetJSON(f facet.Facet) document.Raw {
	members := decoded[map[string]document.Raw](marshalled(f))
	if f.Value == nil {
		delete(members, "value")
	}
	return marshalled(members)
}

func newFacet(idPrefix string, t *facet.Type, subject string) facet.Facet {
	return facet.Facet{ID: idPrefix + strings.ToLower(rand.Text()[:12]), Type: t.ID, Subject: subject, Source: facet.Source{Kind: facet.Declared}, Privacy: t.Privacy}
}

// declare makes a facet what a person says now. Another source keeps a value that they have not changed.
func declare(f *facet.Facet, was document.Raw, now time.Time) {
	if f.Source.Kind != facet.Declared {
		if bytes.Equal(f.Value, was) {
			return
		}
		f.Source, f.Confidence = facet.Source{Kind: facet.Declared, Extensions: f.Source.Extensions}, nil
	}
	// In the offset that it had, which may be all that gives its times of day a zone.
	before, _ := f.ObservedAt.Value()
	_, offset := before.Zone()
	f.ObservedAt = document.Timestamp(now.In(time.FixedZone("", offset)).Format(time.RFC3339))
}

// A factForm adds a fact, or edits the one in Card.
type factForm struct {
	householdFrame
	Of     *facet.Type
	Card   *factCard
	Form   *jsonform.Form
	Action string
}

func (v *visit) factForm(f facet.Facet, action string) *factForm {
	t := facet.Lookup(f.Type)
	value := neededField(v.valueField(t, f.Value))
	value.Member = "value"
	classes := slices.DeleteFunc(t.Privacy.Values(), func(p facet.Privacy) bool { return p.Below(t.Privacy) })
	root := groupField("",
		neededField(pickField(jsonform.Choice, "subject", v.T("Who or what it is about"), subjectsFor(t), v.Subject)),
		value,
		hinted(v.textField(jsonform.Text, "summary", v.T("Note"), longestText), v.T("It never leaves the home. Even so, leave names out.")),
		hinted(v.spanField("validFor", v.T("Ask us again after"), f.ValidFor), v.T("With nothing chosen, the hub never asks.")),
		neededField(pickField(jsonform.Choice, "privacy", v.T("Privacy"), classes, func(p facet.Privacy) string { return v.Named(privacyNames, string(p)) })),
	)
	return &factForm{Of: t, Form: v.sentForm("fact", root, facetJSON(f)), Action: action}
}

// merged is the facet as it stands, with what was changed in the form.
func (v *visit) merged(form *jsonform.Form, stands facet.Facet) (facet.Facet, error) {
	f := decoded[facet.Facet](form.Merge(facetJSON(stands)))
	for _, part := range form.Parts {
		if part.Member == "value" && part.Kind == jsonform.Group && part.Blank && (f.Value == nil || !bytes.Equal(f.Value, stands.Value)) {
			part.Fault = v.T("Fill in at least one of these. A fact that is no longer true is better erased.")
		}
	}
	if form.Faulty() {
		return f, errToMend
	}
	declare(&f, stands.Value, v.console.Hub.Now())
	return f, nil
}

// serveFact shows a fact's form, or saves it to the facet that stands when it arrives.
func (c *Console) serveFact(v *visit, page *factForm, next string, stands func(*household.Knowledge) (facet.Facet, error)) error {
	show := func(fault *trouble) error {
		page.householdFrame = v.householdFrame("/household", fault)
		return v.showAtHome("fact", page)
	}
	if v.onlyShows() {
		return show(nil)
	}
	return c.changeHome(v, next, func() error {
		return v.blame(page.Form, "/0", c.Hub.Home.Revise(v.Context(), v.Caller, func(k *household.Knowledge) (household.Revision, error) {
			f, err := stands(k)
			if err == nil {
				f, err = v.merged(page.Form, f)
			}
			return household.Revision{Put: []facet.Facet{f}}, err
		}))
	}, show)
}

func (v *visit) checkDeclarable(t *facet.Type) error {
	switch {
	case t == nil, !slices.Contains(t.Sources, facet.Declared):
		return errNotFound
	case !v.mayDeclare(t):
		return errOwners
	}
	return nil
}

func typeNamed(name string) *facet.Type { return facet.Lookup("cw.facet." + name) }

func (c *Console) addFact(v *visit) error {
	t := typeNamed(v.PathValue("type"))
	if err := v.checkDeclarable(t); err != nil {
		return err
	}
	f := newFacet("f-", t, wholeHome)
	return c.serveFact(v, v.factForm(f, "/household/add/"+t.Name()), "/household#"+handleOf(f.ID), func(*household.Knowledge) (facet.Facet, error) { return f, nil })
}

// editFact finds the fact by its id when the form comes back, which may be after a restart.
func (c *Console) editFact(v *visit) error {
	k := c.Hub.Home.Known()
	at := slices.IndexFunc(k.Facts, func(f *facet.Fact) bool {
		return f.ID == v.PostFormValue("id") || v.Method != http.MethodPost && handleOf(f.ID) == v.PathValue("handle")
	})
	if at < 0 {
		return errGone
	}
	f := k.Facts[at]
	if err := v.checkDeclarable(f.Of); err != nil {
		return err
	}
	page := v.factForm(f.Facet, "/household/edit")
	page.Card = new(v.factCard(k, f, c.Hub.Now()))
	return c.serveFact(v, page, "/household#"+page.Card.Handle, func(k *household.Knowledge) (facet.Facet, error) {
		if now := k.Fact(f.ID); now != nil && now.Of == f.Of {
			return now.Facet, nil
		}
		return facet.Facet{}, errGone
	})
}
