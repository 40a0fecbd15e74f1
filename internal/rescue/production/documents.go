package production

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Members that we add to a run, since the standard has none for them.
const (
	memberTogether  = "x-rescue-together"
	memberAudiences = "x-rescue-audiences"
)

// stamp keeps the kitchen's offset, which is what a run sheet shows.
func stamp(t time.Time) document.Timestamp { return document.Timestamp(t.Format(time.RFC3339)) }

// defaultID names a run for its time of serving.
func defaultID(by time.Time) string { return "run-" + by.Format("2006-01-02-1504") }

// documents writes down a full floor.
func (f *floor) documents() (*fleet.ProductionRun, []fleet.StationLease) {
	run := &fleet.ProductionRun{
		Profile: fleet.Profile, Kind: fleet.KindRun, ID: cmp.Or(f.ID, defaultID(f.By)), Kitchen: f.Kitchen.ID, Program: f.Program, Purpose: f.Purpose,
		ServeWindow: fleet.Window{From: stamp(f.By), To: stamp(f.time(horizon + f.serving))},
		DietRules:   f.Diets, AllergenBlocks: f.AllergenBlocks, State: fleet.Planned, Extensions: document.Extensions{},
	}
	if f.portions() > 1 {
		run.Extensions[memberTogether] = document.Raw("true")
	}
	setAudiences(run, f.Audiences)
	var leases []fleet.StationLease
	lease := func(station, holder string, s span) {
		leases = append(leases, fleet.StationLease{Kind: fleet.KindLease, ID: leaseID(run.ID, len(leases)), Kitchen: run.Kitchen, Run: run.ID,
			Station: station, Holder: holder, From: stamp(f.time(s.from)), To: stamp(f.time(s.to))})
	}
	slices.SortStableFunc(f.batches, func(a, b batch) int { return cmp.Compare(a.span().from, b.span().from) })
	for _, d := range f.Dishes {
		l := f.batches[slices.IndexFunc(f.batches, func(b batch) bool { return b.lot.dish == d })].lot
		run.Recipes = append(run.Recipes, fleet.Batches{Recipe: d.ID, RecipeHash: d.Doc.Hash(), Count: l.count,
			Servings: float64(l.servings), Scale: float64(l.servings) / d.Yield.Servings})
	}
	for _, b := range f.batches {
		for _, s := range b.stays {
			a := fleet.Assignment{Recipe: b.lot.dish.ID, Station: f.stations[s.post].ID, Actor: fleet.ByPerson, Role: s.role, Device: s.device}
			if s.device != "" {
				a.Actor = fleet.ByDevice
			}
			at := s.from
			for _, st := range s.steps {
				a.Node, a.Start, a.End = st.node, stamp(f.time(at)), stamp(f.time(at+st.minutes))
				run.Assignments, at = append(run.Assignments, a), at+st.minutes
			}
			lease(a.Station, cmp.Or(s.device, string(s.role)), s.span)
		}
	}
	for _, c := range f.cabinets {
		if c.used && c.station != "" {
			lease(c.station, f.keeperRole(), span{c.usedFrom, horizon + f.serving})
		}
	}
	return run, leases
}

func leaseID(run string, i int) string { return fmt.Sprintf("%s:%d", run, i+1) }

// keeperRole is who answers for the hot cabinets.
func (f *floor) keeperRole() string {
	for _, role := range []fleet.Role{"food_safety_lead", fleet.HeadCook, fleet.Cook, fleet.Assistant} {
		if f.staff[role] > 0 {
			return string(role)
		}
	}
	return string(fleet.Volunteer)
}

func portionsOf(run *fleet.ProductionRun) int {
	if string(run.Extensions[memberTogether]) == "true" {
		return len(run.Recipes)
	}
	return 1
}

func setAudiences(run *fleet.ProductionRun, audiences []humanitarian.Audience) {
	if len(audiences) == 0 {
		return
	}
	if run.Extensions == nil {
		run.Extensions = document.Extensions{}
	}
	run.Extensions[memberAudiences], _ = json.Marshal(slices.Compact(slices.Sorted(slices.Values(audiences)))) // strings always encode
}

// audiencesOf takes no notice of a member that is not a list of names.
func audiencesOf(run *fleet.ProductionRun) (audiences []humanitarian.Audience) {
	if json.Unmarshal(run.Extensions[memberAudiences], &audiences) != nil {
		return nil
	}
	return audiences
}

// Meals is how many a run is planned to make.
func Meals(run *fleet.ProductionRun) int {
	servings := map[string]float64{}
	for _, b := range run.Recipes {
		servings[b.Recipe] += float64(b.Count) * b.Servings
	}
	return mealsIn(run, servings)
}

// mealsIn counts the whole meals in some servings of each recipe.
func mealsIn(run *fleet.ProductionRun, servings map[string]float64) int {
	sum, least := 0.0, math.Inf(1)
	for _, b := range run.Recipes {
		sum, least = sum+servings[b.Recipe], min(least, servings[b.Recipe])
	}
	if portionsOf(run) > 1 {
		return int(least)
	}
	return int(sum)
}
