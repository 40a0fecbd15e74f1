package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// Two budgets keep the cost of a report in proportion to its document.
const (
	// maxReportBytes is room for some 80,000 problems. Without it, one long key
	// could be repeated in the pointer of every problem below it.
	maxReportBytes = 8 << 20
	// maxEffort bounds the search for near misses, which would otherwise compare
	// every dangling name with every name there is. It counts pairs of letters.
	maxEffort = 100_000_000
)

// A checker gathers what is wrong with one document.
type checker struct {
	doc  *document.Document
	tree any
	// shapeOnly leaves out the rules that no schema can state.
	shapeOnly bool

	findings []*finding
	errors   map[string]*finding // the first at each pointer
	blanked  map[string]bool     // pointers whose values are gone from tree

	size    int               // of the findings' text
	omitted document.Severity // the worst that there was no room for
}

// A finding is a problem whose suggestion is still to be looked for.
type finding struct {
	problem document.Problem
	name    string
	known   []string
}

// suggest offers whichever of known is close to name, if any is.
func (f *finding) suggest(name string, known []string) *finding {
	if f.known == nil {
		f.name, f.known = name, known
	}
	return f
}

// advise gives the suggestion to fall back on.
func (f *finding) advise(advice string) { f.problem.Suggestion = cmp.Or(f.problem.Suggestion, advice) }

// effort estimates the work of finding the nearest name.
func (f *finding) effort() float64 {
	letters := float64(len(f.name) + 8) // even the shortest comparison has a cost
	return float64(len(f.known)) * letters * letters
}

func newChecker(doc *document.Document) *checker {
	return &checker{doc: doc, tree: doc.Value(), errors: map[string]*finding{}, blanked: map[string]bool{}}
}

func (c *checker) errorf(p path, format string, args ...any) *finding {
	return c.report(document.SeverityError, p, format, args...)
}

func (c *checker) warnf(p path, format string, args ...any) *finding {
	return c.report(document.SeverityWarning, p, format, args...)
}

// report records a finding unless an error has been found in the same value:
// one mistake would otherwise be reported by every rule that trips over it. A
// second error gets the first in return, and so can add its suggestion to it.
func (c *checker) report(severity document.Severity, p path, format string, args ...any) *finding {
	if c.full() {
		if c.omitted != document.SeverityError {
			c.omitted = severity
		}
		return new(finding)
	}
	pointer := p.pointer()
	switch earlier := c.errors[pointer]; {
	case c.isBlanked(pointer), earlier != nil && severity == document.SeverityWarning:
		return new(finding)
	case earlier != nil:
		return earlier
	}
	return c.record(severity, pointer, fmt.Sprintf(format, args...))
}

func (c *checker) record(severity document.Severity, pointer, message string) *finding {
	f := &finding{problem: c.doc.Problem(pointer, message)}
	f.problem.Severity = severity
	c.findings = append(c.findings, f)
	c.size += len(pointer) + len(message)
	if severity == document.SeverityError {
		c.errors[pointer] = f
	}
	return f
}

func (c *checker) full() bool { return c.size > maxReportBytes }

// discard takes a faulty value out of the tree, so that the rest can be decoded.
func (c *checker) discard(p path) {
	if !c.full() {
		blank(&c.tree, p)
		c.blanked[p.pointer()] = true
	}
}

func (c *checker) isBlanked(pointer string) bool {
	for !c.blanked[pointer] {
		if pointer == "" {
			return false
		}
		pointer = pointer[:strings.LastIndexByte(pointer, '/')]
	}
	return true
}

// conform checks the value at p against a schema.
func (c *checker) conform(p path, validator *schema.Validator) {
	for _, v := range validator.Check(schema.At(c.tree, p)) {
		place := p.to(v.Path...)
		c.errorf(place, "%s", v.Message).suggest(v.Name, v.Known).advise(v.Advice)
		if v.Misfit {
			c.discard(place)
		}
	}
}

// decode stores what is left of the document in v, and reports whether it could.
func (c *checker) decode(v any) bool {
	if len(c.blanked) > 0 {
		data, err := json.Marshal(c.tree)
		return err == nil && json.Unmarshal(data, v) == nil
	}
	err := c.doc.Decode(v)
	if p, ok := errors.AsType[*document.Problem](err); ok && c.errors[p.Pointer] == nil {
		c.record(p.Severity, p.Pointer, p.Message) // an integer too large for its field
	}
	return err == nil
}

// problems puts the findings in the order of the text and completes them.
func (c *checker) problems() []document.Problem {
	slices.SortStableFunc(c.findings, func(f, g *finding) int {
		a, b := &f.problem, &g.problem
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Pointer, b.Pointer))
	})
	var problems []document.Problem
	var effort float64
	for _, f := range c.findings {
		if effort += f.effort(); effort <= maxEffort {
			if near, ok := document.Nearest(f.name, f.known); ok {
				f.problem.Suggestion = fmt.Sprintf("did you mean %q?", near)
			}
		}
		problems = append(problems, f.problem)
	}
	if c.full() {
		problems = append(problems, document.Problem{
			File:       c.doc.Name(),
			Severity:   cmp.Or(c.omitted, document.SeverityWarning),
			Message:    "the list of problems has reached its limit of 8 MiB",
			Suggestion: "mend these, then validate again",
		})
	}
	return problems
}
