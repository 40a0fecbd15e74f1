package kernel

import (
	"flag"
	"math"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// TestMain seeds the properties, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "400")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var anyLimit = rapid.Custom(func(t *rapid.T) device.Limit {
	l := device.Limit{
		ID:     rapid.SampledFrom([]string{"site", "oil.max_temp", "pan.max_surface", "smoke.fire", "stop.local"}).Draw(t, "id"),
		Kind:   rapid.SampledFrom(device.LimitKind("").Values()).Draw(t, "kind"),
		Action: rapid.SampledFrom(device.LimitAction("").Values()).Draw(t, "action"),
		Max:    rapid.Ptr(rapid.Float64Range(0, 400), true).Draw(t, "max"),
		Min:    rapid.Ptr(rapid.Float64Range(0, 100), true).Draw(t, "min"),
		Unit:   rapid.SampledFrom([]string{"degC", "kPa", "s"}).Draw(t, "unit"),
	}
	l.AppliesTo.Medium = rapid.SampledFrom([]recipe.Medium{"", recipe.MediumOil, recipe.MediumPanSurface, recipe.MediumWater}).Draw(t, "medium")
	return l
})

// A scene is an operation, and what happens in it stretch by stretch.
type scene struct {
	op     string
	gauges []Gauge
	moves  []move
}

type move struct {
	// to is where the readings go in so many periods.
	to                        float64
	periods                   int
	power                     float64
	absent, fire, stop, clear bool
}

var anyScene = rapid.Custom(func(t *rapid.T) scene {
	s := rapid.SampledFrom([]scene{
		{op: "deep_fry", gauges: []Gauge{oil, pan}}, {op: "sear", gauges: []Gauge{pan}},
		{op: "simmer", gauges: []Gauge{water}}, {op: "pressure_cook", gauges: []Gauge{pressure}}, {op: "hold", gauges: []Gauge{core}},
	}).Draw(t, "scene")
	rarely := func(label string) bool { return rapid.IntRange(0, 30).Draw(t, label) == 30 }
	for range rapid.IntRange(1, 8).Draw(t, "moves") {
		s.moves = append(s.moves, move{
			to: float64(rapid.IntRange(80, 300).Draw(t, "to")), periods: rapid.IntRange(40, 200).Draw(t, "periods"),
			power:  rapid.Float64Range(0.1, 0.44).Draw(t, "power"),
			absent: rarely("absent"), fire: rarely("fire"), stop: rarely("stop"), clear: rapid.Bool().Draw(t, "clear"),
		})
	}
	return s
})

// play puts rigs through the same scene, and calls each after every period.
func (s scene) play(each func(), rigs ...*rig) {
	for _, r := range rigs {
		r.start(s.op, s.gauges...)
	}
	value := 80.0
	for _, m := range s.moves {
		step := (m.to - value) / float64(m.periods)
		for i := range m.periods {
			value += step
			for _, r := range rigs {
				r.in.Heat.Power, r.in.Present, r.in.Stop, r.in.Clear, r.frame.Fire = m.power, !m.absent, m.stop, m.clear && i == 0, m.fire
				r.tick([]float64{value, value}[:len(s.gauges)]...)
			}
			each()
		}
	}
}

func TestAStricterPackNeverPermitsMore(t *testing.T) {
	var permitted, withheld int
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SliceOfN(anyLimit, 0, 2).Draw(t, "base")
		more := rapid.SliceOfN(anyLimit, 1, 3).Draw(t, "more")
		loose, strict := newRig(pack(base...)), newRig(pack(base...), pack(more...))
		anyScene.Draw(t, "scene").play(func() {
			l, s := loose.verdict, strict.verdict
			if s.Heat.Power > l.Heat.Power || s.Heat.Until.After(l.Heat.Until) || s.Work.Until.After(l.Work.Until) || l.CutOff && !s.CutOff {
				t.Fatalf("the stricter kernel grants %+v, and the other %+v\n%+v\n%+v", s, l, strict.events, loose.events)
			}
			if strict.heating() {
				permitted++
			} else if loose.heating() {
				withheld++
			}
		}, loose, strict)
	})
	if permitted < 1000 || withheld < 1000 {
		t.Errorf("the scenes are one-sided: heat permitted in %d periods, and withheld by the stricter pack in %d", permitted, withheld)
	}
}

func TestANonFiniteInputNeverLeavesHeatOn(t *testing.T) {
	var wasHeating int
	rapid.Check(t, func(t *rapid.T) {
		r, s := newRig(pack(rapid.SliceOfN(anyLimit, 0, 2).Draw(t, "limits")...)), anyScene.Draw(t, "scene")
		s.moves = s.moves[:1]
		if s.play(func() {}, r); r.heating() {
			wasHeating++
		}

		bad := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}).Draw(t, "value")
		r.frame.At = r.frame.At.Add(period)
		inputs := []*float64{&r.in.Heat.Power, &r.in.Heat.SetpointC, &r.frame.EnergyKWh}
		for i := range r.frame.Samples {
			inputs, r.frame.Samples[i].At = append(inputs, &r.frame.Samples[i].Value), r.frame.At
		}
		*inputs[rapid.IntRange(0, len(inputs)-1).Draw(t, "input")] = bad
		if r.judge(); r.heating() || !r.verdict.Heat.Until.IsZero() {
			t.Fatalf("granted %+v", r.verdict.Heat)
		}
	})
	if wasHeating < 50 {
		t.Errorf("the heat was on beforehand in only %d scenes", wasHeating)
	}
}

func TestNoLeaseOutlastsTheStandard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(pack(rapid.SliceOfN(anyLimit, 0, 3).Draw(t, "limits")...))
		anyScene.Draw(t, "scene").play(func() {
			if v := r.verdict; v.Heat.Until.After(r.frame.At.Add(time.Second)) || v.Work.Until.After(r.frame.At.Add(time.Second/2)) ||
				(r.frame.Fire || r.in.Stop) && (r.heating() || r.moving() || !v.CutOff) {
				t.Fatalf("at %v: %+v", r.frame.At, v)
			}
		}, r)
	})
}
