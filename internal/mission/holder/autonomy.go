package holder

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/mission"
)

// An Overseer is the part of a [Kitchen] that has its devices' autonomy.
type Overseer interface {
	// Level is the most that any device may do, before a recipe has its say.
	Level() autonomy.Level
	// Lowerings are a device's latest, oldest first.
	Lowerings(device string) []Lowering
}

// A Lowering is what an incident in a run has cost a device.
type Lowering struct {
	Run, Cause string
	To         autonomy.Level
	At         time.Time
}

// Oversight is the device that would cook a dish, and how it stands.
type Oversight struct {
	Device      string         `json:"device,omitzero"`
	Level       autonomy.Level `json:"level,omitzero"`
	Limitations []Limitation   `json:"limitations,omitzero"`
}

// A Limitation is one that a device reports, with the steps that a person does or checks because of it.
type Limitation struct {
	Degradation mission.Degradation `json:"degradation"`
	Steps       []string            `json:"steps,omitzero"`
}

// heedLowerings logs those of the dish's device since the Mission began, whichever run they came of.
func (t *turn) heedLowerings() {
	device := t.course().Oversight.Device
	for _, l := range t.s.Kitchen.Lowerings(device) {
		about := "lowering-" + t.secret("lowering", device, l.Run)[:12] // another's run is not for this log
		if l.At.Before(timeOf(t.Header.CreatedAt)) || t.decided(mission.LowerAutonomy, about) != nil {
			continue
		}
		t.record(mission.Decision{Class: mission.LowerAutonomy, Basis: mission.KernelVeto, About: []string{about, l.Cause}, Choice: string(l.To)},
			say("After a safety incident the device is at %s or less, until an adult restores it.", "بعد حادث سلامة صار الجهاز عند %s أو أقل، إلى أن يعيده شخص بالغ.", string(l.To)),
			mission.Payload{Autonomy: min(string(l.To), t.Mandate.AutonomyLevel)})
	}
}

// takeStock writes down how the device stands as a run begins, which may be hours after the plan was made.
func (t *turn) takeStock(dish *Dish) {
	if dish == nil {
		return
	}
	now := dish.Oversight
	if c := t.course(); now.Device != c.Oversight.Device {
		plan := *t.Plan
		c.Oversight = now
		plan.Detail = mission.RawOf(c)
		t.log(mission.EventCustom, mission.Payload{Plan: &plan})
	}
	if level := string(now.Level); level != t.Mandate.AutonomyLevel {
		t.log(mission.EventCustom, mission.Payload{Autonomy: level})
	}
	for _, l := range now.Limitations {
		t.handOff(l, dish)
	}
}

func (t *turn) handOff(l Limitation, dish *Dish) {
	g := l.Degradation
	g.ID = "g-device-" + g.ID
	if !slices.ContainsFunc(t.Degradations, func(known mission.Degradation) bool { return known.ID == g.ID }) {
		t.log(mission.EventCustom, mission.Payload{Degradation: &g})
	}
	id := "a-" + g.ID + "-" + t.course().Key
	if l.Steps == nil || t.decided(mission.HandoffTask, id) != nil {
		return
	}
	why := say("The device is not at its best, so a person does or checks these steps of %s: %s.", "الجهاز ليس في أفضل حالاته، لذا يتولى شخص هذه الخطوات من %s أو يتحقق منها: %s.",
		dish.Name, strings.Join(l.Steps, ", "))
	t.record(mission.Decision{Class: mission.HandoffTask, Basis: mission.OwnRight, About: append([]string{id}, l.Steps...), Choice: "person"}, why, mission.Payload{})
	impact := &mission.Impact{Quality: "none", IdentityPreserved: new(true)}
	accepted := t.record(mission.Decision{Class: mission.AcceptDeviation, Basis: mission.OwnRight, About: []string{id}, Choice: humanAssist, Impact: impact},
		say("The dish and every limit stay as they are.", "يبقى الطبق وكل الحدود كما هي."), mission.Payload{})
	t.log(mission.EventCustom, mission.Payload{Adaptation: &mission.Adaptation{
		ID: id, For: []string{g.ID}, Strategy: humanAssist, Actions: l.Steps, By: t.Header.Holder, ApprovedBy: accepted, Status: "active",
		Deviation: &mission.Deviation{IdentityPreserved: impact.IdentityPreserved, Quality: impact.Quality}, Safety: "unchanged",
	}})
}

const humanAssist = "human_assist"
