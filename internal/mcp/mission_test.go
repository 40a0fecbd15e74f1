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
	a.expect("open_mission", object{"wish": dinner + ", under 9 USD, zork blap", "replies": []object{{"field": "words", "words": "zork blap", "answer": "skip"}}}, "cannot skip")
	whole := object{"wish": dinner, "idempotency_key": "dinner", "replies": []object{{"field": "budget", "answer": "15 USD"}}}
	id := a.call("open_mission", whole)["id"].(string)
	a.expect("open_mission", whole, id)
	a.expect("get_mission", object{"request_id": id}, "awaiting_approval")
	check(t, home.AsAdult(t.Context(), "POST", "/cookwala/household/mission-requests/"+id+"/approve", nil, nil))
	a.expect("get_mission", object{"request_id": id}, `"opened","mission":{"state":`)
	a.expect("get_mission", object{"request_id": "request-0"}, "no such request")
}

func TestAMissionFindsADishOnlyInAStockedHome(t *testing.T) {
	for stocked, want := range map[bool]string{true: "the hub does the rest", false: "ended with no meal"} {
		a, home := atHome(t, scratch.Config{Stocked: stocked})
		id := a.call("open_mission", object{"wish": "dinner for 4 tomorrow at 19:30, under 15 USD"})["id"].(string)
		check(t, home.AsAdult(t.Context(), "POST", "/cookwala/household/mission-requests/"+id+"/approve", nil, nil))
		missions, err := home.Hub.Missions.List()
		check(t, err)
		_, err = home.Hub.Missions.Advance(t.Context(), missions[0].ID)
		check(t, err)
		a.expect("get_mission", object{"request_id": id}, want)
		a.expect("place_order", firstQuote(a), `"state":"placed"`)
	}
}
