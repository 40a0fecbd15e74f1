package recipe

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// Params are a step's settings. Their meaning depends on the operation, so they
// stay JSON until asked for.
type Params map[string]document.Raw

// Number returns a numeric parameter. One that is present but is no finite JSON
// number, such as "185" or null, is an error.
func (p Params) Number(name string) (v float64, present bool, err error) {
	raw, present := p[name]
	if !present {
		return 0, false, nil
	}
	var n *float64
	if json.Unmarshal(raw, &n) != nil || n == nil {
		return 0, true, fmt.Errorf("%s must be a number", name)
	}
	return *n, true, nil
}

// Text returns a string parameter, or "" if there is no such string.
func (p Params) Text(name string) string { return paramOrZero[string](p, name) }

// Bool reports whether a parameter is present and true.
func (p Params) Bool(name string) bool { return paramOrZero[bool](p, name) }

// Object returns the members of a parameter such as stir, or nil if there is
// no such object.
func (p Params) Object(name string) Params { return paramOrZero[Params](p, name) }

// Target returns the target parameter, or nil if there is none. Its value must
// be a number; its other members may be missing. (The list of things to wash
// that cw.op.clean calls its target is an error here.)
func (p Params) Target() (*Target, error) {
	if !p.has("target") {
		return nil, nil
	}
	if _, present, err := p.Object("target").Number("value"); !present || err != nil {
		return nil, errors.New("target must be an object whose value is a number")
	}
	target := new(Target)
	if json.Unmarshal(p["target"], target) != nil {
		return nil, errors.New("target must have text for its sensor and unit, and a number for its tolerance")
	}
	return target, nil
}

func (p Params) has(name string) bool {
	raw, ok := p[name]
	return ok && string(raw) != "null"
}

func paramOrZero[T any](p Params, name string) T {
	var v, zero T
	if raw, ok := p[name]; !ok || json.Unmarshal(raw, &v) != nil {
		return zero
	}
	return v
}
