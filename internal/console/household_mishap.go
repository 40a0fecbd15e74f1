package console

import (
	"reflect"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

const mishapsPath = "/household/incidents"

func (c *Console) mishapPages() []page {
	return []page{
		{pattern: "GET " + mishapsPath, home: adults, serve: c.mishaps},
		{pattern: "POST " + mishapsPath, home: adults, serve: c.mishaps},
		{pattern: "POST " + mishapsPath + "/forget", home: adults, serve: func(v *visit) error {
			return c.changeHome(v, mishapsPath, func() error { return c.Hub.Home.Forget(v.Context(), v.PostFormValue("id")) }, nil)
		}},
	}
}

func (l *locale) lessonFields() []*jsonform.Field {
	return []*jsonform.Field{
		l.textField(jsonform.Text, "lesson", l.T("What to do next time"), longestText),
		{Kind: jsonform.Tick, Member: "resolved", Label: l.T("It has been put right")},
	}
}

func (v *visit) mishapField() *jsonform.Field {
	shape := schema.Reflect(reflect.TypeFor[facet.Incident]())
	involved, called := v.memberField(shape, shape, "involved"), v.memberField(shape, shape, "escalatedTo")
	involved.Label, called.Label = v.T("Who or what had a part in it"), v.T("Who was called")
	date := &jsonform.Field{Kind: jsonform.Line, Member: "date", Label: v.T("Date"), Input: "date", Required: true, Parse: func(typed string) (any, string) {
		day, err := time.Parse(time.DateOnly, plainDigits.Replace(typed))
		switch keep, now := v.console.Hub.Home.Known().Settings.Retention.IncidentsDays, v.console.Hub.Now(); {
		case err != nil, day.After(now.AddDate(0, 0, 1)):
			return nil, v.T("Give today's date or an earlier one.")
		case keep > 0 && day.Before(now.AddDate(0, 0, -keep)):
			return nil, v.T("That is longer ago than you keep mishaps for.")
		}
		return day.Format(time.DateOnly), ""
	}}
	return groupField("", append([]*jsonform.Field{
		neededField(v.sorted(pickField(jsonform.Choice, "category", v.T("What went wrong"), recipe.IncidentTypes(), v.Mishap))),
		date, involved, v.textField(jsonform.Text, "note", v.T("Note"), longestText), called,
	}, v.lessonFields()...)...)
}

type mishapCard struct {
	facet.Incident
	About []valueLine
	Form  *jsonform.Form
}

func (v *visit) mishapCard(i facet.Incident) mishapCard {
	card := mishapCard{Incident: i, Form: v.newForm("lesson", groupField("", v.lessonFields()...), marshalled(i))}
	card.About = slices.DeleteFunc([]valueLine{
		{v.T("Who or what had a part in it"), v.inWords("involved", marshalled(i.Involved))}, {v.T("Note"), i.Note},
		{v.T("Who was called"), v.choiceWord("escalatedTo", i.EscalatedTo)}, {v.T("What to do next time"), i.Lesson},
	}, func(line valueLine) bool { return line.Text == "" })
	return card
}

// mishaps takes a new one or, with an id, the lesson of one.
func (c *Console) mishaps(v *visit) error {
	all, err := c.Hub.Home.Incidents()
	if err != nil {
		return err
	}
	slices.Reverse(all)
	blank := marshalled(map[string]string{"date": c.Hub.Home.Known().Local(c.Hub.Now()).Format(time.DateOnly)})
	view := struct {
		householdFrame
		Page  listPage[facet.Incident]
		Cards []mishapCard
		Form  *jsonform.Form
	}{Page: pageOf(v, mishapsPath, all), Form: v.newForm("mishap", v.mishapField(), blank)}
	id := v.PostFormValue("id")
	if id != "" { // alone, since it may be on any page
		if view.Page = (listPage[facet.Incident]{Items: slices.DeleteFunc(all, func(i facet.Incident) bool { return i.ID != id })}); len(view.Page.Items) == 0 {
			return errGone
		}
	}
	for _, i := range view.Page.Items {
		view.Cards = append(view.Cards, v.mishapCard(i))
	}
	show := func(fault *trouble) error {
		view.householdFrame = v.householdFrame(mishapsPath, fault)
		return v.showAtHome("mishaps", view)
	}
	if v.onlyShows() {
		return show(nil)
	}
	form, stands := view.Form, blank
	if id != "" {
		form, stands = view.Cards[0].Form, marshalled(view.Cards[0].Incident)
	}
	return c.changeHome(v, mishapsPath, func() error { return c.remember(v, form, stands) }, show)
}

func (c *Console) remember(v *visit, form *jsonform.Form, stands document.Raw) error {
	form.Take(v.PostForm)
	sent := form.Merge(stands)
	if form.Faulty() {
		return errToMend
	}
	if sent == nil {
		form.Blame("/category", v.T("This is needed."), "")
		return errToMend
	}
	return v.blame(form, "", c.Hub.Home.Remember(v.Context(), decoded[facet.Incident](sent)))
}
