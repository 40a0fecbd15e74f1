package document

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Severity says whether a problem makes its document unusable.
type Severity string

// The severities. A document with only warnings is valid.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// A Problem is something wrong at one place in a document. Its fields may quote
// the document as it is; [Problem.Error] is the form that is safe to print.
type Problem struct {
	File       string   `json:"file"`
	Line       int      `json:"line,omitzero"`   // from 1; 0 when it concerns the whole file
	Column     int      `json:"column,omitzero"` // from 1, in characters
	Pointer    string   `json:"pointer"`         // RFC 6901; empty for the top level
	Severity   Severity `json:"severity"`
	Message    string   `json:"message"`
	Suggestion string   `json:"suggestion,omitzero"`
}

// Error returns one line, "file:12:5: /a/b: message (suggestion)", without the
// parts that are unknown.
func (p Problem) Error() string {
	where := p.File
	if p.Line > 0 {
		where = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column), ":")
	}
	var line string
	for _, part := range []string{where, clipTo(p.Pointer, 200)} {
		if part != "" {
			line += part + ": "
		}
	}
	line += p.Message
	if p.Suggestion != "" {
		line += " (" + p.Suggestion + ")"
	}
	return Printable(line)
}

// Problem returns an error-level problem at a JSON pointer. A member's position
// is that of its key. Where the pointer names something absent, the position is
// that of the nearest parent present.
func (d *Document) Problem(pointer, message string) Problem {
	return *d.problemAt(d.locate(pointer), pointer, message, "")
}

func (d *Document) problemAt(offset int, pointer, message, suggestion string) *Problem {
	at := d.position(offset)
	return &Problem{
		File:       d.name,
		Line:       at.line,
		Column:     at.column,
		Pointer:    pointer,
		Severity:   SeverityError,
		Message:    message,
		Suggestion: suggestion,
	}
}

// Pointer builds a JSON pointer from member names and array indexes:
// Pointer("nodes", 2, "a/b") is "/nodes/2/a~1b".
func Pointer(tokens ...any) string {
	var p jsontext.Pointer
	for _, token := range tokens {
		p = p.AppendToken(fmt.Sprint(token))
	}
	return string(p)
}
