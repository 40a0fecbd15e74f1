package console_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// leave files three closed Missions of which a share was left.
func (s *site) leave(pct int) {
	for range 3 {
		s.pass(time.Second)
		id, at := fmt.Sprint("mission-", s.hub.Now().Unix()), s.hub.Now().Format(time.RFC3339Nano)
		s.must(s.hub.Vault.Apply(s.Context(), vault.Record{Kind: "mission", ID: id, Data: fmt.Appendf(nil,
			`{"id": %q, "ending": {"summary": {"id": %[1]q, "state": "closed"}, "meal": {"mission": %[1]q, "at": %q, "recipe": "soup", "name": {"en": "Soup"}, "percent": 100, "leftPct": %d}}}`, id, at, pct)}))
	}
}

func TestPortionsOnTheMissionsPage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	s.leave(0)
	s.get("/missions").says("Larger portions?", "110%").press("Leave them as they are").is(200).lacks("portions?", "The hub cooks")
	s.leave(30)
	all, err := s.hub.Missions.Portions()
	s.must(err)
	s.pairedAs(access.Cook, access.Child).post("/missions/portions", "id="+all.Proposals[0].ID, "choice=accept").is(403)
	s.pairedAs(access.Viewer, access.Adult).post("/missions/portions", "id="+all.Proposals[0].ID, "choice=accept").is(403)
	s.get("/missions").says("Smaller portions?", "30% was left").press("Change the portions").says("The hub cooks 75%").
		press("Undo this change").is(200).lacks("portions?", "The hub cooks")
}
