package recipe

import (
	"slices"
	"strings"
)

// An Operation is one verb of the standard's vocabulary. Operations are shared
// by all callers and must not be modified.
type Operation struct {
	ID     string
	Label  string
	Family Family
	// Executable is false for a step that only a person may do.
	Executable bool
	// Envelope is nil when the standard sets no conditions for the operation.
	Envelope *Envelope
	// Params lists the parameters that have a defined meaning. A step may carry
	// others, unless ClosedParams is set.
	Params       []Param
	ClosedParams bool
}

// Operations that the standard's rules single out.
const (
	OpHeat       = "cw.op.heat"
	OpCool       = "cw.op.cool"
	OpLegacyStep = "cw.op.legacy_step"
)

// A Family groups operations that need similar abilities.
type Family string

// The families of operations.
const (
	FamilyHandle  Family = "handle"
	FamilyCut     Family = "cut"
	FamilyCombine Family = "combine"
	FamilyShape   Family = "shape"
	FamilyHeat    Family = "heat"
	FamilyCool    Family = "cool"
	FamilyFinish  Family = "finish"
	FamilyAux     Family = "aux"
)

// LookupOperation finds an operation by its full id, such as "cw.op.simmer".
func LookupOperation(id string) (*Operation, bool) {
	op, ok := operationsByID[id]
	return op, ok
}

// Operations returns the whole vocabulary, family by family.
func Operations() []*Operation { return slices.Clone(operations) }

var operationsByID = func() map[string]*Operation {
	byID := make(map[string]*Operation, len(operations))
	for _, op := range operations {
		byID[op.ID] = op
	}
	return byID
}()

// Param returns the definition of the named parameter. It returns nil if there
// is none, or o is nil.
func (o *Operation) Param(name string) *Param {
	if o == nil {
		return nil
	}
	if i := slices.IndexFunc(o.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return &o.Params[i]
	}
	return nil
}

// A Param defines one parameter of an operation.
type Param struct {
	Name string
	Type ParamType
	// Enum, if not empty, holds the only strings allowed.
	Enum     []string
	Min, Max *float64
	Pattern  string
	// Items is the type of an array's elements, if it is fixed.
	Items ParamType
	// Members are the defined members of an object.
	Members []Param
}

// A ParamType is the name of a JSON Schema type, or ParamTarget.
type ParamType string

// The types of parameters.
const (
	ParamNumber  ParamType = "number"
	ParamInteger ParamType = "integer"
	ParamString  ParamType = "string"
	ParamBoolean ParamType = "boolean"
	ParamArray   ParamType = "array"
	ParamObject  ParamType = "object"
	ParamTarget  ParamType = "target" // an object shaped like [Target]
)

// An Envelope is the physical meaning of an operation: the conditions that
// must hold for a step to count as, say, a simmer and not a boil.
type Envelope struct {
	Medium Medium
	// TempC is the medium's band at sea level; see [Envelope.Band].
	TempC *Band
	// PressureKPa is gauge pressure.
	PressureKPa *Band
	Agitation   string // none, occasional, frequent or continuous
	Lid         string // on, off or any
	// SensorLadder lists the ways to verify a step, best first: sensor ids,
	// RungModel, RungTime and RungHuman.
	SensorLadder []string
	Attention    Attention
	// Unattended reports whether the step may run with nobody at hand.
	Unattended bool
	Hazards    []string
}

// The rungs of a sensor ladder that are not sensors.
const (
	RungModel = "model"
	RungTime  = "time"
	RungHuman = "human"
)

// metresPerDegree is the climb that lowers water's boiling point by 1 °C.
const metresPerDegree = 300

// Band returns the temperature band in a kitchen altitudeM above sea level. It
// reports false if there is no band, or e is nil.
func (e *Envelope) Band(altitudeM float64) (Band, bool) {
	if e == nil || e.TempC == nil {
		return Band{}, false
	}
	band := *e.TempC
	if e.Medium == MediumWater || e.Medium == MediumSteam {
		band.Min -= altitudeM / metresPerDegree
		band.Max -= altitudeM / metresPerDegree
	}
	return band, true
}

// A Band is a range that includes both its ends.
type Band struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Contains reports whether v is in the band. NaN is in no band.
func (b Band) Contains(v float64) bool { return b.Min <= v && v <= b.Max }

func (b Band) touches(other Band) bool { return b.Min <= other.Max && other.Min <= b.Max }

// A Medium is the thing whose temperature an envelope bounds.
type Medium string

// The media of the standard's envelopes.
const (
	MediumNone       Medium = "none"
	MediumWater      Medium = "water"
	MediumOil        Medium = "oil"
	MediumPanSurface Medium = "pan_surface"
	MediumAir        Medium = "air"
	MediumSteam      Medium = "steam"
	MediumPressure   Medium = "pressure"
	MediumRadiant    Medium = "radiant"
	MediumAmbient    Medium = "ambient"
	MediumProduct    Medium = "product"
)

// Measures reports whether a sensor reads the temperature of the medium itself,
// as an oven's thermometer does for air and a probe in the roast does not. Only
// the end of the id counts, so a vendor's x-acme.oil_temp measures oil.
func (m Medium) Measures(sensorID string) bool {
	return slices.ContainsFunc(thermometers[m], func(suffix string) bool {
		return strings.HasSuffix(sensorID, suffix)
	})
}

// thermometers goes beyond the six pairs that the standard names, taking the
// rest from the sensor ladders. Otherwise a grill could be aimed at 500 °C.
var thermometers = map[Medium][]string{
	MediumWater:      {"liquid_temp"},
	MediumOil:        {"oil_temp"},
	MediumPanSurface: {"pan_surface_temp"},
	MediumAir:        {"oven_temp", "oven_air_temp", "chamber_temp"},
	MediumSteam:      {"chamber_temp"},
	MediumPressure:   {"liquid_temp"},
	MediumRadiant:    {"grill_temp"},
	MediumAmbient:    {"ambient_temp", "fridge_temp", "freezer_temp"},
	MediumProduct:    {"core_temp", "product_temp"},
}

// Attention is how closely a step must be watched.
type Attention string

// The degrees of attention.
const (
	AttentionNone       Attention = "none"
	AttentionPeriodic   Attention = "periodic"
	AttentionMonitor    Attention = "monitor"
	AttentionContinuous Attention = "continuous"
)

// Values lists the degrees of attention, least first.
func (Attention) Values() []Attention {
	return []Attention{AttentionNone, AttentionPeriodic, AttentionMonitor, AttentionContinuous}
}

// Below reports whether a is less watchful than b.
func (a Attention) Below(b Attention) bool {
	return slices.Index(a.Values(), a) < slices.Index(b.Values(), b)
}

// HeatBand returns the pan-surface temperatures, in °C, that a heat level such
// as "medium_high" stands for.
func HeatBand(level string) (Band, bool) {
	band, ok := heatBands[level]
	return band, ok
}

var heatBands = map[string]Band{
	"very_low":    {90, 120},
	"low":         {120, 150},
	"medium_low":  {150, 170},
	"medium":      {170, 190},
	"medium_high": {190, 210},
	"high":        {210, 240},
	"max":         {240, 280},
}
