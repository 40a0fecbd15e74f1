package allocation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A minute is an instant, counted from 1970, or a length of time.
type minute int64

func minuteBefore(t time.Time) minute { return minute(t.Unix() / 60) }
func minuteAfter(t time.Time) minute  { return minuteBefore(t.Add(time.Minute - 1)) }

func (m minute) in(zone *time.Location) time.Time { return time.Unix(int64(m)*60, 0).In(zone) }

func (m minute) stamp(zone *time.Location) document.Timestamp {
	return document.Timestamp(m.in(zone).Format(time.RFC3339))
}

// A span includes both its ends.
type span struct{ from, to minute }

// instant reads a timestamp that was checked when it was stored.
func instant(t document.Timestamp) time.Time {
	v, _ := t.Value()
	return v
}

// spanOf returns the whole minutes of a window from now on.
func spanOf(w humanitarian.Window, now minute) span {
	return span{max(now, minuteAfter(instant(w.From))), minuteBefore(instant(w.To))}
}

// Overlap reports whether two windows have more than an instant in common.
func Overlap(a, b humanitarian.Window) bool {
	return instant(a.From).Before(instant(b.To)) && instant(b.From).Before(instant(a.To))
}

// Without returns what is left of some windows when one is taken out of them.
func Without(windows []humanitarian.Window, busy humanitarian.Window) []humanitarian.Window {
	var left []humanitarian.Window
	for _, w := range windows {
		if !Overlap(w, busy) {
			left = append(left, w)
			continue
		}
		if instant(w.From).Before(instant(busy.From)) {
			left = append(left, humanitarian.Window{From: w.From, To: busy.From})
		}
		if instant(busy.To).Before(instant(w.To)) {
			left = append(left, humanitarian.Window{From: busy.To, To: w.To})
		}
	}
	return left
}

var hoursSyntax = regexp.MustCompile(`^([01]\d|2[0-3]):([0-5]\d)-([01]\d|2[0-4]):([0-5]\d)$`)

// readHours gives minutes from midnight. Hours that end before they start run into the next day.
func readHours(text string) (span, bool) {
	const day = 24 * 60
	match := hoursSyntax.FindStringSubmatch(text)
	if match == nil {
		return span{}, false
	}
	number := func(i int) minute {
		n, _ := strconv.Atoi(match[i])
		return minute(n)
	}
	s := span{number(1)*60 + number(2), number(3)*60 + number(4)}
	if s.to > day || s.to == s.from {
		return span{}, false
	}
	if s.to < s.from {
		s.to += day
	}
	return s, true
}

// Shift returns the window that hours such as "09:00-13:00" make on the day of a time.
func Shift(day time.Time, hours string) (humanitarian.Window, bool) {
	h, ok := readHours(hours)
	at := func(m minute) document.Timestamp {
		return minuteBefore(time.Date(day.Year(), day.Month(), day.Day(), 0, int(m), 0, 0, day.Location())).stamp(day.Location())
	}
	return humanitarian.Window{From: at(h.from), To: at(h.to)}, ok
}

var looseHours = regexp.MustCompile(`^(\d\d?)(?:[:.](\d\d))?\s*[-–—]\s*(\d\d?)(?:[:.](\d\d))?$`)

// SplitHours respells a list such as "9-12, 14:30 – 17:00" as a need has it. What
// it cannot read is left as it is, for Flaws to name. So is "9-5", which is more
// likely an office's day than a night of twenty hours.
func SplitHours(text string) (hours []string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;،\n", r) }) {
		part = strings.TrimSpace(part)
		if m := looseHours.FindStringSubmatch(part); m != nil {
			from, to := fmt.Sprintf("%02s:%s", m[1], cmp.Or(m[2], "00")), fmt.Sprintf("%02s:%s", m[3], cmp.Or(m[4], "00"))
			if from < to || from > "13" {
				part = from + "-" + to
			}
		}
		if part != "" {
			hours = append(hours, part)
		}
	}
	return hours
}

// openings lists, in order and apart, when a site can take food in from now to the end of its need.
func (n *Need) openings(now minute, zone *time.Location) []span {
	period := spanOf(n.Window, now)
	year, month, first := period.from.in(zone).Date()
	var hours, all []span
	for _, text := range n.Hours {
		if h, ok := readHours(text); ok {
			hours = append(hours, h)
		}
	}
	// By the wall clock, so that a change to summer time moves nothing.
	at := func(day int, m minute) time.Time { return time.Date(year, month, day, 0, int(m), 0, 0, zone) }
	for day := first - 1; minuteBefore(at(day, 0)) <= period.to; day++ {
		if len(n.Days) > 0 && !slices.Contains(n.Days, Day("").Values()[at(day, 12*60).Weekday()]) {
			continue
		}
		for _, h := range hours {
			if s := (span{max(period.from, minuteBefore(at(day, h.from))), min(period.to, minuteBefore(at(day, h.to)))}); s.from < s.to {
				all = append(all, s)
			}
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var joined []span
	for _, s := range all {
		if last := len(joined) - 1; last >= 0 && s.from <= joined[last].to {
			joined[last].to = max(joined[last].to, s.to)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// Reachable reports whether the site will still open in the need's period, in the zone of now.
func (n *Need) Reachable(now time.Time) bool {
	return len(n.openings(minuteAfter(now), now.Location())) > 0
}

// nextOpening returns the first opening that has not ended at t.
func nextOpening(openings []span, t minute) (span, bool) {
	for _, s := range openings {
		if s.to >= t {
			return s, true
		}
	}
	return span{}, false
}
