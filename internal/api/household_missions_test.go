package api_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

func TestMissionRoutes(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	withFamily(t, func(f family) {
		u := into[wish.Understanding](f.call("POST /missions/understand", object{"text": "dinner for 2 tomorrow at 19:30, under 9 EUR"}).is(200))
		if all := into[[]holder.Summary](f.call("GET /missions", nil).is(200)); len(u.Gaps)+len(all) > 0 {
			f.Errorf("understanding left %v and stored %v", u.Gaps, all)
		}
		f.call("POST /missions", object{"wish": object{"servings": 2}}).problem(400, "invalid-request")
		begin := func() string {
			r := f.do("POST /cookwala/household/missions", holder.Request{Wish: u.Wish}, "Idempotency-Key: tuesday's dinner", "Authorization: Bearer "+f.secret)
			return into[api.MissionStatus](r.is(201)).Mission.ID
		}
		id := begin()
		if begin() != id {
			f.Error("one key began two Missions")
		}
		one := " /missions/" + id
		if m := into[api.MissionStatus](f.call("POST"+one+"/advance", nil).is(200)).Mission; m.State != mission.Failed {
			f.Errorf("with an empty pantry and no grocer it is %s", m.State)
		}
		f.call("GET"+one+"/log?payloads=no", nil).problem(400, "invalid-request")

		propose := func(log, actor string) reply {
			p, err := ledger.Propose(f.hub.Missions.Signer, log, mission.Entry("", mission.EventProgress, mission.Payload{}))
			f.must(err)
			p.Actor = actor
			return f.do("POST /cookwala/household/missions/"+id+"/proposals", p, f.token(access.Agent, "agent:a"))
		}
		propose("mission-other", "agent:a").problem(400, "invalid-request")
		propose(id, "agent:b").problem(403, "forbidden")
		propose(id, mission.Person("operator")).problem(403, "forbidden")
		propose(id, "agent:a").problem(409, "conflict")

		f.call("DELETE"+one, nil).is(204)
		f.call("GET"+one, nil).is(410)
		if b := into[ledger.Bundle](f.call("GET"+one+"/log", nil).is(200)); len(b.Events) == 0 || len(b.Payloads) > 0 {
			f.Errorf("after erasure there are %d events and %d payloads", len(b.Events), len(b.Payloads))
		}
	})
}
