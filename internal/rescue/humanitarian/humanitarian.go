// Package humanitarian defines the documents of the Humanitarian Profile and its
// table of offer states. Parties are organizations and people are counts: no
// document has a place for a person.
package humanitarian

import "github.com/cookwala/cookwala/document"

// Profile is the version that new documents declare.
const Profile = "0.2.0"

// The values of the member kind.
const (
	KindOffer        = "Offer"
	KindClaim        = "Claim"
	KindHandover     = "Handover"
	KindDistribution = "Distribution"
	KindRulePack     = "RulePack"
	KindManifest     = "Manifest"
	KindImpact       = "ImpactSummary"
)

// A Role is what an organization does.
type Role string

// The roles.
const (
	Donor            Role = "donor"
	FoodBank         Role = "food_bank"
	CommunityKitchen Role = "community_kitchen"
	School           Role = "school"
	ReliefProgram    Role = "relief_program"
	Transporter      Role = "transporter"
	ColdStorage      Role = "cold_storage"
	Platform         Role = "platform"
	Farm             Role = "farm"
	Caterer          Role = "caterer"
	RobotKitchen     Role = "robot_kitchen"
)

// Values lists the roles.
func (Role) Values() []Role {
	return []Role{Donor, FoodBank, CommunityKitchen, School, ReliefProgram, Transporter, ColdStorage, Platform, Farm, Caterer, RobotKitchen}
}

// A Site is an organization's premises or an administrative area.
type Site struct {
	Country    string              `json:"country" is:"country"`
	Admin1     string              `json:"admin1" maxLength:"80"`
	Admin2     string              `json:"admin2,omitzero" maxLength:"80"`
	PCode      string              `json:"pcode,omitzero" maxLength:"20"`
	GLN        string              `json:"gln,omitzero" is:"gln"`
	Name       string              `json:"siteName,omitzero" maxLength:"80"`
	Lat        *float64            `json:"lat,omitzero" minimum:"-90" maximum:"90"`
	Lon        *float64            `json:"lon,omitzero" minimum:"-180" maximum:"180"`
	Extensions document.Extensions `json:",embed" keys:"plainExtension"`
}

// Storage is how food has to be kept.
type Storage string

// The kinds of storage.
const (
	Ambient Storage = "ambient"
	Chilled Storage = "chilled"
	Frozen  Storage = "frozen"
	HotHeld Storage = "hot_held"
)

// Values lists the kinds of storage.
func (Storage) Values() []Storage { return []Storage{Ambient, Chilled, Frozen, HotHeld} }

// A Reading is a temperature that somebody took.
type Reading struct {
	At     document.Timestamp `json:"at" is:"offset"`
	TempC  float64            `json:"tempC" minimum:"-60" maximum:"300"`
	Method Method             `json:"method"`
	LineID string             `json:"lineId,omitzero" is:"lineId"`
}

// A Method is how a temperature was taken.
type Method string

// The methods. The number beside NotMeasured means nothing.
const (
	Probe         Method = "probe"
	Infrared      Method = "infrared"
	Logger        Method = "logger"
	FridgeDisplay Method = "fridge_display"
	NotMeasured   Method = "not_measured"
)

// Values lists the methods.
func (Method) Values() []Method { return []Method{Probe, Infrared, Logger, FridgeDisplay, NotMeasured} }

// A FoodClass is a kind of food that rules can name.
type FoodClass string

// CookedRice is the one class that a text message can show.
const CookedRice FoodClass = "cooked_rice"

// Values lists the classes.
func (FoodClass) Values() []FoodClass {
	return []FoodClass{
		"raw_egg", "undercooked_egg", "raw_meat", "raw_fish", "unpasteurized_dairy", "soft_cheese", "raw_sprouts", "high_mercury_fish", "honey",
		"whole_nuts", "hard_candy", "alcohol", "caffeine_high", "deli_meat_cold", "leafy_greens_raw", "cut_melon", CookedRice, "none",
	}
}

// An Audience is a group of people that some rules are meant for.
type Audience string

// Everyone is the audience of a rule that always holds.
const Everyone Audience = "all"

// Values lists the audiences.
func (Audience) Values() []Audience {
	return []Audience{Everyone, "children_under_5", "children", "pregnant", "older_adults", "immunocompromised"}
}

// Money is an exact amount.
type Money struct {
	Amount   string `json:"amount" is:"decimal"`
	Currency string `json:"currency" is:"currency"`
}

// A ProgramType is a kind of feeding program.
type ProgramType string

// Values lists the kinds of program.
func (ProgramType) Values() []ProgramType {
	return []ProgramType{"food_bank", "school_meals", "community_kitchen", "disaster_kitchen", "robot_kitchen", "surplus_rescue"}
}

// Day returns the date of a valid timestamp as it is written, in its own offset.
func Day(t document.Timestamp) string { return string(t[:min(len(t), len("2006-01-02"))]) }
