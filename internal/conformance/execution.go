package conformance

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

func checkStatus(c *checker, status *execution.Status) {
	if status.State == execution.Refused && status.Refusal == nil {
		c.warnf(at("refusal"), "the run was refused, and no \"refusal\" says why")
	}
}

func checkLog(c *checker, log *execution.Log) {
	c.checkPeriod(nil, "startedAt", log.StartedAt, "endedAt", log.EndedAt)
	for i, step := range log.Steps {
		p := at().item("steps", i)
		c.checkPeriod(p, "startedAt", step.StartedAt, "endedAt", step.EndedAt)
		for j, summary := range step.Summary {
			c.checkRange(p.item("summary", j), summary.Min, summary.Max)
		}
	}
}

func checkIncidentReport(c *checker, report *execution.IncidentReport) {
	if types := recipe.IncidentTypes(); !slices.Contains(types, report.Category) && !strings.HasPrefix(report.Category, "x-") {
		c.warnf(at("category"), "%.80q is not an incident type of the standard", report.Category).suggest(report.Category, types)
	}
}
