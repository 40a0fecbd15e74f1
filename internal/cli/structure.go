package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
)

func newStructureCommand(e *env) *cobra.Command {
	var (
		dataDir, output string
		asJSON, asTable bool
	)
	cmd := &cobra.Command{
		Use:   "structure RECIPE",
		Short: "Propose typed operations for a recipe's written steps",
		Long: `Propose typed operations for a recipe's written steps.

Rules read the English or Arabic text of a V0 recipe, and propose operations,
temperatures, end conditions and control points. What they cannot settle is
listed by step. The answer is a table on a terminal and JSON elsewhere.

A proposal is not a recipe, and no device runs it. To make the recipe V1, review
each step on its page in the hub's console.`,
		Example: `  cookwala structure lentil-soup
  cookwala import page.html | cookwala structure - --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "-" && sameFile(args[0], output) {
				return usageErrorf("-o names the recipe itself, which a proposal cannot replace")
			}
			doc, err := e.openRecipe(cmd.Context(), args[0], dataDir)
			if err != nil {
				return err
			}
			proposal, err := e.propose(doc)
			if err != nil {
				return err
			}
			if asTable || !asJSON && output == "-" && e.stdoutIsTerminal() {
				_, err = io.WriteString(e.stdout, proposalText(proposal))
				return err
			}
			if output == "-" {
				return e.printJSON(proposal)
			}
			data, err := document.Marshal(proposal)
			if err != nil {
				return err
			}
			return e.writeFile(output, data)
		},
	}
	dataFlag(cmd, &dataDir)
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the JSON to this `file`, or - for standard output")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {kind, recipe, recipeHash, lang, steps, open}")
	cmd.Flags().BoolVar(&asTable, "table", false, "print the table even if not on a terminal")
	cmd.MarkFlagsMutuallyExclusive("json", "table")
	cmd.MarkFlagsMutuallyExclusive("output", "table")
	return cmd
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (e *env) propose(doc *document.Document) (*structure.Proposal, error) {
	if err := e.reportErrors(conformance.ValidateAs(conformance.KindRecipe, doc).Problems); err != nil {
		return nil, err
	}
	review, err := structure.Begin(doc)
	if err != nil {
		problem := &document.Problem{File: doc.Name(), Severity: document.SeverityError, Message: err.Error(), Suggestion: "split the recipe"}
		if errors.Is(err, structure.ErrStructured) {
			problem.Suggestion = "structure is for V0 recipes; try cookwala dryrun"
		}
		return nil, problem
	}
	return review.Proposal()
}

func proposalText(p *structure.Proposal) string {
	var rows table
	var open strings.Builder
	list := func(where string, points []structure.OpenPoint) {
		for _, point := range points {
			if point.Blocks {
				point.Message += "; this has to be settled"
			}
			fmt.Fprintf(&open, "  %s: %s.\n", strings.TrimSuffix(where+", "+point.Action, ", "), document.Printable(point.Message))
		}
	}
	rows.row("STEP\tNODE\tOPERATION\tINPUTS\tTEMPERATURE\tDONE WHEN\tTIMEOUT\tCONTROL POINTS")
	for _, step := range p.Steps {
		if len(step.Operations) == 0 {
			rows.row("%d\t-\t-", step.Number)
		}
		for _, a := range step.Operations {
			heat := strings.ReplaceAll(a.Heat, "_", "-")
			if a.TempC != nil {
				heat = fmt.Sprintf("%g °C", *a.TempC)
			}
			var controls []string
			for _, c := range a.Controls {
				controls = append(controls, fmt.Sprintf("%s %g °C", cmp.Or(c.Ingredient, "core"), c.CoreC))
			}
			rows.printableRow(fmt.Sprint(step.Number), a.ID, short(a.Op), strings.Join(slices.Concat(a.From, a.Ingredients), ", "),
				heat, endText(&a.Action), briefly(a.Timeout), strings.Join(controls, ", "))
		}
		list(fmt.Sprintf("Step %d", step.Number), step.Open)
	}
	list("The recipe", p.Open)
	return rows.String() + "\nNot settled:\n" + open.String() +
		"\nThis is a proposal. To review it, open /recipes/" + p.Recipe + "/structure on a hub that has the recipe.\n"
}

func endText(a *structure.Action) string {
	parts := []string{strings.TrimSuffix(briefly(a.Time)+" to "+briefly(a.UpTo), " to "), strings.ReplaceAll(a.Cue[strings.LastIndexByte(a.Cue, '.')+1:], "_", " ")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// briefly writes PT1H30M as 1h30m.
func briefly(d document.Duration) string {
	return strings.ToLower(strings.NewReplacer("P", "", "T", "").Replace(string(d)))
}
