package house

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// A Hearing puts what one person asks for through admission, under the rules.
// The plans that it returns say nothing of the household. The reasons stay in
// the hearing, for a caller who may show them to an adult.
type Hearing struct {
	Rules *Rules
	Stock pantry.Stock
	// Used gives a day's energy so far. See [Rules.Day].
	Used func(day string) Use
	// Member is the household role of whoever asks, if any.
	Member string
	// Timeless leaves out the rules that depend on the hour.
	Timeless bool

	Objections, Cautions []Objection
	// Use is the estimate for the latest work that the rules on machines have judged.
	Use *Use
}

// note keeps one of each, since an order may be put to several devices.
func note(list *[]Objection, more ...Objection) {
	for _, o := range more {
		if !slices.ContainsFunc(*list, func(p Objection) bool { return p.Fact == o.Fact && p.String() == o.String() }) {
			*list = append(*list, o)
		}
	}
}

func (h *Hearing) refuse(all []Objection) *execution.Plan {
	if len(all) == 0 {
		return nil
	}
	note(&h.Objections, all...)
	return all[0].Kind.Refusal()
}

// Dish hears what can be said of a recipe alone, and returns a refusal or nil.
func (h *Hearing) Dish(r *recipe.Recipe, byMachine bool) *execution.Plan {
	var all []Objection
	if len(h.Rules.facts) > 0 {
		d := h.Rules.judgeWithCare(r)
		all = d.objections
		note(&h.Cautions, d.cautions...)
	}
	// Allergens come first, so that they give the reason.
	if stocked := h.Rules.inStock(r, h.Stock); len(stocked) > 0 {
		all = append(stocked, all...)
	}
	if o := h.Rules.ToCook(h.Member, r, byMachine); o != nil {
		all = append(all, *o)
	}
	return h.refuse(all)
}

// ByHand hears all that [Hearing.AdmitByHand] would, with no admission.
func (h *Hearing) ByHand(r *recipe.Recipe, servings float64) {
	h.Dish(r, false)
	if scaled, err := r.Scaled(servings); err == nil {
		h.lookAtStock(scaled)
	}
}

// Close sums up a preview over several devices. An objection to one that was not
// chosen is no objection, and a refusal that came first may have hidden one to the dish.
func (h *Hearing) Close(refusal *execution.Refusal, dish *recipe.Recipe) {
	if refusal == nil || refusal.Reason == execution.Busy {
		h.Objections = nil
	} else if len(h.Objections) == 0 {
		h.Dish(dish, false)
	}
}

// Allows reports whether the household may eat a recipe.
func (h *Hearing) Allows(r *recipe.Recipe) bool { return h.Rules.Objection(r) == nil }

// bind leaves the order's own allergen blocks as they are, since those are
// stored, and sent to a device that cooks whole recipes.
func (h *Hearing) bind(order cook.Order, byMachine bool) cook.Order {
	order.Rules = append(slices.Clip(order.Rules), func(j *cook.Job) *execution.Plan { return h.Dish(j.Recipe, byMachine) })
	// Such a device is told of a vulnerable diner too, so only where that changes a limit.
	if h.Rules.Vulnerable() && (!byMachine || hasEgg(order)) {
		order.Vulnerable = true
	}
	return order
}

func hasEgg(order cook.Order) bool {
	r, err := recipe.Decode(order.Recipe)
	return err != nil || slices.ContainsFunc(r.Ingredients, func(i recipe.Ingredient) bool { return i.Food().Class == recipe.ClassEggDish })
}

// AdmitByHand is [cook.Admit] for a person, whom no rule on machines binds.
func (h *Hearing) AdmitByHand(order cook.Order) (*cook.Job, error) {
	job, err := cook.Admit(h.bind(order, false))
	if err == nil {
		h.lookAtStock(job.Recipe)
	}
	return job, err
}

// Admit is [cook.Admit] for a machine that would start at the order's time.
func (h *Hearing) Admit(order cook.Order) (*cook.Job, error) {
	job, err := cook.Admit(h.bind(order, true))
	if err != nil || job.Plan.Refusal != nil {
		return job, err
	}
	if h.Rules.RestrictsMachines() {
		job.Plan = cmp.Or(h.work(h.Rules.Estimate(job)), job.Plan)
	}
	if job.Plan.Refusal == nil && h.lookAtStock(job.Recipe) {
		job.Plan.Warnings = append(job.Plan.Warnings, stockWarning)
	}
	return job, nil
}

// Unprotected is the refusal for a device that cannot be held to the limits for a vulnerable diner.
func (h *Hearing) Unprotected(device string) *execution.Plan {
	return h.refuse([]Objection{{Kind: Unprotected, What: device}})
}

func (h *Hearing) work(w Work) *execution.Plan {
	var used Use
	if h.Use = &w.Use; h.Used != nil {
		used = h.Used(h.Rules.Day(w.From))
	}
	return h.refuse(slices.DeleteFunc(h.Rules.ToWork(w, used), func(o Objection) bool {
		return h.Timeless && (o.Kind == BusyZone || o.Kind == QuietHours || o.Kind == CookingHours)
	}))
}

// Plan is [meal.Plan], judged at the time that the meal would be cooked.
func (h *Hearing) Plan(asked meal.Request) (*meal.Schedule, error) {
	asked.Dishes, asked.Devices = slices.Clone(asked.Dishes), slices.Clone(asked.Devices)
	for i := range asked.Dishes {
		asked.Dishes[i] = h.bind(asked.Dishes[i], true)
	}
	s, err := h.planMachines(asked)
	if err != nil || s.Refusal != nil {
		return s, err
	}
	h.Objections = nil // any were to a device that the meal does without
	if h.Rules.RestrictsMachines() {
		if no := h.work(h.Rules.EstimateMeal(s, asked.Devices)); no != nil {
			return refusedMeal(no), nil
		}
	}
	for i, dish := range s.Dishes {
		if h.lookAtStock(s.Job(i).Recipe) {
			s.Warnings = append(s.Warnings, meal.Warning{Recipe: dish.Recipe, Warning: stockWarning})
		}
	}
	return s, nil
}

// planMachines keeps the meal out of closed zones and under the peak. A schedule
// is stored and shown to agents, so it never has the household's own figure.
func (h *Hearing) planMachines(asked meal.Request) (*meal.Schedule, error) {
	for i, d := range asked.Devices {
		asked.Devices[i].Prepare = func(o *cook.Order) {
			if d.Prepare != nil {
				d.Prepare(o)
			}
			o.Rules = append(o.Rules, func(j *cook.Job) *execution.Plan {
				all := h.Rules.ToWork(Work{Devices: []*device.Capabilities{j.Device}, From: o.Now, To: o.Now.Add(time.Second)}, Use{})
				return h.refuse(slices.DeleteFunc(all, func(o Objection) bool { return o.Kind != ClosedZone }))
			})
		}
	}
	watts, limit := h.Rules.peak()
	if limit == nil || watts == 0 || asked.PowerCapW > 0 && asked.PowerCapW <= watts {
		return meal.Plan(asked) // no heater is under a peak of 0, which the work is then refused for
	}
	capped := asked
	capped.PowerCapW = watts
	s, err := meal.Plan(capped)
	if err == nil && s.Refusal == nil {
		s.PowerCapW = asked.PowerCapW
		return s, nil
	}
	if s, err = meal.Plan(asked); err != nil || s.Refusal != nil {
		return s, err
	}
	return refusedMeal(h.refuse([]Objection{{Kind: PeakPower, What: overPeak(s.PeakW, watts), Fact: limit}})), nil
}

func refusedMeal(no *execution.Plan) *meal.Schedule {
	return &meal.Schedule{State: execution.Refused, Refusal: no.Refusal, Remedy: no.Remedy}
}
