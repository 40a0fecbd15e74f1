package facet

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// The values that say what a machine may do, where and when.

// Tasks are all that a robot may do.
type Tasks struct {
	Tasks []string `json:"tasks" maxItems:"10" enum:"cook,clean,fetch,open_door,trash,serve,deliver_to_rooms"`
}

// HardNOs hold whoever asks.
type HardNOs struct {
	Ingredients []string `json:"ingredients,omitzero" maxItems:"50" maxLength:"60"`
	// Operations are ids such as cw.op.deep_fry.
	Operations []string `json:"operations,omitzero" maxItems:"50" is:"vocabId"`
	// UnattendedHeat, if true, forbids heat with nobody there.
	UnattendedHeat bool `json:"unattendedHeat,omitzero"`
}

func (v *HardNOs) check() *Flaw {
	for i, id := range v.Operations {
		if _, known := recipe.LookupOperation(id); !known {
			return flaw(document.Pointer("operations", i), "there is no operation %.60q", id)
		}
	}
	return checkFoods("ingredients", v.Ingredients)
}

// Caution is how a robot should move.
type Caution struct {
	Level Carefulness `json:"level"`
}

// Carefulness is a degree of caution.
type Carefulness string

// The degrees of caution.
const (
	Relaxed   Carefulness = "relaxed"
	Normal    Carefulness = "normal"
	Careful   Carefulness = "careful"
	ExtraSlow Carefulness = "extra_slow"
)

// Values lists the degrees, least first.
func (Carefulness) Values() []Carefulness { return []Carefulness{Relaxed, Normal, Careful, ExtraSlow} }

// Authority orders the roles between the owner, who is always first, and
// children, who are always last and never start heat.
type Authority struct {
	// Ranking has the highest first. A role that it leaves out comes after them.
	Ranking []string `json:"ranking,omitzero" maxItems:"6" unique:"true" enum:"owner,adult_member,guardian,worker,guest,child"`
	NoHeat  []string `json:"noHeat,omitzero" maxItems:"5" enum:"adult_member,guardian,worker,guest,child"`
}

// Hours bind a machine's cooking.
type Hours struct {
	// Cooking, if there are any, are the only periods to cook in.
	Cooking    []Period `json:"cooking,omitzero" maxItems:"30"`
	Quiet      []Period `json:"quiet,omitzero" maxItems:"30"`
	MaxMinutes int      `json:"maxMinutes,omitzero" minimum:"1" maximum:"20160"`
}

// A Zone is a sort of place. What a home calls its rooms is never sent.
type Zone string

// The zones that rules fall back on.
const (
	Kitchen Zone = "kitchen"
	Hallway Zone = "hallway"
	// Elsewhere is any place that has no name here.
	Elsewhere Zone = "other"
)

// Values lists the zones.
func (Zone) Values() []Zone {
	return []Zone{Kitchen, "pantry", "dining_room", "living_room", Hallway, "entrance", "stairs", "bedroom", "bathroom", "balcony", "garden", "garage", Elsewhere}
}

// ZoneNamed returns the zone that a name such as "zone:hallway" stands for.
func ZoneNamed(name string) Zone {
	z := Zone(strings.NewReplacer(" ", "_", "-", "_").Replace(strings.TrimPrefix(strings.ToLower(name), "zone:")))
	if !slices.Contains(z.Values(), z) {
		return Elsewhere
	}
	return z
}

// Bounds are a robot's, at all hours.
type Bounds struct {
	// Allowed, if there are any, are the only ones.
	Allowed   []Zone `json:"allowed,omitzero" maxItems:"20"`
	Forbidden []Zone `json:"forbidden,omitzero" maxItems:"20"`
}

// Closed lists the zones that are out of bounds.
func (b *Bounds) Closed() []Zone {
	return slices.DeleteFunc(Kitchen.Values(), func(z Zone) bool {
		return !slices.Contains(b.Forbidden, z) && (len(b.Allowed) == 0 || slices.Contains(b.Allowed, z))
	})
}

// Busy says where a robot would be in the way.
type Busy struct {
	Zones []Zone `json:"zones,omitzero" maxItems:"20"`
	// Busy is all the time if it is left out.
	Busy []Period `json:"busy,omitzero" maxItems:"50"`
}

// Where returns the zones that a fact with this value is about.
func (b *Busy) Where(f *Fact) []Zone {
	switch {
	case len(b.Zones) > 0:
		return b.Zones
	case f.Type == TypeKitchenSharing:
		return []Zone{Kitchen}
	}
	return []Zone{ZoneNamed(f.Subject)}
}

// Locks are on the zones that children are kept out of.
type Locks struct {
	Zones []Zone `json:"zones" maxItems:"20"`
}

// Power limits electric heat.
type Power struct {
	PeakW     *float64 `json:"peakW,omitzero" minimum:"0" maximum:"1000000"`
	KWhPerDay *float64 `json:"kWhPerDay,omitzero" minimum:"0" maximum:"100000"`
}

// Gas limits a flame.
type Gas struct {
	M3PerDay    *float64 `json:"m3PerDay,omitzero" minimum:"0" maximum:"100000"`
	CylinderPct *float64 `json:"cylinderPct,omitzero" minimum:"0" maximum:"100"`
}

// Backup is what there is to cook with in a power cut.
type Backup struct {
	CapacityW float64 `json:"capacityW" minimum:"0" maximum:"1000000"`
}
