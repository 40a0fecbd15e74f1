package api

import (
	"context"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// These have pointers so that a missing number is not taken for 0.
type (
	envelopeCall struct {
		Op        string       `json:"op"`
		Trace     []tracePoint `json:"trace"`
		Target    *traceTarget `json:"target,omitzero"`
		AltitudeM float64      `json:"altitudeM,omitzero"`
	}
	tracePoint struct {
		T     float64  `json:"t"`
		TempC *float64 `json:"tempC"`
	}
	traceTarget struct {
		Value     *float64 `json:"value"`
		Tolerance float64  `json:"tolerance,omitzero"`
	}
)

func envelopeTool(_ context.Context, in *envelopeCall) (none recipe.TraceResult, _ error) {
	var (
		readings []recipe.TracePoint
		target   *recipe.TraceTarget
	)
	if in.Trace == nil {
		return none, missing("trace")
	}
	for i, p := range in.Trace {
		if p.TempC == nil {
			return none, missing(document.Pointer("trace", i, "tempC"))
		}
		readings = append(readings, recipe.TracePoint{T: p.T, TempC: *p.TempC})
	}
	if in.Target != nil {
		if in.Target.Value == nil {
			return none, missing("/target/value")
		}
		target = &recipe.TraceTarget{Value: *in.Target.Value, Tolerance: in.Target.Tolerance}
	}
	result, err := recipe.CheckTrace(in.Op, readings, target, in.AltitudeM)
	return result, invalid(err)
}

type ladderCall struct {
	Op           string   `json:"op"`
	Sensors      []string `json:"sensors,omitzero"`
	AllowModel   *bool    `json:"allowModel,omitzero"`
	HumanPresent bool     `json:"humanPresent,omitzero"`
}

func ladderTool(_ context.Context, in *ladderCall) (document.Raw, error) {
	op, ok := recipe.LookupOperation(in.Op)
	if !ok {
		return nil, denial.Errorf(denial.Invalid, "%.80q is not an operation; /v1/tools/vocab/ops lists them", in.Op)
	}
	ladder, senses := []string{recipe.RungTime}, device.Senses{Trusted: map[string]float64{}}
	if op.Envelope != nil {
		ladder = op.Envelope.SensorLadder
	}
	for _, id := range in.Sensors {
		senses.Trusted[id] = device.DefaultAccuracy
	}
	if rung, ok := senses.Rung(ladder, in.AllowModel == nil || *in.AllowModel, in.HumanPresent); ok {
		return document.Marshal(rung)
	}
	return nil, nil
}

type (
	convertCall struct {
		Value         *float64 `json:"value"`
		Unit          string   `json:"unit"`
		To            string   `json:"to"`
		DensityGPerMl *float64 `json:"densityGPerMl,omitzero"`
	}
	convertResult struct {
		Value float64 `json:"value"`
		Unit  string  `json:"unit"`
	}
)

func convertTool(_ context.Context, in *convertCall) (convertResult, error) {
	if in.Value == nil {
		return convertResult{}, missing("value")
	}
	value, err := recipe.Convert(*in.Value, in.Unit, in.To, in.DensityGPerMl)
	return convertResult{recipe.RoundAmount(value), in.To}, invalid(err)
}
