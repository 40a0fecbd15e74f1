package console_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/access"
)

func TestAutonomyPage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	adult := s.pairedAs(access.Cook, access.Adult)
	s.pairedAs(access.Cook, access.Child).get("/autonomy").is(403)
	s.get("/missions").hasLink("/autonomy", true)
	s.must(s.hub.Autonomy.Lower(s.Context(), s.hub.Levels().Devices[0], "soup", "smoke.fire"))
	s.get("/autonomy", "Accept-Language: ar").says("حادث سلامة").lacks("safety incident")
	s.pairedAs(access.Viewer, access.Adult).get("/autonomy").says("It was lowered").lacks("Restore its level", "Set the cap")
	adult.get("/autonomy").says("smoke.fire").lacks("CA3").press("Restore its level").is(200).lacks("It was lowered").press("Set the cap", "level=CA0").is(200)
	adult.post("/autonomy/cap", "level=CA2").is(403)
	if got := s.hub.Levels().Devices[0].Level; got != "CA0" {
		t.Errorf("the device is at %s", got)
	}
}
