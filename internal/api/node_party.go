package api

import (
	"net/http"
	"time"

	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

func (s *Server) partyRoutes() []route {
	party := s.Node.Party
	if party == nil {
		return nil
	}
	return []route{{
		method: "GET", path: wire.AdvertPath, name: "getAdvert", summary: "Read the provider's signed role, terms and encryption key.",
		gives: wire.Advert{}, serve: func(w http.ResponseWriter, _ *call) error {
			doc, err := party.Advert()
			if err != nil {
				return err
			}
			return send(w, http.StatusOK, cookwalaJSON, doc.Canonical())
		},
	}, {
		method: "POST", path: wire.CallsPath, name: "callProvider", summary: "Have a Mission's letter answered, or carried on. The letter's key makes this safe to repeat.",
		takes: wire.Call{}, gives: wire.Reply{}, serve: func(w http.ResponseWriter, c *call) error {
			doc, err := c.document(wire.MostBytes)
			if err != nil {
				return err
			}
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(provider.MostCarrying + writeTimeout)) // if that fails, the usual one holds
			answer, err := party.Call(c.Context(), doc)
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, cookwalaJSON, answer)
		},
	}}
}
