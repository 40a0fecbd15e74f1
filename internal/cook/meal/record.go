package meal

import (
	"cmp"
	"math"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// log joins those of the dish's lanes, as they stand.
func (c *course) log() *execution.Log {
	log := c.job.NewLog()
	for _, l := range c.lanes {
		if own := l.progress.Log; own != nil {
			log.Steps = append(log.Steps, own.Steps...)
			log.SafetyEvents = append(log.SafetyEvents, own.SafetyEvents...)
			log.HumanInterventions = append(log.HumanInterventions, own.HumanInterventions...)
		}
	}
	sortByTime(log.Steps, func(s execution.LogStep) document.Timestamp { return s.StartedAt })
	sortByTime(log.SafetyEvents, func(e execution.SafetyEvent) document.Timestamp { return e.At })
	sortByTime(log.HumanInterventions, func(i execution.Intervention) document.Timestamp { return i.At })
	log.HumanInterventions = slices.Compact(log.HumanInterventions) // one stop reaches every lane
	return log
}

func sortByTime[T any](list []T, stamp func(T) document.Timestamp) {
	slices.SortStableFunc(list, func(a, b T) int {
		first, _ := stamp(a).Value() // the executor wrote them
		second, _ := stamp(b).Value()
		return first.Compare(second)
	})
}

// A Whereabouts says where some steps were done. A log lists them as x-devices.
type Whereabouts struct {
	Device string   `json:"device"`
	Nodes  []string `json:"nodes"`
	// Lost is set if the device stopped answering, and so never confirmed that it was off.
	Lost bool `json:"lost,omitzero"`
}

func (c *course) record() *cook.Result {
	result := &cook.Result{Log: c.log(), Why: c.why}
	var places []Whereabouts
	for _, l := range c.lanes {
		place := Whereabouts{Device: l.option.device, Lost: l.result.Lost}
		for _, step := range l.result.Log.Steps {
			place.Nodes = append(place.Nodes, step.Node)
		}
		if kWh := l.result.Log.EnergyKwh; kWh != nil {
			result.Log.EnergyKwh = new(math.Round(1000*(*kWh+*cmp.Or(result.Log.EnergyKwh, new(0.0)))) / 1000)
		}
		places = append(places, place)
		result.Incidents = append(result.Incidents, l.result.Incidents...)
		result.Washes = append(result.Washes, l.result.Washes...)
		result.HeatUnknown = result.HeatUnknown || l.result.HeatUnknown
	}
	result.Incidents = append(result.Incidents, c.incidents...)

	log, v := result.Log, c.service
	log.Outcome = cmp.Or(c.outcome, execution.OutcomeServed)
	log.StartedAt, log.EndedAt = document.TimestampOf(v.started), document.TimestampOf(v.started.Add(v.now))
	if c.lanes != nil {
		log.StartedAt = document.TimestampOf(v.started.Add(c.lanes[0].startedAt))
	}
	cook.Annotate(log, "x-devices", places)
	result.Explain()
	return result
}
