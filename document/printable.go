package document

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes text from a document safe to show on one line of a terminal.
// Characters that could move the cursor or reorder the line become JSON
// escapes, and bytes that are not UTF-8 become U+FFFD. The joiners and direction
// marks that ordinary Arabic and Persian text needs are left alone.
func Printable(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case unicode.IsControl(r),
			'\u2028' <= r && r <= '\u202E', // line separators, bidi embeddings and overrides
			'\u2066' <= r && r <= '\u2069': // bidi isolates
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// clip shortens text that a message quotes, which could be megabytes long.
func clip(s string) string { return clipTo(s, 40) }

// Clip shortens text to at most that many characters, the last an ellipsis.
func Clip(s string, characters int) string {
	if utf8.RuneCountInString(s) <= characters {
		return s
	}
	return clipTo(s, max(characters-1, 0))
}

func clipTo(s string, characters int) string {
	for i := range s {
		if characters == 0 {
			return s[:i] + "…"
		}
		characters--
	}
	return s
}
