//go:build unix

package hubtest

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/testsuite"
)

// commands lists a page's statements, with their lines in the page.
func (p page) commands(tb testing.TB) (all []statement) {
	tb.Helper()
	for _, b := range p.blocks {
		found, err := statements(b.script())
		if err != nil {
			tb.Fatalf("%s: in the block at line %d: %v", p.path, b.line, err)
		}
		for _, s := range found {
			s.line += b.line - 1
			all = append(all, s)
		}
	}
	return all
}

// TestDocsRun runs each page's commands, in order, in a folder of its own.
func TestDocsRun(t *testing.T) {
	for _, p := range manual(t) {
		commands, f := p.commands(t), readFixture(t, p)
		if !slices.ContainsFunc(commands, func(s statement) bool { return f.about("skip", s.text) == nil }) {
			continue
		}
		t.Run(p.name(), func(t *testing.T) {
			if testing.Short() || p.path != "README.md" && !strings.HasPrefix(p.path, "docs/guides/") {
				testsuite.Slow(t, "runs a page's commands")
			}
			needsItsPrograms(t, commands, f)
			t.Parallel()
			sh := newShell(t, f)
			for _, s := range commands {
				typeIn(sh, f, p.path+":"+strconv.Itoa(s.line), s)
			}
		})
	}
}

func needsItsPrograms(t *testing.T, commands []statement, f fixture) {
	for _, program := range append([]string{"curl", "python3"}, tools...) {
		named := program == "date" || f.mentions(program) || slices.ContainsFunc(commands, func(s statement) bool { return strings.Contains(s.text, program) })
		if _, err := exec.LookPath(program); err != nil && named {
			testsuite.Lacks(t, program)
		}
	}
}

// typeIn does what the reader of a page would with one command.
func typeIn(sh *shell, f fixture, place string, s statement) {
	sh.Helper()
	for _, e := range f.about("before", s.text) {
		if !e.used {
			e.used = true
			sh.script("the fixture before "+place, e.body)
		}
	}
	if f.about("skip", s.text) != nil {
		return
	}
	if strings.Contains(s.text, "postgres://") {
		sh.network.newDatabase(sh.T)
	}
	text, want := source(s.Stmt), expectation{endless: f.about("endless", s.text) != nil}
	for _, e := range f.about("replace", s.text) {
		text = strings.ReplaceAll(text, e.subject, strings.TrimSpace(e.body))
	}
	for _, e := range f.about("exit", s.text) {
		var err error
		want.exit, err = strconv.Atoi(strings.Fields(e.body)[0])
		must(sh, err)
	}
	sh.run(place, text, want)
}

// TestDocsFixturesAreCurrent also parses the commands that are not run.
func TestDocsFixturesAreCurrent(t *testing.T) {
	var known []string
	var run, parsed, left int
	for _, p := range manual(t) {
		commands, f := p.commands(t), readFixture(t, p)
		known = append(known, filepath.Join(fixtures, p.name()+".txtar"))
		for _, e := range f.entries {
			if !slices.ContainsFunc(commands, func(s statement) bool { return slices.Contains(f.about(e.verb, s.text), e) }) {
				t.Errorf("%s has no command for %q: take it out of %s", p.path, e.verb+" "+e.subject, known[len(known)-1])
			}
		}
		for _, s := range commands {
			uses := calls(s.Stmt)
			switch {
			case f.about("skip", s.text) == nil:
				run++
				continue
			case uses == nil:
				left++
			default:
				parsed++
			}
			for _, args := range uses {
				if _, err := parse(args); err != nil {
					t.Errorf("%s:%d: %s: %v", p.path, s.line, s.text, err)
				}
			}
		}
	}
	must(t, filepath.WalkDir(fixtures, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".txtar") && !slices.Contains(known, path) {
			t.Errorf("%s is the fixture of no page", path)
		}
		return err
	}))
	t.Logf("%d commands are run, %d only parsed, and %d of other programs left out", run, parsed, left)
}
