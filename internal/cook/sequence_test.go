package cook_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// These are things that cooks do every day, and that a naive loop gets wrong.
func TestCommonSequencesKeepTheirEnvelopes(t *testing.T) {
	for name, c := range map[string]struct{ ingredients, nodes string }{
		"a little stock into a searing pan": {"oil=oil:20 meat=beef_steak:200 stock=stock:250", `
			{"id":"n1","op":"sear","inputs":["oil","meat"],"output":"a","until":{"minTime":"PT4M"}},
			{"id":"n2","op":"simmer","inputs":["a","stock"],"params":{"lid":"on"},"until":{"minTime":"PT8M"}}`},
		"a kilogram of frozen peas into boiling water": {"water=water:700 peas=peas_frozen:1000", boilWater + `,
			{"id":"n2","op":"simmer","inputs":["hot","peas"],"until":{"minTime":"PT2M"}}`},
		"an egg in a film of oil": {"oil=oil:15 egg=egg:100", `
			{"id":"n1","op":"crack","inputs":["egg"],"output":"a"},
			{"id":"n2","op":"fry","inputs":["oil","a"],"until":{"minTime":"PT3M","maxTime":"PT8M"}}`},
		"caramel as its water runs out": {"sugar=sugar:200 water=water:60", `
			{"id":"n1","op":"caramelize","inputs":["sugar","water"],"params":{"tempC":170},"until":{"minTime":"PT12M"}}`},
		"chips fried twice in one oil": {"oil=oil:1000 chips=potato:200", `
			{"id":"n1","op":"deep_fry","inputs":["oil","chips"],"output":"a","params":{"oilTempC":165},"until":{"minTime":"PT4M"}},
			{"id":"n2","op":"deep_fry","inputs":["a"],"params":{"oilTempC":180},"until":{"minTime":"PT2M"}}`},
		"a person's step after a quick release": {"a=water:1000", `
			{"id":"n1","op":"pressure_cook","inputs":["a"],"output":"b","params":{"release":"quick"},"until":{"minTime":"PT8M"}},
			{"id":"n2","op":"serve","inputs":["b"],"assignment":{"allowed":["human"]}}`},
		"stock stirred into browned mince": {"oil=oil:30 meat=beef_minced:500 stock=stock:500", `
			{"id":"n1","op":"saute","inputs":["oil","meat"],"output":"a","equipment":["pot"],"until":{"minTime":"PT8M"}},
			{"id":"n2","op":"mix","inputs":["a","stock"],"output":"b","equipment":["pot"]},
			{"id":"n3","op":"simmer","inputs":["b"],"equipment":["pot"],"until":{"minTime":"PT20M"}}`},
		"a braise from the hob into a cold oven": {"meat=beef:800 stock=stock:700", `
			{"id":"n1","op":"simmer","inputs":["meat","stock"],"output":"a","equipment":["pot"],"until":{"minTime":"PT3M"}},
			{"id":"n2","op":"braise","inputs":["a"],"equipment":["pot","oven"],"until":{"minTime":"PT2H"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			cookWell(t, func() *trial {
				return written(t, c.ingredients, c.nodes).edited(t, `"id":"trial",`,
					`"id":"trial","equipment":[{"ref":"pot","class":"cw.eq.vessel.pot.stock"},{"ref":"oven","class":"cw.eq.heat.oven"}],`)
			}, validByOurSchema)
		})
	}
}

func TestLimitsHoldWhereNoStepNamesThem(t *testing.T) {
	const hot = `{"id":"n1","op":"heat","inputs":["oil"],"output":"hot","params":{"heat":"high"},"until":{"minTime":"PT15M"}}`
	const sear = `{"id":"n1","op":"sear","inputs":["oil","meat"],"params":{"heat":"high"},"until":{"minTime":"PT12M"}}`
	oilLimit := device.Limit{ID: "site", Kind: device.LimitMaxTemp, Max: new(170.0), AppliesTo: device.AppliesTo{Medium: recipe.MediumOil}, Action: device.CutHeat}
	for name, c := range map[string]struct {
		trial *trial
		mostC float64
	}{
		"a pot of oil heated by the pan's dial": {written(t, "oil=oil:600", hot), 200},
		"a pack's limit on any oil":             {written(t, "oil=oil:20", `{"id":"n1","op":"saute","inputs":["oil"],"until":{"minTime":"PT5M"}}`).under(oilLimit), 170},
		"a steak on a hob with no sensors":      {written(t, "oil=oil:20 meat=beef_steak:400", sear).sensorless(), 245},
	} {
		t.Run(name, func(t *testing.T) {
			c.trial.each = func(tr *trial) {
				if oilC := tr.kitchen.Truth().OilC; oilC > c.mostC {
					t.Fatalf("the oil is at %.1f °C", oilC)
				}
			}
			c.trial.served(t).wantEvents(t)
		})
	}
}

func TestOneGlanceDoesNotShowThatACoreHasHeld(t *testing.T) {
	tenMinutes := device.Limit{ID: "site", Kind: device.LimitMinCoreTemp, Min: new(74.0), HoldFor: "PT10M", Action: device.AskHuman}
	const until = `"until":{"minTime":"PT1M"}`
	glance := poaching(t, until).sensorless().served(t).took()
	for name, tr := range map[string]*trial{
		"for a pack":   poaching(t, until).under(tenMinutes),
		"for a recipe": poaching(t, until, `{"id":"p","node":"n1","limit":{"sensor":"core_temp","gte":74,"holdFor":"PT10M"}}`),
	} {
		if took := tr.sensorless().served(t).took(); took < glance+9*time.Minute {
			t.Errorf("%s: took %v, against %v with no holdFor", name, took, glance)
		}
	}
}

func TestNoSensorIsCreditedOnADeviceWithNone(t *testing.T) {
	for _, step := range bundled("tomato-soup").sensorless().served(t).Log.Steps {
		if step.VerifiedBy == execution.BySensor {
			t.Errorf("%s is verified by a sensor", step.Node)
		}
	}
}

func TestCoolingGoesOnInTheFridge(t *testing.T) {
	written(t, "water=water:5000", boilWater+`,
		{"id":"n2","op":"cool","inputs":["hot"],"output":"warm","until":{"all":[{"sensor":"core_temp","lte":58}]}},
		{"id":"n3","op":"chill","inputs":["warm"],"params":{"lid":"on"},"until":{"all":[{"sensor":"core_temp","lte":5}]}}`).
		run(t).want(t, execution.OutcomeFailed, "not fit to serve").wantEvents(t, "cool.two_stage alert")
}
