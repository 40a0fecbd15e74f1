package console_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/alert/notify"
	"github.com/cookwala/cookwala/internal/console"
)

// A pager is a notifier that hands each alert to the test, and then fails.
type pager chan alert.Record

func (pager) Name() string { return "webhook" }

func (p pager) Notify(ctx context.Context, r alert.Record, _ int) error {
	select {
	case p <- r:
	case <-ctx.Done():
	}
	return errors.New("it answered 500")
}

func (s *site) pager() pager {
	p := make(pager)
	s.hub.Alerts.SendThrough(p)
	return p
}

func TestATimerRingsOnEveryPageUntilACookAcknowledgesIt(t *testing.T) {
	s := newSite(t)
	s.must(s.hub.Alerts.Set(t.Context(), alert.Alert{Key: "t", Kind: alert.Timer, Title: hostile, Text: "Drain " + hostile, Path: "/history", Due: s.hub.Now().Add(time.Hour)}))
	s.get("/").lacks(hostile)
	s.pass(time.Hour)
	for _, path := range []string{"/", "/now", "/alerts", "/nowhere"} {
		s.get(path).says(hostile + " Drain " + hostile)
	}
	ringing := s.hub.Alerts.Due()[0]
	if p := s.get(console.AlertLink("", ringing)); p.path != "/history" {
		t.Errorf("its link leads to %s", p.path)
	}

	viewer, cook := s.token(access.Viewer, ""), s.token(access.Cook, "")
	s.get("/now").lacks(hostile)
	s.post("/sign-in", "secret="+viewer).says(hostile, "Mute here").lacks("Got it")
	s.post("/alerts/acknowledge", "id="+ringing.ID).is(403)
	s.post("/alerts/test").is(403)
	page := s.post("/sign-in", "secret="+cook, "back=/more")
	for range 2 {
		if p := page.press("Got it").is(200).lacks(hostile); p.path != "/more" {
			t.Errorf("acknowledging led to %s", p.path)
		}
	}
	s.get(console.AlertLink("", ringing)).is(200)
}

func TestTheKitchensAlertsAreInTheReadersLanguage(t *testing.T) {
	s := newSite(t, atSpeed(1))
	sent := s.pager()
	s.post("/kitchen/runs/"+s.cook("tomato-soup")+"/fault", "fault=smoke")
	smoke := <-sent
	s.get("/more").says("Safety alert in the kitchen", "smoke, fire or gas")
	s.get("/more", "Accept-Language: ar").says("تنبيه سلامة في المطبخ").lacks("smoke")

	timer := alert.Alert{Kind: alert.Timer, Lang: "ar", Title: "الأرز", Text: "الخطوة 2"}
	for _, c := range []struct{ got, want notify.Words }{
		{console.Messages("en", false)(smoke.Alert), notify.Words{Lang: "en", Title: "Safety alert in the kitchen", Text: "Open the console and acknowledge it."}},
		{console.Messages("en", true)(smoke.Alert), notify.Words{Lang: "en", Title: "Safety alert in the kitchen: " + smoke.Dish["en"], Text: "The alarm for smoke, fire or gas went off. Everything was switched off."}},
		{console.Messages("en", false)(timer), notify.Words{Lang: "ar", Title: "انتهى وقت أحد المؤقتات", Text: "افتح لوحة التحكم وأكّد استلام التنبيه."}},
		{console.Messages("en", true)(timer), notify.Words{Lang: "ar", Title: "الأرز", Text: "الخطوة 2"}},
	} {
		if c.got != c.want {
			t.Errorf("got %+v, want %+v", c.got, c.want)
		}
	}
	for _, kind := range alert.Kinds() {
		if words := console.Messages("ar", false)(alert.Alert{Kind: kind, Lang: "fr"}); words.Title == "" || words.Lang != "ar" {
			t.Errorf("%s is worded %+v", kind, words)
		}
	}
}

func TestTheAlertsPageTriesTheNotifiers(t *testing.T) {
	s := newSite(t)
	s.get("/alerts").says("No notifier is set up", "--notify")
	sent := s.pager()
	s.get("/alerts").says("Not tried yet").press("Test in 15").says("Lock your phone").lacks("This is a test alert")
	s.pass(15 * time.Second)
	<-sent
	s.get("/alerts").press("Test now")
	<-sent // by when the first has been reported
	s.get("/alerts").says("This is a test alert", "Failing", "it answered 500")
}

// spies count what the page asks of the browser, which still does it.
const spies = `(() => {
	window.tones = 0;
	const start = OscillatorNode.prototype.start;
	OscillatorNode.prototype.start = function (at) { tones++; start.call(this, at) };
	window.locks = [];
	const request = navigator.wakeLock.request.bind(navigator.wakeLock);
	navigator.wakeLock.request = (type) => request(type).then((lock) => (locks.push(lock), lock));
	return true;
})()`

func TestAlertsInABrowser(t *testing.T) {
	s := newSite(t, onDevice("multicooker"))
	b := s.open("/alerts", phone)
	b.sees(".top [data-allow-sound]")
	b.look("alerts-muted")
	b.visit("/more")
	eval[bool](b, spies)

	id := s.cook("tomato-soup")
	s.reaches(id, execution.NeedsHuman)
	b.reads("The kitchen needs you")
	b.until("locks.length === 1")
	eval[bool](b, `locks[0].release().then(() => document.dispatchEvent(new Event("visibilitychange")))`)
	b.until("locks.length === 2 && !locks[1].released")
	b.sees("#alarm [data-allow-sound]")
	b.look("alerts-ringing")
	b.click("#alarm [data-allow-sound]")
	b.until(`tones > 0 && !document.querySelector("[data-allow-sound]:not([hidden])")`)
	b.click("#now-alerts button")
	b.until(`!document.querySelector("[data-alert]") && window.tones`) // and on the same page
	if due := s.hub.Alerts.Due(); len(due) != 0 {
		t.Errorf("these still ring: %+v", due)
	}

	s.must(s.hub.Alerts.Set(t.Context(), alert.Alert{Key: "oil", Kind: alert.Safety, Limit: "oil.max_temp", Action: "cut_heat", Dish: map[string]string{"en": "Pakora"}}))
	for i := range 12 {
		s.must(s.hub.Alerts.Set(t.Context(), alert.Alert{Key: fmt.Sprint(i), Kind: alert.Timer, Lang: "en", Title: "Rice", Text: strings.Repeat("Simmer until tender. ", i%2*9+1)}))
	}
	b.visit("/alerts")
	b.sees("[data-if=awake-on]")
	b.lookBothWays("alerts")
	if !eval[bool](b, `scrollTo(0, 1e4), (r => document.elementFromPoint(r.x + r.width/2, r.y + r.height/2).closest("#stop") !== null)(document.getElementById("stop").getBoundingClientRect())
		&& document.querySelector(".pinned").offsetHeight < innerHeight / 2`) {
		t.Error("the alerts crowd out the stop button or the page")
	}
}
