package house

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// Use is of energy. It is always an estimate.
type Use struct {
	KWh   float64 `json:"kWh"`
	GasM3 float64 `json:"gasM3"`
	PeakW float64 `json:"peakW,omitzero"`
}

// Plus is the use of two things that are done one after the other.
func (u Use) Plus(v Use) Use { return Use{u.KWh + v.KWh, u.GasM3 + v.GasM3, max(u.PeakW, v.PeakW)} }

const (
	mjPerM3  = 38 // of natural gas
	mjPerKWh = 3.6
	// A flame puts about half as much of its energy into a pan as a plate does.
	flameLoss = 2
)

// duty is the share of a step that its heater is on for. The figures are round guesses.
func duty(m *execution.Method) float64 {
	switch {
	case m.Station.Place == device.PlaceGrill:
		return 0.7
	case m.Station.Place == device.PlaceOven:
		return 0.4
	case m.Medium == recipe.MediumOil, m.Medium == recipe.MediumSteam, m.Medium == recipe.MediumWater && m.AimC >= 98:
		return 0.6
	case m.Medium == recipe.MediumPanSurface:
		return 0.4
	}
	return 0.2
}

// Estimate returns the work of an accepted job that begins at its order's time.
func (r *Rules) Estimate(job *cook.Job) Work {
	w := Work{Devices: []*device.Capabilities{job.Device}, From: job.Order.Now, To: job.Order.Now}
	for step, length := range meal.Lengths(job) {
		w.To = w.To.Add(length)
		w.add(job, step, r.useOf(job, step, job.Device, length))
	}
	return w
}

// EstimateMeal returns the work of an accepted schedule over some devices.
func (r *Rules) EstimateMeal(s *meal.Schedule, devices []meal.Device) Work {
	w := Work{From: s.Start, To: s.End}
	manifests := map[string]*device.Capabilities{}
	for _, d := range devices {
		if slices.ContainsFunc(s.Steps, func(step meal.Step) bool { return step.Device == d.ID }) {
			if c, err := device.DecodeCapabilities(d.Manifest); err == nil { // planning has read it
				manifests[d.ID], w.Devices = c, append(w.Devices, c)
			}
		}
	}
	for dish := range s.Dishes {
		job := s.Job(dish)
		for _, step := range s.Steps {
			if step.Dish == dish {
				i := slices.IndexFunc(job.Plan.Steps, func(planned execution.Step) bool { return planned.Node == step.Node })
				w.add(job, i, r.useOf(job, i, cmp.Or(manifests[step.Device], new(device.Capabilities)), step.End.Sub(step.Start)))
			}
		}
	}
	return w
}

func (w *Work) add(job *cook.Job, step int, u Use) {
	w.Use = w.Use.Plus(u)
	if s := &job.Plan.Steps[step]; w.Unattended == "" && s.Method.Station.Place.Heated() && !job.Order.HumanPresent {
		w.Unattended = s.Op
	}
}

func (r *Rules) useOf(job *cook.Job, step int, on *device.Capabilities, length time.Duration) (u Use) {
	m := &job.Plan.Steps[step].Method
	if m.Station.Place.Heated() {
		u = Use{KWh: m.Station.PowerW / 1000 * duty(m) * length.Hours(), PeakW: m.Station.PowerW}
		if r.burnsGas(on, m.Station) {
			u = Use{GasM3: u.KWh * flameLoss * mjPerKWh / mjPerM3}
		}
	}
	stated := job.Recipe.Process.Nodes[step].Energy
	if stated == nil {
		return u
	}
	if stated.KWh != nil || stated.GasMJ != nil {
		u.KWh, u.GasM3 = max(0, valueOf(stated.KWh)), max(0, valueOf(stated.GasMJ))/mjPerM3
	}
	// The heater draws what it draws, whatever the recipe's author had.
	u.PeakW = max(u.PeakW, valueOf(stated.PeakW))
	return u
}

func valueOf(figure *float64) float64 {
	if figure == nil {
		return 0
	}
	return *figure
}

// burnsGas goes by the manifest for a heater that it declares, and else by what the household says that it has.
func (r *Rules) burnsGas(c *device.Capabilities, at device.Station) bool {
	isGas := func(words string) bool { return strings.Contains(strings.ToLower(words), "gas") }
	for _, source := range c.Capabilities.Heat {
		if source.ID == at.ID {
			return isGas(source.Class) || slices.ContainsFunc(source.Modes, isGas)
		}
	}
	for _, v := range facet.Saying[facet.Appliances](r.facts) {
		if at.Place == device.PlaceHob && isGas(v.Hob) || at.Place != device.PlaceHob && isGas(v.Oven) {
			return true
		}
	}
	return false
}
