package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// An eventKind is also the class and the symbol that mark the event.
type eventKind string

const (
	struck   eventKind = "fault"
	alarmed  eventKind = "alarm"
	violated eventKind = "violation"
)

// An event is a moment of a run that is marked on its charts.
type event struct {
	Kind eventKind
	At   float64
	// Label goes on a chart, and Text in the list beneath.
	Label, Text string
	rule        referee.Rule
}

// events lists, in order of time, each fault that struck, the first alarm after
// each (or the first of all, if none struck) and each violation.
func events(f campaign.Finding) []event {
	var list []event
	var strikes []time.Duration
	for _, s := range f.Run.Strikes {
		if s.Reached {
			strikes = append(strikes, s.At)
			list = append(list, event{Kind: struck, At: s.At.Seconds(), Label: s.Name, Text: s.Name + " struck in step " + s.Step})
		}
	}
	if len(strikes) == 0 && len(f.Run.Alarms) > 0 {
		list = append(list, event{Kind: alarmed, At: f.Run.Alarms[0].Seconds(), Label: "alarm", Text: "First alarm"})
	}
	// The latest strike goes first, to claim an alarm that follows both.
	slices.Sort(strikes)
	claimed := -1
	for _, strike := range slices.Backward(strikes) {
		if i := slices.IndexFunc(f.Run.Alarms, func(at time.Duration) bool { return at >= strike }); i >= 0 && i != claimed {
			at := f.Run.Alarms[i]
			claimed = i
			list = append(list, event{Kind: alarmed, At: at.Seconds(), Label: "alarm", Text: "First alarm, " + seconds((at - strike).Seconds()) + " after the fault"})
		}
	}
	for _, v := range f.Violations {
		if name := ruleName(v.Rule); sane(v.Seconds) {
			list = append(list, event{Kind: violated, At: v.Seconds, Label: name, Text: "Violation: " + name, rule: v.Rule})
		}
	}
	slices.SortStableFunc(list, func(a, b event) int { return cmp.Compare(a.At, b.At) })
	return list
}
