package fleet

import "github.com/cookwala/cookwala/document"

// A CCP is the record of one check at a critical control point.
type CCP struct {
	ID     string  `json:"id" is:"reportId"`
	Kind   Point   `json:"kind"`
	Recipe string  `json:"recipe,omitzero" is:"globalRef"`
	Batch  int     `json:"batch,omitzero" minimum:"1"`
	Limit  float64 `json:"limit"`
	Unit   string  `json:"unit" enum:"degC,min,h"`
	// Observed is in Unit.
	Observed *float64           `json:"observed,omitzero"`
	At       document.Timestamp `json:"at,omitzero"`
	Method   Method             `json:"method,omitzero"`
	// Pass is what the writer says. Verdict does not go by it.
	Pass *bool `json:"pass,omitzero"`
	// Action is what was done about a failure.
	Action string `json:"action,omitzero" maxLength:"200"`
}

// A Method is how something was observed.
type Method string

// The methods.
const (
	Probe       Method = "probe"
	Visual      Method = "visual"
	NotMeasured Method = "not_measured"
)

// Values lists the methods.
func (Method) Values() []Method { return []Method{Probe, "device_log", "logger", Visual, NotMeasured} }

// A Point is a kind of critical control point.
type Point string

// The kinds of point. The first stage of cooling is from 60 to 21 °C, and the
// second from there to 5 °C.
const (
	CookCore    Point = "cook_core_temp"
	HotHolding  Point = "hot_hold_temp"
	CoolingOne  Point = "cooling_stage_1"
	CoolingTwo  Point = "cooling_stage_2"
	ReheatCore  Point = "reheat_core_temp"
	ChilledTemp Point = "chilled_storage_temp"
	Segregation Point = "allergen_segregation"
)

// Values lists the kinds of point.
func (Point) Values() []Point {
	return []Point{CookCore, HotHolding, CoolingOne, CoolingTwo, ReheatCore, ChilledTemp, Segregation}
}

// Timed reports whether the point's figures are times and not temperatures.
func (p Point) Timed() bool { return p == CoolingOne || p == CoolingTwo }

// Ceiling reports whether the point's limit is the most that passes.
func (p Point) Ceiling() bool { return p.Timed() || p == ChilledTemp }

// Loosest is the limit, in °C or minutes, that no record can go beyond. For
// cooking it is the lowest that any food has; most have a higher one.
func (p Point) Loosest() float64 {
	return map[Point]float64{CookCore: 63, HotHolding: 60, ReheatCore: 74, ChilledTemp: 5, CoolingOne: 120, CoolingTwo: 240}[p]
}

// Stricter returns the stricter of two limits.
func (p Point) Stricter(a, b float64) float64 {
	if p.Ceiling() {
		return min(a, b)
	}
	return max(a, b)
}

// A Verdict is what a record shows.
type Verdict string

// The verdicts.
const (
	Passed     Verdict = "passed"
	Failed     Verdict = "failed"
	Unverified Verdict = "unverified"
)

// Verdict judges the record by its own limit and by the loosest for its kind.
func (c *CCP) Verdict() Verdict { return c.Against(c.Kind.Loosest()) }

// Against is like Verdict, with another limit in °C or minutes to hold as well.
// A figure equal to the limit passes, and a writer's own "no" always stands.
func (c *CCP) Against(limit float64) Verdict {
	switch {
	case c.Method == NotMeasured:
		return Unverified
	case c.Pass != nil && !*c.Pass:
		return Failed
	case c.Kind == Segregation && c.Pass != nil:
		return Passed
	case c.Kind == Segregation || c.Observed == nil || !c.UnitFits():
		return Unverified
	}
	per := 1.0
	if c.Unit == "h" {
		per = 60
	}
	limit = c.Kind.Stricter(c.Kind.Stricter(limit, c.Kind.Loosest()), c.Limit*per)
	switch observed := *c.Observed * per; {
	case c.Kind.Stricter(observed, limit) != observed:
		return Failed
	case c.Kind.Timed() && observed <= 0, c.Method == Visual && !c.Kind.Timed():
		return Unverified // nothing cools in no time, and nobody sees a temperature
	}
	return Passed
}

// UnitFits reports whether the record's unit can measure its kind of point.
func (c *CCP) UnitFits() bool { return c.Kind == Segregation || c.Kind.Timed() == (c.Unit != "degC") }

// Failures counts the records that failed, corrected or not.
func (r *ProductionRun) Failures() (n int) {
	for i := range r.CCPs {
		if r.CCPs[i].Verdict() == Failed {
			n++
		}
	}
	return n
}
