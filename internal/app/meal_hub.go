package app

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/hub"
)

// A hubRoom is the [hub.Room] of simulated devices.
type hubRoom struct{ speed float64 }

// Cook slows every dish to real time while any of them wants a person.
func (r hubRoom) Cook(ctx context.Context, schedule *meal.Schedule, now time.Time, watches []hub.Watch, ended func(int, *cook.Result)) {
	waiting := slices.Clone(watches)
	s := MealSimulation{Seed: uint64(rand.Uint32()), Speed: func() float64 {
		if slices.ContainsFunc(waiting, func(w hub.Watch) bool { return w.Waiting != nil && w.Waiting() }) {
			return 1
		}
		return r.speed
	}}
	for dish, w := range watches {
		s.Inject = append(s.Inject, w.Faults)
		s.Watches = append(s.Watches, meal.Watch{Person: w.Person, Paused: w.Paused, Observe: w.Observe, Ended: func(result *cook.Result) {
			waiting[dish].Waiting = nil
			ended(dish, result)
		}})
	}
	s.Run(ctx, schedule, now)
}
