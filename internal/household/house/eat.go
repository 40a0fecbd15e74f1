package house

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// A ban is on one food, by name.
type ban struct {
	kind Kind
	name string
	sought
	fact *facet.Fact
}

func (r *Rules) readBans() {
	for _, f := range r.facts {
		add := func(kind Kind, names []string) {
			for _, name := range names {
				b := ban{kind, name, seek(name), f}
				if kind == Allergy || kind == Intolerance || kind == Medication {
					food := foodBehind(name)
					if b.sought = seek(food); food == "gluten" {
						b.name = food // "cannot tolerate coeliac" would read badly
					}
				}
				r.bans = append(r.bans, b)
			}
		}
		switch v := f.Says.(type) {
		case *facet.Allergies:
			add(Allergy, slices.DeleteFunc(slices.Clone(v.OtherFoods), func(name string) bool { return facet.AllergenNamed(name) != 0 }))
		case *facet.Intolerances:
			add(Intolerance, v.Intolerances)
		case *facet.Medications:
			add(Medication, v.AvoidWithFood)
		case *facet.Pregnancy:
			add(Pregnancy, v.Avoid())
		case *facet.HardNOs:
			add(HardNO, v.Ingredients)
		case *facet.Animals:
			add(Pets, v.Toxic())
		case *facet.Foods:
			if kind, ok := map[string]Kind{facet.TypeOffensive: Offensive, facet.TypePetFoods: Pets}[f.Type]; ok {
				add(kind, v.Ingredients)
			}
		}
	}
}

// A dish is a recipe as the rules see it.
type dish struct {
	*recipe.Recipe
	// foods are in the order of the ingredients.
	foods             []*food
	present, unstated recipe.AllergenSet

	objections, cautions []Objection
}

func readDish(of *recipe.Recipe) *dish {
	d := &dish{Recipe: of}
	d.present, d.unstated = of.Allergens()
	for i := range of.Ingredients {
		f := foodOf(&of.Ingredients[i])
		d.foods, d.present = append(d.foods, f), d.present|f.allergens
	}
	return d
}

// first returns the first ingredient that is so, or nil.
func (d *dish) first(so func(*food) bool) *recipe.Ingredient {
	if i := slices.IndexFunc(d.foods, so); i >= 0 {
		return &d.Ingredients[i]
	}
	return nil
}

func (d *dish) holder(of recipe.AllergenSet) *recipe.Ingredient {
	return d.first(func(f *food) bool { return f.allergens&of != 0 })
}

// suspect returns an ingredient that mostly holds an allergen, whatever the lists say.
func (d *dish) suspect(of recipe.AllergenSet) *recipe.Ingredient {
	return d.first(func(f *food) bool { return f.likely&of != 0 })
}

func (d *dish) object(kind Kind, what string, i *recipe.Ingredient, f *facet.Fact) {
	d.objections = append(d.objections, Objection{kind, what, i, f})
}

func (d *dish) warn(kind Kind, what string, i *recipe.Ingredient, f *facet.Fact) {
	d.cautions = append(d.cautions, Objection{kind, what, i, f})
}

// RestrictsFood reports whether there is any recipe that the rules could object to.
func (r *Rules) RestrictsFood() bool {
	return len(r.diets) > 0 || slices.ContainsFunc(r.bans, func(b ban) bool { return b.kind != Pets }) ||
		slices.ContainsFunc(r.facts, func(f *facet.Fact) bool {
			nos, ok := f.Says.(*facet.HardNOs)
			return ok && len(nos.Operations) > 0
		}) || r.Blocked() != 0
}

// Blocked returns the allergens that anyone is allergic to.
func (r *Rules) Blocked() (set recipe.AllergenSet) {
	for _, v := range facet.Saying[facet.Allergies](r.facts) {
		set |= v.Blocked()
	}
	return set
}

// Objection returns the gravest reason that the household may not have a recipe, or nil.
func (r *Rules) Objection(to *recipe.Recipe) *Objection {
	if all := r.Objections(to); len(all) > 0 {
		return &all[0]
	}
	return nil
}

// Objections returns every such reason, allergies first.
func (r *Rules) Objections(to *recipe.Recipe) []Objection {
	if !r.RestrictsFood() {
		return nil
	}
	return r.judge(readDish(to)).objections
}

// Cautions returns what an adult should know, and is no reason to refuse.
func (r *Rules) Cautions(about *recipe.Recipe) []Objection {
	if len(r.facts) == 0 {
		return nil
	}
	return r.judgeWithCare(about).cautions
}

func (r *Rules) judge(d *dish) *dish {
	for f, v := range facet.Saying[facet.Allergies](r.facts) {
		if held := v.Blocked() & d.present; held != 0 {
			d.object(Allergy, held.String(), d.holder(held), f)
		} else if open := v.Blocked() & d.unstated; open != 0 {
			d.object(AllergyUnstated, open.String(), nil, f)
		} else if written := v.Blocked() & d.written().allergens; written != 0 {
			d.object(Allergy, written.String(), nil, f)
		} else if suspect := d.suspect(v.Blocked()); suspect != nil {
			d.warn(Doubt, v.Blocked().String(), suspect, f)
		}
	}
	for _, allergies := range []bool{true, false} {
		for _, b := range r.bans {
			if allergies == (b.kind == Allergy) {
				b.judge(d)
			}
		}
	}
	for _, diet := range r.diets {
		diet.judge(d)
	}
	for f, v := range facet.Saying[facet.HardNOs](r.facts) {
		for _, op := range v.Operations {
			if slices.ContainsFunc(d.Process.Nodes, func(n recipe.Node) bool { return n.Op == op }) {
				d.object(Operation, op, nil, f)
			} else if slices.ContainsFunc(d.Process.Nodes, func(n recipe.Node) bool { return n.Op == recipe.OpLegacyStep }) {
				d.warn(Doubt, op, nil, f)
			}
		}
	}
	for _, f := range r.facts {
		level := 0
		switch v := f.Says.(type) {
		case *facet.Swallowing:
			level = v.IDDSI
		case *facet.Care:
			level = v.IDDSI
		}
		if level > 0 && level < 7 {
			d.warn(Texture, strconv.Itoa(level), nil, f)
		}
	}
	return d
}

func (b ban) judge(d *dish) {
	sure := d.first(func(f *food) bool { surely, _ := b.in(f); return surely })
	unsure := d.first(func(f *food) bool {
		_, perhaps := b.in(f)
		return perhaps || b.kind == Allergy && (!f.known || f.is["_mixed"])
	})
	// A trace matters to a body, and not to a conscience.
	byLabel := b.kind == Intolerance || b.kind == Medication
	var standIn *recipe.Ingredient
	if b.kind == Intolerance && b.group != 0 {
		standIn = d.standIn(b.group, b.readings[0][0])
		unsure = cmp.Or(unsure, d.suspect(b.group))
	}
	switch {
	case b.kind == Pets:
		if sure != nil && !slices.ContainsFunc(d.cautions, func(o Objection) bool { return o.Kind == Pets && o.Ingredient == sure }) {
			d.warn(Pets, b.name, sure, b.fact)
		}
	case standIn != nil:
		d.warn(Doubt, b.name, standIn, b.fact)
	case sure != nil, byLabel && b.group&d.present != 0, (b.kind == Allergy || b.kind == Medication) && b.isWrittenIn(d):
		d.object(b.kind, b.name, sure, b.fact)
	case unsure != nil, byLabel && b.group&d.unstated != 0:
		d.warn(Doubt, b.name, unsure, b.fact)
	}
}
