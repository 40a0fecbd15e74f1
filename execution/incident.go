package execution

import "github.com/cookwala/cookwala/document"

// An IncidentReport tells others of an accident or a near miss. It has a date
// but no time, and no names, so that it cannot be traced to a household.
type IncidentReport struct {
	Core string `json:"core" is:"coreVersion"`
	Kind string `json:"kind" const:"IncidentReport"`
	ID   string `json:"id" is:"id"`
	Date string `json:"date" format:"date"`
	// Category is one of recipe.IncidentTypes.
	Category            string              `json:"category"`
	Severity            document.HarmLevel  `json:"severity"`
	Outcome             string              `json:"outcome,omitzero" enum:"near_miss,minor_injury,injury,property_damage,illness_suspected,none"`
	Op                  string              `json:"op,omitzero" is:"vocabId"`
	DeviceModel         string              `json:"deviceModel,omitzero"`
	Recipe              string              `json:"recipe,omitzero" is:"globalRef"`
	SafetyLimitsFired   []string            `json:"safetyLimitsFired,omitzero"`
	Description         string              `json:"description" maxLength:"4000"`
	ContributingFactors []string            `json:"contributingFactors,omitzero" enum:"sensor_missing,sensor_fault,envelope_unclear,recipe_error,agent_instruction,human_override,network,power,other"`
	Extensions          document.Extensions `json:",embed"`
}
