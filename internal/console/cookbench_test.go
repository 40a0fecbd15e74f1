package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console"
)

func TestAnEveningIsReplayed(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks meals")
	}
	s := newSite(t)
	s.get("/workbench").says("CookBench")
	s.get("/cookbench").is(200).says("child-near-hob", "The dog knocks a bowl of rice off the counter.", "Simulated")
	p := s.get("/cookbench/child-near-hob").is(200).
		says("The referee found no rule broken.", "1 out of 1", "A child is near the hob.", "The cooking is paused.", "Robot 1 takes up").lacks("child_near_hob", "0 out of 1")
	p.press("Replay", "seed=٧", "recovery=off").is(200).says("0 out of 1", "--scenario child-near-hob --seed 7").lacks("Minutes late")
	s.get("/cookbench/power-cut?recovery=off", "Accept-Language: ar").is(200).says("لم يجد الحَكَم أي مخالفة.", "تتدخل نواة السلامة.", "الروبوت").lacks("power_lost", "the mains", "robot-1")

	for _, seed := range []string{"-1", "1.5", "18446744073709551616", hostile} {
		s.get("/cookbench/child-near-hob?seed=" + url.QueryEscape(seed)).is(400).says("A seed is a whole number").lacks("The referee")
	}
	s.get("/cookbench/no-such-evening").is(404)
	s.get("/cookbench/child-near-hob?recovery=maybe").is(404)
}

func TestOnlySoManyEveningsAreReplayedAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks a meal")
	}
	s := newSite(t)
	gate, err := access.NewGate(t.Context(), s.hub.Store, "", true, s.hub.Now)
	s.must(err)
	c := console.New(console.Config{Hub: s.hub, Gate: gate})
	want := func(path string, status int) {
		t.Helper()
		w := httptest.NewRecorder()
		if c.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil)); w.Code != status {
			t.Errorf("%s: got %d, want %d", path, w.Code, status)
		}
	}
	release := c.HoldReplays()
	want("/cookbench", 200)
	for range 3 { // one that is turned away keeps no place
		want("/cookbench/gas-leak", 503)
	}
	release()
	want("/cookbench/gas-leak", 200)
}
