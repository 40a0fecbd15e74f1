package console

import (
	"errors"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/tracefile"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

const (
	// A trace may have mostReadings, of which about mostDrawn are drawn. With up
	// to mostHandles, each can be dragged.
	mostReadings, mostDrawn, mostHandles = 100_000, 600, 40
	// Beyond these a reading cannot be put on an axis.
	wildestSeconds, wildestC = 4e9, 1e6
)

// An envelopeForm holds what was typed, and by field what is wrong with it.
type envelopeForm struct {
	Op, Target, Tolerance, Altitude, Trace string
	Ops                                    []option
	Errors                                 map[string]string
	// Detail is the trace reader's own account of its error.
	Detail string
	Result *envelopeResult
}

// Wrong reports whether a field has an error.
func (f *envelopeForm) Wrong(field string) bool { return f.Errors[field] != "" }

// MostHandles tells the script when to stop adding points.
func (*envelopeForm) MostHandles() int { return mostHandles }

func (c *Console) envelope(v *visit) error {
	f := &envelopeForm{
		Op: v.FormValue("op"), Target: v.FormValue("target"), Tolerance: v.FormValue("tolerance"), Altitude: v.FormValue("altitude"),
		Trace: strings.ReplaceAll(v.FormValue("trace"), "\r\n", "\n"), Errors: map[string]string{},
	}
	if !v.Form.Has("op") {
		f.Op = "deep_fry" // it has a limit to show as well as a band
	}
	if !v.Form.Has("altitude") {
		f.Altitude = v.Number(c.Hub.AltitudeM)
	}
	trial := workbench.Trial{Op: "cw.op." + f.Op, Limits: c.Hub.Limits}
	for _, op := range workbench.Banded() {
		f.Ops = append(f.Ops, option{strings.TrimPrefix(op.ID, "cw.op."), v.Operation(op.ID), op.ID == trial.Op})
	}
	if !slices.ContainsFunc(f.Ops, func(o option) bool { return o.Chosen }) {
		f.Errors["op"] = v.T("Choose an operation from the list.")
	}
	trial.AltitudeM, trial.Target = f.readAltitude(v, c.Hub.AltitudeM), f.readTarget(v)
	trial.Readings = f.readTrace(v, trial.AltitudeM)

	if len(f.Errors) > 0 {
		v.status = http.StatusUnprocessableEntity
	} else {
		finding, err := trial.Judge()
		if err != nil {
			return err
		}
		f.Result = v.envelopeResult(trial, finding)
	}
	return v.show("workbench-envelope", v.T("Envelope explorer"), f)
}

func (f *envelopeForm) readAltitude(v *visit, hubM float64) float64 {
	if strings.TrimSpace(v.FormValue("altitude")) == "" {
		return hubM
	}
	m, ok := v.number("altitude")
	// Here 2,400 is far more likely to be thousands than a decimal comma.
	if !ok || m < -500 || m > 6000 || strings.Contains(f.Altitude, ",") {
		f.Errors["altitude"] = v.T("Give the altitude in metres, from −500 to 6000, with no comma.")
		return hubM
	}
	return m
}

// readTarget takes both figures in the scale on display.
func (f *envelopeForm) readTarget(v *visit) *recipe.TraceTarget {
	// Converting must not push a target on the band's edge over it.
	tidy := func(c float64) float64 { return math.Round(c*1e10) / 1e10 }
	tolerance, ok := v.number("tolerance")
	hasTolerance := strings.TrimSpace(f.Tolerance) != ""
	if hasTolerance && (!ok || tolerance < 0 || tolerance > wildestC) {
		f.Errors["tolerance"] = v.T("The tolerance has to be a number from 0 up.")
	}
	switch value, ok := v.number("target"); {
	case ok && math.Abs(value) <= wildestC:
		return &recipe.TraceTarget{Value: tidy(v.Celsius(value)), Tolerance: tidy(v.Celsius(tolerance) - v.Celsius(0))}
	case strings.TrimSpace(f.Target) != "":
		f.Errors["target"] = v.T("The target has to be a temperature, or empty.")
	case hasTolerance:
		f.Errors["target"] = v.T("A tolerance needs a target.")
	}
	return nil
}

func sampleText(op string, altitudeM float64) string {
	if operation, ok := recipe.LookupOperation("cw.op." + op); ok {
		if band, ok := operation.Envelope.Band(altitudeM); ok {
			return tracefile.Text(workbench.Sample(band))
		}
	}
	return ""
}

// readTrace prefers a file to the text box, and puts its readings there so that
// they outlast the request. A sample that nobody has touched follows the operation.
func (f *envelopeForm) readTrace(v *visit, altitudeM float64) []recipe.TracePoint {
	was := v.FormValue("was")
	if !v.Form.Has("trace") || v.Form.Has("sample") || was != f.Op && f.Trace != "" && f.Trace == sampleText(was, altitudeM) {
		f.Trace = sampleText(f.Op, altitudeM)
	}
	field, source := "trace", io.Reader(strings.NewReader(f.Trace))
	if file, _, err := v.FormFile("file"); err == nil && !v.Form.Has("sample") {
		defer file.Close()
		field, source = "file", file
	} else if strings.TrimSpace(f.Trace) == "" {
		f.Errors[field] = v.T("Paste a trace, choose a file or load the sample.")
		return nil
	}

	readings, err := tracefile.Read(field, source)
	wild := slices.IndexFunc(readings, func(p recipe.TracePoint) bool { return math.Abs(p.T) > wildestSeconds || math.Abs(p.TempC) > wildestC })
	switch {
	case err != nil:
		f.Errors[field], f.Detail = v.T("The trace cannot be read."), err.Error()
		if problem, ok := errors.AsType[*document.Problem](err); ok {
			if f.Detail = strings.TrimSuffix(problem.Message+"; "+problem.Suggestion, "; "); problem.Line > 0 {
				f.Errors[field] = v.T("The trace cannot be read at line %d, column %d.", problem.Line, max(problem.Column, 1))
			}
		}
	case len(readings) > mostReadings:
		f.Errors[field] = v.T("The trace has %d readings, and the limit here is %d. The command cookwala envelope takes more.", len(readings), mostReadings)
	case wild >= 0:
		f.Errors[field] = v.T("Reading %d is too large to be seconds and °C.", wild+1)
	case field == "file":
		f.Trace = tracefile.Text(readings)
	}
	return readings
}
