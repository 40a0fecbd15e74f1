package structure_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/internal/store"
)

// written reads a name, a yield, ingredients after "- ", and steps. After "=>" a
// step lists its operations in order, with "|" between those that would do as well.
func written(t *testing.T, text string) (doc *document.Document, labels [][]string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(text), "\n")
	d := draft.Draft{Name: lines[0], Yields: lines[1:2]}
	for _, line := range lines[2:] {
		if ingredient, ok := strings.CutPrefix(line, "- "); ok {
			d.AddIngredient(draft.Ingredient{Written: ingredient})
			continue
		}
		step, ops, _ := strings.Cut(line, " =>")
		d.AddStep("", step)
		labels = append(labels, strings.Fields(ops))
	}
	lang := "en"
	if text[0] >= 0x80 {
		lang = "ar"
	}
	r, err := d.Recipe(lang, "test")
	check(t, err)
	doc, err = document.Of(r.ID, r)
	check(t, err)
	return doc, labels
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newDesk(t *testing.T, shelf *cookbook.Shelf) *structure.Desk {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return &structure.Desk{Store: db, Recipes: cookbook.NewLibrary(shelf, db)}
}

func find(t *testing.T, desk *structure.Desk, name string) *cookbook.Entry {
	shelf, err := desk.Recipes.Shelf(t.Context())
	check(t, err)
	entry, ok := shelf.Find(name)
	if !ok {
		t.Fatalf("there is no recipe %s", name)
	}
	return entry
}

// plainReview confirms the proposal as it stands, with any unread amount to taste.
func plainReview(t *testing.T, desk *structure.Desk, entry *cookbook.Entry) (id string, err error) {
	err = desk.Change(t.Context(), entry, func(r *structure.Review) error {
		for n := range r.Steps {
			if err := r.Confirm(n + 1); err != nil {
				return err
			}
		}
		basics := structure.Basics{Servings: entry.Recipe().Yield.Servings, Amounts: map[string]structure.Amount{}}
		for _, i := range entry.Recipe().Ingredients {
			basics.Amounts[i.Ref] = structure.Amount{ToTaste: true}
		}
		return r.ConfirmBasics(basics)
	})
	if err != nil {
		return "", err
	}
	return desk.Finish(t.Context(), entry)
}

// simulate cooks on the default device, and says why the dish was not served if it was not.
func simulate(t *testing.T, doc *document.Document) (why string) {
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	job, err := cook.Admit(cook.Order{ID: "log", Recipe: doc, Device: robot, Conditions: execution.Conditions{HumanPresent: true, Now: time.Unix(1.8e9, 0)}})
	check(t, err)
	if job.Plan.Refusal != nil {
		return job.Plan.Refusal.Detail
	}
	result, run := app.Simulation{Seed: 1}.Run(t.Context(), job)
	if len(run.Violations) > 0 {
		t.Errorf("the referee found %+v", run.Violations)
	}
	if result.Log.Outcome != "served" {
		return string(result.Log.Outcome) + ": " + result.Why
	}
	return ""
}

// inCommon is the length of the longest common subsequence.
func inCommon(labels, ops []string) int {
	if len(labels) == 0 || len(ops) == 0 {
		return 0
	}
	if slices.Contains(strings.Split(labels[0], "|"), ops[0]) {
		return 1 + inCommon(labels[1:], ops[1:])
	}
	return max(inCommon(labels[1:], ops), inCommon(labels, ops[1:]))
}

// score counts a run of one operation, as in cutting three foods, once.
type score struct{ labelled, proposed, right, served int }

func (s *score) add(t *testing.T, file string) {
	text, err := os.ReadFile(file)
	check(t, err)
	doc, labels := written(t, string(text))
	review, err := structure.Begin(doc)
	check(t, err)
	for i, step := range review.Steps {
		var ops []string
		for _, a := range step.Actions {
			ops = append(ops, strings.TrimPrefix(a.Op, "cw.op."))
		}
		ops, want := slices.Compact(ops), slices.Compact(labels[i])
		right := inCommon(want, ops)
		if s.labelled, s.proposed, s.right = s.labelled+len(want), s.proposed+len(ops), s.right+right; right < max(len(want), len(ops)) {
			t.Logf("%s, step %d: got %v, labelled %v", file, i+1, ops, want)
		}
	}
	desk := newDesk(t, cookbook.Recipes())
	check(t, desk.Recipes.Save(t.Context(), doc))
	if id, err := plainReview(t, desk, find(t, desk, doc.Name())); err != nil {
		t.Logf("%s: %v", file, err)
	} else if why := simulate(t, find(t, desk, id).Doc); why != "" {
		t.Logf("%s: %s", file, why)
	} else {
		s.served++
	}
}

// The floors are the figures in docs/structure.md.
func TestCorpus(t *testing.T) {
	for set, floor := range map[string]score{"tuning": {right: 85, served: 10}, "held-out": {right: 44, served: 5}} {
		t.Run(set, func(t *testing.T) {
			files, _ := filepath.Glob("testdata/" + set + "/*.txt")
			var s score
			for _, file := range files {
				s.add(t, file)
			}
			t.Logf("%d of %d labelled operations found, among %d proposed; %d of %d recipes served", s.right, s.labelled, s.proposed, s.served, len(files))
			if s.right < floor.right || s.served < floor.served {
				t.Errorf("that is below %d found and %d served", floor.right, floor.served)
			}
		})
	}
}
