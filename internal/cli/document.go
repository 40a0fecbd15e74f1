package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/datadir"
)

// openDocument opens a file, or else a bundled recipe or device.
func (e *env) openDocument(arg string) (*document.Document, error) {
	bundled := func(name string) (*document.Document, bool) {
		if doc, ok := cookbook.Recipe(name); ok {
			return doc, true
		}
		return cookbook.Device(name)
	}
	if _, ok := bundled(arg); !ok && strings.ContainsAny(arg, `./\`) {
		return e.open(arg) // a path, so the list of names would not help
	}
	return e.openOrBundled(arg, "document", bundled, func() []string {
		return slices.Concat(cookbook.RecipeNames(), cookbook.DeviceNames())
	})
}

// writeDocument prints doc if path is "-", and otherwise puts it in place of
// any file there but a private key.
func (e *env) writeDocument(path string, doc *document.Document) error {
	if path == "-" {
		text := string(doc.Bytes())
		if e.stdoutIsTerminal() {
			text = printableLines(strings.ReplaceAll(text, "\t", "  "))
		}
		_, err := io.WriteString(e.stdout, text)
		return err
	}
	return e.writeFile(path, doc.Bytes())
}

// writeFile puts data in place of any file at path but a private key.
func (e *env) writeFile(path string, data []byte) error {
	refuse := func(message, suggestion string) error {
		return &document.Problem{File: path, Severity: document.SeverityError, Message: message, Suggestion: suggestion}
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return refuse("this is not a regular file", "name a file, or - for standard output")
		}
		if old, err := e.open(path); err == nil && old.At("/privateKey") != nil {
			return refuse("this is a private key, which is never overwritten", "choose another name")
		}
		mode = info.Mode().Perm()
	}
	err := datadir.WriteFile(path, data, mode)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return refuse(fmt.Sprintf("cannot be written: %v", failed.Err), "check its folder") // not the temporary file's name
	}
	return err
}
