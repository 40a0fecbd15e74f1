package listing

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for name, want := range map[any]Reason{
		"org.example/a": OK, "org.example/a\n": BadFormat, "org..example/a": BadFormat, "o-g.example/a": BadFormat, "org.example/.a": BadFormat,
		"org.example/" + strings.Repeat("a", 100): OK, "org.example/" + strings.Repeat("a", 101): BadFormat,
		strings.Repeat("a", 197) + ".b/c": Length, "é/": Length, 12.0: Length, nil: Length,
		"org.example/É": NotLowerCase, "org.example": OneSlashRequired,
	} {
		if got := CheckName(name); got != want || got != OK && got.Explain() == "" {
			t.Errorf("%q: %s, want %s", name, got, want)
		}
	}
}

func TestVersions(t *testing.T) {
	for version, want := range map[any]Reason{
		"1.0.0\n": NotSemver, "1.0.0-next.1": OK, "1.0.0-a..b": NotSemver, "1.0.0-": NotSemver, "01.0.0": NotSemver, "1.0.0+7": NotSemver, "١.0.0": NotSemver,
		"1.0.": RangeNotAllowed, "1.0.x-rc": RangeNotAllowed, "": NotSemver, 1.0: NotAString, nil: NotAString,
	} {
		if got := CheckVersion(version); got != want || got != OK && got.Explain() == "" {
			t.Errorf("%q: %s, want %s", version, got, want)
		}
	}
}
