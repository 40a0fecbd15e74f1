package console

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"embed"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/views"
)

//go:embed templates
var templateFiles embed.FS

// A frame is what the layout needs around a page's own data.
type frame struct {
	Title string
	// Section is the tab that the page is under.
	Section string
	// Here is the page's own address, or one to come back to after a form.
	Here        string
	Lang, Theme string
	RTL         bool
	Fahrenheit  bool
	SignedIn    bool
	Member      access.Member
	// Household is where that tab leads, if there is one.
	Household string
	// Missions says that there is a tab for them. Other members have one for their Tasks.
	Missions, Tasks bool
	// Now is what every page has to show, whatever else it is about.
	Now now
	// Rescue is set on a rescue program's pages, which have tabs of their own.
	Rescue *rescueFrame
	// Node is set on a node's pages, likewise.
	Node *nodeFrame
	Data any
}

// sections puts a path's first part under a tab. The rest is under More.
var sections = map[string]string{"": "home", "cook": "cook", "kitchen": "cook", "guided": "cook", "history": "cook", "recipes": "recipes", "import": "recipes", "pantry": "pantry", "week": "pantry", "household": "household", "missions": "missions", "tasks": "missions"}

// show renders templates/NAME.html in the layout. That file defines "main",
// which gets data, and may define "scripts", and "poll" if the page is live.
func (v *visit) show(name, title string, data any) error {
	first, _, _ := strings.Cut(strings.TrimPrefix(v.URL.Path, "/"), "/")
	f := frame{
		Title: title, Section: "more", Here: "/", Lang: v.lang.String(), Theme: v.theme(), RTL: v.IsArabic(), Fahrenheit: v.Fahrenheit,
		SignedIn: v.Role != "", Member: v.Member, Household: v.householdTab(), Missions: v.isAtHome(adults), Tasks: v.isAtHome(everyoneAtHome), Now: v.console.now(v), Data: data,
	}
	if section, ok := sections[first]; ok {
		f.Section = section
	}
	if v.inRescue() {
		f.Here, f.Rescue = rescueHome, v.rescueFrame()
	}
	if v.console.Node != nil {
		f.Node = v.registryFrame()
	}
	if v.Method == http.MethodGet {
		f.Here = v.URL.RequestURI()
	}
	t, err := v.template(name)
	if err != nil {
		return err
	}
	var html bytes.Buffer // so that a failure can still be an error page
	if err := t.Execute(&html, f); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = html.WriteTo(v.w) // there is nobody to tell
	return nil
}

// template parses a page once for each locale, whose methods are its functions.
func (l *locale) template(name string) (*template.Template, error) {
	parse, _ := l.templates.LoadOrStore(name, sync.OnceValues(func() (*template.Template, error) {
		return l.Parse(name, templateFiles, template.FuncMap{
			"static": staticURL,
			"newKey": func() string { return strings.ToLower(rand.Text()) },
			"words":  func() *locale { return l },
		})
	}))
	return parse.(func() (*template.Template, error))()
}

// showShared shows a page that the static site has too.
func (v *visit) showShared(p views.Page, err error) error {
	switch {
	case err != nil:
		return err
	case p.GoTo != "":
		return v.goTo(p.GoTo)
	}
	v.status = cmp.Or(p.Status, http.StatusOK)
	return v.show(p.Template, p.Title, p.Data)
}
