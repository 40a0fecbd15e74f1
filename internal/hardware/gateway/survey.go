package gateway

import (
	"fmt"
	"math"
	"slices"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// A survey is a wiring held against what the boxes report.
type survey struct {
	box, cooker *hwlab.Report
	// fullPower is the heater's value for that, and cutOffBack reads the master switch back.
	fullPower  float64
	cutOffBack hwlab.Binding
	// speed is 1 unless the clock can be skipped.
	speed float64
}

func (s *survey) simulated() bool { return s.box.Simulated && s.cooker.Simulated }

func (w *Wiring) survey(d *hwlab.Directory) (*survey, error) {
	s := &survey{box: d.Owner(w.Heater.ResourceID), cooker: d.Box(w.Cooker), speed: 1}
	for _, u := range w.uses() {
		if err := s.check(d, u); err != nil {
			return nil, fmt.Errorf("%s: %w", u.member, err)
		}
	}
	switch c := s.cooker; {
	case c == nil || c.State == hwlab.Offline:
		return nil, fmt.Errorf("cooker: box %s is not online", w.Cooker)
	case c.Cooker == nil || c.Cooker.PowerW <= 0 || c.Cooker.Sensor == "":
		return nil, fmt.Errorf("cooker: box %s reports no heater and probe", w.Cooker)
	}

	least, most := s.box.Capability(w.Heater).Constraints.Range()
	if s.fullPower = most; least != 0 || most <= 0 || math.IsInf(most, 0) {
		return nil, fmt.Errorf("heater: its range has to start at 0 and have a top, and is %g to %g", least, most)
	}
	if unit := s.box.Capability(w.Probe.Binding).Unit; unit != "" && unit != "degC" && w.Probe.Scale == 0 {
		return nil, fmt.Errorf(`probe: it is in %s, and needs a "scale" to give degC`, unit)
	}
	if w.Stirrer != nil {
		if err := s.box.Capability(w.Stirrer.Binding).Check("stirrer", w.Stirrer.Hz); err != nil {
			return nil, err
		}
	}
	port := s.box.Capability(w.CutOff).Port
	back := slices.IndexFunc(s.box.Capabilities, func(c hwlab.Capability) bool { return c.Port == port && port != "" && !c.Mutates })
	if back < 0 {
		return nil, fmt.Errorf("cutOff: box %s cannot read it back, so nobody can see it drop", s.box.BoxID)
	}
	s.cutOffBack = s.box.Capabilities[back].Binding

	if w.Clock != nil && s.simulated() {
		if panel := d.Owner(w.Clock.ResourceID); panel != nil && panel.Speed != nil && panel.Capability(*w.Clock) != nil {
			s.speed = *panel.Speed
		}
	}
	return s, nil
}

func (s *survey) check(d *hwlab.Directory, u use) error {
	box := d.Owner(u.ResourceID)
	if box == nil {
		return fmt.Errorf("no box has reported a resource %s", u.ResourceID)
	}
	switch c, state := box.Capability(u.Binding), box.Resource(u.ResourceID).State; {
	case box != s.box:
		return fmt.Errorf("it is on box %s, and has to share the heater's box and clock", box.BoxID)
	case !state.Usable():
		return fmt.Errorf("the state of %s is %s", u.ResourceID, state)
	case c == nil:
		return fmt.Errorf("%s has no capability %s", u.ResourceID, u.CapabilityID)
	case c.ValueType != u.valueType:
		return fmt.Errorf("%s has type %s, not %s", u.CapabilityID, c.ValueType, u.valueType)
	case u.writes && (!c.Mutates || !c.Leased):
		return fmt.Errorf("%s is not an output that takes a lease", u.CapabilityID)
	case !u.writes && (c.Mutates || c.Direction == hwlab.Output):
		return fmt.Errorf("%s does not read an input", u.CapabilityID)
	}
	return nil
}
