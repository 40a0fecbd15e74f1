package production

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/internal/testsuite"
	"github.com/cookwala/cookwala/recipe"
)

var seeds = testsuite.SizeFlag("seeds", 30, 90, "kitchens in TestEveryPlanHolds")

var lunch = time.Date(2026, 11, 3, 13, 0, 0, 0, time.FixedZone("", 2*3600))

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func published(tb testing.TB, path ...string) *document.Document {
	return must(document.Parse("", standardtest.Read(tb, append([]string{"examples"}, path...)...)))
}

func publishedDish(tb testing.TB, name string) *Dish {
	return must(NewDish(published(tb, name+".cookwala.json")))
}

func bundledDish(name string) *Dish {
	doc, _ := cookbook.Recipe(name)
	return must(NewDish(doc))
}

func reliefLunch(tb testing.TB) Request {
	return Request{Kitchen: must(Decode[fleet.Kitchen](published(tb, "fleet", "kitchen-disaster.json"))), Meals: 650, By: lunch,
		Dishes: []*Dish{publishedDish(tb, "lentil-soup"), publishedDish(tb, "rice-vermicelli")}}
}

func TestThePublishedKitchenMakesItsLunch(t *testing.T) {
	r := reliefLunch(t)
	plan := must(New(r))
	if plan.Run == nil {
		t.Fatal(plan.Short)
	}
	audit(t, r, plan)
	for ref, doc := range map[string]any{"ProductionRun": plan.Run, "StationLease": plan.Leases[0]} {
		if err := standardtest.Schema(t, "fleet.schema.json#/$defs/"+ref)(must(document.Marshal(doc))); err != nil {
			t.Error(err)
		}
	}
}

func TestWhatIsShort(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*Request)
		want   string
	}{
		"an early lunch": {func(r *Request) { r.By = lunch.Add(-5 * time.Hour) }, "time"},
		"a late order":   {func(r *Request) { r.From = lunch.Add(-time.Hour) }, "time"},
		"a closed day":   {func(r *Request) { r.Kitchen.Hours[0].Days = "Wed-Mon" }, "time"},
		"no oven":        {func(r *Request) { r.Dishes, r.Meals = []*Dish{publishedDish(t, "kofta-oven")}, 40 }, "stations oven"},
		"a slow kitchen": {func(r *Request) { r.Kitchen.MealsPerHour = 50 }, "capacity"},
		"a small warmer": {func(r *Request) { r.Kitchen.Stations[3].PerHour = new(300) }, "hot_holding"},
		"nobody":         {func(r *Request) { r.Kitchen.Staff = []fleet.Staff{} }, "staff volunteer"},
		"a leased bench": {func(r *Request) {
			r.Leases = []fleet.StationLease{{Kitchen: r.Kitchen.ID, Station: "st-prep-1", From: stamp(lunch.Add(-24 * time.Hour)), To: stamp(lunch)}}
		}, "leases"},
		"too many pots": {func(r *Request) { r.Dishes, r.Meals = []*Dish{bundledDish("tomato-soup")}, 5000 }, "batches"},
	} {
		r := reliefLunch(t)
		tc.change(&r)
		plan := must(New(r))
		if len(plan.Short) != 1 || strings.TrimSpace(string(plan.Short[0].Of)+" "+plan.Short[0].Name) != tc.want || plan.Run != nil || plan.Possible >= r.Meals {
			t.Errorf("%s: %d possible, short of %+v, want %s", name, plan.Possible, plan.Short, tc.want)
		}
	}
}

func TestMenusThatMustNotBeServed(t *testing.T) {
	for want, change := range map[string]func(*Request){
		"example-rice-vermicelli holds or may hold": func(r *Request) { r.AllergenBlocks = []string{"Milk"} },
		"not an allergen":      func(r *Request) { r.AllergenBlocks = []string{"onions"} },
		"makes no such claim":  func(r *Request) { r.Diets = []string{"vegan"} },
		"care.undercooked_egg": func(r *Request) { r.Dishes = []*Dish{bundledDish("poached-eggs")} },
		"care.whole_nuts_under_5": func(r *Request) {
			r.Dishes, r.Audiences = []*Dish{publishedDish(t, "basbousa")}, []humanitarian.Audience{"children_under_5"}
		},
	} {
		r := reliefLunch(t)
		change(&r)
		if _, err := New(r); !rescue.Is(err, rescue.Blocked) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOpeningHours(t *testing.T) {
	open, unread := opening([]fleet.Hours{{Days: "Sat to Mon", From: "22:00", To: "02:00"}, {Days: "tue, thursday", From: "09:00", To: "13:00"}})
	for hours, want := range map[float64]bool{0: false, -0.5: true, -4: true, -4.5: false, -11: false, -12: true, 10: false, 23: false, 47: true} {
		if at := lunch.Add(time.Duration(hours * float64(time.Hour))); open(at) != want || unread != nil {
			t.Errorf("open at %s: %v, unread %v", at.Format("Mon 15:04"), !want, unread)
		}
	}
	if _, unread := opening([]fleet.Hours{{Days: "term time"}}); len(unread) != 1 {
		t.Error("days that cannot be read are not reported")
	}
}

func randomRequest(random *rand.Rand, dishes []*Dish) Request {
	k := &fleet.Kitchen{ID: "some-kitchen", MealsPerHour: 20 + random.IntN(500),
		Hours: []fleet.Hours{{Days: "daily", From: fmt.Sprintf("%02d:00", 3+random.IntN(6)), To: "15:00"}}}
	for _, kind := range fleet.Prep.Values() {
		for i := range (random.IntN(8) + 2) / 3 {
			s := fleet.Station{ID: fmt.Sprint(kind, "-", i), Kind: kind}
			if random.IntN(4) > 0 {
				s.PerHour = new(10 * random.IntN(50))
			}
			k.Stations = append(k.Stations, s)
		}
	}
	for _, role := range everyHand {
		k.Staff = append(k.Staff, fleet.Staff{Role: role, Count: random.IntN(3)})
	}
	r := Request{Kitchen: k, By: lunch, Meals: 1 + random.IntN(1+random.IntN(300)), Together: random.IntN(3) == 0, MaxHold: time.Duration(2+random.IntN(4)) * time.Hour}
	for _, i := range random.Perm(len(dishes))[:1+random.IntN(2)] {
		r.Dishes = append(r.Dishes, dishes[i])
	}
	for range random.IntN(4) {
		from := lunch.Add(-time.Duration(random.IntN(6*3600)) * time.Second)
		r.Leases = append(r.Leases, fleet.StationLease{Kitchen: k.ID, Station: k.Stations[random.IntN(len(k.Stations))].ID, Holder: "robot:other",
			From: stamp(from), To: stamp(from.Add(time.Duration(1+random.IntN(7200)) * time.Second))})
	}
	return r
}

func TestEveryPlanHolds(t *testing.T) {
	var dishes []*Dish
	for _, name := range cookbook.RecipeNames() {
		dishes = append(dishes, bundledDish(name))
	}
	for _, name := range []string{"lentil-soup", "rice-vermicelli", "kofta-oven", "salata-baladi", "koshari", "basbousa", "ful-medames", "molokhia"} {
		dishes = append(dishes, publishedDish(t, name))
	}
	whole, fewer := 0, 0
	for seed := range uint64(seeds()) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := randomRequest(rand.New(rand.NewPCG(seed, 6)), dishes)
			plan := must(New(r))
			if plan.Run != nil {
				whole++
				audit(t, r, plan)
				return
			}
			if len(plan.Short) == 0 || plan.Possible >= r.Meals {
				t.Fatalf("no run, %d of %d possible, short of %v", plan.Possible, r.Meals, plan.Short)
			}
			// What is said to be possible has to be.
			if r.Meals = plan.Possible; r.Meals > 0 {
				fewer++
				audit(t, r, must(New(r)))
			}
		})
	}
	if enough := min(seeds(), 90) * 20 / 90; whole < enough || fewer < enough {
		t.Errorf("%d whole plans and %d smaller ones test too little", whole, fewer)
	}
}

// audit judges a plan by its documents alone, and shares no code with the floor.
func audit(t *testing.T, r Request, plan *Plan) {
	t.Helper()
	run, k := plan.Run, r.Kitchen
	if run == nil {
		t.Fatalf("no run for %d meals: %v", r.Meals, plan.Short)
	}
	at := func(s document.Timestamp) time.Time { return must(s.Value()) }
	auditLeases(t, slices.Concat(plan.Leases, r.Leases), len(plan.Leases))

	type event struct {
		at    time.Time
		meals float64
	}
	var ready []event
	busy, first, total, hot := map[string]int{}, lunch, 0.0, 0.0
	for i, made := range run.Recipes {
		d := r.Dishes[i]
		scale, bounds := made.Servings/d.Yield.Servings, d.Yield.Scaling
		if made.Scale != scale || scale < bounds.MinScale || bounds.MaxScale > 0 && scale > bounds.MaxScale || made.RecipeHash != d.Doc.Hash() {
			t.Errorf("%+v is not within %+v", made, bounds)
		}
		meals := made.Servings
		if r.Together {
			if meals /= float64(len(r.Dishes)); made.Servings*float64(made.Count) < float64(r.Meals) {
				t.Errorf("too little of %s", d.ID)
			}
		}
		byNode := map[string][]fleet.Assignment{}
		for _, a := range run.Assignments {
			if a.Recipe == made.Recipe {
				byNode[a.Node] = append(byNode[a.Node], a)
			}
		}
		scaled, graph := must(d.Scaled(made.Servings)), recipe.NewGraph(d.Recipe)
		for batch := range made.Count {
			var end time.Time
			spent := map[string]time.Duration{}
			for n := range d.Process.Nodes {
				node := &scaled.Process.Nodes[n]
				if len(byNode[node.ID]) != made.Count {
					t.Fatalf("%s %s is assigned %d times for %d batches", d.ID, node.ID, len(byNode[node.ID]), made.Count)
				}
				a := byNode[node.ID][batch]
				from, to := at(a.Start), at(a.End)
				for _, link := range graph.Before(n) {
					if from.Before(at(byNode[d.Process.Nodes[link.From].ID][batch].End).Add(link.Lag)) {
						t.Errorf("%+v starts before its input is made", a)
					}
				}
				if node.Until != nil && node.Until.MinTime != "" && to.Sub(from) < must(node.Until.MinTime.Value()) {
					t.Errorf("%+v is shorter than %s", a, node.Until.MinTime)
				}
				if from.Format("15:04") < k.Hours[0].From || from.Day() != lunch.Day() || to.After(r.By) {
					t.Errorf("%+v is outside the hours", a)
				}
				if !slices.ContainsFunc(plan.Leases, func(l fleet.StationLease) bool {
					return l.Station == a.Station && l.Holder == string(a.Role) && !at(l.From).After(from) && !at(l.To).Before(to)
				}) {
					t.Errorf("%+v has no lease", a)
				}
				kind := string(k.Station(a.Station).Kind)
				if op, _ := recipe.LookupOperation(node.Op); op.Family == recipe.FamilyHeat && !slices.Contains(strings.Fields("hob kettle oven fryer grill steam"), kind) || node.Op == "cw.op.bake" && kind != "oven" {
					t.Errorf("%s is done at a %s", node.Op, kind)
				}
				for m := from; handsOn(node) && m.Before(to); m = m.Add(time.Minute) {
					busy[string(a.Role)+m.Format(" 15:04")]++
				}
				spent[a.Station] += to.Sub(from)
				first, end = slices.MinFunc([]time.Time{first, from}, time.Time.Compare), slices.MaxFunc([]time.Time{end, to}, time.Time.Compare)
			}
			for id, took := range spent {
				if perHour := k.Station(id).PerHour; perHour != nil && made.Servings > float64(*perHour)*took.Hours()+1e-6 {
					t.Errorf("%v servings pass %s in %v, and it does %d an hour", made.Servings, id, took, *perHour)
				}
			}
			if held := at(run.ServeWindow.To).Sub(end); held > max(r.MaxHold, DefaultMaxHold) || r.MaxHold > 0 && held > r.MaxHold {
				t.Errorf("%s is held for %v", d.ID, held)
			}
			if d.Kept == humanitarian.HotHeld && r.By.Sub(end) > time.Hour {
				hot += made.Servings
			}
			ready, total = append(ready, event{end, meals}), total+meals
		}
	}
	if total < float64(r.Meals)-1e-6 || total > float64(k.MealsPerHour)*r.By.Sub(first).Hours()+1e-6 {
		t.Errorf("%v meals from %v, for %d wanted at %d an hour", total, first, r.Meals, k.MealsPerHour)
	}
	for _, opens := range ready {
		sum := 0.0
		for _, e := range ready {
			if gap := e.at.Sub(opens.at); gap >= 0 && gap < time.Hour {
				sum += e.meals
			}
		}
		if sum > float64(k.MealsPerHour)+1e-6 {
			t.Errorf("%v meals in the hour from %v", sum, opens.at)
		}
	}
	for key, n := range busy {
		role, _, _ := strings.Cut(key, " ")
		if !slices.ContainsFunc(k.Staff, func(s fleet.Staff) bool { return string(s.Role) == role && s.Count >= n }) {
			t.Errorf("%d busy: %s", n, key)
		}
	}
	for _, l := range plan.Leases {
		if s := k.Station(l.Station); s.Kind == fleet.HotCabinet && s.PerHour == nil {
			hot = 0
		} else if s.Kind == fleet.HotCabinet {
			hot -= float64(*s.PerHour)
		}
	}
	if hot > 0 {
		t.Errorf("%v portions wait over an hour with nowhere to keep hot", hot)
	}
}

// auditLeases wants none of the first few to overlap any other.
func auditLeases(t *testing.T, leases []fleet.StationLease, ours int) {
	t.Helper()
	for i, a := range leases[:ours] {
		for _, b := range leases[i+1:] {
			if a.Station == b.Station && must(a.From.Value()).Before(must(b.To.Value())) && must(b.From.Value()).Before(must(a.To.Value())) {
				t.Errorf("%+v overlaps %+v", a, b)
			}
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, meals := range []int{650, 5000} {
		b.Run(fmt.Sprint(meals), func(b *testing.B) {
			r := reliefLunch(b)
			r.Meals = meals
			for b.Loop() {
				must(New(r))
			}
		})
	}
}
