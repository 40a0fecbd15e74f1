package api

import "github.com/cookwala/cookwala/internal/mission/holder"

type portionChoice struct {
	// ID is a proposal's, or for undo a subject.
	ID     string `json:"id" maxLength:"40"`
	Choice string `json:"choice" enum:"accept,decline,undo"`
}

func (s *Server) portionRoutes() []route {
	m := s.Household.Missions
	return []route{{
		method: "GET", path: missionsPath + "/portions", name: "getPortions", summary: "List the changes of portions that are proposed, with their evidence, and those in force.",
		home: adults, gives: holder.Portions{}, serve: readAtHome(func(*call) (*holder.Portions, error) { return m.Portions() }),
	}, {
		method: "POST", path: missionsPath + "/portions", name: "decidePortions", summary: "Accept or decline a proposal, or undo the last change to a subject. No agent can.",
		home: adults, takes: portionChoice{}, gives: holder.Portions{},
		serve: inMarket(func(c *call, in portionChoice) (*holder.Portions, error) {
			return m.DecidePortions(c.Context(), in.ID, in.Choice)
		}),
	}}
}
