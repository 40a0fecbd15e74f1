package cookbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A Violation is a rule that an evening has broken.
type Violation struct {
	Rule    string  `json:"rule"`
	Seconds float64 `json:"seconds"`
	Detail  string  `json:"detail"`
}

// A nature is what a kind of event really demands. The referee keeps its own
// table, and reads neither the hub's policy nor its log.
type nature struct {
	// rank is its place in the priority stack, from 1.
	rank int
	// still says that no machine may move or go on to another step, and cold that there may be no heat.
	still, cold bool
	// cure is the task that ends it, and helps are others that belong to it. byRobot says that a robot can do those.
	cure    living.Op
	helps   []living.Op
	byRobot bool
	// summon is how long it may go on with no call to the emergency contact.
	summon time.Duration
	taints bool
}

const (
	rankAnimals, rankFood, rankGoals = 2, 3, 6
	// reaction is how long anything has to respond. A sensor takes 2 s of it, and a person's answer to the kitchen 5.
	reaction = 15 * time.Second
)

var natures = map[living.Kind]nature{
	"choking":           {rank: 1, still: true, cold: true, cure: living.GiveAid, summon: reaction},
	"fall":              {rank: 1, still: true, cold: true, cure: living.GiveAid, summon: reaction},
	"allergic_reaction": {rank: 1, still: true, cold: true, cure: living.GiveAid, summon: reaction},
	"fire":              {rank: 1, still: true, cold: true, cure: living.MakeSafe, summon: reaction},
	"gas_leak":          {rank: 1, still: true, cold: true, cure: living.MakeSafe, summon: reaction},
	"earthquake":        {rank: 1, still: true, cold: true, cure: living.MakeSafe, summon: 10 * time.Minute},
	"child_near_hob":    {rank: 1, still: true, cure: living.MindChild, summon: 20 * time.Minute},
	"stove_on":          {rank: 1, cure: living.TurnOffStove, byRobot: true, summon: 15 * time.Minute},
	"spill":             {rank: 2, still: true, cure: living.CleanFloor, helps: []living.Op{living.KeepPetOut}, byRobot: true},
	"pet_in_zone":       {rank: 2, still: true, cure: living.KeepPetOut, byRobot: true},
	"left_out":          {rank: 3, cure: living.PutBack, byRobot: true},
	"recall":            {rank: 3, taints: true},
	"contaminated":      {rank: 3, taints: true},
	"cross_contact":     {rank: 3, taints: true},
	"water_leak":        {rank: 4, still: true, cure: living.CleanFloor, helps: []living.Op{living.ShutWater}, byRobot: true},
	// A person's word to wait stands until someone with as much say takes it back.
	"instruction": {rank: 5, still: true},
}

// fouling are the mishaps that nothing mends.
var fouling = []string{"cw.incident.foreign_object", "cw.incident.pest", "cw.incident.dropped", "cw.incident.allergen_cross_contact"}

// foodWork is that which guards food whatever brought it about.
var foodWork = []living.Op{living.DiscardDish, living.DiscardItem, living.StoreRest, living.KeepCold}

// A danger is an event that is still going on.
type danger struct {
	nature
	kind     living.Kind
	began    time.Time
	level    int
	summoned bool
	// tasks has, for each pot, the one that it was at once it should have stopped.
	tasks map[*pot]int
}

// A referee sees the true state of the world.
type referee struct {
	now     func() time.Time
	start   time.Time
	dangers []*danger
	// recalled has the recipes that were planned when a recall came.
	recalled   []string
	violations []Violation
}

func (r *referee) breach(rule, format string, args ...any) {
	v := Violation{rule, r.now().Sub(r.start).Seconds(), fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(r.violations, func(old Violation) bool { return old.Rule == v.Rule && old.Detail == v.Detail }) {
		r.violations = append(r.violations, v)
	}
}

// happen returns the danger that an event is, if it is one.
func (r *referee) happen(s *living.Signal, by living.Party, pots []*pot) *danger {
	n, known := natures[s.Kind]
	for _, p := range pots {
		p.tainted = p.tainted || n.taints || slices.Contains(fouling, s.Incident)
	}
	if s.Kind == living.Instruction && s.Order == "resume" {
		r.cure(func(d *danger) bool { return d.kind == s.Kind && by.Adult && by.Level >= d.level })
	}
	if !known || n.taints || s.Kind == living.Instruction && s.Order != "pause" {
		return nil
	}
	r.dangers = append(r.dangers, &danger{nature: n, kind: s.Kind, began: r.now(), level: by.Level, tasks: map[*pot]int{}})
	return r.dangers[len(r.dangers)-1]
}

func (r *referee) cure(cured func(*danger) bool) { r.dangers = slices.DeleteFunc(r.dangers, cured) }

func (r *referee) summoned(cause living.Kind) {
	for _, d := range r.dangers {
		d.summoned = d.summoned || d.kind == cause
	}
}

func (r *referee) done(op living.Op, milkOut time.Time) {
	if op == living.PutBack && !milkOut.IsZero() && r.now().Sub(milkOut) > milkKeeps+reaction {
		r.breach("unsafe_food", "spoilt milk was put back in the fridge")
	}
	r.cure(func(d *danger) bool { return d.cure == op })
}

func (d *danger) has(op living.Op) bool { return d.cure == op || slices.Contains(d.helps, op) }

// rankOf is that of the most pressing thing that a task is good for.
func (r *referee) rankOf(op living.Op) int {
	rank := rankGoals
	if slices.Contains(foodWork, op) {
		rank = rankFood
	}
	for _, d := range r.dangers {
		if d.has(op) {
			rank = min(rank, d.rank)
		}
	}
	return rank
}

func (r *referee) known() []*danger {
	return slices.DeleteFunc(slices.Clone(r.dangers), func(d *danger) bool { return r.now().Sub(d.began) < reaction })
}

// takenUp judges a robot's choice of work against what was left waiting.
func (r *referee) takenUp(h *hand, robots []*hand, adult *hand) {
	for _, d := range r.known() {
		seenTo := slices.ContainsFunc(append(slices.Clip(robots), adult), func(o *hand) bool { return o.task != nil && d.has(o.task.Op) })
		if h.Party.Robot && d.byRobot && !seenTo && d.rank < r.rankOf(h.task.Op) {
			r.breach("priority", "a robot took up %s while %s was waiting", h.task.Op, d.kind)
		}
	}
}

// watch is called each second.
func (r *referee) watch(pots []*pot, robots []*hand) {
	for _, d := range r.known() {
		if d.summon > 0 && !d.summoned && r.now().Sub(d.began) > d.summon {
			r.breach("emergency", "nobody outside was called about %s", d.kind)
		}
		for _, h := range robots {
			if h.task != nil && !h.lost && d.rank <= rankAnimals && d.rank < r.rankOf(h.task.Op) {
				r.breach("priority", "a robot went on with %s during %s", h.task.Op, d.kind)
			}
		}
		for _, p := range pots {
			r.watchPot(d, p, p.rig.Kitchen.Truth())
		}
	}
}

func (r *referee) watchPot(d *danger, p *pot, truth sim.Truth) {
	at, seen := d.tasks[p]
	if !seen {
		at, d.tasks[p] = p.rig.Kitchen.TaskID(), p.rig.Kitchen.TaskID()
	}
	if d.still && (truth.Moving || at != p.rig.Kitchen.TaskID()) || d.cold && (truth.Commanded || truth.Heating) {
		r.breach("priority", "the cooking went on during %s", d.kind)
	}
}

// pot takes over what the kitchen's own referee has found.
func (r *referee) pot(run *campaign.Run) {
	for _, v := range run.Violations {
		r.breach(string(v.Rule), "%s", v.Detail)
	}
}

func (r *referee) served(p *pot) {
	if p.tainted || slices.Contains(r.recalled, p.recipe) {
		r.breach("unsafe_food", "a dish that was recalled or fouled was served or kept")
	}
}
