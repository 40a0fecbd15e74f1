package cli

import (
	"testing"
	"time"
)

func TestNowFlag(t *testing.T) {
	var now nowFlag
	if now.Time().IsZero() || now.String() != "" {
		t.Errorf("unset, it is %v (%q), want the clock and no default to show", now.Time(), now.String())
	}
	if err := now.Set("2026-10-04"); err == nil {
		t.Error("a date without a time was accepted")
	}
	if err := now.Set("2026-10-04T12:00:00+02:00"); err != nil {
		t.Fatal(err)
	}
	if want := time.Date(2026, 10, 4, 10, 0, 0, 0, time.UTC); !now.Time().Equal(want) {
		t.Errorf("Time() = %v, want %v", now.Time(), want)
	}
}

func TestFloatFlagTakesOnlyFiniteDecimals(t *testing.T) {
	var f floatFlag
	if err := f.Set("-2.5e1"); err != nil || f != -25 {
		t.Errorf("Set(-2.5e1) gave %v, %v", f, err)
	}
	for _, s := range []string{"", "NaN", "inf", "-Infinity", "1e999", "0x1p4", "1,5"} {
		if err := f.Set(s); err == nil {
			t.Errorf("Set(%q) gave %v, want an error", s, f)
		}
	}
}
