package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A slip is a way that people commonly get JSON wrong.
type slip struct {
	at                  *regexp.Regexp // the text from where the decoder stopped
	message, suggestion string
}

// slips are compiled on first use, to keep them out of the program's start-up.
var slips = sync.OnceValue(func() []slip {
	at := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }
	return []slip{
		{at(`,\s*[}\]]`), "a comma follows the last item", "remove the trailing comma"},
		{at(`//|/\*|#`), "JSON has no comments", "remove the comment, or move it into an x- member"},
		{at(`[“”„‘’«»]`), "a curly quote stands where JSON needs a straight one", `type " instead, and turn off smart quotes in the editor`},
		{at(`'`), "JSON strings cannot be in single quotes", `use " instead`},
		{at(`(?i)[-+]?(nan|inf|infinity)\b`), "NaN and Infinity are not JSON numbers", "give a finite number, or leave the member out"},
		{at(`(True|TRUE|False|FALSE|None|Null|NULL|undefined)\b`), "the only bare words in JSON are true, false and null", "write one of those, in lower case"},
		{at("```"), "a Markdown code fence is not JSON", "remove the lines of backticks"},
		{at(`[\x{A0}\x{2000}-\x{200F}\x{202F}\x{3000}\x{FEFF}]`), "an invisible character or a special space stands outside a string", "delete it, or type a plain space"},
	}
})

func slipAt(text []byte) (slip, bool) {
	for _, s := range slips() {
		if s.at.Match(text) {
			return s, true
		}
	}
	return slip{}, false
}

// syntaxProblem words a decoder error for the person who has to mend the file.
func (d *Document) syntaxProblem(err error) *Problem {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return d.problemAt(0, "", err.Error(), "")
	}
	offset := min(int(syntax.ByteOffset), len(d.text))
	message, suggestion := explainSyntax(syntax.Err, d.text, offset)
	return d.problemAt(offset, string(syntax.JSONPointer), message, suggestion)
}

func explainSyntax(err error, text []byte, offset int) (message, suggestion string) {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "the file ends in the middle of the document", "look for a missing bracket or quote, or a file cut short"
	}
	// The decoder exports few of its errors, so its wording is all there is to
	// go by. Should that change, the message is still right, only less helpful.
	cause, rest := err.Error(), text[offset:]
	switch {
	case strings.Contains(cause, "surrogate"):
		return `a \u escape is half of a surrogate pair`, "write both halves, or the character itself"
	case strings.Contains(cause, "escape sequence"):
		return cause, `write a backslash as \\`
	case strings.Contains(cause, "in string") && bytes.HasPrefix(rest, []byte("\n")):
		return "the line ends inside a string", `close it with a straight ", or write the line break as \n`
	case strings.Contains(cause, "in string"):
		return cause, `write a control character as an escape, such as \t`
	}
	if s, ok := slipAt(rest); ok {
		return s.message, s.suggestion
	}
	// In "nan" or "-Infinity" the decoder gets past the first letter or the sign.
	if s, ok := slipAt(text[max(offset-1, 0):]); ok && (strings.Contains(cause, "in literal") || strings.Contains(cause, "in number")) {
		return s.message, s.suggestion
	}
	switch {
	case bytes.IndexAny(bytes.TrimSpace(text), "{[") != 0:
		return "this is not a JSON document, which begins with { or [", ""
	case errors.Is(err, jsontext.ErrNonStringName):
		return "a key must be a string", "put it in double quotes; in a number, write the decimal mark as a point"
	case strings.Contains(cause, "expecting ','"):
		return cause, "look for a missing comma or bracket just before it"
	case strings.Contains(cause, "at start of value"), strings.Contains(cause, "in literal"):
		return cause, "keys and text need double quotes"
	}
	return cause, ""
}

// trailingProblem reports text that follows the top-level value.
func (d *Document) trailingProblem(offset int) *Problem {
	if s, ok := slipAt(d.text[offset:]); ok {
		return d.problemAt(offset, "", s.message, s.suggestion)
	}
	line, _, _ := bytes.Cut(d.text[offset:], []byte("\n"))
	return d.problemAt(offset, "", fmt.Sprintf("%q follows the end of the document", clip(string(line))), "a file holds one JSON value")
}
