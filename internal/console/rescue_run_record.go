package console

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

// recordCheckForm asks for one figure, or for what was done about a failure.
func recordCheckForm(f *form, r *rescue.View) error {
	v, words, query := f.v, runWords{f.v}, f.v.URL.Query()
	s, err := v.runSheet(r)
	if err != nil {
		return err
	}
	entry := production.Entry{Kind: fleet.Point(query.Get("kind")), Recipe: query.Get("recipe")}
	entry.Batch, _ = strconv.Atoi(query.Get("batch")) // 0 is no batch either
	if !slices.Contains(entry.Kind.Values(), entry.Kind) {
		return rescue.Errorf(rescue.NotFound, "there is no such check")
	}
	f.Title, f.Submit, f.Back = words.Point(entry.Kind), v.T("Record it"), productionPath(s.Run.ID, "checks")
	check, batch := cmp.Or(s.Segregation, new(production.Check)), ""
	if entry.Kind != fleet.Segregation {
		line, err := s.Find(entry.Recipe, entry.Batch)
		if err != nil {
			return err
		}
		check, f.Back = s.Check(line, entry.Kind), f.Back+"#"+batchAnchor(s, line)
		batch = words.batchName(line)
	}
	f.Lead = words.Limit(entry.Kind, check.Limit)
	f.group(batch)
	switch {
	case check.Standing == production.NeedsAction:
		f.Lead = words.Standing(*check)
		f.text("action", v.T("What did you do about it?"), &entry.Action, 200).hint(v.T("No names or phone numbers.")).required()
	case entry.Kind == fleet.Segregation:
		var answer string
		choose(f, "observed", v.T("Is that so?"), []option{{Value: "yes", Label: v.T("Yes")}, {Value: "no", Label: v.T("No")}}, &answer).required()
		entry.Apart = new(answer == "yes")
	case entry.Kind.Timed():
		f.optional("observed", v.T("Minutes that it took"), &entry.Observed, 1, 10_000).required().Half = false
	default:
		reading := f.degrees("observed", &entry.Observed).required().hint(v.T("Use a clean probe, in the middle of the food."))
		if reading.Half = false; entry.Kind != fleet.ChilledTemp {
			reading.Keys = "decimal"
		}
	}
	f.save = func(d *rescue.Desk) (string, error) {
		record, _, err := v.book().Record(d, s.Run.ID, entry)
		if err == nil && !*record.Pass && record.Action == "" {
			return v.URL.RequestURI(), nil // which now asks what was done
		}
		return f.Back, err
	}
	return nil
}

func finishRunForm(f *form, r *rescue.View) error {
	v := f.v
	s, err := v.runSheet(r)
	if err != nil {
		return err
	}
	offers, err := v.deliveredOffers(r)
	if err != nil {
		return err
	}
	var t production.Tally
	var people humanitarian.People
	f.Title, f.Submit, f.Back = v.T("Finish the run"), v.T("Record the meals"), productionPath(s.Run.ID, "checks")
	f.Lead = v.T("Meals cleared for serving: %d of %d.", s.Cleared, s.Planned)
	f.group("")
	served := f.whole("mealsServed", v.T("Meals served"), &t.Served, 1, production.MostMeals)
	if !f.sent {
		served.Value = ""
	} else if t.Served > s.Cleared {
		served.fault(v.T("Only meals whose checks have passed can be counted as served."))
	}
	if f.count("people", v.T("People, if you counted"), &people.Total); people.Total != 0 {
		t.People = &people
	}
	f.optional("kgUsed", v.T("All food used, kg"), &t.KgUsed, 0, mostKg)
	f.optional("kgRescuedUsed", v.T("Of that, rescued, kg"), &t.KgRescuedUsed, 0, mostKg)
	f.optional("kgWaste", v.T("Thrown away, kg"), &t.KgWaste, 0, mostKg)
	f.optionalWhole("safetyIncidents", v.T("Safety incidents"), &t.SafetyIncidents, 0, 10_000)
	if offers != nil {
		ticks(f, "offers", v.T("Rescued food that went into it"), offers, &t.Offers)
	}
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := v.book().Finish(d, s.Run.ID, t)
		if rescue.Is(err, rescue.TooEarly) {
			err = &rebuff{Message: v.T("A device may still be cooking. Ask it how it is doing first."), Detail: err.Error()}
		}
		return productionPath(s.Run.ID, "sheet"), err
	}
	return nil
}

// abortRun stops this server's own device first, which needs no token. Another's
// is out of reach, as the form says.
func (v *visit) abortRun() error {
	if x, err := v.devices(); err == nil && v.Method == http.MethodPost {
		if err := x.Stop(v.Context(), v.PathValue("id")); err != nil {
			v.console.Rescue.Log.Warn("a run is being called off", "error", err)
		}
	}
	return v.serveForm(abortRunForm)
}

func abortRunForm(f *form, r *rescue.View) error {
	v := f.v
	s, err := v.runSheet(r)
	if err != nil {
		return err
	}
	var reason string
	f.Title, f.Submit, f.Back, f.Dangerous = v.T("Call off the run"), v.T("Call it off"), productionPath(s.Run.ID, "sheet"), true
	f.Lead = v.T("Nothing is recorded as served, and its stations become free. This cannot be undone.")
	if s.Cooking() != nil {
		f.Lead = v.T("A device may still be cooking. Make sure that it has stopped.") + " " + f.Lead
	}
	f.group("")
	f.note(&reason)
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := v.book().Abort(d, s.Run.ID, reason)
		return f.Back, err
	}
	return nil
}

// devices reaches this server's own hub. That goes by the visitor's token for it:
// a member's secret never starts heat.
func (v *visit) devices() (production.Devices, error) {
	if v.console.Executor == nil {
		return production.Devices{}, rescue.Errorf(rescue.NotFound, "this server has no device")
	}
	hub, err := v.console.Executor(v.cookie(tokenCookie))
	return production.Devices{Program: v.console.Rescue.Program, Book: v.book(), Hub: hub, Actor: v.member.Actor()}, err
}

// askDevice gives a batch to the hub or, given none, collects how they went.
func (v *visit) askDevice() error {
	id := v.PathValue("id")
	x, err := v.devices()
	if err != nil {
		return err
	}
	var options []client.StartOption
	if v.PostForm.Has("present") {
		options = append(options, client.HumanPresent())
	}
	if batch, ok := v.index("batch"); !ok {
		_, err = x.Collect(v.Context(), id)
	} else if status, failure := x.Cook(v.Context(), id, v.PostFormValue("recipe"), batch, options...); failure != nil || status.Refusal == nil {
		err = failure
	} else {
		return &trouble{http.StatusConflict, msg("The device will not cook this batch now."), status.Refusal.Detail}
	}
	if problem, ok := errors.AsType[*client.Problem](err); ok {
		return &trouble{problem.Status, msg("The hub did not take this. Is this browser signed in to it?"), problem.Error()}
	} else if err != nil {
		return err
	}
	return v.goTo(productionPath(id, "checks"))
}
