package meal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
)

// A Kind is a sort of thing that is leased.
type Kind string

// The kinds, in the order in which a schedule lists them.
const (
	// Appliance is a whole device that does one thing at a time.
	Appliance Kind = "appliance"
	Heater    Kind = "heater"
	Vessel    Kind = "vessel"
	Arm       Kind = "arm"
	Person    Kind = "person"
	power     Kind = "power"
)

var kinds = []Kind{Appliance, Heater, Vessel, Arm, Person}

// A pool is some things that are all alike, or the watts under the cap. Two
// values that are equal are the same pool.
type pool struct {
	kind         Kind
	device, name string
	size         float64
}

// A kitchen is all that the dishes of a meal share.
type kitchen struct {
	// devices ends with [ByHand] if anybody is there.
	devices       []Device
	people, watts pool
	// pinned counts the dishes that have had to be given whole to each device.
	pinned map[string]int
	// ownHeaters lets people use the household's heaters even where a device has
	// one. It is for a meal that could not be cooked safely without them.
	ownHeaters bool
}

// bareHands declares no ability, so that the dry run gives a person every step.
const bareHands = `{"actor":{"kind":"human","id":"by-hand","vendor":"none","model":"by hand"},"capabilities":{"ops":[]}}`

func newKitchen(r Request) *kitchen {
	k := &kitchen{
		devices: slices.Clone(r.Devices), pinned: map[string]int{},
		people: pool{kind: Person, name: "person", size: float64(r.People)},
		watts:  pool{kind: power, size: cmp.Or(r.PowerCapW, math.Inf(1))},
	}
	if r.People > 0 {
		manifest, _ := document.Parse(ByHand, []byte(bareHands)) // it is a constant
		k.devices = append(k.devices, Device{ID: ByHand, Manifest: manifest})
	}
	return k
}

// mostAlike bounds what a manifest can claim to have of one thing.
const mostAlike = 64

func arms(c *device.Capabilities) int {
	if m := c.Capabilities.Manipulation; m != nil && m.Arms != nil {
		return min(max(*m.Arms, 0), mostAlike)
	}
	if c.Actor.Kind == "robot" {
		return 1
	}
	return 0
}

// singleMinded reports whether a device is one pot or cavity, and nothing more.
func singleMinded(id string, c *device.Capabilities) bool {
	return id != ByHand && arms(c) == 0 && len(c.Capabilities.Heat) <= 1
}

// vesselPool takes a vessel with no count to be the only one of its kind, and
// entries that describe the same vessel to be one pool.
func vesselPool(id string, c *device.Capabilities, v *device.Vessel) pool {
	p := pool{kind: Vessel, device: id, name: vesselName(v)}
	for i := range c.Capabilities.Vessels {
		if other := &c.Capabilities.Vessels[i]; vesselName(other) == p.name {
			p.size += float64(min(max(*cmp.Or(other.Count, new(1)), 0), mostAlike))
		}
	}
	return p
}

func vesselName(v *device.Vessel) string {
	name := cmp.Or(strings.TrimPrefix(v.Class, "cw.eq.vessel."), "vessel")
	if v.CapacityMl != nil {
		name += fmt.Sprintf(" %g l", *v.CapacityMl/1000)
	}
	return name
}
