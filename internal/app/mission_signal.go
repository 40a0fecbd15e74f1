package app

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// TasksPage is where the console shows what is going on, and what to do about it.
const TasksPage = "/tasks"

// PartyOf returns who a household member or a device is to a plan.
func (h *Hub) PartyOf(c access.Caller) living.Party {
	if c.Role == access.Device {
		return living.Party{ID: cmp.Or(c.Actor, "device:"+c.ID), Robot: true}
	}
	return living.Party{ID: mission.Person(c.ID), Adult: slices.Contains(access.Adults(), c.Member), Level: h.authority(c.Member)}
}

// Signal tells the whole kitchen what has happened, and returns the ids of the
// Missions that heard. only keeps an instruction, or word of a dish, to one Mission.
// It never narrows a danger.
func (h *Hub) Signal(ctx context.Context, by living.Party, s living.Signal, only string) (heard []string, err error) {
	if flaw := facet.Conform(s); flaw != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", flaw)
	}
	ctx = context.WithoutCancel(ctx)
	r := h.Missions.Policy.Responses[s.Kind]
	if s.Kind != living.Instruction && s.Kind != living.Mishap && r.Spoils == "" {
		only = ""
	} else if only != "" && len(h.addressed(only)) == 0 {
		return nil, denial.Errorf(denial.Conflict, "no Mission %.40q is at work", only)
	}
	switch {
	case s.Kind == living.Instruction:
		return h.instruct(ctx, by, s, only)
	case s.Over:
		return h.sayOver(ctx, by, s, r, only)
	case only != "":
		return h.Missions.Signal(ctx, by, s, only)
	}
	// None of the three waits for another's disk.
	var telling sync.WaitGroup
	telling.Go(func() { h.restrain(ctx, r.Kitchen) })
	telling.Go(func() { h.noteDanger(ctx, by, s, r) })
	heard, err = h.Missions.Signal(ctx, by, s, "")
	telling.Wait()
	wake(h.watch.begun)
	return heard, err
}

func (h *Hub) addressed(only string) []*holder.Status {
	return slices.DeleteFunc(h.Missions.AtWork(), func(m *holder.Status) bool { return only != "" && m.ID != only })
}

func (h *Hub) sayOver(ctx context.Context, by living.Party, s living.Signal, r living.Response, only string) ([]string, error) {
	may, known := h.mayEnd(by, s, r)
	if !may {
		return nil, denial.Errorf(denial.Forbidden, "that this is over: %v", living.ErrNoSay)
	}
	heard, err := h.Missions.Signal(ctx, by, s, only)
	if err == nil && (known || by.Adult) {
		h.watch.mu.Lock()
		defer h.watch.mu.Unlock()
		h.endDanger(ctx, s.Kind, s.Subject)
	}
	return heard, err
}

// instruct gives a refusal to whoever asked. A Mission only logs one, so it is worked out on a copy of the plan.
func (h *Hub) instruct(ctx context.Context, by living.Party, s living.Signal, only string) ([]string, error) {
	missions := h.addressed(only)
	switch {
	case s.Order == "" || s.Over:
		return nil, denial.Errorf(denial.Invalid, "an instruction has an order, one of %v, and is never over", living.Orders)
	case s.Order == "delay" && s.Minutes == 0:
		return nil, denial.Errorf(denial.Invalid, "a delay needs its minutes, from 1 to 120")
	case len(missions) == 0:
		return nil, denial.Errorf(denial.Conflict, "no Mission is at work, so there is none to tell; pause or stop a run by itself")
	}
	var refusal error
	for _, m := range missions {
		e, err := holder.Evening(&m.Mission)
		if err != nil {
			return nil, err
		}
		acts, _ := living.Judge{Policy: h.Missions.Policy}.Hear(e, living.News{Signal: s, By: by}, h.Now()) // an instruction has no error
		if i := slices.IndexFunc(acts, func(a living.Act) bool { return a.Do == living.Refuse }); i >= 0 {
			refusal = denial.Errorf(denial.Forbidden, "%s", acts[i].Words["en"])
		}
	}
	heard, err := h.Missions.Signal(ctx, by, s, only)
	return heard, cmp.Or(err, refusal)
}
