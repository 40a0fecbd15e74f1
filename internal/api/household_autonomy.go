package api

import (
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/autonomy"
)

type autonomyCap struct {
	Level autonomy.Level `json:"level"`
}

// autonomyRoutes are each safe to repeat, and so need no idempotency key.
func (s *Server) autonomyRoutes() []route {
	const at = homePath + "/autonomy"
	h := s.Household
	then := func(err error) (app.Levels, error) { return h.Levels(), err }
	return []route{{
		method: "GET", path: at, name: "getAutonomy", summary: "Read each device's autonomy level, and what decides it.",
		home: adults, gives: app.Levels{}, serve: readAtHome(func(*call) (app.Levels, error) { return then(nil) }),
	}, {
		method: "PUT", path: at + "/cap", name: "capAutonomy", summary: "Set the household's cap. Only the owner raises it.",
		home: adults, takes: autonomyCap{}, gives: app.Levels{},
		serve: inMarket(func(c *call, in autonomyCap) (app.Levels, error) {
			return then(h.Autonomy.SetCap(c.Context(), c.Member, in.Level))
		}),
	}, {
		method: "POST", path: at + "/credentials", name: "grantAutonomy", summary: "Keep a device's autonomy credential, in place of any that it has.",
		home: []access.Member{access.Owner}, takes: newCredential{}, gives: app.Levels{},
		serve: inMarket(func(c *call, in newCredential) (app.Levels, error) {
			return then(h.GrantAutonomy(c.Context(), in.Credential))
		}),
	}, {
		method: "DELETE", path: at + "/lowerings/{id}", name: "restoreAutonomy", summary: "End what incidents have cost the device with this id.",
		home: adults, gives: app.Levels{},
		serve: readAtHome(func(c *call) (app.Levels, error) { return then(h.RestoreAutonomy(c.Context(), c.PathValue("id"))) }),
	}}
}
