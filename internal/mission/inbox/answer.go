package inbox

import (
	"context"
	"errors"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/trust"
)

// Approve is an adult's yes. It charges the budget to the mandate and begins the Mission, once.
func (s *Service) Approve(ctx context.Context, by access.Caller, id string) (*MissionRequest, error) {
	return s.answer(ctx, by, id, Opened, func(r *record) { r.Approver = &approver{by.ID, by.Member} })
}

// Decline is an adult's no. The agent is told no reason.
func (s *Service) Decline(ctx context.Context, by access.Caller, id string) (*MissionRequest, error) {
	return s.answer(ctx, by, id, Declined, func(r *record) { r.end(Declined) })
}

// answer is an error unless the request ends up as wanted.
func (s *Service) answer(ctx context.Context, by access.Caller, id string, wanted State, say func(*record)) (*MissionRequest, error) {
	if by.Role == access.Agent {
		return nil, denial.Errorf(denial.Forbidden, "only a person can answer a request")
	}
	ctx = context.WithoutCancel(ctx) // a phone that goes away must not leave a charge with no Mission
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.find(by, id)
	if err == nil {
		err = s.advance(ctx, r)
	}
	if err == nil && r.State == AwaitingApproval {
		say(r)
		if err = s.save(ctx, r); err == nil {
			err = s.advance(ctx, r)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case r.State == Refused:
		return nil, denial.Errorf(denial.Conflict, "the agent's mandate no longer allows this; %v: %s", r.Reasons, trust.Deny(r.Reasons...).Explain())
	case r.State != wanted:
		return nil, denial.Errorf(denial.Conflict, "the request is %s already", r.State)
	}
	return s.show(ctx, by, r)
}

// Settle ends the requests that have lapsed or lost their mandate, takes up an
// approval that a crash has cut short, and gives back what closed Missions did not spend.
func (s *Service) Settle(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	all, failures := s.records()
	for _, r := range all {
		err := s.advance(ctx, r)
		if err == nil && r.isOver() && s.Now().Sub(r.Details.At) >= KeptFor {
			err = s.Vault.Apply(ctx, vault.Record{Kind: kindRequest, ID: r.ID})
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// advance takes the step that is due, if one is.
func (s *Service) advance(ctx context.Context, r *record) error {
	switch {
	case r.isOver():
		return nil
	case r.State == Opened:
		return s.giveBack(ctx, r)
	}
	t, err := r.terms()
	switch {
	case err != nil:
		return err
	case r.Approver != nil:
		return s.open(ctx, r, t)
	case s.lapsed(r):
		r.end(Expired)
	default:
		decision, err := s.check(ctx, r, t, r.Details.Wish.Budget.Amount)
		if err != nil || decision.Allowed {
			return err
		}
		r.end(Refused, decision.Reasons...)
	}
	return s.save(ctx, r)
}

func (r *record) chargeKey() string { return "mission " + r.Secret }

// open gives a charge back only when it knows that there is no Mission. Until that
// is on record the approval stands, so a crash in between leads to a new charge.
func (s *Service) open(ctx context.Context, r *record, t *terms) error {
	by, d := access.Caller{ID: r.Approver.ID, Member: r.Approver.Member}, r.Details
	id := s.Missions.IDOf(by, r.Secret)
	_, err := s.Missions.Status(ctx, id)
	if denial.Is(err, denial.NotFound) {
		err = s.begin(ctx, by, r, t)
	} else if denial.Is(err, denial.Gone) {
		err = nil
	}
	switch {
	case errors.As(err, new(*denial.Error)): // such as too many Missions: it can be approved again
		r.Approver = nil
	case err != nil:
		return err
	case r.State == AwaitingApproval:
		r.State, d.MissionID = Opened, id
		return s.save(ctx, r)
	}
	if err := s.Mandates.Refund(ctx, d.Agent, r.chargeKey()); err != nil {
		return err
	}
	return errors.Join(err, s.save(ctx, r))
}

// begin charges and begins the Mission, or else ends the request.
func (s *Service) begin(ctx context.Context, by access.Caller, r *record, t *terms) error {
	d := r.Details
	if s.lapsed(r) {
		r.end(Expired)
		return nil
	}
	// A charge from before a crash would be repeated even if the mandate has ended since.
	decision, err := s.check(ctx, r, t, "0")
	receipt := mandate.Receipt{Decision: decision}
	if err == nil && decision.Allowed {
		receipt, err = s.Mandates.Charge(ctx, t.doc, mandate.Order{
			Ask: payment(d.Agent, d.Wish.Budget.Amount, d.Wish.Budget.Currency), Key: r.chargeKey(), ConfirmedBy: by.ID,
		})
	}
	if err != nil {
		return err
	} else if !receipt.Charged {
		r.end(Refused, receipt.Reasons...)
		return nil
	}
	_, err = s.Missions.CreateAmong(ctx, by, r.Secret, holder.Request{Wish: d.Wish}, t.admits)
	return err
}
