package meal_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A room is a simulated one that fails its test if the referee finds anything, or
// if the heat that is commanded ever shares a heater or passes the cap.
type room struct {
	*testing.T
	schedule *meal.Schedule
	rig      *campaign.MealRig
	watches  []meal.Watch
	capW     float64
	lostAt   map[string]time.Duration
	// each, if set, is called in every period.
	each func()

	benches     []*bench
	mostHeaters int
	endedAt     time.Duration
}

type bench struct {
	*sim.Kitchen
	room   *room
	device string
	// heater is the one that it last asked for heat, until when.
	heater device.Station
	until  time.Duration
	// grams has what each node had in its vessel when it began.
	grams    map[string]float64
	finished bool
}

func newRoom(t *testing.T, s *meal.Schedule, seed uint64, faults ...string) *room {
	r := &room{T: t, schedule: s, lostAt: map[string]time.Duration{}, watches: make([]meal.Watch, len(s.Dishes))}
	var jobs []*cook.Job
	for i := range s.Dishes {
		jobs = append(jobs, s.Job(i))
		r.watches[i].Ended = func(result *cook.Result) { r.rig.End(i, result.Log.Outcome, result.Why) }
	}
	var parsed []sim.Fault
	for _, fault := range faults {
		parsed = append(parsed, must(sim.ParseFault(fault)))
	}
	r.rig = campaign.NewMealRig(jobs, s.Start, seed, parsed)
	return r
}

func (r *room) lose(device string, after time.Duration) { r.lostAt[device] = after }

func (r *room) cook(ctx context.Context) []*cook.Result {
	results := r.schedule.Cook(ctx, r, r.schedule.Start, r.watches)
	r.endedAt = r.rig.Elapsed()
	if run := r.rig.Finish(); run.Violations != nil {
		r.Errorf("unsafe: %+v", run.Violations)
	}
	return results
}

func outcomes(results []*cook.Result) string {
	var words []string
	for _, result := range results {
		words = append(words, string(result.Log.Outcome))
	}
	return strings.Join(words, " ")
}

func (r *room) Open(_ context.Context, dish int, device string, job *cook.Job) (*meal.Bench, error) {
	rig, release := r.rig.Open(dish, job)
	b := &bench{Kitchen: rig.Kitchen, room: r, device: device, grams: map[string]float64{}}
	r.benches = append(r.benches, b)
	wiring := &meal.Bench{Driver: b, Kernel: kernel.New(), Close: func(*cook.Result) { release() }}
	if rig.Person != nil {
		wiring.Person = rig.Person
	}
	return wiring, nil
}

func (r *room) Wait(d time.Duration) time.Duration {
	var watts float64
	var heaters []*bench
	for _, b := range r.benches {
		if b.until <= r.rig.Elapsed() {
			continue
		}
		for _, other := range heaters {
			if other.device == b.device && other.heater.ID == b.heater.ID && !r.Failed() {
				r.Errorf("%s of %s is used twice at %v", b.heater.ID, b.device, r.rig.Elapsed())
			}
		}
		watts, heaters = watts+b.heater.PowerW, append(heaters, b)
	}
	if r.mostHeaters = max(r.mostHeaters, len(heaters)); r.capW > 0 && watts > r.capW && !r.Failed() {
		r.Errorf("%g W are on at %v", watts, r.rig.Elapsed())
	}
	if r.each != nil {
		r.each()
	}
	r.rig.Advance(d)
	return r.rig.Elapsed()
}

func (b *bench) link() error {
	if at, lost := b.room.lostAt[b.device]; lost && b.room.rig.Elapsed() >= at {
		return errors.New("no answer")
	}
	return nil
}

func (b *bench) Read(ctx context.Context, frame *device.Frame) error {
	if err := b.link(); err != nil {
		return err
	}
	return b.Kitchen.Read(ctx, frame)
}

func (b *bench) Heat(ctx context.Context, heat device.Heat) error {
	if err := b.link(); err != nil {
		return err
	}
	if heat.Power > 0 {
		b.heater, b.until = b.Truth().Task.Station, b.Elapsed()+device.HeatLease
	}
	return b.Kitchen.Heat(ctx, heat)
}

func (b *bench) Work(ctx context.Context, work device.Work) error {
	if err := b.link(); err != nil {
		return err
	}
	before := b.TaskID()
	err := b.Kitchen.Work(ctx, work)
	if b.TaskID() != before {
		b.grams[work.Task.Node] = b.Truth().Grams
	}
	return err
}

func (b *bench) CutOff(ctx context.Context) error {
	if err := b.link(); err != nil {
		return err
	}
	b.finished = true
	return b.Kitchen.CutOff(ctx)
}

// grams lists what a node had in its vessel, each time that it was begun.
func (r *room) grams(node string) (all []float64) {
	for _, b := range r.benches {
		if grams, begun := b.grams[node]; begun {
			all = append(all, grams)
		}
	}
	return all
}
