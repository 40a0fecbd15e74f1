package console

import (
	"net/http"
	"strconv"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/living"
)

func (c *Console) taskPages() []page {
	return []page{
		{pattern: "GET " + app.TasksPage, home: everyoneAtHome, serve: c.showTasks},
		{pattern: "POST " + app.TasksPage + "/signal", home: everyoneAtHome, serve: c.sendSignal},
		{pattern: "POST " + app.TasksPage + "/done", home: everyoneAtHome, serve: c.finishTask},
	}
}

// A floor is what the Mission's page and the page of tasks share.
type floor struct {
	account.Floor
	// Mission is set on its own page. Back is the page to come back to.
	Mission, Back string
	// Working says that there is a Mission to give orders to.
	MayAct, Adult, Working bool
}

// A reportButton is for something that often happens.
type reportButton struct{ Kind, Incident, Label string }

// Reports are the everyday ones.
func (floor) Reports() []reportButton {
	return []reportButton{
		{"child_near_hob", "", msg("A child is near the hob")}, {"spill", "", msg("Something is spilt")},
		{"pet_in_zone", "", msg("A pet is in the way")}, {"contaminated", "", msg("Something fell in the food")},
		{"mishap", "cw.incident.too_salty", msg("It is too salty")}, {"mishap", "cw.incident.scorched_bottom", msg("It has caught on the bottom")},
	}
}

// Crises end the cooking and raise an emergency.
func (floor) Crises() []reportButton {
	return []reportButton{
		{"fall", "", msg("Someone is hurt")}, {"choking", "", msg("Someone is choking")},
		{"fire", "", msg("There is smoke or fire")}, {"gas_leak", "", msg("I smell gas")},
	}
}

func (c *Console) floorFor(v *visit, back string) floor {
	return floor{Back: back, MayAct: v.Role != access.Viewer, Adult: v.isAtHome(adults), Working: len(c.Hub.Missions.AtWork()) > 0}
}

func (c *Console) showTasks(v *visit) error {
	open, err := c.Hub.Missions.Openings(c.Hub.PartyOf(v.Caller))
	if err != nil {
		return err
	}
	f := c.floorFor(v, app.TasksPage)
	for _, d := range c.Hub.Dangers() {
		f.Happenings = append(f.Happenings, account.Happening{Kind: d.Kind, Subject: d.Subject, Text: account.Cause(d.Kind)})
	}
	for _, o := range open {
		f.Jobs = append(f.Jobs, account.JobOf(o.Mission, o.Task))
	}
	return v.show("tasks", v.T("Tasks"), struct {
		Floor floor
		Told  bool
	}{f, v.FormValue("told") != ""})
}

func (c *Console) sendSignal(v *visit) error {
	s := living.Signal{
		Kind: living.Kind(v.PostFormValue("kind")), Subject: v.PostFormValue("subject"), Over: v.PostFormValue("over") != "",
		Incident: v.PostFormValue("incident"), Order: v.PostFormValue("order"),
	}
	if minutes := v.PostFormValue("minutes"); minutes != "" {
		s.Order = "delay"
		s.Minutes, _ = strconv.Atoi(minutes) // with none it is refused
	}
	_, err := c.Hub.Signal(v.Context(), c.Hub.PartyOf(v.Caller), s, v.PostFormValue("mission"))
	back := v.PostFormValue("back")
	if back == app.TasksPage {
		back += "?told=1"
	}
	return v.backToFloor(back, err)
}

func (c *Console) finishTask(v *visit) error {
	r := living.Report{Task: v.PostFormValue("task"), Action: living.Done}
	if text := v.PostFormValue("left"); text != "" {
		left, err := strconv.ParseUint(text, 10, 8)
		if err != nil {
			return &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), "what is left is a whole percentage"}
		}
		r.LeftPct = new(float64(left))
	}
	_, err := c.Hub.Missions.Report(v.Context(), c.Hub.PartyOf(v.Caller), v.PostFormValue("mission"), r)
	return v.backToFloor(v.PostFormValue("back"), err)
}

func (v *visit) backToFloor(back string, err error) error {
	switch {
	case denial.Is(err, denial.Forbidden):
		return &trouble{http.StatusForbidden, msg("That takes an adult, or someone with more say. Ask them."), err.Error()}
	case err != nil:
		return err
	}
	return v.goTo(back)
}
