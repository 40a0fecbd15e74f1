package api

import (
	"fmt"
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
)

func (s *Server) auditRoutes() []route {
	return []route{{
		method: "GET", path: "/audit", name: "listAuditEntries", summary: "List the hash of every document as it was stored.",
		members: anyMember, gives: []rescue.AuditEntry{}, serve: s.auditEntries,
		params: []param{
			{in: "query", name: "limit", meaning: "How many to list, from 1 to 10,000; 1,000 if not given."},
			{in: "query", name: "after", meaning: "The number of the entry to go on after. While there are more, the Link header has the URL of the next page."},
		},
	}, {
		method: "GET", path: "/audit/ledger", name: "getAuditLedger", summary: "Read the signed ledger of each day's entries, with its checkpoint.",
		members: anyMember, gives: document.Raw{}, serve: s.auditLedger,
	}, {
		method: "POST", path: "/audit/countersignatures", name: "countersignAudit", summary: "Hand back a countersigned checkpoint, or the ledger that has it.",
		members: anyMember, scope: rescue.ScopeRecords, takes: document.Raw{}, gives: document.Raw{}, serve: s.countersignAudit,
	}}
}

func (s *Server) auditEntries(w http.ResponseWriter, c *call) error {
	after, err := c.number("after", 0, 0, 1<<53)
	if err != nil {
		return err
	}
	limit, err := c.number("limit", 1000, 1, 10_000)
	if err != nil {
		return err
	}
	return s.view(w, c, func(v *rescue.View) (any, error) {
		entries, err := v.Audit(after, int(limit)+1)
		if len(entries) > int(limit) {
			entries = entries[:limit]
			w.Header().Set("Link", fmt.Sprintf(`<%s/audit?after=%d&limit=%d>; rel="next"`, s.base(c), entries[limit-1].N, limit))
		}
		return entries, err
	})
}

func (s *Server) auditLedger(w http.ResponseWriter, c *call) error {
	b, err := s.Rescue.Auditor.Ledger(c.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, plainJSON, b)
}

// countersignAudit needs no key, since a repeat only replaces a signature with itself.
func (s *Server) countersignAudit(w http.ResponseWriter, c *call) error {
	doc, err := c.document(largeBody)
	if err != nil {
		return err
	}
	checkpoint, err := audit.CheckpointIn(doc)
	if err == nil {
		checkpoint, err = s.Rescue.Auditor.Countersigned(c.Context(), checkpoint)
	}
	if err != nil {
		return err
	}
	return send(w, http.StatusOK, plainJSON, checkpoint)
}
