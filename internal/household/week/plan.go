package week

import (
	"math"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/nutrition"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// A Plan is a week's picks as they stand now.
type Plan struct {
	Days []Day `json:"days"`
	// Over says that its last meal has passed.
	Over bool `json:"over,omitzero"`
	// Portions is left out if nobody has said how many eat.
	Portions float64 `json:"portions,omitzero"`
	// Unfilled counts the meals still to come that have no dish.
	Unfilled int `json:"unfilled"`
	// Packs are those applied, as id@version.
	Packs    []string  `json:"packs,omitzero"`
	Spending *Spending `json:"spending,omitzero"`
	Waste    Waste     `json:"waste"`
}

// A Day is one of a plan's.
type Day struct {
	Day   pantry.Date `json:"day" format:"date"`
	Meals []Serving   `json:"meals"`
	// Nutrition is one person's. Unless the day is Whole, with a dish for
	// breakfast, lunch and dinner, it is only part of what they eat.
	Nutrition nutrition.Facts `json:"nutrition"`
	Whole     bool            `json:"whole"`
	Health    *Health         `json:"health,omitzero"`
}

// A Serving is a meal with its dish, or else a gap.
type Serving struct {
	Meal    Meal     `json:"meal"`
	Over    bool     `json:"over,omitzero"`
	Dish    *Dish    `json:"dish,omitzero"`
	Reasons []Reason `json:"reasons,omitzero"`
	Gap     Gap      `json:"gap,omitzero"`
	// Removed marks a gap where a dish had been planned.
	Removed bool `json:"removed,omitzero"`
}

// Spending is what the week's food costs, that in stock included.
type Spending struct {
	Cost    Cost            `json:"cost"`
	PerWeek *document.Money `json:"perWeek,omitzero"`
	Verdict Verdict         `json:"verdict,omitzero"`
	PerMeal *document.Money `json:"perMeal,omitzero"`
	// MealsOver counts the meals that cost more than PerMeal.
	MealsOver int `json:"mealsOver,omitzero"`
}

// Waste is the stock that will expire unused by the plan's last day.
type Waste struct {
	Foods     []Leftover `json:"foods"`
	ExpectedG float64    `json:"expectedG"`
	// Unweighed counts the foods that ExpectedG has to leave out.
	Unweighed int      `json:"unweighed"`
	TargetG   *float64 `json:"targetG,omitzero"`
	Verdict   Verdict  `json:"verdict,omitzero"`
	// RecentG is what has really been thrown away in a week lately, if any was recorded.
	RecentG *float64 `json:"recentG,omitzero"`
}

// A Leftover is what the plan leaves of an item.
type Leftover struct {
	Names document.LangMap `json:"names"`
	Qty   recipe.Quantity  `json:"qty"`
	UseBy pantry.Date      `json:"useBy" format:"date"`
}

// Review works out what some picks come to with the stock, the rules and the
// recipes as they are now. A dish that may no longer be served is left out.
func Review(in *Input, picks []Pick, reorders []pantry.Shortage) (*Plan, *List) {
	k, recipes := newKitchen(in), make(map[string]Recipe, len(in.Recipes))
	for _, r := range in.Recipes {
		recipes[r.Name] = r
	}
	r := &review{kitchen: k, recipes: recipes, stock: k.Stock, plan: &Plan{Portions: in.Portions, Days: []Day{}, Spending: &Spending{}}}
	r.plan.Over = len(picks) == 0 || picks[len(picks)-1].over(in.Now)
	for len(picks) > 0 {
		n := slices.IndexFunc(picks, func(p Pick) bool { return p.Day != picks[0].Day })
		if n < 0 {
			n = len(picks)
		}
		r.plan.Days, picks = append(r.plan.Days, r.dayOf(picks[:n])), picks[n:]
	}
	if in.Packs != nil {
		r.plan.Packs = in.Packs.Refs()
	}
	spending := r.plan.Spending
	spending.Cost, spending.Verdict = *k.till.cost(r.cost), r.cost.against(in.Budget.PerWeek)
	spending.PerWeek, spending.PerMeal = k.till.money(in.Budget.PerWeek), k.till.money(in.Budget.PerMeal)
	r.plan.Waste = k.waste(r.stock)
	for _, reorder := range reorders {
		r.basket.add(reorder, "")
	}
	return r.plan, r.basket.list(k.till)
}

type review struct {
	*kitchen
	recipes map[string]Recipe
	stock   pantry.Stock
	cost    tally
	basket  basket
	plan    *Plan
}

func (r *review) dayOf(picks []Pick) Day {
	day, food := Day{Day: picks[0].Day}, eaten{}
	for _, p := range picks {
		serving := Serving{Meal: p.Meal, Over: p.over(r.Now), Gap: p.Gap}
		if p.Recipe != "" {
			if d := r.admit(p, food); d.gap == "" {
				food, serving.Dish, serving.Reasons = food.plus(p.Meal, d), r.serve(p, d), r.withTastes(p.Reasons, d)
			} else {
				serving.Gap, serving.Removed = d.gap, true
			}
		}
		if serving.Dish == nil && !serving.Over {
			r.plan.Unfilled++
		}
		day.Meals = append(day.Meals, serving)
	}
	if day.Nutrition, day.Whole = food.facts, food.whole(); r.Packs != nil {
		day.Health = new(r.judge.day(food.facts, food.whole()))
	}
	return day
}

func (r *review) admit(p Pick, before eaten) *dish {
	named, found := r.recipes[p.Recipe]
	if !found {
		return &dish{gap: Gone}
	}
	d := r.dish(named)
	if day := before.plus(p.Meal, d); d.gap == "" && blocks(r.judge.day(day.facts, day.whole()).Findings) {
		d.gap = Blocked
	}
	return d
}

func (r *review) serve(p Pick, d *dish) *Dish {
	var taking pantry.Taking
	if !p.over(r.Now) {
		r.stock, taking = d.take(r.stock, p.cookedAt(r.Now))
	}
	for _, short := range taking.Short {
		r.basket.add(short, p.Day)
	}
	shown := r.show(d, taking)
	if r.cost = r.cost.plus(d.cost); shown.Budget == Missed {
		r.plan.Spending.MealsOver++
	}
	return shown
}

// waste does not count what is past using already: no plan can save it.
func (k *kitchen) waste(left pantry.Stock) Waste {
	w := Waste{Foods: []Leftover{}, TargetG: k.MostWasteG}
	for _, item := range left.Usable(k.Now) {
		if day, dated := item.UseBy(); dated && day <= k.day(Days-1) {
			names := item.Food().Names
			if item.Label != "" {
				names = document.LangMap{"und": item.Label}
			}
			w.Foods = append(w.Foods, Leftover{names, item.Qty, day})
			if grams, _, known := item.Grams(); known {
				w.ExpectedG += grams
			} else {
				w.Unweighed++
			}
		}
	}
	if w.ExpectedG = math.Round(w.ExpectedG); w.TargetG != nil {
		w.Verdict = verdictOf(w.ExpectedG > *w.TargetG, w.Unweighed > 0)
	}
	return w
}

// ForEveryone takes out all that tells of adopted packs, money or why the house
// rules a dish out, for a member of the household who is no adult of it.
func (p *Plan) ForEveryone() {
	p.Packs, p.Spending = nil, nil
	for i := range p.Days {
		day := &p.Days[i]
		day.Health = nil
		for n := range day.Meals {
			s := &day.Meals[n]
			s.Dish.forEveryone()
			if s.Reasons = slices.DeleteFunc(slices.Clone(s.Reasons), Reason.forAdults); s.Dish == nil {
				s.Gap = NoRecipe
			}
		}
	}
}
