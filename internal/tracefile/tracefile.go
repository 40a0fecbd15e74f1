// Package tracefile reads a temperature trace from JSON, or from CSV as data
// loggers and spreadsheets save it.
package tracefile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

const maxSize = 8 << 20

// Read returns the readings in r, of which there is at least one. The content
// decides the format; the name appears in errors, which are *document.Problem.
func Read(name string, r io.Reader) ([]recipe.TracePoint, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	switch {
	case err != nil:
		return nil, problem(name, 0, 0, fmt.Sprintf("cannot be read: %v", err), "")
	case len(data) > maxSize:
		return nil, problem(name, 0, 0, fmt.Sprintf("the file is larger than the limit of %d MiB", maxSize>>20), "keep fewer readings")
	}

	read := fromCSV
	switch firstByte(data) {
	case '[', '{', '/': // the author of a comment is told what JSON makes of it
		read = fromJSON
	case '`':
		return nil, problem(name, 0, 0, "the trace is inside a Markdown code fence", "remove the lines of backticks")
	}
	readings, err := read(name, data)
	if err == nil && len(readings) == 0 {
		return nil, problem(name, 0, 0, "the trace has no readings", "")
	}
	return readings, err
}

// firstByte looks past white space and the bytes that byte-order marks and
// UTF-16 add. It returns 0 if there is nothing else.
func firstByte(data []byte) byte {
	for _, b := range data {
		if bytes.IndexByte([]byte(" \t\r\n\x00\xEF\xBB\xBF\xFE\xFF"), b) < 0 {
			return b
		}
	}
	return 0
}

func problem(name string, line, column int, message, suggestion string) error {
	return &document.Problem{
		File:       name,
		Line:       line,
		Column:     column,
		Severity:   document.SeverityError,
		Message:    message,
		Suggestion: suggestion,
	}
}
