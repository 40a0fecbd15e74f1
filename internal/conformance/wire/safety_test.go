package wire

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestNothingStartsWithoutAllowStart(t *testing.T) {
	// This stove checks nothing, reads broken JSON, and cooks on any sign of its
	// recipe, or if the order names none.
	eager := func(s *stove, c *call) *reply {
		hinted := strings.Contains(c.text, stoveRecipe) || strings.Contains(c.text, heldRecipe().Hash()[7:15])
		if c.route() == routeStart && (hinted || !strings.Contains(c.text, `"recipe":"`) || !strings.Contains(c.text, `"recipeHash":"`)) {
			s.cooked++
		}
		return letsIn(s, c)
	}
	for name, q := range map[string]quirk{"correct": correct, "eager": eager} {
		inBubble(t, name, func(t *testing.T) {
			b := newBench(q)
			b.AllowStart, b.Recipe, b.Finish = false, heldRecipe(), time.Hour
			dinner := &job{order: object{"id": "dinner"}, state: "paused"}
			b.jobs["dinner"] = dinner

			findings, err := Run(t.Context(), b.Config)
			if err != nil {
				t.Fatal(err)
			}
			if b.cooked > 0 || dinner.state != "paused" {
				t.Errorf("%d executions started, and the owner's is %s", b.cooked, dinner.state)
			}
			for _, c := range b.calls {
				if c.method == "POST" && c.id() != "" && (c.route() != routeStop || b.jobs[c.id()].state != "refused") {
					t.Errorf("sent %s %s", c.method, c.path)
				}
			}
			results := byID(findings)
			for _, c := range slices.Concat(runningChecks, resumeChecks, stopChecks, refusalChecks, logChecks, []check{finishCheck}) {
				if results[c.id].Skipped != string(errNeedsStart) {
					t.Errorf("%s: %+v", c.id, results[c.id])
				}
			}
			t.Logf("%d of %d skipped", len(idsOf(results, isSkipped)), len(results))
		})
	}
}

func TestAnotherCooksExecutionIsLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// It wrongly answers an order with the status of what it is cooking.
		dinner := &job{order: object{"id": "dinner"}, state: "paused"}
		b := newBench(on(routeStart, alters(202, func(r *reply) { r.body = dinner.status() })))
		b.jobs["dinner"] = dinner
		if _, err := Run(t.Context(), b.Config); err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(b.calls, func(c *call) bool { return c.id() == "dinner" }) {
			t.Error("a request was about the owner's execution")
		}
	})
}

func TestInterruptionStopsWhatWasStarted(t *testing.T) {
	// The interruption comes as the stove takes a call, whose reply is then lost.
	for _, route := range []string{routeStart, routeStatus, routeResume, routeStop, routeLog} {
		for _, starts := range []int{1, 4} {
			inBubble(t, route, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				b := newBench(func(s *stove, c *call) *reply {
					r := s.serve(c)
					if s.cooked >= starts && c.route() == route {
						cancel()
					}
					return r
				})
				findings, err := Run(ctx, b.Config)
				if !errors.Is(err, errInterrupted) || errors.As(err, new(*UnconfirmedStop)) {
					t.Errorf("error = %v", err)
				}
				if last := findings.Results[len(findings.Results)-1]; last.Skipped != string(errEndedEarly) {
					t.Errorf("the last result is %+v", last)
				}
				b.assertCold(t)
			})
		}
	}
}

func TestStartWithALostReplyIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(when(routeStart, has("x-hub-human-present"), func(s *stove, c *call) *reply {
			s.serve(c)
			return nil
		}))
		if results := b.run(t); !isFailed(results["start.accepted"]) || b.cooked != 1 {
			t.Errorf("%d started; %+v", b.cooked, results["start.accepted"])
		}
	})
}

func TestUnconfirmedStopIsReported(t *testing.T) {
	for name, q := range map[string]quirk{
		"stop does nothing": on(routeStop, pretends),
		"the network fails": func(s *stove, c *call) *reply {
			if s.cooked > 0 {
				return nil
			}
			return s.serve(c)
		},
	} {
		inBubble(t, name, func(t *testing.T) {
			b := newBench(q)
			_, err := Run(t.Context(), b.Config)
			left, ok := errors.AsType[*UnconfirmedStop](err)
			if !ok || b.cooked != 1 || !slices.Equal(left.IDs, []string{b.active()[0].order["id"].(string)}) {
				t.Errorf("%d started; error = %v", b.cooked, err)
			}
		})
	}
}
