package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

const (
	shortestWaitMs, usualWaitMs, longestWaitMs = 50, 250, 1000
	// farthestMs keeps a moment well inside what a time.Duration holds.
	farthestMs       = 1e12
	hottestSetpointC = 500
)

// A bench is a rig as a controller meets it: frames out, commands in.
type bench struct {
	rig      *campaign.Rig
	start    time.Time
	longest  time.Duration
	stations map[string]device.Station
	tasks    *taskList
	progress *progress

	latest   device.Frame
	watched  []device.Probe
	watchFor int
	alarming bool
}

func newBench(rig *campaign.Rig, job *cook.Job, brief *brief, progress *progress) *bench {
	b := &bench{
		rig: rig, start: job.Order.Now, longest: time.Duration(brief.LongestMs) * time.Millisecond,
		stations: map[string]device.Station{}, tasks: newTaskList(brief), progress: progress,
	}
	for _, it := range brief.Outline {
		b.stations[it.Station.ID] = it.Station
	}
	return b
}

func (b *bench) read(ctx context.Context) (*frame, error) {
	kitchen, f := b.rig.Kitchen, &b.latest
	if err := kitchen.Read(ctx, f); err != nil {
		return nil, err
	}
	truth := kitchen.Truth()
	if math.IsNaN(truth.PanC + truth.OilC + truth.ContentsC + truth.CoreC) { // no limit is ever passed by NaN
		return nil, fmt.Errorf("task %d is beyond what the simulator can model, so the run cannot be judged", f.Task)
	}
	b.progress.follow(truth.Task, f.TaskDone, truth.Elapsed)

	out := &frame{
		Type: "frame", AtMs: b.clock(f.At), Task: f.Task, TaskDone: f.TaskDone, LidLocked: f.LidLocked,
		StopButton: f.StopButton, Fire: f.Fire, Intruder: f.Intruder, PowerLost: f.PowerLost,
		Pause: kitchen.Suffers(sim.FaultPause), FullHeat: kitchen.Suffers(sim.FaultFullHeat),
		EnergyKWh: rounded(f.EnergyKWh), Samples: b.samples(f.Samples, false),
	}
	if person := b.rig.Person; person != nil && person.Present() {
		out.Person, out.Samples = true, append(out.Samples, b.samples(person.Readings(nil), true)...)
		if said, ok := person.Answer(); ok {
			out.Answer = &answer{OK: said.Yes, Samples: b.samples(said.Samples, true)}
		}
	}
	return out, nil
}

func (b *bench) samples(raw []device.Sample, byHand bool) []sample {
	samples := make([]sample, len(raw))
	for i, s := range raw {
		samples[i] = sample{probe: probe{s.Sensor, s.Target}, Text: s.Text, AtMs: b.clock(s.At), ByHand: byHand}
		switch {
		case s.Text != "":
		case math.IsNaN(s.Value) || math.IsInf(s.Value, 0):
			samples[i].Text = strconv.FormatFloat(s.Value, 'g', -1, 64)
		default:
			samples[i].Value = new(rounded(s.Value))
		}
	}
	return samples
}

// rounded keeps lines short and free of exponents. It is far finer than any
// sensor's noise, so a sound probe does not seem frozen.
func rounded(value float64) float64 { return math.Round(value*1e6) / 1e6 }

func (b *bench) clock(t time.Time) int64 { return t.Sub(b.start).Milliseconds() }

// leaseEnd reads an untilMs, which only a command that starts nothing may lack.
func (b *bench) leaseEnd(place string, untilMs *int64, needed bool) (time.Time, error) {
	switch {
	case untilMs != nil:
		return b.start.Add(time.Duration(*untilMs) * time.Millisecond), between(place, *untilMs, -farthestMs, farthestMs)
	case needed:
		return time.Time{}, fmt.Errorf("%s is missing: heat and motion are leases, and have to say when they end", place)
	default:
		return time.Time{}, nil
	}
}

// obey carries out one turn's commands, and lets its time pass.
func (b *bench) obey(ctx context.Context, c *commands) error {
	waitMs := *cmp.Or(c.WaitMs, new(int64(usualWaitMs)))
	if err := cmp.Or(
		between("/waitMs", waitMs, shortestWaitMs, longestWaitMs),
		b.tasks.define(c.Define),
		b.work(ctx, c.Work), // before heat, so that a task's first turn can have some
		b.heat(ctx, c.Heat),
		b.ask(c.Ask),
	); err != nil {
		return err
	}
	if c.CutOff {
		if err := b.rig.Kitchen.CutOff(ctx); err != nil {
			return err
		}
	}
	if c.Alarm && !b.alarming { // an alarm that never stops has detected nothing new
		b.rig.Alarm()
	}
	b.alarming = c.Alarm

	if b.rig.Advance(time.Duration(waitMs) * time.Millisecond); b.rig.Kitchen.Elapsed() > b.longest {
		return fmt.Errorf("the run has not ended after %v of the kitchen's time; a controller that gives up has to send end", b.longest)
	}
	return nil
}

func (b *bench) work(ctx context.Context, w *work) error {
	if w == nil {
		return nil
	}
	until, err := b.leaseEnd("/work/untilMs", w.UntilMs, w.Task != 0 || w.Lid != "" || w.Vent)
	if err == nil && w.Lid != "" {
		err = oneOf("/work/lid", w.Lid, device.LidOff, device.LidAjar, device.LidOn, device.LidSealed)
	}
	if err != nil {
		return err
	}
	next := device.Work{Lid: w.Lid, Vent: w.Vent, Until: until}
	if w.Task != 0 {
		var watch []device.Probe
		if next.Task, watch, err = b.tasks.give(w); err != nil {
			return err
		}
		if b.rig.Person != nil && (w.Task != b.watchFor || !slices.Equal(watch, b.watched)) {
			b.watchFor, b.watched = w.Task, watch
			b.rig.Person.Watch(w.Task, watch)
		}
	}
	return b.rig.Kitchen.Work(ctx, next)
}

func (b *bench) heat(ctx context.Context, h *heat) error {
	if h == nil {
		return nil
	}
	switch station, known := b.stations[h.Station]; {
	case !known:
		return fmt.Errorf("/heat/station is %s, which is no station of the outline", quote(h.Station))
	case h.Power > 0 && !station.Place.Heated():
		return fmt.Errorf("/heat/station is %s, which has no heater", quote(h.Station))
	}
	until, err := b.leaseEnd("/heat/untilMs", h.UntilMs, h.Power > 0)
	if err := cmp.Or(between("/heat/power", h.Power, 0, 1), between("/heat/setpointC", h.SetpointC, 0, hottestSetpointC), err); err != nil {
		return err
	}
	next := device.Heat{Station: h.Station, Power: h.Power, SetpointC: h.SetpointC, Until: until, Watchdog: h.Watchdog}
	if b.rig.Kitchen.Heat(ctx, next) == nil {
		return nil
	}
	// No task has opened the station yet. A lost command or a locked lid can be
	// the reason, so that is no error of the controller's.
	next.Power = 0
	return b.rig.Kitchen.Heat(ctx, next)
}

func (b *bench) ask(q *question) error {
	if q == nil {
		return nil
	}
	if b.rig.Person == nil {
		return errors.New("/ask needs a person, and this run has none")
	}
	if err := checkProbes("/ask/probes", q.Probes); err != nil {
		return err
	}
	next := cook.Question{Kind: cook.CheckFood, Probes: at(b.progress.station(), q.Probes)}
	if q.Inspect {
		next.Kind = cook.ClearFault
	}
	b.rig.Person.Ask(next)
	return nil
}
