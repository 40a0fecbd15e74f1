package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/playbook"
)

const unreviewed = "\nA language model wrote this advice, and nobody has reviewed it.\n"

func newPlaybookCommand(e *env) *cobra.Command {
	var (
		lang   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "playbook [INCIDENT]",
		Short:   "Say what can be done when cooking goes wrong",
		Long:    "List the incidents that have a playbook, or show one's options with their conditions, the best first.",
		Example: "  cookwala playbook\n  cookwala playbook too_salty --lang ar",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if lang != "en" && lang != "ar" {
				return usageErrorf("--lang %.20q: the playbooks are in en and ar", lang)
			}
			shown, rows := *playbook.Bundled(), table{"INCIDENT\tPLAYBOOK"}
			var names []string
			for _, p := range shown.Playbooks {
				for _, incident := range p.Incidents {
					names = append(names, strings.TrimPrefix(incident, playbook.Prefix))
					rows.printableRow(names[len(names)-1], p.Title[lang])
				}
			}
			text := rows.String()
			if len(args) == 1 {
				name := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.TrimPrefix(strings.ToLower(args[0]), playbook.Prefix))
				p := shown.For(playbook.Prefix + name)
				if near, ok := document.Nearest(name, names); p == nil && ok {
					return fmt.Errorf("there is no playbook for %.80q; did you mean %s?", args[0], near)
				} else if p == nil {
					return fmt.Errorf("there is no playbook for %.80q; 'cookwala playbook' lists them", args[0])
				}
				shown.Playbooks, text = []playbook.Playbook{*p}, playbookText(p, lang)
			}
			if asJSON {
				return e.printJSON(shown)
			}
			_, err := io.WriteString(e.stdout, text+unreviewed)
			return err
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "en", "the `language`: en or ar")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {writtenBy, reviewed, playbooks}")
	return cmd
}

func playbookText(p *playbook.Playbook, lang string) string {
	var b strings.Builder
	fmt.Fprintln(&b, p.Title[lang])
	for _, o := range p.Options {
		fmt.Fprintf(&b, "\n%s (%s)\n", o.Title[lang], o.Kind)
		if o.Ops != nil {
			fmt.Fprintf(&b, "  Only in: %s\n", strings.ReplaceAll(strings.Join(o.Ops, ", "), "cw.op.", ""))
		}
		if o.MostWarmMinutes > 0 {
			fmt.Fprintf(&b, "  Only if it is known to have been between 5 and 60 °C for at most %g minutes\n", o.MostWarmMinutes)
		}
		if o.Adds != nil {
			fmt.Fprintf(&b, "  Only if everyone may have: %s\n", strings.Join(o.Adds, ", "))
		}
		for i, step := range o.Steps {
			fmt.Fprintf(&b, "  %d. %s\n", i+1, step[lang])
		}
	}
	return b.String()
}
