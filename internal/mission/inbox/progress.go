package inbox

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// Progress is all that an agent is told of its Mission.
type Progress struct {
	State string `json:"state" enum:"planning,cooking,done,cancelled,failed,erased"`
	// Run is its cooking in the kitchen. It is told only once there is one, so that no agent can take the id first.
	Run string `json:"run,omitzero"`
}

// follow also returns the Mission, unless that has been erased.
func (s *Service) follow(ctx context.Context, r *record) (*Progress, *holder.Status, error) {
	m, err := s.Missions.Status(ctx, r.Details.MissionID)
	if denial.Is(err, denial.Gone) || denial.Is(err, denial.NotFound) {
		return &Progress{State: "erased"}, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	p := &Progress{State: "cooking"}
	switch {
	case m.State.IsPlanning(), m.State == mission.Committed:
		p.State = "planning"
	case m.State == mission.Closing, m.State == mission.Closed:
		p.State = "done"
	case m.State.IsFinal():
		p.State = string(m.State)
	}
	run, err := s.Missions.Kitchen.Run(ctx, m.Run)
	if run != nil {
		p.Run = m.Run
	}
	return p, m, err
}

// giveBack waits for the log to close, after which nothing can be spent. Where
// it is not known what was spent, the whole charge stands.
func (s *Service) giveBack(ctx context.Context, r *record) error {
	p, m, err := s.follow(ctx, r)
	if err != nil || m != nil && m.Closure == nil {
		return err
	}
	if m != nil && m.Outcome != nil && m.Outcome.CostActual != nil && !slices.ContainsFunc(m.Contributions, mayBeOwed) {
		if err := s.Mandates.RefundRest(ctx, r.Details.Agent, r.chargeKey(), m.Outcome.CostActual.Amount); err != nil {
			return err
		}
	}
	r.Mission = p
	r.end(Opened)
	return s.save(ctx, r)
}

// mayBeOwed reports whether the hub gave up on an order whose provider never confirmed the cancellation.
func mayBeOwed(c mission.Contribution) bool {
	step := c.Reached(c.Status)
	return c.IdempotencyKey != "" && step != nil && step.Failure != nil && step.Failure.Code == "timeout"
}
