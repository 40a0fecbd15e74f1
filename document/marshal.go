package document

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Raw is a JSON value that is carried along undecoded.
type Raw = jsontext.Value

// Extensions holds the members that a struct has no field for, so that x-
// members survive a round trip. Declare the field with the tag `json:",embed"`.
type Extensions map[string]Raw

// Marshal writes v the way files and command output are written: struct fields
// in their order, map keys sorted, two spaces of indent and a final newline.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}
