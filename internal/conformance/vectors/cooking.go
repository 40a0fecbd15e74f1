package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/recipe"
)

var quantitySchema = schema.ValidatorOf[recipe.Quantity]()

func quantity(in struct {
	Quantity any `json:"quantity"`
}) (any, error) {
	validator, err := quantitySchema()
	if err != nil {
		return nil, err
	}
	return object{"schemaValid": validator.Check(in.Quantity) == nil}, nil
}

func conversion(in struct {
	Value   float64  `json:"value"`
	Unit    string   `json:"unit"`
	To      string   `json:"to"`
	Density *float64 `json:"density"`
}) (any, error) {
	value, err := recipe.Convert(in.Value, in.Unit, in.To, in.Density)
	if errors.Is(err, recipe.ErrNeedsDensity) {
		return object{"error": "needs_density"}, nil
	}
	return object{"value": recipe.RoundAmount(value)}, err
}

func trace(in struct {
	Op        string              `json:"op"`
	Readings  []recipe.TracePoint `json:"readings"`
	Target    *recipe.TraceTarget `json:"target"`
	AltitudeM float64             `json:"altitudeM"`
}) (any, error) {
	return recipe.CheckTrace(in.Op, in.Readings, in.Target, in.AltitudeM)
}

// A setting is what the inputs about a kitchen have in common.
type setting struct {
	HumanPresent bool  `json:"humanPresent"`
	AllowModel   *bool `json:"allowModel"`
	// Now is zero, which stands for an unknown date, if the input has none.
	Now time.Time `json:"now"`
}

func (s setting) allowsModel() bool { return s.AllowModel == nil || *s.AllowModel }

func (s setting) choice(opID string, senses device.Senses) (any, error) {
	op, ok := recipe.LookupOperation(opID)
	if !ok || op.Envelope == nil {
		return nil, fmt.Errorf("%.80q is not an operation with an envelope", opID)
	}
	if rung, ok := senses.Rung(op.Envelope.SensorLadder, s.allowsModel(), s.HumanPresent); ok {
		return object{"choice": rung}, nil
	}
	return object{"choice": nil}, nil
}

func ladder(in struct {
	setting
	Op      string   `json:"op"`
	Sensors []string `json:"sensors"`
}) (any, error) {
	senses := device.Senses{Trusted: map[string]float64{}}
	for _, id := range in.Sensors {
		senses.Trusted[id] = device.DefaultAccuracy
	}
	return in.choice(in.Op, senses)
}

func sensorTrust(in struct {
	setting
	Op           string              `json:"op"`
	Capabilities device.Capabilities `json:"capabilities"`
}) (any, error) {
	return in.choice(in.Op, in.Capabilities.Senses(in.Now))
}

func plausibility(in struct {
	Sensors  []device.Sensor `json:"sensors"`
	Readings []struct {
		Sensor string `json:"sensor"`
		TempC  any    `json:"tempC"`
	} `json:"readings"`
}) (any, error) {
	var manifest device.Capabilities
	manifest.Capabilities.Sensors = in.Sensors
	accuracy := manifest.Senses(time.Time{}).Trusted
	var readings []device.Temperature
	for _, r := range in.Readings {
		tempC, isNumber := r.TempC.(float64)
		if !isNumber {
			tempC = math.NaN()
		}
		readings = append(readings, device.Temperature{C: tempC, Accuracy: cmp.Or(accuracy[r.Sensor], device.DefaultAccuracy)})
	}
	verdict := device.CrossCheck(readings...)
	return object{"ok": verdict == device.Plausible, "reason": verdict}, nil
}

func dryRun(in struct {
	setting
	Recipe       document.Raw        `json:"recipe"`
	Capabilities device.Capabilities `json:"capabilities"`
	Limits       *device.Limits      `json:"limits"`
}) (any, error) {
	doc, err := document.Parse("recipe", in.Recipe)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Decode(doc)
	if err != nil {
		return nil, err
	}
	plan := execution.DryRun(r, &in.Capabilities, execution.Conditions{
		HumanPresent: in.HumanPresent, NoModel: !in.allowsModel(), Limits: []*device.Limits{in.Limits}, Now: in.Now,
	})
	var reason *execution.RefusalReason
	if plan.Refusal != nil {
		reason = &plan.Refusal.Reason
	}
	var by []execution.Doer
	for _, step := range plan.Steps {
		by = append(by, step.By)
	}
	return object{"state": plan.State, "reason": reason, "by": by}, nil
}

func executionTransition(in struct {
	From execution.State `json:"from"`
	To   execution.State `json:"to"`
}) (any, error) {
	return object{"allowed": in.From.CanMoveTo(in.To)}, nil
}

func missionTransition(in struct {
	From mission.State `json:"from"`
	To   mission.State `json:"to"`
	Role mission.Role  `json:"role"`
}) (any, error) {
	return object{"allowed": in.From.CanMoveTo(in.To, in.Role)}, nil
}
