package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/market/signal/optin"
)

// signalRoutes are each safe to repeat, and so need no idempotency key.
func (s *Server) signalRoutes() []route {
	const at = "/cookwala/household/signals"
	then := func(change func(*call) error) func(http.ResponseWriter, *call) error {
		return readAtHome(func(c *call) (*optin.Status, error) {
			if err := change(c); err != nil {
				return nil, err
			}
			return s.Household.Signals.Status(c.Context())
		})
	}
	return []route{{
		method: "GET", path: at, name: "getSignals", summary: "Read what an exchange is sent or would be, and the region's supply. This sends nothing.",
		home: adults, gives: optin.Status{}, serve: then(func(*call) error { return nil }),
	}, {
		method: "PUT", path: at, name: "optIntoSignals", summary: "Opt in to reading an exchange's supply signals and, if chosen, to contributing demand; then sync.",
		home: adults, takes: optin.Choice{}, gives: optin.Status{}, serve: then(func(c *call) error {
			choice, err := weekBody[optin.Choice](c)
			if err != nil {
				return err
			}
			return s.Household.Signals.Choose(c.Context(), &choice)
		}),
	}, {
		method: "DELETE", path: at, name: "optOutOfSignals", summary: "Opt out, and withdraw what is not yet released.",
		home: adults, gives: optin.Status{}, serve: then(func(c *call) error { return s.Household.Signals.Choose(c.Context(), nil) }),
	}, {
		method: "POST", path: at + "/sync", name: "syncSignals", summary: "Read supply and send what has changed now, as the hub does each hour.",
		home: adults, gives: optin.Status{}, serve: then(func(c *call) error { return s.Household.Signals.Sync(c.Context()) }),
	}}
}
