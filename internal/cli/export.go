package cli

import (
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/importer"
	"github.com/cookwala/cookwala/recipe"
)

func newExportCommand(e *env) *cobra.Command {
	var lang, output, dataDir string
	cmd := &cobra.Command{
		Use:   "export cooklang|schema-org RECIPE",
		Short: "Write a recipe as Cooklang or schema.org JSON-LD, or a log for LeRobot or OpenTelemetry",
		Long: `Write a recipe's name, ingredients and steps as Cooklang or schema.org JSON-LD.

RECIPE is a path, - for standard input, or the name of one of your own or the
bundled recipes. Neither format has a place for operations, limits or control
points, so the result is for people and not for devices.`,
		Example: `  cookwala export cooklang tomato-soup -o soup.cook
  cookwala export schema-org tomato-soup --lang ar`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			exporter, known := importer.Exporters[args[0]]
			if !known {
				return usageErrorf("%q is not a format: give cooklang or schema-org for a recipe, or lerobot or otel for a log", args[0])
			}
			if err := checkLang(lang); err != nil {
				return err
			}
			doc, err := e.openRecipe(cmd.Context(), args[1], dataDir)
			if err != nil {
				return err
			}
			if err := conformance.ValidateAs(conformance.KindRecipe, doc).Err(); err != nil {
				return err
			}
			r, err := recipe.Decode(doc)
			if err != nil {
				return err
			}
			data, err := exporter.Write(draft.Of(r, lang))
			switch {
			case err != nil:
				return err
			case output != "-":
				return e.writeFile(output, data)
			case e.stdoutIsTerminal():
				data = []byte(printableLines(string(data)))
			}
			_, err = e.stdout.Write(data)
			return err
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "en", "the `language` to write, if the recipe has it")
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to this `file`, or - for standard output")
	dataFlag(cmd, &dataDir)
	cmd.AddCommand(newExportLeRobotCommand(e), newExportOTelCommand(e))
	return cmd
}
