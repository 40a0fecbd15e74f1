package recipe

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A NumberError is a parameter that an operation's envelope rules out.
type NumberError struct {
	// Member is the path within params, such as "tempC" or "target/value".
	Member  string
	Message string
	// Unreadable is set when the fault is the parameter's type, not its value.
	Unreadable bool
}

func (e *NumberError) Error() string { return e.Message }

// CheckNumbers returns the first of a step's temperatures, heat level and
// pressure that is unreadable or outside the operation's envelope at the given
// altitude, or nil. A tolerance that reaches beyond the envelope is no error.
// A nil op has no envelope.
func CheckNumbers(op *Operation, params Params, altitudeM float64) *NumberError {
	if err := checkReadable(op, params); err != nil {
		return err
	}
	if op == nil || op.Envelope == nil {
		return nil
	}
	if band, ok := op.Envelope.Band(altitudeM); ok {
		where := op.ID
		if band != *op.Envelope.TempC {
			where += " at " + figure(altitudeM) + " m"
		}
		for _, s := range Setpoints(op, params) {
			if !band.Contains(s.TempC) {
				return outside(s.Member, "%v °C is outside the %s °C of %s", s.TempC, band.span(), where)
			}
		}
		// Only a pan's surface follows the dial: for a liquid, a heat level is
		// whatever keeps it in its band.
		level := params.Text("heat")
		if heat, ok := HeatBand(level); ok && op.Envelope.Medium == MediumPanSurface && !heat.touches(band) {
			return outside("heat", "heat %s is %s °C, outside the %s °C of %s", level, heat.span(), band.span(), where)
		}
	}
	kPa, present, _ := params.Number("pressureKPa")
	if band := op.Envelope.PressureKPa; present && band != nil && !band.Contains(kPa) {
		return outside("pressureKPa", "%v kPa is outside the %s kPa of %s", kPa, band.span(), op.ID)
	}
	return nil
}

func outside(member, format string, args ...any) *NumberError {
	return &NumberError{Member: member, Message: fmt.Sprintf(format, args...)}
}

func checkReadable(op *Operation, params Params) *NumberError {
	for _, name := range []string{"tempC", "oilTempC", "pressureKPa"} {
		if _, _, err := params.Number(name); err != nil {
			return &NumberError{Member: name, Message: err.Error(), Unreadable: true}
		}
	}
	if _, err := params.Target(); err != nil && !op.redefinesTarget() {
		return &NumberError{Member: "target", Message: err.Error(), Unreadable: true}
	}
	return nil
}

func (o *Operation) redefinesTarget() bool {
	target := o.Param("target")
	return target != nil && target.Type != ParamTarget
}

// A Setpoint is a temperature that a step asks of its medium.
type Setpoint struct {
	// Member is the path within params, as in [NumberError].
	Member string
	// Sensor is empty when the step does not say what to measure with.
	Sensor string
	TempC  float64
}

// Setpoints returns the temperatures in params to which the operation's band
// applies. A target on something other than the medium, such as the core of a
// roast, is not among them, and nor is a number that cannot be read.
func Setpoints(op *Operation, params Params) []Setpoint {
	var points []Setpoint
	for _, s := range []Setpoint{{Member: "tempC"}, {Member: "oilTempC", Sensor: "cw.sense.oil_temp"}} {
		if v, present, err := params.Number(s.Member); present && err == nil {
			s.TempC = v
			points = append(points, s)
		}
	}
	if t, _ := params.Target(); t != nil && t.isTemperature() && op.binds(t.Sensor) {
		points = append(points, Setpoint{Member: "target/value", Sensor: t.Sensor, TempC: t.Value})
	}
	return points
}

func (t *Target) isTemperature() bool { return t.Unit == DegC || t.Unit == "C" || t.Unit == "" }

// binds reports whether a target on this sensor is a target for the medium.
func (o *Operation) binds(sensor string) bool {
	switch {
	case sensor == "" || o == nil || o.Envelope == nil:
		return true
	case o.ID == OpHeat: // heats whatever it is pointed at: a pan, oil, an oven
		return true
	}
	// The first rung adds the fridge, which is how a marinade is watched.
	return o.Envelope.Medium.Measures(sensor) || slices.Index(o.Envelope.SensorLadder, sensor) == 0
}

func (b Band) span() string { return figure(b.Min) + " to " + figure(b.Max) }

// figure keeps two decimals at most, since altitude shifts a band by thirds.
func figure(v float64) string {
	return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64)
}
