package catalog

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

// ReportIncident keeps an anonymous report. Its own hash makes it safe to repeat,
// where a receipt for the sender's key would say when it came.
func (s *Service) ReportIncident(ctx context.Context, doc *document.Document) error {
	var report execution.IncidentReport
	if err := validate(conformance.KindIncidentReport, doc); err != nil {
		return refusal(denial.Invalid, err)
	} else if err := doc.Decode(&report); err != nil {
		return refusal(denial.Invalid, err)
	}
	if err := personal.CheckReport(doc); err != nil {
		return err
	}
	kept, err := s.store.AddIncident(ctx, doc.Hash(), report.Date, doc.Canonical(), mostIncidents)
	if err == nil && !kept {
		// Senders keep a report that meets this, and drop one that is refused.
		return denial.Errorf(denial.Unavailable, "this catalog already keeps its limit of %d reports; its operator has to clear some", mostIncidents)
	}
	return err
}
