package api

import (
	"net/http"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

const missionsPath = homePath + "/missions"

// A MissionStatus is a Mission as it stands.
type MissionStatus struct {
	Mission *mission.Mission `json:"mission"`
	// Waiting is left out while it is taking a turn, and once its log is closed.
	Waiting *holder.Waiting `json:"waiting,omitzero"`
	// Run is the id that its cooking has, or will have, in the kitchen.
	Run string `json:"run"`
	// People has the names of their tokens, by actor.
	People map[string]string `json:"people,omitzero"`
}

type (
	missionAnswer struct {
		Question string `json:"question" maxLength:"128"`
		Choice   string `json:"choice" maxLength:"128"`
	}
	missionAmendment struct {
		Wish wish.Wish `json:"wish"`
	}
	missionDelivery struct {
		Code string `json:"code,omitzero" maxLength:"40"`
	}
	missionRevocation struct {
		Provider string `json:"provider" maxLength:"300"`
	}
	missionDispute struct {
		Provider string         `json:"provider" maxLength:"300"`
		Text     string         `json:"text,omitzero" maxLength:"500"`
		Claim    document.Money `json:"claim"`
	}
)

func (s *Server) missionRoutes() []route {
	const one = missionsPath + "/{id}"
	m := s.Household.Missions
	return []route{{
		method: "POST", path: missionsPath + "/understand", name: "understandWish", summary: "Read a sentence, and any replies to its gaps. Nothing is stored.",
		home: adults, takes: wish.Talk{}, gives: wish.Understanding{},
		serve: inMarket(func(_ *call, in wish.Talk) (*wish.Understanding, error) { return s.Household.Understand(in) }),
	}, {
		method: "POST", path: missionsPath, name: "beginMission", summary: "Begin a Mission, for a wish that has no gap left.",
		home: adults, keyed: true, takes: holder.Request{}, gives: MissionStatus{}, status: http.StatusCreated, serve: s.beginMission,
	}, {
		method: "GET", path: missionsPath, name: "listMissions", summary: "List the Missions, the latest first.",
		home: adults, gives: []holder.Summary{}, serve: readAtHome(func(*call) ([]holder.Summary, error) { return m.List() }),
	}, {
		method: "GET", path: one, name: "getMission", summary: "Read a Mission, and what it waits for.",
		home: adults, gives: MissionStatus{},
		serve: s.onMission(func(c *call, id string) (*holder.Status, error) { return m.Status(c.Context(), id) }),
	}, {
		method: "POST", path: one + "/advance", name: "advanceMission", summary: "Have it look at the time and its providers now. The reply comes once it is at rest.",
		home: adults, gives: MissionStatus{}, serve: s.advanceMission,
	}, {
		method: "POST", path: one + "/answer", name: "answerMission", summary: "Answer a question. No agent can.",
		home: adults, takes: missionAnswer{}, gives: MissionStatus{},
		serve: toMission(s, func(c *call, id string, in missionAnswer) (*holder.Status, error) {
			return m.Answer(c.Context(), c.Caller, id, in.Question, in.Choice)
		}),
	}, {
		method: "POST", path: one + "/cancel", name: "cancelMission", summary: "Stop its cooking, end it, and cancel its orders.",
		home: adults, gives: MissionStatus{},
		serve: s.onMission(func(c *call, id string) (*holder.Status, error) { return m.Cancel(c.Context(), c.Caller, id) }),
	}, {
		method: "POST", path: one + "/amend", name: "amendMission", summary: "Change the wish. No restriction can be taken back.",
		home: adults, takes: missionAmendment{}, gives: MissionStatus{},
		serve: toMission(s, func(c *call, id string, in missionAmendment) (*holder.Status, error) {
			return m.Amend(c.Context(), c.Caller, id, in.Wish)
		}),
	}, {
		method: "POST", path: one + "/receive", name: "receiveMissionDelivery", summary: "Say that the order has come, with the code that was given at the door.",
		home: adults, takes: missionDelivery{}, gives: MissionStatus{},
		serve: toMission(s, func(c *call, id string, in missionDelivery) (*holder.Status, error) {
			return m.Receive(c.Context(), c.Caller, id, in.Code)
		}),
	}, {
		method: "POST", path: one + "/revoke", name: "revokeMissionProvider", summary: "End a provider's tokens, and cancel what it has promised.",
		home: adults, takes: missionRevocation{}, gives: MissionStatus{},
		serve: toMission(s, func(c *call, id string, in missionRevocation) (*holder.Status, error) {
			return m.Revoke(c.Context(), c.Caller, id, in.Provider)
		}),
	}, {
		method: "POST", path: one + "/dispute", name: "disputeWithMissionProvider", summary: "Claim money back from a provider.",
		home: adults, takes: missionDispute{}, gives: MissionStatus{},
		serve: toMission(s, func(c *call, id string, in missionDispute) (*holder.Status, error) {
			return m.Dispute(c.Context(), c.Caller, id, in.Provider, in.Text, in.Claim)
		}),
	}, {
		method: "GET", path: one + "/log", name: "getMissionLog", summary: "Take the signed log, for anyone to verify offline.",
		home: adults, gives: ledger.Bundle{}, serve: readAtHome(s.missionLog),
		params: []param{{in: "query", name: "payloads", meaning: "false leaves out what the events say."}},
	}, {
		method: "DELETE", path: one, name: "eraseMission", summary: "Destroy the key of a Mission whose log is closed. Its chain can still be verified.",
		home: adults, status: http.StatusNoContent, serve: deleteAtHome(func(c *call, id string) error { return m.Erase(c.Context(), id) }),
	}, {
		method: "POST", path: one + "/proposals", name: "proposeMissionEvent", summary: "Have a signed event sequenced. The reply is that event, and nothing else of the Mission.",
		home: []access.Member{}, who: []access.Role{access.Agent, access.Device}, takes: ledger.Proposal{}, gives: ledger.Event{}, serve: s.proposeToMission,
	}}
}

func (s *Server) missionStatus(c *call, now *holder.Status) (*MissionStatus, error) {
	people, err := s.Household.PeopleOf(c.Context(), now.Projection)
	return &MissionStatus{now.Document(), now.Waiting, now.Run, people}, err
}

func (s *Server) onMission(do func(c *call, id string) (*holder.Status, error)) func(http.ResponseWriter, *call) error {
	return readAtHome(func(c *call) (*MissionStatus, error) {
		now, err := do(c, c.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return s.missionStatus(c, now)
	})
}

// toMission is onMission for a request with a body.
func toMission[In any](s *Server, do func(c *call, id string, in In) (*holder.Status, error)) func(http.ResponseWriter, *call) error {
	return s.onMission(func(c *call, id string) (*holder.Status, error) {
		in, err := weekBody[In](c)
		if err != nil {
			return nil, err
		}
		return do(c, id, in)
	})
}

func (s *Server) beginMission(w http.ResponseWriter, c *call) error {
	in, err := weekBody[holder.Request](c)
	if err != nil {
		return err
	}
	begun, err := s.Household.Missions.Create(c.Context(), c.Caller, c.Key, in)
	if err != nil {
		return householdError(err, denial.Invalid)
	}
	status, err := s.missionStatus(c, begun)
	if err != nil {
		return err
	}
	w.Header().Set("Location", missionsPath+"/"+begun.ID)
	return reply(w, http.StatusCreated, cookwalaJSON, status)
}

// advanceMission may have to outwait silent providers, one after another.
func (s *Server) advanceMission(w http.ResponseWriter, c *call) error {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(15 * time.Minute)) // if that fails, the usual one holds
	return s.onMission(func(c *call, id string) (*holder.Status, error) { return s.Household.Missions.Advance(c.Context(), id) })(w, c)
}

func (s *Server) missionLog(c *call) (*ledger.Bundle, error) {
	payloads := c.URL.Query().Get("payloads")
	if payloads != "" && payloads != "true" && payloads != "false" { // a slip must not send what was to be held back
		return nil, denial.Errorf(denial.Invalid, "payloads has to be true or false")
	}
	return s.Household.Missions.Bundle(c.Context(), c.PathValue("id"), payloads != "false")
}

func (s *Server) proposeToMission(w http.ResponseWriter, c *call) error {
	doc, err := c.document(largeBody)
	if err != nil {
		return err
	}
	p, err := pantry.Decode[ledger.Proposal](doc)
	switch {
	case err != nil:
		return err
	case p.Log != c.PathValue("id"):
		return denial.Errorf(denial.Invalid, "the proposal is signed for another Mission than the one in the path")
	case mission.IsPerson(p.Actor), c.Actor != "" && p.Actor != c.Actor:
		return denial.Errorf(denial.Forbidden, "a token proposes only as its own actor, and never as a person")
	}
	event, err := s.Household.Missions.Propose(c.Context(), &p)
	if err != nil {
		return err
	}
	return send(w, http.StatusOK, cookwalaJSON, event)
}
