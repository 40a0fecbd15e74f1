package hwlab

import (
	"encoding/base64"
	"math"
	"slices"
	"strings"
)

// Direction is as the box sees it: it drives an output, and senses an input.
type Direction string

// The directions.
const (
	Input         Direction = "input"
	Output        Direction = "output"
	Bidirectional Direction = "bidirectional"
)

// ValueType is the JSON type of a value. Binary is a string in base64.
type ValueType string

// The types of value.
const (
	Boolean ValueType = "boolean"
	Integer ValueType = "integer"
	Number  ValueType = "number"
	String  ValueType = "string"
	Object  ValueType = "object"
	Binary  ValueType = "binary"
)

// A Signal says which values a port or a capability carries, and which way.
type Signal struct {
	Direction   Direction   `json:"direction"`
	ValueType   ValueType   `json:"valueType"`
	Unit        string      `json:"unit,omitzero"`
	Constraints Constraints `json:"constraints,omitzero"`
}

// Constraints narrow a value type.
type Constraints struct {
	Min     *float64 `json:"min,omitzero"`
	Max     *float64 `json:"max,omitzero"`
	Allowed []string `json:"allowed,omitzero"`
}

// Between is a range of numbers, ends included.
func Between(least, most float64) Constraints { return Constraints{Min: &least, Max: &most} }

// Range gives an infinity for an end that is not stated.
func (c Constraints) Range() (least, most float64) {
	least, most = math.Inf(-1), math.Inf(1)
	if c.Min != nil {
		least = *c.Min
	}
	if c.Max != nil {
		most = *c.Max
	}
	return least, most
}

// Rest is what a port shows when nothing drives it.
func (s Signal) Rest() any {
	if s.ValueType == Boolean {
		return false
	}
	return 0.0
}

// Check refuses a decoded JSON value that the signal of that name cannot carry.
func (s Signal) Check(name string, value any) error {
	if value == nil {
		return Refuse(WrongType, `%s needs a "value" of type %s`, name, s.ValueType)
	}
	if _, is := value.(string); is && s.ValueType == Binary && !Binary.holds(value) {
		return Refuse(WrongType, "%s takes a value of type binary, which is a string in base64 that is not empty", name)
	}
	if !s.ValueType.holds(value) {
		return Refuse(WrongType, "%s takes a value of type %s, and this is %s", name, s.ValueType, describe(value))
	}
	least, most := s.Constraints.Range()
	if n, is := value.(float64); is && (n < least || n > most) {
		return Refuse(OutOfRange, "%g is out of range for %s, which takes %g to %g", n, name, least, most)
	}
	if text, is := value.(string); is && s.Constraints.Allowed != nil && !slices.Contains(s.Constraints.Allowed, text) {
		return Refuse(OutOfRange, "%.40q is out of range for %s, which takes %s", text, name, strings.Join(s.Constraints.Allowed, ", "))
	}
	return nil
}

func (t ValueType) holds(value any) bool {
	switch v := value.(type) {
	case bool:
		return t == Boolean
	case float64:
		return t == Number && !math.IsNaN(v) || t == Integer && v == math.Trunc(v)
	case string:
		if t == Binary {
			data, err := base64.StdEncoding.DecodeString(v)
			return err == nil && len(data) > 0
		}
		return t == String
	case map[string]any:
		return t == Object
	}
	return false
}

func describe(value any) string {
	switch value.(type) {
	case bool:
		return "a boolean"
	case float64:
		return "a number"
	case string:
		return "a string"
	case map[string]any:
		return "an object"
	}
	return "a list"
}
