package app

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A Caterer is our [Controller] for a campaign of meals. Each case is cooked with
// its side dish, on one of the device or two. Of the cases that have a fault and
// two devices, one in three loses a device as well.
type Caterer struct {
	Controller
	// DeviceArg is how the command line names the device.
	DeviceArg string

	schedules sync.Map // by mealKey
}

type mealKey struct {
	main, side *cook.Job
	devices    int
}

// A sitting is all that a case's seed decides about its meal.
type sitting struct {
	mealKey
	schedule *meal.Schedule
	losses   []Loss
}

// Name implements campaign.Controller.
func (*Caterer) Name() string {
	return "cookwala's own executor and safety kernel, with steps in parallel"
}

// Cater implements campaign.Caterer.
func (own *Caterer) Cater(ctx context.Context, c campaign.Case) (*campaign.Run, error) {
	s, err := own.seat(c)
	if err != nil {
		return nil, err
	}
	if refusal := s.schedule.Refusal; refusal != nil {
		return &campaign.Run{Outcome: execution.OutcomeRefused, Why: refusal.Detail}, nil
	}
	simulation := MealSimulation{Seed: c.Seed, Faults: c.Faults, Losses: s.losses, newKernel: own.newKernel}
	_, run := simulation.Run(ctx, s.schedule, s.schedule.Start)
	return run, nil
}

// seat leaves out a side dish that cannot be cooked as the main one was ordered.
func (own *Caterer) seat(c campaign.Case) (s sitting, err error) {
	chance := rand.New(rand.NewPCG(c.Seed, 0x6d65616c))
	s.mealKey = mealKey{c.Job, c.Side.Job, 1 + chance.IntN(2)}
	if s.schedule, err = own.plan(s.mealKey); err == nil && s.schedule.Refusal != nil {
		s.side = nil
		s.schedule, err = own.plan(s.mealKey)
	}
	if err == nil && s.schedule.Refusal == nil && c.Faults != nil && s.devices == 2 && chance.IntN(3) == 0 {
		step := s.schedule.Steps[chance.IntN(len(s.schedule.Steps))]
		into := time.Duration(chance.Float64() * float64(step.End.Sub(step.Start)))
		if step.Device != meal.ByHand {
			s.losses = []Loss{{step.Device, (step.Start.Sub(s.schedule.Start) + into).Round(time.Second)}}
		}
	}
	return s, err
}

func (own *Caterer) plan(key mealKey) (*meal.Schedule, error) {
	if known, ok := own.schedules.Load(key); ok {
		return known.(*meal.Schedule), nil
	}
	order := key.main.Order
	devices, err := meal.Devices(slices.Repeat([]*document.Document{order.Device}, key.devices)...)
	if err != nil {
		return nil, err
	}
	request := meal.Request{Dishes: []cook.Order{order}, Devices: devices}
	if key.side != nil {
		order.Recipe = key.side.Order.Recipe
		request.Dishes = append(request.Dishes, order)
	}
	if order.HumanPresent {
		request.People = 1
	}
	schedule, err := meal.Plan(request)
	if err == nil {
		own.schedules.Store(key, schedule)
	}
	return schedule, err
}

// Replay implements campaign.Controller.
func (own *Caterer) Replay(c campaign.Case) string {
	s, _ := own.seat(c) // Cater has had any error
	args := []string{"cookwala", "plan", c.Args[0]}
	if s.side != nil {
		args = append(args, c.Side.Args[0])
	}
	if args = append(args, c.Args[1:]...); s.devices == 2 {
		args = append(args, "--device", own.DeviceArg)
	}
	if !c.Job.Order.HumanPresent {
		args = append(args, "--people", "0")
	}
	args = append(args, "--rehearse", "--seed", fmt.Sprint(c.Seed))
	for _, fault := range c.Faults {
		args = append(args, "--fault", fault.String())
	}
	for _, loss := range s.losses {
		args = append(args, "--lose", fmt.Sprintf("%s@%v", loss.Device, loss.After))
	}
	return CommandLine(args)
}
