// Package spelling reduces words to a form that their common spellings share.
package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// letters are those that decomposing leaves apart from their plain forms.
var letters = strings.NewReplacer(
	"ß", "ss", "ø", "o", "æ", "ae", "œ", "oe", "ł", "l", "đ", "d", "ı", "i", "ς", "σ",
	"ة", "ه", "ى", "ي", "ی", "ي", "ک", "ك", "ٱ", "ا", "ء", "", "ـ", "",
	"٠", "0", "١", "1", "٢", "2", "٣", "3", "٤", "4", "٥", "5", "٦", "6", "٧", "7", "٨", "8", "٩", "9",
)

// Words splits text into words without case, accents, Arabic vowel marks, hamza
// or ta marbuta.
func Words(text string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.FieldsFunc(letters.Replace(bare), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.Mc) })
}

// Stems is [Words], each without its Arabic article or English plural ending.
func Stems(text string) []string {
	words := Words(text)
	for i, word := range words {
		words[i] = Stem(word)
	}
	return words
}

// Stem takes the article or the plural ending off one of [Words].
func Stem(word string) string {
	for _, article := range []string{"وال", "بال", "ال", "لل"} {
		if rest, ok := strings.CutPrefix(word, article); ok && utf8.RuneCountInString(rest) >= 2 {
			return rest
		}
	}
	if len(word) < 4 {
		return word
	}
	for _, ending := range [][2]string{{"leaves", "leaf"}, {"llies", "lli"}, {"ies", "y"}, {"oes", "o"}, {"shes", "sh"}, {"ches", "ch"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if rest, ok := strings.CutSuffix(word, ending[0]); ok {
			return rest + ending[1]
		}
	}
	return word
}
