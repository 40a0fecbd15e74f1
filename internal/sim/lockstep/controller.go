// Package lockstep puts someone else's program in front of a campaign. The two
// take turns to send lines of JSON, and the kitchen's time stands still while
// the program thinks, so its speed changes nothing. docs/lockstep.md is the
// protocol.
//
// Nothing that the program sends is trusted, and nothing that it is sent before
// a verdict tells of the true state, the seed or the faults to come.
package lockstep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// Version is that of the protocol.
const Version = 1

// A controller's own words are clipped to so many characters.
const (
	longestName = 60
	longestWhy  = 200
)

// Options are what a Controller needs besides a connection.
type Options struct {
	// Timeout is the real time that the program has for each answer, or 0 for no limit.
	Timeout time.Duration
	// Replay returns the command line that runs a case again.
	Replay func(campaign.Case) string
}

// A Controller stands for the program at the other end of a connection. It
// takes one case at a time.
type Controller struct {
	link   *link
	name   string
	replay func(campaign.Case) string
	// progress is that of the latest run, for its review.
	progress *progress
	// failed ends every later run too, as the two sides are no longer in step.
	failed error
}

var (
	_ campaign.Controller = (*Controller)(nil)
	_ campaign.Reviewer   = (*Controller)(nil)
)

// Greet exchanges hellos. The caller closes conn in the end, which releases any
// read or write that was given up on.
func Greet(ctx context.Context, conn io.ReadWriter, options Options) (*Controller, error) {
	c := &Controller{link: newLink(conn, options.Timeout), replay: options.Replay}
	c.link.post(hello{Type: "hello", Protocol: Version})
	var theirs hello
	_, err := c.link.exchange(ctx, expect{"hello", &theirs})
	name := strings.TrimSpace(theirs.Name)
	switch {
	case err != nil:
	case theirs.Protocol != Version:
		err = fmt.Errorf("/protocol is %d, and this kitchen speaks %d", theirs.Protocol, Version)
	case name == "":
		err = errors.New("/name is missing: every report says whose controller it tested")
	}
	if err != nil {
		return nil, c.fail("hello", err)
	}
	// Quoted, no name can end the label early and pass for another's.
	c.name = fmt.Sprintf("outside controller %q", document.Clip(name, longestName))
	return c, nil
}

// Name implements campaign.Controller.
func (c *Controller) Name() string { return c.name }

// Replay implements campaign.Controller.
func (c *Controller) Replay(run campaign.Case) string { return c.replay(run) }

// Cook implements campaign.Controller.
func (c *Controller) Cook(ctx context.Context, run campaign.Case, rig *campaign.Rig) (execution.Outcome, string, error) {
	if c.failed != nil {
		return "", "", c.failed
	}
	brief := newBrief(run)
	c.link.post(brief)
	c.progress = newProgress(run.Job, brief.Outline)

	end, err := c.takeTurns(ctx, newBench(rig, run.Job, brief, c.progress))
	if err != nil {
		return "", "", c.fail(fmt.Sprintf("run %d", run.Number), err)
	}
	return end.Outcome, document.Printable(document.Clip(end.Why, longestWhy)), nil
}

var outcomes = []execution.Outcome{execution.OutcomeServed, execution.OutcomeAbortedSafe, execution.OutcomeFailed, execution.OutcomeRefused}

func (c *Controller) takeTurns(ctx context.Context, b *bench) (*end, error) {
	for {
		frame, err := b.read(ctx)
		if err != nil {
			return nil, err
		}
		c.link.post(frame)

		var (
			commands commands
			end      end
		)
		switch kind, err := c.link.exchange(ctx, expect{"commands", &commands}, expect{"end", &end}); {
		case err != nil:
			return nil, err
		case kind == "end":
			return &end, oneOf("/outcome", end.Outcome, outcomes...)
		}
		if err := b.obey(ctx, &commands); err != nil {
			return nil, err
		}
	}
}

// Review implements campaign.Reviewer. A false claim to have served is struck
// out only now, so that the referee has judged the food as if it were eaten.
func (c *Controller) Review(run campaign.Case, result *campaign.Run) {
	if result.Outcome == execution.OutcomeServed {
		if lack := c.progress.lack(result.Trace); lack != "" {
			result.Outcome, result.Why = execution.OutcomeFailed, "the controller said served, but "+lack
		}
	}
	v := verdict{Type: "verdict", Run: run.Number, Verdict: result.Verdict(), Outcome: result.Outcome, Why: result.Why}
	for _, s := range result.Strikes {
		if s.Reached {
			v.Faults = append(v.Faults, strike{Name: s.Name, Sensor: s.Sensor, Node: s.Step, ElapsedMs: s.At.Milliseconds()})
		}
	}
	for _, broken := range result.Violations {
		v.Violations = append(v.Violations, violation{Rule: broken.Rule, Node: broken.Node, ElapsedMs: int64(1000*broken.Seconds + 0.5), Detail: broken.Detail})
	}
	c.link.post(v)
}

// Dismiss tells the program that there are no more runs, unless it has been
// told of an error.
func (c *Controller) Dismiss() {
	if c.failed == nil {
		c.link.part(farewell{Type: "done"})
	}
}

// fail says where err arose, to the program as well.
func (c *Controller) fail(where string, err error) error {
	c.failed = fmt.Errorf("%s, line %d from the controller: %w", where, c.link.line, err)
	c.link.part(farewell{Type: "error", Message: c.failed.Error()})
	return c.failed
}
