package console

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

const homeDataPath = "/household/data"

func (c *Console) homeDataPages() []page {
	return []page{
		{pattern: "GET " + homeDataPath, home: adults, serve: c.homeSettings},
		{pattern: "POST " + homeDataPath, home: adults, serve: c.homeSettings},
		{pattern: "GET /household/export", home: adults, serve: c.exportHome},
		{pattern: "POST /household/import", home: []access.Member{access.Owner}, serve: c.importHome, limit: 8 << 20},
		{pattern: "POST /household/erase", home: adults, serve: c.eraseAtHome},
	}
}

func (l *locale) zoneName(zone string) string {
	if city := zoneCities[zone]; city != "" {
		return l.T(city)
	}
	return zone
}

func (l *locale) zoneFields() []*jsonform.Field {
	city := l.sorted(pickField(jsonform.Choice, "timeZone", l.T("A city with the same time as yours"), slices.Collect(maps.Keys(zoneCities)), l.zoneName))
	return []*jsonform.Field{hinted(city, l.T("With nothing chosen, the hub's own clock counts.")), {
		Kind: jsonform.Line, Member: "otherZone", Label: l.T("Or another time zone"), Hint: l.T("Such as Asia/Kathmandu"),
		Parse: func(typed string) (any, string) {
			if _, wrong := facet.ParseTimeZone(typed); wrong != nil {
				return nil, l.T("There is no time zone of that name.")
			}
			return typed, ""
		},
	}}
}

func (l *locale) settingsField() *jsonform.Field {
	shape := schema.Reflect(reflect.TypeFor[household.Settings]())
	retention, _ := resolved(shape, shape.Properties["retention"])
	number := func(of *schema.Schema, member, label, hint string) *jsonform.Field {
		f := l.memberField(shape, of, member)
		f.Label, f.Hint = label, hint
		return f
	}
	forEver := l.T("Older ones are erased when you save. If empty, they are kept.")
	return groupField("", append(l.zoneFields(),
		neededField(groupField("retention",
			number(retention, "facetsDays", l.T("Days to keep what devices have seen"), forEver),
			number(retention, "incidentsDays", l.T("Days to keep mishaps"), forEver),
			number(retention, "erasureWindowDays", l.T("Days that an erasure may take"), l.T("This hub erases at once. The figure goes with an export.")),
		)),
		number(shape, "questionsPerDay", l.T("Questions a day from each outsider"), l.T("They may ask whether you can eat a food. Many answers would give too much away.")),
	)...)
}

func (c *Console) saveSettings(v *visit, form *jsonform.Form) error {
	return v.blame(form, "", c.Hub.Home.Adjust(v.Context(), func(s *household.Settings) error {
		sent := form.Merge(marshalled(s))
		if sent == nil && !form.Faulty() {
			form.Blame("/questionsPerDay", v.T("This is needed."), "")
		}
		if form.Faulty() {
			return errToMend
		}
		*s = decoded[household.Settings](sent)
		if other := decoded[map[string]document.Raw](sent)["otherZone"]; other != nil {
			s.TimeZone = decoded[string](other)
		}
		return nil
	}))
}

func (c *Console) settingsForm(v *visit) *jsonform.Form {
	return v.newForm("settings", v.settingsField(), marshalled(c.Hub.Home.Known().Settings))
}

func (c *Console) homeSettings(v *visit) error {
	form := c.settingsForm(v)
	show := func(fault *trouble) error { return c.showHomeData(v, form, fault) }
	if v.onlyShows() {
		return show(nil)
	}
	form.Take(v.PostForm)
	return c.changeHome(v, homeDataPath+"?saved", func() error { return c.saveSettings(v, form) }, show)
}

func (c *Console) showHomeData(v *visit, form *jsonform.Form, fault *trouble) error {
	log, err := c.Hub.Home.Erasures()
	if err != nil {
		return err
	}
	slices.Reverse(log)
	view := struct {
		householdFrame
		Form            *jsonform.Form
		Saved, Imported bool
		Families        []familyOf[*facet.Fact]
		Page            listPage[facet.Erasure]
		Erasures        []valueLine
	}{
		householdFrame: v.householdFrame(homeDataPath, fault), Form: form, Saved: v.Form.Has("saved"), Imported: v.Form.Has("imported"),
		Families: byFamily(c.Hub.Home.Known().Facts, func(f *facet.Fact) *facet.Type { return f.Of }), Page: pageOf(v, homeDataPath, log),
	}
	for _, e := range view.Page.Items {
		view.Erasures = append(view.Erasures, valueLine{v.homeStamp(e.CompletedAt), v.erased(e.Scope, e.Target)})
	}
	return v.showAtHome("data", view)
}

// erased names a scope, but no fact's id.
func (l *locale) erased(scope facet.Scope, target string) string {
	switch {
	case scope == facet.ScopeAll:
		return l.T("Everything about the household")
	case scope == facet.ScopeFacets:
		return l.T("All facts")
	case scope == facet.ScopeIncidents && target == "":
		return l.T("All mishaps")
	case scope == facet.ScopeIncidents:
		return l.T("One mishap")
	case scope == facet.ScopeFamily && target != "":
		return l.FactFamily(facet.Family(target))
	case scope == facet.ScopeFamily:
		return l.T("A group of facts")
	case facet.Lookup(target) != nil:
		return l.FactType(target)
	}
	return l.T("One fact")
}

func (c *Console) exportHome(v *visit) error {
	export, err := c.Hub.ExportHousehold(v.Context())
	if err != nil {
		return err
	}
	data, err := document.Marshal(export)
	if err != nil {
		return err
	}
	return v.download("household.json", "application/json", data)
}

// sentContext reads a context, or the one in an export.
func (v *visit) sentContext() (*document.Document, error) {
	file, header, err := v.FormFile("file")
	if err != nil {
		return nil, mistyped(msg("Choose a household's file first."))
	}
	defer file.Close()
	doc, err := document.Read(header.Filename, file)
	if err == nil && doc.At("/context") != nil {
		doc, err = document.Parse(doc.Name()+" (its context)", doc.At("/context"))
	}
	if err == nil {
		err = conformance.ValidateAs(conformance.KindHousehold, doc).Err()
	}
	if err != nil {
		return nil, errNoContext(err)
	}
	return doc, nil
}

func errNoContext(cause error) error {
	return &trouble{errToMend.Status, msg("That file cannot be taken in as a household's. Nothing was changed."), cause.Error()}
}

func (c *Console) importHome(v *visit) error {
	doc, err := v.sentContext()
	if err == nil { // another file under the same key is another import
		v.PostForm.Set("file", fmt.Sprintf("%x", sha256.Sum256(doc.Bytes())))
	}
	return c.changeHome(v, homeDataPath+"?imported", func() error {
		var context facet.Context
		if err != nil {
			return err
		}
		if err := doc.Decode(&context); err != nil {
			return errNoContext(err)
		}
		err := c.Hub.Home.Import(v.Context(), v.Caller, &context)
		if wrong, ok := errors.AsType[*facet.Flaw](err); ok {
			return errNoContext(wrong.In(doc))
		}
		return err
	}, func(fault *trouble) error { return c.showHomeData(v, c.settingsForm(v), fault) })
}

// eraseAtHome asks first. That takes a POST, so that the target is in no address.
func (c *Console) eraseAtHome(v *visit) error {
	scope, target := facet.Scope(v.PostFormValue("scope")), v.PostFormValue("target")
	back := homeDataPath + "#erasures"
	if scope == facet.ScopeFacet {
		back = "/household"
	}
	if v.PostFormValue("sure") == "yes" {
		return c.changeHome(v, back, func() error {
			if scope == facet.ScopeFacet {
				return c.Hub.Home.EraseFact(v.Context(), target)
			}
			return c.Hub.Home.Erase(v.Context(), scope, target)
		}, nil)
	}
	facts, err := c.Hub.Home.Known().InScope(scope, target)
	if err != nil {
		return homeFault(err)
	}
	return v.showAtHome("erase", struct {
		Scope              facet.Scope
		Target, What, Back string
		Facts              []*facet.Fact
		Protects           bool
	}{scope, target, v.erased(scope, target), back, facts, slices.ContainsFunc(facts, func(f *facet.Fact) bool { return f.Of.Restricts })})
}
