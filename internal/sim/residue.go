package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A Smear is what food leaves on whatever touches it, and picks up from that.
type Smear struct {
	// Germs names the raw ingredients whose germs are alive in it.
	Germs     []string
	Allergens recipe.AllergenSet
	Haram     bool
}

func (s Smear) plus(other Smear) Smear {
	germs := slices.Concat(s.Germs, other.Germs)
	slices.Sort(germs)
	return Smear{slices.Compact(germs), s.Allergens | other.Allergens, s.Haram || other.Haram}
}

// Germs die at these temperatures: at the core of poultry, mince and egg, and on
// the surface of anything else.
const deepGermsDieC, surfaceGermsDieC = 60, 63

// contact is the part of a food's history that concerns what it has touched.
type contact struct {
	// own came with it from the pantry, and picked from vessels and tools.
	own, picked Smear
	deep        bool
}

func (c *contact) heat(coreC, surfaceC float64) {
	seared := max(coreC, surfaceC) >= surfaceGermsDieC
	if seared {
		c.picked.Germs = nil
	}
	if coreC >= deepGermsDieC || seared && !c.deep {
		c.own.Germs, c.deep = nil, false
	}
}

func (c *contact) join(other contact) {
	*c = contact{c.own.plus(other.own), c.picked.plus(other.picked), c.deep || other.deep}
}

func (s Stock) contact() contact {
	c := contact{own: Smear{Allergens: s.Food.Allergens | s.Allergens, Haram: s.Haram}}
	if class := s.Food.Class; class != "" && class != recipe.ClassLeftovers {
		c.own.Germs, c.deep = []string{s.Lot}, class != recipe.ClassWholeMeat && class != recipe.ClassFish
	}
	return c
}

// haram knows the commonest kinds of pork and alcohol by name.
func haram(ingredientID string) bool {
	words := strings.FieldsFunc(ingredientID, func(r rune) bool { return r == '.' || r == '_' })
	has := func(sought ...string) bool {
		return slices.ContainsFunc(sought, func(word string) bool { return slices.Contains(words, word) })
	}
	return has("pork", "bacon", "ham", "lard", "pancetta", "wine", "beer", "rum", "brandy", "sherry") && !has("vinegar", "halal")
}

// Residue is what is truly on a kitchen's vessels and tools, by their class.
type Residue map[string]Smear

// utensils are shared by the benches that work on the same food.
type utensils struct {
	// shelved is what earlier runs left, and out has those that this run has taken.
	shelved Residue
	out     map[device.Tool]Smear
	// served are the pots that go to the table, as the last one worked on does.
	served []*pot
	last   *pot
}

// Inherit has the kitchen begin with what another run left.
func (k *Kitchen) Inherit(left Residue) { k.utensils.shelved = maps.Clone(left) }

// Residue is what the run leaves on its vessels and tools.
func (k *Kitchen) Residue() Residue {
	k.putDown()
	left := Residue{}
	maps.Copy(left, k.utensils.shelved)
	for tool, smear := range k.utensils.out {
		if smear.Germs != nil { // lest the next dish take them for its own
			smear.Germs = []string{"an earlier dish"}
		}
		left[tool.Class] = left[tool.Class].plus(smear)
	}
	return left
}

// Picked is what the food for the table has from vessels and tools.
func (k *Kitchen) Picked() (picked Smear) {
	for _, p := range append(slices.Clip(k.utensils.served), k.utensils.last) {
		if p != nil {
			for _, part := range p.parts("", -1) {
				picked = picked.plus(part.past.picked)
			}
		}
	}
	return picked
}

func within(class, wider string) bool { return strings.HasPrefix(class+".", wider+".") }

func (u *utensils) on(tool device.Tool) Smear {
	smear, taken := u.out[tool]
	for class, left := range u.shelved {
		if !taken && (within(class, tool.Class) || within(tool.Class, class)) {
			smear = smear.plus(left)
		}
	}
	return smear
}

func (u *utensils) wash(tool device.Tool) {
	if tool.ID != "" {
		u.out[tool] = Smear{}
		return
	}
	maps.DeleteFunc(u.shelved, func(class string, _ Smear) bool { return within(class, tool.Class) })
}

func (p *pot) smear() (all Smear) {
	for _, part := range p.parts("", -1) {
		all = all.plus(part.past.own).plus(part.past.picked)
	}
	return all
}

// putDown ends the present task's contact. Utensils that stayed with the food
// until its germs died have lost theirs too, and a wash counts if it was finished.
func (k *Kitchen) putDown() {
	if t := k.task; t != nil && t.Op == recipe.OpClean && k.handling <= 0 {
		for _, tool := range t.Tools {
			k.utensils.wash(tool)
		}
	}
	if k.touched != nil && k.touched.kg() > 0 && k.touched.smear().Germs == nil {
		for _, tool := range k.inHand {
			smear := k.utensils.out[tool]
			smear.Germs = nil
			k.utensils.out[tool] = smear
		}
	}
	k.touched, k.inHand = nil, nil
}

// touch passes soil between a task's food and its utensils.
func (k *Kitchen) touch(t *device.Task) {
	p, u := k.lots[t.Output], k.utensils
	if t.Op == recipe.OpClean || p == nil || p.kg() == 0 {
		return
	}
	k.touched, k.inHand = p, append(slices.Clip(t.Tools), device.Tool{ID: t.Cookware.ID, Class: t.Cookware.Class})
	var given Smear
	for _, tool := range k.inHand {
		given = given.plus(u.on(tool))
	}
	had := p.smear()
	for _, tool := range k.inHand {
		u.out[tool] = had.plus(given)
	}
	given.Germs = slices.DeleteFunc(given.Germs, func(lot string) bool { return slices.Contains(had.Germs, lot) })
	given.Allergens, given.Haram = given.Allergens&^had.Allergens, given.Haram && !had.Haram
	for _, part := range p.parts("", -1) {
		part.past.picked = part.past.picked.plus(given)
	}
	if u.last = p; t.Op == "cw.op.serve" {
		u.served = append(u.served, p)
	}
}
