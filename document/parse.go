package document

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxDepth = 64

	// maxInteger is the last integer that no other rounds to as a double.
	maxInteger = 1<<53 - 1
)

// A parser checks a document and writes its canonical form in a single pass.
// Putting an object's members in order also brings duplicates side by side, so
// the decoder is spared its own, slower, search for them.
type parser struct {
	doc  *Document
	dec  *jsontext.Decoder
	out  []byte
	open []member // the members read so far of every unclosed object
}

// A member is one name and value of an object.
type member struct {
	name   []byte // unquoted
	offset int    // of the name in the text
	span          // of "name":value in the canonical form
}

func newDecoder(text []byte) *jsontext.Decoder {
	// From a bytes.Buffer the decoder reads in place, so the values it returns
	// are slices of text and stay valid.
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
}

// outputs holds parsers' output buffers. Sorting needs up to twice the room of
// the canonical form, which a Document should not keep for its whole life.
var outputs = sync.Pool{New: func() any { return new([]byte) }}

func (d *Document) parse() *Problem {
	if skip(d.text, 0, whitespace) == len(d.text) {
		return d.problemAt(0, "", "the file is empty", "a document is a JSON object")
	}
	out := outputs.Get().(*[]byte)
	p := parser{
		doc:  d,
		dec:  newDecoder(d.text),
		out:  slices.Grow((*out)[:0], len(d.text)),
		open: make([]member, 0, 32),
	}
	defer func() {
		*out = p.out
		outputs.Put(out)
	}()
	if problem := p.value(); problem != nil {
		return problem
	}
	if rest := skip(d.text, p.offset(), whitespace); rest < len(d.text) {
		return d.trailingProblem(rest)
	}
	d.canonical = slices.Clip(bytes.Clone(p.out))
	return nil
}

func (p *parser) value() *Problem {
	kind := p.dec.PeekKind()
	switch kind {
	case '{':
		return p.object()
	case '[':
		return p.array()
	}
	raw, err := p.dec.ReadValue()
	if err != nil {
		return p.doc.syntaxProblem(err)
	}
	switch kind {
	case '0':
		return p.number(raw)
	case '"':
		p.string(raw)
	default:
		p.out = append(p.out, raw...)
	}
	return nil
}

func (p *parser) array() *Problem {
	if problem := p.bracket('['); problem != nil {
		return problem
	}
	for first := true; p.dec.PeekKind() != ']'; first = false {
		if !first {
			p.out = append(p.out, ',')
		}
		if problem := p.value(); problem != nil {
			return problem
		}
	}
	return p.bracket(']')
}

func (p *parser) object() *Problem {
	if problem := p.bracket('{'); problem != nil {
		return problem
	}
	base := len(p.open)
	for p.dec.PeekKind() != '}' {
		if len(p.open) > base {
			p.out = append(p.out, ',')
		}
		if problem := p.member(); problem != nil {
			return problem
		}
	}
	if problem := p.bracket('}'); problem != nil {
		return problem
	}

	members := p.open[base:]
	p.open = p.open[:base]
	p.sort(members)
	if p.dec.StackDepth() == 0 {
		p.doc.members = members
	}
	return p.duplicate(members)
}

func (p *parser) member() *Problem {
	raw, err := p.dec.ReadValue()
	if err != nil {
		return p.doc.syntaxProblem(err)
	}
	m := member{offset: p.offset() - len(raw)}
	m.start = len(p.out)
	m.name = p.string(raw)
	p.out = append(p.out, ':')
	if problem := p.value(); problem != nil {
		return problem
	}
	m.end = len(p.out)
	p.open = append(p.open, m)
	return nil
}

// bracket consumes the bracket that the decoder has peeked.
func (p *parser) bracket(c byte) *Problem {
	if _, err := p.dec.ReadToken(); err != nil {
		return p.doc.syntaxProblem(err)
	}
	if p.dec.StackDepth() > maxDepth {
		return p.refuse(1, fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth), "flatten the structure")
	}
	p.out = append(p.out, c)
	return nil
}

// string writes a string that the decoder has accepted and returns its content.
func (p *parser) string(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		p.out = append(p.out, raw...)
		return raw[1 : len(raw)-1]
	}
	// Both calls fail only on text that the decoder refuses.
	content, _ := jsontext.AppendUnquote(nil, raw)
	p.out, _ = jsontext.AppendQuote(p.out, content)
	return content
}

func (p *parser) number(raw []byte) *Problem {
	if !bytes.ContainsAny(raw, ".eE") {
		n, err := strconv.ParseInt(string(raw), 10, 64)
		if err != nil || n < -maxInteger || n > maxInteger {
			message := fmt.Sprintf("integer %s is beyond the limit of ±%d", clip(string(raw)), maxInteger)
			return p.refuse(len(raw), message, "write it as a string to keep every digit")
		}
		p.out = strconv.AppendInt(p.out, n, 10)
		return nil
	}

	f, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		message := fmt.Sprintf("number %s is beyond the limit of about ±1.8e308", clip(string(raw)))
		return p.refuse(len(raw), message, "check the exponent")
	}
	if f == math.Trunc(f) && math.Abs(f) <= maxInteger {
		p.doc.wholes = append(p.doc.wholes, span{p.offset() - len(raw), p.offset()})
		p.out = strconv.AppendInt(p.out, int64(f), 10) // also makes -0.0 plain 0
		return nil
	}
	p.out = jsontext.AppendFloat(p.out, f, 64)
	return nil
}

// sort puts the members of one object in canonical order, both in the slice and
// in the output.
func (p *parser) sort(members []member) {
	if len(members) < 2 {
		return
	}
	start, end := members[0].start, members[len(members)-1].end
	slices.SortFunc(members, compareMembers)

	// The spare capacity of the output serves as scratch space.
	size := len(p.out)
	p.out = append(p.out, p.out[start:end]...)
	unsorted := p.out[size:]
	p.out = p.out[:size]

	at := start
	for i := range members {
		m := &members[i]
		if i > 0 {
			p.out[at] = ','
			at++
		}
		n := copy(p.out[at:], unsorted[m.start-start:m.end-start])
		m.span = span{at, at + n}
		at += n
	}
}

func compareMembers(a, b member) int {
	if order := compareUTF16(a.name, b.name); order != 0 {
		return order
	}
	return a.offset - b.offset
}

// compareUTF16 orders UTF-8 text as its UTF-16 code units would sort. That is
// byte order, except that characters above U+FFFF (lead bytes from F0) become
// surrogates, which come before U+E000 to U+FFFF (lead bytes EE and EF).
func compareUTF16(a, b []byte) int {
	for i := range min(len(a), len(b)) {
		x, y := a[i], b[i]
		switch {
		case x == y:
		case min(x, y) >= 0xEE && (x >= 0xF0) != (y >= 0xF0):
			return int(y) - int(x)
		default:
			return int(x) - int(y)
		}
	}
	return len(a) - len(b)
}

// duplicate reports a repeated name in the object that has just closed.
func (p *parser) duplicate(sorted []member) *Problem {
	for i := 1; i < len(sorted); i++ {
		first, second := sorted[i-1], sorted[i]
		if !bytes.Equal(first.name, second.name) {
			continue
		}
		name := string(first.name)
		message := fmt.Sprintf("duplicate key %q, on line %d and again on line %d",
			clip(name), p.doc.position(first.offset).line, p.doc.position(second.offset).line)
		return p.doc.problemAt(second.offset, string(p.dec.StackPointer().AppendToken(name)), message, "keep one of them")
	}
	return nil
}

// refuse reports the token, of the given length, that has just been read.
func (p *parser) refuse(length int, message, suggestion string) *Problem {
	return p.doc.problemAt(p.offset()-length, string(p.dec.StackPointer()), message, suggestion)
}

func (p *parser) offset() int { return int(p.dec.InputOffset()) }

const whitespace = " \t\n"

// skip returns the first offset, from the given one on, whose byte is not in set.
func skip(text []byte, offset int, set string) int {
	return len(text) - len(bytes.TrimLeft(text[offset:], set))
}
