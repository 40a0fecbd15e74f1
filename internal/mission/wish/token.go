package wish

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

// A token is a word, a number or a sign, with its place in the text.
type token struct {
	key      string
	from, to int
}

// pause is the key of all that ends a clause.
const pause = ","

var (
	lexeme = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[ap]\.m\b\.?|ج\.م\.?|w/o\b|\d{4}-\d\d-\d\d|\p{Nd}+(?:[.,:٫٬]\p{Nd}+)*|\pL[\pL\pM\p{Cf}]*(?:['’]\pL+)?|\n|[^\s\pZ\p{Cf}]`)
	})
	// figures are those that spelling leaves alone.
	figures = strings.NewReplacer("٫", ".", "٬", ",", "۰", "0", "۱", "1", "۲", "2", "۳", "3", "۴", "4", "۵", "5", "۶", "6", "۷", "7", "۸", "8", "۹", "9")
)

func tokenize(text string) (tokens []token) {
	places := lexeme().FindAllStringIndex(text, -1)
	for i, at := range places {
		word := text[at[0]:at[1]]
		key := keyOf(word)
		// A hyphen inside a word is a space. Any other may be a minus or a range.
		joins := i > 0 && i+1 < len(places) && places[i-1][1] == at[0] && places[i+1][0] == at[1] &&
			isWord(text[places[i-1][0]:at[0]]) && isWord(text[at[1]:places[i+1][1]])
		if key != "" && (!joins || !strings.ContainsAny(word, "-‐‑_")) {
			tokens = append(tokens, token{key, at[0], at[1]})
		}
	}
	return tokens
}

func isWord(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func keyOf(word string) string {
	switch {
	case isWord(word):
		key := strings.Join(spelling.Words(word), "")
		// Only a hamza or a tanwin tells lunch from tomorrow.
		if strings.HasSuffix(key, "غدا") && strings.Contains(word, "ء") {
			return key + "ء"
		} else if key == "غدا" && strings.Contains(word, "ً") {
			return "بكره"
		}
		return key
	case strings.ContainsFunc(word, unicode.IsDigit):
		return strings.Map(func(r rune) rune {
			if '٠' <= r && r <= '٩' {
				return r - '٠' + '0'
			}
			return r
		}, figures.Replace(word))
	case strings.ContainsAny(word, ",.;!?()\n،؛؟"):
		return pause
	case strings.ContainsAny(word, `"'“”‘’«»`):
		return ""
	}
	return word
}

// phrases are ways to say things, and what each means.
type phrases map[string]string

// longestPhrase is in tokens.
const longestPhrase = 5

// vocabulary has every word of every phrase.
var vocabulary = map[string]bool{}

// meanings reads rows of a meaning, " = " and its phrases. A row may be phrases alone.
func meanings(rows ...string) phrases {
	p := phrases{}
	for _, row := range rows {
		meaning, list, ok := strings.Cut(row, " = ")
		if !ok {
			meaning, list = "", row
		}
		for phrase := range strings.SplitSeq(list, ",") {
			tokens := tokenize(strings.TrimSpace(phrase))
			p[keysOf(tokens)] = meaning
			for _, t := range tokens {
				vocabulary[t.key] = true
			}
		}
	}
	return p
}

func keysOf(tokens []token) string {
	keys := make([]string, len(tokens))
	for i, t := range tokens {
		keys[i] = t.key
	}
	return strings.Join(keys, " ")
}

// A sentence is a text and its tokens. Its methods take the index of a token,
// and those that find something return the index after it, or else the same.
type sentence struct {
	text   string
	tokens []token
}

func split(text string) sentence {
	s := sentence{text: text}
	for _, t := range tokenize(text) {
		// Arabic writes "and", "for" and "with" as the first letter of the next word.
		for _, letter := range []string{"و", "ل", "ب"} {
			rest, ok := strings.CutPrefix(t.key, letter)
			_, counts := numbers[rest]
			if ok && strings.HasPrefix(text[t.from:], letter) && !vocabulary[t.key] && (counts || letter == "و" && isKnown(rest)) {
				s.tokens = append(s.tokens, token{letter, t.from, t.from + len(letter)})
				t.key, t.from = rest, t.from+len(letter)
			}
		}
		s.tokens = append(s.tokens, t)
	}
	return s
}

func isKnown(key string) bool {
	_, isFood := foodNamed(key)
	return vocabulary[key] || isFood
}

// key takes the end of the text for a pause.
func (s sentence) key(i int) string {
	if i >= len(s.tokens) {
		return pause
	}
	return s.tokens[i].key
}

func (s sentence) words(from, to int) string {
	return s.text[s.tokens[from].from:s.tokens[to-1].to]
}

// find looks for the longest of the phrases.
func (s sentence) find(p phrases, i int) (meaning string, next int) {
	for next = min(i+longestPhrase, len(s.tokens)); next > i; next-- {
		if meaning, ok := p[keysOf(s.tokens[i:next])]; ok {
			return meaning, next
		}
	}
	return "", i
}

func (s sentence) skip(p phrases, i int) int {
	_, next := s.find(p, i)
	return next
}

func (s sentence) skipAll(p phrases, i int) int {
	for s.has(i, p) {
		i = s.skip(p, i)
	}
	return i
}

func (s sentence) has(i int, lists ...phrases) bool {
	return slices.ContainsFunc(lists, func(p phrases) bool { return s.skip(p, i) > i })
}

// is reports whether the sentence is one of the phrases and no more.
func (s sentence) is(p phrases) bool { return s.has(0, p) && s.endsAt(s.skip(p, 0)) }

func (s sentence) endsAt(i int) bool {
	return !slices.ContainsFunc(s.tokens[i:], func(t token) bool { return t.key != pause })
}
