package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/trust"
)

func (s *Server) shopRoutes() []route {
	own := s.Node.Shop
	if own == nil {
		return nil
	}
	return []route{{
		method: "GET", path: "/.well-known/cookwala.json", name: "discoverProvider", summary: "Find the provider's document, its feed and its keys.",
		gives: layout.Discovery{}, media: plainJSON, serve: func(w http.ResponseWriter, _ *call) error {
			p := own.Provider()
			offers, err := json.Marshal(p.Endpoints.Offers)
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, plainJSON, layout.Discovery{
				Cookwala: document.CoreVersion, Name: p.Name, Operator: p.ID, Contact: p.Contact, Versions: []string{"v1"}, Roles: []string{"provider", "marketplace"},
				Keys: trust.Keyring{s.Node.Signer.Record()}, Provider: p.URL + shop.ProviderPath, Terms: "Prices include tax. No payment is taken here.",
				Endpoints: layout.Endpoints{OpenAPI: p.URL + "/v1/openapi.json", Extensions: document.Extensions{"x-offers": offers}},
			})
		},
	}, {
		method: "GET", path: shop.ProviderPath, name: "getProvider", summary: "Read who the provider is, and where it delivers.",
		gives: market.Provider{}, serve: func(w http.ResponseWriter, _ *call) error {
			return reply(w, http.StatusOK, cookwalaJSON, own.Provider())
		},
	}, {
		method: "GET", path: remote.FeedPath, name: "getOfferFeed", summary: "Read a signed page of offers.",
		params: []param{{in: "query", name: "after", meaning: "The id of the last offer on the page before."}},
		gives:  market.OfferFeed{}, serve: func(w http.ResponseWriter, c *call) error {
			page, err := own.Feed(c.Context(), c.URL.Query().Get("after"))
			if err != nil {
				return err
			}
			return send(w, http.StatusOK, cookwalaJSON, page.Canonical())
		},
	}, {
		method: "POST", path: remote.QuotesPath, name: "getQuote", summary: "Get a signed quote. Nothing is kept or held.",
		takes: market.QuoteRequest{}, gives: market.Quote{}, serve: func(w http.ResponseWriter, c *call) error {
			doc, err := c.document(largeBody)
			if err == nil {
				doc, err = own.Quote(c.Context(), doc)
			}
			if err != nil {
				return err
			}
			return send(w, http.StatusOK, cookwalaJSON, doc.Canonical())
		},
	}, {
		method: "POST", path: remote.OrdersPath, name: "placeOrder", summary: "Take up a quote. The order's id makes this safe to repeat.",
		takes: market.OrderIntent{}, gives: market.Receipt{}, serve: func(w http.ResponseWriter, c *call) error {
			doc, err := c.document(market.LargestDocument + largeBody)
			if err != nil {
				return err
			}
			receipt, err := own.Place(c.Context(), doc)
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, cookwalaJSON, receipt)
		},
	}, {
		method: "GET", path: remote.OrdersPath + "/{id}", name: "getOrder", summary: "Read where an order has got to.",
		gives: market.Receipt{}, serve: receiptOf(own.Look),
	}, {
		method: "POST", path: remote.OrdersPath + "/{id}/cancel", name: "cancelOrder", summary: "Cancel an order before its delivery begins, or bar one that has not come.",
		gives: market.Receipt{}, serve: receiptOf(own.Cancel),
	}, {
		method: "GET", path: "/v1/market/providers", name: "listProviders", summary: "List this provider and those that it indexes.",
		params: filters("role", "country", "credential"), gives: []market.Provider{},
		serve: s.fromIndex(func(c *call, feeds []*market.OfferFeed, v market.Verifier) (any, error) {
			q := c.URL.Query()
			return v.Providers(feeds, q.Get("role"), q.Get("country"), q.Get("credential")), nil
		}),
	}, {
		method: "GET", path: "/v1/market/offers", name: "searchOffers", summary: "Find offers, the cheapest pack first. Paid placement is marked, and changes no rank.",
		params: append(filters("q", "type", "ingredientId", "recipeId", "deviceClass", "country", "postalCode", "credential", "maxPrice", "currency"),
			param{in: "query", name: "limit", meaning: "How many to give: 200, or up to 1000."}, param{in: "query", name: "offset", meaning: "How many to pass over."}),
		gives: []market.Offer{}, serve: s.fromIndex(searchOffers),
	}, {
		method: "POST", path: "/v1/market/quote-requests", name: "referQuoteRequest", summary: "List where to ask for quotes. The request is not passed on.",
		takes: market.QuoteRequest{}, gives: []market.Referral{}, serve: s.fromIndex(referRequest),
	}}
}

func filters(names ...string) (params []param) {
	for _, name := range names {
		params = append(params, param{in: "query", name: name, meaning: "Only those that match this."})
	}
	return params
}

func receiptOf(do func(context.Context, string) (*market.Receipt, error)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		receipt, err := do(c.Context(), c.PathValue("id"))
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, cookwalaJSON, receipt)
	}
}

func (s *Server) fromIndex(answer func(*call, []*market.OfferFeed, market.Verifier) (any, error)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		if len(c.URL.RawQuery) > 2000 {
			return denial.Errorf(denial.Invalid, "the query is over the limit of 2,000 characters")
		}
		feeds, verifier, err := s.Node.Shop.Index(c.Context())
		if err != nil {
			return err
		}
		out, err := answer(c, feeds, verifier)
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, cookwalaJSON, out)
	}
}

func searchOffers(c *call, feeds []*market.OfferFeed, v market.Verifier) (any, error) {
	get := c.URL.Query().Get
	q := market.Query{
		Words: get("q"), Type: get("type"), IngredientID: get("ingredientId"), RecipeID: get("recipeId"), DeviceClass: get("deviceClass"),
		Area: market.AreaOf(get("country"), get("postalCode")), Credential: get("credential"), Currency: strings.ToUpper(get("currency")),
	}
	if most := get("maxPrice"); most != "" {
		price, err := market.Amount(&document.Money{Amount: most}, "")
		if err != nil || q.Currency == "" {
			return nil, denial.Errorf(denial.Invalid, "maxPrice is an amount such as 12.50, and needs a currency")
		}
		q.MaxPrice = &price
	}
	limit, errLimit := c.number("limit", 200, 1, 1000)
	offset, errOffset := c.number("offset", 0, 0, 1<<30)
	if err := cmp.Or(errLimit, errOffset); err != nil {
		return nil, err
	}
	found, offers := v.Search(feeds, q), []market.Offer{}
	found = found[min(int(offset), len(found)):]
	for _, l := range found[:min(int(limit), len(found))] {
		offers = append(offers, l.Labelled())
	}
	return offers, nil
}

func referRequest(c *call, feeds []*market.OfferFeed, v market.Verifier) (any, error) {
	doc, err := c.document(largeBody)
	if err != nil {
		return nil, err
	}
	var request market.QuoteRequest
	if err := cmp.Or(conformance.ValidateAs(conformance.KindQuoteRequest, doc).Err(), doc.Decode(&request)); err != nil {
		return nil, invalid(err)
	}
	if len(request.Need.Lines) > market.MostLines {
		return nil, denial.Errorf(denial.Invalid, "a request may have %d lines", market.MostLines)
	}
	return v.Refer(feeds, &request.Need), nil
}
