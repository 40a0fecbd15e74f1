package hub

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Fault is a way in which a simulated kitchen can be made to go wrong.
type Fault struct{ Name, Group, What string }

// mostFaults is for one run.
const mostFaults = 8

// InjectFault has a fault strike a simulated run as soon as there is something
// to strike. It goes on the run's record first. Naming it again changes nothing.
func (h *Hub) InjectFault(ctx context.Context, id, name string) (s Snapshot, err error) {
	has := func(d Device) bool {
		return slices.ContainsFunc(d.Kitchen.Faults(), func(f Fault) bool { return f.Name == name })
	}
	if r := h.runs.find(id); !slices.ContainsFunc(h.Devices, has) || r != nil && !has(r.station.Device) {
		return s, denial.Errorf(denial.Invalid, "this kitchen has no fault called %.80q", name)
	}
	err = h.atDesk(ctx, func() error {
		if s, err = h.Execution(ctx, id); err != nil {
			return err
		}
		r := h.runs.find(id)
		if r == nil || s.State.Final() || s.State == execution.Stopping {
			return denial.Errorf(denial.Conflict, "the run is %s, and past harm", s.State)
		}
		d := h.draft(r.view.Load().record)
		if slices.Contains(d.status.Faults, name) {
			return nil
		} else if len(d.status.Faults) == mostFaults {
			return denial.Errorf(denial.Conflict, "the run has its limit of %d faults", mostFaults)
		}
		d.status.Faults = append(slices.Clone(d.status.Faults), name)
		d.note(EventFault, "custom", entry{Fault: name})
		change, err := d.finish()
		if err == nil {
			err = h.commit(change)
		}
		if err != nil {
			return err
		}
		r.show(d.record)
		r.faults <- name // which has room for them all
		h.announce(d)
		s = change.Execution.Snapshot
		return nil
	})
	return s, err
}
