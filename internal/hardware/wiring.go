package hardware

import (
	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// DecodeWiring refuses members that it does not know: a misspelt stopButton
// must not pass for a device that has none.
func DecodeWiring[W any](doc *document.Document) (*W, error) {
	w := new(W)
	if err := doc.Decode(w); err != nil {
		return nil, err
	}
	err := json.Unmarshal(doc.Bytes(), new(W), json.RejectUnknownMembers(true))
	if unknown, is := err.(*json.SemanticError); is { //nolint:errorlint // the decoder does not wrap it
		return nil, new(doc.Problem(string(unknown.JSONPointer), "this kind of wiring has no such member; check its spelling"))
	}
	return w, err
}
