// Package wording reads what cooks write, in English and Arabic: amounts, times
// and temperatures. What it cannot read it leaves unread, and never guesses.
package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

type kind int

const (
	sign kind = iota
	word
	figures
	raised // figures above or below the line, as in ¹⁄₂
)

// A token is a word, a number or a sign, in the form that its spellings share.
type token struct {
	kind       kind
	text       string
	start, end int
}

// A sentence is text with its tokens. Its readers take the index of a token and
// return the index after what they read, which is the same if they read nothing.
type sentence struct {
	text   string
	tokens []token
}

var signs = map[rune]string{
	'–': "-", '—': "-", '‐': "-", '‑': "-", '‒': "-", '−': "-", '〜': "~", '～': "~", '⁄': "/", '∕': "/", '／': "/",
	'×': "x", 'º': "°", '˚': "°", '℃': "°c", '℉': "°f", '،': ",", '؛': ";", '（': "(", '）': ")", '[': "(", ']': ")",
	'’': "'", '”': `"`, '″': `"`, '：': ":", '٪': "%",
}

// digitOf gives a rune's digit and whether it stands on the line, or sign for any other rune.
func digitOf(r rune) (byte, kind) {
	for _, zero := range []rune{'0', '٠', '۰', '０'} {
		if zero <= r && r <= zero+9 {
			return byte('0' + r - zero), figures
		}
	}
	for n, small := range []rune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉") {
		if r == small {
			return byte('0' + n%10), raised
		}
	}
	return 0, sign
}

func split(text string) *sentence {
	s := &sentence{text: text}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		t := token{start: at, end: at + size}
		switch _, k := digitOf(r); {
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
			at += size
			continue
		case k != sign:
			t = scanFigures(text, at, k)
		case r == '.' && startsDecimal(text, at):
			t = scanFigures(text, at, figures)
		case signs[r] != "":
			t.text = signs[r]
		case unicode.IsLetter(r):
			t = scanWord(text, at)
		default:
			t.text = string(r)
		}
		s.tokens, at = append(s.tokens, t), t.end
	}
	return s
}

// startsDecimal tells ".5 cup" from "Stir.5 minutes later".
func startsDecimal(text string, at int) bool {
	next, _ := utf8.DecodeRuneInString(text[at+1:])
	_, k := digitOf(next)
	return k == figures && (at == 0 || strings.IndexByte(" (-", text[at-1]) >= 0)
}

var separators = map[rune]byte{'.': '.', ',': ',', '٫': '.', '٬': ',', '،': ','}

func scanFigures(text string, start int, k kind) token {
	var read []byte
	end := start
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		c, is := digitOf(r)
		if is != k {
			next, _ := utf8.DecodeRuneInString(text[end+size:])
			if _, is = digitOf(next); is != k || separators[r] == 0 {
				break
			}
			c = separators[r]
		}
		read, end = append(read, c), end+size
	}
	return token{k, string(read), start, end}
}

// scanWord ends a word where the script changes: Japanese has no spaces.
func scanWord(text string, start int) token {
	unspaced := func(r rune) bool { return r >= '⺀' && r < 'ﬀ' }
	first, _ := utf8.DecodeRuneInString(text[start:])
	length := strings.IndexFunc(text[start:], func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M) || signs[r] != "" || unspaced(r) != unspaced(first)
	})
	if length < 0 {
		length = len(text) - start
	}
	return token{word, strings.Join(spelling.Words(text[start:start+length]), ""), start, start + length}
}

// at is the empty token beyond either end.
func (s *sentence) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{start: len(s.text), end: len(s.text)}
	}
	return s.tokens[i]
}

// written returns the original text of the tokens from i up to end.
func (s *sentence) written(i, end int) string {
	if end = min(end, len(s.tokens)); i >= end {
		return ""
	}
	return s.text[s.tokens[i].start:s.tokens[end-1].end]
}

// joined reports whether token i touches the one before it.
func (s *sentence) joined(i int) bool {
	return i > 0 && i < len(s.tokens) && s.tokens[i-1].end == s.tokens[i].start
}

// skip passes over one token if it is this.
func (s *sentence) skip(i int, text string) int {
	if s.at(i).text == text {
		return i + 1
	}
	return i
}

// A glossary gives the meanings of phrases.
type glossary[T any] map[string]T

const longestPhrase = 5

// glossaryOf takes each meaning under its phrases, separated by "|".
func glossaryOf[T any](meanings map[string]T) glossary[T] {
	g := glossary[T]{}
	for list, meaning := range meanings {
		for phrase := range strings.SplitSeq(list, "|") {
			var key string
			for _, t := range split(phrase).tokens {
				key += " " + t.text
			}
			g[key] = meaning
		}
	}
	return g
}

// phrases makes a glossary that only knows its phrases when it sees them.
func phrases(list string) glossary[bool] { return glossaryOf(map[string]bool{list: true}) }

// read finds the longest phrase at token i.
func (g glossary[T]) read(s *sentence, i int) (meaning T, next int) {
	var room [96]byte
	key, next := room[:0], i
	for j := i; j >= 0 && j < min(i+longestPhrase, len(s.tokens)); j++ {
		key = append(append(key, ' '), s.tokens[j].text...)
		if m, ok := g[string(key)]; ok {
			meaning, next = m, j+1
		}
	}
	return meaning, next
}

func (g glossary[T]) skip(s *sentence, i int) int {
	_, next := g.read(s, i)
	return next
}

func (g glossary[T]) has(s *sentence, i int) bool { return g.skip(s, i) > i }
