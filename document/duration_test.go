package document_test

import (
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
)

func TestDurationBothWays(t *testing.T) {
	for text, length := range map[document.Duration]time.Duration{
		"PT0S":                         0,
		"PT0.25S":                      250 * time.Millisecond,
		"PT10S":                        10 * time.Second,
		"PT1H30M":                      90 * time.Minute,
		"P2D":                          48 * time.Hour,
		"P1DT1S":                       24*time.Hour + time.Second,
		"P106751DT23H47M16.854775807S": math.MaxInt64,
	} {
		if got, err := text.Value(); err != nil || got != length {
			t.Errorf("%s is %v, %v; want %v", text, got, err, length)
		}
		if got := document.DurationOf(length); got != text {
			t.Errorf("DurationOf(%v) = %s, want %s", length, got, text)
		}
	}
	if got, err := document.Duration("PT090M0.0000000019S").Value(); err != nil || got != 90*time.Minute+1 {
		t.Errorf("got %v, %v; want 90 minutes and a nanosecond", got, err)
	}
	if got := document.DurationOf(-time.Second); got != "PT0S" {
		t.Errorf("a negative duration is %s, want PT0S", got)
	}
}

func TestUnreadableDurations(t *testing.T) {
	for want, texts := range map[string][]document.Duration{
		"is not a duration": {"", "P", "PT", "P1DT", "5m", "pt5m", "P1M", "P1W", "PT1.5H", "PT1S1M", "PT.5S", "PT1.S", "-PT1S", "PT1S\n", "PT٥M"},
		"longer than":       {"P106752D", "P106751DT23H47M16.854775808S", "PT99999999999999999999S"},
	} {
		for _, text := range texts {
			if got, err := text.Value(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q is %v, %v; want an error with %q", text, got, err, want)
			}
		}
	}
}

func FuzzDuration(f *testing.F) {
	for _, text := range []string{
		"P1DT2H3M4.5S", "PT1H5S", "PT090M", "P0D", "PT0.0000000019S", "PT9223372036S",
		"P106751DT23H47M16.854775808S", "P", "P1DT", "P1W", "PT1.5H", "-PT1S",
	} {
		f.Add(text)
	}
	// The grammar spelled out case by case, unlike the parser's own.
	const seconds = `\d+(\.\d+)?S`
	const clock = `T(\d+H(\d+M)?(` + seconds + `)?|\d+M(` + seconds + `)?|` + seconds + `)`
	grammar := regexp.MustCompile(`^P(\d+D(` + clock + `)?|` + clock + `)$`)

	f.Fuzz(func(t *testing.T, text string) {
		length, err := document.Duration(text).Value()
		wellFormed := err == nil || strings.HasSuffix(err.Error(), "292 years")
		if wellFormed != grammar.MatchString(text) {
			t.Fatalf("%q is %v, %v, which the grammar contradicts", text, length, err)
		}
		if err != nil {
			return
		}
		if again, err := document.DurationOf(length).Value(); err != nil || again != length {
			t.Fatalf("%q is %v, but comes back as %v, %v", text, length, again, err)
		}
	})
}
