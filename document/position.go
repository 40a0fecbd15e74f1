package document

import (
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// An index finds places in a document's text. Most documents have no problems,
// so it starts empty and grows only as far as it is asked.
type index struct {
	mu    sync.Mutex
	root  *place
	marks []position // of every markEvery-th byte
}

// markEvery bounds the scan for a position. A table of line starts would not:
// a minified document is a single line.
const markEvery = 512

// A position counts lines and characters from 1.
type position struct{ line, column int }

func (p position) after(text []byte) position {
	for _, b := range text {
		switch {
		case b == '\n':
			p = position{p.line + 1, 1}
		case utf8.RuneStart(b):
			p.column++
		}
	}
	return p
}

func (d *Document) position(offset int) position {
	ix := &d.index
	ix.mu.Lock()
	defer ix.mu.Unlock()

	if ix.marks == nil {
		ix.marks = []position{{1, 1}}
	}
	mark := offset / markEvery
	for n := len(ix.marks); n <= mark; n++ {
		ix.marks = append(ix.marks, ix.marks[n-1].after(d.text[(n-1)*markEvery:n*markEvery]))
	}
	return ix.marks[mark].after(d.text[mark*markEvery : offset])
}

// A place is where a value stands in the text.
type place struct {
	offset   int // of a member's key; otherwise the same as value
	value    int
	children []start
	names    map[string]int // an object's keys, as indexes into children
	visited  map[int]*place // the children that have been asked for
}

// A start is a place's offset and value. It is small because an array can have
// millions of elements.
type start struct{ offset, value int32 }

// locate returns the offset of what pointer names, or of its nearest parent.
func (d *Document) locate(pointer string) int {
	at, _ := d.find(pointer)
	return at.offset
}

// find returns the place that pointer names, or else its nearest parent.
func (d *Document) find(pointer string) (at *place, found bool) {
	ix := &d.index
	ix.mu.Lock()
	defer ix.mu.Unlock()

	if ix.root == nil {
		first := skip(d.text, 0, whitespace)
		ix.root = &place{offset: first, value: first}
	}
	at = ix.root
	for token := range jsontext.Pointer(pointer).Tokens() {
		child := at.child(d.text, token)
		if child == nil {
			return at, false
		}
		at = child
	}
	return at, true
}

func (p *place) child(text []byte, token string) *place {
	if p.visited == nil {
		p.scan(text)
	}
	i, ok := p.names[token]
	if p.names == nil {
		n, err := strconv.Atoi(token)
		i, ok = n, err == nil && 0 <= n && n < len(p.children) && token == strconv.Itoa(n)
	}
	if !ok {
		return nil
	}
	if p.visited[i] == nil {
		p.visited[i] = &place{offset: int(p.children[i].offset), value: int(p.children[i].value)}
	}
	return p.visited[i]
}

// scan lists the direct children of p. The text has been parsed before, so the
// decoder has no errors to give.
func (p *place) scan(text []byte) {
	p.visited = map[int]*place{}
	dec := newDecoder(text[p.value:])
	next := func() int32 { return int32(skip(text, p.value+int(dec.InputOffset()), whitespace+",:")) }

	switch open, _ := dec.ReadToken(); open.Kind() {
	case '{':
		p.names = map[string]int{}
		for dec.PeekKind() != '}' {
			key := next()
			name, _ := dec.ReadToken()
			p.names[name.String()] = len(p.children)
			p.children = append(p.children, start{offset: key, value: next()})
			_, _ = dec.ReadValue()
		}
	case '[':
		for dec.PeekKind() != ']' {
			at := next()
			p.children = append(p.children, start{offset: at, value: at})
			_, _ = dec.ReadValue()
		}
	}
}
