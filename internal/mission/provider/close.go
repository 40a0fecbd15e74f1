package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// A Learner is a role that wants to know how its assessments turned out.
type Learner interface {
	Learn(ctx context.Context, r *Request, scores []mission.Score) error
}

// close signs the party's entry, once the holder has shown that its work is on record.
func (p *Party) close(ctx context.Context, r *Request, keys grant.Keys) ([]ledger.Entry, error) {
	var v wire.CloseView
	if err := r.View(&v); err != nil {
		return nil, err
	}
	works := map[string]bool{}
	for i, raw := range v.Events {
		e, err := p.ownEvent(raw, r.Letter, keys(r.Holder))
		if err != nil {
			return nil, mission.Failuref("invalid_input", "event %d of the view: %v", i, err)
		} else if t := mission.EventType(e.Type); t == mission.EventOffered || t == mission.EventAssessment {
			works[e.PayloadDigest] = true
		}
	}
	if v.Entry.Who != p.ID() || len(v.Entry.Contributions) > len(works) {
		return nil, mission.Failuref("invalid_input", "the entry is someone else's, or has contributions that its events do not show")
	}
	if learner, learns := p.config.Role.(Learner); learns {
		if err := learner.Learn(ctx, r, v.Scores); err != nil && !errors.Is(err, ErrFull) {
			return nil, err
		}
	}
	receipt := &mission.Participant{Who: v.Entry.Who, Contributions: v.Entry.Contributions, Final: v.Entry.Final}
	return []ledger.Entry{entry(mission.EventCustom, mission.Payload{Receipt: receipt})}, nil
}

func (p *Party) ownEvent(raw document.Raw, l *wire.Letter, holder trust.Keyring) (*ledger.Event, error) {
	doc, err := document.Parse("", raw)
	if err != nil {
		return nil, err
	}
	e := new(ledger.Event)
	if err := doc.Decode(e); err != nil {
		return nil, err
	}
	if e.Log != l.Mission || e.Actor != p.ID() || e.VerifyProposer(trust.Keyring{p.config.Signer.Record()}) != trust.OK {
		return nil, errors.New("this provider has not proposed it for this Mission")
	} else if reason := holder.Verify(doc, l.Holder); reason != trust.OK {
		return nil, fmt.Errorf("the holder has not signed it: %s", reason.Explain())
	}
	return e, nil
}
