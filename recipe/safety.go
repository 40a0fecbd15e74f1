package recipe

import "github.com/cookwala/cookwala/document"

// Safety is what a recipe declares about its dangers. It can only add to the
// limits that a device enforces.
type Safety struct {
	Hazards     []Hazard            `json:"hazards"`
	CCPs        []CCP               `json:"ccps,omitzero"`
	Allergens   AllergenLists       `json:"allergens"`
	Dietary     []DietaryClaim      `json:"dietary,omitzero"`
	Supervision Supervision         `json:"supervision"`
	Abort       Abort               `json:"abort"`
	Environment Environment         `json:"environment,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Hazard is a danger that steps refer to by ID.
type Hazard struct {
	ID         string              `json:"id" is:"ref"`
	Type       string              `json:"type" is:"vocabId"`
	Severity   document.HarmLevel  `json:"severity"`
	Mitigation []string            `json:"mitigation,omitzero"`
	Limits     Params              `json:"limits,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A CCP is a critical control point: a step at which the food must be shown to
// be safe.
type CCP struct {
	ID     string `json:"id" is:"ref"`
	Hazard string `json:"hazard"`
	Node   string `json:"node" is:"ref"`
	// CriticalLimit is prose, as a string or an object of strings. Limit is the
	// form that a machine can check.
	CriticalLimit document.Raw `json:"criticalLimit" type:"string,object"`
	Limit         *Condition   `json:"limit,omitzero"`
	Monitoring    []string     `json:"monitoring"`
	Corrective    string       `json:"corrective"`
	// Record is true unless stated.
	Record     *bool               `json:"record,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// AllergenLists are the allergens that a recipe declares. A nil list was not
// stated, which is not the same as an empty one.
type AllergenLists struct {
	EU14       []string            `json:"eu14,omitzero" enum:"cereals_gluten,crustaceans,eggs,fish,peanuts,soybeans,milk,nuts,celery,mustard,sesame,sulphites,lupin,molluscs"`
	US9        []string            `json:"us9,omitzero" enum:"milk,eggs,fish,crustacean_shellfish,tree_nuts,peanuts,wheat,soybeans,sesame"`
	MayContain []string            `json:"mayContain,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A DietaryClaim says that a dish suits a diet, and on what grounds.
type DietaryClaim struct {
	Claim   string `json:"claim" enum:"halal,kosher,vegetarian,vegan,gluten_free,dairy_free,lactose_free,nut_free,low_sodium,diabetic_friendly,pregnancy_safe,infant_safe"`
	Basis   string `json:"basis" enum:"ingredients,certified"`
	Ruleset string `json:"ruleset,omitzero"`
	// Certificate predates Certifications, which new recipes should use.
	Certificate    string                      `json:"certificate,omitzero"`
	Note           string                      `json:"note,omitzero"`
	Certifications []document.CertificationRef `json:"certifications,omitzero"`
	Extensions     document.Extensions         `json:",embed"`
}

// Supervision says whether a recipe needs a person, and why.
type Supervision struct {
	Default    SupervisionLevel    `json:"default"`
	Reasons    map[string]string   `json:"reasons,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A SupervisionLevel is how involved a person has to be.
type SupervisionLevel string

// The levels of supervision.
const (
	UnattendedOK     SupervisionLevel = "unattended_ok"
	PresenceRequired SupervisionLevel = "presence_required"
	HandsOnRequired  SupervisionLevel = "hands_on_required"
)

// Values lists the levels of supervision, lightest first.
func (SupervisionLevel) Values() []SupervisionLevel {
	return []SupervisionLevel{UnattendedOK, PresenceRequired, HandsOnRequired}
}

// Abort is how to leave the kitchen safe when cooking is cut short.
type Abort struct {
	Steps []string `json:"steps" enum:"heat_off,lid_on,vent_on,move_pan_to_cool_zone_if_capable,retract_arm,stop_motion,unlock_doors,alert_user,alert_emergency_contact,call_emergency_services_if_fire"`
	// NeverLeave names the nodes that must be watched throughout.
	NeverLeave []string            `json:"neverLeave,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Environment is what a recipe asks of the room.
type Environment struct {
	Ventilation string `json:"ventilation,omitzero" enum:"none,recommended,required"`
	OpenFlame   bool   `json:"openFlame,omitzero"`
	// SmokeExpected explains smoke. It never silences an alarm.
	SmokeExpected        bool                `json:"smokeExpected,omitzero"`
	ChildrenPetsKeepAway bool                `json:"childrenPetsKeepAway,omitzero"`
	Extensions           document.Extensions `json:",embed"`
}
