package console

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

const missionsPage = "/missions"

func (c *Console) missionPages() []page {
	const one = missionsPage + "/{id}"
	return []page{
		{pattern: "GET " + missionsPage, home: adults, serve: func(v *visit) error { return c.showMissions(v, wishForm{}) }},
		{pattern: "POST " + missionsPage + "/understand", home: adults, serve: c.understandWish},
		{pattern: "POST " + missionsPage, home: adults, serve: c.beginMission},
		{pattern: "POST " + missionsPage + "/portions", home: adults, serve: func(v *visit) error {
			if _, err := c.Hub.Missions.DecidePortions(v.Context(), v.PostFormValue("id"), v.PostFormValue("choice")); err != nil {
				return err
			}
			return v.goTo(missionsPage)
		}},
		{pattern: "POST " + missionsPage + "/requests/{id}/decide", home: adults, serve: c.answerRequest},
		{pattern: "GET " + one, home: adults, serve: func(v *visit) error { return c.showMission(v, nil) }},
		{pattern: "POST " + one + "/answer", home: adults, serve: c.onMission(func(v *visit, id string) (*holder.Status, error) {
			return c.Hub.Missions.Answer(v.Context(), v.Caller, id, v.PostFormValue("question"), v.PostFormValue("choice"))
		})},
		{pattern: "POST " + one + "/receive", home: adults, serve: c.onMission(func(v *visit, id string) (*holder.Status, error) {
			return c.Hub.Missions.Receive(v.Context(), v.Caller, id, plainDigits.Replace(v.PostFormValue("code")))
		})},
		{pattern: "POST " + one + "/cancel", home: adults, serve: c.onMission(func(v *visit, id string) (*holder.Status, error) {
			return c.Hub.Missions.Cancel(v.Context(), v.Caller, id)
		})},
		{pattern: "POST " + one + "/erase", home: adults, serve: func(v *visit) error {
			if err := c.Hub.Missions.Erase(v.Context(), v.PathValue("id")); err != nil {
				return err
			}
			return v.goTo(missionsPage)
		}},
	}
}

// A wishForm carries the talk so far from one page to the next, so that the hub keeps none of it.
type wishForm struct {
	Text string
	*wish.Understanding
	// Said is the talk, and Whole the wish once it has no gap, as JSON.
	Said, Whole string
	Fault       *trouble
}

// carried reads a field that one of our own forms has filled with JSON.
func carried[T any](v *visit, field string) (value T, _ error) {
	doc, err := document.Parse(field, []byte(v.PostFormValue(field)))
	if err == nil {
		value, err = pantry.Decode[T](doc)
	}
	if err != nil {
		return value, &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), err.Error()}
	}
	return value, nil
}

func (c *Console) understandWish(v *visit) (err error) {
	talk := wish.Talk{Text: document.Clip(strings.ToValidUTF8(v.PostFormValue("text"), "?"), 2*wish.LongestText)}
	if v.PostFormValue("said") != "" {
		if talk, err = carried[wish.Talk](v, "said"); err != nil {
			return err
		}
	}
	form := wishForm{Text: talk.Text}
	if form.Understanding, err = c.Hub.Understand(talk); err != nil {
		return err
	}
	for i, gap := range form.Gaps {
		more, answer := talk, strings.TrimSpace(v.PostFormValue("answer-"+strconv.Itoa(i)))
		// An answer counts only for the question that the page had beside it.
		if answer == "" || v.PostFormValue("gap-"+strconv.Itoa(i)) != gap.Field+" "+gap.Words {
			continue
		}
		more.Replies = append(more.Replies, wish.Reply{Field: gap.Field, Words: gap.Words, Answer: answer})
		if u, err := c.Hub.Understand(more); err != nil {
			v.status, form.Fault = http.StatusBadRequest, &trouble{Message: msg("That answer could not be used. Try it another way."), Detail: err.Error()}
		} else {
			talk, form.Understanding = more, u
		}
	}
	said, err := json.Marshal(talk)
	if form.Said = string(said); err != nil {
		return err
	} else if len(form.Gaps) == 0 {
		form.Whole = string(mission.RawOf(form.Wish))
	}
	return c.showMissions(v, form)
}

func (c *Console) beginMission(v *visit) error {
	w, err := carried[wish.Wish](v, "wish")
	if err != nil {
		return err
	}
	begun, err := c.Hub.Missions.Create(v.Context(), v.Caller, v.PostFormValue("key"), holder.Request{Wish: w})
	if err != nil {
		return err
	}
	return v.goTo(missionsPage + "/" + begun.ID)
}

func (c *Console) showMissions(v *visit, form wishForm) error {
	all, err := c.Hub.Missions.List()
	if err != nil {
		return err
	}
	providers, err := c.Hub.Missions.Providers()
	if err != nil {
		return err
	}
	portions, err := c.Hub.Missions.Portions()
	if err != nil {
		return err
	}
	asked, err := c.requests(v)
	if err != nil {
		return err
	}
	return v.show("missions", v.T("Missions"), struct {
		wishForm
		requests
		Portions      *holder.Portions
		Missions      []holder.Summary
		MayAct, Alone bool
	}{form, asked, portions, all, v.Role != access.Viewer, len(providers) == 0})
}

// onMission shows a refusal above the Mission as it now stands.
func (c *Console) onMission(do func(v *visit, id string) (*holder.Status, error)) func(*visit) error {
	return func(v *visit) error {
		_, err := do(v, v.PathValue("id"))
		if err == nil {
			return v.goTo(missionsPage + "/" + v.PathValue("id"))
		} else if !errors.As(err, new(*denial.Error)) {
			return err
		}
		fault := v.troubleOf(err)
		if denial.Is(err, denial.Forbidden) {
			fault = &trouble{http.StatusForbidden, msg("That is not this delivery's code. Do not take the order until they give the right one."), ""}
		}
		v.status = fault.Status
		return c.showMission(v, fault)
	}
}

func (c *Console) showMission(v *visit, fault *trouble) error {
	now, err := c.Hub.Missions.Status(v.Context(), v.PathValue("id"))
	if denial.Is(err, denial.Gone) {
		return &trouble{http.StatusGone, msg("This Mission has been erased."), ""}
	} else if err != nil {
		return err
	}
	people, err := c.Hub.PeopleOf(v.Context(), now.Projection)
	if err != nil {
		return err
	}
	view := struct {
		*account.Account
		Waiting         *holder.Waiting
		Run             string
		Kitchen         *floor
		MayAct, CanStop bool
		Fault           *trouble
	}{
		Account: &account.Account{Mission: &now.Mission, People: people, History: now.History}, Waiting: now.Waiting,
		MayAct: v.Role != access.Viewer, CanStop: !now.State.IsFinal() && now.State != mission.Closing, Fault: fault,
	}
	if going := view.Floor(); going != nil {
		view.Kitchen = new(c.floorFor(v, missionsPage+"/"+now.ID))
		if view.Kitchen.Floor, view.Kitchen.Mission = *going, now.ID; going.Lit {
			view.Run = now.Run
		}
	}
	return v.show("missions-one", v.T("Mission"), view)
}

// MissionState is a few words for one.
func (l *locale) MissionState(s mission.State) string { return l.Pick(account.State(s)).Text }

// MissionResult is a few words for an outcome.
func (l *locale) MissionResult(result string) string { return l.Pick(account.Result(result)).Text }
