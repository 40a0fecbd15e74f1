package structure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// tools are by operation, without the prefix cw.eq.
var tools = map[string]string{
	"cut": "tool.knife.chef", "peel": "tool.knife.chef", "trim": "tool.knife.chef", "grate": "tool.grater", "whisk": "tool.whisk",
	"blend": "tool.blender.immersion", "drain": "tool.sieve", "roll_out": "tool.rolling_pin",
	"chill": "cold.fridge", "marinate": "cold.fridge", "freeze": "cold.freezer",
}

var (
	vesselsByPlace = map[Place]string{Pan: "vessel.pan.skillet", Pot: "vessel.pot.sauce", Wok: "vessel.pan.wok"}
	// These operations will not do in any other vessel.
	vesselsByOperation = map[string]string{"deep_fry": "vessel.pot.fryer", "steam": "vessel.pot.steamer", "pressure_cook": "vessel.pot.pressure"}
)

// A pan is a vessel on the hob. Its kind is settled by all that is done in it:
// the oil for a soup is heated in the soup's pot.
type pan struct {
	ref, named, needed string
	wet                bool
}

func (p *pan) class() string {
	if p.wet {
		return cmp.Or(p.needed, p.named, vesselsByPlace[Pot])
	}
	return cmp.Or(p.needed, p.named, vesselsByPlace[Pan])
}

// equipment lists what the recipe needs, and gives each action's refs.
func (d *Draft) equipment() (all []recipe.Equipment, byAction map[string][]string) {
	all, byAction = []recipe.Equipment{}, map[string][]string{}
	need := func(a *Action, ref, class string) {
		if byAction[a.ID] = append(byAction[a.ID], ref); !slices.ContainsFunc(all, func(e recipe.Equipment) bool { return e.Ref == ref }) {
			all = append(all, recipe.Equipment{Ref: ref, Class: "cw.eq." + class})
		}
	}
	needKind := func(a *Action, class string) { need(a, "the_"+strings.Split(class, ".")[1], class) }
	pans := d.pans()
	for _, a := range d.Actions() {
		switch {
		case a.preheats():
			needKind(a, "heat."+string(a.Where))
		case a.onHob():
			needKind(a, "heat.hob")
			need(a, pans[a.ID].ref, pans[a.ID].class())
		case a.medium() == recipe.MediumRadiant:
			needKind(a, "heat.grill")
			needKind(a, "vessel.tray.baking")
		case a.medium() == recipe.MediumAir:
			needKind(a, "heat.oven")
			need(a, "tray_"+a.ID, "vessel.tray.baking")
		case tools[strings.TrimPrefix(a.Op, opPrefix)] != "":
			needKind(a, tools[strings.TrimPrefix(a.Op, opPrefix)])
		}
	}
	return all, byAction
}

// pans follows the food from pan to pan. It stays in one until it is drained,
// shaped or baked, or an action names another kind.
func (d *Draft) pans() map[string]*pan {
	pans, count := map[string]*pan{}, 0
	for _, a := range d.Actions() {
		var p *pan
		for _, id := range a.From {
			p = cmp.Or(p, pans[id])
		}
		if !a.onHob() {
			if a.is("mix", "whisk", "fold", "season", "blend", "crush", "rest", "wait", "garnish", "form_wells", "crack") || a.is("transfer") && len(a.Ingredients) > 0 {
				pans[a.ID] = p
			}
			continue
		}
		named := vesselsByPlace[a.Where]
		if p == nil || named != "" && p.named != "" && named != p.named {
			count++
			p = &pan{ref: "vessel_" + strconv.Itoa(count)}
		}
		p.named, p.wet = cmp.Or(p.named, named), p.wet || a.inWater()
		p.needed = cmp.Or(vesselsByOperation[strings.TrimPrefix(a.Op, opPrefix)], p.needed)
		pans[a.ID] = p
	}
	return pans
}
