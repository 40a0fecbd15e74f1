package hub

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hardware"
)

// An Appliance is a kitchen whose heater is outside the process, and whose
// hands are a real person's. It is never Simulated, whatever it says of itself.
type Appliance interface {
	Kitchen
	// Status does not wait for the device.
	Status() hardware.Status
	// SeenOff takes the device for a few seconds, and reports whether it is off.
	SeenOff(ctx context.Context) bool
}

// Status returns how the device stands, and whether it is an appliance at all.
func (d Device) Status() (status hardware.Status, isAppliance bool) {
	if a, ok := d.Kitchen.(Appliance); ok {
		return a.Status(), true
	}
	return status, false
}

// LooksSimulated is for labels only: it takes an appliance's word.
func (d Device) LooksSimulated() bool {
	status, _ := d.Status()
	return status.Simulated || d.Kitchen.Simulated()
}

func (h *Hub) isHandless(manifest *document.Document) bool {
	for _, d := range h.Devices {
		if _, isAppliance := d.Status(); isAppliance && d.Manifest == manifest {
			return true
		}
	}
	return false
}

// checkReady is the rule that a device has to be there, and an appliance known to be off.
func (s *station) checkReady(*cook.Job) *execution.Plan {
	switch _, isAppliance := s.Status(); {
	case isAppliance && s.heatUnknown.Load():
		return cook.Refuse(execution.SafetyLimit, fmt.Sprintf("heat unknown: %s has not been seen to be off since its last run", s.ID),
			"go and look at it, and restore its link; the hub then checks it by itself")
	case s.offline():
		return cook.Refuse(execution.MissingEquipment, s.ID+" is offline", "switch it on and connect it; cookwala device check tests its wiring")
	}
	return nil
}

// askForCheckIn puts right a remedy that was worded for a simulation.
func askForCheckIn(plan *execution.Plan) {
	plan.Remedy = strings.ReplaceAll(plan.Remedy, "(--human-present)", "and checked in, on the console or with POST /v1/presence")
}

// recallHeatUnknown keeps a restart from passing for proof that an appliance is off.
func (h *Hub) recallHeatUnknown(ctx context.Context) error {
	const lookBack = 200
	if h.Simulated() {
		return nil
	}
	latest, err := h.Store.Executions(ctx, "", math.MaxInt64, lookBack)
	seen := map[*station]bool{}
	for _, e := range latest {
		status, _ := e.Decode() // an unreadable one names no device
		for _, s := range h.stations {
			// A dish of a meal may have been on any device, and does not speak for the other dishes.
			if _, isAppliance := s.Status(); isAppliance && !seen[s] && e.State != execution.Refused && (s.ID == status.Device || status.Meal != "") {
				seen[s] = status.Meal == ""
				s.heatUnknown.CompareAndSwap(false, status.HeatUnknown)
			}
		}
	}
	return err
}

// keepLooking ends an appliance's "heat unknown" once it is seen to be off. No
// run can take the device meanwhile, as checkReady refuses.
func (h *Hub) keepLooking(ctx context.Context, s *station, a Appliance) {
	for ctx.Err() == nil {
		if s.heatUnknown.Load() && a.Status().Online && a.SeenOff(ctx) {
			s.heatUnknown.Store(false)
			h.Log.Info("the device has been seen to be off", "device", s.ID)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}
