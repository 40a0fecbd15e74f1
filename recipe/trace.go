package recipe

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// ErrUnknownOperation marks an operation id that is not in the vocabulary.
var ErrUnknownOperation = errors.New("unknown operation")

// A TracePoint is the temperature of a step's medium, T seconds into the step.
type TracePoint struct {
	T     float64 `json:"t"`
	TempC float64 `json:"tempC"`
}

// A TraceTarget is the temperature that a step aims for, in °C.
type TraceTarget struct {
	Value     float64 `json:"value"`
	Tolerance float64 `json:"tolerance,omitzero"`
}

// A TraceResult is the verdict on a trace.
type TraceResult struct {
	EnvelopeOK bool `json:"envelopeOk"`
	// TargetOK is nil without a target, or without a band to judge it in.
	TargetOK *bool       `json:"targetOk"`
	Reason   TraceReason `json:"reason"`
}

// OK reports whether the envelope held and no target was missed.
func (r TraceResult) OK() bool { return r.EnvelopeOK && (r.TargetOK == nil || *r.TargetOK) }

// A TraceReason says why a trace got its verdict.
type TraceReason string

// The reasons, in the order in which they are considered.
const (
	TraceNoThermalEnvelope     TraceReason = "no_thermal_envelope"
	TraceTargetOutsideEnvelope TraceReason = "target_outside_envelope"
	TraceNeverReachedEnvelope  TraceReason = "never_reached_envelope"
	TraceLeftEnvelope          TraceReason = "left_envelope"
	TraceMissedTarget          TraceReason = "missed_target"
	TraceOK                    TraceReason = "ok"
)

// CheckTrace judges readings, in the order given, against the temperature band
// of op in a kitchen altitudeM above sea level. The target may be nil.
//
// The medium may approach the band from below or from above, but once there it
// has to stay. Jumping over the band between two readings is leaving it. The
// target is met if the trace has settled within its tolerance by the end. A
// reading that is not finite is within nothing.
func CheckTrace(op string, readings []TracePoint, target *TraceTarget, altitudeM float64) (TraceResult, error) {
	operation, ok := LookupOperation(op)
	switch {
	case !ok:
		return TraceResult{}, unknownOperationError(op)
	case !isFinite(altitudeM):
		return TraceResult{}, fmt.Errorf("altitude must be a finite number, not %v", altitudeM)
	case target != nil && (!isFinite(target.Tolerance) || target.Tolerance < 0):
		return TraceResult{}, fmt.Errorf("tolerance must be a finite number from 0 up, not %v", target.Tolerance)
	}
	band, ok := operation.Envelope.Band(altitudeM)
	if !ok {
		return TraceResult{EnvelopeOK: true, Reason: TraceNoThermalEnvelope}, nil
	}

	var result TraceResult
	if target != nil {
		result.TargetOK = new(false)
		if !band.Contains(target.Value) {
			result.Reason = TraceTargetOutsideEnvelope
			return result, nil
		}
	}
	entry, exit := band.Follow(readings)
	if entry < 0 {
		result.Reason = TraceNeverReachedEnvelope
		return result, nil
	}

	result.EnvelopeOK = exit < 0
	if target != nil {
		*result.TargetOK = target.admits(readings[len(readings)-1].TempC)
	}
	switch {
	case !result.EnvelopeOK:
		result.Reason = TraceLeftEnvelope
	case !result.OK():
		result.Reason = TraceMissedTarget
	default:
		result.Reason = TraceOK
	}
	return result, nil
}

// Follow returns the index of the first reading in the band, and of the first
// that [CheckTrace] counts as leaving it. Either is -1 if there is none. A trace
// that jumps over the band has its exit before its entry, and one that never
// enters has no exit.
func (b Band) Follow(readings []TracePoint) (entry, exit int) {
	entry = slices.IndexFunc(readings, func(p TracePoint) bool { return b.Contains(p.TempC) })
	if entry < 0 {
		return -1, -1
	}
	var below, above bool
	for i, p := range readings {
		below, above = below || p.TempC < b.Min, above || p.TempC > b.Max
		if below && above || i > entry && !b.Contains(p.TempC) {
			return entry, i
		}
	}
	return entry, -1
}

func (t TraceTarget) admits(tempC float64) bool {
	// In doubles 94.2 - 94 is a little more than 0.2, yet a range includes its ends.
	const roundingError = 1e-9
	return math.Abs(tempC-t.Value) <= t.Tolerance+roundingError
}

func unknownOperationError(id string) error {
	var known []string
	for _, op := range Operations() {
		known = append(known, op.ID)
	}
	if near, ok := document.Nearest(id, known); ok {
		return fmt.Errorf("%w %q (did you mean %q?)", ErrUnknownOperation, id, near)
	}
	return fmt.Errorf("%w %q", ErrUnknownOperation, id)
}
