package api

import (
	"context"
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/trust"
)

// asking serves a small body of the type In.
func asking[In any](status int, ask func(*call, In) (any, error)) func(http.ResponseWriter, *call) error {
	return answering(status, func(c *call) (any, error) {
		var in In
		doc, err := c.document(smallBody)
		if err != nil {
			return nil, err
		} else if err := doc.Decode(&in); err != nil {
			return nil, invalid(err)
		}
		return ask(c, in)
	})
}

// proofRoutes take no Idempotency-Key: a receipt would keep a token in the clear.
func (s *Server) proofRoutes() []route {
	r := s.Node.Registry
	return []route{{
		method: "POST", path: "/v1/registry/challenges", name: "askChallenge", summary: "Ask what to publish or sign to prove a namespace.",
		takes: registry.Claim{}, gives: registry.Challenge{}, status: http.StatusCreated,
		serve: asking(http.StatusCreated, func(c *call, claim registry.Claim) (any, error) { return r.Challenge(c.Context(), claim) }),
	}, {
		method: "POST", path: "/v1/registry/tokens", name: "redeemChallenge", summary: "Have a proof checked, and get a token for its namespace.",
		takes: registry.Answer{}, gives: registry.Token{}, status: http.StatusCreated,
		serve: asking(http.StatusCreated, func(c *call, a registry.Answer) (any, error) { return r.Redeem(c.Context(), a) }),
	}, {
		method: "POST", path: "/v1/registry/revocations", name: "revokeTokens", summary: "End the token that is sent, or all of its namespace's tokens and keys.",
		takes: registry.Revocation{}, gives: received{},
		serve: asking(http.StatusOK, func(c *call, v registry.Revocation) (any, error) {
			return received{true}, r.Revoke(c.Context(), c.publisher(), v)
		}),
	}, {
		method: "POST", path: "/v1/registry/namespaces/{namespace}/keys", name: "bindKey", summary: "Bind a key to a namespace whose holder you have checked by other means.",
		who: operators, takes: trust.KeyRecord{}, gives: received{},
		serve: asking(http.StatusOK, func(c *call, key trust.KeyRecord) (any, error) {
			return received{true}, r.Bind(c.Context(), c.PathValue("namespace"), key)
		}),
	}}
}

type reportPage struct {
	Items []registry.Report `json:"items"`
	Next  int64             `json:"next,omitzero"`
}

func (s *Server) conformanceReportRoutes() []route {
	r := s.Node.Registry
	advancing := func(step func(context.Context, string, *document.Document) (*registry.Report, error)) func(http.ResponseWriter, *call) error {
		return answering(http.StatusOK, func(c *call) (any, error) {
			doc, err := c.document(smallBody)
			if err != nil {
				return nil, err
			}
			return step(c.Context(), c.PathValue("hash"), doc)
		})
	}
	return []route{{
		method: "GET", path: "/v1/registry/reports", name: "listReports", summary: "List the conformance reports, newest first.",
		gives: reportPage{}, params: pageParams, serve: answering(http.StatusOK, func(c *call) (any, error) {
			cursor, limit, err := c.page()
			if err != nil {
				return nil, err
			}
			items, next, err := r.Reports(c.Context(), cursor, limit)
			return reportPage{items, next}, err
		}),
	}, {
		method: "GET", path: "/v1/registry/reports/{hash}", name: "getReport", summary: "Read a maker's report, and those that have been signed after it.",
		gives: registry.Report{}, serve: answering(http.StatusOK, func(c *call) (any, error) { return r.Report(c.Context(), c.PathValue("hash")) }),
	}, {
		method: "POST", path: "/v1/registry/reports", name: "declareReport", summary: "Publish a self-declared report, with the token of the namespace that its key is bound to.",
		keyed: true, takes: report.ConformanceReport{}, gives: registry.Report{}, status: http.StatusCreated,
		serve: s.keyedInRegistry(http.StatusCreated, func(ctx context.Context, c *call, doc *document.Document) (any, error) {
			return r.Declare(ctx, c.publisher(), doc)
		}),
	}, {
		method: "POST", path: "/v1/registry/reports/{hash}/verification", name: "verifyReport", summary: "Send the report of your own run. If the results agree, the registry countersigns.",
		who: operators, takes: report.ConformanceReport{}, gives: registry.Report{}, serve: advancing(r.Verify),
	}, {
		method: "POST", path: "/v1/registry/reports/{hash}/certification", name: "certifyReport", summary: "Add the report that a trusted, independent certifier has signed.",
		takes: report.ConformanceReport{}, gives: registry.Report{}, serve: advancing(r.Certify),
	}}
}
