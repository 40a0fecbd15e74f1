package cook

import (
	"maps"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// A stage is one task of a step, with the gauges that watch it. Most steps
// have one; frying in batches has several.
type stage struct {
	step *step
	task device.Task
	work device.Work
	// load is all that is in the vessel, and added what has just gone in.
	load, added recipe.Load
	thawJ       float64
	// judged is set for a stage that ends when the food is done.
	judged bool
	taken  bool

	gauges []kernel.Gauge
	// These are indexes into gauges, or none.
	thermometer, panGauge, pressureGauge int

	// The latest temperatures, measured where that is possible.
	medium, pan kernel.Reading
	panCeilingC float64
}

const none = -1

// begin hands a stage to the kernel. The device takes it up with the next work.
func (r *run) begin(st *stage) *ending {
	s := st.step
	r.tasks++
	st.place(r.tasks)
	st.work = device.Work{Task: &st.task, Lid: s.lid()}

	r.model.begin(st)
	r.heater.begin(st, r.stage)
	s.envelope.add(st.added.Grams())
	if place := st.task.Station.Place; place == device.PlaceOven && s.Method.Medium != recipe.MediumAir && (r.stage == nil || r.stage.task.Station.Place != place) {
		s.envelope.excused = excusedAtMost // the oven may be cold
	}
	r.stage, r.aside = st, nil
	return r.watch(st)
}

func (st *stage) place(id int) {
	s := st.step
	st.task.ID, st.task.Node, st.task.Op = id, s.Node, s.Op
	st.task.Station, st.task.Cookware, st.task.Tools = s.Method.Station, s.Method.Cookware, s.tools
}

// watch tells the kernel, the device and the person what to keep an eye on.
func (r *run) watch(st *stage) *ending {
	s, m := st.step, &st.step.Method
	byHand := st.chooseGauges(r.senses, r.failed)
	if r.Person != nil {
		r.Person.Watch(st.task.ID, byHand)
	} else if byHand != nil {
		return abort("%s has failed, and nobody is there to watch in its place", byHand[0].Sensor)
	}
	maxC, _ := device.Lowest(r.job.limits, device.LimitMaxTemp, s.Op, recipe.MediumPanSurface)
	st.panCeilingC = panCeiling(m, maxC)

	// Away from heat, a person's absence is no reason to spoil the dish.
	supervised := r.job.Recipe.Safety.Supervision.Default != recipe.UnattendedOK && m.Station.Place.Heated()
	next := kernel.Step{
		Task: &st.task, Medium: m.Medium, Band: m.Band, AltitudeM: r.job.Order.AltitudeM,
		JoulesPerK: st.joulesPerK(), ThawJ: st.thawJ,
		Attended: m.Attended || byHand != nil || supervised && r.Person != nil,
		Gauges:   st.gauges, Limits: m.Limits, Cores: st.cores(),
	}
	r.Kernel.Begin(r.tallied(next))
	s.rewire(st)
	return nil
}

// cores are the control points that the kernel judges.
func (st *stage) cores() (cores []kernel.Core) {
	for _, point := range st.step.Method.Points {
		if point.Limit != nil && st.judged {
			cores = append(cores, kernel.Core{Limit: *point.Limit, Probe: st.probe(point.Check)})
		}
	}
	return cores
}

// chooseGauges picks the medium's thermometers, the guards on the pan and the
// lid, and whatever the step's conditions read. It returns those that a person
// has to read: their own thermometer and cooker, and any guard whose sensor has failed.
func (st *stage) chooseGauges(senses device.Senses, failed []string) (byHand []device.Probe) {
	m := &st.step.Method
	st.gauges, st.task.Probes = nil, nil
	add := func(probe device.Probe, medium recipe.Medium, orByHand bool) int {
		if i := st.gauge(probe); i != none {
			return i
		}
		accuracy, trusted := senses.Trusted[probe.Sensor]
		switch {
		case trusted:
			st.task.Probes = append(st.task.Probes, probe)
		case orByHand:
			byHand, accuracy = append(byHand, probe), device.DefaultAccuracy
		default:
			return none
		}
		st.gauges = append(st.gauges, kernel.Gauge{
			Probe: probe, Medium: medium, Pressure: probe.Sensor == execution.SensePressure, Accuracy: accuracy, ByHand: !trusted,
		})
		return len(st.gauges) - 1
	}
	lost := func(sensor string) bool {
		return slices.ContainsFunc(failed, func(id string) bool { return id == sensor || execution.Twins(id, sensor) })
	}

	st.thermometer, st.panGauge, st.pressureGauge = none, none, none
	if m.Band != nil {
		guard := m.Medium == recipe.MediumPanSurface || m.Medium == recipe.MediumOil
		st.thermometer = add(st.probeFor(m.Thermometer), m.Medium, m.Readers[m.Thermometer] == execution.ByHuman || guard && lost(m.Thermometer))
		for _, id := range slices.Sorted(maps.Keys(senses.Trusted)) {
			if execution.Twins(id, m.Thermometer) {
				add(st.probeFor(id), m.Medium, false)
			}
		}
	}
	if m.Station.Place == device.PlaceHob {
		st.panGauge = add(st.probeFor(execution.SensePan), recipe.MediumPanSurface, lost(execution.SensePan))
	}
	if m.Medium == recipe.MediumPressure {
		dial := st.step.By == execution.Human || lost(execution.SensePressure) || lost(m.Thermometer)
		st.pressureGauge = add(st.probeFor(execution.SensePressure), "", dial)
	}
	if st.judged {
		for check := range m.Checks() {
			if m.Readers[check.Reads()] == execution.BySensor {
				add(st.probe(check), execution.MediumOf(check.Sensor), false)
			}
		}
	}
	return byHand
}

// joulesPerK is the heat capacity of the vessel and all that is in it.
func (st *stage) joulesPerK() float64 { return metalPerK(st.task.Cookware) + perK(st.load) }

func (st *stage) probeFor(sensor string) device.Probe {
	return device.Probe{Station: st.task.Station.ID, Sensor: sensor}
}

func (st *stage) probe(check *recipe.Condition) device.Probe {
	probe := st.probeFor(check.Reads())
	probe.Target = execution.Probed(check)
	return probe
}

func (st *stage) gauge(probe device.Probe) int {
	return slices.IndexFunc(st.gauges, func(g kernel.Gauge) bool { return g.Probe == probe })
}

// measure takes the medium's and the pan's temperatures from their gauges,
// which also correct the model, or from the model where there is no gauge.
func (st *stage) measure(readings []kernel.Reading, m *model) {
	method := &st.step.Method
	st.pan = kernel.Reading{Value: m.panC, OK: st.taken}
	if st.panGauge != none {
		if st.pan = readings[st.panGauge]; st.pan.OK {
			m.panC = st.pan.Value
		}
	}
	if method.Band == nil {
		return
	}
	tempC := m.of(method)
	switch {
	case st.thermometer != none:
		if st.medium = readings[st.thermometer]; st.medium.OK {
			*tempC = st.medium.Value
		}
		return
	case st.pressureGauge != none && readings[st.pressureGauge].OK:
		if kPa := readings[st.pressureGauge].Value; kPa > unsealedKPa {
			*tempC = recipe.BoilingC(m.altitudeM, kPa)
		} else {
			*tempC = min(*tempC, m.boilingC+1)
		}
	}
	st.medium = kernel.Reading{Value: *tempC, OK: st.taken}
}

// unsealedKPa is the most that a gauge shows on a cooker with no pressure in it.
const unsealedKPa = 3
