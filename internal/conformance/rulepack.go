package conformance

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func checkRulePack(c *checker, p *humanitarian.RulePack) {
	approved := slices.ContainsFunc(p.Reviews, func(r humanitarian.Review) bool { return strings.HasPrefix(r.Outcome, "approved") })
	switch {
	case p.Status == "reviewed" && !approved:
		c.errorf(at("status"), "no entry of reviews approves this pack; add the review, or call it a draft")
	case p.Status == "adopted" && !approved:
		c.warnf(at("status"), "this pack was adopted with no approving review on record")
	case p.Status == "retired":
		c.warnf(at("status"), "this pack is retired; look for a later version")
	}
	seen := make(map[string]bool, len(p.Rules))
	for i, r := range p.Rules {
		rule := at().item("rules", i)
		if member, why := r.Unusable(); why != "" {
			c.errorf(rule.to(strings.Split(member, "/")...), "%s", why)
		}
		if seen[r.ID] {
			c.warnf(rule.to("id"), "an earlier rule has this id; both apply")
		}
		seen[r.ID] = true
		if r.Kind == humanitarian.DateMarkRule && (r.Check.Min != nil || r.Check.Max != nil && *r.Check.Max != 0) {
			c.warnf(rule.to("check"), "min and max have no effect here: a date mark fails from the day after its date")
		}
	}
}
