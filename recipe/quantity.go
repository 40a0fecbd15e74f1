package recipe

import "github.com/cookwala/cookwala/document"

// A Unit is a unit of measure as documents spell it.
type Unit string

// The units of the standard.
const (
	Gram       Unit = "g"
	Kilogram   Unit = "kg"
	Milligram  Unit = "mg"
	Millilitre Unit = "ml"
	Litre      Unit = "l"
	Teaspoon   Unit = "tsp"
	Tablespoon Unit = "tbsp"
	Cup        Unit = "cup"
	Pinch      Unit = "pinch"
	Dash       Unit = "dash"
	Pieces     Unit = "pcs"
	DegC       Unit = "degC"
	Watt       Unit = "W"
	Kilowatt   Unit = "kW"
	Millimetre Unit = "mm"
	Centimetre Unit = "cm"
	RPM        Unit = "rpm"
	Pascal     Unit = "Pa"
	Kilopascal Unit = "kPa"
	Percent    Unit = "pct"
	Second     Unit = "s"
)

// Values lists the units.
func (Unit) Values() []Unit {
	return []Unit{
		Gram, Kilogram, Milligram, Millilitre, Litre, Teaspoon, Tablespoon, Cup, Pinch, Dash, Pieces,
		DegC, Watt, Kilowatt, Millimetre, Centimetre, RPM, Pascal, Kilopascal, Percent, Second,
	}
}

// A Quantity is an amount of something.
type Quantity struct {
	Value float64 `json:"value" minimum:"0"`
	Unit  Unit    `json:"unit"`
	// Tolerance is a fraction of Value, which means nothing on the Celsius scale.
	Tolerance *float64 `json:"tolerance,omitzero" minimum:"0" maximum:"1" excludes:"toleranceAbs,unit=degC"`
	// ToleranceAbs is in Unit.
	ToleranceAbs *float64 `json:"toleranceAbs,omitzero" minimum:"0"`
	// Pieces is the count that a cook would use for an amount given by mass.
	Pieces        *float64            `json:"pieces,omitzero" minimum:"0"`
	MassPerPiece  *Quantity           `json:"massPerPiece,omitzero"`
	DensityGPerMl float64             `json:"densityGPerMl,omitzero" exclusiveMinimum:"0"`
	Extensions    document.Extensions `json:",embed"`
}

// A Range is an interval that may be open at either end.
type Range struct {
	Min        *float64            `json:"min,omitzero"`
	Max        *float64            `json:"max,omitzero"`
	Unit       Unit                `json:"unit,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Target is a reading that a step should reach and keep.
type Target struct {
	Sensor string  `json:"sensor" is:"vocabId"`
	Value  float64 `json:"value"`
	Unit   Unit    `json:"unit"`
	// Tolerance is in Unit, unlike a Quantity's.
	Tolerance float64 `json:"tolerance,omitzero" minimum:"0"`
	// Target is the part of the food to measure.
	Target     string              `json:"target,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An EnergyEstimate is what a step is expected to use. It is no measurement.
type EnergyEstimate struct {
	Source     string              `json:"source,omitzero" enum:"electric_induction,electric_resistive,natural_gas,propane,charcoal,wood,solar_cooker,battery,any"`
	KWh        *float64            `json:"kWh,omitzero" minimum:"0"`
	GasMJ      *float64            `json:"gasMJ,omitzero" minimum:"0"`
	PeakW      *float64            `json:"peakW,omitzero" minimum:"0"`
	RobotWh    *float64            `json:"robotWh,omitzero" minimum:"0"`
	WaterL     *float64            `json:"waterL,omitzero" minimum:"0"`
	CO2eKg     *float64            `json:"co2eKg,omitzero" minimum:"0"`
	Basis      string              `json:"basis,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
