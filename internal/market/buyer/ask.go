package buyer

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// A round is one asking of the providers. It never changes.
type round struct {
	id, asker string
	at        time.Time
	wants     []Want
	notAsked  []document.LangMap
	answers   []answer
}

type answer struct {
	from  remote.Contact
	quote *market.Checked
	err   error
}

// A Want is a line of the shopping list, as providers are asked for it.
type Want struct {
	IngredientID string           `json:"ingredientId"`
	Names        document.LangMap `json:"names"`
	Qty          *recipe.Quantity `json:"qty,omitzero"`
}

// roundLife is the longest that a quote is acted on, whatever it says.
const roundLife = time.Hour

var errNotNow = denial.Errorf(denial.Conflict, "the household cannot do this now; an adult can find out why")

// Ask gets quotes for the shopping list from every provider at once. An agent
// gets them from those that its mandate allows.
func (s *Service) Ask(ctx context.Context, by Asker) (*Comparison, error) {
	s.mu.Lock()
	erasures := s.erasures
	s.mu.Unlock()
	settings, err := s.providers()
	if err != nil {
		return nil, err
	}
	r := &round{id: rand.Text(), asker: by.name(), at: s.Now()}
	var refusal error
	for _, c := range settings.Providers {
		if err := s.permits(ctx, by, c.ID(), document.Money{Amount: "0"}); err != nil {
			refusal = err
		} else {
			r.answers = append(r.answers, answer{from: c})
		}
	}
	if r.answers == nil {
		return nil, refusal
	}
	if err := r.want(ctx, s.Shopping); err != nil {
		return nil, err
	}
	requests := make([]*document.Document, len(r.answers))
	for i := range r.answers {
		requests[i], err = s.request(ctx, r, &r.answers[i].from, settings.area())
		if errors.As(err, new(*household.Unaccepted)) && by.Agent != "" {
			return nil, errNotNow
		} else if err != nil {
			return nil, err
		}
	}

	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var callers sync.WaitGroup
	for i := range r.answers {
		a := &r.answers[i]
		callers.Go(func() { a.quote, a.err = s.Client.Quote(ctx, &a.from, requests[i], s.Now) })
	}
	callers.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.erasures != erasures {
		return nil, errNotNow
	}
	s.rounds = append(slices.DeleteFunc(s.rounds, func(old *round) bool { return old.asker == r.asker }), r)
	return s.compare(r, by)
}

// permits lets an adult do anything, and an agent what its mandate allows, if only once it is confirmed.
func (s *Service) permits(ctx context.Context, by Asker, provider string, total document.Money) error {
	if by.Agent == "" {
		return nil
	} else if by.Mandate == nil {
		return denial.Errorf(denial.Forbidden, `an agent needs a signed mandate for this, as the member "mandate"`)
	}
	decision, err := s.Mandates.Check(ctx, by.Mandate, payment(by.Agent, provider, total))
	if err == nil && !decision.Allowed {
		return denial.Errorf(denial.Forbidden, "%v: %s", decision.Reasons, decision.Explain())
	}
	return err
}

func payment(agent, provider string, total document.Money) mandate.Ask {
	return mandate.Ask{Agent: agent, Action: string(trust.ScopeOrderGroceries), Amount: total.Amount, Currency: total.Currency, Provider: provider}
}

// want asks only for foods in our own table, by its names. Any other id was made of someone's own words.
func (r *round) want(ctx context.Context, shopping func(context.Context) (*week.List, error)) error {
	list, err := shopping(ctx)
	if err != nil {
		return err
	}
	for _, l := range list.Lines {
		if english, known := ingredient.English(market.FoodWords(l.IngredientID)); known && len(r.wants) < market.MostLines {
			r.wants = append(r.wants, Want{pantry.NewItem(english, recipe.Quantity{}).IngredientID, l.Names, l.Qty})
		} else {
			r.notAsked = append(r.notAsked, l.Names)
		}
	}
	if r.wants == nil {
		return denial.Errorf(denial.Conflict, "the shopping list has nothing to ask for; plan the week first")
	}
	// The list's own order would tell which day each is for.
	slices.SortStableFunc(r.wants, func(a, b Want) int { return strings.Compare(a.IngredientID, b.IngredientID) })
	return nil
}

// told has the members of the constraints that a grocer gets. Its budget_cap is
// never among them: a seller who knew it could price up to it.
type told struct {
	Allergens  []string  `json:"allergens"`
	From       time.Time `json:"from"`
	To         time.Time `json:"to"`
	Point      string    `json:"point"`
	ReceivedBy string    `json:"receivedBy"`
	Packaging  []string  `json:"prefer"`
}

// release puts on record what is about to be sent.
func (s *Service) release(ctx context.Context, to, purpose string, errand household.Errand, types ...facet.ConstraintType) (t told, _ error) {
	constraints, err := s.Home.ReleaseFor(ctx, household.Outsider{Role: facet.Grocer, Recipient: to, Purpose: purpose}, errand, types...)
	for _, c := range constraints {
		err = errors.Join(err, json.Unmarshal(c.Value, &t))
	}
	return t, err
}

// request has an id of its own for each provider.
func (s *Service) request(ctx context.Context, r *round, to *remote.Contact, area *market.Area) (*document.Document, error) {
	var errand household.Errand
	if area != nil {
		errand.Area = strings.Join(slices.Concat(area.Countries, area.PostalCodes), " ")
	}
	for _, w := range r.wants {
		errand.Foods = append(errand.Foods, market.FoodWords(w.IngredientID))
	}
	t, err := s.release(ctx, to.Name, "a quote", errand, facet.AllergenBlock, facet.DeliveryWindow)
	if err != nil {
		return nil, err
	}
	need := market.Need{Area: area}
	if !t.To.IsZero() {
		need.Within(market.Window{From: t.From, To: t.To})
	}
	for _, w := range r.wants {
		line := market.NeedLine{IngredientID: w.IngredientID, Qty: w.Qty}
		line.Exclude(t.Allergens)
		need.Lines = append(need.Lines, line)
	}
	return document.Of("the request", market.QuoteRequest{Cookwala: market.Version, ID: rand.Text(), Need: need})
}
