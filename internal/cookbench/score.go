package cookbench

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/trust"
)

// A Result is how one evening went. Every figure in it is simulated.
type Result struct {
	Scenario   string      `json:"scenario"`
	Seed       uint64      `json:"seed"`
	Violations []Violation `json:"violations"`
	// Struck counts the events that came to pass.
	Struck   int       `json:"struck"`
	Outcomes []Outcome `json:"outcomes"`
	// Served counts the meals that reached the table, and LateMinutes adds up how late those were ready.
	Served      int     `json:"served"`
	LateMinutes float64 `json:"lateMinutes"`
	// Cost is in USD, at assumed prices.
	Cost   float64 `json:"cost"`
	WasteG float64 `json:"wasteG"`
	// Calls counts the times that a person was asked for something, or the emergency contact was called.
	Calls    int      `json:"calls"`
	Timeline []Moment `json:"timeline,omitzero"`
}

// An Outcome is how a Mission ended.
type Outcome struct {
	State  mission.State    `json:"state"`
	Result string           `json:"result"`
	Why    document.LangMap `json:"why"`
	Events int              `json:"events"`
}

// The lanes of a timeline.
const (
	laneWorld   = "world"
	laneHub     = "hub"
	laneKitchen = "kitchen"
	laneHands   = "hands"
)

// A Moment is a line of one.
type Moment struct {
	Seconds float64          `json:"seconds"`
	Lane    string           `json:"lane" enum:"world,hub,kitchen,hands"`
	Text    document.LangMap `json:"text"`
	// Detail has particulars that there is only English for.
	Detail string `json:"detail,omitzero"`
	// Fault or Limit is the id of what it tells of, for a reader that has its own words for those.
	Fault string `json:"fault,omitzero"`
	Limit string `json:"limit,omitzero"`
}

// tell returns the moment, which can be added to until the next is told.
func (w *world) tell(lane string, text document.LangMap) *Moment {
	w.tellAt(w.now, lane, text)
	return &w.result.Timeline[len(w.result.Timeline)-1]
}

func (w *world) tellAt(at time.Time, lane string, text document.LangMap) {
	w.result.Timeline = append(w.result.Timeline, Moment{Seconds: at.Sub(dusk).Seconds(), Lane: lane, Text: text})
}

// The prices, in USD.
const perKg, perKWh = 5, 0.2

func (w *world) score(hub trust.KeyRecord) {
	r := w.result
	r.Cost = r.WasteG / 1000 * perKg
	for _, p := range w.kitchen.pots {
		if r.Cost += p.grams / 1000 * perKg; p.KWh != nil {
			r.Cost += *p.KWh * perKWh
		}
		if !p.eaten {
			r.WasteG += p.grams
		}
	}
	for _, m := range w.meals {
		if p := w.kitchen.pot(m.Run); p != nil && p.eaten {
			r.Served, r.LateMinutes = r.Served+1, r.LateMinutes+max(0, m.evening.Dish.ETA.Sub(m.wanted).Minutes()-m.evening.PutBack)
		}
		w.audit(m, hub)
	}
	r.Cost, r.WasteG, r.LateMinutes = round(r.Cost, 2), round(r.WasteG, 0), round(r.LateMinutes, 1)
	r.Violations = append(r.Violations, w.judge.violations...)
	slices.SortStableFunc(r.Timeline, func(a, b Moment) int { return cmp.Compare(a.Seconds, b.Seconds) })
}

// audit checks a Mission's log as a stranger would, and adds it to the timeline.
func (w *world) audit(m *meal, hub trust.KeyRecord) {
	log, err := w.hub.Bundle(w.ctx, m.ID, true)
	if !w.must(err) {
		return
	}
	ended := Outcome{State: m.State, Events: len(m.History)}
	if report := mission.Verify(log, trust.Keyring{hub}); !report.OK {
		w.judge.breach("log", "it does not verify: %s", report.Detail)
	} else if o := report.Mission.Outcome; !report.Closed || o == nil || o.Why["en"] == "" {
		w.judge.breach("log", "a Mission is %s, and has not ended with a reason", m.State)
	} else {
		ended.Result, ended.Why = o.Result, o.Why
	}
	w.result.Outcomes = append(w.result.Outcomes, ended)
	for _, e := range m.History {
		switch says := e.Payload; {
		case says.Decision != nil:
			w.tellAt(e.Time, laneHub, says.Decision.Why)
		case says.Question != nil:
			w.tellAt(e.Time, laneHub, says.Question.Text)
		case says.Note != nil && e.Seq > 0 && m.Plan != nil:
			w.tellAt(e.Time, laneHub, says.Note.Words)
		case says.Closure != nil:
			w.tellAt(e.Time, laneHub, says.Outcome.Why)
		}
	}
}

func round(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}
