package api

import (
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// homePath is where the standard has the household's API.
const homePath = "/cookwala/household"

var householdCodes = map[error]denial.Code{
	household.ErrNotFound:  denial.NotFound,
	household.ErrForbidden: denial.Forbidden,
	household.ErrConflict:  denial.Conflict,
	household.ErrBudget:    denial.OverBudget,
	household.ErrKeyReused: denial.KeyReused,
}

// householdError makes a problem of a refusal, so that it is shown to the caller
// and kept out of the log. A flaw in the request gets the code given.
func householdError(err error, forFlaws denial.Code) error {
	if flaw, ok := errors.AsType[*facet.Flaw](err); ok {
		return denial.Errorf(forFlaws, "%v", flaw)
	}
	if errors.As(err, new(*household.Unaccepted)) {
		return denial.Errorf(denial.Conflict, "%v", err)
	}
	for why, code := range householdCodes {
		if errors.Is(err, why) {
			return denial.Errorf(code, "%v", err)
		}
	}
	return err
}

// onceAtHome serves a change, and answers a repeat of it without making it again.
// If work gives nil, or the first reply is no longer held, there is no body.
func onceAtHome[In any](s *Server, status int, limit int64, work func(*call, *In) (any, error)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		doc, err := c.document(limit)
		if err != nil {
			return err
		}
		in := new(In)
		if err := doc.Decode(in); err != nil {
			return invalid(err)
		}
		asked := append([]byte(c.Method+" "+c.URL.Path+" "), doc.Canonical()...)
		data, err := s.Household.Home.Once(c.Context(), c.ID, c.Key, asked, func() ([]byte, error) {
			out, err := work(c, in)
			if err != nil || out == nil {
				return nil, err
			}
			return json.Marshal(out, json.Deterministic(true))
		})
		switch {
		case err != nil:
			return householdError(err, denial.Unacceptable)
		case data == nil:
			w.WriteHeader(status)
			return nil
		}
		return send(w, status, cookwalaJSON, data)
	}
}

// readAtHome serves what changes nothing.
func readAtHome[Out any](read func(*call) (Out, error)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		out, err := read(c)
		if err != nil {
			return householdError(err, denial.Invalid)
		}
		return reply(w, http.StatusOK, cookwalaJSON, out)
	}
}

// deleteAtHome serves the end of what the path names.
func deleteAtHome(end func(c *call, id string) error) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		if err := end(c, c.PathValue("id")); err != nil {
			return householdError(err, denial.Invalid)
		}
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
}
