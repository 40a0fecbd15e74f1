package tracefile

import (
	"bytes"
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A reading has pointers so that a missing temperature is not taken for 0 °C.
type reading struct {
	T     *float64 `json:"t"`
	TempC *float64 `json:"tempC"`
}

// fromJSON reads an array of readings, bare or as an object's "readings".
func fromJSON(name string, data []byte) ([]recipe.TracePoint, error) {
	doc, err := document.Parse(name, data)
	if err != nil {
		return nil, err
	}
	missing := func(parent, member string) error {
		p := doc.Problem(parent+document.Pointer(member), fmt.Sprintf("%q is missing or null", member))
		p.Suggestion = `a trace is like [{"t": 0, "tempC": 20}], in seconds and °C`
		return &p
	}

	var trace struct {
		Readings []reading `json:"readings"`
	}
	var into any = &trace.Readings
	array := ""
	if bytes.HasPrefix(doc.Canonical(), []byte("{")) {
		into, array = &trace, "/readings"
	}
	if err := doc.Decode(into); err != nil {
		return nil, err
	}
	if trace.Readings == nil {
		return nil, missing("", "readings")
	}

	points := make([]recipe.TracePoint, len(trace.Readings))
	for i, r := range trace.Readings {
		switch {
		case r.T == nil:
			return nil, missing(array+document.Pointer(i), "t")
		case r.TempC == nil:
			return nil, missing(array+document.Pointer(i), "tempC")
		}
		points[i] = recipe.TracePoint{T: *r.T, TempC: *r.TempC}
	}
	return points, nil
}
