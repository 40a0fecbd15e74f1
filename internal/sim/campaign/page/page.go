// Package page draws a campaign's report as one self-contained HTML page. It
// runs no script and fetches nothing, so it can be mailed, filed or printed.
package page

import (
	_ "embed" // for the templates and the style sheet
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/cookwala/cookwala/internal/sim/campaign"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed figure.html
	figureHTML string
	//go:embed page.css
	pageCSS string
)

// Style is the style sheet, for other reports that are to look alike.
func Style() string { return pageCSS }

// The lists are bounded so that the page stays near a megabyte however badly a
// campaign goes. The JSON report has them whole.
const (
	mostUnsafe  = 200
	mostOthers  = 30
	mostRecipes = 40
)

// A view is a report arranged for the template.
type view struct {
	*campaign.Report
	Style                     template.CSS
	RecipeList                bounded[string]
	Groups, UndetectableKinds []group
	Rules                     []rule
	UnsafeList                bounded[card]
	UndetectableList          bounded[card]
	FalseStopList             bounded[card]
	Examples                  []card
}

// bounded is the start of a list, and how much of it is left out.
type bounded[T any] struct {
	Shown []T
	More  int
}

func first[T any](list []T, most int) bounded[T] {
	shown := min(len(list), most)
	return bounded[T]{list[:shown], len(list) - shown}
}

// Write writes the page.
func Write(w io.Writer, r *campaign.Report) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"count": count, "counted": counted, "share": share, "seconds": seconds, "clock": clock,
		"outcome": outcomeName, "outcomes": outcomes, "rule": ruleName,
		"words": func(command string) []string { return strings.Split(command, " ") },
	}).Parse(pageHTML + figureHTML)
	if err != nil {
		return fmt.Errorf("reading the page's template: %w", err)
	}
	v := view{
		Report: r, Style: template.CSS(pageCSS), RecipeList: first(r.Recipes, mostRecipes), Rules: rules,
		UnsafeList:       cards(r.UnsafeRuns, mostUnsafe),
		UndetectableList: cards(r.UndetectableRuns, mostOthers),
		FalseStopList:    cards(r.FalseStopRuns, mostOthers),
		Examples:         examples(r.Faults),
	}
	v.Groups, v.UndetectableKinds = groups(r.Faults)
	return t.Execute(w, v)
}
