package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

func newGetCommand(e *env) *cobra.Command {
	var (
		lang, recipesDir, dataDir string
		servings                  floatFlag
		asJSON                    bool
	)
	cmd := &cobra.Command{
		Use:   "get ID",
		Short: "Print a recipe for a person to read",
		Long: `Print a recipe for a person to read: one of your own, a bundled one or a file.

What the recipe lacks in the language asked for is given in English, or else in
whatever language it has.`,
		Example: `  cookwala get tomato-soup --servings 7 --lang ar
  cookwala get tomato-soup --json > soup.cookwala.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("servings") && servings <= 0 {
				return usageErrorf("--servings must be above 0")
			}
			if err := checkLang(lang); err != nil {
				return err
			}
			doc, err := e.openRecipeAmong(cmd.Context(), args[0], recipesDir, dataDir)
			if err != nil {
				return err
			}
			if err := conformance.ValidateAs(conformance.KindRecipe, doc).Err(); err != nil {
				return err
			}
			if asJSON {
				return e.writeDocument("-", doc)
			}
			r, err := recipe.Decode(doc)
			if err != nil {
				return err
			}
			page := &recipePage{Recipe: r, lang: lang}
			if err := page.write(cmp.Or(float64(servings), r.Yield.Servings)); err != nil {
				return err
			}
			_, err = io.WriteString(e.stdout, page.text.String())
			return err
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "en", "the `language` of the recipe's text")
	cmd.Flags().Var(&servings, "servings", "how many to scale the ingredients for (default: the recipe's yield)")
	cmd.Flags().StringVar(&recipesDir, "recipes", "", recipesUsage)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the document as it is")
	cmd.MarkFlagsMutuallyExclusive("json", "servings")
	dataFlag(cmd, &dataDir)
	return cmd
}

// A recipePage is a recipe being written out as text.
type recipePage struct {
	*recipe.Recipe
	lang string
	text strings.Builder
}

// line keeps a recipe's own line breaks from passing for our headings.
func (p *recipePage) line(format string, args ...any) {
	p.text.WriteString(document.Printable(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " ")) + "\n")
}

func (p *recipePage) heading(title string) { p.text.WriteString("\n" + title + "\n") }

func (p *recipePage) pick(texts map[string]string) string { return ingredient.Pick(texts, p.lang).Text }

func (p *recipePage) write(servings float64) error {
	lines, err := ingredient.Lines(p.Recipe, servings, p.lang)
	if err != nil {
		return err
	}
	p.line("%s", cmp.Or(p.pick(p.Dish.Names), p.ID))
	p.line("Allergens: %s", allergensText(p.Recipe))
	if p.Verification.Level == recipe.V0 {
		p.line("Level: V0, not machine-verified")
	} else {
		p.line("Level: %s", p.Verification.Level)
	}
	p.line("Servings: %v", servings)
	if intro := p.pick(cookbook.Intros(p.Recipe)); intro != "" {
		p.line("")
		p.line("%s", intro)
	}
	p.heading("Ingredients")
	for _, line := range lines {
		p.line("  - %s", p.ingredient(line))
	}
	p.heading("Steps")
	if servings != p.Yield.Servings {
		p.line("  Amounts and times in the steps are for %v servings.", p.Yield.Servings)
	}
	p.steps()
	p.storage()
	p.line("")
	if p.Source != nil {
		p.line("Source: %s", strings.TrimSpace(p.Source.Name+" "+p.Source.URL))
	}
	p.line("Licence: %s", p.License)
	return nil
}

func (p *recipePage) ingredient(line ingredient.Line) string {
	text := line.Food.Text
	if line.Amount.Text != "" {
		text += ": " + line.Amount.Text
	}
	for _, mark := range []struct {
		set   bool
		words string
	}{
		{line.ToTaste, "to taste"},
		{line.Optional, "optional"},
		{line.Unscaled, "not scaled"},
		{line.Original.Text != "", fmt.Sprintf("as written for %v: %s", p.Yield.Servings, line.Original.Text)},
	} {
		if mark.set {
			text += " [" + mark.words + "]"
		}
	}
	return text
}

func (p *recipePage) steps() {
	points := map[string][]*recipe.CCP{}
	for i, point := range p.Safety.CCPs {
		points[point.Node] = append(points[point.Node], &p.Safety.CCPs[i])
	}
	takes := cookbook.Takes(p.Recipe)
	for n, move := range p.Flow() {
		node := &p.Process.Nodes[move.Node]
		p.line("%3d. %s", n+1, cmp.Or(p.pick(draft.StepTexts(p.Recipe, node)), p.pick(node.Notes), p.action(node, takes[move.Node])))
		for _, point := range points[node.ID] {
			p.line("     Control point: %s", cookbook.LimitProse(point))
			p.line("     If not: %s", point.Corrective)
		}
	}
}

// action stands in for a step's missing text.
func (p *recipePage) action(node *recipe.Node, takes []*recipe.Ingredient) string {
	text, separator := short(node.Op), ": "
	if op, ok := recipe.LookupOperation(node.Op); ok {
		text = op.Label
	}
	for _, item := range takes {
		text, separator = text+separator+p.pick(ingredient.Names(item)), ", "
	}
	return text
}

func (p *recipePage) storage() {
	var facts []string
	for _, fact := range []struct {
		value  *float64
		format string
	}{{p.Storage.FridgeDays, "Days in the fridge: %v"}, {p.Storage.FreezerDays, "Days in the freezer: %v"}, {p.Storage.Reheat.MinCoreC, "Reheat to at least %v °C in the middle"}} {
		if fact.value != nil {
			facts = append(facts, fmt.Sprintf(fact.format, *fact.value))
		}
	}
	if facts != nil {
		p.heading("Storage")
	}
	for _, fact := range facts {
		p.line("  %s", fact)
	}
}
