package personal

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
)

// CheckReport turns down an incident report that does not seem anonymous.
func CheckReport(doc *document.Document) error {
	if pointer, what := FindIn(doc.Value()); what != "" {
		return denial.Errorf(denial.Invalid, "%s seems to hold %s; a report has to be anonymous, so leave that out and send it again", pointer, what)
	}
	return nil
}
