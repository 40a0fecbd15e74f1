package upkeep

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var marked = []string{"a.txt", "z.txt"}

// markedFolder has the mark in each of its files, and as the id of its token.
func markedFolder(t *testing.T, mark string) string {
	dir := t.TempDir()
	db, err := store.Open(t.Context(), databaseIn(dir))
	must(t, err)
	must(t, db.AddToken(t.Context(), access.Token{ID: mark, CreatedAt: time.Unix(1, 0)}))
	must(t, db.Close())
	for _, name := range marked {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(mark), 0o600))
	}
	return dir
}

// markOf returns "" if a hub could not open dir, and fails if it is a mixture.
func markOf(t *testing.T, dir string) string {
	db, err := store.Open(t.Context(), databaseIn(dir))
	if err != nil {
		return ""
	}
	defer db.Close()
	tokens, err := db.Tokens(t.Context())
	if must(t, err); len(tokens) != 1 {
		t.Fatalf("the folder opens with %d tokens", len(tokens))
	}
	for _, name := range marked {
		if text, _ := os.ReadFile(filepath.Join(dir, name)); string(text) != tokens[0].ID {
			t.Fatalf("the %s database opens beside a %s that says %q", tokens[0].ID, name, text)
		}
	}
	return tokens[0].ID
}

func TestARestoreCutOffAtEachStep(t *testing.T) {
	backup := filepath.Join(t.TempDir(), "b.zip")
	_, err := Backup(t.Context(), markedFolder(t, "new"), backup, time.Unix(1e9, 0))
	must(t, err)

	var seen []string
	for done, finished := 0, false; !finished; done++ {
		dir, aside := markedFolder(t, "old"), t.TempDir()
		stage := filepath.Join(dir, datadir.Stage)
		must(t, os.Rename(markedFolder(t, "new"), stage))
		steps, err := swap(dir, stage, aside, nil)
		must(t, err)
		for _, step := range steps[:done] {
			must(t, step())
		}
		finished = done == len(steps)

		mark := markOf(t, dir)
		if seen = append(seen, mark); mark == "" {
			report, err := Examine(t.Context(), dir, "", time.Unix(1e9, 0))
			if must(t, err); !slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Message == "a restore did not finish" }) {
				t.Errorf("after %d steps the doctor finds %v", done, report.Findings)
			}
		}
		if finished && markOf(t, aside) != "old" {
			t.Error("the old files are not whole")
		}
		_, err = Restore(t.Context(), backup, dir, RestoreOptions{Force: true}, time.Unix(2e9, 0))
		if must(t, err); markOf(t, dir) != "new" {
			t.Errorf("after %d steps, repeating the restore does not finish it", done)
		}
	}
	if got := slices.Compact(seen); !slices.Equal(got, []string{"old", "", "new"}) {
		t.Errorf("the folder went through %q", got)
	}
}
