package facet

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// A Flaw is what is wrong with a facet, a grant or an incident, and where in it.
type Flaw struct {
	Pointer, Message, Advice string
}

func flaw(pointer, format string, args ...any) *Flaw {
	return &Flaw{Pointer: pointer, Message: fmt.Sprintf(format, args...)}
}

func (f *Flaw) advise(advice string) *Flaw {
	f.Advice = advice
	return f
}

// near suggests the known name that was probably meant, if there is one.
func (f *Flaw) near(name string, known []string) *Flaw {
	if near, ok := document.Nearest(name, known); ok {
		f.Advice = fmt.Sprintf("did you mean %q?", near)
	}
	return f
}

// Under returns the flaw as it is seen from further out.
func (f *Flaw) Under(path ...any) *Flaw {
	return &Flaw{document.Pointer(path...) + f.Pointer, f.Message, f.Advice}
}

// Path is the pointer, token by token.
func (f *Flaw) Path() []string { return slices.Collect(jsontext.Pointer(f.Pointer).Tokens()) }

// In places the flaw in the document that its pointer is from.
func (f *Flaw) In(doc *document.Document) *document.Problem {
	p := doc.Problem(f.Pointer, f.Message)
	p.Suggestion = f.Advice
	return &p
}

func (f *Flaw) Error() string {
	if f.Advice == "" {
		return f.Pointer + ": " + f.Message
	}
	return fmt.Sprintf("%s: %s (%s)", f.Pointer, f.Message, f.Advice)
}

func unknownType(pointer, id string) *Flaw {
	ids := make([]string, len(registry))
	for i, t := range registry {
		ids[i] = t.ID
	}
	return flaw(pointer, "%.80q is not in the registry of facet types", id).near(id, ids)
}
