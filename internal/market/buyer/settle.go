package buyer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/trust"
)

// Settle takes up every order that a crash or a silent provider has left halfway.
// With check, it also asks after those that are placed, which a provider may have cancelled.
func (s *Service) Settle(ctx context.Context, check bool) error {
	s.mu.Lock()
	s.dropOldRounds()
	s.mu.Unlock()
	all, failures := vault.Decode[record](s.Vault, kindOrder)
	for _, r := range all {
		var err error
		if r.isPending() || r.Cancelling || r.awaitsStocking() || r.IsOver() && r.Mandate != nil {
			_, err = s.move(ctx, Asker{}, r.ID, nil)
		} else if check && r.State == market.Placed && s.Now().Sub(r.Delivery.To) < 48*time.Hour {
			_, err = s.Check(ctx, Asker{}, r.ID)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// advance saves after each step. A charge is given back only once the order is on
// record as over, and one that may have been sent is over only on its provider's word.
func (s *Service) advance(ctx context.Context, r *record) error {
	for _, step := range []func(context.Context, *record) error{s.prepare, s.place, s.cancel, s.refund, s.stock} {
		if err := step(ctx, r); err != nil {
			return err
		}
		if err := s.save(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) end(state market.State, problem string) {
	r.State, r.Problem, r.Cancelling, r.Quote, r.Sent = state, problem, false, nil, nil
}

func (r *record) chargeKey() string { return "market " + r.Secret }

// prepare does all that comes before the provider hears of an order.
func (s *Service) prepare(ctx context.Context, r *record) error {
	if !r.isPending() {
		return nil
	}
	settings, errSettings := s.Settings()
	judge, errJudge := s.judge(false)
	if err := errors.Join(errSettings, errJudge); err != nil {
		return err
	}
	ruledOut := slices.ContainsFunc(r.Items, func(item market.Item) bool { why := judge.Judge(item.Listing); return why != "" && why != item.Doubt })
	switch {
	case r.Sent != nil:
		return s.reconsider(ctx, r, ruledOut)
	case r.Cancelling:
		r.end(market.Canceled, "")
	case s.Now().After(r.ValidUntil):
		r.end(market.Failed, market.ErrExpired.Error())
	case settings.Address == nil || !slices.ContainsFunc(settings.Providers, func(c remote.Contact) bool { return c.ID() == r.ProviderID && c.URL == r.URL }):
		r.end(market.Failed, "its provider is no longer one of the home's")
	case ruledOut:
		r.end(market.Failed, "the home's rules have changed since the quote")
	case r.State == market.Approved && r.Agent != "":
		if err := s.charge(ctx, r); err != nil {
			return err
		}
	}
	if r.State != market.Approved {
		return nil
	}
	return s.compose(ctx, r, settings.Address)
}

// reconsider cancels an unanswered order that would not be allowed now, in place of sending it again.
func (s *Service) reconsider(ctx context.Context, r *record, ruledOut bool) error {
	if r.Cancelling = r.Cancelling || ruledOut; r.Cancelling || r.Agent == "" {
		return nil
	}
	_, decision, err := s.standing(ctx, r)
	r.Cancelling = err == nil && !decision.Allowed
	return err
}

// standing asks whether an order's mandate still holds, whatever has been spent under it.
func (s *Service) standing(ctx context.Context, r *record) (doc *document.Document, decision trust.Decision, err error) {
	if doc, err = document.Parse("mandate", r.Mandate); err == nil {
		decision, err = s.Mandates.Check(ctx, doc, payment(r.Agent, r.ProviderID, document.Money{Amount: "0"}))
	}
	return doc, decision, err
}

func (s *Service) charge(ctx context.Context, r *record) error {
	// A charge from before a crash would be repeated even if the mandate has ended since.
	doc, decision, err := s.standing(ctx, r)
	receipt := mandate.Receipt{Decision: decision}
	if err == nil && decision.Allowed {
		receipt, err = s.Mandates.Charge(ctx, doc, mandate.Order{Ask: payment(r.Agent, r.ProviderID, r.Total), Key: r.chargeKey(), ConfirmedBy: r.ConfirmedBy})
	}
	switch {
	case err != nil:
		return err
	case !receipt.Allowed:
		r.end(market.Failed, receipt.Explain())
	case !receipt.Charged:
		r.State = market.AwaitingApproval
	}
	return nil
}

// compose is the one place where the address goes into anything that is sent.
func (s *Service) compose(ctx context.Context, r *record, to *market.Address) error {
	errand := household.Errand{Address: true}
	for _, item := range r.Items {
		errand.Foods = append(errand.Foods, market.FoodWords(item.Offer.IngredientID))
	}
	t, err := s.release(ctx, r.Provider, "order "+r.ID, errand, facet.AccessPoint, facet.DeliveryWindow, facet.PackagingPreference)
	if errors.As(err, new(*household.Unaccepted)) || errors.Is(err, household.ErrBudget) || errors.Is(err, household.ErrConflict) {
		r.end(market.Failed, err.Error())
		return nil
	} else if err != nil {
		return err
	}
	// Whether an agent or a person has ordered is no business of the provider's.
	doc, err := document.Of("order", market.NewOrder(r.Secret, r.Items, market.Purchase{
		Quote: r.Quote, Total: r.Total, DeliverTo: *to, Point: t.Point, ReceivedBy: t.ReceivedBy, Packaging: t.Packaging,
	}, market.Approval{Mode: "approved"}))
	if err == nil {
		r.Sent, r.Quote = doc.Canonical(), nil
	}
	return err
}

// place takes no refusal for final, since an earlier attempt may have got through
// or still be on its way. It has the order cancelled, which settles both.
func (s *Service) place(ctx context.Context, r *record) error {
	if r.State != market.Approved || r.Cancelling {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	receipt, err := s.Client.Place(ctx, r.URL, r.Secret, r.Sent)
	r.heed(receipt, err)
	if reason, refused := remote.Refusal(err); refused {
		r.Refused, r.Cancelling, r.Problem = true, true, reason
	}
	return nil
}

func (s *Service) cancel(ctx context.Context, r *record) error {
	if !r.Cancelling {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	if r.heed(s.Client.Cancel(ctx, r.URL, r.Secret)); !r.Cancelling && !r.IsOver() && !r.Refused {
		r.Problem = "it is too late to cancel"
	}
	return nil
}

func (r *record) heed(receipt *market.Receipt, err error) {
	switch {
	case err != nil && r.Refused: // the refusal says more
	case err != nil:
		r.Problem = strings.ReplaceAll(problemOf(err), r.Secret, "…")
	case r.Refused && receipt.State == market.Canceled:
		r.end(market.Failed, r.Problem)
	default:
		r.end(receipt.State, "")
		r.Reference = cmp.Or(receipt.Reference, r.Reference)
	}
}

func (s *Service) refund(ctx context.Context, r *record) error {
	if !r.IsOver() || r.Mandate == nil {
		return nil
	}
	r.Mandate = nil
	return s.Mandates.Refund(ctx, r.Agent, r.chargeKey())
}
