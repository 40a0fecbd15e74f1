package mcp

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/trust"
)

var getMandate = define("get_mandate", "Read your mandate", reads,
	"Read what the person has allowed you to do: scopes, caps, providers and expiry.", (*session).getMandate)

type ownMandate struct {
	Mandate document.Raw `json:"mandate" type:"object"`
}

func (s *session) getMandate(context.Context, *struct{}) (*ownMandate, error) {
	return &ownMandate{s.Mandate.Canonical()}, nil
}

var checkMandate = define("check_mandate", "Check an action against a mandate", reads,
	"Find out whether a mandate allows an action. Nothing is charged. Go ahead alone only if it is allowed and needs no confirmation.", (*session).checkMandate)

type (
	mandateCall struct {
		Mandate  document.Raw `json:"mandate,omitzero" type:"object" doc:"One whose terms are to be read. Leave it out to have the hub judge your own, with its signature and what has been spent."`
		Action   string       `json:"action" minLength:"1" maxLength:"80" doc:"A scope, such as start_cooking or order_groceries, or else irreversible or safety_override."`
		Amount   document.Raw `json:"amount,omitzero" type:"string,number" doc:"A plain decimal, such as \"12.50\"."`
		Currency string       `json:"currency,omitzero" maxLength:"10" doc:"That of the caps unless given."`
		Provider string       `json:"provider,omitzero" maxLength:"300" doc:"The id of whoever would be paid."`
		Now      string       `json:"now,omitzero" maxLength:"40" doc:"With mandate: an RFC 3339 time to judge it at, in place of the present."`
	}
	verdict struct {
		trust.Decision
		Explanation string `json:"explanation"`
		Checked     string `json:"checked" enum:"by_hub,terms_only" doc:"terms_only knows nothing of the signature, a revocation or earlier orders, and so is no permission."`
	}
)

// amount keeps a number's own digits, which a float would round.
func (c *mandateCall) amount() (text string) {
	if json.Unmarshal(c.Amount, &text) != nil && c.Amount.Kind() == '0' {
		return string(c.Amount)
	}
	return text
}

func (s *session) checkMandate(ctx context.Context, in *mandateCall) (_ *verdict, err error) {
	var out verdict
	switch {
	case in.Mandate.Kind() == '{':
		out.Checked = "terms_only"
		out.Decision, err = checkTerms(in, s.Now())
	case s.Mandate == nil:
		return nil, missf(badArguments, "/mandate: give one, since this server has none of its own")
	case in.Now != "":
		return nil, missf(badArguments, "/now: the hub judges by its own clock; leave this out, or give a mandate")
	default:
		out.Checked = "by_hub"
		out.Decision, err = call[trust.Decision](ctx, s.Hub, http.MethodPost, "/v1/mandates/check", "", struct {
			mandated
			Action   string `json:"action"`
			Amount   string `json:"amount,omitzero"`
			Currency string `json:"currency,omitzero"`
			Provider string `json:"provider,omitzero"`
		}{s.mandated(), in.Action, in.amount(), in.Currency, in.Provider})
	}
	out.Explanation = out.Explain()
	return &out, err
}

func checkTerms(in *mandateCall, now time.Time) (trust.Decision, error) {
	doc, err := document.Parse("mandate", in.Mandate)
	if err != nil {
		return trust.Decision{}, invalid(err)
	}
	terms, valid := mandate.Terms(doc)
	if !valid {
		return trust.Deny(trust.InvalidMandate), nil
	}
	if in.Now != "" {
		if now, err = time.Parse(time.RFC3339, in.Now); err != nil {
			return trust.Deny(trust.UnreadableExpiry), nil //nolint:nilerr // the standard has a reason for it
		}
	}
	return terms.Check(trust.Act{Action: in.Action, Amount: in.amount(), Currency: in.Currency, Provider: in.Provider}, trust.Usage{}, now), nil
}
