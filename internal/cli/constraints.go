package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

type constraintsFlags struct {
	constraint.Request
	role                  string
	now                   nowFlag
	acceptSecrets, asJSON bool
}

func newConstraintsCommand(e *env) *cobra.Command {
	var f constraintsFlags
	cmd := &cobra.Command{
		Use:   "constraints FILE --role ROLE",
		Short: "Work out what an outsider may be told of a household",
		Long: `Work out what an outsider may be told of the facets in a file, and store nothing.

FILE is a household's context, an object with facets and consents, or a list of
facets. The result is for the household: it also says what is withheld, and
which secret types the constraints would name. --release prints only what may be
sent. The result is JSON unless it goes to a terminal.

Facets with no source and no object for a value only name types. For those, the
constraints come without values.`,
		Example: `  cookwala constraints home.json --role grocer
  cookwala constraints home.json --role delivery --release --accept-secret-types`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if f.Role, err = facet.ParseRole(f.role); err != nil {
				return usageErrorf("--role: %w", err)
			}
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			f.Now = f.now.Time()
			return e.constraints(doc, &f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.role, "role", "", "the recipient's `role`: "+strings.Trim(fmt.Sprint(facet.Grocer.Values()), "[]"))
	flags.StringVar(&f.Recipient, "recipient", "", "the recipient's `id`, for grants that name one")
	flags.StringVar(&f.Purpose, "purpose", "", "count only the grants for this `purpose`; --release discloses nothing without it")
	flags.BoolVar(&f.Sending, "release", false, "print only what may be sent")
	flags.BoolVar(&f.acceptSecrets, "accept-secret-types", false, "release constraints even if they name a secret type")
	flags.Var(&f.now, "now", "the `time` to judge freshness and consent at")
	flags.BoolVar(&f.asJSON, "json", false, "print {constraints, disclosed, withheld}")
	return cmd
}

func (e *env) constraints(doc *document.Document, f *constraintsFlags) error {
	loose, err := constraint.ReadLoose(doc)
	if err != nil {
		return err
	}
	if loose.NamesOnly() && !f.Sending {
		return e.printJSON(constraint.Decide(loose.Facets, loose.Consents, f.Request))
	}
	view, err := loose.Derive(f.Request)
	if flaw, ok := errors.AsType[*facet.Flaw](err); ok {
		if doc.At("/facets") == nil {
			flaw.Pointer = strings.TrimPrefix(flaw.Pointer, "/facets")
		}
		return flaw.In(doc)
	} else if err != nil {
		return err
	}

	if f.Sending {
		if len(view.Warnings) > 0 && !f.acceptSecrets {
			return fmt.Errorf("%sNothing is released. Add --accept-secret-types, or give those facets \"x-hub-held-back\": true", secretsText(view))
		}
		return e.printJSON(view.Release())
	}
	if f.asJSON || !e.stdoutIsTerminal() {
		return e.printJSON(view)
	}
	_, err = io.WriteString(e.stdout, viewText(view))
	return err
}

func viewText(view *constraint.View) string {
	var told, kept table
	told.row("TOLD\tVALUE")
	for _, c := range view.Constraints {
		told.printableRow(string(c.Type), oneLine(c.Value))
	}
	for _, d := range view.Disclosures {
		told.printableRow(d.Type, oneLine(d.Disclosure.Value))
	}
	kept.row("KEPT AT HOME\tWHY")
	for _, w := range view.Withheld {
		kept.printableRow(w.Type, cmp.Or(string(w.Detail), string(w.Reason)))
	}
	return told.String() + "\n" + kept.String() + "\n" + secretsText(view)
}

func secretsText(view *constraint.View) (text string) {
	for _, w := range view.Warnings {
		text += fmt.Sprintf("The secret type %s would be named in %s.\n", document.Printable(w.Type), document.Printable(strings.Trim(fmt.Sprint(w.NamedIn), "[]")))
	}
	return text
}
