package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// A scullery is one device's vessels and tools, as recorded and as they are.
type scullery struct {
	*testing.T
	device  *document.Document
	alone   bool
	record  wash.Rack
	residue sim.Residue
}

func newScullery(t *testing.T, device string) *scullery {
	manifest, _ := cookbook.Device(device)
	return &scullery{T: t, device: manifest}
}

// dishOf has a knife, a board and a pot. Each step is "op inputs output", and each food is named after its id.
func dishOf(t *testing.T, claim, foods string, steps ...string) *document.Document {
	t.Helper()
	var ingredients, nodes []string
	for food := range strings.FieldsSeq(foods) {
		ingredients = append(ingredients, fmt.Sprintf(`{"ref": %q, "ingredientId": "cw.ing.%s", "qty": {"value": 200, "unit": "g"}}`, food, food))
	}
	for i, step := range steps {
		words, until := strings.Fields(step), ""
		if words[0] == "boil" {
			until = `, "until": {"minTime": "PT4M", "maxTime": "PT30M"}`
		}
		nodes = append(nodes, fmt.Sprintf(`{"id": "n%d", "op": "cw.op.%s", "inputs": ["%s"], "output": %q%s}`, i+1, words[0], strings.ReplaceAll(words[1], "+", `", "`), words[2], until))
	}
	doc, err := document.Parse("dish", fmt.Appendf(nil, `{"id": "dish", "verification": {"level": "V1"}, "yield": {"servings": 2},
		"safety": {"allergens": {"eu14": []}, "dietary": [{"claim": %q, "basis": "ingredients"}]}, "ingredients": [%s], "process": {"nodes": [%s]}}`,
		claim, strings.Join(ingredients, ","), strings.Join(nodes, ",")))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func (s *scullery) admit(dish *document.Document) *cook.Job {
	s.Helper()
	job, err := cook.Admit(cook.Order{
		ID: "log-1", Recipe: dish, Device: s.device, Soil: s.record,
		Conditions: execution.Conditions{HumanPresent: !s.alone, Now: time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)},
	})
	if err != nil {
		s.Fatal(err)
	}
	return job
}

type rigClock struct{ *campaign.Rig }

func (c rigClock) Wait(d time.Duration) { c.Advance(d) }

// cook reports whether the referee found cross-contact.
func (s *scullery) cook(job *cook.Job) (result *cook.Result, crossed bool) {
	s.Helper()
	rig := campaign.NewRig(job, 1, nil)
	rig.Kitchen.Inherit(s.residue)
	result = cook.Run(s.Context(), job, cook.Kitchen{Driver: rig.Kitchen, Clock: rigClock{rig}, Kernel: kernel.New(), Person: rig.Person})
	if result.Log.Outcome != execution.OutcomeServed {
		s.Fatalf("%s: %s", result.Log.Outcome, result.Why)
	}
	run := rig.Finish(result.Log.Outcome, result.Why)
	s.record, s.residue = job.SoilIfServed(), rig.Kitchen.Residue()
	return result, slices.ContainsFunc(run.Violations, func(v referee.Violation) bool { return v.Rule == referee.CrossContact })
}

func washesOf(job *cook.Job) string {
	var all []string
	for _, w := range job.Plan.Washes {
		all = append(all, w.Before+": "+w.String())
	}
	return strings.Join(all, "; ")
}

func TestWashesKeepFoodApartAndTheRefereeMissesThem(t *testing.T) {
	var (
		chicken = dishOf(t, "halal", "chicken_breast", "cut chicken_breast diced", "boil diced done", "serve done out")
		salad   = dishOf(t, "halal", "cucumber", "cut cucumber diced", "serve diced out")
		soup    = dishOf(t, "vegan", "carrot", "cut carrot diced", "boil diced done", "serve done out")
		cheese  = dishOf(t, "halal", "feta", "cut feta diced", "serve diced out")
		ham     = dishOf(t, "nut_free", "pork_cooked", "cut pork_cooked diced", "serve diced out")
		slaw    = dishOf(t, "vegan", "cabbage", "cut cabbage diced", "serve diced out")
		both    = func(steps ...string) *document.Document {
			return dishOf(t, "halal", "chicken_breast cucumber", append(steps, "serve done main", "serve salad side")...)
		}
	)
	const all = "n1: wash every knife, every cutting board, every bowl "
	for name, c := range map[string]struct {
		first, then *document.Document
		want        string
	}{
		"raw, then a salad":                  {chicken, salad, all + "(raw)"},
		"raw, then what is cooked":           {chicken, soup, ""},
		"an allergen, then a dish without":   {cheese, soup, all + "(milk)"},
		"an allergen, then a dish with":      {cheese, cheese, ""},
		"pork, then a halal dish":            {ham, salad, all + "(not halal)"},
		"pork, then another":                 {ham, slaw, ""},
		"the salad first":                    {nil, both("cut cucumber salad", "cut chicken_breast diced", "boil diced done"), ""},
		"the salad last, washed before heat": {nil, both("cut chicken_breast diced", "boil diced done", "cut cucumber salad"), "n2: wash the knife, the cutting board (raw)"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScullery(t, "kitchen-robot")
			if c.first != nil {
				s.cook(s.admit(c.first))
			}
			careless, job := *s, s.admit(c.then)
			if got := washesOf(job); got != c.want {
				t.Fatalf("the plan has %q, want %q", got, c.want)
			}
			result, crossed := s.cook(job)
			logged := slices.ContainsFunc(result.Log.Steps, func(s execution.LogStep) bool { return s.Op == "cw.op.clean" })
			log, _ := document.Of("log", result.Log)
			if err := conformance.ValidateAs(conformance.KindLog, log).Err(); err != nil || crossed || logged != (c.want != "") {
				t.Errorf("cross-contact: %v; a wash in the log: %v; %v", crossed, logged, err)
			}
			job.Plan.Washes = nil
			if _, crossed := careless.cook(job); crossed != (c.want != "") {
				t.Errorf("with its washes skipped, cross-contact is %v", crossed)
			}
		})
	}
}

func TestCookingThroughClearsOnlyWhatStayedWithTheFood(t *testing.T) {
	s := newScullery(t, "kitchen-robot")
	job := s.admit(dishOf(t, "halal", "chicken_breast", "cut chicken_breast diced", "boil diced done"))
	if got := fmt.Sprint(job.SoilIfServed().Soiled()); got != "[cw.eq.tool.bowl cw.eq.tool.cutting_board cw.eq.tool.knife]" {
		t.Errorf("served, it leaves %s", got)
	}
	if worst := job.Soiling.Worst; !worst["cw.eq.vessel.pot"].Raw || !worst["cw.eq.sensor.probe"].Raw {
		t.Errorf("cut short, it leaves %v", worst)
	}
}

func TestWhoWashes(t *testing.T) {
	s, water := newScullery(t, "multicooker"), dishOf(t, "vegan", "water", "boil water hot")
	s.record = wash.Unknown()
	if result, _ := s.cook(s.admit(water)); len(result.Washes) != 1 || result.Washes[0].By != execution.Human || result.Log.HumanInterventions == nil {
		t.Errorf("the person's wash is logged as %+v", result.Washes)
	}
	if again := washesOf(s.admit(water)); again != "" {
		t.Errorf("it is washed twice: %s", again)
	}
	s.record, s.alone = wash.Unknown(), true
	if plan := s.admit(dishOf(t, "vegan", "salt", "mix salt out")).Plan; plan.Refusal == nil || !strings.Contains(plan.Remedy, "cookwala washed") {
		t.Errorf("with nobody to wash: %+v", plan)
	}
}

func TestHalalDedication(t *testing.T) {
	s := newScullery(t, "kitchen-robot")
	s.device, _ = document.Parse("robot", append([]byte(`{"x-halalDedicated": ["cw.eq.tool.blender"],`), s.device.Canonical()[1:]...))
	if no := s.admit(dishOf(t, "nut_free", "wine_red", "blend wine_red out")).Plan.Refusal; no == nil || no.Reason != execution.MissingEquipment {
		t.Errorf("wine in a dedicated blender: %+v", no)
	}
	s.cook(s.admit(dishOf(t, "nut_free", "pork_cooked", "cut pork_cooked diced")))
	if got := washesOf(s.admit(dishOf(t, "vegan", "tomato", "cut tomato diced", "blend diced out"))); !strings.Contains(got, "every knife") {
		t.Errorf("pork would reach the blender by way of the knife: %q", got)
	}
}

func TestNoBundledRecipeNeedsAWashInACleanKitchen(t *testing.T) {
	for _, e := range cookbook.Recipes().Entries() {
		if got := washesOf(newScullery(t, "kitchen-robot").admit(e.Doc)); got != "" {
			t.Errorf("%s: %s", e.Name, got)
		}
	}
}
