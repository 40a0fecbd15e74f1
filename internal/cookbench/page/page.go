// Package page draws CookBench: an evening's timeline, which the console shows too,
// and a report as one self-contained HTML page that runs no script and fetches nothing.
package page

import (
	"cmp"
	_ "embed" // for the template and the style sheet
	"fmt"
	"html/template"
	"io"

	"github.com/cookwala/cookwala/internal/cookbench"
	campaign "github.com/cookwala/cookwala/internal/sim/campaign/page"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// mostFindings bounds the page however badly it goes. The JSON report has them all.
const mostFindings = 200

var english = Words{
	World: "World", Hub: "Hub", Kitchen: "Kitchen", Hands: "Hands", Broken: "A rule is broken.",
	Moment: func(m cookbench.Moment) string { return m.Text["en"] },
}

// Write writes a report.
func Write(w io.Writer, r *cookbench.Report) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"clock": clock, "english": cookbench.English,
		"replay": func(row cookbench.Row) string { return cookbench.Replay(cmp.Or(row.Source, row.Name), r.FirstSeed) },
		"timeline": func(name, recovery string, t cookbench.Tally) (template.HTML, error) {
			return Timeline(name+"."+recovery, t.Results[0], english)
		},
	}).Parse(pageHTML)
	if err != nil {
		return fmt.Errorf("reading the page's template: %w", err)
	}
	findings := r.Findings()
	shown := min(len(findings), mostFindings)
	return t.Execute(w, struct {
		*cookbench.Report
		Style    template.CSS
		Shown    []cookbench.Finding
		More     int
		LastSeed uint64
	}{r, template.CSS(campaign.Style() + pageCSS + TimelineCSS), findings[:shown], len(findings) - shown, r.FirstSeed + uint64(r.Seeds-1)})
}
