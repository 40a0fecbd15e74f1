package console

import (
	"cmp"
	"time"

	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/alert/notify"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/living"
)

func (c *Console) alertPages() []page {
	return []page{
		{pattern: "GET /alerts", who: viewers, serve: c.alerts},
		{pattern: "GET /alerts/{id}", who: viewers, serve: c.openAlert},
		{pattern: "POST /alerts/acknowledge", who: cooks, serve: c.acknowledge},
		{pattern: "POST /alerts/test", who: cooks, serve: c.testAlert},
	}
}

// AlertLink leads to an alert's page. It is by the alert's random id, because the
// page's own path may say what is cooking, or for whom.
func AlertLink(address string, r alert.Record) string { return address + "/alerts/" + r.ID }

var headlines = map[alert.Kind]string{
	alert.Emergency:   msg("Emergency at home"),
	alert.Safety:      msg("Safety alert in the kitchen"),
	alert.HeatUnknown: msg("Heat unknown: go and look"),
	alert.CheckIn:     msg("Are you still in the kitchen?"),
	alert.NeedsPerson: msg("The kitchen needs you"),
	alert.Unfinished:  msg("The cooking did not finish"),
	alert.UnsafeFood:  msg("Some food must not be eaten: see the pantry"),
	alert.MissionAsks: msg("A Mission needs you"),
	alert.AgentAsks:   msg("An agent is waiting for your approval"),
	alert.MissionNews: msg("There is news of a Mission"),
	alert.Timer:       msg("A timer has gone off"),
	alert.Ready:       msg("The food is ready"),
	alert.Test:        msg("This is a test alert"),
}

// A banner is an alert in words.
type banner struct {
	alert.Record
	Title, Dish, Text phrase
}

func (l *locale) banner(r alert.Record) banner {
	b := banner{Record: r, Title: phrase{r.Lang, r.Title}, Dish: l.Pick(r.Dish), Text: phrase{r.Lang, r.Text}}
	if r.Title == "" {
		b.Title = phrase{Text: l.T(headlines[r.Kind])}
	}
	switch {
	case r.Cause != "":
		b.Text = l.Pick(account.Cause(living.Kind(r.Cause)))
	case r.Limit != "":
		b.Text = phrase{Text: l.SafetyEvent(r.Limit, r.Action)}
	case r.Kind == alert.Unfinished:
		b.Text = phrase{Text: l.T("See why before anyone eats it.")}
	}
	return b
}

// Grave alerts are red, and have a harsher sound.
func (b banner) Grave() bool {
	return b.Kind == alert.Emergency || b.Kind == alert.Safety || b.Kind == alert.HeatUnknown || b.Kind == alert.Unfinished
}

// An alarm is what every page shows of the alerts.
type alarm struct {
	Banners        []banner
	MayAcknowledge bool
}

func (c *Console) alarm(v *visit) alarm {
	a := alarm{MayAcknowledge: v.is(cooks)}
	for _, r := range c.Hub.Alerts.Due() {
		a.Banners = append(a.Banners, v.banner(r))
	}
	return a
}

// Messages words alerts for a notifier, each in its own language or else in lang.
// Without details, a message gives away only the kind of alert, and an emergency's cause.
func Messages(lang string, details bool) func(alert.Alert) notify.Words {
	return func(a alert.Alert) notify.Words {
		_, chosen := language.MatchStrings(languages, a.Lang, lang)
		l := locales[chosen][0]
		if a.Kind == alert.Emergency { // whoever reads it has to know what to do
			a = alert.Alert{Kind: a.Kind, Cause: a.Cause}
		} else if !details {
			a = alert.Alert{Kind: a.Kind}
		}
		b := l.banner(alert.Record{Alert: a})
		words := notify.Words{Lang: l.lang.String(), Title: b.Title.Text, Text: cmp.Or(b.Text.Text, l.T("Open the console and acknowledge it."))}
		if b.Dish.Text != "" {
			words.Title += ": " + b.Dish.Text
		}
		return words
	}
}

// testDelay is time enough to lock a phone.
const testDelay = 15 * time.Second

func (c *Console) alerts(v *visit) error {
	return v.show("alerts", v.T("Alerts"), struct {
		Notifiers       []alert.Health
		MayTest, Coming bool
		Delay, Repeat   time.Duration
		Most            int
	}{c.Hub.Alerts.Notifiers(), v.is(cooks), v.FormValue("test") == "later", testDelay, alert.Repeat, alert.MostMessages})
}

func (c *Console) openAlert(v *visit) error {
	for _, r := range c.Hub.Alerts.Due() {
		if r.ID == v.PathValue("id") {
			return v.goTo(r.Path)
		}
	}
	return v.goTo("/") // someone has seen to it
}

func (c *Console) acknowledge(v *visit) error {
	// The alarm is silent either way, which is what the person asked for.
	if err := c.Hub.Alerts.Acknowledge(v.Context(), v.PostForm["id"]...); err != nil {
		c.Hub.Log.Warn("an acknowledged alert may come back after a restart", "error", err)
	}
	return v.goTo(v.FormValue("back"))
}

func (c *Console) testAlert(v *visit) error {
	test, next := alert.Alert{Key: "test", Kind: alert.Test, Path: "/alerts"}, "/alerts"
	if v.FormValue("when") == "later" {
		test.Due, next = c.Hub.Now().Add(testDelay), "/alerts?test=later"
	}
	if err := c.Hub.Alerts.Set(v.Context(), test); err != nil {
		return err
	}
	return v.goTo(next)
}
