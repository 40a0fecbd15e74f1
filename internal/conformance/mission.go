package conformance

import (
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/mission"
)

// enclosures returns where a Mission holds documents of other profiles, for which we have no type.
func enclosures(tree any) (found []path) {
	places := []path{at("intent", "advice"), at("context", "mode"), at("plan", "session")}
	adaptations, _ := schema.At(tree, at("adaptations")).([]any)
	for i := range adaptations {
		places = append(places, at().item("adaptations", i).to("patch"))
	}
	for _, p := range places {
		if _, isObject := schema.At(tree, p).(map[string]any); isObject {
			found = append(found, p)
		}
	}
	return found
}

func checkMission(c *checker, m *mission.Mission) {
	for _, p := range enclosures(c.tree) {
		c.warnf(p, "this belongs to another profile, and this version does not check what is in it")
	}
	if err := m.Intent.Check(); err != nil {
		c.errorf(at("intent", "priorities"), "%v", err)
	}
	for i, r := range m.DecisionRights {
		// A decider that the schema has refused is blank, and is not reported again.
		if err := r.Check(); err != nil && r.Decider != "" {
			c.errorf(at().item("decisionRights", i).to("decider"), "%v", err)
		}
	}
	for i, r := range m.Requirements {
		if err := r.Check(); err != nil {
			c.errorf(at().item("requirements", i).to("status"), "%v", err)
		}
	}
}

func checkMissionEvent(c *checker, e *mission.EventDocument) {
	switch t := e.Transition; {
	case e.Type != mission.EventState:
		if t != nil && e.Type != "" {
			c.errorf(at("transition"), "only a state_changed event has a transition")
		}
	case t == nil || t.From == "" || t.To == "":
		c.errorf(at("transition"), "a state_changed event needs a transition, with from and to")
	case !t.From.CanMoveTo(t.To, mission.Holder): // who may make every change that anyone may
		c.errorf(at("transition", "to"), "no Mission goes from %s to %s", t.From, t.To)
	}
}
