package api

import (
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// A KitchenSignal is word of something that has happened in the kitchen.
type KitchenSignal struct {
	living.Signal
	// Mission keeps an instruction, or word of a dish, to one. A danger always goes to the whole kitchen.
	Mission string `json:"mission,omitzero" maxLength:"128"`
}

// A Hearing is the reply to a signal.
type Hearing struct {
	// Missions are those that heard it. Only an adult is told.
	Missions []string `json:"missions,omitzero"`
}

func (s *Server) taskRoutes() []route {
	h, devices := s.Household, []access.Role{access.Device}
	return []route{{
		method: "POST", path: homePath + "/kitchen/signals", name: "signalKitchen", summary: "Say that something has happened in the kitchen or is over, or give an instruction. It needs no Mission.",
		home: everyoneAtHome, who: devices, takes: KitchenSignal{}, gives: Hearing{},
		serve: inMarket(func(c *call, in KitchenSignal) (Hearing, error) {
			by := h.PartyOf(c.Caller)
			heard, err := h.Signal(c.Context(), by, in.Signal, in.Mission)
			if !by.Adult {
				heard = nil
			}
			return Hearing{heard}, err
		}),
	}, {
		method: "GET", path: homePath + "/tasks", name: "listTasks", summary: "List the tasks that the caller may take now, the most pressing first.",
		home: everyoneAtHome, who: devices, gives: []holder.Opening{},
		serve: readAtHome(func(c *call) ([]holder.Opening, error) { return h.Missions.Openings(h.PartyOf(c.Caller)) }),
	}, {
		method: "POST", path: missionsPath + "/{id}/tasks", name: "reportTask", summary: "Claim a task, or say that it is done or has failed. A device claims first, and then gives its lease's fence.",
		home: everyoneAtHome, who: devices, takes: living.Report{}, gives: living.Task{},
		serve: inMarket(func(c *call, in living.Report) (living.Task, error) {
			return h.Missions.Report(c.Context(), h.PartyOf(c.Caller), c.PathValue("id"), in)
		}),
	}}
}
