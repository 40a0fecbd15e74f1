package provider

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// A call is one whose token and letters have been verified.
type call struct {
	wire.Call
	chain   grant.Chain
	letters []*wire.Letter
	listed  trust.Keyring
}

// Call answers a [wire.Call] that is for this party, or carries it on. A call that
// has no authority, or cannot be opened, is denied: no signed word can go back.
func (p *Party) Call(ctx context.Context, doc *document.Document) (*wire.Reply, error) {
	c, err := p.admit(doc)
	if err != nil {
		return nil, err
	}
	own, places := len(c.Via) == 0 && len(c.letters) == 1 && c.letters[0].To == p.ID(), p.carrying
	if own {
		places = p.answering
	}
	select {
	case places <- struct{}{}:
		defer func() { <-places }()
	default:
		return nil, denial.Errorf(denial.Unavailable, "the provider has %d calls under way; try again", MostAtOnce)
	}
	if !own {
		return p.carry(ctx, c), nil
	}
	attempt, err := p.answer(ctx, c, c.letters[0])
	if err != nil {
		return nil, err
	}
	return &wire.Reply{Attempts: []wire.Attempt{attempt}}, nil
}

func (p *Party) admit(doc *document.Document) (c *call, err error) {
	c = new(call)
	if err := wire.Decode(doc, &c.Call); err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	if c.listed, err = p.config.Keys(); err != nil {
		return nil, err
	}
	keys := grant.Believing(c.listed)
	if c.chain, err = c.Token.Verify(keys); err != nil {
		return nil, denial.Errorf(denial.Forbidden, "%v", err)
	}
	for _, raw := range c.Letters {
		l, err := wire.ReadLetter(raw, keys)
		if err == nil {
			err = c.chain.Permits(grant.Use{Mission: l.Mission, Holder: l.Holder, Actor: p.ID(), Role: l.Role, At: p.config.Now()})
		}
		if err != nil {
			return nil, denial.Errorf(denial.Forbidden, "%v", err)
		}
		c.letters = append(c.letters, l)
	}
	return c, nil
}

// A Request is a letter that has been opened.
type Request struct {
	*wire.Letter
	// ID is for what comes of it, and is the same at every try.
	ID   string
	Now  time.Time
	view document.Raw
}

// View fills the struct that v points to, or says why the view does not fit it.
func (r *Request) View(v any) error {
	if err := wire.Unmarshal("the view", r.view, v); err != nil {
		return mission.Failuref("invalid_input", "%v", err)
	}
	return nil
}

// Name returns an id that only this holder, in this Mission, can reach by these words.
func (r *Request) Name(words ...string) string { return nameIn(r.Letter, words...) }

func nameIn(l *wire.Letter, words ...string) string {
	return Digest(append([]string{l.Holder, l.Mission}, words...)...)
}

func (p *Party) answer(ctx context.Context, c *call, l *wire.Letter) (attempt wire.Attempt, _ error) {
	enclosure, err := l.Open(&p.viewKey)
	if err != nil {
		return attempt, denial.Errorf(denial.Invalid, "%v; seal it to the key in the advert", err)
	}
	ctx, cancel := context.WithTimeout(ctx, l.Timeout())
	defer cancel()
	r := &Request{Letter: l, ID: nameIn(l, p.ID(), l.Key)[:16], Now: p.config.Now(), view: enclosure.View}
	var entries []ledger.Entry
	if err = p.agree(r, enclosure.Credentials, c.listed); err == nil {
		entries, err = p.do(ctx, c, r)
	}
	if attempt.Declined = err != nil; attempt.Declined {
		miss := &mission.Miss{Provider: p.ID(), Role: l.Role, Task: string(l.Task), About: l.About, Failure: *p.failureOf(err)}
		entries = []ledger.Entry{entry(mission.EventFailed, mission.Payload{Miss: miss})}
	}
	var answer wire.Answer
	for _, e := range entries {
		proposal, err := p.propose(c, e)
		if err != nil {
			return attempt, err
		}
		answer.Proposals = append(answer.Proposals, proposal)
	}
	attempt.To = p.ID()
	attempt.Answer, err = enclosure.SealAnswer(l, answer)
	return attempt, err
}

// agree says why a letter is not taken up. Work that is under way is seen through on whatever terms it began.
func (p *Party) agree(r *Request, presentations []string, listed trust.Keyring) error {
	switch {
	case !slices.Contains(wire.Versions, r.Version):
		return mission.Failuref("capability_mismatch", "it speaks the versions %q, and not %q", wire.Versions, r.Version)
	case !r.Task.Billable():
		return nil
	case r.Terms != p.advert.TermsHash:
		return mission.Failuref("policy_denied", "its terms are not those that the letter accepts; read its advert again")
	}
	var proven []string
	for _, shown := range presentations {
		if c, err := credential.Verify(shown, listed.For(trust.ForCredentials), p.ID(), r.Key, r.Now); err == nil && c.Subject == r.Holder {
			proven = append(proven, c.Type)
		}
	}
	for _, kind := range p.config.Require {
		if !slices.Contains(proven, kind) {
			f := mission.Failuref("subscription_inactive", "it needs a credential of the type %q, in date and from an issuer that it trusts", kind)
			f.Needs = []string{"credential:" + kind}
			return f
		}
	}
	return nil
}

func (p *Party) do(ctx context.Context, c *call, r *Request) ([]ledger.Entry, error) {
	supplier, supplies := p.config.Role.(Supplier)
	switch ours := r.Role == p.advert.Role; {
	case r.Task == wire.Settle:
		return p.settle(ctx, r)
	case r.Task == wire.Close:
		return p.close(ctx, r, grant.Believing(c.listed))
	case ours && r.Task == p.task:
		return p.serve(ctx, c, r)
	case ours && supplies && !r.Task.Billable():
		return p.follow(ctx, supplier, r)
	}
	return nil, mission.Failuref("capability_mismatch", "its role is %s, so it does not %s as %.40q", p.advert.Role, r.Task, r.Role)
}

func (p *Party) serve(ctx context.Context, c *call, r *Request) ([]ledger.Entry, error) {
	says, err := p.config.Role.Serve(ctx, r)
	if err != nil {
		return nil, err
	}
	event, at := mission.EventOffered, document.TimestampOf(r.Now)
	if a := says.Assessment; a != nil {
		event, a.ID, a.By, a.Subject, a.At = mission.EventAssessment, assessmentID(r), p.ID(), r.About, at
	} else {
		o := says.Contribution
		o.ID, o.By, o.Role, o.About, o.Status, o.CreatedAt = "c-"+r.ID, p.ID(), r.Role, r.About, mission.Offered, at
	}
	charge, err := p.charge(ctx, c, r.Letter, r.Task)
	return append([]ledger.Entry{entry(event, says)}, charge...), err
}

func assessmentID(r *Request) string { return "as-" + r.ID }

func entry(t mission.EventType, says mission.Payload) ledger.Entry { return mission.Entry("", t, says) }

// propose signs an entry, with the token that it was made under.
func (p *Party) propose(c *call, e ledger.Entry) (*ledger.Proposal, error) {
	says, _ := e.Payload.(mission.Payload) // as entry has made it
	says.Token = c.Token
	e.Payload, e.At = says, p.config.Now()
	return ledger.Propose(p.config.Signer, c.chain.Last().Mission, e)
}

var failureCodes = map[denial.Code]string{denial.Unacceptable: "capability_mismatch", denial.Conflict: "conflict", denial.KeyReused: "conflict", denial.Invalid: "invalid_input"}

// failureOf keeps the party's own troubles out of someone else's log.
func (p *Party) failureOf(err error) *mission.Failure {
	if f, ok := errors.AsType[*mission.Failure](err); ok {
		return f
	} else if d, ok := errors.AsType[*denial.Error](err); ok && failureCodes[d.Code] != "" {
		return mission.Failuref(failureCodes[d.Code], "%s", d.Detail)
	} else if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return &mission.Failure{Code: "timeout", Retryable: true, Message: "it ran out of time"}
	}
	p.config.Log.Error("a letter could not be answered", "error", err)
	return &mission.Failure{Code: "internal_error", Retryable: true, Message: "it has trouble of its own"}
}
