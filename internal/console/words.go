package console

import (
	"regexp"
	"unicode"
	"unicode/utf8"
)

var vocabularyID = regexp.MustCompile(`\bcw\.(?:sense|op)\.([a-z_]+)`)

// Particulars makes a cook's sentence of one of the hub's own messages. A maker's pages keep the ids.
func (l *locale) Particulars(message string) string {
	if message == "" {
		return ""
	}
	message = vocabularyID.ReplaceAllStringFunc(message, func(id string) string { return l.Named(nil, id) })
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + message[size:]
}
