package humanitarian

import "github.com/cookwala/cookwala/document"

// A Distribution is the total of what one site served on one day.
type Distribution struct {
	Profile          string              `json:"profile" is:"aidProfile"`
	Kind             string              `json:"kind" const:"Distribution"`
	ID               string              `json:"id" is:"reportId"`
	Org              string              `json:"org" is:"organization"`
	OrgRole          Role                `json:"orgRole,omitzero"`
	Site             Site                `json:"site"`
	Date             string              `json:"date" format:"date"`
	Form             Form                `json:"form,omitzero"`
	Meals            int                 `json:"meals" minimum:"0"`
	People           *People             `json:"people,omitzero"`
	Audiences        []Audience          `json:"audienceGroups,omitzero" unique:"true"`
	KgUsed           *float64            `json:"kgUsed,omitzero" minimum:"0" maximum:"1000000"`
	KgRescuedUsed    *float64            `json:"kgRescuedUsed,omitzero" minimum:"0" maximum:"1000000"`
	Offers           []string            `json:"offers,omitzero" is:"reportId"`
	Menu             *Menu               `json:"menu,omitzero"`
	Cost             *Cost               `json:"cost,omitzero"`
	VolunteerMinutes *int                `json:"volunteerMinutes,omitzero" minimum:"0"`
	RulePack         string              `json:"rulePack,omitzero"`
	Findings         []string            `json:"findings,omitzero" is:"limitId"`
	SafetyIncidents  *int                `json:"safetyIncidents,omitzero" minimum:"0"`
	Note             string              `json:"note,omitzero" maxLength:"280"`
	Extensions       document.Extensions `json:",embed" keys:"plainExtension"`
}

// A Form is how food was handed out.
type Form string

// Values lists the forms.
func (Form) Values() []Form { return []Form{"hot_meals", "food_parcels", "school_meals", "mixed"} }

// A Menu is what was served.
type Menu struct {
	Recipes      []string    `json:"recipes,omitzero" maxLength:"120"`
	PerPersonDay *Nutrients  `json:"perPersonDay,omitzero"`
	PerMeal      *Nutrients  `json:"perMeal,omitzero"`
	FoodClasses  []FoodClass `json:"foodClasses,omitzero" unique:"true"`
}

// Nutrients are those of a meal or of a day's food. Nil is not known.
type Nutrients struct {
	EnergyKcal    *float64 `json:"energyKcal,omitzero" minimum:"0"`
	ProteinG      *float64 `json:"proteinG,omitzero" minimum:"0"`
	FatG          *float64 `json:"fatG,omitzero" minimum:"0"`
	SaturatedFatG *float64 `json:"saturatedFatG,omitzero" minimum:"0"`
	TransFatG     *float64 `json:"transFatG,omitzero" minimum:"0"`
	FreeSugarsG   *float64 `json:"freeSugarsG,omitzero" minimum:"0"`
	SodiumMg      *float64 `json:"sodiumMg,omitzero" minimum:"0"`
	FruitVegG     *float64 `json:"fruitVegG,omitzero" minimum:"0"`
	FibreG        *float64 `json:"fibreG,omitzero" minimum:"0"`
}

// Cost is what a distribution cost, by part.
type Cost struct {
	Food      *Money `json:"food,omitzero"`
	Transport *Money `json:"transport,omitzero"`
	Staff     *Money `json:"staff,omitzero"`
	Energy    *Money `json:"energy,omitzero"`
}
