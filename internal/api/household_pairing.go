package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
)

// Neither takes an Idempotency-Key: to repeat its reply, the hub would have to keep a secret.
func (s *Server) pairingRoutes() []route {
	return []route{{
		method: "POST", path: "/cookwala/household/pairing-codes", name: "createPairingCode", summary: "Make a code that pairs one device, in a household role.",
		home: []access.Member{access.Owner}, takes: invitation{}, gives: pairingCode{}, status: http.StatusCreated, serve: s.invite,
	}, {
		method: "POST", path: "/cookwala/household/pair", name: "pair", summary: "Trade a pairing code for a token, which is shown only this once.",
		takes: pairing{}, gives: pairedToken{}, status: http.StatusCreated, serve: s.pair,
	}}
}

type invitation struct {
	Member access.Member `json:"member"`
	// Role is operator for the owner and cook for the others, if not given.
	Role access.Role `json:"role,omitzero" enum:"viewer,cook,operator"`
}

type pairingCode struct {
	invitation
	Code      string             `json:"code"`
	ExpiresAt document.Timestamp `json:"expiresAt"`
}

type pairing struct {
	Code string `json:"code"`
	Name string `json:"name,omitzero"`
}

type pairedToken struct {
	ID     string        `json:"id"`
	Token  string        `json:"token"`
	Role   access.Role   `json:"role"`
	Member access.Member `json:"member,omitzero"`
}

func (c *call) pairingBody(v any) error {
	doc, err := c.document(4 << 10)
	if err != nil {
		return err
	}
	return invalid(doc.Decode(v))
}

func (s *Server) invite(w http.ResponseWriter, c *call) error {
	var in invitation
	if err := c.pairingBody(&in); err != nil {
		return err
	}
	if in.Member == "" {
		return denial.Errorf(denial.Invalid, `the body needs a "member", one of %v`, access.Members())
	}
	code, err := s.Gate.Invite(c.Context(), c.Caller, cmp.Or(in.Role, in.Member.UsualRole()), in.Member)
	if err != nil {
		return invalid(err)
	}
	return reply(w, http.StatusCreated, cookwalaJSON, pairingCode{invitation{code.Member, code.Role}, code.Text(), document.TimestampOf(code.ExpiresAt)})
}

func (s *Server) pair(w http.ResponseWriter, c *call) error {
	var in pairing
	if err := c.pairingBody(&in); err != nil {
		return err
	}
	secret, err := s.Gate.Pair(c.Context(), in.Code, in.Name)
	switch {
	case errors.Is(err, access.ErrNotACode):
		return denial.Errorf(denial.Invalid, "/code: %v", err)
	case errors.Is(err, access.ErrWrongCode):
		return denial.Errorf(denial.Forbidden, "%v; ask the owner for a new one", err)
	case err != nil:
		return err
	}
	paired := s.Gate.Identify(c.Context(), secret)
	s.Log.Info("a device was paired", "role", paired.Role)
	return reply(w, http.StatusCreated, cookwalaJSON, pairedToken{paired.ID, secret, paired.Role, paired.Member})
}
