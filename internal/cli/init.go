package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
)

// skeletonName is what can serve both as a recipe's id and as a file's name.
var skeletonName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,63}$`)

func newInitCommand(e *env) *cobra.Command {
	var (
		asDevice, asJSON bool
		output           string
	)
	cmd := &cobra.Command{
		Use:   "init NAME",
		Short: "Start a new recipe or device manifest",
		Long: `Write a small, valid recipe to NAME.cookwala.json, for you to turn into your own.
With --device, write a device's manifest to NAME.json.

NAME is 2 to 64 lower-case letters, digits and hyphens. A file that exists is
never overwritten.`,
		Example: `  cookwala init lentil-stew
  cookwala init --device my-hob`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name := strings.TrimSuffix(strings.TrimSuffix(args[0], conformance.RecipeSuffix), ".json")
			if !skeletonName.MatchString(name) {
				return usageErrorf("the name %q is not 2 to 64 lower-case letters, digits and hyphens, such as lentil-stew (--output takes a path)", name)
			}
			var skeleton any = recipeSkeleton(name)
			kind, path := conformance.KindRecipe, cmp.Or(output, name+conformance.RecipeSuffix)
			if asDevice {
				skeleton, kind, path = deviceSkeleton(name), conformance.KindCapabilities, cmp.Or(output, name+".json")
			}
			if path == "-" {
				return e.printJSON(skeleton)
			}
			if err := createDocument(path, skeleton); err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(map[string]string{"file": validUTF8(path), "kind": string(kind)})
			}
			_, err := fmt.Fprintf(e.stdout, "Wrote %[1]s. Edit it, then run: cookwala validate %[1]s\n", document.Printable(path))
			return err
		},
	}
	cmd.Flags().BoolVar(&asDevice, "device", false, "start a device's manifest instead of a recipe")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {file, kind}")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, or - for standard output")
	return cmd
}

// createDocument writes v to a file that must not exist yet.
func createDocument(path string, v any) error {
	data, err := document.Marshal(v)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return &document.Problem{File: path, Severity: document.SeverityError, Message: "exists already", Suggestion: "choose another name"}
	}
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path)) // half a file would block the next try
	}
	return nil
}
