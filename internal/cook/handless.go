package cook

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook/kernel"
)

// A Food is one thing to put in the pot.
type Food struct {
	// Lot is an ingredient's ref, an earlier step's output, or TapWater.
	Lot string `json:"lot"`
	// Grams is 0 for what has no known weight, or comes whole from an earlier step.
	Grams float64 `json:"grams,omitzero"`
}

// TapWater is the lot of the water that a recipe takes for granted.
const TapWater = "tap_water"

func (f Food) String() string {
	name := strings.ReplaceAll(f.Lot, "_", " ")
	if f.Grams == 0 {
		return name
	}
	return fmt.Sprintf("%s (%g g)", name, f.Grams)
}

// stepAside switches the heater off, and has the kernel watch a task that the
// device is not told of. So a probe that is lifted out has not failed.
func (r *run) stepAside(next kernel.Step) *ending {
	if end := r.tick(rest); end != nil {
		return end
	}
	r.tasks++
	next.Task.ID = r.tasks
	r.stage, r.aside = nil, next.Task
	r.Kernel.Begin(r.tallied(next))
	return nil
}

// haveLoaded holds a handless device's heat back until the food is in its pot.
func (r *run) haveLoaded(s *step) *ending {
	if !s.Method.Station.Place.Heated() {
		r.notify(r.words(s))
		return nil
	}
	foods := r.foods(s)
	if st := r.stage; st != nil && st.task.Station == s.Method.Station && st.step.lid() == s.lid() && slices.Equal(foods, []Food{{Lot: st.task.Output}}) {
		return nil // the pot goes on as it is
	}
	if end := r.stepAside(kernel.Step{Task: new(device.Task)}); end != nil {
		return end
	}
	names := make([]string, len(foods))
	for i, food := range foods {
		names[i] = food.String()
	}
	text := fmt.Sprintf("Have in the pot: %s. Put the probe in, with the lid %s. Is it ready to heat?", strings.Join(names, ", "), s.lid())
	if foods == nil {
		text = "Put the empty pot on, with the probe in place. Is it ready to heat?"
	}
	answer, end := r.ask(Question{Kind: LoadFood, Node: s.Node, Text: text, Foods: foods, Lid: s.lid()}, rest)
	if end == nil && !answer.Yes {
		return abort("the food for step %s was not put in", s.Node)
	}
	return end
}

func (r *run) foods(s *step) (foods []Food) {
	for _, draw := range s.move.Draws {
		food := Food{Lot: draw.Lot}
		if made := slices.ContainsFunc(r.steps, func(s *step) bool { return s != nil && s.move.Output == draw.Lot }); !made || draw.Share < 1 {
			food.Grams = math.Round(draw.Load.Grams())
		}
		foods = append(foods, food)
	}
	if grams := s.Method.TapWaterG; grams > 0 {
		foods = append(foods, Food{TapWater, grams})
	}
	return foods
}

// leaveToPerson waits for a step that is done away from a handless device. The
// kernel still judges its core temperatures and the time that its food stands.
func (r *run) leaveToPerson(s *step) *ending {
	st := &stage{step: s, judged: true, task: device.Task{Node: s.Node, Op: s.Op, Output: s.move.Output}}
	for _, draw := range s.move.Draws {
		st.task.Inputs = append(st.task.Inputs, device.Portion{Lot: draw.Lot, Share: draw.Share})
	}
	if end := r.stepAside(kernel.Step{Task: &st.task, Medium: s.Method.Medium, Cores: st.cores()}); end != nil {
		return end
	}
	s.compile(st)
	s.envelope.entry = 0 // a typed reading has no noise

	q := r.question(FinishStep, st, "Your step: "+strings.TrimSuffix(r.words(s), ".")+". Is it done?")
	q.Longer = 2 * s.maxTime
	if s.Method.Station.Place == device.PlaceCounter && s.Method.Until.MaxTime == "" { // the rest of the food stands meanwhile
		q.Longer = max(2*s.nominal, spoilsAfter-LongestQuestion)
	}
	for !s.vouched {
		answer, end := r.ask(q, rest)
		if end != nil {
			return end
		}
		if !answer.Yes {
			return abort("the person declined step %s", s.Node)
		}
		s.timer = r.elapsed - s.startedAt
		s.noteByHand(st, answer.Samples)
		r.hear(s, answer)
		if end := r.tick(rest); end != nil {
			return end
		}
		switch late := r.overdue(s); {
		case late != nil:
			return r.failLate(late)
		case s.Method.Points != nil && s.timer < s.minTime:
			r.Person.Tell(fmt.Sprintf("Not yet: the step has a control point, and has to last %v.", s.minTime))
		case r.clears(s, q, answer):
			s.vouched = true
		default:
			r.Person.Tell("Not yet: a reading is not what the step needs. " + byHowMuch)
		}
	}
	return nil
}

// noteByHand puts typed readings in the step's record. Only the latest says
// whether the medium is in its band.
func (s *step) noteByHand(st *stage, samples []device.Sample) {
	for _, sample := range samples {
		s.summaries[s.slot(sample.Sensor, sample.Target, false)].add(sample.Value)
		if band := s.Method.Band; band != nil && sample.Probe == st.probeFor(s.Method.Thermometer) {
			s.envelope.see(sample.Value, 0)
			s.envelope.entered = band.Contains(sample.Value)
		}
	}
}
