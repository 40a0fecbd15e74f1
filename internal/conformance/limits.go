package conformance

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A limit that cannot be understood is not enforced, while its author believes
// that it is. So most of what is doubtful in a pack is an error.
func checkLimits(c *checker, pack *device.Limits) {
	ids := c.newScope("limit")
	for i, limit := range pack.Limits {
		p := at().item("limits", i)
		ids.declare(p.to("id"), limit.ID)
		c.checkFigures(p, limit)
		c.checkAppliesTo(p.to("appliesTo"), limit.AppliesTo)
	}
}

// figures gives, for the kinds of limit that have numbers, the one that is
// required and the units that make sense.
var figures = map[device.LimitKind]struct {
	required string
	units    []string
}{
	device.LimitMaxTemp:     {"max", []string{"degC"}},
	device.LimitMinCoreTemp: {"min", []string{"degC"}},
	device.LimitPressure:    {"max", []string{"kPa"}},
	device.LimitTimeTemp:    {"", []string{"degC", "s", "min", "h"}},
	device.LimitStop:        {"", []string{"s", "min", "h"}},
}

func (c *checker) checkFigures(p path, limit device.Limit) {
	c.checkRange(p, limit.Min, limit.Max)
	c.duration(p, limit.HoldFor, "holdFor")

	want, ok := figures[limit.Kind]
	if !ok {
		return
	}
	if want.required == "min" && limit.Min == nil || want.required == "max" && limit.Max == nil {
		c.errorf(p.to(want.required), "a %s limit needs a %q", limit.Kind, want.required)
	}
	if limit.Kind == device.LimitStop {
		c.checkPositive(p.to("max"), limit.Max)
	}
	units := strings.Join(want.units, " or ")
	switch {
	case limit.Unit == "" && (limit.Min != nil || limit.Max != nil):
		c.errorf(p.to("unit"), "a %s limit needs a \"unit\" for its number: %s", limit.Kind, units)
	case limit.Unit != "" && !slices.Contains(want.units, limit.Unit):
		c.errorf(p.to("unit"), "a %s limit is in %s, not %s", limit.Kind, units, limit.Unit)
	}
}

var foodClasses = texts(
	recipe.ClassPoultry, recipe.ClassGroundMeat, recipe.ClassEggDish,
	recipe.ClassLeftovers, recipe.ClassWholeMeat, recipe.ClassFish,
)

var media = texts(
	recipe.MediumNone, recipe.MediumWater, recipe.MediumOil, recipe.MediumPanSurface, recipe.MediumAir,
	recipe.MediumSteam, recipe.MediumPressure, recipe.MediumRadiant, recipe.MediumAmbient, recipe.MediumProduct,
)

func texts[T ~string](values ...T) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = string(v)
	}
	return texts
}

func (c *checker) checkAppliesTo(p path, to device.AppliesTo) {
	for i, id := range to.Ops {
		c.checkOperationID(p.item("ops", i), id)
	}
	if medium := string(to.Medium); medium != "" && !slices.Contains(media, medium) {
		c.errorf(p.to("medium"), "no operation has the medium %.80q, so the limit would never apply", medium).
			suggest(medium, media).advise("choose from " + strings.Join(media, ", "))
	}
	// The standard has no list of classes, and another executor may know more.
	if class := to.FoodClass; class != "" && !slices.Contains(foodClasses, class) {
		c.warnf(p.to("foodClass"), "this version puts no food in the class %.80q, so the limit would never apply", class).
			suggest(class, foodClasses).advise("the classes are " + strings.Join(foodClasses, ", "))
	}
}
