package document

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// At returns the text of the value at a JSON pointer, or nil if there is none.
func (d *Document) At(pointer string) Raw {
	at, found := d.find(pointer)
	if !found || !jsontext.Pointer(pointer).IsValid() {
		return nil
	}
	value, _ := newDecoder(d.text[at.value:]).ReadValue() // parsed once before
	return slices.Clip(value)
}

// Edit returns a document with the value at each JSON pointer replaced, or
// removed if the new value is nil. A member that its object lacks goes at the
// end. All other text stays as it was written. Any error is a *[Problem].
func (d *Document) Edit(values map[string]Raw) (*Document, error) {
	root := new(edit)
	for pointer, value := range values {
		p := jsontext.Pointer(pointer)
		switch {
		case p == "" || !p.IsValid():
			return nil, new(d.Problem("", strconv.Quote(clip(pointer))+" is not a JSON pointer such as /name or /list/0"))
		case d.At(pointer) == nil && d.At(string(p.Parent())).Kind() != '{':
			return nil, new(d.Problem(pointer, "there is no such place"))
		case value != nil && !value.IsValid():
			return nil, new(d.Problem(pointer, "the new value is not JSON"))
		}
		at := root
		for token := range p.Tokens() {
			at = at.child(token)
		}
		at.replace, at.value = true, value
	}
	return Parse(d.name, root.apply(nil, d.text))
}

// An edit replaces one value, or else holds the edits within it.
type edit struct {
	replace  bool
	value    Raw
	children map[string]*edit
}

func (e *edit) child(token string) *edit {
	if e.children == nil {
		e.children = map[string]*edit{}
	}
	if e.children[token] == nil {
		e.children[token] = new(edit)
	}
	return e.children[token]
}

// apply appends text, an object or an array, to out with e's children applied.
// It uses them up.
func (e *edit) apply(out, text []byte) []byte {
	if len(e.children) == 0 {
		return append(out, text...)
	}
	dec := newDecoder(text)
	open, _ := dec.ReadToken()
	isObject := open.Kind() == '{'
	done := int(dec.InputOffset())
	out = append(out, text[:done]...)

	var space []byte // between the latest element and the comma before it
	opened := len(out)
	begin := func(lead []byte) {
		if len(out) > opened {
			out = append(out, ',')
		}
		out = append(append(out, space...), lead...)
	}
	for i := 0; dec.PeekKind() != '}' && dec.PeekKind() != ']'; i++ {
		start := skip(text, done, whitespace+",")
		space = text[done:start]
		space = space[bytes.IndexByte(space, ',')+1:]
		token := strconv.Itoa(i)
		if isObject {
			name, _ := dec.ReadToken()
			token = name.String()
		}
		value, _ := dec.ReadValue()
		done = int(dec.InputOffset())
		lead := text[start : done-len(value)]

		switch child := e.children[token]; {
		case child == nil:
			begin(text[start:done])
		case !child.replace:
			begin(lead)
			out = child.apply(out, value)
		case child.value != nil:
			begin(lead)
			out = appendIndented(out, child.value, space)
		}
		delete(e.children, token)
	}
	for _, name := range slices.Sorted(maps.Keys(e.children)) {
		if value := e.children[name].value; value != nil {
			lead, _ := jsontext.AppendQuote(nil, name) // a valid pointer is UTF-8
			begin(append(lead, ": "...))
			out = appendIndented(out, value, space)
		}
	}
	return append(out, text[done:]...)
}

// appendIndented lays value out like the element that space comes before.
func appendIndented(out []byte, value Raw, space []byte) []byte {
	value = value.Clone()
	// Neither call fails on a valid value.
	if i := bytes.LastIndexByte(space, '\n'); i >= 0 {
		_ = value.Indent(jsontext.WithIndentPrefix(string(space[i+1:])), jsontext.WithIndent("  "))
	} else {
		_ = value.Compact()
	}
	return append(out, value...)
}
