package document_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
)

func TestReadableTimestamps(t *testing.T) {
	for text, want := range map[document.Timestamp]document.Timestamp{
		"2028-02-29T10:00:00Z":        "2028-02-29T10:00:00Z",
		"2026-03-01t10:00:00.50z":     "2026-03-01T10:00:00.5Z",
		"2026-03-01 01:30:00+05:30":   "2026-02-28T20:00:00Z",
		"2026-03-01T10:00:00.123999Z": "2026-03-01T10:00:00.123Z",
	} {
		if got, err := text.Value(); err != nil || document.TimestampOf(got) != want {
			t.Errorf("%s is %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestUnreadableTimestamps(t *testing.T) {
	for _, text := range []document.Timestamp{
		"", "soon", "2026-03-01", "2026-03-01T10:00Z", "2026-03-01T10:00:00", "2026-03-01T1:00:00Z",
		"2026-03-01T10:00:00,5Z", "2026-03-01T10:00:00+0200", "2026-03-01T10:00:00+24:00",
		"2026-03-01T10:00:00+01:60", "2026-02-29T10:00:00Z", "2026-03-01T24:00:00Z", "2026-03-01T10:00:00Z\n",
		"2016-12-31T23:59:60Z",
	} {
		if got, err := text.Value(); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func FuzzTimestamp(f *testing.F) {
	for _, text := range []string{
		"2026-03-01 01:30:00.123456+05:30", "2028-02-29t10:00:00z", "2026-03-01T10:00:00-00:00",
		"0000-01-01T00:00:00+23:59", "9999-12-31T23:59:59.9999999999Z", "2016-12-31T23:59:60Z",
		"2026-02-29T10:00:00Z", "2026-03-01T10:00:00", "2026-03-01T1:00:00,5Z",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		instant, err := document.Timestamp(text).Value()
		if year := instant.UTC().Year(); err != nil || year < 0 || year > 9999 {
			return // an offset can carry an instant out of the four-digit years
		}
		again, err := document.TimestampOf(instant).Value()
		if err != nil || !again.Equal(instant.Truncate(time.Millisecond)) {
			t.Fatalf("%q is %v, but comes back as %v, %v", text, instant, again, err)
		}
	})
}
