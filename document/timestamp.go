package document

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// A Timestamp is an instant as RFC 3339 writes it. It is kept as text, because
// a signature covers the spelling.
type Timestamp string

// timestampSyntax shuts out what time.Parse takes but RFC 3339 does not: a
// one-digit hour, a decimal comma, an offset of 24 hours or 60 minutes.
var timestampSyntax = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d))$`)

// Value returns the instant. It needs seconds and an offset, since a local time
// means different instants to different readers. Either case will do for T and
// Z, and a space may stand for the T.
func (t Timestamp) Value() (time.Time, error) {
	match := timestampSyntax.FindStringSubmatch(string(t))
	if match == nil {
		return time.Time{}, fmt.Errorf("%q is not a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z", clip(string(t)))
	}
	// With UTC as the location, the result does not depend on the machine's zone.
	instant, err := time.ParseInLocation(time.RFC3339, match[1]+"T"+strings.ToUpper(match[2]), time.UTC)
	if err != nil {
		return time.Time{}, fmt.Errorf("%q names a day or a time that does not exist", clip(string(t)))
	}
	return instant, nil
}

// TimestampOf writes t in UTC, cut to the millisecond.
func TimestampOf(t time.Time) Timestamp {
	return Timestamp(t.UTC().Format("2006-01-02T15:04:05.999Z07:00"))
}
