package holder

import "github.com/cookwala/cookwala/internal/playbook"

// remedies asks the playbooks about the step that the kitchen is at. A food may be added if all may eat it, and there is some.
func (t *turn) remedies(incident string, f playbook.Facts) []playbook.Option {
	if run := t.run(); run != nil {
		f.RecipeHash, f.Node, f.Op = t.course().Hash, run.Node, run.Op
	}
	f.MayAdd = func(food string) bool {
		safe, inStock := t.s.Kitchen.Garnish(t.brief, food)
		return safe && inStock
	}
	return t.s.Playbooks(incident, f)
}
