// Package document reads the JSON that Cookwala documents are written in.
//
// [Parse] is forgiving about how a file was saved and strict about what it
// says: whatever two readers could understand differently is refused, because
// a hash or a signature must stand for one meaning. A [Document] gives its
// canonical form (RFC 8785), its hash and its value, and turns a JSON pointer
// into a [Problem] with a line and a column.
package document

import (
	"fmt"
	"io"
)

// A Document is one well-formed JSON value and the text it was read from. It
// never changes and is safe for concurrent use. The byte slices it returns may
// be its own, so callers must not write to them.
type Document struct {
	name      string
	text      []byte
	canonical []byte
	members   []member // of the top-level object, in canonical order
	wholes    []span   // in text: whole numbers spelled like 4.0 or 1e3
	index     index
}

// A span is a half-open range of bytes.
type span struct{ start, end int }

// Parse reads data as UTF-8 or UTF-16, with or without a byte-order mark and
// with any line endings. The name appears in problems. Parse does not keep data.
//
// It refuses duplicate keys, numbers that a double cannot hold, more than 8 MiB
// and more than 64 levels of nesting. Any error is a *[Problem].
func Parse(name string, data []byte) (*Document, error) {
	d := &Document{name: name}
	if p := d.load(data); p != nil {
		return nil, p
	}
	if p := d.parse(); p != nil {
		return nil, p
	}
	return d, nil
}

// Read is like [Parse]. It stops reading one byte past the size limit.
func Read(name string, r io.Reader) (*Document, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, &Problem{File: name, Severity: SeverityError, Message: fmt.Sprintf("cannot be read: %v", err)}
	}
	return Parse(name, data)
}

// Of returns the document that v is written as by [Marshal].
func Of(name string, v any) (*Document, error) {
	data, err := Marshal(v)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Name returns the name that the document was parsed under.
func (d *Document) Name() string { return d.name }

// Bytes returns the text as UTF-8 with LF line endings and no byte-order mark.
func (d *Document) Bytes() []byte { return d.text }
