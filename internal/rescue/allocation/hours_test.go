package allocation_test

import (
	"fmt"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/cookwala/cookwala/internal/rescue/allocation"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestHoursAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"9-17":                  "[09:00-17:00] 0",
		"8.30 – 12; 14:00-18,":  "[08:30-12:00 14:00-18:00] 0",
		"22-2":                  "[22:00-02:00] 0",
		"0-24":                  "[00:00-24:00] 0",
		"9-5":                   "[9-5] 1",
		"9:00-5:00":             "[9:00-5:00] 1",
		"9-9, 25-26, 10-24:30":  "[9-9 25:00-26:00 10:00-24:30] 3",
		"mornings, 09:61-10:00": "[mornings 09:61-10:00] 2",
	} {
		need := dry("a", 1).Need
		need.Hours = allocation.SplitHours(text)
		if got := fmt.Sprint(need.Hours, len(need.Flaws(morning))); got != want {
			t.Errorf("%q gives the hours and flaws %s, want %s", text, got, want)
		}
	}
}

func TestOpeningHoursFollowTheWallClockIntoSummerTime(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	day := h.Window{From: "2027-03-28T00:00:00+01:00", To: "2027-03-28T23:00:00+02:00"}
	o, site := offer("x", 0, item(9, h.Ambient)), dry("a", 9)
	o.Window, site.Need.Window, site.Need.Hours, site.Need.Place = day, day, []string{"09:00-12:00"}, north(0)
	s := situation([]*h.Offer{o}, site)
	s.Now, s.Zone = when(day.From), berlin
	if got := allocation.Propose(s).Shares[0].PickupBy; got != "2027-03-28T11:50:00+02:00" {
		t.Errorf("the last pickup is at %s, want ten minutes before noon", got)
	}
}
