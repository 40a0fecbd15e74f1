package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

func newSMSCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "sms TEXT",
		Short: "Parse a food rescue text message",
		Long: `Parse a food rescue text message, and store nothing.

TEXT is one of OFFER, FARM, CLAIM, HAND, DIST, MENU, CANCEL and HELP with its
words; - is standard input. The result is JSON unless it goes to a terminal.
What a gateway would refuse, and a corrected example, go to standard error.

The exit code is 1 if the text cannot be read.`,
		Example: `  cookwala sms 'OFFER 36KG YOGURT C T4 UB0511'
  cookwala sms 'HAND A7K 30 REJ 6 PACK T4.4'`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			text := strings.Join(args, " ")
			if text == "-" {
				data, err := io.ReadAll(io.LimitReader(e.stdin, utf8.UTFMax*sms.MaxLength+1))
				if err != nil {
					return err
				}
				text = string(data)
			}
			m := sms.Parse(text)
			show := e.printMembers
			if asJSON || !e.stdoutIsTerminal() {
				show = e.printJSON
			}
			if err := show(m); err != nil {
				return err
			}
			if m.Mistake != nil && m.Mistake.Fault == sms.TooLong {
				fmt.Fprintf(e.stderr, "The text is over the limit of %d characters.\n", sms.MaxLength)
			} else if m.Mistake != nil {
				fmt.Fprintf(e.stderr, "Check the %s. For example: %s\n", m.Mistake.Fault, document.Printable(m.Mistake.Example))
			}
			for _, check := range m.Findings("") {
				fmt.Fprintf(e.stderr, "A gateway would not list this offer: %s\n", check)
			}
			if !m.OK {
				return errRefused
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, command, ...} or {ok, error}")
	return cmd
}

// printMembers writes a small JSON object as a line for each member.
func (e *env) printMembers(v any) error {
	doc, err := document.Of("result", v)
	if err != nil {
		return err
	}
	var (
		rows table
		walk func(name string, value any)
	)
	walk = func(name string, value any) {
		members, ok := value.(map[string]any)
		if !ok {
			rows.row("%s\t%s", name, document.Printable(fmt.Sprint(value)))
		}
		for _, member := range slices.Sorted(maps.Keys(members)) {
			walk(strings.TrimSpace(name+" "+member), members[member])
		}
	}
	walk("", doc.Value())
	_, err = io.WriteString(e.stdout, rows.String())
	return err
}
