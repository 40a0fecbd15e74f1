package api

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
)

func (s *Server) allocationRoutes() []route {
	terms := []param{
		{in: "query", name: "minShareKg", meaning: "The fewest kilograms that are worth cutting from a line."},
		{in: "query", name: "maxKm", meaning: "The farthest that food is sent, in a straight line."},
		{in: "query", name: "speedKmh", meaning: "The speed of a vehicle, in a straight line."},
		{in: "query", name: "stopMinutes", meaning: "The time that a stop takes."},
		{in: "query", name: "unknownMinutes", meaning: "The time to allow for a drive of unknown length."},
	}
	return slices.Concat(
		postingRoutes[allocation.Need](s, allocation.KindNeed, rescue.ScopeClaims, postedNeed{}),
		postingRoutes[allocation.Pledge](s, allocation.KindPledge, rescue.ScopeOffers, postedPledge{}),
		postingRoutes[allocation.Vehicle](s, allocation.KindVehicle, rescue.ScopeClaims, postedVehicle{}),
		[]route{{
			method: "GET", path: "/allocation", name: "getAllocation", summary: "Propose shares of the open offers, and pickup sheets. Nothing changes.",
			members: coordinators, params: terms, gives: allocation.Proposal{}, serve: s.propose,
		}, {
			method: "POST", path: "/allocation", name: "applyAllocation", summary: "Claim every share of the proposal, or none; 409 if it no longer has the digest.",
			members: coordinators, scope: rescue.ScopeCoordinate, keyed: true, params: terms, takes: approval{}, gives: allocation.Proposal{}, serve: s.allocate,
		}, {
			method: "GET", path: "/pickups", name: "listPickups", summary: "List the applied sheets of your vehicles from today on; for a coordinator, of all.",
			members: anyMember, gives: []allocation.Sheet{}, serve: func(w http.ResponseWriter, c *call) error {
				return s.view(w, c, func(v *rescue.View) (any, error) { return v.SheetsOf(c.org.Actor()) })
			},
		}},
	)
}

// These give the replies names that OpenAPI can use.
type (
	postedNeed    rescue.Posted[allocation.Need]
	postedPledge  rescue.Posted[allocation.Pledge]
	postedVehicle rescue.Posted[allocation.Vehicle]
)

func postingRoutes[T rescue.Posting](s *Server, kind string, scope rescue.Scope, posted any) []route {
	noun := strings.ToLower(kind)
	var posting T
	return []route{{
		method: "GET", path: "/" + noun + "s", name: "list" + kind + "s", summary: "List the " + noun + "s whose time is not over, the first to end first.",
		members: anyMember, gives: []T{}, serve: func(w http.ResponseWriter, c *call) error {
			return s.view(w, c, func(v *rescue.View) (any, error) { return rescue.Postings[T](v) })
		},
	}, {
		method: "POST", path: "/" + noun + "s", name: "post" + kind, summary: "Post a " + noun + " of your organization. The program gives it its id.",
		members: anyMember, scope: scope, keyed: true, takes: posting, gives: posted, status: http.StatusCreated,
		serve: func(w http.ResponseWriter, c *call) error {
			body, err := c.document(smallBody)
			if err != nil {
				return err
			}
			doc, err := rescue.ReadPosting[T](body)
			if err != nil {
				return err
			}
			outcome, err := s.change(c, body.Hash(), func(d *rescue.Desk) (any, error) { return rescue.Post(d, *doc) })
			if err != nil {
				return err
			}
			return reply(w, http.StatusCreated, plainJSON, jsontext.Value(outcome))
		},
	}, {
		method: "DELETE", path: "/" + noun + "s/{id}", name: "withdraw" + kind, summary: "Withdraw a " + noun + " of your organization.",
		members: anyMember, scope: scope, status: http.StatusNoContent, serve: func(w http.ResponseWriter, c *call) error {
			err := s.Rescue.Change(c.Context(), c.org.Actor(), func(d *rescue.Desk) error {
				_, err := rescue.Withdraw[T](d, c.PathValue("id"))
				return err
			})
			if err == nil {
				w.WriteHeader(http.StatusNoContent)
			}
			return err
		},
	}}
}

func (c *call) terms() (allocation.Terms, error) {
	t, query := allocation.DefaultTerms(), c.URL.Query()
	for _, figure := range []struct {
		name string
		into any
	}{{"minShareKg", &t.MinShareKg}, {"maxKm", &t.MaxKm}, {"speedKmh", &t.SpeedKmh}, {"stopMinutes", &t.StopMinutes}, {"unknownMinutes", &t.UnknownMinutes}} {
		if text := query.Get(figure.name); text != "" {
			if _, err := strconv.ParseFloat(text, 64); err != nil || json.Unmarshal([]byte(text), figure.into) != nil {
				return t, rescue.Errorf(rescue.Invalid, "%s has to be a number, and minutes a whole one", figure.name)
			}
		}
	}
	return t, nil
}

func (s *Server) propose(w http.ResponseWriter, c *call) error {
	terms, err := c.terms()
	if err != nil {
		return err
	}
	return s.view(w, c, func(v *rescue.View) (any, error) { return v.Propose(terms) })
}

// An approval names the proposal that a coordinator has read.
type approval struct {
	Digest string `json:"digest"`
}

func (s *Server) allocate(w http.ResponseWriter, c *call) error {
	terms, err := c.terms()
	if err != nil {
		return err
	}
	body, err := c.document(smallBody)
	if err != nil {
		return err
	}
	var approved approval
	if err := body.Decode(&approved); err != nil || approved.Digest == "" {
		return rescue.Errorf(rescue.Invalid, "send the digest of the proposal that GET /allocation gave").At("digest")
	}
	outcome, err := s.change(c, body.Hash(), func(d *rescue.Desk) (any, error) { return d.Allocate(terms, approved.Digest) })
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, plainJSON, jsontext.Value(outcome))
}
