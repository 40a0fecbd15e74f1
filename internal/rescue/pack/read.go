package pack

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Read returns the pack in doc and the warnings on it. If the pack is refused,
// the problems include every error, and the first is returned as one.
func Read(doc *document.Document) (*h.RulePack, []document.Problem, error) {
	report := conformance.ValidateAs(conformance.KindRulePack, doc)
	if err := report.Err(); err != nil {
		return nil, report.Problems, err
	}
	p := new(h.RulePack)
	if err := doc.Decode(p); err != nil {
		return nil, report.Problems, err
	}
	return p, report.Problems, nil
}
