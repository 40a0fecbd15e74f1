package api

import (
	"context"
	"net/http"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/mission/inbox"
)

type missionRequestBody struct {
	inbox.Sentence
	mandated
}

func (s *Server) missionRequestRoutes() []route {
	const at = homePath + "/mission-requests"
	box, agents := s.Household.Inbox, []access.Role{access.Agent}
	onOne := func(do func(context.Context, access.Caller, string) (*inbox.MissionRequest, error)) func(http.ResponseWriter, *call) error {
		return readAtHome(func(c *call) (*inbox.MissionRequest, error) { return do(c.Context(), c.Caller, c.PathValue("id")) })
	}
	return []route{{
		method: "POST", path: at, name: "requestMission", summary: "Ask for a Mission under a signed mandate. It waits for an adult; one that is unclear is not kept.",
		home: []access.Member{}, who: agents, keyed: true, takes: missionRequestBody{}, gives: inbox.MissionRequest{},
		serve: inMarket(func(c *call, in missionRequestBody) (*inbox.MissionRequest, error) {
			by, err := in.asker(c)
			if err != nil {
				return nil, err
			}
			return box.Submit(c.Context(), c.Caller, c.Key, by.Mandate, in.Sentence)
		}),
	}, {
		method: "GET", path: at, name: "listMissionRequests", summary: "List the agents' requests for Missions, the latest first.",
		home: adults, gives: []inbox.MissionRequest{}, serve: readAtHome(func(c *call) ([]inbox.MissionRequest, error) { return box.List(c.Context()) }),
	}, {
		method: "GET", path: at + "/{id}", name: "getMissionRequest", summary: "Read what has come of a request. An agent gets only its own, with no details.",
		home: adults, who: agents, gives: inbox.MissionRequest{}, serve: onOne(box.Get),
	}, {
		method: "POST", path: at + "/{id}/approve", name: "approveMissionRequest", summary: "Charge its budget to its mandate, and begin the Mission. No agent can.",
		home: adults, gives: inbox.MissionRequest{}, serve: onOne(box.Approve),
	}, {
		method: "POST", path: at + "/{id}/decline", name: "declineMissionRequest", summary: "Turn a request down. No agent can.",
		home: adults, gives: inbox.MissionRequest{}, serve: onOne(box.Decline),
	}}
}
