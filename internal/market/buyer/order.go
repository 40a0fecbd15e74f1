package buyer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/market"
)

// An Order is as the home sees it. In the state approved, nobody knows yet whether the provider has it.
type Order struct {
	ID         string       `json:"id"`
	State      market.State `json:"state"`
	At         time.Time    `json:"at"`
	Provider   string       `json:"provider"`
	ProviderID string       `json:"providerId"`
	// Agent is who has ordered, if no person has.
	Agent string `json:"agent,omitzero"`
	market.Basket
	// Reference is the provider's own.
	Reference string `json:"reference,omitzero"`
	// Cancelling says that the provider has yet to confirm a cancellation.
	Cancelling bool `json:"cancelling,omitzero"`
	// Problem is the last thing that went wrong. An agent is not told it.
	Problem string `json:"problem,omitzero"`
}

// IsOver reports whether nothing has been bought, and nothing will be.
func (o *Order) IsOver() bool { return o.State == market.Canceled || o.State == market.Failed }

// IsOpen reports whether it can still be cancelled.
func (o *Order) IsOpen() bool { return o.isPending() || o.State == market.Placed }

func (o *Order) isPending() bool {
	return o.State == market.Approved || o.State == market.AwaitingApproval
}

// brings reports whether any of some foods is on its way. Until it has come, the list still has it.
func (o *Order) brings(items []market.Item, now time.Time) bool {
	return o.State == market.Placed && now.Before(o.Delivery.To) && slices.ContainsFunc(o.Items, func(coming market.Item) bool {
		return slices.ContainsFunc(items, func(item market.Item) bool { return item.Offer.IngredientID == coming.Offer.IngredientID })
	})
}

// A record is written before each step that it leads to, so that after a crash
// every step can be taken again.
type record struct {
	Order
	Asker string `json:"asker"`
	Key   string `json:"key"`
	Bid   string `json:"bid"`
	Round string `json:"round"`
	URL   string `json:"url"`
	// Secret is the order's id at the provider, and the right to cancel it there.
	Secret string       `json:"secret"`
	Quote  document.Raw `json:"quote,omitzero"`
	// Mandate stays until any charge has been given back, or is there for good.
	Mandate     document.Raw `json:"mandate,omitzero"`
	ConfirmedBy string       `json:"confirmedBy,omitzero"`
	// Sent is the order as it goes to the provider, who may have it from then on.
	Sent    document.Raw `json:"sent,omitzero"`
	Refused bool         `json:"refused,omitzero"`
	// Stocked says that the pantry has been offered what was delivered.
	Stocked bool `json:"stocked,omitzero"`
}

func (r *record) shownTo(by Asker) *Order {
	o := r.Order
	if by.Agent != "" {
		o.Problem = ""
		forAgent(&o.Basket)
	}
	return &o
}

// A Wish is for one bid of the asker's last comparison.
type Wish struct {
	Bid string `json:"bid" maxLength:"40"`
	// AcceptDoubts is an adult's word that the doubts and the total have been seen.
	AcceptDoubts bool `json:"acceptDoubts,omitzero"`
}

// mostOrders are kept. The oldest that is not pending makes room.
const mostOrders = 200

// Order places one, or with a key that has been used gives the same order as it now is.
func (s *Service) Order(ctx context.Context, by Asker, key string, wish Wish) (*Order, error) {
	id, err := s.begin(ctx, by, key, wish)
	if err != nil {
		return nil, err
	}
	return s.move(ctx, by, id, nil)
}

func (s *Service) begin(ctx context.Context, by Asker, key string, wish Wish) (id string, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, err := vault.Decode[record](s.Vault, kindOrder)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(all, func(r record) bool { return r.Asker == by.name() && r.Key == key }); i >= 0 && all[i].Bid != wish.Bid {
		return "", denial.Errorf(denial.KeyReused, "this Idempotency-Key has been used for another order; send a new key")
	} else if i >= 0 {
		return all[i].ID, nil
	}
	r, bid, err := s.chosen(ctx, by, wish)
	if err != nil {
		return "", err
	}
	for _, old := range all {
		switch {
		case old.Round == r.id && !old.IsOver(), old.Asker == by.name() && old.isPending():
			return "", denial.Errorf(denial.Conflict, "order %s is %s, and this would buy the list twice; cancel that one first", old.ID, old.State)
		case old.Bid == bid.ID:
			return "", denial.Errorf(denial.Conflict, "a quote is good for one order; ask for new ones")
		}
	}
	var room []vault.Record
	if len(all) >= mostOrders {
		i := slices.IndexFunc(all, func(r record) bool { return !r.isPending() && (!r.IsOver() || r.Mandate == nil) })
		if i < 0 {
			return "", denial.Errorf(denial.Conflict, "%d orders are pending; cancel some", mostOrders)
		}
		room = []vault.Record{{Kind: kindOrder, ID: all[i].ID}}
		s.turns.Delete(all[i].ID)
	}
	order := record{
		Order: Order{
			ID: "o-" + strings.ToLower(rand.Text()[:10]), State: market.Approved, At: s.Now(),
			Provider: bid.Provider, ProviderID: bid.ProviderID, Agent: by.Agent, Basket: bid.Basket,
		},
		Asker: by.name(), Key: key, Bid: bid.ID, Round: r.id, URL: bid.answer.from.URL, Secret: rand.Text(), Quote: bid.answer.quote.Doc.Canonical(),
	}
	order.Delivery = bid.answer.quote.Terms.Delivery // which an agent's bid lacks
	if by.Agent != "" {
		order.Mandate = by.Mandate.Canonical()
		if slices.ContainsFunc(all, func(old record) bool { return old.brings(order.Items, order.At) }) {
			order.State, order.Problem = market.AwaitingApproval, "another order is already bringing some of this"
			s.Waits(ctx, order.ID, true)
		}
	}
	return order.ID, s.put(ctx, kindOrder, order.ID, order, room...)
}

func (s *Service) chosen(ctx context.Context, by Asker, wish Wish) (*round, *Bid, error) {
	r := s.roundOf(by)
	if r == nil {
		return nil, nil, ErrNoQuotes
	}
	c, errQuotes := s.compare(r, by)
	settings, errSettings := s.Settings()
	if err := cmp.Or(errQuotes, errSettings); err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(c.Bids, func(b Bid) bool { return b.ID == wish.Bid })
	switch {
	case i < 0:
		return nil, nil, denial.Errorf(denial.Conflict, "that is not one of the quotes as they now are; it may have expired, so ask for new ones")
	case !c.Bids[i].Orderable && by.Agent != "":
		return nil, nil, errNotNow
	case !c.Bids[i].Orderable:
		return nil, nil, denial.Errorf(denial.Conflict, "that quote has nothing to take, or less than the provider's minimum")
	case c.Bids[i].NeedsAccepting() && !wish.AcceptDoubts:
		return nil, nil, denial.Errorf(denial.Conflict, "that quote has items in doubt, or is over the home's cap on an order; look at it, and accept that if you mean to")
	case settings.Address == nil:
		return nil, nil, denial.Errorf(denial.Conflict, "the home has no delivery address yet; an adult gives it with cookwala market address")
	}
	return r, &c.Bids[i], s.permits(ctx, by, c.Bids[i].ProviderID, c.Bids[i].Total)
}

// Orders lists the latest first. An agent gets its own.
func (s *Service) Orders(by Asker) ([]Order, error) {
	all, err := vault.Decode[record](s.Vault, kindOrder)
	orders := []Order{}
	for _, r := range slices.Backward(all) {
		if by.Agent == "" || by.Agent == r.Agent {
			orders = append(orders, *r.shownTo(by))
		}
	}
	return orders, err
}

// Approve is an adult's yes to an order that its mandate wants confirmed.
func (s *Service) Approve(ctx context.Context, by Asker, id string) (*Order, error) {
	return s.move(ctx, by, id, func(r *record) error {
		switch {
		case by.Agent != "":
			return denial.Errorf(denial.Forbidden, "only a person can approve an order")
		case r.IsOver():
			return denial.Errorf(denial.Conflict, "the order is %s", r.State)
		case r.State == market.AwaitingApproval:
			r.State, r.ConfirmedBy = market.Approved, by.ID
		}
		return nil
	})
}

// Cancel asks the provider to end an order. The state says whether it has. An agent
// can do so only while the mandate that it ordered by holds.
func (s *Service) Cancel(ctx context.Context, by Asker, id string) (*Order, error) {
	return s.move(ctx, by, id, func(r *record) error {
		if by.Agent != "" && r.IsOpen() && !r.Cancelling {
			if _, decision, err := s.standing(ctx, r); err != nil {
				return err
			} else if !decision.Allowed {
				return denial.Errorf(denial.Forbidden, "the order's mandate no longer holds, so only an adult can cancel it; %v: %s", decision.Reasons, decision.Explain())
			}
		}
		r.Cancelling = r.IsOpen()
		return nil
	})
}

// Abandon is an adult's word that an order whose provider does not answer is over.
func (s *Service) Abandon(ctx context.Context, by Asker, id string) (*Order, error) {
	return s.move(ctx, by, id, func(r *record) error {
		if by.Agent != "" || !r.Cancelling && !r.IsOver() {
			return denial.Errorf(denial.Conflict, "only a person can abandon an order, and only one whose cancellation is unanswered")
		} else if r.Cancelling {
			r.end(market.Canceled, "it was abandoned with no word from the provider")
		}
		return nil
	})
}

// Check asks the provider where an order has got to.
func (s *Service) Check(ctx context.Context, by Asker, id string) (*Order, error) {
	return s.move(ctx, by, id, func(r *record) error {
		if r.State == market.Placed && !r.Cancelling {
			ctx, cancel := context.WithTimeout(ctx, Patience)
			defer cancel()
			r.heed(s.Client.Look(ctx, r.URL, r.Secret))
		}
		return nil
	})
}

var errNoOrder = denial.Errorf(denial.NotFound, "there is no such order")

// move makes a change to an order, if there is one, and then takes it as far as it will go.
func (s *Service) move(ctx context.Context, by Asker, id string, change func(*record) error) (*Order, error) {
	if _, err := s.find(by, id); err != nil {
		return nil, err
	}
	turn, _ := s.turns.LoadOrStore(id, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	r, err := s.find(by, id)
	if err == nil && change != nil {
		if err = change(r); err == nil {
			err = s.save(ctx, r)
		}
	}
	if err == nil {
		err = s.advance(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	return r.shownTo(by), nil
}

func (s *Service) find(by Asker, id string) (*record, error) {
	all, err := vault.Decode[record](s.Vault, kindOrder)
	if i := slices.IndexFunc(all, func(r record) bool { return r.ID == id && (by.Agent == "" || by.Agent == r.Agent) }); i >= 0 {
		return &all[i], nil
	}
	return nil, cmp.Or(err, errNoOrder)
}

// save does not bring back an order that has been erased meanwhile.
func (s *Service) save(ctx context.Context, r *record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, err := json.Marshal(r, json.Deterministic(true))
	if err != nil {
		return err
	}
	for _, old := range s.Vault.Records(kindOrder) {
		if old.ID == r.ID && bytes.Equal(old.Data, data) {
			return nil
		} else if old.ID == r.ID {
			// The alert is first, so that no crash leaves an order waiting that nobody has heard of.
			var was Order
			if waits := r.State == market.AwaitingApproval; json.Unmarshal(old.Data, &was) != nil || waits != (was.State == market.AwaitingApproval) {
				s.Waits(ctx, r.ID, waits)
			}
			return s.Vault.Apply(context.WithoutCancel(ctx), vault.Record{Kind: kindOrder, ID: r.ID, Data: data})
		}
	}
	return errNoOrder
}
