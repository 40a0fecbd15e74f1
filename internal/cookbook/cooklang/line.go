package cooklang

import (
	"slices"
	"strings"
	"unicode"
)

// A char that came after a backslash is literal: it is never markup.
type char struct {
	rune
	literal bool
}

func (c char) inWord() bool {
	return c.literal || !unicode.IsSpace(c.rune) && !unicode.IsPunct(c.rune) && !strings.ContainsRune("~|=>+", c.rune)
}

type line []char

// linesOf drops comments. A line that was nothing but comment does not end a step.
func linesOf(source string) []line {
	var lines []line
	var open line
	commented := false
	closeLine := func() {
		if !commented || len(open.trimmed()) > 0 {
			lines = append(lines, open)
		}
		open, commented = nil, false
	}
	text := []rune(source)
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return 0
		}
		return text[i]
	}
	for i := 0; i < len(text); i++ {
		switch r := text[i]; {
		case r == '\\' && i+1 < len(text):
			i++
			if open = append(open, char{text[i], true}); text[i] == '\n' {
				closeLine()
			}
		case r == '\n':
			closeLine()
		case r == '-' && at(i+1) == '-' && at(i+2) != '-' && at(i-1) != '-':
			for commented = true; i+1 < len(text) && text[i+1] != '\n'; {
				i++
			}
		case r == '[' && at(i+1) == '-':
			for i, commented = i+3, true; i < len(text) && (text[i-1] != '-' || text[i] != ']'); {
				i++
			}
		default:
			open = append(open, char{rune: r})
		}
	}
	closeLine()
	return lines
}

func (l line) String() string {
	var text strings.Builder
	for _, c := range l {
		text.WriteRune(c.rune)
	}
	return text.String()
}

// is reports whether one of the marks stands at i.
func (l line) is(i int, marks ...rune) bool {
	return i < len(l) && !l[i].literal && slices.Contains(marks, l[i].rune)
}

func (l line) index(mark rune) int { return slices.Index(l, char{rune: mark}) }

// breaks reports whether the line ended in a backslash, which keeps the line break.
func (l line) breaks() bool { return len(l) > 0 && l[len(l)-1].rune == '\n' }

func (l line) trim(marks ...rune) line {
	for l.is(0, marks...) {
		l = l[1:]
	}
	for len(l) > 0 && l.is(len(l)-1, marks...) {
		l = l[:len(l)-1]
	}
	return l
}

func (l line) trimmed() line { return l.trim(' ', '\t', '\u00a0') }

func (l line) cut(mark rune) (before, after line) {
	if i := l.index(mark); i >= 0 {
		return l[:i].trimmed(), l[i+1:].trimmed()
	}
	return l.trimmed(), nil
}

// enclosed reads what is in brackets at i, and returns i if there are none. It
// looks only so far, which keeps a file of unclosed brackets quick to read.
func (l line) enclosed(i int, opening, closing rune) (line, int) {
	const farthest = 2000
	if !l.is(i, opening) {
		return nil, i
	}
	length := l[i:min(i+farthest, len(l))].index(closing)
	if length < 0 {
		return nil, i
	}
	return l[i+1 : i+length], i + length + 1
}
