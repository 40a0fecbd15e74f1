package workbench

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// Nothing is the name of the preset that has no parts.
const Nothing = "nothing"

var nothing = Preset{Nothing, &device.Capabilities{
	Cookwala: "0.2.1",
	Safety: device.Safety{
		Certifications: []device.Certification{}, EmergencyStop: "none",
		MinVerificationLevel: device.MinLevels{PresenceRequired: "V1"},
	},
}}

// ErrUnknown is for a preset or a part that the bench does not have.
var ErrUnknown = errors.New("the workbench has no such preset or part")

// A Build is a preset and the parts that are ticked. It does not change.
type Build struct {
	bench  *Bench
	preset Preset
	ticked map[string]bool
}

// Build has exactly these parts, and a camera if one of them is a cue.
func (b *Bench) Build(preset string, ids ...string) (Build, error) {
	presets := append([]Preset{nothing}, b.Presets...)
	i := slices.IndexFunc(presets, func(p Preset) bool { return p.Name == preset })
	if i < 0 {
		return Build{}, fmt.Errorf("%w: %.60q", ErrUnknown, preset)
	}
	for _, id := range ids {
		if !b.Has(id) {
			return Build{}, fmt.Errorf("%w: %.60q", ErrUnknown, id)
		}
	}
	return Build{b, presets[i], map[string]bool{}}.With(ids...), nil
}

// Load gives a preset as it is, with a person present and estimates allowed.
func (b *Bench) Load(preset string) (Build, error) {
	build, err := b.Build(preset, PersonPresent, Estimates)
	if err != nil {
		return Build{}, err
	}
	c := build.preset.Manifest
	var ids []string
	for _, op := range c.Capabilities.Ops {
		ids = append(ids, op.Op)
	}
	for _, part := range hardware(c) {
		ids = append(ids, part.ID)
	}
	return build.With(ids...).
		Set(Unattended, len(c.Safety.UnattendedOps) > 0).
		Set(Robot, c.Actor.Kind == "robot").
		Set(AssumeHeat, c.Capabilities.Heat == nil).
		Set(AssumeVessels, c.Capabilities.Vessels == nil), nil
}

// Preset names the one that the build started from.
func (b Build) Preset() string { return b.preset.Name }

// Has reports whether a part is ticked.
func (b Build) Has(id string) bool { return b.ticked[id] }

// With ticks more parts, passing over those that the bench lacks. A cue brings the camera.
func (b Build) With(ids ...string) Build {
	b.ticked = maps.Clone(b.ticked)
	for _, part := range b.bench.Parts {
		if slices.Contains(ids, part.ID) || part.ID == Camera && slices.ContainsFunc(ids, b.bench.isCue) {
			b.ticked[part.ID] = true
		}
	}
	return b
}

// Without unticks parts. The camera takes its cues with it.
func (b Build) Without(ids ...string) Build {
	b.ticked = maps.Clone(b.ticked)
	maps.DeleteFunc(b.ticked, func(id string, _ bool) bool {
		return slices.Contains(ids, id) || slices.Contains(ids, Camera) && b.bench.isCue(id)
	})
	return b
}

// Set ticks or unticks one part.
func (b Build) Set(id string, ticked bool) Build {
	if ticked {
		return b.With(id)
	}
	return b.Without(id)
}

func (b *Bench) isCue(id string) bool {
	return slices.ContainsFunc(b.Parts, func(p Part) bool { return p.Kind == Cue && p.ID == id })
}

// Conditions adds the build's circumstances to those of a kitchen.
func (b Build) Conditions(kitchen execution.Conditions) execution.Conditions {
	kitchen.HumanPresent, kitchen.NoModel = b.Has(PersonPresent), !b.Has(Estimates)
	return kitchen
}

// Manifest describes the device. What it has of its preset keeps the preset's
// ranges and accuracies, and the rest of the preset is carried over.
func (b Build) Manifest() (*document.Document, error) {
	c := *b.preset.Manifest
	c.Actor, c.Roles = document.Actor{Kind: "appliance", Name: "Workbench device"}, []string{"executor", "appliance"}
	if b.Has(Robot) {
		c.Actor.Kind, c.Roles = "robot", []string{"executor"}
	}
	c.Actor.ID = c.Actor.Kind + ":workbench-device"
	c.Signature, c.Extensions = nil, nil // they speak of the preset

	has := &c.Capabilities
	has.Ops = fit(b, Operation, has.Ops, func(op device.Op) string { return op.Op }, func(p Part) device.Op { return device.Op{Op: p.ID} })
	has.Sensors = fit(b, Sensor, has.Sensors, func(s device.Sensor) string { return s.Sensor }, func(p Part) device.Sensor { return p.Sensor })
	has.Heat = fit(b, Heater, has.Heat, heaterID, func(p Part) device.HeatSource { return p.Heater })
	has.Vessels = fit(b, Vessel, has.Vessels, vesselID, func(p Part) device.Vessel { return p.Vessel })
	for i, sensor := range has.Sensors {
		if sensor.Sensor == Camera {
			has.Sensors[i].VisionCues = fit(b, Cue, nil, nil, func(p Part) string { return p.ID })
		}
	}
	numberHeaters(has.Heat)
	if len(has.Heat) == 0 && b.Has(AssumeHeat) {
		has.Heat = nil
	}
	if len(has.Vessels) == 0 && b.Has(AssumeVessels) {
		has.Vessels = nil
	}

	c.Safety.UnattendedOps = []string{}
	for _, ability := range has.Ops {
		if op, _ := recipe.LookupOperation(ability.Op); b.Has(Unattended) && (op.Envelope == nil || op.Envelope.Unattended) {
			c.Safety.UnattendedOps = append(c.Safety.UnattendedOps, op.ID)
		}
	}
	return document.Of("workbench-device", &c)
}

// fit lists the ticked parts of a kind: the preset's own entries first, since
// their order can decide a plan, and then the others from stock.
func fit[T any](b Build, kind Kind, own []T, id func(T) string, fromStock func(Part) T) []T {
	list, listed := []T{}, map[string]bool{}
	for _, entry := range own {
		if b.Has(id(entry)) {
			list, listed[id(entry)] = append(list, entry), true
		}
	}
	for _, part := range b.bench.Of(kind) {
		if b.Has(part.ID) && !listed[part.ID] {
			list = append(list, fromStock(part))
		}
	}
	return list
}

// numberHeaters tells apart those that came from different presets under one id.
func numberHeaters(heaters []device.HeatSource) {
	seen := map[string]int{}
	for i, heater := range heaters {
		if seen[heater.ID]++; seen[heater.ID] > 1 {
			heaters[i].ID += fmt.Sprintf("-%d", seen[heater.ID])
		}
	}
}
