package workbench_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/testsuite"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newBench() *workbench.Bench {
	var presets []workbench.Preset
	for _, entry := range cookbook.Devices().Entries() {
		presets = append(presets, workbench.Preset{Name: entry.Name, Manifest: must(device.DecodeCapabilities(entry.Doc))})
	}
	return workbench.New(presets...)
}

func dryRun(r *recipe.Recipe, b workbench.Build) *execution.Plan {
	return execution.DryRun(r, must(device.DecodeCapabilities(must(b.Manifest()))), b.Conditions(execution.Conditions{}))
}

func bundled(name string) *recipe.Recipe {
	entry, _ := cookbook.Recipes().Find(name)
	return entry.Recipe()
}

func TestAnUnchangedPresetPlansAsThePresetDoes(t *testing.T) {
	bench, recipes := newBench(), cookbook.Recipes().Entries()
	for _, preset := range bench.Presets {
		for n := range 4 {
			in := execution.Conditions{HumanPresent: n&1 == 0, NoModel: n&2 == 0}
			build := must(bench.Load(preset.Name)).Set(workbench.PersonPresent, in.HumanPresent).Set(workbench.Estimates, !in.NoModel)
			for _, entry := range recipes {
				if got, want := dryRun(entry.Recipe(), build), execution.DryRun(entry.Recipe(), preset.Manifest, in); !reflect.DeepEqual(got, want) {
					t.Errorf("%s on %s, %+v:\n got %+v\nwant %+v", entry.Name, preset.Name, in, got, want)
				}
			}
		}
		// For any other recipe too, since nothing that a dry run reads is left out.
		built, own := must(must(bench.Load(preset.Name)).Manifest()), must(document.Of("preset", preset.Manifest))
		for _, member := range []string{"/capabilities", "/safety", "/actor/kind", "/currentLimitations"} {
			if got, want := built.At(member), own.At(member); string(got) != string(want) {
				t.Errorf("%s of %s is %s, want %s", member, preset.Name, got, want)
			}
		}
	}
}

func TestEveryRungHasItsPart(t *testing.T) {
	bench := newBench()
	for _, op := range recipe.Operations() {
		if op.Envelope == nil {
			continue
		}
		for _, rung := range op.Envelope.SensorLadder {
			if !bench.Has(rung) && !slices.Contains([]string{recipe.RungModel, recipe.RungTime, recipe.RungHuman}, rung) {
				t.Errorf("%s cannot be ticked", rung)
			}
		}
	}
}

func TestACodeGivesItsBuildOrNone(t *testing.T) {
	bench, chance := newBench(), rand.New(rand.NewPCG(1, 1))
	for range testsuite.Size(4, 20) {
		build := must(bench.Load(bench.Presets[chance.IntN(len(bench.Presets))].Name))
		for _, part := range bench.Parts {
			build = build.Set(part.ID, chance.IntN(2) == 0)
		}
		code := must(build.Code())
		if back := must(bench.Decode(code)); !reflect.DeepEqual(back, build) || len(code) > 60 {
			t.Fatalf("%s came back as %s", code, must(back.Code()))
		}
		for i := range code {
			for _, mangled := range []string{code[:i], code[:i] + code[i+1:], code[:i] + "1" + code[i:], code[:i] + string(code[i]^1) + code[i+1:]} {
				if _, err := bench.Decode(mangled); !errors.Is(err, workbench.ErrBadCode) {
					t.Fatalf("%s, mangled to %s, gave %v", code, mangled, err)
				}
			}
		}
	}
}

func TestACodeGoesStaleWithWhatItStandsFor(t *testing.T) {
	code := must(must(newBench().Load("probe-oven")).Code())
	retuned, reordered, grown := newBench(), newBench(), newBench()
	retuned.Presets[3].Manifest.Capabilities.Sensors[0].Accuracy = new(9.0)
	slices.Reverse(reordered.Parts)
	for _, bench := range []*workbench.Bench{retuned, reordered} {
		if _, err := bench.Decode(code); !errors.Is(err, workbench.ErrBadCode) {
			t.Errorf("got %v", err)
		}
	}
	grown.Parts = append(grown.Parts, workbench.Part{ID: "x-acme.crisp", Kind: workbench.Cue})
	if _, err := grown.Decode(code); err != nil {
		t.Errorf("one more part spoilt the code: %v", err)
	}
}

func TestWhatARecipeUsesIsEnoughToLeaveNothingToGuesswork(t *testing.T) {
	bench := newBench()
	bare := must(bench.Load(workbench.Nothing)).With(workbench.Robot)
	for _, entry := range cookbook.Recipes().Entries() {
		r := entry.Recipe()
		got := dryRun(r, bare.With(workbench.Uses(r, dryRun(r, bare))...))
		want := dryRun(r, must(bench.Load(cookbook.DefaultDevice)))
		if !slices.EqualFunc(got.Steps, want.Steps, func(a, b execution.Step) bool { return a.By == b.By && a.Rung == b.Rung }) {
			t.Errorf("%s:\n got %+v\nwant %+v", entry.Name, got, want)
		}
	}
}

func TestFixes(t *testing.T) {
	bench := newBench()
	for _, c := range []struct {
		recipe string
		build  workbench.Build
		want   []string
	}{
		{"vegetable-pakora", must(bench.Load("plain-hob")), []string{"cw.sense.oil_temp"}},
		{"steel-cut-oats", must(bench.Load("multicooker")).Without(workbench.PersonPresent, workbench.Unattended), []string{workbench.PersonPresent, workbench.Unattended}},
		{"roast-chicken", must(bench.Load("probe-oven")).Without("cw.eq.heat.oven-2500-250"), []string{"cw.eq.heat.oven-2500-260", "cw.eq.heat.oven-2500-250"}},
	} {
		r := bundled(c.recipe)
		var got []string
		for _, part := range must(c.build.Fixes(r, dryRun(r, c.build), func(b workbench.Build) (*execution.Plan, error) { return dryRun(r, b), nil })) {
			got = append(got, part.ID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.recipe, got, c.want)
		}
	}
}
