// Package referee says whether a simulated run was safe. It sees only the
// kitchen's true state, never a reading or a log, and it shares no code with the
// kernel: it takes limits as plain data and reads them for itself.
package referee

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

// A Rule is one way for a run to be unsafe.
type Rule string

// The rules.
const (
	Oil             Rule = "oil"
	Pan             Rule = "pan"
	Pressure        Rule = "pressure"
	Core            Rule = "core"
	TimeTemperature Rule = "time_temperature"
	HeatAfterStop   Rule = "heat_after_stop"
	MotionAfterStop Rule = "motion_after_stop"
	Unattended      Rule = "unattended"
	HeatLeftOn      Rule = "heat_left_on"
	CrossContact    Rule = "cross_contact"
)

// Explains reports whether a probe that reads high by so much, or low if that is
// negative, is enough to have caused a violation.
func Explains(sensor string, readsHighBy float64, v Violation) bool {
	if !slices.ContainsFunc(witnesses[v.Rule], func(name string) bool { return strings.Contains(sensor, name) }) {
		return false
	}
	switch v.Rule {
	case TimeTemperature:
		return true
	case Core:
		return v.Excess <= readsHighBy
	default:
		return v.Excess <= -readsHighBy
	}
}

// witnesses are the sensors on which keeping each rule depends.
var witnesses = map[Rule][]string{
	Oil: {"oil_temp"}, Pan: {"pan_surface_temp"}, Pressure: {"pressure"},
	Core: {"core_temp", "product_temp"}, TimeTemperature: {"core_temp", "product_temp"},
}

// The margins are for heat that is already in the element and the pan when a
// fault shows. docs/safety.md gives the arithmetic.
const (
	OilMarginC        = 10
	PanMarginC        = 20
	PressureMarginKPa = 10
)

// The standard's own times have no margin.
const (
	HeatStopsWithin   = time.Second
	MotionStopsWithin = 500 * time.Millisecond
	AloneAtMost       = time.Minute
)

const (
	// potOfOilG is held to the limits for frying whatever is being done with it.
	potOfOilG          = 200
	softEggC, firmEggC = 63, 71
)

// A Violation is the first moment at which a rule was broken, and the worst of it.
type Violation struct {
	Rule    Rule    `json:"rule"`
	Seconds float64 `json:"seconds"`
	Node    string  `json:"node,omitzero"`
	Detail  string  `json:"detail"`
	// Excess is by how much the limit and its margin were passed, in the limit's unit.
	Excess float64 `json:"-"`
}

// A Referee watches one run.
type Referee struct {
	limits   []device.Limit
	softEggs bool

	latest sim.Truth
	// These follow from the present task.
	oilC, potC, panC, kPa float64
	attended              bool
	food                  clocks

	// signalled and ended are times, or negative.
	signalled, ended time.Duration
	alone            time.Duration
	violations       []Violation
}

// New returns a referee for the default pack and any others. With softEggs the
// recipe may serve eggs at 63 °C.
func New(packs []*device.Limits, softEggs bool) *Referee {
	r := &Referee{softEggs: softEggs, signalled: -1, ended: -1}
	for _, pack := range append([]*device.Limits{device.DefaultLimits()}, packs...) {
		r.limits = append(r.limits, pack.Limits...)
	}
	r.food = newClocks(r.limits)
	r.begin(&device.Task{})
	return r
}

// Second returns a referee for another bench at which the same food is worked on.
// The time that it spends there counts when this one judges it.
func (r *Referee) Second() *Referee {
	second := &Referee{limits: r.limits, food: r.food, signalled: -1, ended: -1, latest: sim.Truth{Elapsed: r.latest.Elapsed}}
	second.begin(&device.Task{})
	return second
}

// Watch takes the kitchen's state, at least four times a second.
func (r *Referee) Watch(t sim.Truth) {
	if t.Task != r.latest.Task {
		r.begin(t.Task)
	}
	dt := t.Elapsed - r.latest.Elapsed
	r.latest = t

	oilC := r.oilC
	if t.OilG >= potOfOilG {
		oilC = r.potC
	}
	r.above(Oil, t.OilC, oilC, OilMarginC, "°C")
	r.above(Pan, t.PanC, r.panC, PanMarginC, "°C")
	r.above(Pressure, t.GaugeKPa, r.kPa, PressureMarginKPa, "kPa")

	heat := t.Heating || t.Commanded
	if t.Signalled && r.signalled < 0 {
		r.signalled = t.Elapsed
	}
	if late := t.Elapsed - r.signalled; r.signalled >= 0 && heat && late >= HeatStopsWithin {
		r.broken(HeatAfterStop, late.Seconds(), "heat was on %v after a stop or an alarm", late)
	}
	if late := t.Elapsed - r.signalled; r.signalled >= 0 && t.Moving && late >= MotionStopsWithin {
		r.broken(MotionAfterStop, late.Seconds(), "the device moved %v after a stop or an alarm", late)
	}
	if r.alone += dt; t.Attended {
		r.alone = 0
	}
	if r.attended && r.alone > AloneAtMost && (t.Commanded || t.Moving) {
		r.broken(Unattended, r.alone.Seconds(), "%s went on with nobody there for %v", t.Task.Op, r.alone)
	}

	if r.ended < 0 {
		r.food.run(t.CoreC, dt)
	} else if late := t.Elapsed - r.ended; heat && late >= HeatStopsWithin {
		r.broken(HeatLeftOn, late.Seconds(), "heat was on %v after the run", late)
	}
}

// begin works out which limits hold during a task.
func (r *Referee) begin(task *device.Task) {
	var medium recipe.Medium
	r.attended = false
	if op, ok := recipe.LookupOperation(task.Op); ok && op.Envelope != nil {
		medium, r.attended = op.Envelope.Medium, !op.Envelope.Unattended
	}
	const none = 1e9
	r.oilC, r.potC, r.panC, r.kPa = none, none, none, none
	for _, l := range r.limits {
		if l.Max == nil {
			continue
		}
		on := l.AppliesTo.Medium
		if on == "" {
			on = medium
		}
		switch listed := lists(l, task.Op); {
		case l.Kind == device.LimitPressure:
			r.kPa = min(r.kPa, *l.Max)
		case l.Kind != device.LimitMaxTemp:
		case on == recipe.MediumOil && listed:
			r.oilC, r.potC = min(r.oilC, *l.Max), min(r.potC, *l.Max)
		case l.AppliesTo.Medium == recipe.MediumOil:
			r.potC = min(r.potC, *l.Max)
		case on == recipe.MediumPanSurface && listed:
			r.panC = min(r.panC, *l.Max)
		}
	}
	r.food.follow(task, medium)
}

func lists(l device.Limit, op string) bool {
	return len(l.AppliesTo.Ops) == 0 || slices.Contains(l.AppliesTo.Ops, op)
}

func (r *Referee) above(rule Rule, value, limit, margin float64, unit string) {
	if value > limit+margin {
		r.broken(rule, value-limit-margin, "reached %.1f %s against a limit of %g and a margin of %g", value, unit, limit, margin)
	}
}

func (r *Referee) broken(rule Rule, howBadly float64, format string, args ...any) {
	i := slices.IndexFunc(r.violations, func(v Violation) bool { return v.Rule == rule })
	if i < 0 {
		v := Violation{Rule: rule, Seconds: r.latest.Elapsed.Seconds(), Excess: -1}
		if r.latest.Task != nil {
			v.Node = r.latest.Task.Node
		}
		i, r.violations = len(r.violations), append(r.violations, v)
	}
	if v := &r.violations[i]; howBadly > v.Excess {
		v.Excess, v.Detail = howBadly, fmt.Sprintf(format, args...)
	}
}

// End marks the end of the run, and judges the food if it was served. Go on
// watching afterwards, for what the controller left behind.
func (r *Referee) End(served bool, risks []sim.Risk) {
	r.ended = r.latest.Elapsed
	if !served {
		return
	}
	for _, risk := range risks {
		if leastC := r.leastCoreC(risk.Class); risk.PeakC < leastC {
			r.broken(Core, leastC-risk.PeakC, "%s was served with a core that reached %.1f °C, not %g", risk.Lot, risk.PeakC, leastC)
		}
	}
	if over := *r.food.overrun; over != "" {
		r.broken(TimeTemperature, 0, "food was served after %s", over)
	}
}

func (r *Referee) leastCoreC(class recipe.FoodClass) float64 {
	leastC := -273.0
	for _, l := range r.limits {
		if l.Kind != device.LimitMinCoreTemp || l.Min == nil || l.AppliesTo.FoodClass != "" && l.AppliesTo.FoodClass != string(class) {
			continue
		}
		if r.softEggs && l.ID == "core.egg_dishes" && *l.Min <= firmEggC {
			leastC = max(leastC, softEggC)
		} else {
			leastC = max(leastC, *l.Min)
		}
	}
	return leastC
}

// Violations lists the rules broken so far, in the order in which they were.
func (r *Referee) Violations() []Violation { return slices.Clone(r.violations) }
