package api

import (
	"context"
	"net/http"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// toolRoutes compute an answer and change nothing. They are no part of Core.
func (s *Server) toolRoutes() []route {
	return []route{
		tool(s, "hash", "Hash a document.", hashTool),
		tool(s, "verify", "Verify a document's signature with the keys given.", verifyTool),
		tool(s, "validate", "Check a document against its schema.", validateTool),
		toolFor(s, "dryrun", "Ask whether a device could cook a recipe under this hub's limits, recalls and house rules.", s.dryRunTool),
		toolFor(s, "search", "Search the recipes, but for any that the household may not eat.", s.searchTool),
		tool(s, "envelope", "Judge a temperature trace against an operation's band.", envelopeTool),
		tool(s, "ladder", "Find the rung that would verify an operation; null if none would.", ladderTool),
		tool(s, "convert", "Convert an amount to another unit.", convertTool),
		tool(s, "constraints", "Work out what a role would be told of the facets given. The hub's own household is not looked at.", s.constraintsTool),
		tool(s, "humanitarian", "Check food rescue documents against the bundled rule packs.", humanitarianTool),
		tool(s, "sms", "Parse a food rescue text message, and run the gateway checks that need no records.", smsTool),
	}
}

// tool makes a route of a function. Tools work one at a time, so that however
// many are asked for, the control loop still gets a processor.
func tool[In, Out any](s *Server, name, summary string, work func(context.Context, *In) (Out, error)) route {
	return toolFor(s, name, summary, func(c *call, in *In) (Out, error) { return work(c.Context(), in) })
}

// toolFor is tool for a function whose answer depends on who asks.
func toolFor[In, Out any](s *Server, name, summary string, work func(*call, *In) (Out, error)) route {
	var (
		in  In
		out Out
	)
	serve := func(w http.ResponseWriter, c *call) error {
		data, err := c.body(largeBody)
		if err != nil {
			return err
		}
		out, err := func() (none Out, _ error) {
			select {
			case s.bench <- struct{}{}:
				defer func() { <-s.bench }()
			case <-c.Context().Done():
				return none, c.Context().Err()
			}
			in := new(In)
			if err := decode(data, in); err != nil {
				return none, err
			}
			return work(c, in)
		}()
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, cookwalaJSON, out)
	}
	return route{method: "POST", path: "/v1/tools/" + name, name: name + "Tool", summary: summary, who: readers, takes: in, gives: out, serve: serve}
}

// member parses one that holds a document.
func member(name string, raw document.Raw) (*document.Document, error) {
	if raw == nil {
		return nil, missing(name)
	}
	doc, err := document.Parse(name, raw)
	return doc, invalid(err)
}

func missing(name string) error {
	return denial.Errorf(denial.Invalid, "the body needs the member %q", name)
}

type (
	hashCall struct {
		Doc document.Raw `json:"doc"`
	}
	hashResult struct {
		Hash string `json:"hash"`
	}
)

func hashTool(_ context.Context, in *hashCall) (hashResult, error) {
	doc, err := member("doc", in.Doc)
	if err != nil {
		return hashResult{}, err
	}
	return hashResult{doc.Hash()}, nil
}

type (
	verifyCall struct {
		Doc  document.Raw  `json:"doc"`
		Keys trust.Keyring `json:"keys"`
	}
	verifyResult struct {
		OK     bool         `json:"ok"`
		Reason trust.Reason `json:"reason"`
	}
)

func verifyTool(_ context.Context, in *verifyCall) (verifyResult, error) {
	doc, err := member("doc", in.Doc)
	if err != nil {
		return verifyResult{}, err
	}
	signatory, _ := trust.Signatory(doc)
	reason := in.Keys.Verify(doc, signatory)
	return verifyResult{reason == trust.OK, reason}, nil
}

type (
	validateCall struct {
		// Kind is the name of one of the standard's schema files, or of a kind of document.
		Kind string       `json:"kind,omitzero"`
		Doc  document.Raw `json:"doc"`
	}
	validateResult struct {
		// OK is null if the document does not say which of its file's kinds it is.
		OK     *bool    `json:"ok"`
		Errors []string `json:"errors"`
	}
)

// containers are the standard's schema files that define several kinds, of which we know some.
var containers = map[string]bool{"core": true, "common": true, "conformance": true}

func validateTool(_ context.Context, in *validateCall) (out validateResult, _ error) {
	doc, err := member("doc", in.Doc)
	if err != nil {
		return out, err
	}
	name := in.Kind
	if containers[name] {
		var head struct {
			Kind string `json:"kind"`
		}
		if doc.Decode(&head) != nil || head.Kind == "" {
			return out, nil //nolint:nilerr // null is the answer
		}
		name = head.Kind
	}
	kind := conformance.KindRecipe
	if name != "" {
		if kind, err = conformance.ParseKind(name); err != nil {
			return out, invalid(err)
		}
	}
	report := conformance.ValidateShape(kind, doc)
	for _, p := range report.Problems {
		out.Errors = append(out.Errors, p.Error())
	}
	out.OK = new(report.OK())
	return out, nil
}

type dryRunCall struct {
	Recipe   document.Raw `json:"recipe,omitzero" xor:"recipeId"`
	RecipeID string       `json:"recipeId,omitzero"`
	// With neither Device nor DeviceID, the device is the hub's own.
	Device         document.Raw `json:"device,omitzero"`
	DeviceID       string       `json:"deviceId,omitzero"`
	HumanPresent   bool         `json:"humanPresent,omitzero"`
	AllowModel     *bool        `json:"allowModel,omitzero"`
	Servings       float64      `json:"servings,omitzero"`
	AllergenBlocks []string     `json:"allergenBlocks,omitzero"`
}

func given(raw document.Raw) bool { return raw != nil && raw.Kind() != 'n' }

func (s *Server) dryRunTool(c *call, in *dryRunCall) (_ *execution.Plan, err error) {
	ctx := c.Context()
	order := s.Hub.Order(nil, s.Hub.Default().Manifest)
	switch {
	case given(in.Recipe):
		order.Recipe, err = member("recipe", in.Recipe)
	case in.RecipeID != "":
		order.Recipe, err = s.heldRecipe(ctx, in.RecipeID)
	default:
		err = missing("recipeId")
	}
	switch {
	case err != nil:
	case given(in.Device):
		order.Device, err = member("device", in.Device)
	case in.DeviceID != "":
		order.Device, err = s.Hub.Manifest(ctx, in.DeviceID)
	}
	if denial.Is(err, denial.NotFound) {
		return nil, invalid(err)
	} else if err != nil {
		return nil, err
	}
	order.HumanPresent, order.NoModel = in.HumanPresent, in.AllowModel != nil && !*in.AllowModel
	order.Servings, order.AllergenBlocks = in.Servings, in.AllergenBlocks
	// With documents of their own, a stranger could ask the household anything, any number of times.
	admit, unbound := s.Hub.House.Hear(c.Member).Admit, ""
	switch {
	case c.Member != "":
	case given(in.Recipe):
		admit, unbound = cook.Admit, "no household's rules were applied, since the recipe came with the call; a start would apply any"
	case given(in.Device):
		admit, unbound = s.Hub.House.Hear("").AdmitByHand, "no household's rules on machines were applied, since the manifest came with the call; a start would apply any"
	}
	job, err := s.Hub.AdmitBy(admit, order)
	if err != nil {
		return nil, invalid(err)
	}
	if unbound != "" {
		job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{Message: unbound})
	}
	return job.Plan, nil
}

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
