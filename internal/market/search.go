package market

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

// A Query finds offers. What it leaves out matches all.
type Query struct {
	// Words are a food's name, or are in the title.
	Words                                     string
	Type, IngredientID, RecipeID, DeviceClass string
	Area                                      *Area
	// Credential has to be verified.
	Credential string
	// Currency is needed for MaxPrice, which is that of a pack.
	Currency string
	MaxPrice *decimal.Decimal
}

// Search returns the matches, by currency and then the cheapest pack first.
func (v Verifier) Search(feeds []*OfferFeed, q Query) []Listing {
	type match struct {
		Listing
		price    decimal.Decimal
		currency string
	}
	var matches []match
	describes := q.describer()
	for _, feed := range feeds {
		credentials := v.Mark(feed.Provider.Credentials, feed.Provider.ID, nil)
		for i := range feed.Offers {
			o := &feed.Offers[i]
			if !describes(o) || !cmp.Or(o.Area, feed.Provider.Area).Meets(q.Area) {
				continue
			}
			price, currency, priced := o.PackPrice()
			if q.Currency != "" && currency != q.Currency || q.MaxPrice != nil && (!priced || price.GreaterThan(*q.MaxPrice)) {
				continue
			}
			if l := v.List(*o, credentials); q.Credential == "" || slices.Contains(l.Verified, Scheme(q.Credential)) {
				matches = append(matches, match{l, price, cmp.Or(currency, "unknown")}) // after every code
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(strings.Compare(a.currency, b.currency), a.price.Cmp(b.price), strings.Compare(a.Offer.Provider, b.Offer.Provider), strings.Compare(a.Offer.ID, b.Offer.ID))
	})
	found := make([]Listing, len(matches))
	for i, m := range matches {
		found[i] = m.Listing
	}
	return found
}

func (q Query) describer() func(*Offer) bool {
	keyOf, stems := foodKeys(), spelling.Stems(q.Words)
	named, isFood := ingredient.English(q.Words)
	return func(o *Offer) bool {
		return (q.Type == "" || o.Type == q.Type) && (q.IngredientID == "" || keyOf(o.IngredientID) == keyOf(q.IngredientID)) &&
			(q.RecipeID == "" || slices.Contains(o.RecipeIDs, q.RecipeID)) && (q.DeviceClass == "" || slices.Contains(o.DeviceClasses, q.DeviceClass)) &&
			(q.Words == "" || isFood && keyOf(o.IngredientID) == named || hasStems(o.Title, stems))
	}
}

// foodKeys remembers, since many offers are of one food.
func foodKeys() func(id string) string {
	keys := map[string]string{}
	return func(id string) string {
		key, known := keys[id]
		if !known {
			key = foodKey(id)
			keys[id] = key
		}
		return key
	}
}

func hasStems(title document.LangMap, stems []string) bool {
	for _, text := range title {
		has := spelling.Stems(text)
		if len(stems) > 0 && !slices.ContainsFunc(stems, func(stem string) bool { return !slices.Contains(has, stem) }) {
			return true
		}
	}
	return false
}

// Providers returns those in a role and a country that hold a verified credential,
// each if it is given. Their credentials are marked.
func (v Verifier) Providers(feeds []*OfferFeed, role, country, credential string) []Provider {
	found := []Provider{}
	for _, feed := range feeds {
		p := feed.Provider
		p.Credentials = v.Mark(p.Credentials, p.ID, nil)
		if (role == "" || slices.Contains(p.Roles, role)) && p.Area.Meets(AreaOf(country, "")) && (credential == "" || vouches(p.Credentials, credential)) {
			found = append(found, p)
		}
	}
	return found
}

// A Referral is where to ask for a quote.
type Referral struct {
	Provider string `json:"provider"`
	Quotes   string `json:"quotes"`
}

// Refer lists the providers that have something of what a request needs, in its area.
func (v Verifier) Refer(feeds []*OfferFeed, need *Need) []Referral {
	found := []Referral{}
	for _, feed := range feeds {
		p, has := &feed.Provider, len(need.Lines) == 0 && slices.ContainsFunc(feed.Offers, func(o Offer) bool { return need.takes(&o) })
		credentials := v.Mark(p.Credentials, p.ID, nil)
		for _, offers := range candidates(feed.Offers, need) {
			has = has || slices.ContainsFunc(offers, func(o *Offer) bool { return need.isVouchedFor(v.List(*o, credentials).Verified) })
		}
		if has && p.Area.Meets(need.Area) && p.Endpoints != nil && p.Endpoints.Quotes != "" {
			found = append(found, Referral{p.ID, p.Endpoints.Quotes})
		}
	}
	return found
}
