package conformance

import (
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/market"
)

// screenMarket drops the $kind that names a market document in a file, and is no part of it.
func screenMarket(c *checker) bool {
	if members, ok := c.tree.(map[string]any); ok {
		delete(members, "$kind")
	}
	return true
}

func checkProvider(c *checker, p *market.Provider) { c.checkCredentials(nil, p.Credentials) }

func (c *checker) checkCredentials(holder path, credentials []market.Credential) {
	for i, credential := range credentials {
		here := holder.item("credentials", i)
		if credential.Verified != nil && *credential.Verified {
			c.warnf(here.to("verified"), "readers discard this, and check the credential for themselves")
		}
		if credential.ValidUntil != "" && credential.ValidUntil < credential.ValidFrom {
			c.errorf(here.to("validUntil"), "this is before validFrom, %s", credential.ValidFrom)
		}
	}
}

func checkMarketOffer(c *checker, o *market.Offer) { c.checkOfferForSale(nil, o) }

func (c *checker) checkOfferForSale(here path, o *market.Offer) {
	c.checkCredentials(here, o.Credentials)
	if o.Pricing != nil && o.Pricing.Price != nil {
		if _, err := market.Amount(o.Pricing.Price, o.Pricing.Price.Currency); err != nil {
			c.errorf(here.to("pricing", "price", "amount"), "%v", err)
		}
	}
	if o.Allergens == nil && o.IngredientID != "" {
		c.warnf(here, "its allergens are unknown, so it is not sold to a kitchen with an allergy").advise("list them, or write [] for none")
	}
}

func checkFeed(c *checker, feed *market.OfferFeed) {
	c.checkCredentials(at("provider"), feed.Provider.Credentials)
	seen := map[string]bool{}
	for i := range feed.Offers {
		o, here := &feed.Offers[i], at().item("offers", i)
		if o.Provider != feed.Provider.ID && feed.Provider.ID != "" {
			c.errorf(here.to("provider"), "the feed is that of %.100q, and may have only its offers", feed.Provider.ID)
		}
		if seen[o.ID] {
			c.errorf(here.to("id"), "offer %.80q comes twice", o.ID)
		}
		seen[o.ID] = true
		c.checkOfferForSale(here, o)
	}
}

func checkQuoteRequest(c *checker, r *market.QuoteRequest) {
	if area := r.Need.Area; area != nil && area.Center != nil {
		c.errorf(at("need", "area", "center"), "a request must not say where a home is").advise("give the country and the beginning of the postal code")
	}
	for i := range r.Need.Lines {
		line, here := &r.Need.Lines[i], at("need").item("lines", i).to("constraints")
		if _, readable := line.Excluded(); !readable {
			c.errorf(here.to("excludeAllergens"), "this is not a list of names")
		}
		for _, name := range []string{"name", "address", "street", "phone", "email", "lat", "lon"} {
			if schema.At(c.tree, here.to(name)) != nil {
				c.errorf(here.to(name), "a request must not say who is asking, or where").advise("give delivery details only with an order")
			}
		}
	}
}

func checkQuote(c *checker, q *market.Quote) {
	if q.Signature == nil {
		c.warnf(nil, "no kitchen acts on a quote that is not signed")
	}
	// Without our terms, nothing says what a line's price is for or what else is in the total.
	if _, ours := q.Terms(); ours {
		if err := q.AddsUp(); err != nil {
			c.errorf(at("total"), "%v", err)
		}
	}
}
