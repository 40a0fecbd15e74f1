package document

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that name is most likely a misspelling of, if
// any is close enough to suggest. It ignores case; of equally close names, the
// first wins.
func Nearest(name string, known []string) (string, bool) {
	// Edit distance is quadratic, and nobody types a name this long.
	const maxLength = 256
	if name == "" || len(name) > maxLength {
		return "", false
	}
	name = strings.ToLower(name)

	nearest, least := "", maxLength
	for _, candidate := range known {
		if len(candidate) > maxLength {
			continue
		}
		a, b := withoutNamespace(name, strings.ToLower(candidate))
		if n := distance(a, b); n < least && n <= allowance(a, b) {
			nearest, least = candidate, n
		}
	}
	return nearest, least < maxLength
}

// withoutNamespace drops the dotted prefix that a and b share, so that having
// "cw.op." in common does not make "fry" look like "dry_rub".
func withoutNamespace(a, b string) (string, string) {
	for {
		headA, restA, okA := strings.Cut(a, ".")
		headB, restB, okB := strings.Cut(b, ".")
		if !okA || !okB || headA != headB {
			return a, b
		}
		a, b = restA, restB
	}
}

// distance is the edit distance, except that a lone swap of neighbours, the
// commonest slip of the fingers, counts as one edit instead of two.
func distance(a, b string) int {
	n := levenshtein.ComputeDistance(a, b)
	if n != 2 || len(a) != len(b) {
		return n
	}
	for i := 1; i < len(a); i++ {
		if a[i-1] == b[i] && a[i] == b[i-1] && a[:i-1] == b[:i-1] && a[i+1:] == b[i+1:] {
			return 1
		}
	}
	return n
}

// allowance is one edit for every three characters, and three at most.
func allowance(a, b string) int {
	return min(max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))/3, 3)
}
