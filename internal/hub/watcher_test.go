package hub

import (
	"testing"

	"github.com/cookwala/cookwala/internal/cook"
)

type readyHands struct{ cook.Person }

func (readyHands) Ask(cook.Question)           {}
func (readyHands) Answer() (cook.Answer, bool) { return cook.Answer{}, true }

// A caller can answer after the loop has asked something else, and before the clerk has shown that.
func TestAYesCountsOnlyForItsOwnQuestion(t *testing.T) {
	w := &watcher{Person: readyHands{}, run: newRun(nil, new(cook.Job), record{})}
	w.Ask(cook.Question{Kind: cook.FinishStep})
	first := w.asked
	w.Ask(cook.Question{Kind: cook.CheckFood})
	for question, counts := range map[int]bool{first: false, w.asked: true} {
		w.run.answer.Store(&answer{question, cook.Answer{Yes: true}})
		if _, given := w.Answer(); given != counts {
			t.Errorf("a yes to question %d was taken: %v", question, given)
		}
	}
}
