package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/impact"
)

func (s *Server) reportRoutes() []route {
	return []route{{
		method: "GET", path: "/reports", name: "getReport", summary: "Sum up a period, each figure with its method.",
		members: anyMember, gives: humanitarian.ImpactSummary{}, serve: s.getReport,
		params: []param{{"query", "from", "The first date, such as 2026-11-01.", true}, {"query", "to", "The last date.", true}},
	}}
}

func (s *Server) getReport(w http.ResponseWriter, c *call) error {
	query := c.URL.Query()
	terms := impact.Terms{Period: humanitarian.Period{From: query.Get("from"), To: query.Get("to")}}
	if terms.Period.From == "" || terms.Period.To == "" {
		return rescue.Errorf(rescue.Invalid, "give the period, as in ?from=2026-11-01&to=2026-11-30")
	}
	if err := terms.Check(); err != nil {
		return rescue.Errorf(rescue.Invalid, "%v", err)
	}
	return s.view(w, c, func(v *rescue.View) (any, error) {
		report, err := impact.OfProgram(v, terms)
		if err != nil {
			return nil, err
		}
		return report.Summary, nil
	})
}
