package console

import (
	"cmp"
	"html/template"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbench"
	drawing "github.com/cookwala/cookwala/internal/cookbench/page"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// mostReplays is how many evenings are played at once. Each takes a core, and the hub may be cooking.
const mostReplays = 2

func (c *Console) cookbenchPages() []page {
	return []page{
		{pattern: "GET /cookbench", who: viewers, serve: func(v *visit) error { return v.show("cookbench", v.T("CookBench"), cookbench.Bundled()) }},
		{pattern: "GET /cookbench/{name}", who: viewers, serve: c.replayEvening},
	}
}

type eveningReplay struct {
	*cookbench.Scenario
	// Seed is as it was typed. With Wrong, which says what is wrong with it, nothing is played.
	Seed, Wrong string
	Recovery    bool
	Result      *cookbench.Result
	Timeline    template.HTML
	Command     string
}

// LateMinutes is the mean of the meals that were served.
func (r eveningReplay) LateMinutes() float64 {
	return r.Result.LateMinutes / float64(max(1, r.Result.Served))
}

func (c *Console) replayEvening(v *visit) error {
	r := eveningReplay{Scenario: cookbench.Find(v.PathValue("name")), Seed: cmp.Or(strings.TrimSpace(v.FormValue("seed")), "1")}
	recovery := cmp.Or(v.FormValue("recovery"), "on")
	if r.Recovery = recovery == "on"; r.Scenario == nil || !r.Recovery && recovery != "off" {
		return errNotFound
	}
	if seed, err := strconv.ParseUint(plainDigits.Replace(r.Seed), 10, 64); err != nil {
		v.status, r.Wrong = http.StatusBadRequest, v.T("A seed is a whole number from 0 to %s.", strconv.FormatUint(math.MaxUint64, 10))
	} else if err := c.playEvening(v, &r, seed); err != nil {
		return err
	}
	return v.show("cookbench-evening", v.T("CookBench")+": "+r.Name, r)
}

func (c *Console) playEvening(v *visit, r *eveningReplay, seed uint64) (err error) {
	defer c.replays.Add(-1)
	if c.replays.Add(1) > mostReplays {
		v.w.Header().Set("Retry-After", "2")
		return &trouble{http.StatusServiceUnavailable, msg("Other evenings are being replayed. Try again in a moment."), ""}
	}
	policy := cookbench.Timid()
	if r.Recovery {
		policy = living.Careful()
	}
	if r.Result, err = cookbench.Play(v.Context(), r.Scenario, seed, policy); err != nil {
		return err
	}
	r.Command = cookbench.Replay(r.Name, seed)
	r.Timeline, err = drawing.Timeline("moment", r.Result, drawing.Words{
		World: v.T("The world"), Hub: v.T("The hub"), Kitchen: v.T("The kitchen"), Hands: v.T("The hands"), Broken: v.T("A rule is broken."),
		Moment: func(m cookbench.Moment) string {
			switch {
			case m.Fault != "":
				return v.Fault(m.Fault) + "."
			case m.Limit != "":
				return v.T("The safety kernel steps in.") + " " + v.SafetyEvent(m.Limit, "")
			}
			return cmp.Or(m.Text[v.lang.String()], m.Text["en"])
		},
	})
	return err
}
