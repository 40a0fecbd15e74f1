package wish

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook/wording"
)

// when is what has been said of the time. Each part is empty if it was not, and
// unclear if it was said in two ways.
type when struct {
	// day is a date, a weekday or a number of days from today.
	day string
	// clock is such as "7:30", or "07:30" if it is plainly of 24 hours.
	clock string
	// half is "am" or "pm".
	half string
	// shift is added to the clock, as in "a quarter to".
	shift time.Duration
	// in is counted from now.
	in time.Duration
}

const unclear = "?"

func say(part *string, value string) {
	if *part != "" && value != "" && *part != value {
		value = unclear
	}
	*part = cmp.Or(value, *part)
}

var (
	datePattern  = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	clockPattern = regexp.MustCompile(`^(\d\d?)[:.](\d\d)$`)
)

func (r *reader) time(i int) int {
	for _, rule := range []func(int) int{r.day, r.clock, r.span} {
		if next := rule(i); next > i {
			return r.note(FieldServeAt, i, next)
		}
	}
	return i
}

func (r *reader) day(i int) int {
	if half, next := r.find(tonight, i); next > i {
		say(&r.when.day, "0")
		say(&r.when.half, half)
		return next
	}
	if half, next := r.find(halves, i); next > i {
		say(&r.when.half, half)
		return next
	}
	if datePattern.MatchString(r.key(i)) {
		say(&r.when.day, r.key(i))
		return i + 1
	}
	which, from := r.find(thisOrNext, i)
	day, next := r.find(days, from)
	switch {
	case next == from:
		return i
	case which == "next": // people differ on which Friday that is
		day = unclear
	case r.key(from) == "غدا" && r.mentions(meals): // with no marks it is lunch too
		day = "1"
	case r.key(from) == "غدا" && (r.key(next) != "غدا" && r.has(next, days) || r.when.day != ""):
		r.meals = with(r.meals, "lunch")
		return next
	}
	say(&r.when.day, day)
	return next
}

func (s sentence) mentions(p phrases) bool {
	for i := range s.tokens {
		if s.has(i, p) {
			return true
		}
	}
	return false
}

func (r *reader) clock(i int) int {
	if next := r.skip(noon, i); next > i {
		say(&r.when.clock, "12:00")
		say(&r.when.half, "pm")
		return next
	}
	led := r.skip(beforeHour, i)
	from := led
	if bound, next := r.find(bounds, i); bound == FieldAim && led == i {
		from = next // "around 7pm"
	}
	before, at := r.find(fractionsBefore, from)
	hour, end := r.number(at)
	clock := strconv.Itoa(hour) + ":00"
	if parts := clockPattern.FindStringSubmatch(r.key(at)); parts != nil {
		clock, end = parts[1]+":"+parts[2], at+1
	}
	if end == at {
		return i
	}
	figure := end
	after, end := r.find(fractionsAfter, r.skip(oClock, end))
	half, end := r.find(meridiems, end)
	plain := led > i || at > from || end > figure || strings.Contains(r.key(at), ":") || r.has(end, halves) && r.key(max(i, 1)-1) != "for" ||
		r.when.day != "" && i > 0 && r.unread == i && r.has(i-1, days, tonight)
	if !plain || half == "" && (!r.closes(end) || r.has(end, currencies, diners)) {
		return i
	}
	minutes, _ := strconv.Atoi(cmp.Or(before, after)) // with no fraction it is 0
	r.when.shift = time.Duration(minutes) * time.Minute
	say(&r.when.clock, clock)
	say(&r.when.half, half)
	return end
}

// span reads "in 2 hours".
func (r *reader) span(i int) int {
	from := r.skip(beforeSpan, i)
	if from == i {
		return i
	}
	for end := min(from+longestPhrase, len(r.tokens)); end > from; end-- {
		if !r.has(end-1, spanUnits) {
			continue
		}
		words := r.words(from, end)
		if spans := wording.Durations(words); len(spans) == 1 && spans[0].Min == spans[0].Max && spans[0].Min > 0 && keysOf(tokenize(spans[0].Text)) == keysOf(tokenize(words)) {
			if r.when.in != 0 {
				r.when.day = unclear
			}
			r.when.in = spans[0].Min
			return end
		}
	}
	return i
}

// mealHours are the first and last hour at which each meal is taken to be meant.
var mealHours = map[string][2]int{"breakfast": {4, 11}, "lunch": {11, 17}, "dinner": {16, 23}}

// justMissed is how long after a time of day it may be today's that is meant.
const justMissed = 3 * time.Hour

var errUnclearTime = errors.New(`serveAt: the day or the time is not clear; give both, such as "today 19:30" or "friday 7pm"`)

func (w when) resolve(meal string, now time.Time) (time.Time, error) {
	if w.in != 0 {
		if w.clock != "" || w.day != "" && w.day != "0" {
			return time.Time{}, errUnclearTime
		}
		at := now.Add(w.in).Truncate(time.Second)
		return at, checkTime(at, now)
	}
	hour, minute, ok := w.timeOfDay(meal)
	if !ok {
		return time.Time{}, errUnclearTime
	}
	on := func(day time.Time, later int) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day()+later, hour, minute, 0, 0, now.Location())
	}
	var at time.Time
	if date, err := time.Parse(time.DateOnly, w.day); err == nil {
		at = on(date, 0)
	} else if later, err := strconv.Atoi(w.day); err == nil {
		at = on(now, later)
	} else {
		for later := 7; later >= 0; later-- {
			if t := on(now, later); now.Sub(t) < justMissed && (w.day == "" || w.day == t.Weekday().String()) {
				at = t
			}
		}
	}
	if at.IsZero() || at.Hour() != hour { // the clocks may skip an hour
		return time.Time{}, errUnclearTime
	}
	at = at.Add(w.shift)
	return at, checkTime(at, now)
}

func (w when) timeOfDay(meal string) (hour, minute int, ok bool) {
	t, err := time.Parse("15:04", w.clock)
	hour, minute = t.Hour(), t.Minute()
	switch {
	case err != nil || w.half == unclear:
		return 0, 0, false
	case hour > 12 || hour == 0:
		return hour, minute, w.half == "" || (w.half == "pm") == (hour > 12)
	case w.half == "am":
		return hour, minute, hour != 12 // which day's midnight?
	case w.half == "pm":
		return hour%12 + 12, minute, hour != 12 || meal != "dinner"
	}
	hours, named := mealHours[meal]
	if w.clock[0] == '0' {
		return hour, minute, !named || hours[0] <= hour
	}
	for _, h := range []int{hour % 12, hour%12 + 12} {
		if named && hours[0] <= h && h <= hours[1] {
			return h, minute, true
		}
	}
	return 0, 0, false
}

// over returns the time as a reply amends it.
func (w when) over(earlier when) when {
	if w.in != 0 {
		return w
	}
	w.day = cmp.Or(w.day, earlier.day)
	if w.clock == "" {
		w.clock, w.shift = earlier.clock, earlier.shift
	}
	if t, err := time.Parse("15:04", w.clock); err == nil && t.Hour() <= 12 && (w.clock[0] != '0' || w.clock == earlier.clock) {
		w.half = cmp.Or(w.half, earlier.half)
	}
	return w
}
