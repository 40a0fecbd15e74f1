package console

import (
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// FactType names a type by its id. Its English is the registry's own label.
func (l *locale) FactType(id string) string {
	if t := facet.Lookup(id); t != nil {
		return l.T(t.Label)
	}
	return id
}

var factFamilies = map[string]string{
	"self": msg("The robot itself"), "mandate": msg("House rules"), "household.people": msg("People at home"), "household.pets": msg("Pets"),
	"household.culture": msg("Faith and customs"), "household.tastes": msg("Likes and dislikes"), "household.health": msg("Health and allergies"),
	"household.behavior": msg("Habits at meals"), "household.economics": msg("Money"), "space": msg("Rooms and equipment"),
	"space.environment": msg("Air, light and noise"), "devices": msg("Other devices"), "resources": msg("Power, gas and water"),
	"commerce": msg("Shopping and deliveries"), "service": msg("Serving meals"), "history": msg("What has happened"),
}

// FactFamily names a family of types.
func (l *locale) FactFamily(f facet.Family) string { return l.Named(factFamilies, string(f)) }

var constraintNames = map[string]string{
	"access_point": msg("Where to hand things over"), "allergen_block": msg("Allergens to keep out"), "avoid_ingredient": msg("What to leave out"),
	"budget_cap": msg("The most to spend"), "caution_level": msg("How carefully to move"), "child_safe_zones": msg("Places that are not for children"),
	"cuisine_preference": msg("Cuisines to choose from"), "delivery_window": msg("When to deliver next"), "device_fault_summary": msg("How many faults there have been"),
	"diet_rule": msg("Diets to keep to"), "equipment_available": msg("What there is to cook with"), "heat_sources": msg("What heat may be used"),
	"labeling_required": msg("What has to be on the label"), "no_movement_zone": msg("Where a robot must not move"), "packaging_preference": msg("How to pack"),
	"pet_safe_storage": msg("Foods to shut away"), "portion_count": msg("How much to cook"), "presence_required": msg("Whether someone has to be there"),
	"quiet_hours": msg("Quiet hours"), "robot_runtime_minutes": msg("How long a robot can work"), "serve_window": msg("When to serve"),
	"serving_form": msg("How to serve"), "spice_level": msg("How much chilli"), "texture_level": msg("How soft food must be"),
}

// ConstraintName says what a constraint is about.
func (l *locale) ConstraintName(c facet.ConstraintType) string {
	return l.Named(constraintNames, string(c))
}

// outsiderWords are each role's name and its question, which Arabic cannot build from the name.
var outsiderWords = map[facet.Role][2]string{
	facet.Grocer:      {msg("Grocer"), msg("What would a grocer see?")},
	facet.Delivery:    {msg("Courier"), msg("What would a courier see?")},
	facet.Planner:     {msg("Meal planner"), msg("What would a meal planner see?")},
	facet.DeviceMaker: {msg("Device maker"), msg("What would a device's maker see?")},
	facet.OtherRobot:  {msg("Another robot"), msg("What would another robot see?")},
	facet.Insurer:     {msg("Insurer"), msg("What would an insurer see?")},
	facet.Program:     {msg("Food program"), msg("What would a food program see?")},
	facet.Dataset:     {msg("Research data set"), msg("What would a research data set get?")},
}

// Outsider names a recipient's role.
func (l *locale) Outsider(r facet.Role) string { return l.T(outsiderWords[r][0]) }

var factSources = map[string]string{
	"declared": msg("One of us said so"), "observed": msg("A device saw it"), "reported": msg("A device or a service reported it"),
	"inferred": msg("A guess, never used for safety"),
}

var privacyNames = map[string]string{
	"public": msg("Not private"), "household": msg("Private"), "sensitive": msg("Sensitive"), "secret": msg("Secret"),
}

// keptWords go by the detail if there is one, and else by the reason.
var keptWords = map[string]string{
	string(constraint.NeverTravels): msg("These never leave the home"),
	string(constraint.NoConsent):    msg("You have given no consent for these"),
	string(constraint.NotForRole):   msg("These are none of their business"),
	string(constraint.UnknownFacet): msg("The hub does not know what these are"),
	string(constraint.HeldBack):     msg("You have held these back"),
	string(constraint.Stale):        msg("These are out of date"),
	string(constraint.NoInsurer):    msg("You have named no insurer"),
	string(constraint.NoValue):      msg("These give them nothing to act on"),
}

var numberedSubjects = map[string]string{"adult_member": msg("Adult %d"), "child_member": msg("Child %d"), "device": msg("Device %d")}

const wholeHome = "household"

// Subject says who or what a fact is about. One that we did not offer stays as it was written.
func (l *locale) Subject(subject string) string {
	at := strings.LastIndexByte(subject, '_')
	n, err := strconv.Atoi(subject[at+1:])
	zone, isZone := strings.CutPrefix(subject, "zone:")
	switch role := numberedSubjects[subject[:max(at, 0)]]; {
	case subject == wholeHome:
		return l.T("The whole household")
	case role != "" && err == nil:
		return l.T(role, n)
	case memberNames[subject] != "":
		return l.T(memberNames[subject])
	case isZone && string(facet.ZoneNamed(zone)) == zone:
		return l.choiceWord("zone", zone)
	}
	return subject
}

var mishapNames = map[string]string{
	"bland": msg("Too bland"), "too_salty": msg("Too salty"), "too_sour": msg("Too sour"), "too_spicy": msg("Too spicy"), "too_sweet": msg("Too sweet"),
	"burnt_smell": msg("A smell of burning"), "burnt_surface": msg("Burnt on top"), "color_wrong": msg("The wrong colour"), "overcooked": msg("Cooked too long"),
	"scorched_bottom": msg("Caught on the bottom"), "sunk": msg("It sank"), "underbaked": msg("Not baked through"), "undercooked": msg("Not cooked through"),
	"curdled": msg("It curdled"), "dough_too_dry": msg("Dry dough"), "dough_too_sticky": msg("Sticky dough"), "emulsion_broke": msg("The sauce split"),
	"texture_wrong": msg("The wrong texture"), "too_thick": msg("Too thick"), "too_thin": msg("Too runny"),
	"allergen_cross_contact": msg("An allergen got in"), "ccp_failed": msg("A safety check failed"), "foreign_object": msg("Something fell into the food"),
	"left_out": msg("Food was left out"), "pest": msg("Insects or mice"), "spoiled_ingredient": msg("An ingredient had gone off"),
	"time_temp_abuse": msg("Too long at an unsafe temperature"),
	"boilover":        msg("It boiled over"), "dropped": msg("Something was dropped"), "overheat": msg("Something got too hot"), "spill": msg("Something was spilt"),
	"untrusted_instruction": msg("An order came from a stranger"), "wrong_order": msg("Steps were out of order"),
	"equipment_missing": msg("A tool was missing"), "gas_outage": msg("The gas ran out"), "missing_ingredient": msg("An ingredient was missing"),
	"not_enough": msg("There was not enough"), "power_outage": msg("The power went off"), "wrong_ingredient": msg("The wrong ingredient went in"),
	"actuator_failure": msg("A moving part failed"), "equipment_failure": msg("An appliance broke down"), "robot_battery_low": msg("The robot ran low on charge"),
	"robot_stuck": msg("The robot got stuck"), "sensor_failure": msg("A sensor stopped working"), "sensor_implausible": msg("A reading made no sense"),
	"sensor_uncalibrated": msg("A sensor needed calibrating"),
	"done_early":          msg("Ready too early"), "guests_late": msg("The guests were late"), "running_late": msg("The meal was late"),
}

// Mishap names a category of incident.
func (l *locale) Mishap(id string) string {
	return l.Named(mishapNames, strings.TrimPrefix(id, "cw.incident."))
}

// zoneCities are offered first. Any other time zone can be typed.
var zoneCities = map[string]string{
	"Africa/Algiers": msg("Algiers"), "Africa/Cairo": msg("Cairo"), "Africa/Casablanca": msg("Casablanca"), "Africa/Johannesburg": msg("Johannesburg"),
	"Africa/Khartoum": msg("Khartoum"), "Africa/Lagos": msg("Lagos"), "Africa/Nairobi": msg("Nairobi"), "Africa/Tripoli": msg("Tripoli, Libya"), "Africa/Tunis": msg("Tunis"),
	"America/Chicago": msg("Chicago"), "America/Denver": msg("Denver"), "America/Los_Angeles": msg("Los Angeles"), "America/New_York": msg("New York"), "America/Sao_Paulo": msg("São Paulo"),
	"Asia/Amman": msg("Amman"), "Asia/Baghdad": msg("Baghdad"), "Asia/Beirut": msg("Beirut"), "Asia/Damascus": msg("Damascus"), "Asia/Dubai": msg("Dubai"), "Asia/Jakarta": msg("Jakarta"),
	"Asia/Karachi": msg("Karachi"), "Asia/Kolkata": msg("Delhi"), "Asia/Riyadh": msg("Riyadh"), "Asia/Singapore": msg("Singapore"), "Asia/Tokyo": msg("Tokyo"),
	"Australia/Sydney": msg("Sydney"), "Europe/Berlin": msg("Berlin"), "Europe/Istanbul": msg("Istanbul"), "Europe/London": msg("London"), "Europe/Paris": msg("Paris"),
}
