package app

import "github.com/cookwala/cookwala/internal/playbook"

// remedies are the playbooks' options that add nothing which the household's rules forbid or doubt.
func (h *Hub) remedies(incident string, f playbook.Facts) []playbook.Option {
	if f.MayAdd == nil { // a Mission has its own, which heeds its wish as well
		rules := h.Rules()
		f.MayAdd = func(food string) bool { yes, _ := rules.MayEat(food); return yes }
	}
	f.RecipeHash = h.Recipes.Original(f.RecipeHash)
	return h.playbooks.Load().Options(incident, f)
}
