package table

import (
	"fmt"
	"regexp"
	"time"
	_ "time/tzdata" // Windows and small images have no zones of their own
)

var offsetSyntax = regexp.MustCompile(`^[-+]\d\d(:?\d\d)?$`)

// ParseOptions reads the values of the four flags. Any of them may be empty.
func ParseOptions(order, zone, mark, sheet string) (Options, error) {
	o := Options{Order: Order(order), Mark: Mark(mark), Sheet: sheet}
	switch {
	case order != "" && o.Order != DayFirst && o.Order != MonthFirst:
		return o, fmt.Errorf("--%s is dmy or mdy, not %.40q", OrderFlag, order)
	case mark != "" && o.Mark != Point && o.Mark != Comma:
		return o, fmt.Errorf("--%s is point or comma, not %.40q", MarkFlag, mark)
	case zone == "":
		return o, nil
	}
	if seconds, ok := offsetSeconds(zone); ok && offsetSyntax.MatchString(zone) {
		o.Zone = time.FixedZone(zone, seconds)
	} else if o.Zone, _ = time.LoadLocation(zone); o.Zone == nil {
		return o, fmt.Errorf("--%s %.60q is not a time zone such as Africa/Cairo, or an offset such as +02:00", ZoneFlag, zone)
	}
	return o, nil
}
