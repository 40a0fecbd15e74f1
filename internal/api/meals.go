package api

import (
	"net/http"
	"net/url"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/hub"
)

func (s *Server) mealRoutes() []route {
	return []route{toolFor(s, "plan", "Schedule several dishes over this hub's devices. It starts nothing.", s.planMeal), {
		method: "POST", path: "/v1/meals", name: "startMeal", summary: "Ask for several dishes to be cooked together. Each is an execution, and stopping one stops them all.",
		who: starters, children: true, keyed: true, takes: hub.MealRequest{}, gives: hub.Meal{}, status: http.StatusAccepted, serve: s.startMeal,
	}, {
		method: "GET", path: "/v1/meals/{id}", name: "getMeal", summary: "Read a meal's schedule, and where each dish stands.",
		who: readers, gives: hub.Meal{}, serve: s.meal,
	}}
}

func (s *Server) planMeal(c *call, menu *hub.Menu) (*meal.Schedule, error) {
	if c.Member != "" || menu.ServeBy == "" || s.Household == nil {
		return s.Hub.PlanMeal(c.Context(), s.Hub.House.Hear(c.Member), menu)
	}
	// By trying one time after another, a stranger would learn the home's week to the minute.
	hearing := s.Household.Hear("")
	hearing.Timeless = true
	schedule, err := s.Hub.PlanMeal(c.Context(), hearing, menu)
	if err == nil {
		const unbound = "no household's hours were applied to this time; a start would apply any"
		schedule.Warnings = append(schedule.Warnings, meal.Warning{Warning: execution.Warning{Message: unbound}})
	}
	return schedule, err
}

func (s *Server) startMeal(w http.ResponseWriter, c *call) error {
	request := new(hub.MealRequest)
	data, err := c.body(smallBody)
	if err == nil {
		err = decode(data, request)
	}
	if err != nil {
		return err
	}
	started, err := s.Hub.StartMeal(c.Context(), c.Call, request)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/meals/"+url.PathEscape(started.ID))
	return reply(w, http.StatusAccepted, cookwalaJSON, started)
}

func (s *Server) meal(w http.ResponseWriter, c *call) error {
	m, err := s.Hub.Meal(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, m)
}
