package app_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

func TestAMissionShowsItsLevelAndLogsALowering(t *testing.T) {
	withStockFor(t, []string{"tomato-soup"}, func(h *house) {
		h.must(h.Autonomy.SetCap(h.Context(), access.Adult, autonomy.CA0))
		if s := h.missionAfter(0, h.wishFor(wish.Wish{}), mission.Failed); s.Plan != nil || s.Mandate.AutonomyLevel != "CA0" {
			h.Errorf("at %s the plan is %+v", s.Mandate.AutonomyLevel, s.Plan)
		}
		h.must(h.Autonomy.SetCap(h.Context(), access.Owner, autonomy.CA2))
		id := h.wishFor(wish.Wish{})
		s := h.missionAfter(0, id, mission.Ready)
		if s.Mandate.AutonomyLevel != "CA1" {
			h.Errorf("a V1 recipe is planned at %s", s.Mandate.AutonomyLevel)
		}
		for deadline := time.Now().Add(4 * time.Hour); h.Health().Heat != "on" && time.Now().Before(deadline); {
			time.Sleep(time.Second)
		}
		run, _ := h.Current()
		_, err := h.InjectFault(h.Context(), run.ID, "smoke")
		h.must(err)
		time.Sleep(time.Minute)
		s, err = h.Missions.Status(h.Context(), id)
		h.must(err)
		if lowered := slices.DeleteFunc(slices.Clone(s.Decisions), func(d mission.Decision) bool { return d.Class != mission.LowerAutonomy }); len(lowered) != 1 || lowered[0].Choice != "CA1" {
			h.Errorf("the decisions are %+v", s.Decisions)
		}
	})
}

func TestADegradedDeviceHandsStepsOverAndChangesNoLimit(t *testing.T) {
	withStockFor(t, []string{"tomato-soup"}, func(h *house) {
		robot, _ := cookbook.Device(cookbook.DefaultDevice)
		soup, _ := cookbook.Recipe("tomato-soup")
		planOn := func(manifest *document.Document) []execution.Step {
			order := h.Order(soup, manifest)
			order.HumanPresent = true
			job, err := h.Hear("").Admit(order)
			if h.must(err); job.Plan.Refusal != nil {
				h.Fatal(job.Plan.Refusal)
			}
			return job.Plan.Steps
		}
		weak, err := document.Parse("weak", []byte(strings.Replace(string(robot.Bytes()), "{", `{"currentLimitations": [
			{"id": "grip", "area": "gripper", "severity": "moderate", "affects": ["cw.op.cut"]},
			{"id": "dusk", "area": "low_light", "severity": "moderate"}, {"id": "charge", "area": "battery", "severity": "minor"}],`, 1)))
		h.must(err)
		sound := planOn(robot)
		var cuts []string
		for i, s := range planOn(weak) {
			limits := func(m execution.Method) string { return string(mission.RawOf([]any{m.Band, m.Limits, m.Points})) }
			if limits(s.Method) != limits(sound[i].Method) || sound[i].Method.Attended && !s.Method.Attended {
				h.Errorf("step %s is held to %+v, and not to %+v", s.Node, s.Method, sound[i].Method)
			} else if s.Op == "cw.op.cut" {
				cuts = append(cuts, s.Node)
			}
		}

		h.must(h.Close(h.Context()))
		h.config.Device = weak
		h.open()
		id := h.wishFor(wish.Wish{})
		s := h.missionAfter(time.Until(h.missionAfter(0, id, mission.Ready).Waiting.Until)+20*time.Minute, id, mission.Executing)
		handoff := slices.IndexFunc(s.Decisions, func(d mission.Decision) bool {
			return d.Class == mission.HandoffTask && slices.Equal(d.About[1:], cuts)
		})
		if len(s.Degradations) != 3 || len(s.Adaptations) == 0 || s.Adaptations[0].Strategy != "human_assist" || handoff < 0 {
			h.Errorf("for the steps %v it has %+v, %+v and %+v", cuts, s.Degradations, s.Adaptations, s.Decisions)
		}
		bundle, err := h.Missions.Bundle(h.Context(), id, true)
		if h.must(err); !mission.Verify(bundle, bundle.Keys).OK {
			h.Error("the log does not verify")
		}
	})
}
