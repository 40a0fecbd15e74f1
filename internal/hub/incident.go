package hub

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/personal"
)

// mostIncidents keeps strangers, who may report, from filling the disk.
const mostIncidents = 10_000

// ReportIncident keeps a report, with no trace of who sent it or when; its own
// hash makes it safe to repeat. One that seems to hold personal data is turned
// down, not edited: only its writer can say the same thing without it.
func (h *Hub) ReportIncident(ctx context.Context, doc *document.Document) error {
	if err := validate(conformance.KindIncidentReport, doc); err != nil {
		return err
	}
	var report execution.IncidentReport
	if err := doc.Decode(&report); err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	}
	if err := personal.CheckReport(doc); err != nil {
		return err
	}
	return h.atDesk(ctx, func() error {
		switch n, err := h.Store.CountIncidents(ctx); {
		case err != nil:
			return err
		case n >= mostIncidents:
			return denial.Errorf(denial.Conflict, "this hub already keeps its limit of %d reports; its operator has to clear some", mostIncidents)
		}
		return h.commit(&Change{Incident: &Filed{Hash: doc.Hash(), Date: report.Date, JSON: doc.Canonical()}})
	})
}
