package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/remote"
)

func (s *Server) marketRoutes() []route {
	const at = homePath + "/market"
	m, owner, agents := s.Household.Market, []access.Member{access.Owner}, []access.Role{access.Agent}
	settings := func(err error) (buyer.Settings, error) {
		if err != nil {
			return buyer.Settings{}, err
		}
		return m.Settings()
	}
	return []route{{
		method: "GET", path: at, name: "getMarketSettings", summary: "Read the home's providers and its delivery address.",
		home: adults, gives: buyer.Settings{}, serve: readAtHome(func(*call) (buyer.Settings, error) { return m.Settings() }),
	}, {
		method: "POST", path: at + "/providers", name: "addProvider", summary: "Name a provider with its keys, in the place of any of that name.",
		home: owner, takes: remote.Contact{}, gives: buyer.Settings{},
		serve: inMarket(func(c *call, in remote.Contact) (buyer.Settings, error) {
			return settings(m.AddProvider(c.Context(), in))
		}),
	}, {
		method: "DELETE", path: at + "/providers/{id}", name: "removeProvider", summary: "Stop asking the provider of this name.",
		home: owner, status: http.StatusNoContent, serve: deleteAtHome(func(c *call, name string) error { return m.RemoveProvider(c.Context(), name) }),
	}, {
		method: "PUT", path: at + "/address", name: "putDeliveryAddress", summary: "Say where orders go. Only the provider of an approved order is told.",
		home: adults, takes: market.Address{}, gives: buyer.Settings{},
		serve: inMarket(func(c *call, in market.Address) (buyer.Settings, error) {
			return settings(m.SetAddress(c.Context(), in))
		}),
	}, {
		method: "GET", path: at + "/offers", name: "searchProviders", summary: "Search the providers' feeds at home, so that none learns what for.",
		home: adults, params: []param{{in: "query", name: "q", meaning: "A food, or words of a title."}}, gives: buyer.Found{},
		serve: readAtHome(func(c *call) (*buyer.Found, error) { return m.Search(c.Context(), c.URL.Query().Get("q")) }),
	}, {
		method: "POST", path: at + "/quotes", name: "askForQuotes", summary: "Ask every provider to price the shopping list. An agent needs its mandate.",
		home: adults, who: agents, takes: mandated{}, gives: buyer.Comparison{},
		serve: inMarket(func(c *call, in mandated) (*buyer.Comparison, error) {
			by, err := in.asker(c)
			if err != nil {
				return nil, err
			}
			return m.Ask(c.Context(), by)
		}),
	}, {
		method: "GET", path: at + "/quotes", name: "getQuotes", summary: "Read the caller's last quotes, judged by the rules as they are now.",
		home: adults, gives: buyer.Comparison{}, serve: readAtHome(func(c *call) (*buyer.Comparison, error) { return m.Quotes(askerOf(c)) }),
	}, {
		method: "POST", path: at + "/orders", name: "orderGroceries", summary: "Order one of those quotes. An agent's order is charged to its mandate.",
		home: adults, who: agents, keyed: true, takes: marketOrder{}, gives: buyer.Order{},
		serve: inMarket(func(c *call, in marketOrder) (*buyer.Order, error) {
			by, err := in.asker(c)
			if err != nil {
				return nil, err
			}
			return m.Order(c.Context(), by, c.Key, in.Wish)
		}),
	}, {
		method: "GET", path: at + "/orders", name: "listGroceryOrders", summary: "List the orders, the latest first. An agent gets its own.",
		home: adults, who: agents, gives: []buyer.Order{}, serve: readAtHome(func(c *call) ([]buyer.Order, error) { return m.Orders(askerOf(c)) }),
	}, {
		method: "POST", path: at + "/orders/{id}/check", name: "checkGroceryOrder", summary: "Ask the provider where an order has got to.",
		home: adults, who: agents, gives: buyer.Order{}, serve: onOrder(m.Check),
	}, {
		method: "POST", path: at + "/orders/{id}/cancel", name: "cancelGroceryOrder", summary: "Cancel an order. Its charge is given back once the provider agrees.",
		home: adults, who: agents, gives: buyer.Order{}, serve: onOrder(m.Cancel),
	}, {
		method: "POST", path: at + "/orders/{id}/approve", name: "approveGroceryOrder", summary: "Confirm an agent's order that is awaiting approval.",
		home: adults, gives: buyer.Order{}, serve: onOrder(m.Approve),
	}, {
		method: "POST", path: at + "/orders/{id}/abandon", name: "abandonGroceryOrder", summary: "End an order whose provider does not answer its cancellation.",
		home: adults, gives: buyer.Order{}, serve: onOrder(m.Abandon),
	}}
}

type mandated struct {
	Mandate document.Raw `json:"mandate,omitzero" type:"object"`
}

type marketOrder struct {
	buyer.Wish
	mandated
}

func askerOf(c *call) buyer.Asker {
	if c.Role == access.Agent {
		return buyer.Asker{ID: c.ID, Agent: cmp.Or(c.Actor, c.ID)}
	}
	return buyer.Asker{ID: c.ID}
}

func (m mandated) asker(c *call) (by buyer.Asker, err error) {
	if by = askerOf(c); m.Mandate == nil {
		return by, nil
	} else if by.Agent == "" { // whose caps would seem to apply, and would not
		return by, denial.Errorf(denial.Invalid, "a mandate goes with its agent's token; a person orders without one")
	}
	by.Mandate, err = document.Parse("mandate", m.Mandate)
	return by, invalid(err)
}

func inMarket[In, Out any](work func(*call, In) (Out, error)) func(http.ResponseWriter, *call) error {
	return readAtHome(func(c *call) (out Out, _ error) {
		in, err := weekBody[In](c)
		if err != nil {
			return out, err
		}
		return work(c, in)
	})
}

func onOrder(do func(context.Context, buyer.Asker, string) (*buyer.Order, error)) func(http.ResponseWriter, *call) error {
	return readAtHome(func(c *call) (*buyer.Order, error) { return do(c.Context(), askerOf(c), c.PathValue("id")) })
}
