package search

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// A lexicon is words and where they occur.
type lexicon struct {
	entries []entry
	// letters has each entry's again, side by side, since a search reads them all and few entries.
	letters []uint64
	numbers map[string]int
}

type entry struct {
	word string
	// letters and length rule out most words as a typo's source, without reading them.
	letters  uint64
	length   int
	postings []posting
}

func newEntry(word string) entry {
	e := entry{word: word}
	for _, r := range word {
		e.letters, e.length = e.letters|1<<(r%64), e.length+1
	}
	return e
}

func (l *lexicon) add(word string, p posting) {
	n, known := l.numbers[word]
	if !known {
		if l.numbers == nil {
			l.numbers = map[string]int{}
		}
		word = strings.Clone(word) // or it would keep its whole line in memory
		n = l.append(newEntry(word))
	}
	l.entries[n].postings = append(l.entries[n].postings, p)
}

func (l *lexicon) append(e entry) (n int) {
	n = len(l.entries)
	l.numbers[e.word], l.entries, l.letters = n, append(l.entries, e), append(l.letters, e.letters)
	return n
}

func (l *lexicon) postings(word string) []posting {
	if n, known := l.numbers[word]; known {
		return l.entries[n].postings
	}
	return nil
}

// renumber gives each card its new number, or drops it for -1.
func (l *lexicon) renumber(numbers []int) {
	old := l.entries
	*l = lexicon{numbers: map[string]int{}}
	for _, e := range old {
		kept := e.postings[:0]
		for _, p := range e.postings {
			if n := numbers[p.card()]; n >= 0 {
				kept = append(kept, posting(n)<<weightBits|p&heaviest) //nolint:gosec // it is less than it was
			}
		}
		if e.postings = kept; len(kept) > 0 {
			l.append(e)
		}
	}
}

// A match is where a word of the index occurs, and how well it stands for the one asked for.
type match struct {
	postings []posting
	quality  uint16
}

// The qualities of matches.
const whole, oneSlip, start, twoSlips, middle = 10, 4, 3, 2, 1

// matches takes a word for a typo only if no recipe has it, so that beef does not find beet.
func (l *lexicon) matches(word string, isLive func(posting) bool) (found []match) {
	asked, runes := newEntry(word), []rune(word)
	// Arabic leaves its short vowels out, so its words are shorter. One Han character is a word.
	arabic, han := word[0] >= 0xD8 && word[0] <= 0xDB, word[0] >= 0xE0
	slips := 0
	switch {
	case slices.ContainsFunc(l.postings(word), isLive), strings.ContainsAny(word, "0123456789"), asked.length > longestTypo:
	case asked.length >= 7:
		slips = 2
	case asked.length >= 4, arabic && asked.length == 3:
		slips = 1
	}
	for i, letters := range l.letters {
		lacking := asked.letters &^ letters
		if lacking != 0 && (slips == 0 || bits.OnesCount64(lacking) > slips || bits.OnesCount64(letters&^asked.letters) > slips) {
			continue // it neither holds the word nor is near it
		}
		e := &l.entries[i]
		distance := slips + 1
		if slips > 0 && max(e.length-asked.length, asked.length-e.length) <= slips && bits.OnesCount64(e.letters&^asked.letters) <= slips {
			distance = slipsBetween(runes, e.word)
		}
		switch {
		case e.word == word:
			found = append(found, match{e.postings, whole})
		case distance == 1 && slips >= 1:
			found = append(found, match{e.postings, oneSlip})
		case (asked.length >= 2 || han) && strings.HasPrefix(e.word, word):
			found = append(found, match{e.postings, start})
		case distance == 2 && slips == 2:
			found = append(found, match{e.postings, twoSlips})
		case (asked.length >= 4 || han) && strings.Contains(e.word, word):
			found = append(found, match{e.postings, middle})
		}
	}
	return found
}

// longestTypo is the most letters that a word may have and still be corrected.
const longestTypo = 31

// slipsBetween counts the letters added, left out, changed or swapped with a neighbour.
func slipsBetween(a []rune, b string) int {
	var rows [3][longestTypo + 1]int
	older, last, row := &rows[0], &rows[1], &rows[2]
	for i := range last {
		last[i] = i
	}
	before := utf8.RuneError
	for _, r := range b {
		row[0] = last[0] + 1
		for i := 1; i <= len(a); i++ {
			changed := 1
			if a[i-1] == r {
				changed = 0
			}
			row[i] = min(last[i]+1, row[i-1]+1, last[i-1]+changed)
			if i > 1 && a[i-1] == before && a[i-2] == r {
				row[i] = min(row[i], older[i-2]+1)
			}
		}
		older, last, row, before = last, row, older, r
	}
	return last[len(a)]
}
