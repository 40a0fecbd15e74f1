package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbench"
)

const mostScenarios = 500

// scenarios reads all that --scenario names, each once.
func (e *env) scenarios(sources []string) (all []*cookbench.Scenario, _ error) {
	if sources == nil {
		return cookbench.Bundled(), nil
	}
	for _, source := range sources {
		args, err := scenarioArgs(source)
		if err != nil {
			return nil, err
		}
		for _, arg := range args {
			s, err := e.scenario(arg)
			if err != nil {
				return nil, err
			}
			switch i := slices.IndexFunc(all, func(o *cookbench.Scenario) bool { return o.Name == s.Name }); {
			case i >= 0 && filepath.Clean(all[i].Source) != filepath.Clean(s.Source):
				return nil, fmt.Errorf("%s: the name %q is also that of %s; give each scenario its own", arg, s.Name, cmp.Or(all[i].Source, "a bundled scenario"))
			case i < 0 && len(all) == mostScenarios:
				return nil, fmt.Errorf("%s: at most %d scenarios can be played at once", arg, mostScenarios)
			case i < 0:
				all = append(all, s)
			}
		}
	}
	return all, nil
}

// scenarioArgs turns a folder into the scenarios that lie directly in it.
func scenarioArgs(source string) (args []string, _ error) {
	if source == "-" || source == "" {
		return nil, usageErrorf("--scenario takes a name, a file or a folder; what came from standard input could not be replayed")
	} else if info, err := os.Stat(source); err != nil || !info.IsDir() || cookbench.Find(source) != nil {
		return []string{source}, nil //nolint:nilerr // whatever is wrong with it is said when it is opened
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(source, entry.Name())
		if strings.EqualFold(filepath.Ext(name), ".json") && !strings.HasPrefix(name, ".") && !entry.IsDir() && !isSpecial(path) {
			args = append(args, path)
		}
	}
	if args == nil {
		return nil, fmt.Errorf("%s: this folder has no file whose name ends in .json", source)
	}
	return args, nil
}

// scenario takes a bundled name before a path, so that a replay means the same in any folder.
func (e *env) scenario(arg string) (*cookbench.Scenario, error) {
	if s := cookbench.Find(arg); s != nil {
		return s, nil
	}
	doc, err := e.openOrBundled(arg, "scenario", func(string) (*document.Document, bool) { return nil, false }, func() (names []string) {
		for _, s := range cookbench.Bundled() {
			names = append(names, s.Name)
		}
		return names
	})
	if err != nil {
		return nil, err
	}
	s, err := cookbench.Read(doc)
	if err == nil {
		s.Source = arg
	}
	return s, err
}

func (e *env) listScenarios(scenarios []*cookbench.Scenario, asJSON bool) error {
	if asJSON {
		return e.printJSON(map[string]any{"scenarios": scenarios})
	}
	var rows table
	for _, s := range scenarios {
		rows.printableRow(s.Name, cookbench.English(s.About))
	}
	_, err := io.WriteString(e.stdout, rows.String())
	return err
}
