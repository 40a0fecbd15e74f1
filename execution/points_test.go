package execution

import (
	"fmt"
	"strings"
	"testing"
)

// point is a control point on the first step.
func point(limit string) string {
	return `"ccps": [{"id": "c1", "node": "n1", "limit": ` + limit + `}]`
}

var (
	coreAt74 = point(`{"sensor": "$core_temp", "gte": 74}`)
	noLimit  = point("null")
)

var controlPoints = []scenario{
	{name: "by a sensor", nodes: simmerUntil(""), safety: coreAt74, sensors: "core_temp", want: "model", points: "c1(core_temp≥74)", readers: "core_temp:sensor liquid_temp:model"},
	{name: "by a person", nodes: simmerUntil(""), safety: coreAt74, in: attended, want: "model", readers: "core_temp:human liquid_temp:model", says: "needs a thermometer"},
	{name: "not by a degraded sensor", nodes: simmerUntil(""), safety: coreAt74, sensors: `{"sensor": "$core_temp", "state": "degraded"}`, want: "missing_sensor_no_fallback n1"},
	{name: "not by the clock", nodes: simmerUntil(`"onSensorMissing": "time"`), safety: coreAt74, want: "missing_sensor_no_fallback n1"},
	{name: "never optional", nodes: simmerUntil(""), safety: point(`{"sensor": "$core_temp", "gte": 74, "optional": true}`), want: "missing_sensor_no_fallback n1"},
	{name: "not by a person if the step refuses", nodes: simmerUntil(`"onSensorMissing": "refuse"`), safety: coreAt74, sensors: "liquid_temp", in: attended, want: "missing_sensor_no_fallback n1"},
	{
		name: "the step's ending does not take its sensor", nodes: simmerUntil(`"all": [{"sensor": "$core_temp", "eq": "hot"}]`), safety: coreAt74, sensors: "core_temp",
		want: "model", readers: "core_temp:sensor liquid_temp:model",
	},
	{name: "no limit: the step's number", nodes: simmerUntil(`"all": [` + hotCore + `]`), safety: noLimit, sensors: "core_temp", want: "model", points: "c1(core_temp≥70)"},
	{name: "no limit: a bare check", nodes: `{"op": "@simmer", "until": ` + hotCore + `}`, safety: noLimit, want: "missing_sensor_no_fallback n1"},
	{
		name: "no limit: the stricter of step and pack", nodes: `{"op": "@hold", "until": {"all": [{"sensor": "$core_temp", "gte": 55}]}}`, safety: noLimit, sensors: "core_temp",
		want: "core_temp", points: "c1(core_temp≥55 core_temp≥60)",
	},
	{
		name: "no limit: the pack's number", nodes: `{"op": "@roast", "inputs": ["chicken"]}`, foods: "chicken", safety: noLimit, sensors: "core_temp",
		want: "core_temp", points: "c1(core_temp≥74) core.poultry(core_temp≥74)",
	},
	{name: "no number, and a person", nodes: simmerUntil(`"minTime": "PT10M"`), safety: noLimit, in: attended, want: "model", points: "c1()"},
	{name: "no number, and nobody", nodes: simmerUntil(`"minTime": "PT10M"`), safety: noLimit, want: "needs_human_present n1"},
	{name: "a limit that is only a time", nodes: simmerUntil(""), safety: point(`{"minTime": "PT10M"}`), want: "needs_human_present n1"},
	{name: "a limit that time alone can meet", nodes: simmerUntil(""), safety: point(`{"any": [` + hotCore + `, {"minTime": "PT1M"}]}`), sensors: "core_temp", want: "needs_human_present n1"},
	{name: "an ending that time alone can meet", nodes: simmerUntil(`"any": [` + hotCore + `, {"minTime": "PT1M"}]`), safety: noLimit, sensors: "core_temp", want: "needs_human_present n1"},
	{name: "named only by its step", nodes: `{"op": "@simmer", "ccp": "c9"}`, want: "needs_human_present n1", says: "c9"},
	{name: "on no step", nodes: simmerUntil(""), safety: `"ccps": [{"id": "c1", "node": "n7"}]`, want: "model", says: "belongs to no step"},
}

func TestControlPoints(t *testing.T) { runScenarios(t, controlPoints) }

func TestEggs(t *testing.T) {
	const (
		whites = `{"vision": "$egg_whites_set"}`
		at63   = `{"sensor": "$core_temp", "gte": 63}`
		both   = `{"all": [` + whites + `, ` + at63 + `]}`
		asked  = "c1(egg_whites_set core_temp≥63) "
		soft   = "core.egg_dishes(core_temp≥63) core.egg_dishes(egg_whites_set)"
		firm   = "core.egg_dishes(core_temp≥71)"
	)
	scenarios := []scenario{
		{name: "firm unless the recipe says", points: firm},
		{name: "soft with set whites", safety: point(both), points: asked + soft},
		{name: "not without them", safety: point(at63), points: "c1(core_temp≥63) " + firm},
		{name: "never under 63", safety: point(strings.Replace(both, "63", "50", 1)), points: "c1(egg_whites_set core_temp≥50) " + soft},
		{name: "not for a vulnerable diner", safety: point(both), in: Conditions{Vulnerable: true}, points: asked + firm},
		{
			name: "not against another pack", safety: point(both), limits: `{"id": "site", "kind": "min_core_temp", "min": 71, "appliesTo": {"foodClass": "egg_dish"}}`,
			points: asked + "core.egg_dishes(core_temp≥63) site(core_temp≥71) core.egg_dishes(egg_whites_set)",
		},
		{
			name: "the whites are not left to the clock", nodes: `{"op": "@poach", "inputs": ["egg_chicken_large"], "until": {"all": [` + whites + `]}}`,
			safety: point(at63), readers: "core_temp:sensor egg_whites_set:human liquid_temp:model",
		},
	}
	for i := range scenarios {
		sc := &scenarios[i]
		if sc.nodes == "" {
			sc.nodes = `{"op": "@poach", "inputs": ["egg_chicken_large"]}`
		}
		sc.foods, sc.sensors, sc.in.HumanPresent, sc.want = "egg_chicken_large", "core_temp", true, "model"
	}
	runScenarios(t, scenarios)
}

func TestAPlanHasABoundedNumberOfPoints(t *testing.T) {
	var foods, refs []string
	for i := range 300 {
		foods, refs = append(foods, fmt.Sprint("chicken_", i)), append(refs, fmt.Sprintf(`"chicken_%d"`, i))
	}
	runScenarios(t, []scenario{{
		name: "300 birds in each of 200 ovens", foods: strings.Join(foods, " "), sensors: "core_temp",
		nodes: `{"op": "@mix", "output": "all", "inputs": [` + strings.Join(refs, ", ") + `]}` + strings.Repeat(`, {"op": "@roast", "inputs": ["all"]}`, 200),
		want:  "missing_capability n168", says: "50,000",
	}})
}
