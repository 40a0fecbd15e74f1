package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/internal/views"
)

func (c *Console) guidedPages() []page {
	return []page{
		{pattern: "GET /guided/new/{recipe}", who: viewers, serve: c.newGuided},
		{pattern: "POST /guided/new/{recipe}", who: cooks, serve: c.newGuided},
		{pattern: "GET /guided/{id}", who: viewers, serve: c.guidedCook},
		{pattern: "GET /guided/log/{id}", who: viewers, serve: c.downloadGuidedLog},
		{pattern: "POST /guided/move/{id}", who: cooks, serve: c.guidedForm(c.moveGuided)},
		{pattern: "POST /guided/check/{id}", who: cooks, serve: c.guidedForm(c.answerCheck)},
		{pattern: "POST /guided/timer/{id}", who: cooks, serve: c.guidedForm(c.changeTimer)},
		{pattern: "GET /guided/wrong/{id}", who: viewers, serve: c.guidedWrong},
		{pattern: "POST /guided/wrong/{id}", who: cooks, serve: c.guidedForm(c.chooseRemedy)},
		{pattern: "POST /guided/end/{id}", who: cooks, serve: c.guidedForm(c.endGuided)},
	}
}

func guidedPath(id string) string { return "/guided/" + url.PathEscape(id) }

func (c *Console) findGuided(v *visit) (*guided.Cook, error) {
	cook, err := c.Hub.Guided.Cook(v.Context(), v.PathValue("id"))
	if errors.Is(err, guided.ErrNotFound) {
		return nil, errNotFound
	}
	return cook, err
}

var errNotANumber = errors.New("not a number")

// guidedProblems are what the cook's page says beside the form that was turned down.
var guidedProblems = map[error]string{
	errNotANumber: "number", guided.ErrImplausible: "implausible", guided.ErrNotHeld: "hold", guided.ErrNotInTime: "time",
	guided.ErrStale: "stale", guided.ErrFailed: "failed", guided.ErrOwed: "owed", guided.ErrRecalled: "recalled",
	guided.ErrTimerLength: "length", guided.ErrTooManyTimers: "timers", alert.ErrTooMany: "timers",
}

func guidedProblem(err error) string {
	for known, name := range guidedProblems {
		if errors.Is(err, known) {
			return name
		}
	}
	return ""
}

// guidedForm goes back to the cook's page whatever came of a form. A problem
// travels in the address, with what was typed, so that it outlasts the polling.
func (c *Console) guidedForm(act func(*visit, *guided.Cook) error) func(*visit) error {
	return func(v *visit) error {
		cook, err := c.findGuided(v)
		if err != nil {
			return err
		}
		back, query := url.URL{Path: guidedPath(cook.ID)}, url.Values{}
		if check, ok := v.index("check"); ok {
			back.Fragment, query["check"] = "check-"+strconv.Itoa(check), []string{strconv.Itoa(check)}
		}
		switch err := act(v, cook); {
		case err == nil, errors.Is(err, guided.ErrEnded):
		case errors.Is(err, guided.ErrInvalid):
			return &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), ""}
		case guidedProblem(err) == "":
			return err
		default:
			query.Set("problem", guidedProblem(err))
			query.Set("typed", document.Clip(cmp.Or(v.FormValue("reading"), v.FormValue("minutes")), 20))
			back.Fragment = cmp.Or(back.Fragment, "problem")
		}
		back.RawQuery = query.Encode()
		return v.goTo(back.String())
	}
}

// index reads a field that our own page has filled in.
func (v *visit) index(field string) (int, bool) {
	n, err := strconv.Atoi(v.FormValue(field))
	return n, err == nil && n >= 0
}

func (c *Console) moveGuided(v *visit, cook *guided.Cook) error {
	from, hasFrom := v.index("from")
	to, hasTo := v.index("to")
	if !hasFrom || !hasTo {
		return guided.ErrInvalid
	}
	return c.Hub.Guided.Move(v.Context(), cook.ID, from, to)
}

func (c *Console) answerCheck(v *visit, cook *guided.Cook) error {
	check, ok := v.index("check")
	if !ok || !cook.Open(check) {
		return guided.ErrInvalid
	}
	if ground := v.FormValue("ground"); ground != "" {
		return c.Hub.Guided.Vouch(v.Context(), cook.ID, check, guided.Ground(ground))
	}
	answer := guided.Answer{Check: check, Held: v.FormValue("held") != "", InTime: v.FormValue("in-time") != ""}
	answer.Seen, _ = v.index("seen")
	if answer.Value, ok = v.number("reading"); !ok {
		return errNotANumber
	}
	// The scale is the one that stood beside the field, even if it has been changed since.
	if isTemperature(&cook.Checks[check]) {
		answer.Value = (&views.Locale{Fahrenheit: cmp.Or(v.FormValue("unit"), v.Unit()) == "°F"}).Celsius(answer.Value)
	}
	return c.Hub.Guided.Measure(v.Context(), cook.ID, answer)
}

func (c *Console) changeTimer(v *visit, cook *guided.Cook) error {
	ms, _ := strconv.ParseInt(v.FormValue("due"), 10, 64) // anything else is no timer's
	switch timer, due := v.FormValue("timer"), time.UnixMilli(ms); v.FormValue("do") {
	case "extend":
		return c.Hub.Guided.ExtendTimer(v.Context(), cook.ID, timer, due)
	case "cancel":
		return c.Hub.Guided.CancelTimer(v.Context(), cook.ID, timer, due)
	}
	step, ok := v.index("step")
	if !ok || step >= len(cook.Steps) {
		return guided.ErrInvalid
	}
	seconds, offered := v.number("seconds")
	if !offered {
		minutes, _ := v.number("minutes")
		if seconds = 60 * minutes; !(seconds > 0) {
			return guided.ErrTimerLength
		}
	}
	length := time.Duration(min(seconds, 2*guided.LongestTimer.Seconds()) * float64(time.Second)).Round(time.Second)
	return c.Hub.Guided.StartTimer(v.Context(), cook.ID, step, length, guided.Call{
		Lang: v.lang.String(), Path: guidedPath(cook.ID), Title: v.T("Time is up: %s", v.DishName(cook.Recipe).Text),
		Text: document.Clip(v.T("Step %d", step+1)+": "+v.StepText(cook.Scaled, cook.Node(step)).Text, 300),
	})
}

func (c *Console) endGuided(v *visit, cook *guided.Cook) error {
	switch v.FormValue("how") {
	case "serve":
		return c.Hub.Guided.Serve(v.Context(), cook.ID)
	case "give-up":
		return c.Hub.Guided.GiveUp(v.Context(), cook.ID)
	}
	return guided.ErrInvalid
}

func (c *Console) downloadGuidedLog(v *visit) error {
	cook, err := c.findGuided(v)
	if err != nil {
		return err
	} else if cook.Log == nil {
		return errNotFound
	}
	return v.downloadJSON("guided-"+cook.ID+".log.json", document.Raw(cook.Log.Bytes()))
}

// A guidedHistory is one page of the cooks that have ended.
type guidedHistory struct {
	Cooks []guided.State
	Next  int64
}

func (c *Console) guidedHistory(v *visit) (h guidedHistory, err error) {
	cursor, _ := strconv.ParseInt(v.FormValue("guided"), 10, 64) // anything else is the first page
	h.Cooks, h.Next, err = c.Hub.Guided.Ended(v.Context(), cursor, 25)
	return h, err
}
