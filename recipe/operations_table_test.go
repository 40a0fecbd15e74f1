package recipe

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A publishedParam is the JSON Schema with which the standard defines a parameter.
type publishedParam struct {
	Ref                   string `json:"$ref"`
	Type                  ParamType
	Enum                  []string
	Minimum, Maximum      *float64
	Pattern               string
	Items                 struct{ Type ParamType }
	Properties            map[string]publishedParam
	UnevaluatedProperties *bool
	Description           string
	// Rest has the keywords that a Param has no way to hold.
	Rest map[string]any `json:",embed"`
}

func (p publishedParam) members(t *testing.T) []Param {
	t.Helper()
	if len(p.Rest) > 0 {
		t.Errorf("the table cannot express %v", p.Rest)
	}
	var params []Param
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		m := p.Properties[name]
		switch {
		case strings.HasSuffix(m.Ref, "/Target"):
			m.Type = ParamTarget
		case m.Enum != nil:
			m.Type = ParamString
		}
		params = append(params, Param{
			Name: name, Type: m.Type, Enum: m.Enum, Min: m.Minimum, Max: m.Maximum,
			Pattern: m.Pattern, Items: m.Items.Type, Members: m.members(t),
		})
	}
	return params
}

func sortedParams(params []Param) []Param {
	var sorted []Param
	for _, p := range params {
		p.Members = sortedParams(p.Members)
		sorted = append(sorted, p)
	}
	slices.SortFunc(sorted, func(a, b Param) int { return strings.Compare(a.Name, b.Name) })
	return sorted
}

func TestOperationsAreThePublishedOnes(t *testing.T) {
	var vocabulary struct {
		Entries []struct {
			ID           string
			Classes      []string
			Executable   *bool
			Envelope     *Envelope
			ParamsSchema publishedParam
		}
	}
	decodePublished(t, &vocabulary, "vocab", "ops.json")
	if got, want := len(Operations()), len(vocabulary.Entries); got != want {
		t.Errorf("%d operations, want %d", got, want)
	}
	for _, want := range vocabulary.Entries {
		op, ok := LookupOperation(want.ID)
		if !ok {
			t.Errorf("%s is missing", want.ID)
			continue
		}
		if e := want.Envelope; e != nil && len(e.Hazards) == 0 {
			e.Hazards = nil
		}
		for what, pair := range map[string][2]any{
			"family":     {"cw.opfamily." + string(op.Family), want.Classes[0]},
			"executable": {op.Executable, want.Executable == nil || *want.Executable},
			"envelope":   {op.Envelope, want.Envelope},
			"params":     {sortedParams(op.Params), want.ParamsSchema.members(t)},
			"closed":     {op.ClosedParams, want.ParamsSchema.UnevaluatedProperties != nil},
		} {
			if !reflect.DeepEqual(pair[0], pair[1]) {
				t.Errorf("%s, %s:\n got %+v\nwant %+v", op.ID, what, pair[0], pair[1])
			}
		}
	}
}

func TestOperationsAreWellFormed(t *testing.T) {
	if n := len(operationsByID); n != 57 || len(operations) != n {
		t.Errorf("%d operations with %d ids, want 57", len(operations), n)
	}
	for _, op := range Operations() {
		if op.Executable == (op.ID == OpLegacyStep) {
			t.Errorf("%s: executable is %v", op.ID, op.Executable)
		}
		e := op.Envelope
		if e == nil {
			continue
		}
		if len(e.SensorLadder) == 0 || !slices.Contains(e.Attention.Values(), e.Attention) {
			t.Errorf("%s: ladder %v, attention %q", op.ID, e.SensorLadder, e.Attention)
		}
		if e.TempC != nil && (e.TempC.Min >= e.TempC.Max || thermometers[e.Medium] == nil) {
			t.Errorf("%s: nothing can show %s to be within %v", op.ID, e.Medium, *e.TempC)
		}
	}
}

func TestHeatLevelsAreThePublishedOnes(t *testing.T) {
	var vocabulary struct {
		Entries []struct {
			ID           string
			SurfaceTempC Band
		}
	}
	decodePublished(t, &vocabulary, "vocab", "units.json")
	want := map[string]Band{}
	for _, entry := range vocabulary.Entries {
		if level, ok := strings.CutPrefix(entry.ID, "cw.heat."); ok {
			want[level] = entry.SurfaceTempC
		}
	}
	if !maps.Equal(heatBands, want) {
		t.Errorf("got %v\nwant %v", heatBands, want)
	}
}

func TestHeatLevelsLeaveNoGaps(t *testing.T) {
	op, _ := LookupOperation(OpHeat)
	reached := 90.0
	for _, level := range op.Param("heat").Enum {
		band, ok := HeatBand(level)
		if !ok || band.Min != reached {
			t.Errorf("%s is %v, and the level before ends at %v", level, band, reached)
		}
		reached = band.Max
	}
	if reached != 280 {
		t.Errorf("the levels end at %v °C, want 280", reached)
	}
}
