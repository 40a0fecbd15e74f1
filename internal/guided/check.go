package guided

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// The reasons that an answer to a check is not taken. Nothing is recorded.
var (
	ErrImplausible = errors.New("no food or pan would give this reading")
	ErrNotHeld     = errors.New("the reading has to hold for a time")
	ErrNotInTime   = errors.New("the reading has to be reached within a time")
	ErrStale       = errors.New("another reading has been given since this one was asked for")
	ErrFailed      = errors.New("a reading has failed, and only a good one can follow it")
)

// A Check is one question at a control point: a reading if it has a Sensor, and
// otherwise something for the person to confirm.
type Check struct {
	Step int `json:"step"`
	// Points are the ids of the recipe's control points and the packs' limits that ask it.
	Points []string `json:"points"`
	// Suggested is set if it rests on an ingredient's name alone.
	Suggested bool `json:"suggested,omitzero"`
	// Foods are indexes of the recipe's ingredients.
	Foods   []int              `json:"foods,omitzero"`
	Classes []recipe.FoodClass `json:"classes,omitzero"`

	Sensor string      `json:"sensor,omitzero"`
	Unit   recipe.Unit `json:"unit,omitzero"`
	// A reading in any of these ranges passes, if it came Within the step's start.
	Passing []Range           `json:"passing,omitzero"`
	Within  document.Duration `json:"within,omitzero"`
	// Grounds are those on which it may go unmeasured.
	Grounds []Ground `json:"grounds,omitzero"`

	// Cue is something to see, and After a time that the step has to have lasted.
	// With neither, there are only the recipe's words.
	Cue   *recipe.Condition `json:"cue,omitzero"`
	After document.Duration `json:"after,omitzero"`

	Readings []Reading `json:"readings,omitzero"`
	// Ground is what the person's word rests on, if it has been given.
	Ground Ground `json:"ground,omitzero"`
	// Spoiled is set if a reading has failed after the time ran out. Nothing mends that.
	Spoiled bool `json:"spoiled,omitzero"`
}

// A Range includes its ends, of which a nil one is open.
type Range struct {
	Min  *float64          `json:"min,omitzero"`
	Max  *float64          `json:"max,omitzero"`
	Hold document.Duration `json:"hold,omitzero"`
}

func (r Range) band() recipe.Band {
	band := recipe.Band{Min: math.Inf(-1), Max: math.Inf(1)}
	if r.Min != nil {
		band.Min = *r.Min
	}
	if r.Max != nil {
		band.Max = *r.Max
	}
	return band
}

// A Reading is a measurement that was recorded.
type Reading struct {
	At     time.Time `json:"at"`
	Value  float64   `json:"value"`
	Passed bool      `json:"passed"`
}

// A Ground is what a person's word rests on. The log has these names.
type Ground string

// The grounds. Only Confirmed verifies a point, and only one that has no number.
const (
	Confirmed   Ground = "confirmed"
	BySight     Ground = "not_measured"
	BoughtReady Ground = "bought_cooked_or_pasteurised"
	RawByDesign Ground = "raw_by_design"
	LeftOut     Ground = "left_out"
	// Late goes with a good reading that was taken after its time.
	Late Ground = "measured_late"
)

// Measured reports whether the check asks for a reading.
func (c Check) Measured() bool { return c.Sensor != "" }

// Last returns the latest reading, or nil.
func (c Check) Last() *Reading {
	if len(c.Readings) == 0 {
		return nil
	}
	return &c.Readings[len(c.Readings)-1]
}

// Failed reports whether a bad reading stands.
func (c Check) Failed() bool { return c.Spoiled || c.Last() != nil && !c.Last().Passed }

// Met reports whether the cooking can go past the check.
func (c Check) Met() bool { return !c.Failed() && (c.Last() != nil || c.Ground != "") }

// Unverified reports whether the check was met by a word in place of a measurement.
func (c Check) Unverified() bool { return c.Met() && c.Ground != "" && c.Ground != Confirmed }

// TooLow reports whether a value fails for being below what passes.
func (c Check) TooLow(value float64) bool {
	return !slices.ContainsFunc(c.Passing, func(r Range) bool { return value >= r.band().Min })
}

// Hold is the longest that a reading may have to last.
func (c Check) Hold() (longest time.Duration) {
	for _, r := range c.Passing {
		longest = max(longest, length(r.Hold))
	}
	return longest
}

// length is 0 for a duration that is absent. Validation reports unreadable ones.
func length(d document.Duration) time.Duration {
	value, _ := d.Value()
	return value
}

func (c Check) plausible(value float64) bool {
	passing := make([]recipe.Band, len(c.Passing))
	for i, r := range c.Passing {
		passing[i] = r.band()
	}
	return cook.Believable(c.Sensor, c.Unit, value, passing...)
}

// An Answer is a reading as a person gives it.
type Answer struct {
	Check int
	// Seen is how many readings the check had when the person was asked.
	Seen int
	// Value is in the check's unit.
	Value float64
	// Held says that it lasted for the range's Hold, and InTime that it was reached Within.
	Held, InTime bool
}

// mostReadings are kept of a check. Past that, only one that changes the verdict is.
const mostReadings = 50

// Measure judges a reading and records it. One that fails is no error.
func (s *Service) Measure(ctx context.Context, id string, a Answer) error {
	return s.change(ctx, id, func(c *Cook) error {
		if !c.Open(a.Check) || !c.Checks[a.Check].Measured() {
			return ErrInvalid
		}
		check, now := &c.Checks[a.Check], s.now()
		return check.take(a, now, check.late(c.Steps[check.Step].StartedAt, now))
	})
}

// late reports whether the check's time has run out with no good reading in it.
func (c *Check) late(start, now time.Time) bool {
	deadline := start.Add(length(c.Within))
	return c.Within != "" && now.After(deadline) && !slices.ContainsFunc(c.Readings, func(r Reading) bool { return r.Passed && !r.At.After(deadline) })
}

func (c *Check) take(a Answer, now time.Time, late bool) error {
	value := math.Round(a.Value*1e6) / 1e6 // 165.2 °F is 74 °C, not a hair under
	inRange := func(r Range) bool { return r.band().Contains(value) }
	held := func(r Range) bool { return inRange(r) && (a.Held || length(r.Hold) == 0) }
	passed, last, stale := slices.ContainsFunc(c.Passing, inRange), c.Last(), a.Seen != len(c.Readings)
	switch {
	case c.Spoiled:
		return ErrFailed
	case !c.plausible(value):
		return ErrImplausible
	case stale && last != nil && last.Value == value: // the same form again
		return nil
	// Bad news counts however late it comes, but an old form cannot undo it.
	case passed && stale:
		return ErrStale
	case passed && !slices.ContainsFunc(c.Passing, held):
		return ErrNotHeld
	case passed && c.Within != "" && !a.InTime:
		return ErrNotInTime
	}
	c.Ground, c.Spoiled = "", late && !passed
	if late && passed {
		c.Ground = Late
	}
	if len(c.Readings) < mostReadings || last.Passed != passed {
		c.Readings = append(c.Readings, Reading{At: now, Value: value, Passed: passed})
	}
	return nil
}

// Vouch takes a person's word for a check. It never outweighs a reading.
func (s *Service) Vouch(ctx context.Context, id string, index int, ground Ground) error {
	return s.change(ctx, id, func(c *Cook) error {
		if !c.Open(index) {
			return ErrInvalid
		}
		switch check := &c.Checks[index]; {
		case check.Failed():
			return ErrFailed
		case check.Met():
		case slices.Contains(check.Grounds, ground), ground == Confirmed && !check.Measured():
			check.Ground = ground
		default:
			return ErrInvalid
		}
		return nil
	})
}
