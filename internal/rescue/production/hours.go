package production

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

// A week has the days on which some hours hold, by time.Weekday.
type week [7]bool

var dayWords = strings.NewReplacer("every day", "sun-sat", "everyday", "sun-sat", "daily", "sun-sat", "weekdays", "mon-fri", "weekends", "sat-sun",
	" to ", "-", " - ", "-", "–", "-", " and ", ",")

// readDays reads "daily", "weekdays", "Mon-Fri" or "sat, sun".
func readDays(text string) (days week, ok bool) {
	parts := strings.FieldsFunc(dayWords.Replace(strings.ToLower(text)), func(r rune) bool { return strings.ContainsRune(", ;/", r) })
	for _, part := range parts {
		first, last, isRange := strings.Cut(part, "-")
		if !isRange {
			last = first
		}
		from, to := weekday(first), weekday(last)
		if from < 0 || to < 0 {
			return days, false
		}
		for days[from] = true; from != to; days[from] = true {
			from = (from + 1) % 7
		}
	}
	return days, len(parts) > 0
}

func weekday(word string) int {
	return slices.IndexFunc([]string{"sundays", "mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays"},
		func(name string) bool { return len(word) >= 2 && strings.HasPrefix(name, word) })
}

// opening returns whether a kitchen is open in the minute that begins at a time,
// by that time's own clock. Days that cannot be read count as every day, and
// come back so that the plan can say so.
func opening(hours []fleet.Hours) (open func(time.Time) bool, unread []string) {
	days := make([]week, len(hours))
	for i, h := range hours {
		var ok bool
		if days[i], ok = readDays(h.Days); !ok {
			days[i], unread = week{true, true, true, true, true, true, true}, append(unread, h.Days)
		}
	}
	return func(t time.Time) bool {
		clock, today := t.Format("15:04"), t.Weekday()
		for i, h := range hours {
			overnight := h.To <= h.From
			if days[i][today] && h.From <= clock && (clock < h.To || overnight) || overnight && days[i][(today+6)%7] && clock < h.To {
				return true
			}
		}
		return len(hours) == 0
	}, unread
}
