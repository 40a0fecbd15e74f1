package autonomy

import (
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
)

// HeatUnknown is the cause of a lowering for a device that never confirmed that it was off.
const HeatUnknown = "heat_unknown"

// An Incident is what costs a device a level.
type Incident struct {
	// Cause is a limit, a detector or HeatUnknown. Node is the step, if that is known.
	Cause, Node string
}

// Incidents finds those of a run under some limits. A stop is none, and nor is
// the silence of a device that has lost its power.
func Incidents(events []execution.SafetyEvent, heatUnknown bool, limits []*device.Limits) (found []Incident) {
	enforced := device.Enforced(limits...)
	for _, e := range events {
		isStop := slices.ContainsFunc(enforced, func(l device.Limit) bool { return l.ID == e.Limit && l.Kind == device.LimitStop })
		if e.Limit == kernel.DetectorPowerLost {
			heatUnknown = false
		} else if !isStop && (e.Action == device.CutHeat || e.Action == device.StopAll) {
			found = append(found, Incident{e.Limit, e.Node})
		}
	}
	if heatUnknown {
		found = append(found, Incident{Cause: HeatUnknown})
	}
	return found
}

// Lowered is a level less, but an incident never leads to CA0. At CA1 a person is
// there and confirms all heat, which is more than is asked of their own request,
// and a device that may still be on is refused whoever asks.
func (l Level) Lowered() Level {
	if i := slices.Index(l.Values(), l); i > 1 {
		return l.Values()[i-1]
	}
	return CA1
}
