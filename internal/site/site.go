// Package site makes the static site: the console's workbench, a reader of text
// messages and an account of the simulator, as files that need no hub.
package site

import (
	"bytes"
	"context"
	"embed"
	"html/template"
	"io/fs"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/site/engine"
	"github.com/cookwala/cookwala/internal/site/module"
	"github.com/cookwala/cookwala/internal/views"
	"github.com/cookwala/cookwala/internal/views/assets"
)

var (
	//go:embed templates text
	files embed.FS
	//go:embed static
	staticFiles embed.FS
)

// Config is what a site is made with. The same Now gives the same files.
type Config struct {
	Now time.Time
	// Simulate cooks a job in the simulated kitchen.
	Simulate func(ctx context.Context, job *cook.Job, seed uint64, faults []sim.Fault) *campaign.Run
	// Rehearse puts a script through a real gateway.
	Rehearse func(ctx context.Context, start time.Time, language string, script []gateway.Line) (*gateway.Rehearsal, error)
}

// A Site has the contents of each file by its path, with slashes.
type Site map[string][]byte

// A page is one file in each language's folder.
type page struct {
	File, Icon, Tab, About string
	// template is the site's own, or else the one of views that has the page's scripts.
	template string
	// Live is set if the engine draws it, here and again in the browser.
	Live bool
}

const home, simulator = "index.html", "simulator.html"

var pages = []page{
	{File: home, template: "home"},
	{engine.Workbench, "wrench", msg("Workbench"), msg("Build a device by ticking its parts, and see which recipes it can cook and why it refuses others."), "workbench-device", true},
	{engine.Envelope, "chart", msg("Envelopes"), msg("Each way of cooking has its band of temperature. Drag a trace, and see when it leaves the band."), "workbench-envelope", true},
	{engine.SMS, "message", msg("SMS"), msg("See how food that is left over reaches a food bank, with nothing but a plain phone."), "sms", true},
	{simulator, "flask", msg("Simulator"), msg("Watch a kitchen that exists only as numbers cook, break and protect itself."), "simulator", false},
}

// msg marks a text that is translated later, for the test that finds them all.
func msg(text string) string { return text }

// A frame is what the layout needs.
type frame struct {
	page
	Title string
	// Root leads from the page to the top of the site.
	Root  string
	Tabs  []page
	Drawn template.HTML
	Data  any
}

type builder struct {
	Config
	static assets.Set
	live   *engine.Pages
	trials []trial
}

// Build makes every file, and writes none.
func Build(ctx context.Context, config Config) (Site, error) {
	b := &builder{Config: config, static: assets.With(staticFiles, "")}
	if err := b.stock(); err != nil {
		return nil, err
	}
	if err := b.runTrials(ctx); err != nil {
		return nil, err
	}
	site := Site{}
	for name, asset := range b.static {
		site["static/"+name] = asset.Data
	}
	texts := views.TextsWith(files, engine.Files)
	for folder, lang := range map[string]language.Tag{"": language.English, "ar/": language.Arabic} {
		for _, p := range pages {
			html, err := b.draw(ctx, &views.Locale{Tag: lang, Texts: texts}, p)
			if err != nil {
				return nil, err
			}
			site[folder+p.File] = html
		}
	}
	return site, ctx.Err()
}

// stock gives the bundled documents to the engine here, and to the one in the browser.
func (b *builder) stock() (err error) {
	filesOf := func(shelf *cookbook.Shelf) (all []engine.File) {
		for _, entry := range shelf.Entries() {
			all = append(all, engine.File{Name: entry.Name, Text: string(entry.Doc.Bytes())})
		}
		return all
	}
	stock := engine.Stock{Recipes: filesOf(cookbook.Recipes()), Devices: filesOf(cookbook.Devices())}
	data, err := json.Marshal(stock)
	if err != nil {
		return err
	}
	b.static["kitchen.json"] = assets.Of(data)
	names, _ := fs.Glob(module.Files, "*") // embedded files cannot fail
	for _, name := range names {
		data, _ := module.Files.ReadFile(name)
		b.static[name] = assets.Of(data)
	}
	b.live, err = engine.Open(stock, func() time.Time { return b.Now })
	return err
}

func (b *builder) draw(ctx context.Context, l *views.Locale, p page) (_ []byte, err error) {
	f := frame{page: p, Title: l.T(p.Tab), Tabs: pages[1:]}
	if l.IsArabic() {
		f.Root = "../"
	}
	if p.Live {
		drawing, err := b.live.Draw(engine.Request{Page: p.File, Lang: l.Tag.String()})
		if err != nil {
			return nil, err
		}
		f.Title, f.Drawn = drawing.Title, drawing.HTML
	}
	switch p.File {
	case engine.SMS:
		f.Data, err = b.converse(ctx, l)
	case simulator:
		f.Data = b.stories(l)
	}
	if err != nil {
		return nil, err
	}
	t, err := l.Parse(p.template, files, template.FuncMap{"static": func(name string) (string, error) {
		address, err := b.static.Address(name)
		return f.Root + address, err
	}})
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = t.Execute(&html, f)
	return html.Bytes(), err
}

// A conversation takes one offer from the shop to the plate.
type conversation struct {
	*gateway.Rehearsal
	// Fresh is no line's index, since nobody has just sent one.
	Fresh int
	Hints []string
}

func (b *builder) converse(ctx context.Context, l *views.Locale) (c conversation, err error) {
	const longest = 8
	c.Fresh = -1
	for script := []gateway.Line{}; len(script) < longest; script = append(script, *c.Next) {
		if c.Rehearsal, err = b.Rehearse(ctx, b.Now, l.Tag.String(), script); err != nil || c.Next == nil {
			break
		}
		c.Hints = append(c.Hints, l.T(views.SMSHint(c.Next.Text)))
	}
	return c, err
}
