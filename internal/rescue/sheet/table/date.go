package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// An Order says which comes first in 05/11/2026.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

const clockSyntax = `(\d{1,2})(?:[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]\.?m\.?|ص|م)?| ?([ap]\.?m\.?|ص|م))`

var (
	dated     = regexp.MustCompile(`^(.{6,}?)(?:t|,? +|,? at )` + clockSyntax + ` ?(z|utc|gmt|(?:utc|gmt)? ?[-+]\d\d?(?::?\d\d)?)?$`)
	dateParts = regexp.MustCompile(`^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{1,4}|\pL+)(?:st|nd|rd|th)?[-/., ]+(\d{1,2}|\pL+)(?:st|nd|rd|th)?[-/., ]+(\d{1,4})\.?$`)
	serial    = regexp.MustCompile(`^[3-6]\d{4}(\.\d+)?$`)
	compact   = regexp.MustCompile(`^(20\d\d)(\d\d)(\d\d)$`)
	months    = strings.Fields(`january february march april may june july august september october november december
		يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر`)
)

// Date returns a day as 2026-11-25, or "". A time beside it is dropped.
func (r *Row) Date(column string) string {
	day, _ := r.split(column)
	if date, ok := r.day(column, day); ok {
		return date.Format(time.DateOnly)
	}
	return ""
}

// Time reads a date with a time of day. It keeps the offset that is written, and
// otherwise takes the zone of the options.
func (r *Row) Time(column string) (_ time.Time, given bool) {
	if text := r.Text(column); text == "" {
		return time.Time{}, false
	} else if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, true
	}
	day, clock := r.split(column)
	date, ok := r.day(column, day)
	if !ok {
		return time.Time{}, false
	}
	since, ok := sinceMidnight(clock)
	if !ok {
		r.Fail(column, fmt.Sprintf("%.40q has no valid time of day", r.Text(column)), "write it like 2026-11-25 18:00")
		return time.Time{}, false
	}
	wall := date.Add(since)
	if offset := clock[5]; offset != "" {
		seconds, ok := offsetSeconds(offset)
		if !ok {
			r.Fail(column, fmt.Sprintf("%q is not an offset from UTC", offset), "write it like +02:00")
		}
		return inZone(wall, seconds), ok
	}
	return r.local(column, wall)
}

// split returns a cell's date, and the groups of its time if it has one.
func (r *Row) split(column string) (day string, clock []string) {
	text := strings.ToLower(Plain(r.Text(column)))
	if len(text) > 80 {
		return "?", nil
	}
	// A date cell that has lost its format shows the days since 1900.
	if serial.MatchString(text) {
		days, _ := strconv.ParseFloat(text, 64)
		if at, err := excelize.ExcelDateToTime(days, r.table.book != nil && r.table.book.from1904); err == nil {
			text = at.Round(time.Second).Format(time.DateTime)
		}
	}
	if len(text) > len(time.DateOnly) {
		if m := dated.FindStringSubmatch(text); m != nil {
			return m[1], m[2:]
		}
	}
	return text, nil
}

// day settles the order of day and month.
func (r *Row) day(column, text string) (time.Time, bool) {
	if text == "" {
		return time.Time{}, false
	}
	dmy, mdy := readings(text)
	order := r.table.options.Order
	if order == "" && !dmy.IsZero() && !mdy.IsZero() && !dmy.Equal(mdy) {
		if order = r.table.shownOrder(column); order == "" {
			const long = "2 January 2006"
			r.fail(Problem{
				Column: column, Message: fmt.Sprintf("%q could be %s or %s", r.Text(column), dmy.Format(long), mdy.Format(long)),
				Remedy: "give --" + OrderFlag + " dmy for day first, or --" + OrderFlag + " mdy for month first", Option: OrderFlag,
			})
			return time.Time{}, false
		}
	}
	date := dmy
	if order == MonthFirst || order == "" && dmy.IsZero() {
		date = mdy
	}
	switch {
	case dmy.IsZero() && mdy.IsZero():
		r.Fail(column, fmt.Sprintf("%.40q is not a date", r.Text(column)), "write it like 2026-11-25")
	case date.IsZero():
		r.fail(Problem{Column: column, Message: fmt.Sprintf("%q is not a date in the order %s", r.Text(column), order), Remedy: "correct the cell or --" + OrderFlag, Option: OrderFlag})
	}
	return date, !date.IsZero()
}

// shownOrder is the order of a column's dates that can be read in one way only, if they agree.
func (t *Table) shownOrder(column string) Order {
	if _, known := t.orders[column]; !known {
		t.orders[column] = agreed(t, func(row *Row, see func(Order)) {
			day, _ := row.split(column)
			switch dmy, mdy := readings(day); {
			case mdy.IsZero() && !dmy.IsZero():
				see(DayFirst)
			case dmy.IsZero() && !mdy.IsZero():
				see(MonthFirst)
			}
		})
	}
	return t.orders[column]
}

// readings returns what a date is in each order, or zero where it is none.
func readings(text string) (dmy, mdy time.Time) {
	if date, err := time.Parse(time.DateOnly, text); err == nil && date.Year() >= firstYear {
		return date, date
	}
	m := dateParts.FindStringSubmatch(text)
	if m == nil {
		if m = compact.FindStringSubmatch(text); m == nil {
			return dmy, mdy
		}
	}
	switch a, b, c := m[1], m[2], m[3]; {
	case len(a) == 4 && a[0] <= '9':
		dmy = dateOf(a, b, c)
	case a[0] > '9':
		dmy = dateOf(c, a, b)
	case b[0] > '9':
		dmy = dateOf(c, b, a)
	default:
		return dateOf(c, b, a), dateOf(c, a, b)
	}
	return dmy, dmy
}

// firstYear shuts out the 1899 and 1900 of a small number in a date cell.
const firstYear = 1970

func dateOf(year, month, day string) time.Time {
	if len(year) == 2 {
		year = "20" + year
	}
	y, m, d := digits(year), digits(month), digits(day)
	if len(month) >= 3 {
		m = slices.IndexFunc(months, func(name string) bool { return strings.HasPrefix(name, month) })%12 + 1
	}
	date := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if y < firstYear || int(date.Month()) != m || date.Day() != d {
		return time.Time{}
	}
	return date
}

// digits is 0 for what is no number.
func digits(text string) int { n, _ := strconv.Atoi(text); return n }

// sinceMidnight takes the groups of clockSyntax.
func sinceMidnight(clock []string) (time.Duration, bool) {
	if clock == nil {
		return 0, false
	}
	hour, minute, second := digits(clock[0]), digits(clock[1]), digits(clock[2])
	if half := cmp.Or(clock[3], clock[4]); half != "" {
		if hour < 1 || hour > 12 {
			return 0, false
		}
		if hour %= 12; half[0] == 'p' || half == "م" {
			hour += 12
		}
	}
	since := time.Duration(hour*3600+minute*60+second) * time.Second
	return since, minute < 60 && second < 60 && since <= 24*time.Hour
}

func offsetSeconds(offset string) (int, bool) {
	offset = strings.ReplaceAll(strings.TrimLeft(offset, "zutcgm "), ":", "")
	n := digits(offset)
	if len(offset) <= len("+02") {
		n *= 100
	}
	return n/100*3600 + n%100*60, max(n, -n) <= 1400 && max(n, -n)%100 < 60
}

// inZone gives a wall clock's reading, held as if in UTC, its offset.
func inZone(wall time.Time, seconds int) time.Time {
	return wall.Add(-time.Duration(seconds) * time.Second).In(time.FixedZone("", seconds))
}

// local refuses the hour that a change of the clocks skips or repeats.
func (r *Row) local(column string, wall time.Time) (time.Time, bool) {
	zone := r.table.options.Zone
	if zone == nil {
		r.fail(Problem{
			Column: column, Message: fmt.Sprintf("%q has no offset from UTC, and no time zone is set", r.Text(column)),
			Remedy: "give one, as in --" + ZoneFlag + " Africa/Cairo", Option: ZoneFlag,
		})
		return time.Time{}, false
	}
	var fits []time.Time
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		at := inZone(wall, offset)
		if _, actual := at.In(zone).Zone(); actual == offset && !slices.ContainsFunc(fits, at.Equal) {
			fits = append(fits, at)
		}
	}
	if len(fits) != 1 {
		r.Fail(column, fmt.Sprintf("the clocks change at %q in %s, which skips or repeats that time", r.Text(column), zone), "write the offset after it, like +02:00")
		return time.Time{}, false
	}
	return fits[0], true
}
