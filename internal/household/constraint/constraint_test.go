package constraint

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// A Sunday.
var noon = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

// facts reads lines of a type's name and a value.
func facts(t *testing.T, lines ...string) (facets []facet.Facet) {
	t.Helper()
	for _, line := range lines {
		name, value, _ := strings.Cut(line, " ")
		facets = append(facets, facet.Facet{Type: "cw.facet." + name, Subject: "zone:stairs", Value: document.Raw(value), ObservedAt: document.TimestampOf(noon)})
	}
	return facets
}

func derive(t *testing.T, l Loose, req Request) *View {
	t.Helper()
	view, err := l.Derive(req)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func (v *View) value(c facet.ConstraintType) string {
	for _, got := range v.Constraints {
		if got.Type == c {
			return string(got.Value)
		}
	}
	return ""
}

func TestValues(t *testing.T) {
	tested := map[facet.ConstraintType]bool{}
	for _, c := range []struct {
		role facet.Role
		is   facet.ConstraintType
		want string
		from []string
	}{
		{facet.Grocer, facet.AllergenBlock, `{"allergens":["crustaceans","eggs","kiwi","molluscs","nuts","sesame"]}`, []string{
			`household.health.allergies {"allergens":["Tree Nuts","shellfish"],"severity":"severe"}`,
			`household.health.allergies {"allergens":["بيض","nuts"],"otherFoods":["Kiwi","tahini"]}`,
		}},
		{facet.Grocer, facet.LabelingRequired, `{"labels":["allergens","dates"]}`, []string{`household.health.allergies {"otherFoods":["kiwi"]}`, `service.labeling {"labels":["dates"]}`}},
		{facet.Delivery, facet.DeliveryWindow, `{"from":"2026-10-05T09:00:00Z","to":"2026-10-05T11:00:00Z"}`, []string{`commerce.receiving_rules {"window":{"from":"09:00","to":"11:00"}}`}},
		{facet.Delivery, facet.DeliveryWindow, `{"from":"2026-10-09T23:00:00Z","to":"2026-10-10T01:00:00Z","point":"lobby"}`, []string{`commerce.receiving_rules {"window":{"from":"23:00","to":"01:00","days":"friday"},"point":"lobby"}`}},
		{facet.Delivery, facet.AccessPoint, `{"point":"lobby"}`, []string{`space.access_points {"point":"back_door"}`, `commerce.receiving_rules {"point":"lobby"}`}},
		{facet.Delivery, facet.PackagingPreference, `{"prefer":["no_plastic","paper"]}`, []string{`commerce.packaging {"prefer":["no_plastic"]}`, `service.containers {"containers":["paper"]}`}},
		{facet.Grocer, facet.BudgetCap, `{"perOrder":{"amount":"9.5","currency":"EUR"}}`, []string{
			`household.economics.budget_posture {"posture":"tight"}`, `household.economics.budget_period {"cap":{"amount":"80","currency":"EUR"},"period":"week"}`,
			`commerce.payment_authority {"perOrderCap":{"amount":"30","currency":"EUR"}}`, `commerce.payment_authority {"perOrderCap":{"amount":"9.5","currency":"EUR"}}`,
		}},
		{facet.Grocer, facet.BudgetCap, ``, []string{`household.economics.budget_posture {"posture":"tight"}`}},
		{facet.Planner, facet.BudgetCap, `{"perWeek":{"amount":"80","currency":"EUR"},"posture":"tight"}`, []string{
			`household.economics.budget_posture {"posture":"tight"}`, `household.economics.budget_period {"cap":{"amount":"80","currency":"EUR"},"period":"week"}`,
		}},
		{facet.Planner, facet.AvoidIngredient, `{"ingredients":["grapefruit","lactose","okra"]}`, []string{
			`household.tastes.dislikes {"ingredients":["okra","Grapefruit"]}`, `household.health.medications {"name":"a statin","avoidWithFood":["grapefruit"]}`,
			`household.health.intolerances {"intolerances":["lactose"]}`,
		}},
		{facet.Planner, facet.DietRule, `{"diets":["halal"],"fullyCooked":true}`, []string{`household.culture.religious_practice {"diets":["halal"]}`, `household.health.pregnancy {"weeks":12}`}},
		{facet.Planner, facet.TextureLevel, `{"iddsi":4}`, []string{`household.people.older_adults {"iddsi":6}`, `household.health.swallowing {"iddsi":4}`, `household.people.disability {"count":1}`}},
		{facet.Planner, facet.SpiceLevel, `{"level":"mild"}`, []string{`household.tastes.spice {"level":"hot"}`, `household.tastes.spice {"level":"mild"}`}},
		{facet.Planner, facet.CuisinePreference, `{"cuisines":["EG","IN"],"variety":"varied"}`, []string{`household.tastes.cuisines {"cuisines":["IN","EG"]}`, `household.culture.openness {"variety":"varied"}`}},
		{facet.Planner, facet.PortionCount, `{"portions":6}`, []string{`household.people.composition {"adults":2,"children":2}`, `household.people.guests {"count":2}`}},
		{facet.Planner, facet.PortionCount, `{"portions":9}`, []string{`service.diners {"adults":10}`, `household.people.composition {"adults":2}`, `household.behavior.waste {"leftPct":20}`}},
		{facet.Planner, facet.PortionCount, ``, []string{`household.people.guests {"count":2}`}},
		{facet.Planner, facet.ServeWindow, `{"windows":[{"from":"12:00","to":"13:00"},{"from":"19:30","to":"21:00"}]}`, []string{
			`household.tastes.timing {"meals":[{"from":"12:00","to":"13:00"},{"from":"18:00","to":"21:00"}]}`, `household.culture.fasting {"periods":[{"from":"13:00","to":"19:05"}]}`,
		}},
		{facet.Planner, facet.ServeWindow, `{"windows":[{"from":"20:00","to":"23:00"}]}`, []string{`household.people.schedule {"weekday":{"adults_home_from":"19:45"}}`}},
		{facet.OtherRobot, facet.QuietHours, `{"periods":[{"from":"21:00","to":"07:00"}]}`, []string{
			`space.environment.noise_limits {"periods":[{"from":"21:10","to":"06:00","days":"weekdays"}]}`, `mandate.time_windows {"cooking":[{"from":"07:00","to":"24:00"}]}`,
		}},
		{facet.OtherRobot, facet.NoMovementZone, `{"zones":[{"zone":"bedroom","periods":[{"from":"00:00","to":"24:00"}]},{"zone":"hallway","periods":[{"from":"22:00","to":"24:00"}]},{"zone":"stairs","periods":[{"from":"08:00","to":"08:30"}]}]}`, []string{
			`household.people.schedule {"weekend":{"adults_home_from":"23:10"},"away":"all of August"}`, `mandate.allowed_zones {"forbidden":["bedroom"]}`,
			`space.environment.foot_traffic {"busy":[{"from":"08:05","to":"08:20","days":"monday"}]}`,
		}},
		{facet.OtherRobot, facet.ChildSafeZones, `{"keepChildrenOutOf":["garage","kitchen"]}`, []string{`household.people.children {"ageBands":["toddler"]}`, `space.child_locks {"zones":["garage"]}`}},
		{facet.OtherRobot, facet.PetSafeStorage, `{"keepAway":["bones"]}`, []string{`household.pets.animals {"dogs":0}`, `household.pets.toxic_foods_rule {"ingredients":["bones"]}`}},
		{facet.OtherRobot, facet.EquipmentAvailable, `{"available":["hob","hood"],"unavailable":["blender"]}`, []string{
			`space.appliances {"hob":"gas, four rings","oven":"none","equipment":["blender"]}`, `space.environment.ventilation {"equipment":["hood"]}`, `self.capability_limits {"unavailable":["blender"]}`,
		}},
		{facet.Planner, facet.HeatSources, `{"sources":["gas"],"peakW":2000,"kWhPerDay":0,"gasLow":true,"avoid":[{"from":"17:00","to":"19:00"}]}`, []string{
			`space.appliances {"hob":"Gas, four rings"}`, `space.environment.power {"peakW":3500}`, `resources.power_quota {"peakW":2000,"kWhPerDay":0}`,
			`resources.gas_quota {"cylinderPct":10}`, `resources.tariffs {"periods":[{"from":"17:00","to":"19:00"}]}`,
		}},
		{facet.Planner, facet.PresenceRequired, `{"required":true}`, []string{`space.environment.lighting {"problems":["glare"]}`}},
		{facet.Planner, facet.PresenceRequired, ``, []string{`household.people.children {"ageBands":["teen"]}`}},
		{facet.Planner, facet.CautionLevel, `{"level":"careful"}`, []string{`mandate.caution_level {"level":"relaxed"}`, `mandate.hard_nos {"unattendedHeat":true}`}},
		{facet.Planner, facet.ServingForm, `{"styles":["by_hand"],"aids":["cut_small"]}`, []string{`household.culture.eating_style {"styles":["by_hand"]}`, `household.people.disability {"needs":["cut_small"],"why":"a stroke"}`}},
		{facet.DeviceMaker, facet.RobotRuntime, `{"minutes":0,"basis":"estimated"}`, []string{`self.battery {"pct":90,"fullMinutes":300}`, `self.battery {"pct":10,"reservePct":15}`}},
		{facet.DeviceMaker, facet.RobotRuntime, `{"minutes":75,"basis":"estimated","capacityPct":53}`, []string{`self.battery {"pct":60,"reservePct":10,"healthPct":50,"fullMinutes":300}`}},
		{facet.DeviceMaker, facet.DeviceFaultSummary, `{"counts":{"seal":1,"sensor":2}}`, []string{`self.health {"faults":["sensor","sensor"],"at":"03:00"}`, `space.fridge_notes {"faults":["seal"]}`}},
	} {
		tested[c.is] = true
		if got := derive(t, Loose{Facets: facts(t, c.from...)}, Request{Role: c.role, Now: noon}).value(c.is); got != c.want {
			t.Errorf("%s from %s:\n got %s\nwant %s", c.is, c.from, got, c.want)
		}
	}
	if len(tested) != len(facet.AccessPoint.Values()) {
		t.Errorf("only %d types of constraint are tested", len(tested))
	}
}

func TestADeliveryWindowKeepsTheHomesClock(t *testing.T) {
	home := Loose{Facets: facts(t, `commerce.receiving_rules {"window":{"from":"17:00","to":"18:00"}}`), TimeZone: "Europe/Berlin"}
	eve := time.Date(2026, 10, 24, 20, 0, 0, 0, time.UTC) // of the end of summer time
	if got := derive(t, home, Request{Role: facet.Grocer, Now: eve}).Constraints[0]; got.ValidFrom != "2026-10-25T17:00:00+01:00" || got.ValidTo != "2026-10-25T18:00:00+01:00" {
		t.Errorf("got %+v", got)
	}
	home.TimeZone, home.Facets[0].ObservedAt = "", "2026-10-01T18:00:00+03:00"
	if got := derive(t, home, Request{Role: facet.Grocer, Now: noon}).Constraints[0]; got.ValidFrom != "2026-10-04T17:00:00+03:00" {
		t.Errorf("got %+v", got)
	}
}

func released(t *testing.T, l Loose, role facet.Role) []byte {
	t.Helper()
	release := derive(t, l, Request{Role: role, Now: noon}).Release()
	for i := range release.Disclosures { // a salt is new each time
		release.Disclosures[i].Disclosure.Salt, release.Disclosures[i].Disclosure.Digest = "", ""
	}
	data, err := json.Marshal(release)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDifferentSchedulesLookAlikeFromOutside(t *testing.T) {
	const rules = `commerce.receiving_rules {"window":{"from":"17:00","to":"18:00"}}`
	one := facts(t, rules, `household.people.schedule {"weekday":{"adults_home_from":"17:30","children_home_from":"15:00"}}`)
	other := facts(t, rules, `household.people.schedule {"weekend":{"adults_home_from":"14:05"},"weekday":{"children_home_from":"16:59"},"away":["2026-10-04"]}`)
	for _, role := range facet.Grocer.Values() {
		if a, b := released(t, Loose{Facets: one}, role), released(t, Loose{Facets: other}, role); !bytes.Equal(a, b) {
			t.Errorf("a %s tells\n%s from\n%s", role, a, b)
		}
	}
}

// everyGrant consents to all that could be, for every role.
func everyGrant() (grants []facet.Grant) {
	for _, role := range facet.Grocer.Values() {
		grants = append(grants, facet.Grant{Role: role, Recipient: "did:web:r.example", Scope: facet.GrantScope{Families: facet.Families()}})
	}
	return grants
}

func TestWhatNeverTravelsChangesNothingOutside(t *testing.T) {
	types := facet.Types()
	never := slices.DeleteFunc(facet.Types(), func(t *facet.Type) bool { return t.Travel != facet.Never })
	for seed := range uint64(25) {
		random, planter := rand.New(rand.NewPCG(seed, 1)), facettest.New(seed, noon)
		before := Loose{Consents: everyGrant()}
		for range 40 {
			before.Facets = append(before.Facets, planter.Facet(types[random.IntN(len(types))]))
		}
		after := Loose{Consents: before.Consents, Facets: slices.DeleteFunc(slices.Clone(before.Facets), func(f facet.Facet) bool {
			return facet.Lookup(f.Type).Travel == facet.Never && random.IntN(2) == 0
		})}
		for _, i := range random.Perm(len(never))[:15] {
			after.Facets = slices.Insert(after.Facets, random.IntN(len(after.Facets)+1), planter.Facet(never[i]))
		}
		for _, role := range facet.Grocer.Values() {
			if a, b := released(t, before, role), released(t, after, role); !bytes.Equal(a, b) {
				t.Fatalf("seed %d: a %s tells\n%s from\n%s", seed, role, a, b)
			}
		}
	}
}

func TestEveryConstraintIsBuiltAndValid(t *testing.T) {
	valid := standardtest.Schema(t, "household.schema.json#/$defs/DerivedConstraint")
	built := map[facet.ConstraintType]bool{}
	home := Loose{Facets: facettest.New(1, noon).All(), Consents: everyGrant()}
	home.Facets = slices.DeleteFunc(home.Facets, func(f facet.Facet) bool { // which would leave no time to serve in
		_, pauses := mustRead(t, f).Says.(*facet.Pauses)
		return pauses || strings.Contains(f.Type, "time_") || f.Type == facet.TypeKitchenSharing
	})
	home.Facets = append(home.Facets, facts(t, `space.environment.noise_limits {"periods":[{"from":"22:00","to":"06:00"}]}`)...)
	for _, role := range facet.Grocer.Values() {
		view := derive(t, home, Request{Role: role, Now: noon})
		for _, c := range view.Constraints {
			data, _ := json.Marshal(c)
			if built[c.Type] = true; valid(data) != nil || !slices.Contains(role.Receives(), c.Type) {
				t.Errorf("a %s gets %s: %v", role, data, valid(data))
			}
		}
		for _, d := range view.Disclosures {
			if !d.Disclosure.Verify() {
				t.Errorf("%+v does not verify", d)
			}
		}
		if want := map[bool]int{true: 13}[role.TakesDisclosures()]; len(view.Disclosures) != want {
			t.Errorf("a %s gets %d disclosures, want %d", role, len(view.Disclosures), want)
		}
	}
	if len(built) != len(facet.AccessPoint.Values()) {
		t.Errorf("built only %v", built)
	}
}

func mustRead(t testing.TB, f facet.Facet) *facet.Fact {
	t.Helper()
	fact, wrong := facet.Read(f)
	if wrong != nil {
		t.Fatalf("%s: %v", f.Type, wrong)
	}
	return fact
}

func BenchmarkDerive(b *testing.B) {
	for _, copies := range []int{1, 14} {
		planter := facettest.New(1, noon)
		var all []*facet.Fact
		for range copies {
			for _, f := range planter.All() {
				all = append(all, mustRead(b, f))
			}
		}
		b.Run(fmt.Sprint(len(all), "_facts"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Derive(all, nil, Request{Role: facet.Planner, Now: noon}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAFastOverEveryMealtimeStillLimitsServing(t *testing.T) {
	l := Loose{Facets: facts(t, `household.tastes.timing {"meals":[{"from":"12:00","to":"13:00"}]}`, `household.culture.fasting {"periods":[{"from":"05:00","to":"18:00"}]}`)}
	if got := derive(t, l, Request{Role: facet.Planner, Now: noon}).value(facet.ServeWindow); got != `{"windows":[{"from":"18:00","to":"05:00"}]}` {
		t.Errorf("got %q", got)
	}
}

func TestNothingIsSentUnderAGrantWithoutItsPurpose(t *testing.T) {
	l := Loose{
		Facets:   facts(t, `self.firmware {"version":"2"}`),
		Consents: []facet.Grant{{Role: facet.DeviceMaker, Scope: facet.GrantScope{Families: []facet.Family{"self"}}, Purpose: "repairs"}},
	}
	for purpose, want := range map[string]int{"": 0, "repairs": 1} {
		if got := derive(t, l, Request{Role: facet.DeviceMaker, Purpose: purpose, Sending: true, Now: noon}).Disclosures; len(got) != want {
			t.Errorf("for %q: got %+v", purpose, got)
		}
	}
}
