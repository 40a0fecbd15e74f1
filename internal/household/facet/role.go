package facet

import (
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A ConstraintType is one thing that an outsider can be told.
type ConstraintType string

// The types of constraint.
const (
	AccessPoint         ConstraintType = "access_point"
	AllergenBlock       ConstraintType = "allergen_block"
	AvoidIngredient     ConstraintType = "avoid_ingredient"
	BudgetCap           ConstraintType = "budget_cap"
	CautionLevel        ConstraintType = "caution_level"
	ChildSafeZones      ConstraintType = "child_safe_zones"
	CuisinePreference   ConstraintType = "cuisine_preference"
	DeliveryWindow      ConstraintType = "delivery_window"
	DeviceFaultSummary  ConstraintType = "device_fault_summary"
	DietRule            ConstraintType = "diet_rule"
	EquipmentAvailable  ConstraintType = "equipment_available"
	HeatSources         ConstraintType = "heat_sources"
	LabelingRequired    ConstraintType = "labeling_required"
	NoMovementZone      ConstraintType = "no_movement_zone"
	PackagingPreference ConstraintType = "packaging_preference"
	PetSafeStorage      ConstraintType = "pet_safe_storage"
	PortionCount        ConstraintType = "portion_count"
	PresenceRequired    ConstraintType = "presence_required"
	QuietHours          ConstraintType = "quiet_hours"
	RobotRuntime        ConstraintType = "robot_runtime_minutes"
	ServeWindow         ConstraintType = "serve_window"
	ServingForm         ConstraintType = "serving_form"
	SpiceLevel          ConstraintType = "spice_level"
	TextureLevel        ConstraintType = "texture_level"
)

// Values lists the types of constraint.
func (ConstraintType) Values() []ConstraintType {
	return []ConstraintType{
		AccessPoint, AllergenBlock, AvoidIngredient, BudgetCap, CautionLevel, ChildSafeZones, CuisinePreference, DeliveryWindow,
		DeviceFaultSummary, DietRule, EquipmentAvailable, HeatSources, LabelingRequired, NoMovementZone, PackagingPreference,
		PetSafeStorage, PortionCount, PresenceRequired, QuietHours, RobotRuntime, ServeWindow, ServingForm, SpiceLevel, TextureLevel,
	}
}

// A Role is what an outsider is to the home.
type Role string

// The roles, which are a closed list.
const (
	Grocer      Role = "grocer"
	Delivery    Role = "delivery"
	Planner     Role = "planner"
	DeviceMaker Role = "device_maker"
	OtherRobot  Role = "other_robot"
	Insurer     Role = "insurer"
	Program     Role = "program"
	Dataset     Role = "dataset"
)

// Values lists the roles.
func (Role) Values() []Role {
	return []Role{Grocer, Delivery, Planner, DeviceMaker, OtherRobot, Insurer, Program, Dataset}
}

// ParseRole takes a role's exact name only: a guess could pick one that is told more.
func ParseRole(name string) (Role, error) {
	roles := Role(name).Values()
	if slices.Contains(roles, Role(name)) {
		return Role(name), nil
	}
	if near, ok := document.Nearest(name, texts(roles)); ok {
		return "", fmt.Errorf("%.40q is not a recipient role (did you mean %q?)", name, near)
	}
	return "", fmt.Errorf("%.40q is not a recipient role; the roles are %v", name, roles)
}

// Receives lists the constraints that a role may be told.
func (r Role) Receives() []ConstraintType { return slices.Clone(receives[r]) }

var receives = map[Role][]ConstraintType{
	Grocer:   {AccessPoint, AllergenBlock, BudgetCap, DeliveryWindow, LabelingRequired, PackagingPreference},
	Delivery: {AccessPoint, DeliveryWindow, PackagingPreference},
	Planner: {
		AllergenBlock, AvoidIngredient, BudgetCap, CautionLevel, ChildSafeZones, CuisinePreference, DietRule, EquipmentAvailable, HeatSources,
		NoMovementZone, PetSafeStorage, PortionCount, PresenceRequired, QuietHours, RobotRuntime, ServeWindow, ServingForm, SpiceLevel, TextureLevel,
	},
	DeviceMaker: {DeviceFaultSummary, RobotRuntime},
	OtherRobot:  {ChildSafeZones, EquipmentAvailable, NoMovementZone, PetSafeStorage, QuietHours},
	Insurer:     {DeviceFaultSummary},
}

// TakesDisclosures is false for the roles that no grant can show a value to.
func (r Role) TakesDisclosures() bool { return r != Insurer && len(receives[r]) > 0 }

func texts[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = string(v)
	}
	return list
}
