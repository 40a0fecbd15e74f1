package provider

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

const (
	// MostCarrying bounds all the tries of one call.
	MostCarrying = 5 * time.Minute
	// skew is what a token is given beyond its call, for clocks that differ.
	skew = 2 * time.Minute
)

// carry hands a call on along its route, or at the end of that tries its letters in order.
func (p *Party) carry(ctx context.Context, c *call) *wire.Reply {
	ctx, cancel := context.WithTimeout(ctx, MostCarrying)
	defer cancel()
	var reply wire.Reply
	if len(c.Via) > 0 {
		reply = p.handOn(ctx, c)
	}
	for i := 0; len(c.Via) == 0 && i < len(c.letters) && ctx.Err() == nil && !slices.ContainsFunc(reply.Attempts, serves); i++ {
		reply.Attempts = append(reply.Attempts, p.deliver(ctx, c, i)...)
	}
	if first := c.letters[0]; first.Task.Billable() && slices.ContainsFunc(reply.Attempts, serves) {
		charges, err := p.charge(ctx, c, first, "")
		if err != nil { // the answer is worth more to the holder than the fee is to us
			p.config.Log.Warn("a call was carried for nothing", "error", err)
		}
		for _, charge := range charges {
			if proposal, err := p.propose(c, charge); err == nil && len(reply.Charges) < grant.MostLinks-1 {
				reply.Charges = append(reply.Charges, proposal)
			}
		}
	}
	return &reply
}

func serves(a wire.Attempt) bool { return a.Answer != "" && !a.Declined }

func (p *Party) handOn(ctx context.Context, c *call) wire.Reply {
	next := wire.Call{Via: c.Via[1:], Letters: c.Letters, Retries: c.Retries}
	scope := grant.Scope{Providers: slices.Clone(next.Via), Hops: len(c.Via)}
	for _, l := range c.letters {
		scope.Providers = append(scope.Providers, l.To)
		if !slices.Contains(scope.Views, l.Role) {
			scope.Views = append(scope.Views, l.Role)
		}
	}
	peer, token, failure := p.delegate(c, c.Via[0], scope)
	if failure != nil {
		return wire.Reply{Attempts: []wire.Attempt{{To: c.Via[0], Failure: failure}}}
	}
	next.Token = token
	return p.config.Client.HandOn(ctx, peer, next, c.timeout())
}

func (p *Party) deliver(ctx context.Context, c *call, i int) []wire.Attempt {
	l := c.letters[i]
	peer, token, failure := p.delegate(c, l.To, grant.Scope{Views: []string{l.Role}, Providers: []string{}})
	if failure != nil {
		return []wire.Attempt{{To: l.To, Failure: failure}}
	}
	return p.config.Client.Deliver(ctx, peer, wire.Call{Token: token, Letters: []document.Raw{c.Letters[i]}, Retries: c.Retries}, l.Timeout())
}

// timeout is that of the longest try.
func (c *call) timeout() (longest time.Duration) {
	for _, l := range c.letters {
		longest = max(longest, l.Timeout())
	}
	return longest
}

// delegate narrows a call's token for a peer. The budget is less the party's own
// fee, and the time is no more than the call can take.
func (p *Party) delegate(c *call, to string, s grant.Scope) (*remote.Contact, grant.Token, *mission.Failure) {
	i := slices.IndexFunc(p.config.Peers, func(peer remote.Contact) bool { return peer.ID() == to })
	if i < 0 {
		return nil, nil, &mission.Failure{Code: "unavailable", Message: "the carrier's operator has not named this provider"}
	}
	last, now := c.chain.Last(), p.config.Now()
	left, _ := last.Allowance() // the token has been verified
	if fee, due := p.fee(c); due && c.letters[0].Task.Billable() {
		left = left.Sub(fee)
	}
	needed := min(MostCarrying, c.timeout()*time.Duration(len(c.letters)*(1+c.Retries)+len(c.Via)))
	s.Budget, s.Expires = market.Money(left, last.Budget.Currency), now.Add(needed+skew).UTC()
	if s.Expires.After(last.Expires) {
		s.Expires = last.Expires
	}
	token, err := c.Token.Delegate(p.config.Signer, to, s, now)
	if err != nil {
		return nil, nil, mission.Failuref("policy_denied", "the token cannot be passed on: %v", err)
	}
	return &p.config.Peers[i], token, nil
}
