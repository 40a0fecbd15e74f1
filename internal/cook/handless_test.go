package cook_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// A stove is a litre of water on a handless appliance, and the person beside it.
type stove struct {
	*testing.T
	// replies are taken in turn, each as "WAIT y|n READING...".
	replies []string
	// each is called after every control period.
	each func(*stove)

	elapsed, askedAt time.Duration
	tempC            float64
	heat             device.Heat
	task             device.Task
	absent, blind    bool

	question *cook.Question
	asked    []cook.Question
	told     []string
	heated   time.Duration
}

func (s *stove) now() time.Time { return now.Add(s.elapsed) }

func (s *stove) heating() bool { return s.heat.Power > 0 && s.now().Before(s.heat.Until) }

func (s *stove) Wait(d time.Duration) {
	watts := -3 * (s.tempC - 20)
	if s.heating() {
		watts, s.heated = watts+1800*s.heat.Power, s.heated+d
	}
	s.tempC, s.elapsed = min(s.tempC+watts*d.Seconds()/5000, 100), s.elapsed+d
	if s.each != nil {
		s.each(s)
	}
}

func (s *stove) Read(_ context.Context, frame *device.Frame) error {
	*frame = device.Frame{At: s.now(), Task: s.task.ID, TaskDone: true}
	for _, probe := range s.task.Probes {
		if !s.blind {
			frame.Samples = append(frame.Samples, device.Sample{Probe: probe, Value: s.tempC, At: s.now()})
		}
	}
	return nil
}

func (s *stove) commanded() {
	if q := s.question; q != nil && s.elapsed-s.askedAt < cook.LongestQuestion && (q.Kind == cook.LoadFood || q.Kind == cook.FinishStep) {
		s.Fatalf("the device got a command while the person was asked: %s", q.Text)
	}
}

func (s *stove) Heat(_ context.Context, heat device.Heat) error {
	s.commanded()
	s.heat = heat
	return nil
}

func (s *stove) Work(_ context.Context, work device.Work) error {
	if s.commanded(); work.Task != nil {
		s.task = *work.Task
	}
	return nil
}

func (s *stove) CutOff(context.Context) error                   { s.heat = device.Heat{}; return nil }
func (s *stove) Present() bool                                  { return !s.absent }
func (*stove) Watch(int, []device.Probe)                        {}
func (*stove) Readings(samples []device.Sample) []device.Sample { return samples }
func (s *stove) Tell(text string)                               { s.told = append(s.told, text) }

func (s *stove) Ask(q cook.Question) {
	s.question, s.askedAt, s.asked = &q, s.elapsed, append(s.asked, q)
}

func (s *stove) Answer() (cook.Answer, bool) {
	if len(s.replies) == 0 {
		return cook.Answer{}, false
	}
	words := strings.Fields(s.replies[0])
	if wait, _ := time.ParseDuration(words[0]); s.elapsed-s.askedAt < wait {
		return cook.Answer{}, false
	}
	answer := cook.Answer{Yes: words[1] == "y"}
	for i, word := range words[2:] {
		sample, err := s.question.Measures[i].Parse(word)
		if err != nil {
			s.Fatal(err)
		}
		answer.Samples = append(answer.Samples, sample)
	}
	s.replies, s.question, s.absent = s.replies[1:], nil, false
	return answer, true
}

// handless moves the trial to an appliance that has a probe for liquids, and these other sensors.
func (tr *trial) handless(t *testing.T, sensors ...string) *trial {
	list := `{"sensor":"cw.sense.liquid_temp"}`
	for _, id := range sensors {
		list += fmt.Sprintf(`,{"sensor":%q}`, id)
	}
	tr.order.Handless, tr.order.Device = true, parse(t, `{"actor":{"kind":"appliance"},"capabilities":{"sensors":[`+list+`],
		"ops":[{"op":"cw.op.simmer"},{"op":"cw.op.poach"},{"op":"cw.op.braise"},{"op":"cw.op.saute"}],
		"heat":[{"id":"hob","class":"cw.eq.heat.hob","powerW":2000}]}}`)
	return tr
}

func (tr *trial) admitted(t *testing.T) *cook.Job {
	job, err := cook.Admit(tr.order)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func (s *stove) cooks(tr *trial, outcome execution.Outcome, why string) *trial {
	s.Helper()
	s.tempC = 20
	tr.Result = cook.Run(s.Context(), tr.admitted(s.T), cook.Kitchen{Driver: s, Clock: s, Person: s, Kernel: kernel.New(), Observe: func(p *cook.Progress) {
		if p.Notice != "" {
			s.told = append(s.told, p.Notice)
		}
	}})
	if tr.want(s.T, outcome, why); s.heating() || len(s.replies) > 0 {
		s.Errorf("after the run, heating is %v and %q were never asked for", s.heating(), s.replies)
	}
	return tr
}

func (s *stove) kinds() (kinds []cook.QuestionKind) {
	for _, q := range s.asked {
		kinds = append(kinds, q.Kind)
	}
	return kinds
}

const (
	simmerWater = `{"id":"n1","op":"simmer","inputs":["water"],"output":"hot_water","until":{"minTime":"PT10M"}}`
	sauteMeat   = `{"id":"n1","op":"sear","inputs":["meat"],"output":"seared","until":{"minTime":"PT2M","maxTime":"PT10M"}}`
)

func TestHeatWaitsForTheFood(t *testing.T) {
	s := &stove{T: t, replies: []string{"10m y", "20m y", "1m y"}}
	s.each = func(s *stove) {
		if s.question != nil && s.heating() {
			t.Fatalf("the heat is on during %q", s.question.Text)
		}
		// Cold milk and a lifted probe would be a failed sensor in the middle of a step.
		if s.blind = s.question != nil; s.blind && len(s.asked) == 3 {
			s.tempC = 50
		}
	}
	tr := s.cooks(written(t, "water=water:1000 salt=salt:5 milk=milk:200", simmerWater+`,
		{"id":"n2","op":"simmer","inputs":["hot_water"],"output":"hotter","until":{"minTime":"PT1M"}},
		{"id":"n3","op":"mix","inputs":["hotter","salt"],"output":"salt_water"},
		{"id":"n4","op":"simmer","inputs":["salt_water","milk"],"output":"soup","params":{"lid":"ajar"},"until":{"minTime":"PT5M"}}`).handless(t), execution.OutcomeServed, "")

	if tr.wantEvents(t); !slices.Equal(s.kinds(), []cook.QuestionKind{cook.LoadFood, cook.FinishStep, cook.LoadFood}) {
		t.Fatalf("the questions were %+v", s.asked)
	}
	if text := s.asked[2].Text; !strings.Contains(text, "salt water, milk (200 g).") || !strings.Contains(text, "lid ajar") {
		t.Errorf("the food is not named: %s", text)
	}
	if !strings.Contains(s.told[len(s.told)-1], "It is ready") || tr.Log.EnergyKwh != nil || tr.step("n3").VerifiedBy != execution.ByHuman {
		t.Errorf("the person was told %q, and the log is %+v", s.told, tr.Log)
	}
}

func TestNoYesMeansNoHeat(t *testing.T) {
	for why, replies := range map[string][]string{"was not put in": {"1s n"}, "nobody answered for 30m": nil} {
		s := &stove{T: t, replies: replies}
		if s.cooks(written(t, "water=water:1000", simmerWater).handless(t), execution.OutcomeAbortedSafe, why); s.heated > 0 {
			t.Errorf("%s, yet there was heat for %v", why, s.heated)
		}
	}
	(&stove{T: t}).cooks(written(t, "salt=salt:5", `{"id":"n1","op":"mix","inputs":["salt"]}`).handless(t), execution.OutcomeAbortedSafe, "nobody answered for 2h")
}

func TestAPersonsStepHasItsNumbersChecked(t *testing.T) {
	for name, first := range map[string]string{
		"too soon":              "1m y 220 80",
		"pan under its band":    "3m y 120 80",
		"core within the error": "3m y 220 75",
		"no core reading":       "3m y 220",
	} {
		t.Run(name, func(t *testing.T) {
			s := &stove{T: t, replies: []string{first, "2m y 428F 168,8°F"}}
			// The appliance's own core probe is in its pot, and says nothing of this pan.
			tr := s.cooks(written(t, "meat=chicken_breast:300", sauteMeat).handless(t, "cw.sense.core_temp"), execution.OutcomeServed, "")
			if step := tr.step("n1"); len(s.asked) != 2 || !strings.HasPrefix(s.told[0], "Not yet") || *step.Summary[1].End != 76 || s.task.ID != 0 {
				t.Errorf("after %d questions and %q, the step is %+v", len(s.asked), s.told, step)
			}
		})
	}
}

func TestAnOldReadingDoesNotCountAgain(t *testing.T) {
	s := &stove{T: t, replies: []string{"3m y 220 60", "1m y 100 80", "1s n"}}
	s.cooks(written(t, "meat=chicken_breast:300", sauteMeat).handless(t), execution.OutcomeAbortedSafe, "declined")
}

func TestTypedReadingsClearAPotOnTheAppliance(t *testing.T) {
	s := &stove{T: t, replies: []string{"1s y", "5s y", "5s y 70", "5s n", "5s y 77"}}
	tr := s.cooks(written(t, "water=water:700 meat=chicken_breast:300",
		`{"id":"n1","op":"poach","inputs":["water","meat"],"until":{"minTime":"PT10M","maxTime":"PT40M"}}`).handless(t), execution.OutcomeServed, "")
	if got := fmt.Sprint(s.asked[1].Measures); got != "[core temp of meat ≥ 76 °C]" || tr.step("n1").VerifiedBy != execution.ByHuman {
		t.Errorf("the person was asked for %s, and the step is %+v", got, tr.step("n1"))
	}
}

func TestOneReadingStandsOnlyForLowerFloors(t *testing.T) {
	s := &stove{T: t, replies: []string{"1s y", "5s y 70 70", "5s y 64 77", "5s y 70 77"}}
	s.cooks(written(t, "water=water:700 meat=chicken_breast:200 potato=potato:100",
		`{"id":"n1","op":"poach","inputs":["water","meat","potato"],"until":{"all":[{"sensor":"core_temp","target":"potato","gte":60}],"minTime":"PT10M","maxTime":"PT40M"}}`,
		`{"id":"c","node":"n1","limit":{"sensor":"core_temp","gte":63}}`).handless(t), execution.OutcomeServed, "")
	if got := fmt.Sprint(s.asked[1].Measures); got != "[core temp ≥ 65 °C core temp of meat ≥ 76 °C]" {
		t.Errorf("the person was asked for %s", got)
	}
}

func TestARealHeaterNeverRunsOnAnEstimate(t *testing.T) {
	plan := written(t, "onion=onion:200", `{"id":"n1","op":"saute","inputs":["onion"]}`).handless(t).admitted(t).Plan
	if plan.Refusal == nil || plan.Refusal.Reason != execution.MissingSensorNoFallback {
		t.Errorf("a pan with no probe gives %+v", plan)
	}
	s := &stove{T: t, replies: []string{"1s y"}, each: func(s *stove) { s.blind = s.elapsed > time.Minute }}
	if s.cooks(written(t, "water=water:1000", simmerWater).handless(t), execution.OutcomeAbortedSafe, "cannot go on without cw.sense.liquid_temp"); s.heated > 63*time.Second {
		t.Errorf("the probe went after a minute, and there was heat for %v", s.heated)
	}
}

func TestUnattendedHeatNeedsSmokeSensing(t *testing.T) {
	braise := func() *trial {
		return written(t, "water=water:1000", `{"id":"n1","op":"braise","inputs":["water"],"until":{"minTime":"PT10M"}}`)
	}
	simulated := braise().handless(t).alone()
	if simulated.order.Handless = false; simulated.admitted(t).Plan.Refusal != nil {
		t.Fatal("the recipe needs a person whatever the device")
	}
	plan := braise().handless(t, "cw.sense.co", "x-acme.smoke_temp").alone().admitted(t).Plan
	if plan.Refusal == nil || plan.Refusal.Reason != execution.NeedsHumanPresent || !strings.Contains(plan.Remedy, "smoke sensor") {
		t.Errorf("with no smoke sensor and nobody there, the plan is %+v", plan)
	}
	if gaps := fmt.Sprint(plan.NoInput); !strings.Contains(gaps, "no smoke sensor (smoke.fire)") || strings.Contains(gaps, "monoxide") {
		t.Errorf("the gaps are %s", gaps)
	}

	leaves := func(s *stove) { s.absent = s.elapsed > 10*time.Second }
	s := &stove{T: t, replies: []string{"1s y"}, each: leaves}
	s.cooks(braise().handless(t), execution.OutcomeAbortedSafe, "nobody answered").wantEvents(t, "presence.unattended ask_human")
	if s.heated > 56*time.Second {
		t.Errorf("the person left after 10 s, and there was heat for %v", s.heated)
	}
	(&stove{T: t, replies: []string{"1s y"}, each: leaves}).cooks(braise().handless(t, "cw.sense.smoke").alone(), execution.OutcomeServed, "")
}

func TestParsingAReading(t *testing.T) {
	core := cook.Measure{Probe: device.Probe{Sensor: execution.SenseCore}, Unit: recipe.DegC, Min: new(76.0)}
	for text, want := range map[string]float64{"76": 76, "76.5c": 76.5, "76,5°C": 76.5, "168.8F": 76, "-5": -5} {
		if got, err := core.Parse(text); err != nil || got.Value != want {
			t.Errorf("%q gives %v (%v), want %v", text, got.Value, err, want)
		}
	}
	for _, text := range []string{"", "hot", "169", "76K", "76CF", "NaN", "Inf", "1e999", "7,6,5", "°"} {
		if got, err := core.Parse(text); err == nil {
			t.Errorf("%q gives %v", text, got.Value)
		}
	}
	if _, err := (cook.Measure{Unit: recipe.Kilopascal}).Parse("70F"); err == nil {
		t.Error("a pressure was taken in °F")
	}
}
