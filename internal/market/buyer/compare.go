package buyer

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market"
)

// A Comparison is the providers' answers as the home's rules now judge them.
type Comparison struct {
	At    time.Time `json:"at"`
	Wants []Want    `json:"wants"`
	// NotAsked are the foods on the list that the hub does not know. An agent is not shown them.
	NotAsked []document.LangMap `json:"notAsked,omitzero"`
	// Bids has the best first.
	Bids     []Bid     `json:"bids"`
	Failures []Failure `json:"failures,omitzero"`
}

// A Bid is what the home would take from one provider's quote.
type Bid struct {
	// ID is what to order. It changes if the basket does, so nobody orders what they have not seen.
	ID         string `json:"id"`
	Provider   string `json:"provider"`
	ProviderID string `json:"providerId"`
	market.Basket
	// OverCap says that the total is above the home's own cap on an order.
	OverCap bool `json:"overCap,omitzero"`

	answer *answer
}

// NeedsAccepting reports whether an adult has to say that the doubts have been seen.
func (b *Bid) NeedsAccepting() bool { return b.OverCap || b.Doubts() > 0 }

// ErrNoQuotes is the error when none have been asked for lately.
var ErrNoQuotes = denial.Errorf(denial.NotFound, "there are no quotes at hand; ask for some")

// Quotes returns an adult's last comparison.
func (s *Service) Quotes(by Asker) (*Comparison, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.roundOf(by)
	if r == nil {
		return nil, ErrNoQuotes
	}
	return s.compare(r, by)
}

func (s *Service) roundOf(by Asker) *round {
	s.dropOldRounds()
	if i := slices.IndexFunc(s.rounds, func(r *round) bool { return r.asker == by.name() }); i >= 0 {
		return s.rounds[i]
	}
	return nil
}

func (s *Service) dropOldRounds() {
	s.rounds = slices.DeleteFunc(s.rounds, func(r *round) bool { return s.Now().Sub(r.at) > roundLife })
}

func (s *Service) compare(r *round, by Asker) (*Comparison, error) {
	judge, err := s.judge(by.Agent != "")
	if err != nil {
		return nil, err
	}
	c, usual, counts := &Comparison{At: r.at, Wants: r.wants, NotAsked: r.notAsked}, "", map[string]int{}
	for i := range r.answers {
		a := &r.answers[i]
		if err := a.failure(judge.Now); err != nil {
			c.Failures = append(c.Failures, Failure{a.from.Name, problemOf(err)})
			continue
		}
		bid := Bid{Provider: a.from.Name, ProviderID: a.from.ID(), Basket: *judge.Fill(a.quote, len(r.wants)), answer: a}
		bid.OverCap = s.overCap(bid.Total)
		if by.Agent != "" {
			bid.Orderable, bid.OverCap = bid.Orderable && !bid.OverCap, false
			forAgent(&bid.Basket)
		}
		seen := fmt.Append(nil, r.id, a.quote.Doc.Hash(), bid.OverCap)
		for _, item := range bid.Items {
			seen = fmt.Appendf(seen, "%d %q %s", item.Need, item.OfferID, item.Doubt)
		}
		bid.ID = fmt.Sprintf("q-%.6x", sha256.Sum256(seen))
		c.Bids = append(c.Bids, bid)
		if counts[bid.Total.Currency]++; counts[bid.Total.Currency] > counts[usual] {
			usual = bid.Total.Currency
		}
	}
	slices.SortStableFunc(c.Bids, func(a, b Bid) int { return market.Compare(&a.Basket, &b.Basket, usual) })
	if by.Agent != "" {
		c.NotAsked = nil
		for i := range c.Failures {
			c.Failures[i].Problem = "" // a provider may quote the request
		}
	}
	return c, nil
}

func (a *answer) failure(now time.Time) error {
	if a.err == nil && now.After(a.quote.Until) {
		return market.ErrExpired
	}
	return a.err
}

// forAgent takes out why a line is missing, and when the home takes deliveries.
func forAgent(b *market.Basket) {
	b.Delivery = market.Window{}
	for i := range b.Gaps {
		b.Gaps[i].Why = ""
	}
}
