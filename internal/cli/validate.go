package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// A validation is the outcome of the validate command.
type validation struct {
	OK      bool          `json:"ok"`
	Valid   int           `json:"valid"`
	Invalid int           `json:"invalid"`
	Skipped int           `json:"skipped"`
	Files   []fileVerdict `json:"files"`
}

type fileVerdict struct {
	File     string             `json:"file"`
	Kind     conformance.Kind   `json:"kind,omitzero"`
	Status   string             `json:"status"`
	Reason   string             `json:"reason,omitzero"` // for skipping it
	Problems []document.Problem `json:"problems"`
}

const (
	statusValid   = "valid"
	statusInvalid = "invalid"
	statusSkipped = "skipped"
)

func newValidateCommand(e *env) *cobra.Command {
	var (
		asJSON   bool
		kindName string
	)
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Check documents against the standard",
		Long: `Check documents against the standard, and list every problem.

A PATH is a file, a folder, - for standard input, or the name of a bundled recipe
or device. In a folder every .json file is read, at any depth, except those with
hidden names; one of a kind that this version cannot check is reported as skipped.

The exit code is 1 if any document is invalid, or if none was checked. Warnings
do not change it. Hashes and signatures are not verified.`,
		Example: `  cookwala validate soup.cookwala.json
  cookwala validate --json recipes/ robot.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			v := validator{env: e, check: conformance.Validate}
			if cmd.Flags().Changed("kind") {
				kind, err := conformance.ParseKind(kindName)
				if err != nil {
					return usageError{err}
				}
				v.check = func(doc *document.Document) conformance.Report { return conformance.ValidateAs(kind, doc) }
			}
			for _, arg := range args {
				v.validatePath(arg)
			}
			v.OK = v.Invalid == 0 && v.Valid > 0

			var err error
			if asJSON {
				err = e.printJSON(v.validation)
			} else {
				_, err = fmt.Fprint(e.stdout, v.text())
			}
			switch {
			case err != nil || v.OK:
				return err
			case v.Invalid == 0:
				return errors.New("found no document that this version can check")
			}
			return errRefused
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, valid, invalid, skipped, files: [{file, kind, status, problems}]}")
	cmd.Flags().StringVar(&kindName, "kind", "", "check every document as this `kind`, such as recipe (default: work it out)")
	return cmd
}

// A validator adds one verdict after another to a validation.
type validator struct {
	validation
	env   *env
	check func(*document.Document) conformance.Report
}

func (v *validator) validatePath(arg string) {
	info, err := os.Stat(arg)
	switch {
	case arg != "-" && err == nil && info.IsDir():
		v.validateFolder(arg)
	case arg != "-" && errors.Is(err, fs.ErrNotExist):
		v.validateBundled(arg)
	default:
		v.validateFile(arg, false)
	}
}

func (v *validator) validateBundled(name string) {
	doc, ok := cookbook.Recipe(name)
	if !ok {
		doc, ok = cookbook.Device(name)
	}
	if ok {
		v.add(name, v.check(doc))
		return
	}
	missing := &document.Problem{File: name, Severity: document.SeverityError, Message: "no such file, folder, bundled recipe or bundled device"}
	if near, ok := document.Nearest(name, slices.Concat(cookbook.RecipeNames(), cookbook.DeviceNames())); ok {
		missing.Suggestion = fmt.Sprintf("did you mean %q?", near)
	}
	v.addFailure(name, missing)
}

func (v *validator) validateFolder(dir string) {
	// The separator makes the walk enter dir even if it is a symbolic link. The
	// walk cannot fail, as every error becomes a verdict.
	root := filepath.Clean(dir) + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			v.addFailure(path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && strings.EqualFold(filepath.Ext(path), ".json") && !isSpecial(path):
			v.validateFile(path, true)
		}
		return nil
	})
}

// isSpecial reports whether path is a folder, or something like a pipe, which
// could keep a reader waiting for ever.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// validateFile lets a file of an unknown kind be skipped only if it was come
// across. One that was asked for by name fails.
func (v *validator) validateFile(path string, maySkip bool) {
	doc, err := v.env.open(path)
	if err != nil {
		v.addFailure(path, err)
		return
	}
	report := v.check(doc)
	if report.Kind == "" && maySkip {
		v.Skipped++
		v.Files = append(v.Files, fileVerdict{File: validUTF8(path), Status: statusSkipped, Reason: report.Problems[0].Message})
		return
	}
	v.add(doc.Name(), report)
}

// addFailure records a file that could not be read or parsed.
func (v *validator) addFailure(path string, err error) {
	problem, ok := errors.AsType[*document.Problem](err)
	if !ok {
		problem = &document.Problem{File: path, Severity: document.SeverityError, Message: validUTF8(err.Error())}
	}
	v.add(problem.File, conformance.Report{Problems: []document.Problem{*problem}})
}

func (v *validator) add(name string, report conformance.Report) {
	verdict := fileVerdict{File: validUTF8(name), Kind: report.Kind, Status: statusValid, Problems: report.Problems}
	for i := range verdict.Problems {
		verdict.Problems[i].File = verdict.File
	}
	if report.OK() {
		v.Valid++
	} else {
		v.Invalid++
		verdict.Status = statusInvalid
	}
	v.Files = append(v.Files, verdict)
}

// validUTF8 makes a file's name fit for JSON: the name may be any bytes.
func validUTF8(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func (v validation) text() string {
	var b strings.Builder
	for _, file := range v.Files {
		for _, p := range file.Problems {
			if p.Severity == document.SeverityWarning {
				p.Message = "warning: " + p.Message
			}
			fmt.Fprintln(&b, p.Error())
		}
		fmt.Fprintln(&b, document.Printable(file.summary()))
	}
	if len(v.Files) > 1 {
		fmt.Fprintf(&b, "\n%d valid, %d invalid, %d skipped\n", v.Valid, v.Invalid, v.Skipped)
	}
	return b.String()
}

func (f fileVerdict) summary() string {
	line := f.File + ": " + f.Status
	switch {
	case f.Reason != "":
		return line + ": " + f.Reason
	case f.Kind != "":
		line += " " + string(f.Kind)
	}
	counts := map[document.Severity]int{}
	for _, p := range f.Problems {
		counts[p.Severity]++
	}
	for _, severity := range []document.Severity{document.SeverityError, document.SeverityWarning} {
		if n := counts[severity]; n == 1 {
			line += fmt.Sprintf(", 1 %s", severity)
		} else if n > 1 {
			line += fmt.Sprintf(", %d %ss", n, severity)
		}
	}
	return line
}
