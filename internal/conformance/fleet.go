package conformance

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

func checkKitchen(c *checker, k *fleet.Kitchen) {
	seen := map[string]bool{}
	for i, station := range k.Stations {
		if seen[station.ID] {
			c.errorf(at().item("stations", i).to("id"), "station %q comes twice", station.ID)
		}
		seen[station.ID] = true
	}
	for i, hours := range k.Hours {
		if max(hours.From, hours.To) > "24:00" {
			c.errorf(at().item("operatingHours", i), "a day has no time after 24:00").advise("write hours that pass midnight as 22:00 to 02:00")
		}
	}
}

func checkLease(c *checker, l *fleet.StationLease) { c.checkSpan(at("to"), l.From, l.To) }

func checkRun(c *checker, r *fleet.ProductionRun) {
	c.checkSpan(at("serveWindow", "to"), r.ServeWindow.From, r.ServeWindow.To)
	batches := map[string]int{}
	for _, b := range r.Recipes {
		batches[execution.ReferredID(b.Recipe)] += b.Count
	}
	for i, a := range r.Assignments {
		if batches[execution.ReferredID(a.Recipe)] == 0 && a.Recipe != "" {
			c.errorf(at().item("assignments", i).to("recipe"), "%.80q is not among the run's recipes", a.Recipe)
		}
		c.checkSpan(at().item("assignments", i).to("plannedEnd"), a.Start, a.End)
	}
	for i := range r.CCPs {
		record, here := &r.CCPs[i], at().item("ccps", i)
		switch made := batches[execution.ReferredID(record.Recipe)]; {
		case record.Recipe == "":
		case made == 0:
			c.errorf(here.to("recipe"), "%.80q is not among the run's recipes", record.Recipe)
		case record.Batch > made:
			c.errorf(here.to("batch"), "the run has only %d batches of this recipe", made)
		}
		c.checkRecord(here, record)
	}
	o := r.Outcome
	if o == nil {
		return
	}
	if failed := r.Failures(); o.CCPFailures != nil && *o.CCPFailures < failed {
		c.errorf(at("outcome", "ccpFailures"), "%d of the records failed, and a failure counts even when it was corrected", failed)
	}
	if o.MealsServed != nil && o.MealsProduced != nil && *o.MealsServed > *o.MealsProduced {
		c.errorf(at("outcome", "mealsServed"), "only %d meals were produced", *o.MealsProduced)
	}
}

func (c *checker) checkRecord(here path, record *fleet.CCP) {
	verdict, claimed := record.Verdict(), record.Pass != nil && *record.Pass
	switch {
	case record.Kind == "" || record.Unit == "": // the schema has spoken
	case !record.UnitFits():
		c.errorf(here.to("unit"), "%s is not measured in %s", record.Kind, record.Unit)
	case claimed && verdict == fleet.Failed:
		c.errorf(here.to("pass"), "this check failed: %v %s is beyond the record's limit, or the standard's for %s", *record.Observed, record.Unit, record.Kind).
			advise("write false, and the corrective action")
	case claimed && verdict == fleet.Unverified:
		c.errorf(here.to("pass"), "nothing was measured, so this check is unverified and no pass").advise("leave pass out, or give observed and its method")
	case verdict == fleet.Failed && record.Action == "":
		c.warnf(here, "this check failed, and no corrective action is recorded")
	}
}

func (c *checker) checkSpan(end path, from, to document.Timestamp) {
	start, errFrom := from.Value()
	stop, errTo := to.Value()
	if errFrom == nil && errTo == nil && !stop.After(start) {
		c.errorf(end, "this must come after the start, %s", from)
	}
}
