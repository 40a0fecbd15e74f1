package console

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A form is drawn and read by the same code. Each field is given a variable: a
// new form shows its value, and one that has been sent puts what was typed there.
type form struct {
	v *visit
	// sent is set if the form has come back, and growing if only to get another line.
	sent, growing bool
	// save runs if no field is at fault, and returns the path to go to.
	save func(*rescue.Desk) (string, error)

	Title, Lead, Action, Back, Submit string
	Dangerous                         bool
	// Grow is the label of a button that asks for another line.
	Grow   string
	Hidden map[string]string
	Groups []*fieldGroup

	Rebuff   *rebuff
	Findings []findingView
	// Override is the value of a tick that saves in spite of the findings.
	Override string
}

// A fieldGroup is one card of a form.
type fieldGroup struct {
	Title string
	// Item is the food that the card is about, if any.
	Item *humanitarian.Item
	// A Folded group is shut until it is wanted.
	Folded bool
	Fields []*field
}

// Faulty reports whether a field needs mending, so that it is not folded away.
func (g *fieldGroup) Faulty() bool {
	return slices.ContainsFunc(g.Fields, func(f *field) bool { return f.Fault != "" })
}

func (f *form) group(title string) *fieldGroup {
	f.Groups = append(f.Groups, &fieldGroup{Title: title})
	return f.Groups[len(f.Groups)-1]
}

// formPages are the two that show a form and take it back.
func formPages(path string, orgs standing, build func(*form, *rescue.View) error) []page {
	serve := func(v *visit) error { return v.serveForm(build) }
	return []page{{pattern: "GET " + path, orgs: orgs, serve: serve}, {pattern: "POST " + path, orgs: orgs, serve: serve}}
}

func (v *visit) serveForm(build func(*form, *rescue.View) error) error {
	var drawn *form
	draw := func(r *rescue.View) error {
		f := &form{v: v, sent: v.Method == http.MethodPost, growing: v.PostForm.Has("grow"), Action: v.URL.RequestURI(), Back: rescueHome, Hidden: map[string]string{}}
		err := build(f, r)
		if err == nil {
			drawn = f
		}
		return err
	}
	var refused error
	if v.Method == http.MethodPost && !v.PostForm.Has("grow") {
		// It is read at the desk, so that it is judged by the records that it changes.
		refused = v.once(func(d *rescue.Desk) (string, error) {
			if err := draw(&d.View); err != nil {
				return "", err
			}
			if slices.ContainsFunc(drawn.Groups, (*fieldGroup).Faulty) {
				return "", &rebuff{Message: v.T("Nothing was saved yet. See what is marked below.")}
			}
			return drawn.save(d)
		})
		if v.rebuffOf(refused) == nil {
			return refused
		}
	}
	if drawn == nil {
		if err := v.view(draw); err != nil {
			return err
		}
	}
	if err := drawn.explain(refused); err != nil {
		return err
	}
	return v.show("rescue-form", drawn.Title, drawn)
}

// explain shows a refusal, and marks the field whose name is its place in the document.
func (f *form) explain(refused error) error {
	if f.Rebuff = f.v.rebuffOf(refused); f.Rebuff == nil {
		return nil
	}
	for _, g := range f.Groups {
		for _, field := range g.Fields {
			if strings.HasPrefix(f.Rebuff.Pointer+"/", "/"+field.Name+"/") {
				field.fault(f.v.T("Check this."))
			}
		}
	}
	if e, ok := errors.AsType[*rescue.Error](refused); ok && e.Findings != nil {
		f.Rebuff.Detail = ""
		return f.v.view(func(r *rescue.View) (err error) {
			f.Findings, err = f.v.findingViews(r, e.Findings)
			return err
		})
	}
	return nil
}

// party returns the organization that a form is filled in for. Only a
// coordinator is asked, and is offered the members that fit.
func (f *form) party(name, label string, orgs directory, fits func(*rescue.Organization) bool) *rescue.Organization {
	id := f.v.member.ID
	if f.v.member.Coordinator {
		f.group("")
		choose(f, name, label, orgs.options(fits), &id).required()
	}
	if orgs[id] == nil {
		return f.v.member
	}
	return orgs[id]
}

// site is an organization's own, unless another is typed.
func (f *form) site(of *rescue.Organization) humanitarian.Site {
	var site humanitarian.Site
	group := f.group(f.v.T("Place"))
	if of.Site != nil {
		group.Title, group.Folded = f.v.T("If it is not at the organization's usual place"), true
	}
	country, province := f.siteFields(&site)
	if of.Site != nil && site.Country+site.Admin1+site.Admin2+site.Name == "" {
		return *of.Site
	}
	country.needed()
	province.needed()
	return site
}

func (f *form) siteFields(site *humanitarian.Site) (country, province *field) {
	country = f.text("site/country", f.v.T("Country"), &site.Country, 2).hint(f.v.T("Two letters, such as EG.")).half()
	province = f.text("site/admin1", f.v.T("Province or governorate"), &site.Admin1, 80).half()
	f.text("site/admin2", f.v.T("District"), &site.Admin2, 80).half()
	f.text("site/siteName", f.v.T("Name of the premises"), &site.Name, 80).half()
	site.Country = strings.ToUpper(site.Country)
	return country, province
}

func (f *form) note(note *string) {
	f.text("note", f.v.T("Note"), note, 280).hint(f.v.T("No names or phone numbers."))
}

// added vets a document and has a desk add it.
func added[T rescue.Document](doc *T, add func(rescue.Vetted[T]) (rescue.Added[T], error)) (rescue.Added[T], error) {
	vetted, err := rescue.Vet(doc)
	if err != nil {
		return rescue.Added[T]{}, err
	}
	return add(vetted)
}
