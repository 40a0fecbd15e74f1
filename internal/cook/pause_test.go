package cook_test

import (
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// paused interrupts a ten-minute simmer after five.
func paused(t *testing.T, pause string, length time.Duration) *trial {
	tr := simmering(t, `"until":{"minTime":"PT10M"},"pause":`+pause)
	tr.rewire = func(k *cook.Kitchen) {
		k.Paused = func(string) bool {
			into := tr.kitchen.Elapsed() - 5*time.Minute
			return into > 0 && into <= length
		}
	}
	return tr
}

func TestPauseWindows(t *testing.T) {
	window := func(action string) string { return `{"maxPause":"PT5M","onExceeded":"` + action + `"}` }
	for _, c := range []struct {
		name, pause string
		length      time.Duration
		// cooking is how long the step takes without the pause; 0 is for food thrown away.
		cooking time.Duration
	}{
		{"within the window", window("discard"), 4 * time.Minute, 10 * time.Minute},
		{"discard", window("discard"), 6 * time.Minute, 0},
		{"resume_with_extension", window("resume_with_extension"), 6 * time.Minute, 13 * time.Minute},
		{"reheat_then_resume", window("reheat_then_resume"), 20 * time.Minute, 11 * time.Minute},
		{"restart_node", window("restart_node"), 6 * time.Minute, 15 * time.Minute},
		{"salvage", window("salvage"), 6 * time.Minute, 10 * time.Minute},
		{"not pausable", `{"pausable":false,"onExceeded":"restart_node"}`, 10 * time.Second, 15 * time.Minute},
		{"no action stated", `{"maxPause":"PT5M"}`, 6 * time.Minute, 0},
		{"longer than food keeps", `{"maxPause":"PT9H","onExceeded":"reheat_then_resume"}`, 121 * time.Minute, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := paused(t, c.pause, c.length).run(t)
			if !slices.Contains(tr.States, execution.Paused) {
				t.Errorf("the states were %v", tr.States)
			}
			if c.cooking == 0 {
				tr.want(t, execution.OutcomeFailed, "thrown away")
				return
			}
			tr.want(t, execution.OutcomeServed, "").wantTook(t, c.length+c.cooking-time.Second, c.length+c.cooking+30*time.Second)
		})
	}
}

func TestSafeStates(t *testing.T) {
	coldest := func(safeState string) (tempC float64, heated bool) {
		tr := paused(t, `{"maxPause":"PT1H","safeState":[`+safeState+`]}`, 40*time.Minute)
		tr.each = func(tr *trial) {
			if truth := tr.kitchen.Truth(); truth.Elapsed > 5*time.Minute+2*time.Second && truth.Elapsed < 45*time.Minute {
				tempC, heated = truth.ContentsC, heated || truth.Heating
				if truth.Moving {
					t.Fatalf("moving at %v", truth.Elapsed)
				}
			}
		}
		if tr.served(t).step("n1").EnvelopeOK {
			t.Errorf("%s: the fall during the pause was excused", safeState)
		}
		return tempC, heated
	}
	openC, openHeated := coldest(`"heat_off"`)
	coveredC, coveredHeated := coldest(`"heat_off","lid_on"`)
	if warmC, _ := coldest(`"heat_hold_low"`); openHeated || coveredHeated || coveredC < openC+5 || warmC < 68 || warmC > 72 {
		t.Errorf("the pot fell to %.0f °C open, %.0f °C covered and %.0f °C on low heat", openC, coveredC, warmC)
	}
}

// silent never answers.
type silent struct{ cook.Person }

func (silent) Answer() (cook.Answer, bool) { return cook.Answer{}, false }

func TestHeatDoesNotWaitLongForAnAnswer(t *testing.T) {
	tr := simmering(t, `"until":{"all":[`+never+`],"maxTime":"PT5M"},"onTimeout":"ask_human"`)
	tr.rewire = func(k *cook.Kitchen) { k.Person = silent{k.Person} }
	var lastHeat time.Duration
	tr.each = func(tr *trial) {
		if tr.kitchen.Truth().Heating {
			lastHeat = tr.kitchen.Elapsed()
		}
	}
	if tr.run(t).want(t, execution.OutcomeAbortedSafe, "nobody answered"); lastHeat < 6*time.Minute || lastHeat > 6*time.Minute+5*time.Second {
		t.Errorf("the heat went off at %v", lastHeat)
	}
}
