package cook_test

import (
	"slices"
	"testing"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// confirming shows each confirmation to a function, and leaves the answer to the simulated person.
type confirming struct {
	cook.Person
	see func(cook.Question)
}

func (c confirming) Ask(q cook.Question) {
	if q.Kind == cook.Confirm {
		c.see(q)
	}
	c.Person.Ask(q)
}

func TestAPersonConfirmsFromRestAndNeverOverAHotPan(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks every recipe")
	}
	for _, e := range cookbook.Recipes().Entries() {
		tr := trialOf(e.Doc)
		tr.order.Oversight.Confirms = cook.ConfirmEach
		job := tr.admitted(t)
		if job.Plan.Refusal != nil {
			continue
		}
		var confirmed []string
		asked := 0
		tr.rewire = func(k *cook.Kitchen) {
			k.Person = confirming{k.Person, func(q cook.Question) {
				if truth := tr.kitchen.Truth(); truth.Heating || truth.Task != nil && (asked == 0 || truth.Task.Station.Place.Heated()) {
					t.Errorf("%s: %q is asked during %+v", e.Name, q.Text, truth.Task)
				}
				asked, confirmed = asked+1, append(confirmed, q.Steps...)
			}}
		}
		tr.each = func(tr *trial) {
			if truth := tr.kitchen.Truth(); truth.Task != nil && (truth.Task.Station.Place.Heated() || truth.Task.Op == "cw.op.cut") && !slices.Contains(confirmed, truth.Task.Node) &&
				slices.ContainsFunc(job.Plan.Steps, func(s execution.Step) bool { return s.Node == truth.Task.Node && s.By == execution.Device }) {
				t.Fatalf("%s: step %s was not confirmed", e.Name, truth.Task.Node)
			}
		}
		logged := slices.DeleteFunc(tr.served(t).Log.HumanInterventions, func(i execution.Intervention) bool { return i.Kind != execution.InterventionConfirm })
		if t.Logf("%s: %d for %v", e.Name, asked, confirmed); asked == 0 || len(logged) < asked {
			t.Errorf("%s: %d confirmations, and %d in the log", e.Name, asked, len(logged))
		}
	}
}

func TestOnlyCriticalStepsAreConfirmedAtTheNextLevel(t *testing.T) {
	for name, want := range map[string]execution.Outcome{
		"steel-cut-oats": execution.OutcomeServed, "steamed-fish": execution.OutcomeAbortedSafe, "chana-masala": execution.OutcomeAbortedSafe,
	} {
		tr := bundled(name).answers(cook.Confirm, false)
		tr.order.Oversight.Confirms = cook.ConfirmCritical
		if log := tr.run(t).Log; log.Outcome != want || want != execution.OutcomeServed && *log.EnergyKwh > 0.01 {
			t.Errorf("with every confirmation declined, %s is %s after %g kWh", name, log.Outcome, *log.EnergyKwh)
		}
	}
}
