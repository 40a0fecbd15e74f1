package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hub"
)

func (s *Server) presenceRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/presence", name: "getPresence", summary: "Read whether somebody is near the real devices.",
		who: people, children: true, gives: hub.Presence{}, serve: s.presence(func(access.Caller) {}),
	}, {
		method: "POST", path: "/v1/presence", name: "checkIn", summary: "Say that you are in the kitchen, which is believed for 10 minutes.",
		who: people, gives: hub.Presence{}, serve: s.presence(s.Hub.CheckIn),
	}, {
		method: "DELETE", path: "/v1/presence", name: "checkOut", summary: "Say that you have left.",
		who: people, gives: hub.Presence{}, serve: s.presence(func(access.Caller) { s.Hub.CheckOut() }),
	}}
}

func (s *Server) presence(change func(access.Caller)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		change(c.Caller)
		return reply(w, http.StatusOK, cookwalaJSON, s.Hub.Presence())
	}
}
