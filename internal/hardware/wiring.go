package hardware

import (
	"maps"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// DecodeWiring refuses members that it does not know: a misspelt stopButton
// must not pass for a device that has none. A name that starts with x- is for notes.
func DecodeWiring[W any](doc *document.Document) (*W, error) {
	w := new(W)
	if err := doc.Decode(w); err != nil {
		return nil, err
	}
	var tree any
	if err := doc.Decode(&tree); err != nil {
		return nil, err
	}
	dropExtensions(tree)
	plain, err := json.Marshal(tree, json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal(plain, new(W), json.RejectUnknownMembers(true))
	}
	if unknown, is := err.(*json.SemanticError); is { //nolint:errorlint // the decoder does not wrap it
		return nil, new(doc.Problem(string(unknown.JSONPointer), "this kind of wiring has no such member; check its spelling"))
	}
	return w, err
}

func dropExtensions(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(name string, member any) bool {
			dropExtensions(member)
			return strings.HasPrefix(name, "x-")
		})
	case []any:
		for _, item := range value {
			dropExtensions(item)
		}
	}
}
