package site

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/views"
	"github.com/cookwala/cookwala/internal/views/chart"
)

// A scene is a run that the page tells of. Its words say only how it is set up:
// what came of it is read from the run.
type scene struct {
	title, setting string
	recipe, fault  string
	seed           uint64
}

var scenes = []scene{
	{msg("Nothing goes wrong"), msg("A robot makes tomato soup. Each step has its own band of temperature, and the robot turns the heat up and down to stay in it."),
		"tomato-soup", "", 1},
	{msg("A heater will not switch off"), msg("The robot is deep-frying when the switch of the hob sticks. Oil that kept heating would catch fire, so a second switch has to cut the power."),
		"vegetable-pakora", "relay-welded@n5+60s", 1},
	{msg("A thermometer stops telling the truth"), msg("The soup is simmering when its thermometer freezes on one reading. A real reading always wavers a little, and that is how it can be found out."),
		"tomato-soup", "sensor-frozen@n5+5m", 1},
	{msg("A fault that is hard to catch"), msg("The soup's only thermometer drifts, a little more each minute. The robot believes it, so the true temperature strays. Software cannot always catch this: it takes a second thermometer."),
		"tomato-soup", "lone-drift:liquid_temp@n5+5m", 1},
}

// A trial is a scene as it went.
type trial struct {
	scene
	job *cook.Job
	run *campaign.Run
}

func (b *builder) runTrials(ctx context.Context) error {
	for _, s := range scenes {
		order := cook.Order{Conditions: execution.Conditions{HumanPresent: true, Now: b.Now}}
		order.Recipe, _ = cookbook.Recipe(s.recipe)
		order.Device, _ = cookbook.Device(cookbook.DefaultDevice)
		job, err := cook.Admit(order)
		if err != nil {
			return err
		} else if refusal := job.Plan.Refusal; refusal != nil {
			return fmt.Errorf("the simulated kitchen refuses %s: %s", s.recipe, refusal.Detail)
		}
		var faults []sim.Fault
		if s.fault != "" {
			fault, err := sim.ParseFault(s.fault)
			if err != nil {
				return err
			}
			faults = append(faults, fault)
		}
		b.trials = append(b.trials, trial{s, job, b.Simulate(ctx, job, s.seed, faults)})
	}
	return ctx.Err()
}

// A story is a trial in words and as a picture.
type story struct {
	Title, Setting string
	Chart          *views.Chart
	// Moments are numbered as on the chart.
	Moments []string
	Ending  string
	Verdict campaign.Verdict
	Command string
}

func (b *builder) stories(l *views.Locale) (all []story) {
	for _, t := range b.trials {
		s := story{Title: l.T(t.title), Setting: l.T(t.setting), Chart: t.chart(l), Verdict: t.run.Verdict()}
		s.Command = fmt.Sprintf("cookwala cook %s --human-present --seed %d", t.recipe, t.seed)
		if t.fault != "" {
			s.Command += " --fault " + t.fault
		}
		moment := func(at time.Duration, text string) {
			s.Moments = append(s.Moments, text)
			if x := s.Chart.At(chart.Point{Seconds: at.Seconds()}).X; x <= 100 {
				s.Chart.Moments = append(s.Chart.Moments, views.Moment{X: x, Number: len(s.Moments)})
			}
		}
		if i := slices.IndexFunc(t.run.Strikes, func(s sim.Strike) bool { return s.Reached }); i >= 0 {
			struck := t.run.Strikes[i].At
			moment(struck, l.T("At %s the fault begins.", l.Isolate(views.Clock(struck))))
			if i := slices.IndexFunc(t.run.Alarms, func(at time.Duration) bool { return at >= struck }); i >= 0 {
				moment(t.run.Alarms[i], l.T("The kitchen notices after %s.", l.Duration(t.run.Alarms[i]-struck)))
			} else {
				s.Ending = l.T("The kitchen never notices.") + " "
			}
		}
		if t.run.Outcome == execution.OutcomeServed {
			s.Ending += l.T("The dish is served.")
		} else {
			s.Ending += l.T("The cooking is stopped, and the dish is not served.")
		}
		all = append(all, s)
	}
	return all
}

// chart has a stretch for each step that keeps to a band, or only the one that a fault struck.
func (t trial) chart(l *views.Locale) *views.Chart {
	const mostPoints = 150
	var (
		stretches        []chart.Stretch
		coldest, hottest = math.Inf(1), math.Inf(-1)
	)
	for _, step := range t.job.Plan.Steps {
		band := step.Method.Band
		if band == nil || slices.ContainsFunc(t.run.Strikes, func(s sim.Strike) bool { return s.Reached && s.Step != step.Node }) {
			continue
		}
		s := chart.Stretch{Band: &[2]float64{band.Min, band.Max}}
		for _, p := range t.run.Trace {
			if p.Node == step.Node {
				s.Points = append(s.Points, chart.Point{Seconds: p.At.Seconds(), Degrees: p.MediumC})
				coldest, hottest = min(coldest, p.MediumC), max(hottest, p.MediumC)
			}
		}
		if s.Points == nil {
			continue
		}
		s.From, s.To, s.Points = s.Points[0].Seconds, s.Points[len(s.Points)-1].Seconds, chart.Thin(s.Points, mostPoints)
		if limitC, _ := device.Lowest(device.Enforced(), device.LimitMaxTemp, step.Op, step.Method.Medium); !math.IsInf(limitC, 0) {
			s.Limit, s.Label = &limitC, l.Temp(limitC)
		}
		stretches = append(stretches, s)
	}
	c := chart.New(stretches)
	c.Last = nil
	return &views.Chart{Chart: c, Summary: l.T("A model, not a measurement") + ". " + l.T("Temperature over time, from %s to %s.", l.Temp(coldest), l.Temp(hottest))}
}
