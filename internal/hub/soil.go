package hub

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// Soil is what one device's vessels and tools have touched since they were washed.
type Soil struct {
	Device string   `json:"device"`
	Soiled []Soiled `json:"soiled"`
}

// Soiled is one kind of vessel or tool, or "*" for all the others.
type Soiled struct {
	Class string   `json:"class"`
	With  []string `json:"with"`
}

// Soil lists every device. During a run it has the worst that the run can leave.
func (h *Hub) Soil() (all []Soil) {
	for _, s := range h.stations {
		soil, rack := Soil{s.ID, []Soiled{}}, s.rack()
		for _, kind := range rack.Soiled() {
			soil.Soiled = append(soil.Soiled, Soiled{kind, rack[kind].Names()})
		}
		all = append(all, soil)
	}
	return all
}

// Washed takes the word that all of a device's vessels and tools are clean or, for "",
// those of every device that is not cooking. The doors see to it that it is no agent's.
func (h *Hub) Washed(ctx context.Context, id string) error {
	if _, err := h.Device(id); err != nil {
		return err
	}
	return h.atDesk(ctx, func() error {
		change := new(Change)
		for _, s := range h.stations {
			if (id == "" || id == s.ID) && !h.busy(s) {
				change.soil(s, nil)
			}
		}
		if change.Soil == nil {
			return denial.Errorf(denial.Conflict, "a run is using those things; say so again once it has ended")
		}
		return h.commit(change)
	})
}

func (s *station) rack() wash.Rack {
	if rack := s.soil.Load(); rack != nil {
		return *rack
	}
	return nil
}

// loadSoil takes a device with no record to be clean, and one whose record cannot be read to be soiled with everything.
func (h *Hub) loadSoil(ctx context.Context) error {
	stored, err := h.Store.Soil(ctx)
	h.showSoil(stored)
	return err
}

func (c *Change) soil(s *station, rack wash.Rack) {
	if c.Soil == nil {
		c.Soil = map[string][]byte{}
	}
	c.Soil[s.ID] = encode(rack)
}

func (h *Hub) showSoil(records map[string][]byte) {
	for id, record := range records {
		var rack wash.Rack
		if json.Unmarshal(record, &rack, json.RejectUnknownMembers(true)) != nil {
			rack = wash.Unknown()
		}
		if s := h.station(id); s != nil {
			s.soil.Store(&rack)
		}
	}
}

// soilAhead puts the worst that some jobs can leave on record with their
// acceptance, so that neither a crash nor a stop has to.
func (c *Change) soilAhead(stations []*station, jobs ...*cook.Job) {
	for _, s := range stations {
		rack := s.rack()
		for _, job := range jobs {
			rack = rack.With(job.Soiling.Worst)
		}
		c.soil(s, rack)
	}
}

func jobsOf(schedule *meal.Schedule) (jobs []*cook.Job) {
	for dish := range schedule.Dishes {
		jobs = append(jobs, schedule.Job(dish))
	}
	return jobs
}

// leaveWashes is for a device that is handed whole recipes, into which no step can be put.
// One that can wash answers for that itself, and its record stays soiled.
func leaveWashes(job *cook.Job) {
	able := slices.ContainsFunc(job.Device.Capabilities.Ops, func(op device.Op) bool { return op.Op == recipe.OpClean })
	washes := job.Plan.Washes
	if job.Soiling.Kinds != nil && !able {
		job.Plan = cook.Refuse(execution.SafetyLimit, "somebody has to "+washes[0].String()+", and this device cannot be given that step", "wash them and say so (cookwala washed)")
		return
	}
	for _, w := range washes {
		job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{Node: w.Before, Message: "the device cooks by itself, so the hub cannot see to this before step " + w.Before + ": " + w.String()})
	}
	job.Plan.Washes = nil
}
