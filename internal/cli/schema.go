package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

func newSchemaCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "schema [KIND]",
		Short: "Print the JSON Schema for a kind of document",
		Long: `Print the JSON Schema for a kind of document, or without KIND list the kinds.

Each schema is complete in itself, so an editor can use it offline. It covers a
document's shape; validate also applies the rules that no schema can state.`,
		Example: `  cookwala schema
  cookwala schema recipe > recipe.schema.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return e.printKinds(asJSON)
			}
			kind, err := conformance.ParseKind(args[0])
			if err != nil {
				return usageError{err}
			}
			source, err := schema.Source(string(kind))
			if err != nil {
				return err
			}
			_, err = e.stdout.Write(source)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list of kinds as an array")
	return cmd
}

func (e *env) printKinds(asJSON bool) error {
	if asJSON {
		return e.printJSON(conformance.Kinds())
	}
	for _, kind := range conformance.Kinds() {
		if _, err := fmt.Fprintln(e.stdout, kind); err != nil {
			return err
		}
	}
	return nil
}
