package humanitarian

// A RulePack is a versioned list of rules on food safety and nutrition.
type RulePack struct {
	Profile      string   `json:"profile" is:"aidProfile"`
	Kind         string   `json:"kind" const:"RulePack"`
	ID           string   `json:"id" is:"reportId"`
	Version      string   `json:"version" is:"version"`
	Title        string   `json:"title" maxLength:"120"`
	Status       string   `json:"status" enum:"draft,reviewed,adopted,retired"`
	Extends      string   `json:"extends,omitzero" maxLength:"120"`
	Jurisdiction string   `json:"jurisdiction,omitzero" maxLength:"80"`
	ReviewedBy   []string `json:"reviewedBy,omitzero" maxLength:"120"`
	Reviews      []Review `json:"reviews,omitzero"`
	Rules        []Rule   `json:"rules" minItems:"1"`
	Disclaimer   string   `json:"disclaimer" maxLength:"600"`
}

// Ref is how documents cite the pack.
func (p *RulePack) Ref() string { return p.ID + "@" + p.Version }

// A Review records that someone of a profession has read a pack.
type Review struct {
	Role         string `json:"role" maxLength:"80"`
	Organization string `json:"organization,omitzero" maxLength:"120"`
	Date         string `json:"date" format:"date"`
	Scope        string `json:"scope,omitzero" maxLength:"200"`
	Outcome      string `json:"outcome" enum:"approved,approved_with_changes,rejected"`
	Notes        string `json:"notes,omitzero" maxLength:"280"`
}

// A Rule is one check on an item or a menu.
type Rule struct {
	ID       string   `json:"id" is:"limitId"`
	Kind     string   `json:"kind" enum:"nutrient,energy_share,temperature,time,date_mark,allergen,food_class"`
	Applies  string   `json:"applies" enum:"menu_per_person_day,menu_per_meal,item_chilled,item_frozen,item_hot_held,item_cooked,item_any"`
	Check    Check    `json:"check"`
	Severity Severity `json:"severity"`
	// Audience is for readers. Only AudienceGroup decides whom the rule concerns.
	Audience      string   `json:"audience,omitzero" maxLength:"80"`
	AudienceGroup Audience `json:"audienceGroup,omitzero"`
	Message       string   `json:"message,omitzero" maxLength:"200"`
	Source        string   `json:"source" maxLength:"200"`
}

// A Check holds a rule's figures. A value equal to Min or Max passes.
type Check struct {
	Nutrient  string    `json:"nutrient,omitzero" enum:"energyKcal,proteinG,fatG,saturatedFatG,transFatG,freeSugarsG,sodiumMg,fruitVegG,fibreG"`
	Min       *float64  `json:"min,omitzero"`
	Max       *float64  `json:"max,omitzero"`
	Unit      string    `json:"unit,omitzero" enum:"mg,g,kcal,pct_energy,degC,hours,days"`
	DateKind  string    `json:"dateKind,omitzero" enum:"use_by,best_before"`
	Allergen  string    `json:"allergen,omitzero" const:"unknown"`
	FoodClass FoodClass `json:"foodClass,omitzero"`
}

// A Severity is what a finding means for the food.
type Severity string

// Block is "do not accept or serve". Warn is only recorded.
const (
	Block Severity = "block"
	Warn  Severity = "warn"
)

// Values lists the severities.
func (Severity) Values() []Severity { return []Severity{Block, Warn} }

// A Finding is a rule that a document falls foul of.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Detail   string   `json:"detail"`
	// LineID is the item, if the finding is about one.
	LineID string `json:"lineId,omitzero"`
}

// The rules that hold whatever the packs.
const (
	// RuleTempNotRecorded is for food that needs a reading and was accepted without.
	RuleTempNotRecorded = "safety.temp_not_recorded"
	// RuleRecalled is for accepting food that a trace has blocked.
	RuleRecalled = "safety.recalled"
)
