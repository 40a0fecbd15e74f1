package api

import (
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func (s *Server) weekRoutes() []route {
	const at = "/cookwala/household/"
	return []route{{
		method: "GET", path: at + "cook-now", name: "getCookNow", summary: "List the recipes that the stock covers, then those that lack least.",
		home: everyoneAtHome, gives: week.Ideas{}, serve: s.cookNow,
	}, {
		method: "GET", path: at + "week", name: "getWeek", summary: "Read the meal plan, judged by the stock and the rules as they are now. Only adults get packs and money.",
		home: everyoneAtHome, gives: week.Plan{}, serve: s.currentWeek,
	}, {
		method: "POST", path: at + "week", name: "planWeek", summary: "Plan seven days in the place of the last plan. The same stock and rules give the same plan.",
		home: adults, takes: week.Request{}, gives: week.Plan{}, serve: s.planWeek,
	}, {
		method: "POST", path: at + "week/swap", name: "swapMeal", summary: "Change the dish of one meal. With from, a swap that is sent twice happens once.",
		home: adults, takes: week.Swap{}, gives: week.Plan{}, serve: s.swapMeal,
	}, {
		method: "GET", path: at + "shopping-list", name: "getShoppingList", summary: "List what the meals to come lack, and the pantry's reorders.",
		home: keepers, gives: week.List{}, serve: s.shoppingList,
	}, {
		method: "GET", path: at + "week/settings", name: "getWeekSettings", summary: "Read the meals wanted, the adopted packs, the waste target and the price list.",
		home: adults, gives: week.Settings{}, serve: s.weekSettings,
	}, {
		method: "PUT", path: at + "week/settings", name: "putWeekSettings", summary: "Replace the planner's settings.",
		home: adults, takes: week.Settings{}, gives: week.Settings{}, serve: s.putWeekSettings,
	}, {
		method: "POST", path: at + "week/packs", name: "addHealthPack", summary: "Keep and adopt a rule pack of the household's own, in the place of any with its id.",
		home: adults, takes: humanitarian.RulePack{}, gives: week.Settings{}, serve: s.addHealthPack,
	}, {
		method: "DELETE", path: at + "week/packs/{id}", name: "removeHealthPack", summary: "Erase a pack of the household's own.",
		home: adults, gives: week.Settings{}, serve: s.removeHealthPack,
	}}
}

// forCaller sends an answer less what is for adults' eyes only, unless the caller is one.
func forCaller(w http.ResponseWriter, c *call, answer interface{ ForEveryone() }, err error) error {
	if err != nil {
		return err
	}
	if !slices.Contains(adults, c.Member) {
		answer.ForEveryone()
	}
	return reply(w, http.StatusOK, cookwalaJSON, answer)
}

func (s *Server) cookNow(w http.ResponseWriter, c *call) error {
	ideas, err := s.Household.Week.CookNow(c.Context())
	return forCaller(w, c, ideas, err)
}

func (s *Server) currentWeek(w http.ResponseWriter, c *call) error {
	plan, err := s.Household.Week.Current(c.Context())
	return forCaller(w, c, plan, err)
}

func (s *Server) shoppingList(w http.ResponseWriter, c *call) error {
	list, err := s.Household.Week.Shopping(c.Context())
	return forCaller(w, c, list, err)
}

// weekBody refuses a misspelt member, which would otherwise drop a pack in silence.
func weekBody[T any](c *call) (v T, _ error) {
	doc, err := c.document(smallBody)
	if err != nil {
		return v, err
	}
	return pantry.Decode[T](doc)
}

func (s *Server) planWeek(w http.ResponseWriter, c *call) error {
	request, err := weekBody[week.Request](c)
	if err == nil {
		err = s.Household.Week.Plan(c.Context(), request)
	}
	if err != nil {
		return err
	}
	return s.currentWeek(w, c)
}

func (s *Server) swapMeal(w http.ResponseWriter, c *call) error {
	swap, err := weekBody[week.Swap](c)
	if err == nil {
		err = s.Household.Week.Swap(c.Context(), swap)
	}
	if err != nil {
		return err
	}
	return s.currentWeek(w, c)
}

func (s *Server) weekSettings(w http.ResponseWriter, _ *call) error {
	settings, err := s.Household.Week.Settings()
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, settings)
}

func (s *Server) putWeekSettings(w http.ResponseWriter, c *call) error {
	settings, err := weekBody[week.Settings](c)
	if err == nil {
		err = s.Household.Week.ChangeSettings(c.Context(), func(old *week.Settings) { *old = settings })
	}
	if err != nil {
		return err
	}
	return s.weekSettings(w, c)
}

func (s *Server) addHealthPack(w http.ResponseWriter, c *call) error {
	doc, err := c.document(week.LargestPack)
	if err == nil {
		err = s.Household.Week.AddPack(c.Context(), doc)
	}
	if err != nil {
		return err
	}
	return s.weekSettings(w, c)
}

func (s *Server) removeHealthPack(w http.ResponseWriter, c *call) error {
	if err := s.Household.Week.RemovePack(c.Context(), c.PathValue("id")); err != nil {
		return err
	}
	return s.weekSettings(w, c)
}
