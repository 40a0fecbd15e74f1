package playbook

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

func ids(options []Option) string {
	var all []string
	for _, o := range options {
		all = append(all, o.ID)
	}
	return strings.Join(all, " ")
}

func TestEveryIncidentHasAWayOut(t *testing.T) {
	for _, incident := range append(recipe.IncidentTypes(), Prefix+"contaminated", Prefix+"refused") {
		options, name := Bundled().Options(incident, Facts{}), strings.TrimPrefix(incident, Prefix)
		grave := slices.Contains(ruinous, name) || slices.Contains(timed, name) || name == "refused"
		// A plan takes the first option, so a lesser mishap must not cost the dish for want of facts.
		if len(options) == 0 || options[0].Kind.Keeps() == grave || grave && slices.ContainsFunc(options, func(o Option) bool { return o.Kind.Keeps() }) {
			t.Errorf("with nothing known, %s has %q", name, ids(options))
		}
	}
}

func TestTheDataIsWhole(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range Bundled().Playbooks {
		names := slices.Clone(p.Incidents)
		for _, o := range p.Options {
			names = append(names, o.Ref())
			for _, words := range append([]document.LangMap{p.Title, o.Title}, o.Steps...) {
				if words["en"] == "" || words["ar"] == "" || len(o.Steps) == 0 || !slices.Contains(o.Kind.Values(), o.Kind) {
					t.Errorf("%s lacks something: %v", o.Ref(), words)
				}
			}
			for _, op := range slices.Concat(p.Ops, o.Ops) {
				if _, known := recipe.LookupOperation(op); !known {
					t.Errorf("%s names %s", o.Ref(), op)
				}
			}
			// A guided cook does not keep the allergens that were ruled out at its start.
			for _, food := range o.Adds {
				if draft.LikelyAllergens(food) != 0 {
					t.Errorf("%s adds %s, which has an allergen", o.Ref(), food)
				}
			}
		}
		for _, name := range names {
			if seen[name] {
				t.Errorf("%s comes twice", name)
			}
			seen[name] = true
		}
	}
}

func TestConditions(t *testing.T) {
	const simmer, lost = "cw.op.simmer", "other_dish again discard"
	l := Bundled().With(Special{"h", "n1", Prefix + "power_outage", []string{"cw.pb.power_outage#reheat", "cw.pb.power_outage#discard"}})
	for _, c := range []struct {
		incident string
		facts    Facts
		want     string
	}{
		{"too_salty", Facts{Op: simmer, MayAdd: func(string) bool { return true }}, "dilute potato no_more_salt again"},
		{"too_salty", Facts{Op: simmer, MayAdd: func(string) bool { return false }}, "dilute no_more_salt again"},
		{"too_salty", Facts{Op: "cw.op.roast"}, "no_more_salt again"},
		{"too_salty", Facts{Op: simmer, Unsafe: true}, "again"},
		{"too_salty", Facts{Op: simmer, WarmMinutes: new(121.0)}, "again"},
		{"power_outage", Facts{WarmMinutes: new(60.0)}, "carry_on reheat " + lost},
		{"power_outage", Facts{WarmMinutes: new(120.0)}, "reheat " + lost},
		{"power_outage", Facts{WarmMinutes: new(120.5)}, lost},
		{"power_outage", Facts{WarmMinutes: new(-1.0)}, lost},
		{"power_outage", Facts{WarmMinutes: new(math.NaN())}, lost},
		{"power_outage", Facts{RecipeHash: "h", Node: "n1"}, "discard other_dish again"},
		{"power_outage", Facts{RecipeHash: "h", Node: "n2"}, lost},
		{"foreign_object", Facts{WarmMinutes: new(0.0)}, "again other_dish discard"},
		{"unheard_of", Facts{}, ""},
	} {
		if got := ids(l.Options(Prefix+c.incident, c.facts)); got != c.want {
			t.Errorf("%s with %+v: %q, want %q", c.incident, c.facts, got, c.want)
		}
	}
}
