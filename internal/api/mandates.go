package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/trust"
)

func (s *Server) mandateRoutes() []route {
	return []route{{
		method: "POST", path: "/v1/mandates/check", name: "checkMandate", summary: "Find out whether a mandate allows an action. Nothing is charged.",
		who: starters, children: true, takes: mandateAsk{}, gives: trust.Decision{}, serve: s.checkMandate,
	}, {
		method: "POST", path: "/v1/mandates/charges", name: "chargeMandate", summary: "Check an order and count it against the caps, in one step. This always needs a token.",
		who: starters, keyed: true, takes: mandateOrder{}, gives: mandate.Receipt{}, serve: s.chargeMandate,
	}, {
		method: "POST", path: "/v1/mandates/revocations", name: "revokeMandate", summary: "End a mandate for good.",
		who: people, takes: mandateBody{}, gives: mandateRevocation{}, serve: s.revokeMandate,
	}}
}

type mandateBody struct {
	Mandate trust.AgentMandate `json:"mandate"`
}

type mandateAsk struct {
	mandateBody
	// Agent is the token's actor, or else the mandate's agent, if not given.
	Agent    string `json:"agent,omitzero"`
	Action   string `json:"action"`
	Amount   string `json:"amount,omitzero"`
	Currency string `json:"currency,omitzero"`
	Provider string `json:"provider,omitzero"`
}

type mandateOrder struct {
	mandateAsk
	// Confirm is a person's yes to an order that the mandate wants confirmed.
	Confirm bool `json:"confirm,omitzero"`
}

type mandateRevocation struct {
	Revoked string `json:"revoked" is:"hash"`
}

// mandate reads the body into v, and returns its mandate as that was signed.
func (c *call) mandate(v any) (*document.Document, error) {
	body, err := c.document(smallBody)
	if err != nil {
		return nil, err
	}
	if err := body.Decode(v); err != nil {
		return nil, invalid(err)
	}
	raw := body.At("/mandate")
	if raw == nil {
		return nil, denial.Errorf(denial.Invalid, `the body needs the whole mandate as its member "mandate"`)
	}
	doc, err := document.Parse("mandate", raw)
	if err == nil {
		err = conformance.ValidateAs(conformance.KindMandate, doc).Err()
	}
	return doc, invalid(err)
}

// by returns the question as the caller may put it.
func (a *mandateAsk) by(c *call) (mandate.Ask, error) {
	agent := cmp.Or(a.Agent, c.Actor, a.Mandate.Agent)
	switch {
	case c.Role == access.Agent && agent != c.Actor:
		return mandate.Ask{}, denial.Errorf(denial.Forbidden, "an agent's token acts only as its own actor")
	case a.Action == "":
		return mandate.Ask{}, denial.Errorf(denial.Invalid, `the body needs an "action", such as order_groceries`)
	}
	return mandate.Ask{Agent: agent, Action: a.Action, Amount: a.Amount, Currency: a.Currency, Provider: a.Provider}, nil
}

func (s *Server) checkMandate(w http.ResponseWriter, c *call) error {
	var body mandateAsk
	doc, err := c.mandate(&body)
	if err != nil {
		return err
	}
	ask, err := body.by(c)
	if err != nil {
		return err
	}
	decision, err := s.Hub.Mandates.Check(c.Context(), doc, ask)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, decision)
}

func (s *Server) chargeMandate(w http.ResponseWriter, c *call) error {
	// Without tokens an agent cannot be told from the person who is to confirm its orders.
	if c.Caller == access.Local {
		w.Header().Set("WWW-Authenticate", `Bearer realm="cookwala"`)
		return denial.Errorf(denial.Unauthorized, "a charge always needs a token; the operator makes one with cookwala token create")
	}
	var body mandateOrder
	doc, err := c.mandate(&body)
	if err != nil {
		return err
	}
	order := mandate.Order{Key: c.Key}
	if order.Ask, err = body.by(c); err != nil {
		return err
	}
	if body.Confirm {
		if c.Role == access.Agent {
			return denial.Errorf(denial.Forbidden, "only a person can confirm an order")
		}
		order.ConfirmedBy = c.ID
	}
	switch receipt, err := s.Hub.Mandates.Charge(c.Context(), doc, order); {
	case errors.Is(err, mandate.ErrIncomplete):
		return invalid(err)
	case errors.Is(err, mandate.ErrKeyReused):
		return denial.Errorf(denial.KeyReused, "%v", err)
	case err != nil:
		return err
	default:
		return reply(w, http.StatusOK, cookwalaJSON, receipt)
	}
}

func (s *Server) revokeMandate(w http.ResponseWriter, c *call) error {
	doc, err := c.mandate(new(mandateBody))
	if err != nil {
		return err
	}
	if err := s.Hub.Mandates.Revoke(c.Context(), doc); errors.Is(err, mandate.ErrAltered) {
		return invalid(err)
	} else if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, mandateRevocation{mandate.Hash(doc)})
}
