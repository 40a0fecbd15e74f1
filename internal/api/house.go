package api

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/house"
)

func (s *Server) houseRoutes() []route {
	if s.Household == nil {
		return nil
	}
	return []route{{
		method: "GET", path: "/cookwala/household/objections/{recipe}", name: "getObjections",
		summary: "Read why the household's rules would refuse a recipe now, and what they warn of.",
		home:    adults, gives: objections{}, serve: s.objections,
		params: []param{
			{in: "query", name: "device", meaning: "The device to judge. By default, the one that a start would choose."},
			{in: "query", name: "servings", meaning: "How many to cook for. By default, the recipe's yield."},
			{in: "query", name: "humanPresent", meaning: "false to judge a run with nobody there."},
		},
	}}
}

type objections struct {
	// Allowed says that no rule of the house objects. A device may still be unable.
	Allowed    bool     `json:"allowed"`
	Objections []reason `json:"objections"`
	Cautions   []reason `json:"cautions"`
	Vulnerable bool     `json:"vulnerable"`
	// EstimatedUse is there if a rule on machines was applied.
	EstimatedUse *house.Use `json:"estimatedUse,omitzero"`
}

type reason struct {
	Kind string `json:"kind"`
	What string `json:"what"`
	// Ingredient is a ref of the recipe's.
	Ingredient string `json:"ingredient,omitzero"`
	Message    string `json:"message"`
	FacetID    string `json:"facetId,omitzero"`
	Facet      string `json:"facet,omitzero"`
}

func reasonsOf(all []house.Objection) []reason {
	reasons := make([]reason, len(all))
	for i, o := range all {
		reasons[i] = reason{Kind: string(o.Kind), What: o.What, Message: o.String()}
		if o.Ingredient != nil {
			reasons[i].Ingredient = o.Ingredient.Ref
		}
		if o.Fact != nil {
			reasons[i].FacetID, reasons[i].Facet = o.Fact.ID, o.Fact.Type
		}
	}
	return reasons
}

func (s *Server) objections(w http.ResponseWriter, c *call) error {
	entry, err := s.heldEntry(c.Context(), c.PathValue("recipe"))
	if err != nil {
		return err
	}
	query, order := c.URL.Query(), s.Hub.Order(entry.Doc, nil)
	if order.HumanPresent, err = strconv.ParseBool(cmp.Or(query.Get("humanPresent"), "true")); err != nil {
		return denial.Errorf(denial.Invalid, "humanPresent has to be true or false")
	}
	if query.Has("servings") {
		if order.Servings, err = strconv.ParseFloat(query.Get("servings"), 64); err == nil {
			_, err = entry.Recipe().Scaled(order.Servings)
		}
		if err != nil {
			return denial.Errorf(denial.Invalid, "servings has to be a number that the recipe scales to: %s", document.Clip(err.Error(), 200))
		}
	}
	hearing := s.Household.Hear(c.Member)
	_, plan, err := s.Hub.Preview(hearing, order, query.Get("device"))
	if err != nil {
		return err
	}
	hearing.Close(plan.Refusal, entry.Recipe())
	return reply(w, http.StatusOK, cookwalaJSON, objections{
		len(hearing.Objections) == 0, reasonsOf(hearing.Objections), reasonsOf(hearing.Cautions), hearing.Rules.Vulnerable(), hearing.Use,
	})
}
