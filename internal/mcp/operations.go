package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/catalog/vocab"
	"github.com/cookwala/cookwala/recipe"
)

var listOperations = define("list_operations", "List operations", reads,
	"List the cooking operations, each with its envelope: the band that its medium must stay in, and how that is verified.", (*session).listOperations)

type (
	operationsCall struct {
		Family string `json:"family,omitzero" maxLength:"80" doc:"Only those of handle, cut, combine, shape, heat, cool, finish or aux."`
	}
	operations struct {
		Operations []operation `json:"operations"`
	}
	operation struct {
		ID       string          `json:"id"`
		Label    string          `json:"label"`
		Envelope *vocab.Envelope `json:"envelope,omitzero"`
	}
)

func (o *operations) bare() any { return o.Operations }

func (*session) listOperations(_ context.Context, in *operationsCall) (*operations, error) {
	var (
		out      operations
		families []string
	)
	family := strings.TrimPrefix(strings.ToLower(in.Family), "cw.opfamily.")
	for _, op := range recipe.Operations() {
		if families = append(families, string(op.Family)); family == "" || family == string(op.Family) {
			out.Operations = append(out.Operations, operation{op.ID, op.Label, (*vocab.Envelope)(op.Envelope)})
		}
	}
	if slices.Sort(families); out.Operations == nil {
		return nil, missf(badArguments, "/family: expected one of %s", strings.Join(slices.Compact(families), ", "))
	}
	return &out, nil
}

// definitionOf words what the vocabulary knows of an operation.
func definitionOf(op *recipe.Operation) string {
	text := fmt.Sprintf("%s is an operation of the family %q.", op.Label, op.Family)
	if !op.Executable {
		text += " Only a person may do it."
	}
	if e := op.Envelope; e != nil && e.TempC != nil {
		text += fmt.Sprintf(" At sea level its medium (%s) stays between %g and %g °C.", e.Medium, e.TempC.Min, e.TempC.Max)
	}
	return text
}

var checkEnvelope = define("check_envelope", "Check a temperature trace", reads,
	"Judge temperature readings against an operation's band, and against a target if one is given. Once in the band, the medium has to stay there.",
	(*session).checkEnvelope)

type (
	envelopeCall struct {
		Op        string              `json:"op" maxLength:"200" doc:"An id from list_operations, such as cw.op.simmer."`
		Readings  []recipe.TracePoint `json:"readings" doc:"In order: t in seconds from the step's start, and tempC."`
		Target    *target             `json:"target,omitzero" doc:"In °C."`
		AltitudeM float64             `json:"altitude_m,omitzero" doc:"The kitchen's height above sea level."`
	}
	target struct {
		Value     float64 `json:"value"`
		Tolerance float64 `json:"tolerance,omitzero" minimum:"0"`
		Unit      string  `json:"unit,omitzero" const:"degC"`
	}
)

func (*session) checkEnvelope(_ context.Context, in *envelopeCall) (*recipe.TraceResult, error) {
	if _, ok := recipe.LookupOperation(in.Op); !ok {
		return nil, missf(unknownOp, "%.80q is not an operation; list_operations gives the ids", in.Op)
	}
	var aim *recipe.TraceTarget
	if in.Target != nil {
		aim = &recipe.TraceTarget{Value: in.Target.Value, Tolerance: in.Target.Tolerance}
	}
	result, err := recipe.CheckTrace(in.Op, in.Readings, aim, in.AltitudeM)
	return &result, invalid(err)
}
