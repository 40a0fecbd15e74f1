package production

import (
	"time"

	"github.com/cookwala/cookwala/document"
)

// ReadTime reads a timestamp, a date and time on now's clock, or a time of day.
// That is the next such time after now.
func ReadTime(text string, now time.Time) (time.Time, error) {
	if t, err := document.Timestamp(text).Value(); err == nil {
		return t, nil
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02 15:04", "2006-01-02T15:04Z07:00"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	clock, err := time.Parse("15:04", text)
	if err != nil {
		return clock, invalid("%.40q is no time; write 13:00, 2026-11-03T13:00 or 2026-11-03T13:00:00+02:00", text)
	}
	on := func(day int) time.Time {
		return time.Date(now.Year(), now.Month(), day, clock.Hour(), clock.Minute(), 0, 0, now.Location())
	}
	if t := on(now.Day()); t.After(now) {
		return t, nil
	}
	return on(now.Day() + 1), nil
}
