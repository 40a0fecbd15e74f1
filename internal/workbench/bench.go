// Package workbench is for device makers: it builds a manifest from parts that
// are ticked, keeps such a build in a short code, and finds where a temperature
// trace leaves its band. It does no I/O, so it can run in a browser as well.
package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A Part is anything that can be ticked.
type Part struct {
	// ID is the standard's for an operation, a sensor or a cue.
	ID   string
	Kind Kind
	// Family is set for an operation.
	Family recipe.Family
	// Each of these is set for a part of its own kind.
	Sensor device.Sensor
	Heater device.HeatSource
	Vessel device.Vessel
}

// A Kind is a sort of part.
type Kind int

// The kinds of part. A setting is one of the ids below.
const (
	Setting Kind = iota
	Operation
	Sensor
	Cue
	Heater
	Vessel
	kinds
)

// The settings. The first two are circumstances of the dry run, and so are in no manifest.
const (
	PersonPresent = "person"
	Estimates     = "estimates"
	Unattended    = "unattended"
	Robot         = "robot"
	// With these, a list in which nothing is ticked is left out of the manifest,
	// which draws a warning. Without them it is empty, which can draw a refusal.
	AssumeHeat    = "assume-heat"
	AssumeVessels = "assume-vessels"
)

// Camera is the sensor that sees cues.
const Camera = "cw.sense.vision"

// A Preset is a manifest to start from.
type Preset struct {
	Name     string
	Manifest *device.Capabilities
}

// A Bench has the presets and every part. It does not change.
type Bench struct {
	Presets []Preset
	Parts   []Part
}

// otherCues are in the standard's ladders and examples, whether or not a preset has them.
var otherCues = strings.Fields("boil_detect bubble_vision color_vision dark_edges lentils_soft pasta_al_dente")

// New stocks a bench with the vocabulary's operations, and with the sensors,
// heaters and vessels of all the presets.
func New(presets ...Preset) *Bench {
	b := &Bench{Presets: presets}
	for _, id := range []string{PersonPresent, Estimates, Unattended, Robot, AssumeHeat, AssumeVessels} {
		b.stock(Part{ID: id, Kind: Setting})
	}
	for _, op := range recipe.Operations() {
		if op.Executable {
			b.stock(Part{ID: op.ID, Kind: Operation, Family: op.Family})
		}
	}
	b.stock(Part{ID: Camera, Kind: Sensor, Sensor: device.Sensor{Sensor: Camera}})
	for _, preset := range presets {
		b.stock(hardware(preset.Manifest)...)
	}
	for _, name := range otherCues {
		b.stock(Part{ID: "cw.sense." + name, Kind: Cue})
	}
	return b
}

func (b *Bench) stock(parts ...Part) {
	for _, part := range parts {
		if !b.Has(part.ID) {
			b.Parts = append(b.Parts, part)
		}
	}
}

// Has reports whether there is a part with this id.
func (b *Bench) Has(id string) bool {
	return slices.ContainsFunc(b.Parts, func(p Part) bool { return p.ID == id })
}

// Of lists the parts of one kind.
func (b *Bench) Of(kind Kind) []Part {
	return slices.DeleteFunc(slices.Clone(b.Parts), func(p Part) bool { return p.Kind != kind })
}

func hardware(c *device.Capabilities) (parts []Part) {
	for _, sensor := range c.Capabilities.Sensors {
		parts = append(parts, Part{ID: sensor.Sensor, Kind: Sensor, Sensor: sensor})
		for _, cue := range sensor.VisionCues {
			parts = append(parts, Part{ID: cue, Kind: Cue})
		}
	}
	for _, heater := range c.Capabilities.Heat {
		parts = append(parts, Part{ID: heaterID(heater), Kind: Heater, Heater: heater})
	}
	for _, vessel := range c.Capabilities.Vessels {
		parts = append(parts, Part{ID: vesselID(vessel), Kind: Vessel, Vessel: vessel})
	}
	return parts
}

// Heaters and vessels of one class differ by the figures that a dry run looks at.
func heaterID(h device.HeatSource) string { return sizedID(h.Class, h.PowerW, h.MaxTempC) }
func vesselID(v device.Vessel) string     { return sizedID(v.Class, v.CapacityMl, v.DiameterMm) }

func sizedID(id string, figures ...*float64) string {
	for _, figure := range figures {
		if id += "-"; figure != nil {
			id += fmt.Sprint(*figure)
		}
	}
	return id
}
