package hub

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/personal"
)

// mostIncidents keeps strangers, who may report, from filling the disk.
const mostIncidents = 10_000

// ReportIncident keeps a report, with no trace of who sent it or when. One that
// seems to hold personal data is turned down, not edited: only its writer can
// say the same thing without it.
func (h *Hub) ReportIncident(ctx context.Context, key string, doc *document.Document) error {
	if err := validate(conformance.KindIncidentReport, doc); err != nil {
		return err
	}
	var report execution.IncidentReport
	if err := doc.Decode(&report); err != nil {
		return Errorf(Invalid, "%v", err)
	}
	if pointer, what := personal.FindIn(doc.Value()); what != "" {
		return Errorf(Invalid, "%s seems to hold %s; a report has to be anonymous, so leave that out and send it again", pointer, what)
	}
	call := Call{Caller: access.Caller{ID: "anonymous"}, Key: key}
	return h.atDesk(ctx, func() error {
		receipt, repeated, err := h.receipt(ctx, call, "incident", string(doc.Canonical()))
		if err != nil || repeated {
			return err
		}
		switch n, err := h.Store.CountReceipts(ctx, call.ID); {
		case err != nil:
			return err
		case n >= mostIncidents:
			return Errorf(Unavailable, "this hub already keeps its limit of %d reports; send yours to a catalog", mostIncidents)
		}
		change := &Change{Receipt: receipt, Incident: &Filed{Hash: doc.Hash(), Date: report.Date, JSON: doc.Canonical()}}
		return h.commit(change)
	})
}
