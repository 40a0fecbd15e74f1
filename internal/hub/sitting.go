package hub

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
)

// A Room is where meals are cooked.
type Room interface {
	// Cook is [meal.Schedule.Cook].
	Cook(context.Context, Service)
}

// A Service is a meal for a room to cook. Its functions do not block, and are for
// the one control loop that the dishes share.
type Service struct {
	Schedule *meal.Schedule
	Now      time.Time
	// Devices are all simulated, or all appliances.
	Devices []Device
	// Watches has one for each dish, and Ended is called as each is over.
	Watches []Watch
	Ended   func(dish int, result *cook.Result)
	// Attended reports whether somebody is near an appliance, and Unconfirmed
	// takes word that one has not said that it is off.
	Attended    func(device string) bool
	Unconfirmed func(device string)
}

// A sitting is a meal under way: a run for each dish, and the devices that it
// holds until the last has ended. It does not change once others can see it.
type sitting struct {
	schedule *meal.Schedule
	stations []*station
	runs     []*run
	ctx      context.Context
	cancel   context.CancelCauseFunc
	// authorized reports whether whoever asked for it still may.
	authorized func() bool
}

func newSitting(schedule *meal.Schedule, stations []*station) *sitting {
	s := &sitting{schedule: schedule, stations: stations}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	return s
}

func (s *sitting) seat(r *run) { r.sitting, s.runs = s, append(s.runs, r) }

func (s *sitting) stop(cause error) {
	for _, r := range s.runs {
		r.halt(cause)
	}
	s.cancel(cause)
}

// uses reports whether a run keeps others off a device.
func (r *run) uses(s *station) bool {
	return r.station == s || r.sitting != nil && slices.Contains(r.sitting.stations, s)
}

// serve is the clerk of a meal. No dish is cooked until all are on record as begun.
func (h *Hub) serve(s *sitting) {
	defer s.cancel(nil)
	service := Service{Schedule: s.schedule, Now: s.runs[0].job.Order.Now, Attended: h.attendedAt}
	service.Unconfirmed = func(id string) { h.station(id).heatUnknown.Store(true) }
	for _, station := range s.stations {
		if service.Devices = append(service.Devices, station.Device); station.Kitchen.Simulated() {
			station.heatUnknown.Store(false) // each simulation begins in a new kitchen
		}
	}
	for _, r := range s.runs {
		h.begin(r)
	}
	watchers, watches := make([]*watcher, len(s.runs)), make([]Watch, len(s.runs))
	for i, r := range s.runs {
		go h.keepRecord(r)
		watchers[i] = &watcher{run: r, state: execution.Preparing}
		watches[i] = watchers[i].watch()
	}
	defer func() { h.outlive(recover(), s.runs...) }()
	service.Watches, service.Ended = watches, func(dish int, result *cook.Result) { watchers[dish].conclude(result) }
	go h.rehear(s)
	h.Room.Cook(s.ctx, service)
}

// attendedAt takes any device's sensor for the place where people work by hand.
func (h *Hub) attendedAt(id string) bool {
	if s := h.station(id); s != nil {
		return h.Attended(s.Device)
	}
	return h.Presence().Present
}
