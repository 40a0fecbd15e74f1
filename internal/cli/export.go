package cli

import (
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/importer"
	"github.com/cookwala/cookwala/recipe"
)

func newExportCommand(e *env) *cobra.Command {
	return group("export", "Write a recipe as Cooklang or schema.org JSON-LD, or a log for LeRobot or OpenTelemetry",
		newExportRecipeCommand(e, "cooklang", "Cooklang"), newExportRecipeCommand(e, "schema-org", "schema.org JSON-LD"),
		newExportLeRobotCommand(e), newExportOTelCommand(e))
}

func newExportRecipeCommand(e *env, format, title string) *cobra.Command {
	var lang, output, dataDir string
	exporter := importer.Exporters[format]
	cmd := &cobra.Command{
		Use:   format + " RECIPE",
		Short: "Write a recipe as " + title,
		Long: `Write a recipe's name, ingredients and steps as ` + title + `.

RECIPE is a path, - for standard input, or the name of one of your own or the
bundled recipes. The format has no place for operations, limits or control
points, so the result is for people and not for devices.`,
		Example: "  cookwala export " + format + " tomato-soup --lang ar -o soup" + exporter.Extension,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkLang(lang); err != nil {
				return err
			}
			doc, err := e.openRecipe(cmd.Context(), args[0], dataDir)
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
	return cmd
}
