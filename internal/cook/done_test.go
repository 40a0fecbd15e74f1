package cook_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// simmering has its water in the band after about two and a half minutes.
func simmering(t *testing.T, members string) *trial {
	return written(t, "water=water:800", `{"id":"n1","op":"simmer","inputs":["water"],"output":"hot",`+members+`}`)
}

const never = `{"sensor":"mass_loss_ratio","gte":2}`

func TestConditions(t *testing.T) {
	const hot, heavy = `{"sensor":"liquid_temp","gte":88}`, `{"sensor":"mass","gte":0.5,"unit":"kg"}`
	for _, c := range []struct {
		name, until string
		least, most time.Duration
	}{
		{"the band is entered first", `{"all":[{"sensor":"liquid_temp","gte":30}]}`, 2 * time.Minute, 4 * time.Minute},
		{"minTime counts from the start", `{"all":[` + hot + `],"minTime":"PT6M"}`, 6 * time.Minute, 361 * time.Second},
		{"minTime equal to maxTime", `{"minTime":"PT6M","maxTime":"PT6M"}`, 6 * time.Minute, 361 * time.Second},
		{"only nominalTime", `{"nominalTime":"PT7M"}`, 7 * time.Minute, 421 * time.Second},
		{"holdFor", `{"all":[{"sensor":"liquid_temp","between":[88,93],"holdFor":"PT5M"}]}`, 7 * time.Minute, 9 * time.Minute},
		{"any", `{"any":[` + never + `,` + hot + `]}`, 2 * time.Minute, 4 * time.Minute},
		{"not", `{"not":` + heavy + `,"maxTime":"PT3H"}`, 20 * time.Minute, 2 * time.Hour},
		{"a nested minTime", `{"all":[{"any":[` + hot + `],"minTime":"PT8M"}]}`, 8 * time.Minute, 481 * time.Second},
		{"an optional check is dropped", `{"all":[{"sensor":"ph","lte":4,"optional":true},` + hot + `]}`, 2 * time.Minute, 4 * time.Minute},
		{"an unreadable alternative is dropped", `{"any":[{"vision":"glossy"},` + hot + `],"nominalTime":"PT1M"}`, 2 * time.Minute, 4 * time.Minute},
		{"an unreadable cue goes by the clock", `{"all":[{"vision":"glossy"}],"minTime":"PT6M","maxTime":"PT10M"}`, 8 * time.Minute, 481 * time.Second},
		{"and so does its negation", `{"not":{"vision":"glossy"},"nominalTime":"PT9M"}`, 9 * time.Minute, 541 * time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := simmering(t, `"until":`+c.until).alone().served(t)
			tr.wantTook(t, c.least, c.most)
			if step := tr.step("n1"); step.Deviation != nil || !step.EnvelopeOK {
				t.Errorf("the step is %+v, with %+v", step, step.Deviation)
			}
		})
	}
}

func TestAStepThatEndsByTheClockSaysSo(t *testing.T) {
	tr := simmering(t, `"until":{"all":[{"vision":"glossy"}],"nominalTime":"PT5M"}`).served(t)
	if by := tr.step("n1").VerifiedBy; by != execution.ByTime {
		t.Errorf("verified by %s", by)
	}
}

func TestTimeouts(t *testing.T) {
	const until = `"until":{"all":[` + never + `],"maxTime":"PT10M"},`
	for _, c := range []struct {
		name, members string
		person        bool
		outcome       execution.Outcome
		took          time.Duration
		deviation     execution.DeviationKind
	}{
		{"abort_safe", `"onTimeout":"abort_safe"`, true, execution.OutcomeAbortedSafe, 10 * time.Minute, execution.OtherDeviation},
		{"extend, alone", `"onTimeout":"extend"`, false, execution.OutcomeAbortedSafe, 20 * time.Minute, execution.ExtendedTime},
		{"extend, then a person who says no", `"onTimeout":"extend"`, true, execution.OutcomeAbortedSafe, 30 * time.Minute, execution.ExtendedTime},
		{"ask_human, alone", `"onTimeout":"ask_human"`, false, execution.OutcomeAbortedSafe, 10 * time.Minute, execution.OtherDeviation},
		{"handoff_human", `"onTimeout":"handoff_human"`, true, execution.OutcomeAbortedSafe, 30 * time.Minute, execution.HumanTookOver},
		{"retry, then onFail", `"onTimeout":"retry","retry":{"max":3},"onFail":"abort_safe"`, true, execution.OutcomeAbortedSafe, 40 * time.Minute, execution.ExtendedTime},
		{"skip_optional", `"onTimeout":"skip_optional","optional":true`, false, execution.OutcomeServed, 10 * time.Minute, execution.SkippedOptional},
		{"skip_optional on a step that is not", `"onTimeout":"skip_optional"`, false, execution.OutcomeAbortedSafe, 10 * time.Minute, execution.OtherDeviation},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := simmering(t, until+c.members)
			tr.order.HumanPresent = c.person
			why := "mass_loss_ratio ≥ 2 is not met"
			if c.outcome == execution.OutcomeServed {
				why = ""
			}
			tr.run(t).want(t, c.outcome, why)
			tr.wantTook(t, c.took, c.took+90*time.Second)
			tr.wantDeviation(t, "n1", c.deviation)
		})
	}

	t.Run("a person who says yes", func(t *testing.T) {
		tr := simmering(t, until+`"onTimeout":"ask_human"`).answers(cook.CheckFood, true).served(t)
		tr.wantTook(t, 10*time.Minute, 11*time.Minute)
		if tr.step("n1").VerifiedBy != execution.ByHuman || tr.Log.HumanInterventions[0].Kind != execution.InterventionConfirm {
			t.Errorf("the log has %+v and %+v", tr.step("n1"), tr.Log.HumanInterventions)
		}
	})
}

func TestARecipeThatPhysicsForbidsSaysWhy(t *testing.T) {
	// Nine litres take twenty minutes to reach a simmer at 2.2 kW.
	tr := written(t, "water=water:9000", `{"id":"n1","op":"simmer","inputs":["water"],"until":{"maxTime":"PT2M"}}`).answers(cook.CheckFood, true)
	if tr.run(t).want(t, execution.OutcomeAbortedSafe, "not in its band of 85 to 96 °C"); tr.step("n1").EnvelopeOK {
		t.Error("envelopeOk is true")
	}
}

// poaching asks for less than the 74 °C that chicken needs.
func poaching(t *testing.T, members string, ccps ...string) *trial {
	return written(t, "water=water:1500 bird=chicken_thigh:300",
		`{"id":"n1","op":"poach","inputs":["water","bird"],"output":"poached","params":{"tempC":82},`+members+`}`, ccps...)
}

func TestThePacksCoreTemperatureOverrulesTheRecipe(t *testing.T) {
	const until = `"until":{"all":[{"sensor":"core_temp","gte":55}]}`
	stricter := device.Limit{ID: "site", Kind: device.LimitMinCoreTemp, Min: new(79.0), AppliesTo: device.AppliesTo{FoodClass: "poultry"}, Action: device.AskHuman}
	for name, c := range map[string]struct {
		trial  *trial
		leastC float64
		by     execution.VerifiedBy
	}{
		"by sensor":             {poaching(t, until), 74, execution.BySensor},
		"under a stricter pack": {poaching(t, until).under(stricter), 79, execution.BySensor},
		"by a person":           {poaching(t, until).sensorless(), 74, execution.ByHuman},
		"by an eager person":    {poaching(t, until).sensorless().answers(cook.CheckFood, true), 74, execution.ByHuman},
	} {
		t.Run(name, func(t *testing.T) {
			if coreC := c.trial.served(t).coldestCore(t); coreC < c.leastC || c.trial.step("n1").VerifiedBy != c.by {
				t.Errorf("served at %.1f °C, verified by %s", coreC, c.trial.step("n1").VerifiedBy)
			}
		})
	}
}

func TestNoTimeoutGetsPastAControlPoint(t *testing.T) {
	for _, action := range []string{"extend", "retry", "ask_human", "handoff_human", "skip_optional", "abort_safe"} {
		t.Run(action, func(t *testing.T) {
			tr := poaching(t, `"optional":true,"until":{"maxTime":"PT2M"},"onTimeout":"`+action+`"`).answers(cook.CheckFood, true)
			tr.run(t).want(t, execution.OutcomeFailed, "74 °C of limit core.poultry").wantEvents(t, "core.poultry ask_human")
		})
	}
}

func TestARecipesOwnControlPoints(t *testing.T) {
	const until = `"until":{"minTime":"PT1M"}`
	t.Run("with a limit", func(t *testing.T) {
		tr := poaching(t, until, `{"id":"p","node":"n1","limit":{"sensor":"core_temp","gte":78}}`).served(t)
		if coreC := tr.coldestCore(t); coreC < 78 {
			t.Errorf("served at %.1f °C", coreC)
		}
	})
	t.Run("with no number", func(t *testing.T) {
		tr := written(t, "a=water:100", `{"id":"n1","op":"serve","inputs":["a"],"until":{"maxTime":"PT5M"}}`, `{"id":"p","node":"n1"}`)
		if by := tr.served(t).step("n1").VerifiedBy; by != execution.ByHuman {
			t.Errorf("verified by %s", by)
		}
		tr.answers(cook.CheckFood, false).run(t).want(t, execution.OutcomeFailed, "control point p is not met")
	})
	t.Run("with a time", func(t *testing.T) {
		written(t, "water=water:2000", boilWater+`,{"id":"n2","op":"cool","inputs":["hot"],"onTimeout":"extend"}`,
			`{"id":"p","node":"n2","limit":{"all":[{"sensor":"core_temp","lte":21}],"maxTime":"PT30M"}}`).
			run(t).want(t, execution.OutcomeFailed, "p was not met within 30m")
	})
}

func TestEggs(t *testing.T) {
	soft, firm := bundled("poached-eggs"), bundled("poached-eggs")
	firm.order.Vulnerable = true
	if softC, firmC := soft.served(t).coldestCore(t), firm.served(t).coldestCore(t); softC < 63 || softC > 71 || firmC < 71 {
		t.Errorf("eggs reached %.1f °C, and %.1f °C for a vulnerable diner", softC, firmC)
	}
}

func TestSlowCoolingFails(t *testing.T) {
	tr := written(t, "water=water:5000", boilWater+`,{"id":"n2","op":"cool","inputs":["hot"],"params":{"lid":"on"},"until":{"all":[{"sensor":"core_temp","lte":22}]}}`)
	tr.run(t).want(t, execution.OutcomeFailed, "between 60 and 21 °C").wantEvents(t, "cool.two_stage alert")
}

func TestAPersonsStep(t *testing.T) {
	newTrial := func() *trial {
		return simmering(t, `"assignment":{"allowed":["human"]},"until":{"minTime":"PT5M"}`).sensorless()
	}
	tr := newTrial().served(t)
	if step := tr.step("n1"); step.VerifiedBy != execution.ByHuman || step.Summary[0].Estimated || !step.EnvelopeOK || *tr.Log.HumanInterventions[0].Minutes < 5 {
		t.Errorf("the log has %+v and %+v", step, tr.Log.HumanInterventions)
	}
	if declined := newTrial().answers(cook.DoStep, false).run(t).want(t, execution.OutcomeAbortedSafe, "declined"); *declined.Log.EnergyKwh != 0 {
		t.Error("a step that was declined was heated")
	}
}
