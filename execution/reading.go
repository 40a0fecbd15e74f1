package execution

import (
	"cmp"
	"math"

	"github.com/cookwala/cookwala/recipe"
)

// perReading is how many of a unit make one of what sensors give: °C, kPa, g or a plain ratio.
var perReading = map[recipe.Unit]float64{recipe.Pascal: 1000, recipe.Kilogram: 0.001, recipe.Milligram: 1000, recipe.Percent: 100}

// Passing returns the readings that pass a check. An end that is open is infinite.
// A check with no figure is on a cue, which passes from a confidence of a half.
func Passing(check *recipe.Condition) recipe.Band {
	const likely = 0.5
	band, per := recipe.Band{Min: math.Inf(-1), Max: math.Inf(1)}, cmp.Or(perReading[check.Unit], 1)
	switch eq := check.Eq.(type) {
	case float64:
		near := max(0.01*math.Abs(eq), 0.05)
		return recipe.Band{Min: (eq - near) / per, Max: (eq + near) / per}
	case bool:
		if eq {
			band.Min = likely
		} else {
			band.Max = likely
		}
		return band
	}
	floor, hasFloor := check.Floor()
	ceiling, hasCeiling := check.Ceiling()
	if hasFloor {
		band.Min = floor / per
	} else if !hasCeiling {
		band.Min = max(check.Confidence, likely)
	}
	if hasCeiling {
		band.Max = ceiling / per
	}
	return band
}

// Probed returns the food that a check's sensor has to be pointed at. A medium
// has one temperature, whichever food in it the check names.
func Probed(check *recipe.Condition) string {
	if medium := MediumOf(check.Sensor); medium != "" && medium != recipe.MediumProduct {
		return ""
	}
	return check.Target
}
