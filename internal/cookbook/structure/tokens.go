package structure

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

// A token is one word of a written step.
type token struct {
	// word is in its plain spelling, and keys are the nouns that it may be a form of.
	word string
	keys []string
	// start and end are offsets in the step's text.
	start, end int
	// afterPause is set after a comma or the like.
	afterPause bool
}

var (
	wordPattern = regexp.MustCompile(`[\p{L}\p{M}]+|\p{N}+`)
	fullStop    = regexp.MustCompile(`[!?؟;؛\n]|\.\W*\s`)
)

// sentences splits a text into words, and those at each full stop.
func sentences(text string) (all [][]token) {
	last := 0
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		t := token{word: strings.Join(spelling.Words(text[at[0]:at[1]]), ""), start: at[0], end: at[1]}
		if t.word == "" {
			continue
		}
		gap := text[last:t.start]
		t.keys, t.afterPause = keysOf(t.word), strings.ContainsAny(gap, ",،:()—") || strings.Contains(gap, ". ") || strings.Contains(gap, " - ")
		first, _ := utf8.DecodeRuneInString(text[t.start:])
		abbreviated := strings.HasPrefix(gap, ".") && (unicode.IsLower(first) || unicode.IsDigit(first))
		if all == nil || fullStop.MatchString(gap) && !abbreviated {
			all = append(all, nil)
		}
		all[len(all)-1], last = append(all[len(all)-1], t), t.end
	}
	return all
}

// keysOf allows for the "and" and "with" that Arabic joins to a word, which
// cannot be told from a first letter.
func keysOf(word string) []string {
	keys := []string{keyOf(word)}
	for _, joined := range []string{"و", "ب"} {
		if rest, ok := strings.CutPrefix(word, joined); ok && utf8.RuneCountInString(rest) >= 2 {
			word, keys = rest, append(keys, keyOf(rest))
		}
	}
	return keys
}

// keyOf is the same for one and for many, with or without the article.
func keyOf(word string) string {
	word = spelling.Stem(word)
	for _, ending := range []string{"ات", "ه", "ا"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && utf8.RuneCountInString(rest) >= 3 {
			return rest
		}
	}
	return word
}

// A vocabulary is a set of words and phrases, as their keys.
type vocabulary [][]string

// words takes a list with spaces between its entries and hyphens within a phrase.
func words(list string) (v vocabulary) {
	for entry := range strings.FieldsSeq(list) {
		phrase := spelling.Words(entry)
		for i := range phrase {
			phrase[i] = keyOf(phrase[i])
		}
		v = append(v, phrase)
	}
	return v
}

// starts reports whether the tokens begin with one of the entries.
func (v vocabulary) starts(tokens []token) bool {
	return slices.ContainsFunc(v, func(phrase []string) bool {
		return len(phrase) <= len(tokens) && slices.EqualFunc(phrase, tokens[:len(phrase)], func(key string, t token) bool {
			return slices.Contains(t.keys, key)
		})
	})
}

// index is where the first entry stands, or -1.
func (v vocabulary) index(tokens []token) int {
	for i := range tokens {
		if v.starts(tokens[i:]) {
			return i
		}
	}
	return -1
}

func (v vocabulary) in(tokens []token) bool { return v.index(tokens) >= 0 }

// A sense is what some words mean.
type sense[T any] struct {
	meaning T
	said    vocabulary
}

// firstSense goes by the order of the table, and not that of the text.
func firstSense[T any](table []sense[T], tokens []token) (none T) {
	for _, s := range table {
		if s.said.in(tokens) {
			return s.meaning
		}
	}
	return none
}

// before is the last n tokens ahead of index i.
func before(tokens []token, i, n int) []token { return tokens[max(i-n, 0):i] }
