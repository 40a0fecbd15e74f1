// Package csvrow bounds the memory that one row of CSV takes. encoding/csv keeps
// 40 bytes for each cell, and has no limit on their number.
package csvrow

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"
)

// mostSeparators is far more than any spreadsheet has columns.
const mostSeparators = 100_000

// ErrEndless ends the reading: where the next row starts is not known.
var ErrEndless = errors.New("a row runs on past the limit of 100,000 cells")

// A Reader is a [csv.Reader] whose rows may differ in length.
type Reader struct {
	*csv.Reader
	source *source
}

// NewReader reads text, which has to be UTF-8.
func NewReader(text string, separator rune) Reader {
	s := &source{text: strings.NewReader(text), separator: []byte(string(separator))}
	r := Reader{csv.NewReader(s), s}
	r.Comma, r.FieldsPerRecord = separator, -1
	return r
}

// Read returns the next row, or [ErrEndless].
func (r Reader) Read() ([]string, error) {
	r.source.seen = 0
	row, err := r.Reader.Read()
	if r.source.seen > mostSeparators { // err may be about the quote that was cut off
		return nil, ErrEndless
	}
	return row, err
}

// A source counts the separators that it hands over, quoted or not.
type source struct {
	text      *strings.Reader
	separator []byte
	seen      int
}

func (s *source) Read(p []byte) (int, error) {
	if s.seen > mostSeparators {
		return 0, ErrEndless
	}
	n, err := s.text.Read(p)
	s.seen += bytes.Count(p[:n], s.separator)
	return n, err
}
