// Package meal cooks several dishes on several devices so that they are ready
// together.
//
// Each dish is cut into stints: steps that follow one another in one place, such
// as all that happens in a pot from the oil going in to the lid coming off. A stint
// is admitted and cooked like any other job, under a kernel of its own. This
// package decides only where and when, and leases each stint what it uses.
package meal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A Request is a meal, and the kitchen to cook it in.
type Request struct {
	// Dishes name no device. All have the same Now.
	Dishes  []cook.Order
	Devices []Device
	// People is how many are there to take steps. It decides each dish's HumanPresent.
	People int
	// PowerCapW bounds the sum of the ratings of the heaters in use, unless it is 0.
	PowerCapW float64
	// ServeBy is when the last step should end. The zero time is as soon as may be.
	ServeBy time.Time
}

// A Device can be given steps.
type Device struct {
	// ID tells two of the same model apart.
	ID       string
	Manifest *document.Document
	// Prepare, if set, adds the device's own rules and conditions to an order.
	Prepare func(*cook.Order)
}

// Devices names each device after its actor, with -2 and so on for more of the same.
func Devices(manifests ...*document.Document) ([]Device, error) {
	var devices []Device
	for _, manifest := range manifests {
		c, err := device.DecodeCapabilities(manifest)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(c.Actor.ID, "device")
		id := name
		for n := 2; id == ByHand || slices.ContainsFunc(devices, func(d Device) bool { return d.ID == id }); n++ {
			id = fmt.Sprintf("%s-%d", name, n)
		}
		devices = append(devices, Device{ID: id, Manifest: manifest})
	}
	return devices, nil
}

// ByHand is the ID of the place where people work with things of their own.
const ByHand = "by-hand"

// The largest meal that is planned.
const (
	MostDishes  = 12
	MostDevices = 16
	MostPeople  = 20
	// MostSteps is for one dish.
	MostSteps = 100
)

// Plan matches steps to devices and people, and schedules them back from the time
// of serving. A refusal is in the schedule; an error means that the request
// could not be read.
func Plan(request Request) (*Schedule, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	s, err := newKitchen(request).plan(request)
	if err != nil || s.Refusal == nil || s.Refusal.Reason != execution.SafetyLimit || request.People == 0 {
		return s, err
	}
	k := newKitchen(request)
	k.ownHeaters = true
	return k.plan(request)
}

func (k *kitchen) plan(request Request) (*Schedule, error) {
	s := &Schedule{State: execution.Accepted, PowerCapW: request.PowerCapW, kitchen: k}
	for i, order := range request.Dishes {
		d, err := k.admit(i, order)
		if err != nil {
			return nil, err
		}
		if d.refusal == nil {
			d.divide()
		}
		if d.refusal != nil {
			return s.refuse(d, d.refusal), nil
		}
		s.dishes = append(s.dishes, d)
	}

	best := bestTimetable(s.dishes)
	if stood := best.longestStanding(); stood.length > plannedStanding {
		return s.refuse(stood.dish, cook.Refuse(execution.SafetyLimit,
			fmt.Sprintf("its food would stand out for %s, waiting for a heater or hands, and a plan allows %s", minutes(stood.length), minutes(plannedStanding)),
			"cook fewer dishes at once, add a device, or raise the power cap")), nil
	}
	s.table = best
	if d, refusal := s.planWashes(); refusal != nil {
		s.Washes = nil
		return s.refuse(d, refusal), nil
	}
	s.fill(best, request.Dishes[0].Now, request.ServeBy)
	return s, nil
}

func (r *Request) check() error {
	switch {
	case len(r.Dishes) == 0 || len(r.Dishes) > MostDishes:
		return fmt.Errorf("a meal has from 1 to %d dishes", MostDishes)
	case len(r.Devices) == 0 || len(r.Devices) > MostDevices:
		return fmt.Errorf("a meal is cooked on 1 to %d devices", MostDevices)
	case r.People < 0 || r.People > MostPeople:
		return fmt.Errorf("a meal is cooked by 0 to %d people", MostPeople)
	case !(r.PowerCapW >= 0):
		return errors.New("a power cap is a number of watts above 0")
	case r.ServeBy.Sub(r.Dishes[0].Now) > furthestAhead && !r.ServeBy.IsZero():
		return errors.New("a meal can be planned at most 100 years ahead")
	}
	seen := map[string]bool{ByHand: true}
	for _, d := range r.Devices {
		if seen[d.ID] {
			return fmt.Errorf("the name %q is given to two devices", d.ID)
		}
		seen[d.ID] = true
	}
	return nil
}

// furthestAhead keeps every wait within what a [time.Duration] can hold.
const furthestAhead = 100 * 366 * 24 * time.Hour
