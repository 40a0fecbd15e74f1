package fleet_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/mission/fleet"
)

func at(seconds int) time.Time { return time.Unix(int64(1e9+seconds), 0) }

func TestALeaseKeepsATaskToOneHolder(t *testing.T) {
	var l fleet.Lease
	claim := func(who string, now int, want error, fence int) {
		t.Helper()
		if err := l.Claim(who, at(now), time.Minute); !errors.Is(err, want) || l.Fence != fence {
			t.Fatalf("%s claims at %d s: %v, and %+v", who, now, err, l)
		}
	}
	check := func(who string, fence, now int, want error) {
		t.Helper()
		if err := l.Check(who, fence, at(now)); !errors.Is(err, want) {
			t.Fatalf("%s under fence %d at %d s: %v", who, fence, now, err)
		}
	}
	check("", 0, 0, fleet.ErrLost)
	claim("a", 0, nil, 1)
	claim("b", 59, fleet.ErrHeld, 1)
	check("b", 1, 59, fleet.ErrLost)
	claim("a", 59, nil, 1) // a renewal keeps the fence
	check("a", 1, 118, nil)
	check("a", 1, 119, fleet.ErrLost)
	claim("b", 119, nil, 2)
	check("a", 1, 120, fleet.ErrLost)
	l.Release()
	check("b", 2, 120, fleet.ErrLost)
	claim("a", 120, nil, 3)
	check("a", 1, 121, fleet.ErrLost) // its own word from before
	claim("a", 180, nil, 4)           // too late to be a renewal
	check("a", 3, 181, fleet.ErrLost)
}

func TestWhatMovesARobot(t *testing.T) {
	response := func(skill, charge, load, urgency float64, waited time.Duration) float64 {
		r := fleet.Robot{Skills: map[string]float64{"wash": skill}, Charge: charge, Load: load}
		return r.Response(fleet.Opening{Kind: "wash", Urgency: urgency, Waited: waited})
	}
	usual := response(0.8, 1, 0, 0.25, 0)
	if math.Abs(usual-0.5) > 1e-9 {
		t.Errorf("a stimulus at the threshold gives %g", usual)
	}
	for name, holds := range map[string]bool{
		"skill raises it":          response(1, 1, 0, 0.25, 0) > usual,
		"urgency raises it":        response(0.8, 1, 0, 0.5, 0) > usual,
		"a low battery lowers it":  response(0.8, 0.5, 0, 0.25, 0) < usual,
		"load lowers it":           response(0.8, 1, 0.5, 0.25, 0) < usual,
		"no skill gives none":      response(0, 1, 0, 1, time.Hour) == 0,
		"the reserve is not spent": response(1, 0, 0, 1, time.Hour) == 0,
		"nothing waits for ever":   response(0.4, 0.2, 1, 0, time.Hour) > 0.9,
	} {
		if !holds {
			t.Errorf("it is not so that %s", name)
		}
	}
}

func TestABidIsForWhatMovesARobotMost(t *testing.T) {
	r := fleet.Robot{Skills: map[string]float64{"wash": 1, "chop": 0.5}, Charge: 1}
	open := []fleet.Opening{{Kind: "plate", Urgency: 1}, {Kind: "chop", Urgency: 0.5}, {Kind: "wash", Urgency: 0.4}}
	for _, c := range []struct {
		open   []fleet.Opening
		chance float64
		want   int
	}{{open, 0, 2}, {open, 0.79, 2}, {open, 0.81, -1}, {open[:2], 0.5, 1}, {open[:1], 0, -1}, {nil, 0, -1}} {
		if got := r.Bid(c.open, c.chance); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
