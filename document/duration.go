package document

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Duration is a length of time as ISO 8601 writes it, in days, hours, minutes
// and seconds: "PT1H30M". Only the seconds may have a fraction. It is kept as
// text, so that a document is written back as it was read.
type Duration string

const day = 24 * time.Hour

var (
	durationSyntax = regexp.MustCompile(`^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.(\d+))?S)?)?$`)

	// durationUnits gives the unit of each group in durationSyntax.
	durationUnits = [...]time.Duration{day, time.Hour, time.Minute, time.Second, time.Nanosecond}
)

// Value returns the length of d, dropping anything finer than a nanosecond. An
// empty Duration is an error, not zero.
func (d Duration) Value() (time.Duration, error) {
	match := durationSyntax.FindStringSubmatch(string(d))
	if match == nil || d == "P" || strings.HasSuffix(string(d), "T") {
		return 0, fmt.Errorf("%q is not a duration such as PT90S, PT1H30M or P2D", clip(string(d)))
	}
	parts := match[1:]
	parts[4] = (parts[4] + "000000000")[:9]

	const longest = time.Duration(1<<63 - 1)
	var total time.Duration
	for i, digits := range parts {
		if digits == "" {
			continue
		}
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil || time.Duration(n) > (longest-total)/durationUnits[i] {
			return 0, fmt.Errorf("duration %q is longer than the limit of 292 years", clip(string(d)))
		}
		total += time.Duration(n) * durationUnits[i]
	}
	return total, nil
}

// DurationOf writes d exactly. The format has no sign, so less than zero is "PT0S".
func DurationOf(d time.Duration) Duration {
	if d <= 0 {
		return "PT0S"
	}
	part := func(n int64, unit string) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10) + unit
	}
	clock := part(int64(d%day/time.Hour), "H") + part(int64(d%time.Hour/time.Minute), "M")
	if rest := d % time.Minute; rest > 0 {
		seconds := fmt.Sprintf("%d.%09d", rest/time.Second, rest%time.Second)
		clock += strings.TrimSuffix(strings.TrimRight(seconds, "0"), ".") + "S"
	}
	if clock != "" {
		clock = "T" + clock
	}
	return Duration("P" + part(int64(d/day), "D") + clock)
}
