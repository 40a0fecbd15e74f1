package rescue

import (
	"cmp"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Period reads the ends of a posting as people give them. A date is all of that
// day in the program's zone. No start is today, and no end is the start's day.
func (v *View) Period(from, to string) (w humanitarian.Window, err error) {
	start, _, err := v.moment(cmp.Or(from, v.Today()))
	if err != nil {
		return w, err
	}
	end, wholeDay, err := v.moment(cmp.Or(to, start.Format(time.DateOnly)))
	if wholeDay {
		end = end.AddDate(0, 0, 1)
	}
	return humanitarian.Window{From: v.Stamp(start), To: v.Stamp(end)}, err
}

// Shifts returns the windows that some hours make on each of some days, or today.
func (v *View) Shifts(days, hours []string) (windows []humanitarian.Window, _ error) {
	if len(days) == 0 {
		days = []string{v.Today()}
	}
	for _, text := range days {
		day, _, err := v.moment(cmp.Or(text, v.Today()))
		if err != nil {
			return nil, err
		}
		for _, h := range hours {
			w, ok := allocation.Shift(day, h)
			if !ok {
				return nil, Errorf(Invalid, "%.40q is not hours: write them by the 24-hour clock, such as 09:00-13:00", h).At("windows")
			}
			windows = append(windows, w)
		}
	}
	return windows, nil
}

func (v *View) moment(text string) (t time.Time, wholeDay bool, _ error) {
	zone := v.Now.Location()
	if t, err := document.Timestamp(text).Value(); err == nil {
		return t.In(zone), false, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, "T", " ", 1), zone); err == nil {
			return t, layout == time.DateOnly, nil
		}
	}
	return t, false, Errorf(Invalid, "%.40q is not a day such as 2026-11-25, or a time such as 2026-11-25T09:00", text)
}
