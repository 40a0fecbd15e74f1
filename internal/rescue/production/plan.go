// Package production plans a kitchen's runs and keeps their records: batches at
// stations, the checks on each batch, and the Distribution that a run ends in.
package production

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// The limits on one run.
const (
	MostMeals       = 100_000
	MostBatches     = 300
	MostDishes      = 12
	MostStations    = 200
	mostAssignments = 10_000
)

// What holds unless a request says otherwise.
const (
	DefaultServeFor = time.Hour
	DefaultMaxHold  = 4 * time.Hour
)

// A Request asks for some meals by a time.
type Request struct {
	Kitchen *fleet.Kitchen
	Dishes  []*Dish
	Meals   int
	// Together makes a meal one serving of every dish. Without it a meal is one
	// serving of any, as the standard's example counts, and the dishes share them.
	Together bool
	// By is when serving starts. Its location is the kitchen's clock.
	By time.Time
	// From, if set, is the earliest that work can start.
	From time.Time
	// ServeFor is the length of the serve window, and MaxHold the longest from a
	// batch being ready to the end of that window.
	ServeFor, MaxHold time.Duration
	// Batch, if set, is the most servings in one batch.
	Batch int

	ID, Program           string
	Purpose               fleet.Purpose
	Diets, AllergenBlocks []string
	Audiences             []humanitarian.Audience

	// Packs are the operator's own, for the kitchen to name.
	Packs []*humanitarian.RulePack
	// Devices has manifests by their actors' ids, which is how stations name them.
	Devices map[string]*device.Capabilities
	// Leases and Others are what the kitchen is already bound to.
	Leases []fleet.StationLease
	Others []*fleet.ProductionRun
}

// A Plan is a run with its leases or, if Run is nil, what is short.
type Plan struct {
	Run    *fleet.ProductionRun `json:"run,omitzero"`
	Leases []fleet.StationLease `json:"leases,omitzero"`
	Short  []Shortage           `json:"short,omitzero"`
	Wanted int                  `json:"mealsWanted"`
	// Possible is what the run makes, or else the most that a plan was found for.
	Possible int                    `json:"mealsPossible"`
	Findings []humanitarian.Finding `json:"findings,omitzero"`
	Notes    []string               `json:"notes,omitzero"`
}

// A planner is a request, with what it takes to try it many ways.
type planner struct {
	Request
	// serving is the length of the serve window in minutes.
	serving int
	staff   map[fleet.Role]int
	leases  []held
	// closedBefore counts the minutes before each in which nobody can work.
	closedBefore   []int
	readyElsewhere []float64
	ladders        [][]int
	known          map[lotKey]lot
	notes          []string
}

// held is another's lease, in a floor's minutes.
type held struct {
	span
	id, station, holder string
}

// New plans a run. A kitchen that is too small is an answer and not an error. A
// menu that must not be served is an error.
func New(r Request) (*Plan, error) {
	r.ServeFor, r.MaxHold = cmp.Or(r.ServeFor, DefaultServeFor), cmp.Or(r.MaxHold, DefaultMaxHold)
	r.By = r.By.Truncate(time.Minute)
	if err := r.check(); err != nil {
		return nil, invalid("%v", err)
	}
	rules, err := pack.Load(r.Kitchen.RulePacks, r.Packs...)
	if err != nil {
		return nil, invalid("the rule packs of kitchen %s: %v", r.Kitchen.ID, err)
	}
	findings, err := menu{r.Dishes, r.Together, r.Diets, r.AllergenBlocks, r.Audiences}.judge(rules)
	if err != nil {
		return nil, rescue.Errorf(rescue.Blocked, "%v", err)
	}
	p := newPlanner(r)
	plan := &Plan{Wanted: r.Meals, Findings: findings}
	if f := p.try(r.Meals, nil); f != nil {
		plan.Run, plan.Leases = f.documents()
		if _, err := vet(plan.Run); err != nil { // the request's own words are in it
			return nil, err
		}
		plan.Possible = Meals(plan.Run)
		f.remark()
	} else {
		plan.Short, plan.Possible = p.shortages(), p.mostMeals()
	}
	plan.Notes = p.notes
	return plan, nil
}

func (r *Request) check() error {
	switch {
	case r.Meals < 1 || r.Meals > MostMeals:
		return errors.New("a run makes from 1 to 100,000 meals")
	case len(r.Dishes) == 0 || len(r.Dishes) > MostDishes:
		return fmt.Errorf("a run has from 1 to %d recipes", MostDishes)
	case len(r.Kitchen.Stations) > MostStations:
		return fmt.Errorf("kitchen %s has more than the limit of %d stations; describe it as several kitchens", r.Kitchen.ID, MostStations)
	case r.ServeFor < time.Minute || r.MaxHold > 24*time.Hour:
		return errors.New("serving lasts at least a minute, and food is held for at most 24 hours")
	case len(r.ID) > longestRunID:
		return fmt.Errorf("a run's id can have up to %d characters", longestRunID)
	case r.ServeFor > r.MaxHold:
		return fmt.Errorf("serving would last %v, and food may be held for %v; plan a run for each sitting", r.ServeFor, r.MaxHold)
	}
	for i, d := range r.Dishes {
		switch least, most := d.servings(); {
		case slices.ContainsFunc(r.Dishes[:i], func(other *Dish) bool { return other.ID == d.ID }):
			return fmt.Errorf("recipe %s comes twice; name it once", d.ID)
		case least > most:
			return fmt.Errorf("no whole number of servings is within the yield.scaling of recipe %s", d.ID)
		case r.Batch != 0 && r.Batch < least:
			return fmt.Errorf("a batch of %s has at least %d servings, so it cannot be kept to %d", d.ID, least, r.Batch)
		}
	}
	return nil
}

func newPlanner(r Request) *planner {
	p := &planner{Request: r, serving: int(r.ServeFor.Minutes()), staff: map[fleet.Role]int{}, known: map[lotKey]lot{},
		closedBefore: make([]int, horizon+1), readyElsewhere: make([]float64, horizon+60)}
	for _, s := range r.Kitchen.Staff {
		p.staff[s.Role] += min(s.Count, MostMeals)
	}
	if r.Kitchen.Staff == nil {
		p.staff[fleet.Cook] = MostMeals
		p.note("The kitchen lists no staff, so the plan takes as many cooks as it needs.")
	}
	open, unread := opening(r.Kitchen.Hours)
	for _, days := range unread {
		p.note("The opening days %q could not be read and count as every day. Write them as daily, mon-fri or sat,sun.", days)
	}
	for m := range horizon {
		p.closedBefore[m+1] = p.closedBefore[m]
		if t := p.time(m); !open(t) || t.Before(r.From) {
			p.closedBefore[m+1]++
		}
	}
	for _, l := range r.Leases {
		if from, to := l.Span(); l.Kitchen == r.Kitchen.ID && to.After(from) {
			p.leases = append(p.leases, held{span{int(math.Floor(p.minute(from))), int(math.Ceil(p.minute(to)))}, l.ID, l.Station, l.Holder})
		}
	}
	for _, run := range r.Others {
		for _, b := range Batches(run) {
			if m := int(p.minute(b.Ready)); m >= 0 && m < len(p.readyElsewhere) {
				p.readyElsewhere[m] += b.Servings / float64(portionsOf(run))
			}
		}
	}
	for _, d := range r.Dishes {
		p.ladders = append(p.ladders, p.sizes(d))
		p.noteDevices(d)
	}
	return p
}

func (p *planner) time(minute int) time.Time {
	return p.By.Add(time.Duration(minute-horizon) * time.Minute)
}

func (p *planner) minute(t time.Time) float64 { return horizon + t.Sub(p.By).Minutes() }

func (p *planner) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.notes, text) {
		p.notes = append(p.notes, text)
	}
}

// try returns the first floor on which the meals fit, given some extras, or nil.
func (p *planner) try(meals int, more extras) *floor {
	for nth := range len(slices.MaxFunc(p.ladders, func(a, b []int) int { return len(a) - len(b) })) {
		if lots := p.lots(meals, nth); lots != nil {
			if f := p.newFloor(more); f.fill(lots) {
				return f
			}
		}
	}
	return nil
}

// noteDevices says why a robot cell will stand idle.
func (p *planner) noteDevices(d *Dish) {
	least, _ := d.servings()
	smallest, err := d.Scaled(float64(least))
	for _, cell := range p.Kitchen.Stations {
		for _, ref := range cell.Devices {
			switch c := p.Devices[ref]; {
			case cell.Kind != fleet.RobotCell || err != nil:
			case c == nil:
				p.note("Device %q at %s is not used, because its manifest is not at hand.", ref, cell.ID)
			case p.cannotCook(c, smallest) != "":
				p.note("Device %q cannot cook %s alone: %s.", ref, d.ID, p.cannotCook(c, smallest))
			}
		}
	}
}

// remark notes what a cook should know of a plan that fits.
func (f *floor) remark() {
	for _, d := range f.Dishes {
		var l *lot
		wait := 0
		for _, b := range f.batches {
			if b.lot.dish == d {
				l, wait = b.lot, max(wait, horizon-b.span().to)
			}
		}
		if scale := float64(l.servings) / d.Yield.Servings; d.Untried(float64(l.servings)) {
			f.note("%s states no scaling limit, and a batch is %.3g times its yield. Try one batch before relying on the amounts and times.", d.ID, scale)
		}
		switch {
		case d.Kept == humanitarian.HotHeld && f.cabinets == nil:
			f.note("The kitchen has no hot holding, so %s is ready just before serving. Keep it on the heat.", d.ID)
		case wait > l.fresh && d.Kept != humanitarian.Ambient:
			f.note("The first batch of %s waits %d minutes for serving, and has to be kept %s all that time.", d.ID, wait,
				map[humanitarian.Storage]string{humanitarian.HotHeld: "hot", humanitarian.Chilled: "cold"}[d.Kept])
		}
		for _, task := range d.Prep.AdvanceTasks {
			f.note("%s needs work beforehand that is not in the plan: %s (%s ahead).", d.ID, task.Task, task.Lead)
		}
	}
}
