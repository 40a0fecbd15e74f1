package facet

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small images have no zones of their own
)

// A Clock is a time of day, from 00:00 to 24:00.
type Clock string

// MinutesADay is the length of a day on the wall clock.
const MinutesADay = 24 * 60

// ClockAt returns the time so many minutes after midnight.
func ClockAt(minute int) Clock { return Clock(fmt.Sprintf("%02d:%02d", minute/60, minute%60)) }

// Minute is how many minutes after midnight a valid time is.
func (c Clock) Minute() int {
	var hour, minute int
	_, _ = fmt.Sscanf(string(c), "%d:%d", &hour, &minute) // its form has been checked
	return hour*60 + minute
}

// On returns the time on a date, which may be one that the clocks change on.
func (c Clock) On(day time.Time) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, c.Minute(), 0, 0, day.Location())
}

// A Period comes back each day, or on some days. One that ends before it begins
// goes past midnight, and belongs to the day on which it begins.
type Period struct {
	From Clock `json:"from" is:"clock"`
	To   Clock `json:"to" is:"clock"`
	// Days is daily if left out. Weekends are Saturday and Sunday.
	Days string `json:"days,omitzero" enum:"daily,weekdays,weekends,monday,tuesday,wednesday,thursday,friday,saturday,sunday"`
}

// Minutes is the period's length. One that ends when it begins is a whole day.
func (p Period) Minutes() int {
	return (p.To.Minute()-p.From.Minute()+2*MinutesADay-1)%MinutesADay + 1
}

func (p Period) fallsOn(day time.Weekday) bool {
	switch weekend := day == time.Saturday || day == time.Sunday; p.Days {
	case "", "daily":
		return true
	case "weekdays":
		return !weekend
	case "weekends":
		return weekend
	}
	return strings.EqualFold(p.Days, day.String())
}

// Next returns the first time that the period comes round and has not ended, by
// the clock of after's location.
func (p Period) Next(after time.Time) (from, to time.Time) {
	for days := -1; ; days++ {
		day := time.Date(after.Year(), after.Month(), after.Day()+days, 12, 0, 0, 0, after.Location())
		from, to = p.From.On(day), ClockAt(p.From.Minute()+p.Minutes()).On(day)
		if to.After(after) && (p.fallsOn(day.Weekday()) || days > 7) {
			return from, to
		}
	}
}

// Meets reports whether any of the time from one instant to another is in the period.
func (p Period) Meets(from, to time.Time) bool {
	begins, _ := p.Next(from)
	return begins.Before(to) || !begins.After(from)
}

// ParseTimeZone reads the one of a context. With no name, it is nil.
func ParseTimeZone(name string) (*time.Location, *Flaw) {
	if name == "" {
		return nil, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, flaw("/x-hub-time-zone", "there is no time zone %.64q", name).advise("give a name such as Africa/Cairo")
	}
	return zone, nil
}
