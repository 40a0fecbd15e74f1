// Package personal looks for personal data in text that is meant to be
// anonymous. It knows the forms that such data takes, in English and Arabic. It
// cannot know a bare name, so finding nothing proves nothing.
package personal

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/plaintext/digit"
)

type form struct {
	what    string
	pattern *regexp.Regexp
}

// personForms point to a person wherever they stand.
var personForms = []form{
	{"an email address", regexp.MustCompile(`[\pL\d._%+-]+ ?(@|\[at\]|\(at\)) ?[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}`)},
	{"an account", regexp.MustCompile(`(?i)\b(household|person|human|user|account|customer):[\w-]|(^|\s)@[a-z_]\w{2,}|\b(account|customer|serial|member) ?(id|no\.?|number|#):? ?\w*\d`)},
	{"a name", regexp.MustCompile(`\b(Mr|Mrs|Ms|Miss|Dr)\.? \p{Lu}|(?i:\b(my|his|her|their) name(?: is|'s) )|(?i:\bmy (son|daughter|wife|husband|mother|father|neighbou?r|child|friend)),? \p{Lu}\p{Ll}|(^|\s)(اسمي|السيد|السيدة) \pL`)},
}

// personClues spare most text the patterns, which took a sixth of an import's
// time. Whatever matches one of personForms has one of these in it.
var personClues = []string{"@", "[at]", "(at)", ":", "account", "customer", "serial", "member", "mr", "ms ", "ms.", "miss", "dr ", "dr.", " name", "my ", "اسمي", "السيد"}

// A business may say where and when, and who it is. A home may not.
var forms = append(slices.Clip(personForms), []form{
	{"an account", regexp.MustCompile(`(?i)\bdid:(web|key):`)},
	{"a network address", regexp.MustCompile(`(?i)\b(\d{1,3}\.){3}\d{1,3}\b|\b([\da-f]{2}:){5}[\da-f]{2}\b`)},
	{"a place", regexp.MustCompile(`-?\d{1,2}\.\d{4,}, ?-?\d{1,3}\.\d{4,}`)},
	{"a time of day", regexp.MustCompile(`(?i)\d[T ]([01]\d|2[0-3]):[0-5]\d|(\b(at|around|about|before|until)|الساعة) ([01]?\d|2[0-3]):[0-5]\d|\b(1[0-2]|0?[1-9])([:.][0-5]\d)? ?[ap]\.?m\b`)},
	{"a street address", regexp.MustCompile(`\b\d{1,5}[a-zA-Z]?,? (\p{Lu}[\pL'-]+ ){1,3}(?i:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|square)\b|(?i:\b(apartment|apt\.?|p\.?o\.? box) #?\d)|\d+ شارع|شارع \pL+`)},
}...)

var (
	// notNumbers are runs of digits that mean something else: dates, hashes and UUIDs.
	notNumbers = regexp.MustCompile(`\b(19|20)\d\d-?[01]\d-?[0-3]\d\b(-\d{1,6}\b)?|\b\d\d?[./]\d\d?[./](19|20)\d\d\b|\b[\da-f]{32,}\b|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b`)
	versions   = regexp.MustCompile(`(?i)\b(firmware|version|fw|v)\.? ?\d+(\.\d+)+`)
	digitRun   = regexp.MustCompile(`\d{3}\.\d{3}\.\d{4}|(\+|\b0)\d+((\.\d{2,}){2,}|(/\d{2,}){2,})|\+?\(?\d+\)?([ -]\(?\d+\)?)*`)
	longGroup  = regexp.MustCompile(`^[+(0]|\d{4}`)
)

// Find names the kind of personal data that text seems to hold, or returns "".
func Find(text string) string {
	text = versions.ReplaceAllString(plain(text), ";")
	return cmp.Or(findForm(forms, text), findNumber(text))
}

// FindPerson is like Find for an organization's text, in which an address, a
// time and the id of another organization are nobody's personal data.
func FindPerson(text string) string {
	text = plain(text)
	if lower := strings.ToLower(text); !slices.ContainsFunc(personClues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return findNumber(text)
	}
	return cmp.Or(findForm(personForms, text), findNumber(text))
}

// titles are those that brands and districts have too: Dr Pepper, Sayeda Zeinab.
var titles = strings.NewReplacer("Mr", ";", "Ms", ";", "Miss", ";", "Dr", ";", "السيد", ";")

// FindInLabel is like FindPerson for the name of a product or an area.
func FindInLabel(text string) string {
	if what := FindPerson(text); what != "a name" {
		return what
	}
	return FindPerson(titles.Replace(plain(text)))
}

// FindInCode is like FindPerson for text that may well be a long number.
func FindInCode(text string) string {
	if what := FindPerson(text); what != aNumber {
		return what
	}
	return ""
}

const aNumber = "a phone or card number"

func findForm(forms []form, text string) string {
	for _, form := range forms {
		if form.pattern.MatchString(text) {
			return form.what
		}
	}
	return ""
}

func findNumber(text string) string {
	if len(text)-len(strings.Map(dropDigit, text)) < 9 {
		return ""
	}
	// A row of readings such as "180 190 205" has as many digits as a phone number, but not its look.
	for _, run := range digitRun.FindAllString(notNumbers.ReplaceAllString(text, ";"), -1) {
		digits := len(run) - len(strings.Map(dropDigit, run))
		if digits >= 9 && longGroup.MatchString(run) {
			return aNumber
		}
	}
	return ""
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// plain undoes full-width letters, invisible characters, dashes and other scripts' digits.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsDigit(r):
			return digit.Plain(r)
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		return r
	}, norm.NFKC.String(text))
}

// FindIn is like Find for every string and member name in a JSON value, and
// says where. A long number in a top-level id is taken for a machine's.
func FindIn(value any) (pointer, what string) { return findIn(value, nil) }

func findIn(value any, path []any) (pointer, what string) {
	switch value := value.(type) {
	case string:
		if len(path) == 1 && path[0] == "id" {
			return "/id", findForm(forms, plain(value))
		}
		return document.Pointer(path...), Find(value)
	case []any:
		for i, item := range value {
			if pointer, what = findIn(item, append(path, i)); what != "" {
				return pointer, what
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if what = Find(name); what != "" {
				return document.Pointer(append(path, "…")...), what
			}
			if pointer, what = findIn(value[name], append(path, name)); what != "" {
				return pointer, what
			}
		}
	}
	return "", ""
}
