package mcp_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/mcp/scratch"
)

func TestAMissionIsAskedForAndPolled(t *testing.T) {
	a, home := atHome(t, scratch.Config{})
	const dinner = "dinner for 2 tomorrow at 19:30"
	a.expect("open_mission", object{"wish": dinner + ", under 16 USD"}, "over_cap")
	a.expect("open_mission", object{"wish": dinner, "idempotency_key": "dinner"}, `"unclear"`, `"field":"budget"`)
	whole := object{"wish": dinner, "idempotency_key": "dinner", "replies": []object{{"field": "budget", "answer": "15 USD"}}}
	id := a.call("open_mission", whole)["id"].(string)
	a.expect("open_mission", whole, id)
	a.expect("get_mission", object{"request_id": id}, "awaiting_approval")
	check(t, home.AsAdult(t.Context(), "POST", "/cookwala/household/mission-requests/"+id+"/approve", nil, nil))
	a.expect("get_mission", object{"request_id": id}, `"opened","mission":{"state":`)
	a.expect("get_mission", object{"request_id": "request-0"}, "no such request")
}
