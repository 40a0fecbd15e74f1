package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/trust"
)

// outsideRoles are what the tokens of programs are to a home.
var outsideRoles = map[access.Role]facet.Role{access.Agent: facet.Planner, access.Device: facet.OtherRobot}

// outwardRoutes are for what may leave. Those that tell something work it out
// anew for a repeated key, so that no retry outlives a withdrawal.
func (s *Server) outwardRoutes() []route {
	home := s.Household.Home
	return []route{{
		method: "GET", path: homePath + "/consents", name: "listConsents", summary: "List the grants, those that have ended too.",
		home: grantors, gives: []facet.Grant{},
		serve: readAtHome(func(*call) ([]facet.Grant, error) { return home.Known().Grants, nil }),
	}, {
		method: "POST", path: homePath + "/consents", name: "grantConsent", summary: "Let the values of some consented types be disclosed.",
		home: grantors, keyed: true, takes: facet.Grant{}, gives: facet.Grant{}, status: http.StatusCreated,
		serve: onceAtHome(s, http.StatusCreated, smallBody, func(c *call, in *facet.Grant) (any, error) {
			return in, home.Grant(c.Context(), c.Caller, *in)
		}),
	}, {
		method: "DELETE", path: homePath + "/consents/{id}", name: "withdrawConsent", summary: "End a grant at once.",
		home: grantors, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, id string) error { return home.Withdraw(c.Context(), id) }),
	}, {
		method: "GET", path: homePath + "/views/{role}", name: "previewRole", summary: "See the most that a role could be told. Nothing is recorded.",
		home: adults, gives: constraint.View{}, serve: readAtHome(s.preview),
	}, {
		method: "POST", path: homePath + "/constraints", name: "deriveConstraints",
		summary: "Derive a role's constraints. An agent gets a planner's and a device another robot's, and neither learns what was withheld.",
		home:    adults, who: []access.Role{access.Agent, access.Device}, keyed: true, takes: constraintsAsk{}, gives: constraint.View{},
		serve: readAtHome(s.constraints),
	}, {
		method: "POST", path: homePath + "/releases", name: "releaseConstraints", summary: "Get what can be sent to a recipient as it is; 409 if it would name a secret type that has not been accepted.",
		home: adults, keyed: true, takes: household.Outsider{}, gives: constraint.Release{}, serve: readAtHome(s.release),
	}, {
		method: "POST", path: homePath + "/questions", name: "askHousehold", summary: "Ask whether the household may eat one food; 429 past the day's budget.",
		home: adults, who: []access.Role{access.Agent}, keyed: true, takes: household.Question{}, gives: foodAnswer{}, serve: readAtHome(s.ask),
	}, {
		method: "GET", path: homePath + "/departures", name: "listDepartures", summary: "List what has left and to whom, the latest first.",
		home: adults, gives: []household.Departure{},
		serve: readAtHome(func(*call) ([]household.Departure, error) { return home.Departures() }),
	}}
}

func (s *Server) preview(c *call) (*constraint.View, error) {
	role, err := facet.ParseRole(c.PathValue("role"))
	if err != nil {
		return nil, invalid(err)
	}
	return s.Household.Home.Preview(role)
}

// outsider reads a body into v, of which o is part. A program can ask only for itself.
func (c *call) outsider(v any, o *household.Outsider) error {
	body, err := c.body(smallBody)
	if err != nil {
		return err
	}
	if err := decode(body, v); err != nil {
		return err
	}
	if _, err := facet.ParseRole(string(o.Role)); err != nil {
		return denial.Errorf(denial.Invalid, "/recipientRole: %v", err)
	}
	if own, isProgram := outsideRoles[c.Role]; isProgram {
		if o.Role != own || o.Recipient != "" && o.Recipient != c.Actor {
			return denial.Errorf(denial.Forbidden, "this token can ask only as the %s %.200q", own, c.Actor)
		}
		o.Recipient = c.Actor
	}
	return nil
}

// A constraintsAsk has a mandate if an agent is acting under one.
type constraintsAsk struct {
	household.Outsider
	mandated
}

// checkPlanner holds an agent that shows a mandate to it.
func (s *Server) checkPlanner(c *call, m mandated) error {
	by, err := m.asker(c)
	if err != nil || by.Mandate == nil {
		return err
	}
	decision, err := s.Hub.Mandates.Check(c.Context(), by.Mandate, mandate.Ask{Agent: by.Agent, Action: string(trust.ScopePlanMeals)})
	if err == nil && !decision.Allowed {
		return denial.Errorf(denial.Forbidden, "%s", decision.Explain())
	}
	return err
}

func (s *Server) constraints(c *call) (*constraint.View, error) {
	var in constraintsAsk
	if err := c.outsider(&in, &in.Outsider); err != nil {
		return nil, err
	}
	if err := s.checkPlanner(c, in.mandated); err != nil {
		return nil, err
	}
	to := in.Outsider
	if c.Member != "" {
		return s.Household.Home.Constraints(c.Context(), to)
	}
	release, err := s.Household.Home.Serve(c.Context(), to)
	view := &constraint.View{Constraints: release.Constraints}
	for _, d := range release.Disclosures {
		view.Disclosed, view.Disclosures = append(view.Disclosed, d.Type), append(view.Disclosures, d)
	}
	return view, err
}

func (s *Server) release(c *call) (constraint.Release, error) {
	var to household.Outsider
	if err := c.outsider(&to, &to); err != nil {
		return constraint.Release{}, err
	}
	return s.Household.Home.Release(c.Context(), to)
}

type foodAnswer struct {
	MayEat bool `json:"mayEat"`
}

func (s *Server) ask(c *call) (a foodAnswer, err error) {
	var q household.Question
	if err := c.outsider(&q, &q.Outsider); err != nil {
		return a, err
	}
	a.MayEat, err = s.Household.Home.Ask(c.Context(), q)
	return a, err
}
