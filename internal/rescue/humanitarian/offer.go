package humanitarian

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/document"
)

// An Offer is a donor's surplus, and when it can be fetched.
type Offer struct {
	Profile            string             `json:"profile" is:"aidProfile"`
	Kind               string             `json:"kind" const:"Offer"`
	ID                 string             `json:"id" is:"reportId"`
	Donor              string             `json:"donor" is:"organization"`
	CreatedAt          document.Timestamp `json:"createdAt,omitzero" is:"offset"`
	Items              []Item             `json:"items" minItems:"1" maxItems:"200"`
	Window             Window             `json:"window"`
	Site               Site               `json:"site"`
	Readings           []Reading          `json:"readings,omitzero"`
	Needs              []PickupNeed       `json:"needs,omitzero" unique:"true"`
	DonationProtection string             `json:"donationProtection,omitzero" maxLength:"80"`
	State              State              `json:"state"`
	Version            int                `json:"version,omitzero" minimum:"1"`
	Note               string             `json:"note,omitzero" maxLength:"280"`
	Listing
	Extensions document.Extensions `json:",embed" keys:"plainExtension"`
}

// A Listing is what a program adds to an offer. A donor cannot set it.
type Listing struct {
	// Code stands for the id in text messages.
	Code string `json:"x-rescue-code,omitzero"`
	// Claim is the one that holds, or last held, the offer.
	Claim string `json:"x-rescue-claim,omitzero"`
	// Remainders are the offers of what partial claims left, and RemainderOf is
	// the first offer that this food was in.
	Remainders  []string `json:"x-rescue-remainders,omitzero"`
	RemainderOf string   `json:"x-rescue-remainder-of,omitzero"`
	// Findings are the rules that warned.
	Findings []string `json:"x-rescue-findings,omitzero"`
	// Recalled has the lines that must not be eaten.
	Recalled []string `json:"x-rescue-recalled,omitzero"`
}

// A Window is a stretch of time.
type Window struct {
	From document.Timestamp `json:"from" is:"offset"`
	To   document.Timestamp `json:"to" is:"offset"`
}

// An Item is one line of an offer.
type Item struct {
	LineID       string    `json:"lineId,omitzero" is:"lineId"`
	Name         string    `json:"name" maxLength:"80"`
	IngredientID string    `json:"ingredientId,omitzero" is:"vocabId"`
	GTIN         string    `json:"gtin,omitzero" is:"gtin"`
	Kg           float64   `json:"kg" minimum:"0" maximum:"1000000"`
	Units        *int      `json:"units,omitzero" minimum:"0"`
	Storage      Storage   `json:"storage"`
	DateMark     *DateMark `json:"dateMark,omitzero"`
	// Allergens is nil if nobody has said, and empty if the label lists none.
	Allergens      []Allergen                  `json:"allergens,omitzero" unique:"true"`
	Cooked         bool                        `json:"cooked,omitzero"`
	CookedAt       document.Timestamp          `json:"cookedAt,omitzero" is:"offset"`
	Origin         Origin                      `json:"origin,omitzero"`
	HarvestedAt    string                      `json:"harvestedAt,omitzero" format:"date"`
	FoodClasses    []FoodClass                 `json:"foodClasses,omitzero" unique:"true"`
	Certifications []document.CertificationRef `json:"certifications,omitzero"`
	// Lot is the maker's batch, for tracing. The standard has no member for it.
	Lot        string              `json:"x-lot,omitzero"`
	Extensions document.Extensions `json:",embed" keys:"plainExtension"`
}

// A DateMark is the date on a label.
type DateMark struct {
	Kind string `json:"kind" enum:"use_by,best_before,cooked_on,none"`
	Date string `json:"date" format:"date"`
}

// An Allergen is one of the fourteen that labels declare, or Unlabelled.
type Allergen string

// Unlabelled marks food that has no list of allergens.
const Unlabelled Allergen = "unknown"

// Values lists the allergens.
func (Allergen) Values() []Allergen {
	return []Allergen{
		"cereals_gluten", "crustaceans", "eggs", "fish", "peanuts", "soybeans", "milk", "tree_nuts",
		"sesame", "mustard", "celery", "lupin", "molluscs", "sulphites", Unlabelled,
	}
}

// An Origin is the kind of business that food comes from.
type Origin string

// FromFarm is the origin of produce.
const FromFarm Origin = "farm"

// Values lists the origins.
func (Origin) Values() []Origin {
	return []Origin{FromFarm, "processor", "wholesale", "retail", "food_service", "kitchen"}
}

// A PickupNeed is something that fetching an offer takes.
type PickupNeed string

// Values lists what a pickup can need.
func (PickupNeed) Values() []PickupNeed {
	return []PickupNeed{"refrigerated_vehicle", "pallet_jack", "volunteers", "same_day"}
}

// LineID returns the id of item i: its own, or else its place, from 1.
func (o *Offer) LineID(i int) string { return cmp.Or(o.Items[i].LineID, strconv.Itoa(i+1)) }

// Line returns the item with an id, or nil.
func (o *Offer) Line(id string) *Item {
	for i := range o.Items {
		if o.LineID(i) == id {
			return &o.Items[i]
		}
	}
	return nil
}

// Day is the date under which reports count the offer.
func (o *Offer) Day() string { return Day(cmp.Or(o.CreatedAt, o.Window.From)) }

// A State is where an offer stands.
type State string

// The states.
const (
	Offered     State = "offered"
	Claimed     State = "claimed"
	Collected   State = "collected"
	Delivered   State = "delivered"
	Distributed State = "distributed"
	Expired     State = "expired"
	Withdrawn   State = "withdrawn"
	Rejected    State = "rejected"
)

// Values lists the states.
func (State) Values() []State {
	return []State{Offered, Claimed, Collected, Delivered, Distributed, Expired, Withdrawn, Rejected}
}

var moves = map[State][]State{
	Offered:   {Claimed, Expired, Withdrawn},
	Claimed:   {Collected, Offered, Expired, Withdrawn},
	Collected: {Delivered, Rejected},
	Delivered: {Distributed, Rejected},
}

// Next lists the states that can follow s. It is empty, not nil, if s is final.
func (s State) Next() []State { return append([]State{}, moves[s]...) }

// Leads reports whether to can follow s.
func (s State) Leads(to State) bool { return slices.Contains(moves[s], to) }

// Open reports whether the food is still at the donor's, waiting to be fetched.
func (s State) Open() bool { return s == Offered || s == Claimed }
