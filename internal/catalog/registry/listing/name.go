// Package listing has what a registry and its directory list, and the rules for
// names and versions.
package listing

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A Reason is the verdict on a name or a version: OK, or the first thing found wrong.
type Reason string

// The verdicts.
const (
	OK Reason = "ok"

	Length           Reason = "length"
	NotLowerCase     Reason = "not_lower_case"
	OneSlashRequired Reason = "one_slash_required"
	BadFormat        Reason = "bad_format"

	NotAString      Reason = "not_a_string"
	TagNotAllowed   Reason = "tag_not_allowed"
	RangeNotAllowed Reason = "range_not_allowed"
	NotSemver       Reason = "not_semver"
)

var explanations = map[Reason]string{
	Length:           "a name has 3 to 200 characters",
	NotLowerCase:     "a name is in lower case",
	OneSlashRequired: "a name has one slash, as in example.kitchen/soups",
	BadFormat:        "a name is a reversed domain, a slash, and up to 100 of a-z 0-9 . _ - that start with a letter or digit, as in example.kitchen/soups",
	NotAString:       `a version is a string, such as "1.4.2"`,
	TagNotAllowed:    "a tag is no version; give an exact one, such as 1.4.2",
	RangeNotAllowed:  "a range is no version; give an exact one, such as 1.4.2",
	NotSemver:        "a version is three numbers, as in 1.4.2 or 1.0.0-rc.1, with no v, leading zero or +build",
}

// Explain puts r in plain words.
func (r Reason) Explain() string { return explanations[r] }

const (
	number     = `(0|[1-9][0-9]*)`
	identifier = `[0-9A-Za-z-]+`
)

var (
	namespaceForm = regexp.MustCompile(`^[a-z0-9]+(\.[a-z0-9-]+)+$`)
	localForm     = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,99}$`)
	versionForm   = regexp.MustCompile(`^` + number + `\.` + number + `\.` + number + `(-` + identifier + `(\.` + identifier + `)*)?$`)
)

// IsNamespace reports whether s can stand before the slash of a name.
func IsNamespace(s string) bool { return len(s) <= 198 && namespaceForm.MatchString(s) }

// CheckName judges any JSON value as the name of an entry.
func CheckName(value any) Reason {
	name, _ := value.(string)
	namespace, local, _ := strings.Cut(name, "/")
	switch n := utf8.RuneCountInString(name); {
	case n < 3 || n > 200:
		return Length
	case strings.ToLower(name) != name:
		return NotLowerCase
	case strings.Count(name, "/") != 1:
		return OneSlashRequired
	case !IsNamespace(namespace) || !localForm.MatchString(local):
		return BadFormat
	}
	return OK
}

// CheckVersion judges any JSON value as the version of an entry.
func CheckVersion(value any) Reason {
	version, isString := value.(string)
	switch {
	case !isString:
		return NotAString
	case versionForm.MatchString(version): // first, since the x of 1.0.0-next.1 is no wildcard
		return OK
	case version == "latest" || version == "*":
		return TagNotAllowed
	case strings.ContainsAny(version, "^~<>=x*") || strings.HasSuffix(version, "."):
		return RangeNotAllowed
	}
	return NotSemver
}

// Namespace returns what stands before the slash of a name.
func Namespace(name string) string {
	namespace, _, _ := strings.Cut(name, "/")
	return namespace
}
