package inspection

import (
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var kinds = map[string]conformance.Kind{
	h.KindOffer: conformance.KindOffer, h.KindClaim: conformance.KindClaim, h.KindHandover: conformance.KindHandover,
	h.KindDistribution: conformance.KindDistribution, h.KindRulePack: conformance.KindRulePack,
	h.KindManifest: conformance.KindManifest, h.KindImpact: conformance.KindImpact,
}

// KindOf returns which of the profile's kinds doc is meant to be, or "". One
// whose kind is missing or misspelt is known by its members, so that it is
// refused rather than passed over.
func KindOf(doc *document.Document) string {
	if name := text(doc, "/kind"); kinds[name] != "" {
		return name
	}
	likely := conformance.Validate(doc).Kind
	for name, kind := range kinds {
		if kind == likely {
			return name
		}
	}
	return ""
}

// Decode returns a pointer to the profile's type for doc, provided that doc fits
// its schema. For a document of another profile it returns nil and no error.
func Decode(doc *document.Document) (any, error) {
	kind, ok := kinds[KindOf(doc)]
	if !ok {
		return nil, nil
	}
	if err := conformance.ValidateShape(kind, doc).Err(); err != nil {
		return nil, err
	}
	v := reflect.New(kind.GoType()).Interface()
	if err := doc.Decode(v); err != nil {
		return nil, err
	}
	return v, nil
}

func text(doc *document.Document, pointer string) (s string) {
	_ = json.Unmarshal(doc.At(pointer), &s) // anything else is no name
	return s
}
