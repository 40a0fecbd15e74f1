package cli

import (
	"slices"
	"strings"
	"testing"
)

func TestHelpFitsOneScreenAndNamesEveryCommandOnce(t *testing.T) {
	help := func(args ...string) string {
		var out strings.Builder
		if code := Run(t.Context(), args, nil, &out, &out); code != 0 {
			t.Fatalf("%v: exit code %d: %s", args, code, &out)
		}
		return out.String()
	}
	screen, list := help("--help"), help("help", "commands")
	lines := strings.Split(screen, "\n")
	if len(lines) > 24 || slices.ContainsFunc(lines, func(line string) bool { return len(line) >= screenWidth }) {
		t.Errorf("this is over 24 lines of 80:\n%s", screen)
	}

	var listed []string
	for _, a := range audiences {
		listed = append(listed, strings.Fields(a.commands)...)
	}
	want := []string{"completion"} // which cobra adds as it runs
	for _, cmd := range newRootCommand(new(env)).Commands() {
		if name := cmd.Name(); cmd.IsAvailableCommand() {
			want = append(want, name)
			if !slices.Contains(strings.Fields(screen), starred(name)) || !strings.Contains(list, cmd.Short) {
				t.Errorf("help lacks %s", name)
			}
			if strings.Contains(help(name, "--help"), "which is experimental") != (experimental[name] != "") {
				t.Errorf("the help of %s is wrong on whether it is experimental", name)
			}
		}
	}
	for path := range experimental {
		if got := help(append(strings.Fields(path), "--help")...); !strings.Contains(got, "which is experimental") || !strings.Contains(got, "cookwala "+path) {
			t.Errorf("the help of %s is:\n%s", path, got)
		}
	}
	slices.Sort(listed)
	if slices.Sort(want); !slices.Equal(listed, want) {
		t.Errorf("the audiences have %v, and the commands are %v", listed, want)
	}
}
