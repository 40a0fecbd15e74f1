package house

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

var nothing = &food{}

// written is all that a recipe's written steps name, since "top with kiwi" is
// often in no list of ingredients.
func (d *dish) written() *food {
	var steps []string
	for i := range d.Process.Nodes {
		if n := &d.Process.Nodes[i]; n.Op == recipe.OpLegacyStep {
			for _, text := range d.Text {
				steps = append(steps, text.Steps[n.ID])
			}
		}
	}
	if steps == nil {
		return nothing
	}
	slices.Sort(steps)
	prose := strings.Join(steps, ";")
	key := sha256.Sum256([]byte(prose))
	return readOnce(string(key[:]), func() *food {
		f := foodNamed(strings.Split(prose, ".")...)
		f.is["meat"] = f.is["_animal"] // one minces garlic too
		return f
	})
}

func (b ban) isWrittenIn(d *dish) bool {
	surely, _ := b.in(d.written())
	return surely
}

// judgeWithCare also warns of what only the written steps name. Prose is easily
// misread, so it refuses for nothing but an allergy or a medicine.
func (r *Rules) judgeWithCare(of *recipe.Recipe) *dish {
	d := r.judge(readDish(of))
	if len(d.objections) > 0 {
		return d
	}
	for _, b := range r.bans {
		if b.kind != Pets && b.isWrittenIn(d) {
			d.warn(Doubt, b.name, nil, b.fact)
		}
	}
	for _, diet := range r.diets {
		if diet.forbidsAny(d.written().is) {
			d.warn(Doubt, diet.name, nil, diet.fact)
		}
	}
	return d
}
