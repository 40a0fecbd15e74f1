package console_test

import (
	"path"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/recipe"
)

func TestTasksAndReportsOnThePages(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	for _, food := range []string{"salt", "milk"} {
		_, err := s.hub.Pantry.Add(s.Context(), pantry.Change{Name: &food, Qty: &recipe.Quantity{Value: 2, Unit: recipe.Kilogram}})
		s.must(err)
	}
	child, viewer := s.pairedAs(access.Cook, access.Child), s.pairedAs(access.Viewer, access.Adult)
	child.get("/tasks").is(200).says("nothing for you to do", "Someone is hurt").lacks("Wait for now")
	w := wish.Wish{Meal: "breakfast", Servings: 2, ServeAt: s.hub.Now().Add(2 * time.Hour), Budget: &document.Money{Amount: "20", Currency: "USD"}}
	begun, err := s.hub.Missions.Create(s.Context(), access.Local, "", holder.Request{Wish: w})
	s.must(err)
	page := "/missions/" + begun.ID
	s.rested(page).lacks("Has something happened")
	ready, err := s.hub.Missions.Status(s.Context(), path.Base(page))
	s.must(err)
	s.pass(ready.Waiting.Until.Sub(s.hub.Now()) + time.Second)
	s.rested(page).says("Under way", "Clear the counter").lacks("Watch it cook")

	child.get("/tasks").says("Clear the counter").lacks("porridge", "Go on cooking").press("A child is near").is(200).says("has been told").lacks("It is over")
	child.post("/tasks/signal", "kind=child_near_hob", "over=1").is(403).says("takes an adult")
	s.rested(page).says("Paused", "It is over", "Take the child away")
	s.get(page, "Accept-Language: ar").says("أبعد الطفل عن الموقد").lacks("Things to do")
	viewer.get(page).says("Take the child away").lacks("It is over", "Someone is hurt")
	s.get(page).press("It is over").is(200).press("Wait for now").is(200).says("Someone has said to wait")
	s.get(page).press("Eat 15").is(200).press("Go on cooking").is(200).says("15 minutes after its time").lacks("Someone has said to wait")
	child.get("/tasks").press("Done").is(200)
	s.rested(page).says("Done: Clear the counter")
	s.post("/tasks/done", "mission="+begun.ID, "task=before/prep", "left=lots").is(400)
}
