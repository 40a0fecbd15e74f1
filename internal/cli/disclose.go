package cli

import (
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/trust"
)

func newDiscloseCommand(e *env) *cobra.Command {
	var (
		reveal []string
		output string
	)
	cmd := &cobra.Command{
		Use:   "disclose FILE",
		Short: "Copy a signed document with only some concealed values shown",
		Long: `Copy a signed document with only some of its concealed values shown.

FILE is the copy that 'cookwala sign --keep' saved, or one disclosed from it. The
new copy has the values named by --reveal and digests of the rest, and the
signature still verifies.`,
		Example: "  cookwala disclose mine.json --reveal /x-diet -o for-the-cook.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if output != "-" && isSamePath(args[0], output) {
				return usageErrorf("writing over %s would lose the values left out; choose another name", output)
			}
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			if doc, err = trust.Disclose(doc, reveal...); err != nil {
				return err
			}
			return e.writeDocument(output, doc)
		},
	}
	cmd.Flags().StringArrayVar(&reveal, "reveal", nil, "show the value at this JSON `pointer`; repeatable")
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to this `file`, or - for standard output")
	return cmd
}
