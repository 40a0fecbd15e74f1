package holder

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/portion"
)

// Portions are the changes that the hub proposes, and those that are in force.
type Portions struct {
	Proposals []portion.Proposal `json:"proposals"`
	InForce   []portion.Setting  `json:"inForce"`
}

func (s *Service) settings() (portion.Settings, error) {
	all, err := vault.Decode[portion.Setting](s.Vault, kindPortion)
	settings := portion.Settings{}
	for _, one := range all {
		settings[one.Subject] = one
	}
	return settings, err
}

// Portions works the proposals out afresh, so that an erased Mission is evidence for none.
func (s *Service) Portions() (*Portions, error) {
	files, err := vault.Decode[file](s.Vault, kindFile)
	if err != nil {
		return nil, err
	}
	var meals []portion.Meal
	for _, f := range files {
		if f.Ending != nil && f.Ending.Meal != nil {
			meals = append(meals, *f.Ending.Meal)
		}
	}
	settings, err := s.settings()
	p := &Portions{Proposals: settings.Propose(meals), InForce: []portion.Setting{}}
	for _, subject := range slices.SortedFunc(maps.Keys(settings), strings.Compare) {
		if settings[subject].Percent() != 0 {
			p.InForce = append(p.InForce, settings[subject])
		}
	}
	return p, err
}

// The things that can be done about portions.
const (
	Accept  = "accept"
	Decline = "decline"
	Undo    = "undo"
)

// mostUndone is how many changes to a subject can be taken back one by one.
const mostUndone = 20

// DecidePortions accepts or declines the proposal with an id, or undoes the last change to the subject with it.
// Only an adult's word may be brought here.
func (s *Service) DecidePortions(ctx context.Context, id, choice string) (*Portions, error) {
	s.creating.Lock()
	defer s.creating.Unlock()
	now, err := s.Portions()
	if err != nil {
		return nil, err
	}
	settings, err := s.settings()
	if err != nil {
		return nil, err
	}
	set := settings[id]
	switch i := slices.IndexFunc(now.Proposals, func(p portion.Proposal) bool { return p.ID == id }); {
	case choice != Accept && choice != Decline && choice != Undo:
		return nil, denial.Errorf(denial.Invalid, "%.40q is not a choice; give accept, decline or undo", choice)
	case choice == Undo && set.Percent() == 0:
		return nil, denial.Errorf(denial.NotFound, "no change is in force for %.40q; list them again", id)
	case choice == Undo:
		set.Accepted = set.Accepted[:len(set.Accepted)-1]
	case i < 0:
		return nil, denial.Errorf(denial.NotFound, "there is no proposal %.40q, or its evidence has changed; list them again", id)
	default:
		p := now.Proposals[i]
		set = settings[p.Subject]
		if set.Subject = p.Subject; choice == Accept {
			set.Name, set.Accepted = p.Name, append(set.Accepted[max(0, len(set.Accepted)+1-mostUndone):], p.To)
		}
	}
	if set.DecidedAt = s.Now(); set.Percent() == 0 {
		set.Name = nil
	}
	if err := s.put(ctx, kindPortion, set.Subject, set); err != nil {
		return nil, err
	}
	return s.Portions()
}

// portions are the home's, but that a dish which is planned keeps those that it was planned and bought for.
func (t *turn) portions() portion.Settings {
	settings, err := t.s.settings()
	if c := t.course(); t.must(err) && c.Recipe != "" {
		settings[portion.SubjectOf(c.Recipe)] = portion.Setting{Accepted: []int{cmp.Or(c.Percent, portion.Usual)}}
	}
	return settings
}

// ServingsFor is how many servings of the dish are cooked.
func (d *Dish) ServingsFor(b Brief) float64 { return cmp.Or(d.Servings, float64(b.Servings)) }

// lesson says how a dish differs from what was asked for by what the hub has learnt, or is nil.
func (t *turn) lesson(d *Dish) *mission.Note {
	if asked := t.brief.Servings; d.ServingsFor(t.brief) != float64(asked) {
		return note("lesson", "portions", say("The hub cooks %g servings for the %d asked for, since the household has accepted a change of portions.",
			"يطبخ المركز %g من الحصص بدل %d المطلوبة، لأن الأسرة قبلت تغيير الكميات.", d.Servings, asked))
	}
	return nil
}

// meal is nil unless the dish was served and someone has said how much was left.
func (t *turn) meal() *portion.Meal {
	if t.Plan == nil || t.Outcome == nil || t.Outcome.ConsumedPct == nil || t.State != mission.Closed {
		return nil
	}
	c := t.course()
	return &portion.Meal{
		Mission: t.ID, At: timeOf(t.Closure.ClosedAt), Recipe: c.Recipe, Name: c.Name, LeftPct: 100 - *t.Outcome.ConsumedPct,
		Percent: int(math.Round(portion.Usual * c.ServingsFor(t.brief) / float64(t.brief.Servings))),
	}
}
