package sim

import "math"

// Specific and latent heats, in J/(kg·K) and J/kg.
const (
	waterHeat    = 4186
	fatHeat      = 2000
	dryHeat      = 1600
	vaporisation = 2.257e6
	fusion       = 3.34e5
)

const (
	seaLevelKPa = 101.325
	freezingC   = -1
	// roomVapourKPa is air at 20 °C and half humidity.
	roomVapourKPa = 1.2
)

// climate is what all pots in a kitchen share.
type climate struct {
	roomC    float64
	airKPa   float64
	boilingC float64
	// contact scales every heat transfer inside a pot: no two pans are alike.
	contact float64
}

func newClimate(altitudeM, roomC, contact float64) climate {
	kPa := seaLevelKPa * math.Pow(1-2.25577e-5*altitudeM, 5.25588) // the standard atmosphere
	return climate{roomC: roomC, airKPa: kPa, boilingC: boilingPointC(kPa), contact: contact}
}

// Antoine's equation for water, in kPa and °C.
const antoineA, antoineB, antoineC = 16.3872, 3885.70, 230.170

func vapourKPa(tempC float64) float64 { return math.Exp(antoineA - antoineB/(tempC+antoineC)) }

func boilingPointC(kPa float64) float64 { return antoineB/(antoineA-math.Log(kPa)) - antoineC }

// syrupRiseC is how far dissolved sugar lifts the boiling point: 3 °C at 60%
// sugar, 8 °C at 80%, and without bound as the water goes.
func syrupRiseC(sugarKg, waterKg float64) float64 { return 2 * sugarKg / waterKg }

// node is a well-mixed lump of moist matter that can freeze.
type node struct {
	tempC  float64
	frozen float64 // the share of its water that is ice
}

// gain adds heat to a node with the given heat capacity and mass of water.
func (n *node) gain(joules, capacity, waterKg float64) {
	latent := waterKg * fusion
	enthalpy := (n.tempC-freezingC)*capacity - n.frozen*latent + joules
	switch {
	case enthalpy >= 0:
		*n = node{tempC: freezingC + enthalpy/capacity}
	case enthalpy > -latent:
		*n = node{tempC: freezingC, frozen: -enthalpy / latent}
	default:
		*n = node{tempC: freezingC + (enthalpy+latent)/capacity, frozen: 1}
	}
}

// boil holds a node at its boiling point by turning the surplus into steam,
// and returns the mass of that steam.
func (n *node) boil(boilingC, capacity, waterKg float64) float64 {
	if n.tempC <= boilingC || waterKg <= 0 {
		return 0
	}
	steamKg := min(waterKg, (n.tempC-boilingC)*capacity/vaporisation)
	n.tempC -= steamKg * vaporisation / capacity
	return steamKg
}

// enthalpy is the node's heat above liquid at the freezing point.
func (n node) enthalpy(capacity, waterKg float64) float64 {
	return (n.tempC-freezingC)*capacity - n.frozen*waterKg*fusion
}

// nodeWith makes the node that holds the given enthalpy.
func nodeWith(enthalpy, capacity, waterKg float64) node {
	n := node{tempC: freezingC}
	n.gain(enthalpy, capacity, waterKg)
	return n
}

// flow is the heat that a conductance carries in dt across a difference in
// temperature between two heat capacities. The step is implicit, so even a
// pinch of spice on a hot pan cannot overshoot.
func flow(differenceC, conductance, dt, capacityA, capacityB float64) float64 {
	g := conductance * dt
	return differenceC * g / (1 + g/capacityA + g/capacityB)
}

// boundless is the heat capacity of a room or a fridge.
const boundless = 1e12
