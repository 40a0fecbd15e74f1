package views

import (
	"errors"
	"io"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/tracefile"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

// MostTraceBytes bounds the form that carries a trace.
const MostTraceBytes = 8 << 20

const (
	// A trace may have mostReadings, of which about mostDrawn are drawn. With up
	// to mostHandles, each can be dragged.
	mostReadings, mostDrawn, mostHandles = 100_000, 600, 40
	// Beyond these a reading cannot be put on an axis.
	wildestSeconds, wildestC = 4e9, 1e6
)

// An envelopeForm holds what was typed, and by field what is wrong with it.
type envelopeForm struct {
	*Kitchen
	Op, Target, Tolerance, Altitude, Trace string
	Ops                                    []Option
	Errors                                 map[string]string
	// Detail is the trace reader's own account of its error.
	Detail string
	Result *envelopeResult
}

// Wrong reports whether a field has an error.
func (f *envelopeForm) Wrong(field string) bool { return f.Errors[field] != "" }

// MostHandles tells the script when to stop adding points.
func (*envelopeForm) MostHandles() int { return mostHandles }

// Envelope is the explorer's page. The upload is nil if no file was chosen.
func (k *Kitchen) Envelope(l *Locale, form url.Values, upload io.Reader) (Page, error) {
	f := &envelopeForm{
		Kitchen: k, Op: form.Get("op"), Target: form.Get("target"), Tolerance: form.Get("tolerance"), Altitude: form.Get("altitude"),
		Trace: strings.ReplaceAll(form.Get("trace"), "\r\n", "\n"), Errors: map[string]string{},
	}
	if !form.Has("op") {
		f.Op = "deep_fry" // it has a limit to show as well as a band
	}
	if !form.Has("altitude") {
		f.Altitude = l.Number(k.AltitudeM)
	}
	trial := workbench.Trial{Op: "cw.op." + f.Op, Limits: k.Limits}
	for _, op := range workbench.Banded() {
		f.Ops = append(f.Ops, Option{strings.TrimPrefix(op.ID, "cw.op."), l.Operation(op.ID), op.ID == trial.Op})
	}
	if !slices.ContainsFunc(f.Ops, func(o Option) bool { return o.Chosen }) {
		f.Errors["op"] = l.T("Choose an operation from the list.")
	}
	trial.AltitudeM, trial.Target = f.readAltitude(l, form.Get("altitude"), k.AltitudeM), f.readTarget(l)
	trial.Readings = f.readTrace(l, form, upload, trial.AltitudeM)

	page := Page{Template: "workbench-envelope", Title: l.T("Envelope explorer"), Data: f}
	if len(f.Errors) > 0 {
		page.Status = unprocessable
	} else {
		finding, err := trial.Judge()
		if err != nil {
			return Page{}, err
		}
		f.Result = l.envelopeResult(trial, finding)
	}
	return page, nil
}

func (f *envelopeForm) readAltitude(l *Locale, typed string, kitchenM float64) float64 {
	if strings.TrimSpace(typed) == "" {
		return kitchenM
	}
	m, ok := ReadNumber(typed)
	// Here 2,400 is far more likely to be thousands than a decimal comma.
	if !ok || m < -500 || m > 6000 || strings.Contains(f.Altitude, ",") {
		f.Errors["altitude"] = l.T("Give the altitude in metres, from −500 to 6000, with no comma.")
		return kitchenM
	}
	return m
}

// readTarget takes both figures in the scale on display.
func (f *envelopeForm) readTarget(l *Locale) *recipe.TraceTarget {
	// Converting must not push a target on the band's edge over it.
	tidy := func(c float64) float64 { return math.Round(c*1e10) / 1e10 }
	tolerance, ok := ReadNumber(f.Tolerance)
	hasTolerance := strings.TrimSpace(f.Tolerance) != ""
	if hasTolerance && (!ok || tolerance < 0 || tolerance > wildestC) {
		f.Errors["tolerance"] = l.T("The tolerance has to be a number from 0 up.")
	}
	switch value, ok := ReadNumber(f.Target); {
	case ok && math.Abs(value) <= wildestC:
		return &recipe.TraceTarget{Value: tidy(l.Celsius(value)), Tolerance: tidy(l.Celsius(tolerance) - l.Celsius(0))}
	case strings.TrimSpace(f.Target) != "":
		f.Errors["target"] = l.T("The target has to be a temperature, or empty.")
	case hasTolerance:
		f.Errors["target"] = l.T("A tolerance needs a target.")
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
func (f *envelopeForm) readTrace(l *Locale, form url.Values, upload io.Reader, altitudeM float64) []recipe.TracePoint {
	was := form.Get("was")
	if !form.Has("trace") || form.Has("sample") || was != f.Op && f.Trace != "" && f.Trace == sampleText(was, altitudeM) {
		f.Trace = sampleText(f.Op, altitudeM)
	}
	field, source := "trace", io.Reader(strings.NewReader(f.Trace))
	if upload != nil && !form.Has("sample") {
		field, source = "file", upload
	} else if strings.TrimSpace(f.Trace) == "" {
		f.Errors[field] = l.T("Paste a trace, choose a file or load the sample.")
		return nil
	}

	readings, err := tracefile.Read(field, source)
	wild := slices.IndexFunc(readings, func(p recipe.TracePoint) bool { return math.Abs(p.T) > wildestSeconds || math.Abs(p.TempC) > wildestC })
	switch {
	case err != nil:
		f.Errors[field], f.Detail = l.T("The trace cannot be read."), err.Error()
		if problem, ok := errors.AsType[*document.Problem](err); ok {
			if f.Detail = strings.TrimSuffix(problem.Message+"; "+problem.Suggestion, "; "); problem.Line > 0 {
				f.Errors[field] = l.T("The trace cannot be read at line %d, column %d.", problem.Line, max(problem.Column, 1))
			}
		}
	case len(readings) > mostReadings:
		f.Errors[field] = l.T("The trace has %d readings, and the limit here is %d. The command cookwala envelope takes more.", len(readings), mostReadings)
	case wild >= 0:
		f.Errors[field] = l.T("Reading %d is too large to be seconds and °C.", wild+1)
	case field == "file":
		f.Trace = tracefile.Text(readings)
	}
	return readings
}
