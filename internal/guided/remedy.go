package guided

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/playbook"
)

// mostRemedies are kept of a cook. Past that, only one that ends it is.
const mostRemedies = 50

// A Mishap is what a person says has gone wrong.
type Mishap struct {
	Incident string `json:"incident"`
	// WarmMinutes is as in [playbook.Facts].
	WarmMinutes *float64 `json:"warmMinutes,omitzero"`
}

// A Remedy is a playbook's option that was chosen, as the log has it.
type Remedy struct {
	At   time.Time `json:"at"`
	Node string    `json:"node"`
	Mishap
	Option string        `json:"option"`
	Kind   playbook.Kind `json:"kind"`
}

// Options returns what can be done about a mishap in the step on show.
func (s *Service) Options(c *Cook, m Mishap) []playbook.Option {
	node := c.Node(c.At)
	return s.Playbooks(m.Incident, playbook.Facts{
		Op: node.Op, Node: node.ID, RecipeHash: c.source.Hash(), WarmMinutes: m.WarmMinutes,
		Unsafe: s.Halted(c) || slices.ContainsFunc(c.Checks, func(check Check) bool { return check.Spoiled }),
	})
}

// Choose records an option that is on offer. One that gives up the food ends the cook, so that
// it cannot be served. None meets a check.
func (s *Service) Choose(ctx context.Context, id string, m Mishap, ref string) error {
	option, known := playbook.Bundled().Find(ref)
	record := func(c *Cook) error {
		if !known || !slices.ContainsFunc(s.Options(c, m), func(o playbook.Option) bool { return o.Ref() == ref }) {
			return ErrInvalid
		}
		r := Remedy{s.now(), c.Node(c.At).ID, m, ref, option.Kind}
		// A form that is sent twice is one choice.
		repeated := slices.ContainsFunc(c.Remedies, func(old Remedy) bool {
			return old.Node == r.Node && old.Option == ref && r.At.Sub(old.At) < time.Minute
		})
		if !option.Kind.Keeps() || !repeated && len(c.Remedies) < mostRemedies {
			c.Remedies = append(c.Remedies, r)
		}
		return nil
	}
	if option.Kind.Keeps() {
		return s.change(ctx, id, record)
	}
	return s.end(ctx, id, func(c *Cook) (execution.Outcome, error) { return c.unserved(), record(c) })
}

// Remedying returns the option that was last chosen, if that was in the step on show.
func (c *Cook) Remedying() *playbook.Option {
	if n := len(c.Remedies); n > 0 && c.Remedies[n-1].Node == c.Node(c.At).ID {
		if option, known := playbook.Bundled().Find(c.Remedies[n-1].Option); known {
			return &option
		}
	}
	return nil
}
