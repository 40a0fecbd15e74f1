// Package conformance judges documents against the Cookwala standard.
//
// Validation has two parts: a schema, generated from the document's Go type,
// and the rules that no schema can state, such as that a step's temperature
// suits its operation. Both always run, so that one pass shows all there is to
// mend. Hashes and signatures are not verified here.
package conformance

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// A Report is the verdict on one document.
type Report struct {
	// Kind is empty for a document of no kind that this package knows.
	Kind Kind
	// Problems holds errors and warnings in the order of the text.
	Problems []document.Problem
}

// OK reports whether the document is valid, which it is despite warnings.
func (r Report) OK() bool { return r.Err() == nil }

// Err returns the first problem that is an error, as a *[document.Problem], or nil.
func (r Report) Err() error {
	for i, p := range r.Problems {
		if p.Severity == document.SeverityError {
			return &r.Problems[i]
		}
	}
	return nil
}

// Validate works out what kind of document doc is, and checks it as that.
func Validate(doc *document.Document) Report {
	c := newChecker(doc)
	return c.validate(detect(doc.Name(), c.tree))
}

// ValidateAs checks doc as a document of the given kind, whatever it looks like.
func ValidateAs(kind Kind, doc *document.Document) Report {
	return newChecker(doc).validate(kind)
}

// ValidateShape is like ValidateAs, with the schema alone.
func ValidateShape(kind Kind, doc *document.Document) Report {
	c := newChecker(doc)
	c.shapeOnly = true
	return c.validate(kind)
}

func (c *checker) validate(kind Kind) Report {
	def, oversize := kind.definition(), schema.CheckSize(c.tree)
	switch {
	case def == nil:
		c.refuseKind(kind)
		kind = ""
	case def.screen != nil && !def.screen(c):
	case oversize != nil:
		c.errorf(nil, "%s", oversize.Message).advise(oversize.Advice)
	default:
		c.conform(nil, def.validator())
		if !c.full() && !c.shapeOnly {
			def.rules(c)
		}
	}
	return Report{Kind: kind, Problems: c.problems()}
}
