package app

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// A Danger is one that the hub has been told of, and that is not over.
type Danger struct {
	Kind    living.Kind
	Subject string
	Began   time.Time

	by string
	// missions are those that were dealing with it at the last look.
	missions []string
	// summoned says that the call to the emergency contact has been set.
	summoned bool
}

// A watch is the hub's own, which it keeps whether or not a Mission is at work.
type watch struct {
	mu      sync.Mutex
	dangers []*Danger
	// unheeded is since when each run has gone on in spite of a danger. It belongs to the goroutine.
	unheeded map[string]time.Time
	// begun and stocked wake the goroutine, for a danger and for a change in the pantry.
	begun, stocked chan struct{}
	end            func()
}

func newWatch() *watch {
	return &watch{unheeded: map[string]time.Time{}, begun: make(chan struct{}, 1), stocked: make(chan struct{}, 1)}
}

func wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

const (
	mostDangers = 60
	// dangerLasts is how long one is taken to last if no Mission has it and nobody says that it is over.
	dangerLasts = 30 * time.Minute
	// heeding is how long a run has to pause in, before it is stopped.
	heeding = 10 * time.Second

	dangerKey = "danger/"
)

// Dangers lists them, the oldest first.
func (h *Hub) Dangers() (all []Danger) {
	h.watch.mu.Lock()
	defer h.watch.mu.Unlock()
	for _, d := range h.watch.dangers {
		all = append(all, *d)
	}
	return all
}

func (w *watch) find(kind living.Kind, subject string) int {
	return slices.IndexFunc(w.dangers, func(d *Danger) bool { return d.Kind == kind && d.Subject == subject })
}

// lasts is true of what holds every run back until it is over, and not only those under way.
func lasts(r living.Response) bool {
	return r.Priority <= living.Animals || r.Priority == living.Property
}

// noteDanger alerts the home, and calls the emergency contact if that cannot wait.
func (h *Hub) noteDanger(ctx context.Context, by living.Party, s living.Signal, r living.Response) {
	w := h.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.find(s.Kind, s.Subject) >= 0 {
		return
	}
	a := alert.Alert{Key: dangerKey + string(s.Kind) + "/", Kind: alert.Safety, Cause: string(s.Kind), Path: TasksPage}
	if r.Priority > living.Property {
		a.Kind = alert.NeedsPerson
	}
	d := &Danger{Kind: s.Kind, Subject: s.Subject, Began: h.Now(), by: by.ID, summoned: r.Emergency < time.Second}
	if lasts(r) && (len(w.dangers) < mostDangers || !w.has(s.Kind)) {
		w.dangers = append(w.dangers, d)
	}
	if r.Emergency > 0 && d.summoned {
		h.warnUnsaved(h.summon(ctx, s.Kind))
	} else if r.Kitchen != living.Cook || r.Emergency > 0 {
		h.warnUnsaved(h.Alerts.Set(ctx, a))
	}
}

func (w *watch) has(kind living.Kind) bool {
	return slices.ContainsFunc(w.dangers, func(d *Danger) bool { return d.Kind == kind })
}

// mayEnd is a Mission's rule: it takes an adult, or the device that gave the signal if a device can tell.
func (h *Hub) mayEnd(by living.Party, s living.Signal, r living.Response) (may, known bool) {
	h.watch.mu.Lock()
	defer h.watch.mu.Unlock()
	i := h.watch.find(s.Kind, s.Subject)
	return by.Adult || by.Robot && r.Clears && (i < 0 || h.watch.dangers[i].by == by.ID), i >= 0
}

// endDanger needs the lock. The alerts go by kind, and so end with the last of theirs.
func (h *Hub) endDanger(ctx context.Context, kind living.Kind, subject string) {
	w := h.watch
	if i := w.find(kind, subject); i >= 0 {
		w.dangers = slices.Delete(w.dangers, i, i+1)
	}
	if !w.has(kind) {
		h.warnUnsaved(cmp.Or(h.Alerts.Clear(ctx, dangerKey+string(kind)+"/"), h.callOff(ctx, kind)))
	}
}

func (h *Hub) warnUnsaved(err error) {
	if err != nil {
		h.Log.Warn("an alert may not outlast a restart", "error", err)
	}
}

// ownRuns are those under way that no Mission looks after.
func (h *Hub) ownRuns() map[string]execution.State {
	runs := map[string]execution.State{}
	for _, s := range h.UnderWay() {
		runs[s.ID] = s.State
	}
	for _, m := range h.Missions.AtWork() {
		delete(runs, m.Run)
	}
	return runs
}

// The reason does not name the cause, since agents and viewers can read it.
const stoppedForDanger = "the home reported something that ends the cooking; check the food before using it"

// restrain pauses or stops the hub's own runs. One that cannot be paused is stopped. It never resumes any.
func (h *Hub) restrain(ctx context.Context, mode living.Mode) {
	var pausing sync.WaitGroup
	for id, state := range h.ownRuns() {
		if mode == living.Stop {
			h.Halt(id, stoppedForDanger)
		} else if mode == living.Pause && state == execution.Running {
			pausing.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
				defer cancel()
				if _, err := h.Pause(ctx, missionCall(), id); err != nil && !denial.Is(err, denial.Conflict) {
					h.Halt(id, stoppedForDanger)
				}
			})
		}
	}
	pausing.Wait()
}

// keepWatch comes after the Missions are open.
func (h *Hub) keepWatch(ctx context.Context) {
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var watching sync.WaitGroup
	h.watch.end = func() { cancel(); watching.Wait() }
	for _, d := range h.Devices {
		if k, wired := d.Kitchen.(wiredKitchen); wired {
			watching.Go(func() { h.watchStove(life, d.ID, k.Appliance) })
		}
	}
	watching.Go(func() {
		for again := (<-chan time.Time)(nil); ; {
			select {
			case <-life.Done():
				return
			case <-h.watch.stocked:
				h.Missions.Nudge()
				continue
			case <-h.watch.begun:
			case <-again:
			}
			mode, lasting := h.reviewDangers(context.WithoutCancel(life))
			h.holdBack(context.WithoutCancel(life), mode)
			if again = nil; lasting {
				again = time.After(time.Second)
			}
		}
	})
}

// holdBack is for runs that begin or go on while a danger lasts.
func (h *Hub) holdBack(ctx context.Context, mode living.Mode) {
	h.restrain(ctx, mode)
	before := h.watch.unheeded
	h.watch.unheeded = map[string]time.Time{}
	for id, state := range h.ownRuns() {
		if mode == living.Pause && state == execution.Running {
			if h.watch.unheeded[id] = cmp.Or(before[id], h.Now()); h.Now().Sub(h.watch.unheeded[id]) >= heeding {
				h.Halt(id, stoppedForDanger)
			}
		}
	}
}

// reviewDangers ends those that a Mission has dealt with or that have lapsed, and sets
// the emergency call for any that no Mission will call for. It returns what the rest ask of the kitchen.
func (h *Hub) reviewDangers(ctx context.Context) (mode living.Mode, lasting bool) {
	w := h.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, d := range slices.Clone(w.dangers) {
		r := h.Missions.Policy.Responses[d.Kind]
		if over := h.followInMissions(ctx, d); over || d.missions == nil && d.summoned && h.Now().Sub(d.Began) > dangerLasts {
			h.endDanger(ctx, d.Kind, d.Subject)
			continue
		}
		if !d.summoned && d.missions == nil {
			if !slices.ContainsFunc(w.dangers, func(o *Danger) bool { return o.Kind == d.Kind && o.summoned }) {
				h.warnUnsaved(h.summonAt(ctx, d.Kind, d.Began.Add(r.Emergency)))
			}
			d.summoned = true
		}
		mode = max(mode, r.Kitchen)
	}
	return mode, len(w.dangers) > 0
}

// followInMissions notes which have a danger in hand, and reports whether one has seen it to its end.
func (h *Hub) followInMissions(ctx context.Context, d *Danger) (over bool) {
	working := h.Missions.AtWork()
	all := slices.Clone(working)
	for _, id := range d.missions { // one may have closed as soon as it was over
		if !slices.ContainsFunc(working, func(s *holder.Status) bool { return s.ID == id }) {
			if s, err := h.Missions.Status(ctx, id); err == nil {
				all = append(all, s)
			}
		}
	}
	d.missions = nil
	for n, s := range all {
		e, err := holder.Evening(&s.Mission)
		if err != nil {
			continue
		}
		for _, i := range e.Interruptions {
			switch {
			case i.Kind != d.Kind || i.Subject != d.Subject || i.Elsewhere:
			case !i.Ended.IsZero():
				over = over || i.Ended.After(d.Began)
			case n < len(working):
				d.missions, d.summoned = append(d.missions, s.ID), d.summoned || i.Summoned
			}
		}
	}
	return over && d.missions == nil
}
