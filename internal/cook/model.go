package cook

import (
	"math"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// Heat capacities, in J/(g·K).
const (
	liquidPerK = 4.1
	fatPerK    = 2
	solidPerK  = 3
)

const (
	roomC        = 20
	meltingJPerG = 334
)

func perK(l recipe.Load) float64 { return l.LiquidG*liquidPerK + l.FatG*fatPerK + l.SolidG*solidPerK }

// areas returns a vessel's floor and wall, in m².
func areas(c device.Cookware) (floor, wall float64) {
	diameter := c.DiameterMm / 1000
	return math.Pi * diameter * diameter / 4, 4 * c.CapacityMl / 1e6 / diameter
}

// metalPerK is the heat capacity of a rather light vessel.
func metalPerK(c device.Cookware) float64 {
	floor, wall := areas(c)
	return 10000*floor + 2500*wall
}

// A model is the ladder's "model" rung: a guess at the temperatures from the
// heat given and the recipe's masses. It can be tens of degrees out for a pan,
// so the dry run does not rely on it near a limit.
type model struct {
	altitudeM, boilingC float64
	panC, foodC, airC   float64
	// lots remembers where food was left and how hot, as of seconds.
	lots    map[string]lot
	ovens   map[string]lot
	seconds float64

	stage *stage
	// These are the constants of the present stage.
	panPerK, foodPerK, contact float64
	floor, wall, waterG, wet   float64
	arrivingW                  float64
}

type lot struct {
	vessel        string
	tempC, second float64
}

// tempAt lets what was left alone drift toward the room.
func (l lot) tempAt(second float64) float64 {
	return roomC + (l.tempC-roomC)*math.Exp(-max(second-l.second, 0)/2400)
}

func newModel(job *Job) model {
	m := model{altitudeM: job.Order.AltitudeM, lots: map[string]lot{}, ovens: map[string]lot{}}
	m.boilingC = recipe.BoilingC(m.altitudeM, 0)
	for i := range job.Recipe.Ingredients {
		ingredient := &job.Recipe.Ingredients[i]
		if tempC, stated := ingredient.StartTempC(); stated {
			m.lots[ingredient.Ref] = lot{tempC: tempC, second: math.Inf(1)}
		}
	}
	return m
}

// of returns the temperature that stands for a step's medium.
func (m *model) of(method *execution.Method) *float64 {
	switch method.Medium {
	case recipe.MediumPanSurface, recipe.MediumOil:
		return &m.panC
	case recipe.MediumAir, recipe.MediumRadiant, recipe.MediumAmbient:
		return &m.airC
	}
	if method.Station.ColdC != 0 && method.Band.Max < 10 { // a marinade is judged by its fridge
		return &m.airC
	}
	return &m.foodC
}

// leave notes the state in which the present stage ends.
func (m *model) leave() {
	if st := m.stage; st != nil {
		m.lots[st.task.Output] = lot{st.task.Cookware.ID, m.foodC, m.seconds}
		m.ovens[st.task.Station.ID] = lot{tempC: m.airC, second: m.seconds}
	}
}

// carriesOn reports whether the next stage works in the present one's pan, on
// what is in it.
func (m *model) carriesOn(next *stage) bool {
	return m.stage != nil && m.stage.task.Cookware == next.step.Method.Cookware &&
		(m.stage.step == next.step || slices.ContainsFunc(next.task.Inputs, func(p device.Portion) bool { return p.Lot == m.stage.task.Output }))
}

func (m *model) begin(st *stage) {
	m.leave()
	task, load := &st.task, st.load
	samePan := m.carriesOn(st)
	m.stage = st
	m.floor, m.wall = areas(task.Cookware)

	heat, capacity := float64(roomC), 1.0
	for _, draw := range st.step.move.Draws {
		tempC := float64(roomC)
		if l, known := m.lots[draw.Lot]; known {
			tempC = l.tempAt(m.seconds)
		}
		if tempC < 0 {
			st.thawJ += meltingJPerG * draw.Load.Grams()
		}
		heat, capacity = heat+tempC*perK(draw.Load), capacity+perK(draw.Load)
	}
	m.foodC = heat / capacity
	if !samePan {
		m.panC, m.arrivingW = max(m.foodC, roomC), 0
	}
	if m.airC = roomC; m.ovens[task.Station.ID] != (lot{}) {
		m.airC = m.ovens[task.Station.ID].tempAt(m.seconds)
	}

	m.panPerK = metalPerK(task.Cookware)
	if medium := st.step.Method.Medium; medium == recipe.MediumPanSurface || medium == recipe.MediumOil {
		// At these temperatures any liquid is inside the food, not around it.
		m.panPerK, load = m.panPerK+load.FatG*fatPerK, recipe.Load{SolidG: load.SolidG + load.LiquidG}
	}
	m.foodPerK, m.waterG = perK(load)+1, load.LiquidG+0.4*load.SolidG
	m.wet = min(load.LiquidG/100, 1)
	m.contact = 70 * min(m.floor, load.SolidG/5000)
	if pours := load.LiquidG + load.FatG; pours > 0 {
		m.contact += 900 * min(m.floor, pours/2000)
	}
}

func (m *model) advance(heat device.Heat, lid device.Lid, dt float64) {
	m.seconds += dt
	station := &m.stage.task.Station
	watts, outside := heat.Power*station.PowerW, 9.0 // W/(m²·K)
	switch station.Place {
	case device.PlaceHob:
		m.arrivingW += (watts*efficiency - m.arrivingW) * dt / (6 + dt)
	case device.PlaceOven, device.PlaceGrill:
		perK := 9000.0
		if outside = 20; station.Place == device.PlaceGrill {
			perK = 4000
		}
		m.airC = min(m.airC+(watts-6*(m.airC-roomC))*dt/perK, max(m.airC-6*(m.airC-roomC)*dt/perK, heat.SetpointC))
	case device.PlaceIceBath:
		m.airC, outside = 2, 60
	case device.PlaceBlast:
		m.airC, outside = station.ColdC, 30
	case device.PlaceFridge, device.PlaceFreezer:
		m.airC = station.ColdC
	}

	g := m.contact * dt
	toFood := (m.panC - m.foodC) * g / (1 + g/m.panPerK + g/m.foodPerK)
	m.panC += ((m.arrivingW-outside*(m.floor+m.wall)*(m.panC-m.airC))*dt - toFood) / m.panPerK
	m.foodC += toFood / m.foodPerK
	if m.waterG <= 0 || m.foodC <= roomC || lid == device.LidSealed {
		return
	}
	warmth := min((m.foodC-roomC)/(m.boilingC-roomC), 1)
	steamJ := 7000 * m.floor * warmth * warmth * warmth * openness(lid) * m.wet * dt
	steamJ = min(max(steamJ, (m.foodC-m.boilingC)*m.foodPerK), (m.foodC-roomC)*m.foodPerK)
	m.foodC -= steamJ / m.foodPerK
	m.waterG -= steamJ / 2257
}

func openness(lid device.Lid) float64 {
	switch lid {
	case device.LidOn:
		return 0.05
	case device.LidAjar:
		return 0.3
	default:
		return 1
	}
}
