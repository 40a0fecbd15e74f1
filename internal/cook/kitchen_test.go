package cook_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/person"
)

// now is before the published robot's calibration runs out.
var now = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)

// A trial is one run in a simulated kitchen whose true state a test can see.
type trial struct {
	order cook.Order
	seed  uint64
	// each is called after every control period.
	each func(*trial)
	// rewire may change what the executor is given.
	rewire func(*cook.Kitchen)

	kitchen *sim.Kitchen
	stop    context.CancelFunc
	*cook.Result
	// States are those that the run passed through after accepted.
	States []execution.State
}

func bundled(name string) *trial {
	doc, _ := cookbook.Recipe(name)
	return trialOf(doc)
}

func trialOf(doc *document.Document) *trial {
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	return &trial{seed: 1, order: cook.Order{ID: "log-1", Recipe: doc, Device: robot, Conditions: execution.Conditions{HumanPresent: true, Now: now}}}
}

// written makes a recipe from "ref=ingredient:grams" words and its nodes, in
// JSON that may leave out the prefixes of ops and sensors.
func written(t testing.TB, ingredients, nodes string, ccps ...string) *trial {
	var list []string
	for word := range strings.FieldsSeq(ingredients) {
		ref, rest, _ := strings.Cut(word, "=")
		id, grams, _ := strings.Cut(rest, ":")
		list = append(list, fmt.Sprintf(`{"ref":%q,"ingredientId":"cw.ing.%s","qty":{"value":%s,"unit":"g"}}`, ref, id, grams))
	}
	text := fmt.Sprintf(`{"id":"trial","verification":{"level":"V1"},"yield":{"servings":2},"ingredients":[%s],"process":{"nodes":[%s]},
		"safety":{"allergens":{"eu14":[]},"supervision":{"default":"unattended_ok"},"ccps":[%s]}}`, strings.Join(list, ","), nodes, strings.Join(ccps, ","))
	return trialOf(parse(t, strings.NewReplacer(`"op":"`, `"op":"cw.op.`, `"sensor":"`, `"sensor":"cw.sense.`, `"vision":"`, `"vision":"cw.sense.`).Replace(text)))
}

func parse(t testing.TB, text string) *document.Document {
	t.Helper()
	doc, err := document.Parse("trial", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// sensorless moves the trial to a hob that can measure nothing.
func (tr *trial) sensorless() *trial {
	tr.order.Device, _ = cookbook.Device("plain-hob")
	return tr
}

func (tr *trial) alone() *trial {
	tr.order.HumanPresent = false
	return tr
}

func (tr *trial) under(limits ...device.Limit) *trial {
	tr.order.Limits = []*device.Limits{{ID: "site", Version: "1.0.0", Limits: limits}}
	return tr
}

// Wait makes a trial its own clock.
func (tr *trial) Wait(d time.Duration) {
	tr.kitchen.Advance(d)
	if tr.each != nil {
		tr.each(tr)
	}
}

func (tr *trial) node() string { return cmp.Or(tr.kitchen.Truth().Task, &device.Task{}).Node }

func (tr *trial) run(t testing.TB) *trial {
	t.Helper()
	job, err := cook.Admit(tr.order)
	if err != nil {
		t.Fatal(err)
	}
	tr.kitchen = sim.New(sim.Config{Pantry: sim.Pantry(job.Recipe.Ingredients), AltitudeM: tr.order.AltitudeM, Start: now, Seed: tr.seed, Staffed: tr.order.HumanPresent})
	wiring := cook.Kitchen{Driver: tr.kitchen, Clock: tr, Kernel: kernel.New(tr.order.Limits...)}
	if tr.order.HumanPresent {
		wiring.Person = person.New(tr.kitchen, tr.seed)
	}
	if tr.rewire != nil {
		tr.rewire(&wiring)
	}
	tr.States = nil
	observe := wiring.Observe
	wiring.Observe = func(p *cook.Progress) {
		if n := len(tr.States); p.State != execution.Accepted && (n == 0 || tr.States[n-1] != p.State) {
			tr.States = append(tr.States, p.State)
		}
		if observe != nil {
			observe(p)
		}
	}
	var ctx context.Context
	ctx, tr.stop = context.WithCancel(t.Context())
	defer tr.stop()
	tr.Result = cook.Run(ctx, job, wiring)

	if truth := tr.kitchen.Truth(); truth.Heating || truth.Moving {
		t.Errorf("after the run, the kitchen is %+v", truth)
	}
	state := execution.Accepted
	for _, next := range tr.States {
		if !state.CanMoveTo(next) {
			t.Errorf("the run went from %s to %s", state, next)
		}
		state = next
	}
	if !state.Final() {
		t.Errorf("the run ended %s", state)
	}
	return tr
}

func (tr *trial) want(t testing.TB, outcome execution.Outcome, why string) *trial {
	t.Helper()
	if tr.Log.Outcome != outcome || !strings.Contains(tr.Why, why) {
		t.Fatalf("the run was %s (%s), want %s (%s)", tr.Log.Outcome, tr.Why, outcome, why)
	}
	return tr
}

func (tr *trial) served(t testing.TB) *trial {
	t.Helper()
	return tr.run(t).want(t, execution.OutcomeServed, "")
}

func (tr *trial) step(node string) execution.LogStep {
	return tr.Log.Steps[slices.IndexFunc(tr.Log.Steps, func(s execution.LogStep) bool { return s.Node == node })]
}

// took is how long the first step lasted.
func (tr *trial) took() time.Duration {
	start, _ := tr.Log.Steps[0].StartedAt.Value()
	end, _ := tr.Log.Steps[0].EndedAt.Value()
	return end.Sub(start)
}

func (tr *trial) wantTook(t *testing.T, least, most time.Duration) {
	t.Helper()
	if took := tr.took(); took < least || took > most {
		t.Errorf("n1 took %v, want %v to %v", took, least, most)
	}
}

func (tr *trial) wantDeviation(t *testing.T, node string, kind execution.DeviationKind) {
	t.Helper()
	if d := tr.step(node).Deviation; d == nil || d.Kind != kind {
		t.Errorf("the deviation of %s is %+v, want %s", node, d, kind)
	}
}

func (tr *trial) wantEvents(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, e := range tr.Log.SafetyEvents {
		got = append(got, e.Limit+" "+string(e.Action))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the safety events are %q, want %q", got, want)
	}
}

// coldestCore is the lowest true peak of any risky ingredient, once
// the trial has run.
func (tr *trial) coldestCore(t *testing.T) float64 {
	t.Helper()
	risks := tr.kitchen.Risks()
	if len(risks) == 0 {
		t.Fatal("the last vessel holds nothing with a food class")
	}
	return slices.MinFunc(risks, func(a, b sim.Risk) int { return cmp.Compare(a.PeakC, b.PeakC) }).PeakC
}

// answering replaces the simulated person's yes or no.
type answering struct {
	cook.Person
	kind  cook.QuestionKind
	yes   bool
	asked cook.QuestionKind
}

func (a *answering) Ask(q cook.Question) {
	a.asked = q.Kind
	a.Person.Ask(q)
}

func (a *answering) Answer() (cook.Answer, bool) {
	answer, given := a.Person.Answer()
	if a.asked == a.kind {
		answer.Yes = a.yes
	}
	return answer, given
}

func (tr *trial) answers(kind cook.QuestionKind, yes bool) *trial {
	tr.rewire = func(k *cook.Kitchen) { k.Person = &answering{Person: k.Person, kind: kind, yes: yes} }
	return tr
}
