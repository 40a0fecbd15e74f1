package app

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/hub"
)

// A hubRoom is the [hub.Room]. Its speed is that of simulated devices.
type hubRoom struct{ speed float64 }

// Cook slows every simulated dish to real time while any of them wants a person.
func (r hubRoom) Cook(ctx context.Context, service hub.Service) {
	waiting, simulated := slices.Clone(service.Watches), !slices.ContainsFunc(service.Devices, func(d hub.Device) bool { return !d.LooksSimulated() })
	s := MealSimulation{Seed: uint64(rand.Uint32()), Speed: func() float64 {
		if slices.ContainsFunc(waiting, func(w hub.Watch) bool { return w.Waiting != nil && w.Waiting() }) {
			return 1
		}
		return r.speed
	}}
	for dish, w := range service.Watches {
		s.Inject = append(s.Inject, w.Faults)
		s.Watches = append(s.Watches, meal.Watch{Person: w.Person, Paused: w.Paused, Observe: w.Observe, Ended: func(result *cook.Result) {
			if waiting[dish].Waiting = nil; simulated {
				cook.Annotate(result.Log, "x-simulated", true)
			}
			service.Ended(dish, result)
		}})
	}
	if service.Devices[0].Kitchen.Simulated() {
		s.Run(ctx, service.Schedule, service.Now)
	} else {
		cookWired(ctx, service, s.Watches)
	}
}
