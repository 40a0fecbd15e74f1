package draft

import (
	_ "embed" // for the glossary
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

//go:embed glossary.txt
var glossaryText string

type glossary struct {
	// words has stems and pairs of stems.
	words map[string][]string
	// parts are found inside words too.
	parts [][2]string
}

var foodWords = sync.OnceValue(func() glossary {
	g := glossary{words: map[string][]string{}}
	for line := range strings.Lines(glossaryText) {
		english, others, ok := strings.Cut(strings.TrimSpace(line), " = ")
		for other := range strings.SplitSeq(others, ", ") {
			if key := strings.Join(spelling.Stems(other), " "); strings.HasPrefix(other, "*") {
				g.parts = append(g.parts, [2]string{key, english})
			} else if ok {
				g.words[key] = strings.Fields(english)
			}
		}
	}
	return g
})

func isArabic(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Arabic, r) && unicode.IsLetter(r) })
}

// englishName puts a food's name into English words, as far as we know them.
func englishName(name string) []string {
	if !isArabic(name) {
		return englishWords(spelling.Words(name))
	}
	// The food comes first: "دجاج بالمرق" is chicken, and no stock.
	words := spelling.Words(name)
	for i, word := range words {
		joins := strings.HasPrefix(word, "بال") || strings.HasPrefix(word, "لل") || slices.Contains([]string{"مع", "في", "او", "بدون"}, word)
		if !joins {
			continue
		}
		if _, known := lookup(englishWords(words[:i])); known {
			words = words[:i]
			break
		}
	}
	if english, ok := ingredient.English(strings.Join(words, " ")); ok {
		return spelling.Words(english)
	}
	return englishWords(words)
}

// englishWords keeps Latin words, adds the English for foreign ones, and turns
// Arabic's order into English's. Other words are dropped.
func englishWords(words []string) (english []string) {
	g := foodWords()
	for i := 0; i < len(words); i++ {
		word := words[i]
		meaning := g.meaning(word)
		if i+1 < len(words) {
			if pair := g.words[spelling.Stem(word)+" "+spelling.Stem(words[i+1])]; pair != nil {
				meaning, i = pair, i+1
			}
		}
		switch {
		case isArabic(word):
			english = slices.Concat(meaning, english)
		case meaning != nil:
			english = append(english, meaning...)
		default:
			english = append(english, asciiWords(word)...)
		}
	}
	return english
}

func (g glossary) meaning(word string) (english []string) {
	if found := g.words[spelling.Stem(word)]; found != nil {
		return found
	}
	if isArabic(word) {
		if name, ok := ingredient.English(word); ok {
			return spelling.Words(name)
		}
		if rest, joined := strings.CutPrefix(word, "و"); joined && !strings.HasPrefix(rest, "و") {
			return g.meaning(rest)
		}
	}
	for _, part := range g.parts {
		if strings.Contains(word, part[0]) && !slices.Contains(english, part[1]) {
			english = append(english, part[1])
		}
	}
	return english
}

// Gloss gives the English for one foreign word, or for two that are one name,
// if it matters to safety.
func Gloss(words ...string) []string {
	if len(words) == 1 {
		return foodWords().meaning(words[0])
	}
	return foodWords().words[strings.Join(spelling.Stems(strings.Join(words, " ")), " ")]
}
