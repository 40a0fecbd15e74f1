// Package autonomy says how far a device may go alone when a Mission or an agent
// has asked it to cook. It has no I/O and no clock; package keeper has the records.
package autonomy

import (
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A Level is one of the standard's. Levels compare with <.
type Level string

// The levels.
const (
	CA0 Level = "CA0" // it only advises
	CA1 Level = "CA1" // a person confirms each use of heat or a blade
	CA2 Level = "CA2" // a person confirms what is critical to safety
	CA3 Level = "CA3" // someone is at home
	CA4 Level = "CA4"
	CA5 Level = "CA5"

	// Default is both what a device has with no credential, and a household's cap.
	Default = CA2
)

// Values lists the levels, lowest first.
func (Level) Values() []Level { return []Level{CA0, CA1, CA2, CA3, CA4, CA5} }

// Valid reports whether it is one of them.
func (l Level) Valid() bool { return slices.Contains(l.Values(), l) }

// HomeMeal is the kind of all that a hub cooks, for a Mission or for an agent.
const HomeMeal = "home_meal"

// A Ground is one of the things that bound a level.
type Ground string

// The grounds.
const (
	ByLowering    Ground = "lowering"
	ByCredential  Ground = "credential"
	ByDefault     Ground = "no_credential"
	ByCap         Ground = "cap"
	ByDegradation Ground = "degradation"
	ByRecipe      Ground = "recipe"
)

// Values lists the grounds.
func (Ground) Values() []Ground {
	return []Ground{ByLowering, ByCredential, ByDefault, ByCap, ByDegradation, ByRecipe}
}

// A Bound is the most that one ground allows.
type Bound struct {
	Ground Ground `json:"ground"`
	Level  Level  `json:"level"`
}

// A Verdict is the level in force, which is the least of its bounds.
type Verdict struct {
	Level Level `json:"level"`
	// DecidedBy has each ground that allows no more than that.
	DecidedBy []Ground `json:"decidedBy"`
	Bounds    []Bound  `json:"bounds"`
}

// A Grant is what a credential says of a device.
type Grant struct {
	Level Level
	Kinds []string
	// Verified says that its issuer is trusted, and that it is in force now.
	Verified bool
}

// A Case is one device in one household, for one kind of Mission. What there is none of is zero.
type Case struct {
	Kind        string
	Grant       Grant
	Cap         Level
	LoweredTo   Level
	Limitations []device.Degradation
}

// Verdict is for the device, whatever it cooks.
func (c Case) Verdict() Verdict {
	var v Verdict
	if c.LoweredTo != "" {
		v = v.within(ByLowering, c.LoweredTo)
	}
	// One that has lapsed grants nothing, and a device gains nothing by the lapse.
	if g := c.Grant; slices.Contains(g.Kinds, c.Kind) && (g.Verified || g.Level < Default) {
		v = v.within(ByCredential, g.Level)
	} else {
		v = v.within(ByDefault, Default)
	}
	if c.Cap == "" {
		c.Cap = Default
	}
	v = v.within(ByCap, c.Cap)
	if slices.ContainsFunc(c.Limitations, func(d device.Degradation) bool { return d.Severity != device.Minor }) {
		v = v.within(ByDegradation, CA2)
	}
	return v
}

var allowedBy = map[recipe.Level]Level{recipe.V1: CA1, recipe.V2: CA2, recipe.V3: CA5}

// For adds a recipe that has been verified so far.
func (v Verdict) For(verified recipe.Level) Verdict { return v.within(ByRecipe, allowedBy[verified]) }

// within takes what is not a level for CA0.
func (v Verdict) within(ground Ground, most Level) Verdict {
	if !most.Valid() {
		most = CA0
	}
	if v.Bounds = append(slices.Clip(v.Bounds), Bound{ground, most}); v.Level == "" || most < v.Level {
		v.Level, v.DecidedBy = most, nil
	}
	if most == v.Level {
		v.DecidedBy = append(slices.Clip(v.DecidedBy), ground)
	}
	return v
}
