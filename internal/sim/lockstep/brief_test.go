package lockstep

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
)

func TestChecksBecomePlainBounds(t *testing.T) {
	for text, want := range map[string]string{
		`{"sensor":"s","gte":74,"unit":"degC"}`:      `[74,null]`,
		`{"sensor":"s","between":[1,2],"unit":"kg"}`: `[1000,2000]`,
		`{"sensor":"s","eq":100}`:                    `[99,101]`,
		`{"vision":"v"}`:                             `[0.5,null]`,
		`{"vision":"v","confidence":0.8}`:            `[0.8,null]`,
		`{"vision":"v","eq":false}`:                  `[null,0.5]`,
	} {
		var check recipe.Condition
		if err := json.Unmarshal([]byte(text), &check); err != nil {
			t.Fatal(err)
		}
		c := newCondition(&check, &execution.Method{})
		if got, err := json.Marshal([]*float64{c.Min, c.Max}); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestOutlineProbesWhatItsConditionsRead(t *testing.T) {
	for _, name := range cookbook.RecipeNames() {
		for _, it := range newBrief(order(t, name)).Outline {
			pending := []*condition{it.Until}
			for _, p := range it.Points {
				pending = append(pending, p.Check)
			}
			for ; len(pending) > 0; pending = pending[1:] {
				c := pending[0]
				if c == nil {
					continue
				}
				if c.Reader == "sensor" && !slices.Contains(it.Task.Probes, probe{c.Sensor, c.Target}) {
					t.Errorf("%s, task %d: no probe for %+v", name, it.Task.ID, c)
				}
				pending = slices.Concat(pending, c.All, c.Any, []*condition{c.Not})
			}
		}
	}
}

// A controller may send back any task of the outline as its own.
func TestOutlineKeepsToTheBoundsOnOwnTasks(t *testing.T) {
	for _, name := range cookbook.RecipeNames() {
		brief := newBrief(order(t, name))
		tasks := newTaskList(brief)
		for _, it := range brief.Outline {
			err := tasks.define(&it.Task)
			if err == nil {
				_, _, err = tasks.give(&work{Task: it.Task.ID})
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
