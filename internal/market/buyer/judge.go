package buyer

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/trust"
)

// judge applies all the home's rules as they are now, those that it holds back too.
func (s *Service) judge(strict bool) (*market.Buyer, error) {
	return s.judgeBy(s.Rules(), s.Home.Known().Facts, strict)
}

// StrictJudge takes nothing that is in doubt, under rules that have some facts besides the home's.
func (s *Service) StrictJudge(rules *house.Rules, besides []*facet.Fact) (*market.Buyer, error) {
	return s.judgeBy(rules, slices.Concat(s.Home.Known().Facts, besides), true)
}

func (s *Service) judgeBy(rules *house.Rules, facts []*facet.Fact, strict bool) (*market.Buyer, error) {
	keys, err := s.Keys()
	b := &market.Buyer{Verifier: market.Verifier{Keys: keys.For(trust.ForCertifications), Now: s.Now()}, Strict: strict}
	if blocked := rules.Blocked(); blocked != 0 {
		b.Blocked = strings.Split(blocked.String(), ", ")
	}
	for _, v := range facet.Saying[facet.Allergies](facts) {
		b.Blocked = append(b.Blocked, v.OtherFoods...)
	}
	b.Rules = func(l market.Listing) market.Why {
		names := append(slices.Sorted(maps.Values(l.Offer.Title)), market.FoodWords(l.Offer.IngredientID))
		for i, name := range names {
			names[i] = document.Clip(name, 200)
		}
		switch objection, doubt := rules.Product(names, l.Offer.Allergens, l.Verified); {
		case objection != nil && objection.Kind == house.Allergy:
			return market.HasAllergen
		case objection != nil:
			return market.AgainstRule
		case doubt != nil && doubt.Kind == house.Slaughter:
			return market.Uncertified
		case doubt != nil:
			return market.Unsure
		}
		return ""
	}
	return b, err
}

// overCap is also true of a total that cannot be compared with the home's cap on an order.
func (s *Service) overCap(total document.Money) bool {
	for f, v := range facet.Saying[facet.Payment](s.Home.Known().Facts) {
		most, errCap := market.Amount(&v.PerOrderCap, total.Currency)
		sum, errSum := market.Amount(&total, total.Currency)
		if f.Holds(s.Now()) && (errCap != nil || errSum != nil || sum.GreaterThan(most)) {
			return true
		}
	}
	return false
}

// Found is the result of a search.
type Found struct {
	Offers []Match `json:"offers"`
	// More counts the matches that are left out.
	More     int       `json:"more,omitzero"`
	Failures []Failure `json:"failures,omitzero"`
}

// A Match is an offer, and what the home has against it.
type Match struct {
	market.Listing
	Provider string     `json:"provider"`
	Against  market.Why `json:"against,omitzero"`
}

// A Failure is a provider that gave nothing of use. An agent is not told the Problem.
type Failure struct {
	Provider string `json:"provider"`
	Problem  string `json:"problem,omitzero"`
}

func problemOf(err error) string { return document.Printable(document.Clip(err.Error(), 500)) }

const mostMatches = 100

// Search reads every provider's whole feed, so that none learns what is looked for.
func (s *Service) Search(ctx context.Context, words string) (*Found, error) {
	if len(words) > 200 {
		return nil, denial.Errorf(denial.Invalid, "a search may have 200 bytes")
	}
	settings, err := s.providers()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var readers sync.WaitGroup
	feeds, errs := make([]*market.OfferFeed, len(settings.Providers)), make([]error, len(settings.Providers))
	for i := range settings.Providers {
		readers.Go(func() { feeds[i], errs[i] = s.Client.Feed(ctx, &settings.Providers[i]) })
	}
	readers.Wait()
	found, names := &Found{}, map[string]string{}
	for i, c := range settings.Providers {
		if names[c.ID()] = c.Name; errs[i] != nil {
			found.Failures = append(found.Failures, Failure{c.Name, problemOf(errs[i])})
		}
	}
	judge, err := s.judge(false)
	if err != nil {
		return nil, err
	}
	listings := judge.Search(slices.DeleteFunc(feeds, func(f *market.OfferFeed) bool { return f == nil }), market.Query{Words: words, Area: settings.area()})
	found.More = max(0, len(listings)-mostMatches)
	for _, l := range listings[:len(listings)-found.More] {
		found.Offers = append(found.Offers, Match{l, names[l.Offer.Provider], judge.Judge(l)})
	}
	return found, nil
}

// area is all that a provider is told of where the home is, until it has an order.
func (s Settings) area() *market.Area {
	if s.Address == nil {
		return nil
	}
	return market.CoarseArea(s.Address.Country, s.Address.PostalCode)
}
