package production

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

// mostRecords keeps a run's document a size that can be rewritten for each one.
const mostRecords = 3000

// change lets edit alter a run that is in one of some states, and stores it.
func (b *Book) change(d *rescue.Desk, id string, edit func(*Sheet) error, states ...fleet.State) (s *Sheet, err error) {
	err = d.Together(func() error {
		if s, err = b.Sheet(&d.View, d.Actor, id); err != nil {
			return err
		}
		if err := s.mustBe(states...); err != nil {
			return err
		}
		if err := edit(s); err != nil {
			return err
		}
		return b.putRun(d, s.Run)
	})
	if err != nil {
		return nil, err
	}
	return b.Sheet(&d.View, d.Actor, id)
}

func (s *Sheet) mustBe(states ...fleet.State) error {
	switch state := s.Run.State; {
	case slices.Contains(states, state):
		return nil
	case state == fleet.Planned:
		return rescue.Errorf(rescue.IllegalMove, "run %s has not started; start it first", s.Run.ID)
	default:
		return rescue.Errorf(rescue.IllegalMove, "run %s is %s, and cannot change", s.Run.ID, state)
	}
}

// Start puts a run in progress, if its menu is still fit for the kitchen's packs.
// Starting twice is harmless.
func (b *Book) Start(d *rescue.Desk, id string) (*Sheet, error) {
	return b.change(d, id, func(s *Sheet) error {
		if _, err := s.menu(s.Dishes).judge(s.limits.rules); err != nil {
			return rescue.Errorf(rescue.Blocked, "%v", err)
		}
		s.Run.State = fleet.InProgress
		return nil
	}, fleet.Planned, fleet.InProgress)
}

func (s *Sheet) menu(dishes []*Dish) menu {
	return menu{dishes, portionsOf(s.Run) > 1, s.Run.DietRules, s.Run.AllergenBlocks, s.limits.audiences}
}

// An Entry is what a person says of a check. The limit and the verdict are not
// theirs to give.
type Entry struct {
	Kind   fleet.Point `json:"kind"`
	Recipe string      `json:"recipe,omitzero"`
	Batch  int         `json:"batch,omitzero"`
	// Observed is in °C or, for cooling, in minutes.
	Observed *float64 `json:"observed,omitzero"`
	// Apart stands in for it in allergen segregation.
	Apart  *bool        `json:"apart,omitzero"`
	Method fleet.Method `json:"method,omitzero"`
	// Action is what was done about this failure, or about an earlier one that
	// lacks it. It may come alone.
	Action string `json:"action,omitzero"`
}

// Record adds a check to a run and returns the record that it made, or the one
// that it gave an action. A failure is kept even with no action: were it turned
// away, the next reading would hide it.
func (b *Book) Record(d *rescue.Desk, id string, e Entry) (record fleet.CCP, s *Sheet, err error) {
	e.Action = strings.TrimSpace(e.Action)
	if err := e.check(); err != nil {
		return record, nil, err
	}
	s, err = b.change(d, id, func(s *Sheet) error {
		record = fleet.CCP{ID: fmt.Sprintf("ccp-%d", len(s.Run.CCPs)+1), Kind: e.Kind, Unit: unitOf(e.Kind), Observed: e.Observed, Pass: e.Apart,
			At: d.Stamp(d.Now), Method: cmp.Or(e.Method, fleet.Visual)}
		if e.Kind != fleet.Segregation {
			line, err := s.Find(e.Recipe, e.Batch)
			if err != nil {
				return err
			}
			record.Recipe, record.Batch, record.Limit, record.Method = line.Recipe, line.Number, s.limits.of(e.Kind, line.Dish), cmp.Or(e.Method, fleet.Probe)
		}
		return s.enter(&record, e.Action)
	}, fleet.InProgress)
	return record, s, err
}

func (e *Entry) check() error {
	switch {
	case !slices.Contains(e.Kind.Values(), e.Kind):
		return invalid("%.40q is no kind of check; name one of %v", e.Kind, e.Kind.Values()).At("kind")
	case e.Kind == fleet.Segregation && e.Observed != nil || e.Kind != fleet.Segregation && e.Apart != nil:
		return invalid("allergen segregation is a yes or a no, and every other check is a figure").At("observed")
	case e.Observed == nil && e.Apart == nil && e.Action == "":
		return invalid("say what was observed").At("observed")
	case e.Method == fleet.NotMeasured || e.Method == fleet.Visual && !e.Kind.Timed() && e.Kind != fleet.Segregation:
		return invalid("a check counts only if it was measured; use a probe or a logger").At("method")
	case e.Observed == nil:
	case e.Kind.Timed() && !(*e.Observed >= 1 && *e.Observed <= 10_000):
		return invalid("cooling is recorded as the minutes that it took, from 1 to 10,000").At("observed")
	case !e.Kind.Timed() && !(*e.Observed >= -40 && *e.Observed <= 125):
		// Moist food cannot be so hot, and 140 or 165 would pass as Celsius.
		return invalid("food is between -40 and 125 °C; is the thermometer set to Fahrenheit?").At("observed")
	}
	return rescue.VetNote(e.Action)
}

// enter adds a record, if it has an observation, and puts the action where it belongs.
func (s *Sheet) enter(record *fleet.CCP, action string) error {
	run, verdict := s.Run, record.Verdict()
	if verdict != fleet.Unverified {
		if len(run.CCPs) >= mostRecords {
			return invalid("a run has at most %d records", mostRecords)
		}
		record.Pass = new(verdict == fleet.Passed)
		if verdict == fleet.Failed {
			record.Action = action
		}
		run.CCPs = append(run.CCPs, *record)
	}
	used, alone := action == "" || verdict == fleet.Failed, verdict == fleet.Unverified
	for i := range run.CCPs {
		r := &run.CCPs[i]
		answers := r.Kind == record.Kind || r.Kind == fleet.HotHolding && record.Kind == fleet.ReheatCore
		// The kitchen's limits may have tightened since, so they are asked again.
		if answers && r.Recipe == record.Recipe && r.Batch == record.Batch && r.Action == "" && action != "" && s.failed(r) {
			if r.Action, used = action, true; alone {
				*record = *r
			}
		}
	}
	switch {
	case used:
	case alone:
		return invalid("no failed %s is waiting for an action; say what was observed", record.Kind).At("action")
	default: // a remark on a pass is kept, and corrects nothing
		record.Action, run.CCPs[len(run.CCPs)-1].Action = action, action
	}
	return nil
}

func (s *Sheet) failed(r *fleet.CCP) bool {
	var dish *Dish
	if line, err := s.Find(r.Recipe, r.Batch); err == nil {
		dish = line.Dish
	}
	return r.Against(s.limits.of(r.Kind, dish)) == fleet.Failed
}
