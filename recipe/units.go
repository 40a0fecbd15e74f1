package recipe

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// The errors of [Convert], to be told apart with [errors.Is].
var (
	ErrBadAmount         = errors.New("amount is out of range")
	ErrUnknownUnit       = errors.New("unknown unit")
	ErrIncompatibleUnits = errors.New("the standard defines no such conversion")
	ErrNeedsDensity      = errors.New("converting between mass and volume needs a density")
	ErrBadDensity        = errors.New("density must be a finite number above 0")
)

// A unitSize is how much of a base unit one unit holds.
type unitSize struct {
	base   string
	factor float64
}

// unitSizes has every unit of the standard. It relates only masses and volumes,
// so each of the others is its own base, even mm and cm.
var unitSizes = map[string]unitSize{
	"mg":    {"g", 0.001},
	"pinch": {"g", 0.36},
	"g":     {"g", 1},
	"kg":    {"g", 1000},

	"dash": {"ml", 0.6},
	"ml":   {"ml", 1},
	"tsp":  {"ml", 5},
	"tbsp": {"ml", 15},
	"cup":  {"ml", 240},
	"l":    {"ml", 1000},

	"pcs":  {"pcs", 1},
	"pct":  {"pct", 1},
	"degC": {"degC", 1},
	"s":    {"s", 1},
	"rpm":  {"rpm", 1},
	"mm":   {"mm", 1},
	"cm":   {"cm", 1},
	"W":    {"W", 1},
	"kW":   {"kW", 1},
	"Pa":   {"Pa", 1},
	"kPa":  {"kPa", 1},
}

// Convert expresses an amount in another unit, without rounding. The density
// may be nil unless one unit is a mass and the other a volume.
func Convert(value float64, from, to string, densityGPerMl *float64) (float64, error) {
	if !isFinite(value) || value < 0 {
		return 0, fmt.Errorf("%w: %v is not a finite number from 0 up", ErrBadAmount, value)
	}
	if d := densityGPerMl; d != nil && (!isFinite(*d) || *d <= 0) {
		return 0, fmt.Errorf("%w, not %v", ErrBadDensity, *d)
	}
	source, err := sizeOfUnit(from)
	if err != nil {
		return 0, err
	}
	target, err := sizeOfUnit(to)
	if err != nil {
		return 0, err
	}

	amount := value * source.factor
	switch {
	case source.base == target.base:
	case !source.isMassOrVolume() || !target.isMassOrVolume():
		return 0, fmt.Errorf("%s to %s: %w", from, to, ErrIncompatibleUnits)
	case densityGPerMl == nil:
		return 0, fmt.Errorf("%s to %s: %w", from, to, ErrNeedsDensity)
	case target.base == "g":
		amount *= *densityGPerMl
	default:
		amount /= *densityGPerMl
	}
	amount /= target.factor
	if !isFinite(amount) {
		return 0, fmt.Errorf("%w: %v %s is too much to count in %s", ErrBadAmount, value, from, to)
	}
	return amount, nil
}

func (u unitSize) isMassOrVolume() bool { return u.base == "g" || u.base == "ml" }

func sizeOfUnit(name string) (unitSize, error) {
	if size, ok := unitSizes[name]; ok {
		return size, nil
	}
	known := slices.Sorted(maps.Keys(unitSizes))
	if near, ok := document.Nearest(name, known); ok {
		return unitSize{}, fmt.Errorf("%w %q (did you mean %q?)", ErrUnknownUnit, name, near)
	}
	return unitSize{}, fmt.Errorf("%w %q (the units are %s)", ErrUnknownUnit, name, strings.Join(known, ", "))
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// RoundAmount rounds to the six decimals that the standard gives a converted amount in.
func RoundAmount(value float64) float64 {
	// By way of text, since multiplying by 1e6 can overflow.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'f', 6, 64), 64)
	return rounded
}
