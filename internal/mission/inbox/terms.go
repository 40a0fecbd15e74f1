package inbox

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// terms are those of a mandate that has been found valid.
type terms struct {
	trust.AgentMandate
	doc *document.Document
}

func (r *record) terms() (*terms, error) {
	doc, err := document.Parse("mandate", r.Mandate)
	if err != nil {
		return nil, err
	}
	t := &terms{doc: doc}
	return t, doc.Decode(&t.AgentMandate)
}

// admits reports whether a Mission may ask a provider. The list holds for every role,
// since any may charge a fee. What an order cannot do without is covered by
// order_groceries; to tell anyone else about the home takes share_data.
func (t *terms) admits(p holder.Provider) bool {
	return (len(t.AllowedProviders) == 0 || slices.Contains(t.AllowedProviders, p.ID())) &&
		(p.Role == wire.Grocer || p.Role == wire.Courier || slices.Contains(t.Scopes, trust.ScopeShareData))
}

// payment names no provider, since the Mission chooses among those that [terms.admits].
func payment(agent, amount, currency string) mandate.Ask {
	return mandate.Ask{Agent: agent, Action: string(trust.ScopeOrderGroceries), Amount: amount, Currency: currency, AmongListed: true}
}

// checkScopes asks for the same in every home, so that a refusal says nothing of this one.
func (s *Service) checkScopes(ctx context.Context, doc *document.Document, agent string, untilMeal time.Duration) (trust.Decision, error) {
	for _, ask := range []mandate.Ask{
		{Agent: agent, Action: string(trust.ScopePlanMeals)},
		{Agent: agent, Action: string(trust.ScopeStartCooking), After: untilMeal},
		payment(agent, "0", ""),
	} {
		if decision, err := s.Mandates.Check(ctx, doc, ask); err != nil || !decision.Allowed {
			return decision, err
		}
	}
	return trust.Decision{Allowed: true}, nil
}

// check says whether a request's mandate allows its Mission, with so much still to pay.
func (s *Service) check(ctx context.Context, r *record, t *terms, amount string) (trust.Decision, error) {
	d := r.Details
	decision, err := s.checkScopes(ctx, t.doc, d.Agent, d.Wish.ServeAt.Sub(s.Now()))
	if err == nil && decision.Allowed {
		decision, err = s.Mandates.Check(ctx, t.doc, payment(d.Agent, amount, d.Wish.Budget.Currency))
	}
	if err != nil || !decision.Allowed {
		return decision, err
	}
	grocers, err := s.Missions.Providers()
	grocers = slices.DeleteFunc(grocers, func(p holder.Provider) bool { return p.Role != wire.Grocer })
	if len(grocers) > 0 && !slices.ContainsFunc(grocers, t.admits) {
		return trust.Deny(trust.ProviderNotAllowed), err
	}
	return decision, err
}

func forbidden(decision trust.Decision, err error) error {
	if err != nil || decision.Allowed {
		return err
	}
	var remedy string
	switch {
	case slices.Contains(decision.Reasons, trust.ScopeMissing):
		remedy = "; a Mission takes plan_meals, order_groceries and start_cooking"
	case slices.Contains(decision.Reasons, trust.MandateExpired):
		remedy = "; it has to hold until the meal"
	}
	return denial.Errorf(denial.Forbidden, "%v: %s%s", decision.Reasons, decision.Explain(), remedy)
}
