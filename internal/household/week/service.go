package week

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// Config is what a planner works with. Each function is asked again for every answer.
type Config struct {
	Vault vault.Keeper
	// Now gives the time in the household's zone.
	Now       func() time.Time
	Recipes   func(context.Context) ([]Recipe, error)
	Household func() Household
	Pantry    Pantry
	// Lift, if set, supplies [Input.Lift] for the rest of an input.
	Lift func(*Input) map[string]float64
}

// A Pantry is what the planner reads of one.
type Pantry interface {
	Stock() pantry.Stock
	Reorder() []pantry.Need
	Weeks() []pantry.Tally
}

// A Service keeps a household's plan. It is safe for concurrent use. An error
// that is the caller's doing is a *denial.Error.
type Service struct {
	config Config
	// mu makes changes take turns. Readers need none.
	mu sync.Mutex
}

// New returns a planner.
func New(config Config) *Service { return &Service{config: config} }

// ErrNoPlan is returned before the first plan is made.
var ErrNoPlan = denial.Errorf(denial.NotFound, "there is no plan yet; an adult can make one with cookwala week plan")

func (s *Service) input(ctx context.Context, b *Export) (in *Input, err error) {
	in = &Input{Now: s.config.Now(), Stock: s.config.Pantry.Stock(), Meals: b.Settings.Meals, Prices: b.Settings.Prices, MostWasteG: b.Settings.MostWasteG}
	if in.Start = in.Now; b.Plan != nil {
		in.Start = Slot{Day: b.Plan.Start}.at(0, time.UTC)
	}
	in.Household = s.config.Household()
	in.Audiences = slices.Concat(in.Audiences, b.Settings.Audiences)
	if in.Recipes, err = s.config.Recipes(ctx); err != nil {
		return nil, err
	}
	s.lift(in)
	in.Packs, err = b.adopted()
	return in, err
}

func (s *Service) lift(in *Input) {
	if s.config.Lift != nil {
		in.Lift = s.config.Lift(in)
	}
}

func (s *Service) read(ctx context.Context) (*Kept, *Input, error) {
	b, err := s.load()
	if err != nil {
		return nil, nil, err
	}
	in, err := s.input(ctx, &b)
	return b.Plan, in, err
}

// CookNow says what the stock can make.
func (s *Service) CookNow(ctx context.Context) (*Ideas, error) {
	_, in, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	return CookNow(in), nil
}

// Current returns the plan, judged afresh: a dish that a new allergy rules out is gone from it.
func (s *Service) Current(ctx context.Context) (*Plan, error) {
	kept, in, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	if kept == nil {
		return nil, ErrNoPlan
	}
	plan, _ := Review(in, kept.Picks, nil)
	plan.Waste.RecentG = recentWaste(s.config.Pantry.Weeks(), in.Now)
	return plan, nil
}

// recentWeeks are those before this one whose waste a plan is set beside.
const recentWeeks = 4

// recentWaste leaves out a week in which nothing was recorded: that is not a week without waste.
func recentWaste(weeks []pantry.Tally, now time.Time) *float64 {
	from, until := pantry.WeekOf(now.AddDate(0, 0, -Days*recentWeeks)), pantry.WeekOf(now)
	var grams, count float64
	for _, week := range weeks {
		if from <= week.Week && week.Week < until {
			grams, count = grams+week.WastedG, count+1
		}
	}
	if count == 0 {
		return nil
	}
	return new(math.Round(grams / count))
}

// Shopping returns what the meals to come lack, and the pantry's reorders.
func (s *Service) Shopping(ctx context.Context) (*List, error) {
	kept, in, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	var reorders []pantry.Shortage
	for _, need := range s.config.Pantry.Reorder() {
		reorders = append(reorders, pantry.Shortage{Key: need.Key, Names: need.Names, IngredientID: need.IngredientID, Qty: &need.Qty})
	}
	_, list := Review(in, cmp.Or(kept, &Kept{}).Picks, reorders)
	return list, nil
}

// A Request asks for a plan.
type Request struct {
	// Start is today if it is left out.
	Start pantry.Date `json:"start,omitzero" format:"date"`
}

// mostDaysAhead is how far off a plan may start.
const mostDaysAhead = 14

// ErrBadStart refuses a [Request].
var ErrBadStart = denial.Errorf(denial.Invalid, "start: give a day such as 2026-03-14, from today to %d days after it", mostDaysAhead)

// Today is by the household's own calendar.
func (s *Service) Today() pantry.Date { return pantry.DateOf(s.config.Now()) }

// Plan makes a plan in the place of the last, of which it keeps the meals that are
// over and the dishes that a person chose, if they may still be served.
func (s *Service) Plan(ctx context.Context, request Request) error {
	return s.change(ctx, func(b *Export) error {
		in, err := s.input(ctx, b)
		if err != nil {
			return err
		}
		today := pantry.DateOf(in.Now)
		start := cmp.Or(request.Start, today)
		if in.Start, err = time.Parse(time.DateOnly, string(start)); err != nil || start < today || daysFrom(today, start) > mostDaysAhead {
			return ErrBadStart
		}
		s.lift(in) // for the new plan's days
		b.Plan = &Kept{start, Choose(in, carryOver(in, cmp.Or(b.Plan, &Kept{}).Picks))}
		return nil
	})
}

func carryOver(in *Input, old []Pick) []Pick {
	var picks []Pick
	open := Slots(in)
	reviewed, _ := Review(in, old, nil)
	for _, p := range old {
		at := slices.IndexFunc(open, func(o Pick) bool { return o.Slot == p.Slot })
		switch {
		case reviewed.Serving(p.Slot).Dish == nil:
		case p.over(in.Now) && p.Day == in.day(0):
			picks = append(picks, p)
		case at >= 0 && slices.ContainsFunc(p.Reasons, func(r Reason) bool { return r.Kind == Chosen }):
			open[at] = p
		}
	}
	return append(picks, open...)
}

// Serving returns the zero Serving for a slot that the plan does not have.
func (p *Plan) Serving(slot Slot) Serving {
	for _, day := range p.Days {
		for _, s := range day.Meals {
			if slot == (Slot{day.Day, s.Meal}) {
				return s
			}
		}
	}
	return Serving{}
}
