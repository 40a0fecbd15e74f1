package facet

// The values about devices and the room.

// A Battery is a robot's.
type Battery struct {
	Pct        float64  `json:"pct" minimum:"0" maximum:"100"`
	HealthPct  *float64 `json:"healthPct,omitzero" minimum:"0" maximum:"100"`
	ReservePct float64  `json:"reservePct,omitzero" minimum:"0" maximum:"100"`
	// FullMinutes is how long a new one lasts from full.
	FullMinutes float64 `json:"fullMinutes,omitzero" minimum:"1" maximum:"10000"`
}

// Faults has an entry for each, so a category may repeat.
type Faults struct {
	Faults []string `json:"faults" maxItems:"200" enum:"sensor,heater,cooling,motor,gripper,battery,seal,network,software,recall,other"`
}

// Senses are those of a robot that cannot be relied on.
type Senses struct {
	Degraded []string `json:"degraded" maxItems:"10" enum:"vision,temperature,weight,touch,hearing,smoke"`
}

// Lighting says what is wrong with the light.
type Lighting struct {
	Problems []string `json:"problems" maxItems:"10" enum:"dim,glare"`
}

// Equipment is a sort of thing to cook with.
type Equipment string

// Values lists the sorts.
func (Equipment) Values() []Equipment {
	return []Equipment{
		"hob", "oven", "microwave", "grill", "air_fryer", "pressure_cooker", "rice_cooker", "slow_cooker", "kettle", "blender", "mixer",
		"scale", "thermometer", "fridge", "freezer", "dishwasher", "hood", "window", "garden", "robot_arm", "mobile_robot",
	}
}

// AtHand is equipment that can be used.
type AtHand struct {
	Equipment []Equipment `json:"equipment" maxItems:"30"`
}

// OutOfUse is equipment that cannot.
type OutOfUse struct {
	Unavailable []Equipment `json:"unavailable" maxItems:"30"`
}

// Appliances describes the hob and the oven in any words. All that is read of
// those is what they burn: induction, electric, gas, wood or charcoal, or "none".
type Appliances struct {
	Hob       string      `json:"hob,omitzero" maxLength:"60"`
	Oven      string      `json:"oven,omitzero" maxLength:"60"`
	Equipment []Equipment `json:"equipment,omitzero" maxItems:"30"`
}

// Insurance names the one insurer that may have counts of faults.
type Insurance struct {
	Insurer string `json:"insurer,omitzero" maxLength:"200"`
}
