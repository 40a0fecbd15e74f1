package cli

import (
	"errors"
	"strings"
	"testing"
)

func TestTerminalControlsAreNeverPrinted(t *testing.T) {
	var out strings.Builder
	e := &env{stdout: &out, stderr: &out}

	if err := e.printJSON("a\x1b\u009b\u202eb"); err != nil {
		t.Fatal(err)
	}
	e.report(errors.New("a\x1b[2J\rb"))

	want := `"a\u001b\u009b\u202eb"` + "\n" + `cookwala: a\u001b[2J\rb` + "\n"
	if out.String() != want {
		t.Errorf("printed %q, want %q", out.String(), want)
	}
}
