package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/importer"
	"github.com/cookwala/cookwala/internal/cookbook/importer/fetch"
)

type importFlags struct {
	lang, id, output, dataDir string
	servings                  floatFlag
	save                      bool
}

func newImportCommand(e *env) *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import FILE|URL|-",
		Short: "Read a recipe from a web page, Cooklang, Mealie or Tandoor",
		Long: `Read a recipe in another format, and print it as a V0 Cookwala recipe.

The format is told from the content: schema.org Recipe as JSON-LD or in a web
page, Cooklang, Mealie JSON or Tandoor JSON. A Cookwala recipe passes through.
The wording and every step are kept. What could not be read is marked in the
recipe and listed on standard error. Nothing is stored without --save.`,
		Example: `  cookwala import saved-page.html -o stew.cookwala.json
  cookwala import --save https://example.org/lentil-stew`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := f.options(cmd)
			if err != nil {
				return err
			}
			name, result, err := e.importRecipe(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			for _, warning := range importWarnings(result) {
				fmt.Fprintln(e.stderr, document.Printable(name+": warning: "+warning))
			}
			if f.save {
				if result, err = e.saveImported(cmd.Context(), result, &f); err != nil {
					return err
				}
			}
			return e.writeDocument(f.output, result.Doc)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.lang, "lang", "", "the `language` that the recipe is in (default: what it says, or its script)")
	flags.StringVar(&f.id, "id", "", "the recipe's `id` (default: made from its name)")
	flags.Var(&f.servings, "servings", "how many the amounts are for, as written; nothing is scaled")
	flags.BoolVar(&f.save, "save", false, "add it to your own recipes too")
	flags.StringVarP(&f.output, "output", "o", "-", "write to this `file`, or - for standard output")
	dataFlag(cmd, &f.dataDir)
	return cmd
}

func (f *importFlags) options(cmd *cobra.Command) (importer.Options, error) {
	o := importer.Options{ID: f.id, Servings: float64(f.servings)}
	if lang, ok := draft.ParseLanguage(f.lang); ok {
		o.Lang = lang
	}
	switch {
	case f.lang != "" && o.Lang == "":
		return o, usageErrorf("--lang %q is not a language such as en or ar", f.lang)
	case f.id != "" && !skeletonName.MatchString(f.id):
		return o, usageErrorf("--id %q is not 2 to 64 lower-case letters, digits and hyphens, such as lentil-stew", f.id)
	case cmd.Flags().Changed("servings") && (o.Servings <= 0 || o.Servings > draft.MostServings):
		return o, usageErrorf("--servings has to be above 0 and at most %d", draft.MostServings)
	}
	return o, nil
}

// importRecipe also returns the name to use for the input in messages.
func (e *env) importRecipe(ctx context.Context, arg string, o importer.Options) (name string, result *importer.Result, err error) {
	if strings.Contains(arg, "://") {
		name = "the address"
		if u, err := url.Parse(arg); err == nil {
			name = u.Redacted()
		}
		page, err := fetch.Get(ctx, arg, importer.LargestInput+1, nil)
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w; you can save the page in a browser and import that file", name, err)
		}
		o.URL, o.MediaType = page.URL, page.MediaType
		result, err = importer.Read(bytes.NewReader(page.Body), o)
		return name, result, about(name, err)
	}
	name, input, err := e.input(arg)
	if err != nil {
		return "", nil, err
	}
	defer input.Close()
	if arg != "-" {
		o.File = arg
	}
	result, err = importer.Read(input, o)
	return name, result, about(name, err)
}

func about(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

func importWarnings(result *importer.Result) (warnings []string) {
	r := result.Recipe
	add := func(applies bool, format string, args ...any) {
		if applies {
			warnings = append(warnings, fmt.Sprintf(format, args...))
		}
	}
	add(result.Others > 0, "it has %d recipes, and only the first was read", result.Others+1)
	add(result.GuessedCharset != "", "the text is not UTF-8, and was read as %s; check its letters", result.GuessedCharset)
	add(result.GuessedLang != "", "the language is not stated, and was taken for %q; --lang sets it", result.GuessedLang)
	add(draft.YieldIsUnstated(r), "the servings are not stated, so the whole dish counts as 1; --servings sets them")
	for _, i := range r.Ingredients {
		for _, written := range i.Display {
			add(draft.AmountIsUnread(&i) && !i.ToTaste, "no amount was read in %q, so it will not be scaled", document.Clip(written, 80))
		}
	}
	add(result.Format != importer.Cookwala, "the allergens are suggested from the ingredients' names, and are unreviewed")
	return warnings
}

func (e *env) saveImported(ctx context.Context, result *importer.Result, f *importFlags) (*importer.Result, error) {
	id := result.Recipe.ID
	err := e.withLibrary(ctx, f.dataDir, true, func(l *cookbook.Library) (err error) {
		if f.id != "" {
			return l.Save(ctx, result.Doc)
		}
		result, err = result.Save(ctx, l)
		return err
	})
	switch {
	case errors.Is(err, cookbook.ErrTaken):
		return nil, fmt.Errorf("%s was not saved: %w; choose another with --id", id, err)
	case err != nil:
		return nil, fmt.Errorf("%s was not saved: %w", id, err)
	}
	fmt.Fprintf(e.stderr, "Saved as %s.\n", result.Recipe.ID)
	return result, nil
}
