package engine

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/views"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

// The pages that are drawn again in the browser. Those of a language share a folder.
const (
	Workbench = "workbench.html"
	Envelope  = "envelope.html"
	SMS       = "sms.html"
)

// Files has the templates and the Arabic of what only the site shows.
//
//go:embed templates text
var Files embed.FS

// A Stock is the valid recipes and manifests that the pages offer.
type Stock struct {
	Recipes []File `json:"recipes"`
	Devices []File `json:"devices"`
}

// A File is a bundled document as it is written.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Pages draws the live pages. It is for one goroutine.
type Pages struct {
	kitchen   *views.Kitchen
	texts     views.Texts
	templates map[[2]string]*template.Template
}

// Open stocks a kitchen at sea level, with the default limits and no recalls.
func Open(stock Stock, now func() time.Time) (*Pages, error) {
	k := &views.Kitchen{
		Paths:     views.Paths{Bench: Workbench, Build: Workbench, Envelope: Envelope},
		IsBundled: func(*views.Dish) bool { return true },
		Order: func(recipe, manifest *document.Document) cook.Order {
			return cook.Order{Recipe: recipe, Device: manifest, Conditions: execution.Conditions{Now: now().Truncate(time.Millisecond)}}
		},
		Admit: cook.Admit, Admitted: new(sync.Map),
	}
	for _, file := range stock.Recipes {
		doc, r, err := decode(file, recipe.Decode)
		if err != nil {
			return nil, err
		}
		k.Dishes = append(k.Dishes, &views.Dish{Name: file.Name, Doc: doc, Recipe: r})
	}
	var presets []workbench.Preset
	for _, file := range stock.Devices {
		_, manifest, err := decode(file, device.DecodeCapabilities)
		if err != nil {
			return nil, err
		}
		presets = append(presets, workbench.Preset{Name: file.Name, Manifest: manifest})
	}
	k.Bench = workbench.New(presets...)
	return &Pages{k, views.TextsWith(Files), map[[2]string]*template.Template{}}, nil
}

func decode[T any](file File, as func(*document.Document) (*T, error)) (*document.Document, *T, error) {
	doc, err := document.Parse(file.Name, []byte(file.Text))
	if err != nil {
		return nil, nil, err
	}
	value, err := as(doc)
	return doc, value, err
}

// A Request is what a browser would have sent to a hub.
type Request struct {
	Page, Lang string
	// Form is encoded as in an address. Upload is nil if no file was chosen.
	Form   string
	Upload []byte
}

// A Drawing is the main part of a page.
type Drawing struct {
	Status int           `json:"status"`
	Title  string        `json:"title"`
	HTML   template.HTML `json:"html"`
}

// Draw answers a request.
func (p *Pages) Draw(r Request) (*Drawing, error) {
	if len(r.Form)+len(r.Upload) > mostRequestBytes || len(r.Upload) > views.MostTraceBytes {
		return nil, fmt.Errorf("the form is over the limit of %d MiB", views.MostTraceBytes>>20)
	}
	l := &views.Locale{Tag: language.English, Texts: p.texts}
	if r.Lang == "ar" {
		l.Tag = language.Arabic
	}
	page, err := p.route(l, r)
	if err == nil && page.GoTo != "" {
		_, r.Form, _ = strings.Cut(page.GoTo, "?")
		page, err = p.route(l, r)
	}
	if err != nil {
		return nil, err
	}
	key := [2]string{l.Tag.String(), page.Template}
	if p.templates[key] == nil {
		// Only the layout asks for static files, and that is not drawn here.
		if p.templates[key], err = l.Parse(page.Template, Files, template.FuncMap{"static": strings.Clone}); err != nil {
			return nil, err
		}
	}
	var html strings.Builder
	err = p.templates[key].ExecuteTemplate(&html, "main", page.Data)
	return &Drawing{cmp.Or(page.Status, 200), page.Title, template.HTML(html.String())}, err
}

// mostRequestBytes allows for a trace of which every byte is escaped.
const mostRequestBytes = 3 * views.MostTraceBytes

func (p *Pages) route(l *views.Locale, r Request) (views.Page, error) {
	form, err := url.ParseQuery(r.Form)
	switch {
	case r.Page == Workbench && err != nil:
		return p.kitchen.BadLink(l, workbench.ErrBadCode)
	case r.Page == Workbench && form.Has("from"):
		return p.kitchen.Rebuild(l, form)
	case r.Page == Workbench:
		return p.kitchen.Workbench(context.Background(), l, form)
	case r.Page == Envelope && len(form.Get("trace")) > views.MostTraceBytes:
		return views.Page{}, fmt.Errorf("the trace is over the limit of %d MiB", views.MostTraceBytes>>20)
	case r.Page == Envelope:
		var upload io.Reader
		if r.Upload != nil {
			upload = bytes.NewReader(r.Upload)
		}
		return p.kitchen.Envelope(l, form, upload)
	case r.Page == SMS:
		return smsPage(l, form)
	}
	return views.Page{}, fmt.Errorf("there is no page called %q", r.Page)
}
