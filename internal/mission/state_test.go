package mission

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestTableEqualsThePublishedOne(t *testing.T) {
	var table struct {
		Transitions []struct {
			From, To     State
			AllowedRoles []Role
		}
	}
	data := standardtest.Read(t, "profiles", "mission", "transitions.json")
	if err := json.Unmarshal(data, &table, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	type move struct {
		from, to State
		by       Role
	}
	published := map[move]bool{}
	for _, row := range table.Transitions {
		for _, role := range row.AllowedRoles {
			published[move{row.From, row.To, role}] = true
		}
	}

	states := []State{Draft, "unknown"}
	for state := range entrances {
		states = append(states, state)
	}
	for _, from := range states {
		for _, to := range states {
			for _, by := range append([]Role{"provider", ""}, anyRole...) {
				m := move{from, to, by}
				if got := from.CanMoveTo(to, by); got != published[m] {
					t.Errorf("%+v: allowed is %v", m, got)
				}
				delete(published, m)
			}
		}
	}
	if len(published) > 0 {
		t.Errorf("these name a state or role that we lack: %v", published)
	}
}
