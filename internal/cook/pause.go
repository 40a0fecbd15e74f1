package cook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// pause puts the step in its safe state for as long as the pause lasts.
func (r *run) pause() *ending {
	s, st, since := r.step, r.stage, r.elapsed
	r.enter(execution.Paused)
	r.notify("paused")

	safe, lid, e := s.node.Pause.SafeState, st.work.Lid, handle
	switch {
	case lid == device.LidSealed:
	case slices.Contains(safe, "lid_on") || slices.Contains(safe, "cover_food"):
		st.work.Lid = device.LidOn
	case slices.Contains(safe, "lid_ajar"):
		st.work.Lid = device.LidAjar
	}
	for r.Paused(s.Node) {
		if end := r.tick(e); end != nil {
			return end
		}
		// Once the lid is placed nothing moves. Low heat is kept only where it
		// needs no watching, and only within the window.
		e = rest
		if slices.Contains(safe, "heat_hold_low") && !slices.Contains(safe, "heat_off") && !s.Method.Attended && r.elapsed-since <= s.window() {
			e = warm
		}
	}
	st.work.Lid = lid
	r.enter(execution.Running)
	r.notify("resumed")
	return r.resume(s, r.elapsed-since)
}

// spoilsAfter is how long food may stand, away from the cold, whatever its
// recipe allows.
const spoilsAfter = 2 * time.Hour

// window is how long the step can be interrupted and carry on as before.
func (s *step) window() time.Duration {
	if pausable := cmp.Or(s.node.Pause.Pausable, s.node.Timing.CanPause); pausable != nil && !*pausable {
		return 0
	}
	return cmp.Or(length(s.node.Pause.MaxPause), spoilsAfter)
}

// resume does what the recipe says after an interruption of that length.
func (r *run) resume(s *step, gap time.Duration) *ending {
	place, action := s.Method.Station.Place, cmp.Or(s.node.Pause.OnExceeded, recipe.Discard)
	gap, allowed := gap.Round(time.Second), s.window()
	switch {
	case gap > spoilsAfter && place != device.PlaceFridge && place != device.PlaceFreezer:
		action, allowed = recipe.Discard, min(allowed, spoilsAfter)
	case gap <= allowed:
		s.deviate(execution.OtherDeviation, "interrupted for %v", gap)
		return nil
	}
	what := fmt.Sprintf("interrupted for %v, and may be for %v", gap, allowed)
	s.deviate(execution.OtherDeviation, "%s: %s", what, action)

	switch action {
	case recipe.ResumeWithExtension:
		s.timer = max(s.timer-gap/2, 0)
	case recipe.ReheatThenResume:
		s.stalled = true
	case recipe.RestartNode:
		s.timer = 0
	case recipe.Salvage:
		answer, end := r.ask(Question{Kind: KeepFood, Node: s.Node, Text: "This step was " + what + ". Is the food still good?"}, rest)
		if end == nil && !answer.Yes {
			end = abort("step %s was %s, and nobody vouched for the food", s.Node, what)
		}
		return end
	default:
		return r.fail(recipe.IncidentTimeTempAbuse, "step %s was %s; the food has to be thrown away", s.Node, what)
	}
	return nil
}
