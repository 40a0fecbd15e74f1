package house

import (
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// An Objection is one reason not to cook something, or to take care. It is for adults' eyes only.
type Objection struct {
	Kind Kind
	// What is the food, allergen, diet, operation, zone or figure that the rule is about.
	What string
	// Ingredient is the one at fault, if one is.
	Ingredient *recipe.Ingredient
	// Fact is nil for a rule that holds in every household.
	Fact *facet.Fact
}

// A Kind is a sort of rule.
type Kind string

// The kinds that refuse a dish.
const (
	Allergy         Kind = "allergy"
	AllergyUnstated Kind = "allergy_unstated"
	AllergyInStock  Kind = "allergy_in_stock"
	Intolerance     Kind = "intolerance"
	Diet            Kind = "diet"
	MeatWithMilk    Kind = "meat_with_milk"
	Medication      Kind = "medication"
	Pregnancy       Kind = "pregnancy"
	Offensive       Kind = "offensive"
	HardNO          Kind = "hard_no"
	Operation       Kind = "operation"
)

// The kinds that refuse a machine, or a person.
const (
	Task         Kind = "task"
	ClosedZone   Kind = "closed_zone"
	BusyZone     Kind = "busy_zone"
	QuietHours   Kind = "quiet_hours"
	CookingHours Kind = "cooking_hours"
	TooLong      Kind = "too_long"
	Unattended   Kind = "unattended_heat"
	PeakPower    Kind = "peak_power"
	PowerQuota   Kind = "power_quota"
	GasQuota     Kind = "gas_quota"
	Authority    Kind = "authority"
	Unprotected  Kind = "unprotected"
)

// The kinds of caution.
const (
	Doubt     Kind = "doubt"
	Slaughter Kind = "slaughter"
	Pets      Kind = "pets"
	Texture   Kind = "texture"
	BadStock  Kind = "bad_stock"
)

// Refusal is all that is said to whoever asked. It reaches agents, devices and
// logs, so there are only two, and neither tells one rule from another.
func (k Kind) Refusal() *execution.Plan {
	const remedy = "an adult of the household can see why, on the console or the command line"
	if k == Allergy || k == AllergyUnstated || k == AllergyInStock {
		return cook.Refuse(execution.AllergenBlock, "a standing block in this kitchen rules the recipe out", "choose another recipe; "+remedy)
	}
	return cook.Refuse(execution.NotAuthorized, "a rule of the house does not allow this", remedy)
}

// Refused reports whether a refusal is one of ours. A meal puts its dish's id first.
func Refused(r *execution.Refusal) bool {
	return r != nil && (strings.HasSuffix(r.Detail, Allergy.Refusal().Refusal.Detail) || strings.HasSuffix(r.Detail, Diet.Refusal().Refusal.Detail))
}

var sentences = map[Kind]string{
	Allergy:         "someone is allergic to %s",
	AllergyUnstated: "someone is allergic to %s, and the recipe does not rule it out; to confirm its allergens, choose 'Structure it for a device' on its page in the console",
	AllergyInStock:  "someone is allergic to %s, which all that is in stock lists",
	Intolerance:     "someone cannot tolerate %s",
	Diet:            "it is not %s",
	MeatWithMilk:    "it has meat with milk, which is not %s",
	Medication:      "a medicine rules out %s",
	Pregnancy:       "%s is advised against in pregnancy",
	Offensive:       "%s would offend",
	HardNO:          "%s is never used in this kitchen",
	Operation:       "%s is never done in this kitchen",
	Task:            "%s is not among the jobs that a machine may do",
	ClosedZone:      "the zone %s is closed to machines",
	BusyZone:        "the zone %s is in use at that time",
	QuietHours:      "it would run into the quiet hours, %s",
	CookingHours:    "it would not fit within the cooking hours, %s",
	TooLong:         "it would take too long, by our estimate: %s",
	Unattended:      "%s would heat with nobody there",
	PeakPower:       "it would draw too much at once: %s",
	PowerQuota:      "it would go over the day's electricity, by our estimate: %s",
	GasQuota:        "it would go over the day's gas, by our estimate: %s",
	Authority:       "the role %s may not start this",
	Unprotected:     "a diner is vulnerable, and %s cannot be told to cook eggs through",
	Doubt:           "we cannot tell whether it keeps the rule on %s",
	Slaughter:       "we cannot tell whether the meat is %s",
	Pets:            "keep %s away from the pets",
	Texture:         "we cannot check that it is soft enough for IDDSI level %s",
	BadStock:        "the %s in stock is recalled, spoiled or out of date",
}

// String gives the objection in English.
func (o Objection) String() string {
	what := o.What
	if o.Kind == Diet || o.Kind == Doubt {
		what = strings.ReplaceAll(what, "_", "-")
	}
	said := fmt.Sprintf(sentences[o.Kind], what)
	if o.Ingredient != nil {
		return ingredient.Pick(ingredient.Names(o.Ingredient), "en").Text + ": " + said
	}
	return said
}
