package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/settings"
)

// An env is what a command has of the world outside the process.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// settings is the config file, for a command that has a flag which it can give.
	settings *settings.File
	// origins has the variable or line behind each flag that a server took from its settings.
	origins map[string]string
}

func (e *env) stdoutIsTerminal() bool { return isTerminal(e.stdout) }

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// printJSON writes v to standard output.
func (e *env) printJSON(v any) error {
	data, err := document.Marshal(v)
	if err != nil {
		return err
	}
	// JSON leaves some terminal controls unescaped. They can only be inside
	// strings, where escaping them keeps the value.
	_, err = io.WriteString(e.stdout, printableLines(string(data)))
	return err
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = document.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// open parses the document at the path arg, or on standard input for "-". Any
// error is a *document.Problem.
func (e *env) open(arg string) (*document.Document, error) {
	name, r, err := e.input(arg)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return document.Read(name, r)
}

// input opens what arg names, and returns the name to use for it in messages.
func (e *env) input(arg string) (string, io.ReadCloser, error) {
	if arg == "-" {
		return "<stdin>", io.NopCloser(e.stdin), nil
	}
	refuse := func(message, suggestion string) (string, io.ReadCloser, error) {
		return "", nil, &document.Problem{File: arg, Severity: document.SeverityError, Message: message, Suggestion: suggestion}
	}
	if info, err := os.Stat(arg); err == nil && info.IsDir() {
		return refuse("this is a folder", "name a file in it")
	}
	f, err := os.Open(arg)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return refuse("no such file", "check the path, or give - for standard input")
	case err != nil:
		return refuse(err.Error(), "")
	}
	return arg, f, nil
}
