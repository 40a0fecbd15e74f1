package console_test

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hardware/core"
	"github.com/cookwala/cookwala/internal/hub"
)

// onDevices has them cook in real time, so that a run lasts as long as its test.
func onDevices(names ...string) func(*site) {
	return func(s *site) {
		s.hubConfig.Speed = 1
		for _, name := range names {
			manifest, _ := cookbook.Device(name)
			s.hubConfig.Devices = append(s.hubConfig.Devices, app.Simulated(manifest, 1))
		}
	}
}

func inHours(n int) string { return time.Now().Add(time.Duration(n) * time.Hour).Format("15:04") }

func TestEveryRunAndDeviceIsShown(t *testing.T) {
	s := newSite(t, onDevices("multicooker", "kitchen-robot", "kitchen-robot"))
	s.get("/kitchen/new/flatbread?device=appliance:multicooker").lacks("Start cooking")
	s.get("/kitchen/new/flatbread?device=toaster").is(404)
	s.get("/kitchen/new/flatbread").press("Start cooking", "present=on").says("robot:kitchen-robot").lacks("kitchen-robot-2")
	s.get("/kitchen/new/tomato-soup").press("Start cooking", "present=on", "device=robot:kitchen-robot-2").says("robot:kitchen-robot-2", "+1")
	for _, page := range []string{"/cook", "/kitchen"} {
		s.get(page).says("Cooking now", "flatbread robot:kitchen-robot ", "soup robot:kitchen-robot-2", "Not in use", "robot:kitchen-robot-2 Simulated In use")
	}
	s.post("/kitchen/stop")
	for _, run := range s.hub.UnderWay() {
		s.reaches(run.ID, execution.Stopped)
	}
	s.get("/kitchen").lacks("Cooking now", "Simulated In use")
}

func TestAMealIsPlannedAndStarted(t *testing.T) {
	s := newSite(t, onDevices("kitchen-robot", "multicooker"))
	const two = "/kitchen/meal?dish=tomato-soup&dish=flatbread"
	s.get("/kitchen/meal").says("Choose some dishes").lacks("Start the meal")
	for query, want := range map[string]string{
		"&cap=lots": "number of watts", "&cap=0": "number of watts", "&serve=25:00": "hours and minutes", "&people=1.5": "whole number",
		"&servings=-1": "above 0", strings.Repeat("&dish=flatbread", 11): "at most 12",
	} {
		s.get(two + query).is(400).says(want).lacks("Start the meal")
	}
	s.get(two + "&dish=nothing").is(404)
	s.get(two+"&without=gluten").says("gluten").lacks("The schedule", "Start the meal")
	s.get(two+"&serve="+inHours(20)).says("The schedule", "too far ahead").lacks("Start the meal")

	s.get("/kitchen/meal?dish=tomato-soup&dish=tomato-soup&cap=2200").says("Cream of tomato soup: some of it waits")

	serve := inHours(3)
	form := s.get(two+"&cap="+url.QueryEscape("٣٥٠٠")+"&serve="+serve).says("Ready at "+serve, "Cap: 3500 W", "Burner", "Arm")
	form.press("Start the meal", "key=edited", "hash-flatbread=sha256:"+strings.Repeat("0", 64)).says("Refused").lacks("The schedule")
	started := form.press("Start the meal").says("Ready at "+serve, "stops the whole meal")
	if again := form.press("Start the meal", "cap=4000"); again.path != started.path || len(s.hub.UnderWay()) != 2 {
		t.Errorf("sent again, the form led to %s with %d runs", again.path, len(s.hub.UnderWay()))
	}
	if stopped := s.post("/kitchen/stop"); stopped.path != started.path {
		t.Errorf("the stop led to %s", stopped.path)
	}
	for dish := range 2 {
		s.reaches(hub.DishID(path.Base(started.path), dish), execution.Stopped)
	}
	s.get(started.path).says("Stopped", "The schedule").lacks("stops the whole meal")
}

func TestEveryStepOfAServedDishIsShownAsDone(t *testing.T) {
	s := newSite(t)
	id := hub.DishID(path.Base(s.get("/kitchen/meal?dish=steel-cut-oats&people=0").press("Start the meal").path), 0)
	s.reaches(id, execution.Completed)
	page := s.get("/kitchen/runs/"+id).says("Ready to serve", "The meal")
	oats, _ := cookbook.Recipes().Find("steel-cut-oats")
	if done := strings.Count(page.html, `<li class="done"`); done != len(oats.Recipe().Process.Nodes) {
		t.Errorf("%d steps are done in %s", done, page.text)
	}
}

// A cable can be pulled out.
type cable struct{ out atomic.Bool }

func (c *cable) RoundTrip(r *http.Request) (*http.Response, error) {
	if c.out.Load() {
		return nil, errors.New("the cable is out")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestADeviceOutOfTouchIsNeverShownAsStopped(t *testing.T) {
	far, link := newSite(t, atSpeed(1)), new(cable)
	wiring, err := document.Parse("far.json", []byte(`{"kind": "core", "id": "far", "url": "`+far.url+`"}`))
	far.must(err)
	device, err := core.Open(t.Context(), wiring, link)
	far.must(err)
	t.Cleanup(func() { link.out.Store(false); far.must(device.Close()) })
	s := newSite(t, func(s *site) {
		s.hubConfig.Devices = []hub.Device{{ID: "far", Manifest: device.Manifest(), Kitchen: device}}
	})

	run := s.get("/kitchen/new/steel-cut-oats").press("Start cooking").path
	s.reaches(path.Base(run), execution.Running)
	link.out.Store(true)
	s.post("/kitchen/stop")
	for after := s.hub.LastEventID(); s.hub.Health().Heat != "unknown"; after = s.hub.LastEventID() {
		if _, more, _ := s.hub.Events(t.Context(), after); s.hub.Health().Heat != "unknown" {
			<-more
		}
	}
	s.get(run).says("Heat unknown", "may still be cooking").lacks("Stopped", "was stopped")
	link.out.Store(false)
	s.reaches(path.Base(run), execution.Stopped)
	s.get(run).says("was stopped").lacks("may still be cooking")
}

func TestAViewerCanPlanAMealAndNotStartIt(t *testing.T) {
	s := newSite(t)
	s.get("/kitchen/meal?dish=flatbread").says("The schedule")
	viewer := s.token(access.Viewer, "")
	s.get("/kitchen/meal?dish=flatbread").press("Sign in", "secret="+viewer).says("The schedule").press("Start the meal").is(403)
}

func TestTheMealPageInABrowser(t *testing.T) {
	b := newSite(t, onDevices("kitchen-robot", "multicooker", "probe-oven")).open("/kitchen/meal", phone)
	for _, dish := range []string{"roast-chicken", "tomato-soup", "flatbread"} {
		b.click("#dish-" + dish)
	}
	b.fill("#serve", inHours(4))
	b.fill("#cap", "4500")
	b.reads("Cap: 4500 W")
	b.sees(`.thing[data-kind=heater] + .track rect`)
	b.lookBothWays("meal-new")
	b.click("#present")
	b.follow("#start")
	b.reads("stops the whole meal")
	b.look("meal")
	b.visit("/cook")
	b.look("cook-several")
}
