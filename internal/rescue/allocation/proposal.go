package allocation

import (
	"iter"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Proposal is who should get what, and who should fetch it.
type Proposal struct {
	At    document.Timestamp `json:"at"`
	Terms Terms              `json:"terms"`
	// Digest stands for who gets how much of which line. It lets a coordinator
	// apply the proposal that was read and no other.
	Digest   string     `json:"digest"`
	Applied  bool       `json:"applied"`
	Shares   []Share    `json:"shares"`
	Unplaced []Unplaced `json:"unplaced"`
	Coverage []Coverage `json:"coverage"`
	Expected []Expected `json:"expected"`
	Outlook  []Outlook  `json:"outlook"`
	Sheets   []Sheet    `json:"sheets"`
	Unfitted []Unfitted `json:"unfitted"`
}

// A Ref names an offer, and a claim on it once a proposal is applied.
type Ref struct {
	Offer string `json:"offer"`
	Code  string `json:"code,omitzero"`
	Claim string `json:"claim,omitzero"`
}

// A Share is what one site should claim of one offer.
type Share struct {
	Ref
	Donor string      `json:"donor"`
	To    string      `json:"to"`
	Tier  int         `json:"tier"`
	Kg    float64     `json:"kg"`
	Lines []ShareLine `json:"lines"`
	// DistanceKm is absent if either place has no coordinates.
	DistanceKm *float64           `json:"distanceKm,omitzero"`
	Closes     document.Timestamp `json:"closes"`
	// Fetched between these two times, the food finds the site open.
	PickupFrom document.Timestamp `json:"pickupFrom"`
	PickupBy   document.Timestamp `json:"pickupBy"`
	// Transporter and Vehicle are set if sheets of one kind carry it all.
	Transporter string `json:"transporter,omitzero"`
	Vehicle     Body   `json:"vehicle,omitzero"`
	Reason      string `json:"reason"`

	from *share
}

// A Portion is an amount of one line.
type Portion struct {
	LineID  string               `json:"lineId"`
	Name    string               `json:"name"`
	Storage humanitarian.Storage `json:"storage"`
	Kg      float64              `json:"kg"`
}

// A ShareLine is a portion, and how the site stood with that kind of food before the proposal.
type ShareLine struct {
	Portion
	NeedKg float64 `json:"needKg"`
	HadKg  float64 `json:"hadKg"`
}

// Unplaced is food that no site can take.
type Unplaced struct {
	Ref
	Portion
	Causes []Tally `json:"causes"`
	// Rules are those that block the food for some of the sites.
	Rules  []string `json:"rules,omitzero"`
	Reason string   `json:"reason"`
}

// A Tally is a cause, and of how many sites it is true.
type Tally struct {
	Cause Cause `json:"cause"`
	Sites int   `json:"sites,omitzero"`
}

// A Cause is why food is not placed, or not on a sheet.
type Cause string

// The causes of food not being placed.
const (
	Recalled Cause = "recalled"
	NoNeed   Cause = "no_need"
	NeedMet  Cause = "need_met"
	NoRoom   Cause = "no_cold_room"
	Blocked  Cause = "blocked"
	TooFar   Cause = "too_far"
	Closed   Cause = "closed"
	TooSmall Cause = "too_small"
	OwnOffer Cause = "own_offer"
)

// The causes of a load not being on a sheet.
const (
	NoVehicle   Cause = "no_vehicle"
	NoColdChain Cause = "no_cold_chain"
	NoTime      Cause = "no_time"
	AllBusy     Cause = "all_busy"
	TooHeavy    Cause = "too_heavy"
)

// Coverage is how one site stands with one kind of food.
type Coverage struct {
	Org        string               `json:"org"`
	Need       string               `json:"need"`
	Tier       int                  `json:"tier"`
	Storage    humanitarian.Storage `json:"storage"`
	NeedKg     float64              `json:"needKg"`
	HadKg      float64              `json:"hadKg"`
	ProposedKg float64              `json:"proposedKg"`
	ShortKg    float64              `json:"shortKg"`
	// RoomKg is the cold room that the proposal leaves.
	RoomKg *float64 `json:"roomKg,omitzero"`
}

// An Outlook sums up one kind of food. Pledged food has not come, so it does not lessen ShortKg.
type Outlook struct {
	Storage    humanitarian.Storage `json:"storage"`
	NeedKg     float64              `json:"needKg"`
	HadKg      float64              `json:"hadKg"`
	ProposedKg float64              `json:"proposedKg"`
	ShortKg    float64              `json:"shortKg"`
	PledgedKg  float64              `json:"pledgedKg"`
	UnplacedKg float64              `json:"unplacedKg"`
}

// A Sheet is one round of one vehicle, from its base and back. Its times are estimates.
type Sheet struct {
	Vehicle    string             `json:"vehicle"`
	Org        string             `json:"org"`
	Label      string             `json:"label"`
	Body       Body               `json:"body"`
	CapacityKg float64            `json:"capacityKg"`
	Leave      document.Timestamp `json:"leave"`
	Back       document.Timestamp `json:"back"`
	Kg         float64            `json:"kg"`
	// Km is absent if the length of any leg is unknown.
	Km    *float64 `json:"km,omitzero"`
	Stops []Stop   `json:"stops"`
}

// Loads yields each load twice, where it is collected and where it is dropped.
func (s *Sheet) Loads() iter.Seq[*Load] {
	return func(yield func(*Load) bool) {
		for _, stop := range s.Stops {
			for _, loads := range [][]Load{stop.Drop, stop.Collect} {
				for i := range loads {
					if !yield(&loads[i]) {
						return
					}
				}
			}
		}
	}
}

// A Stop is a call at one place. Food is unloaded before any is loaded.
type Stop struct {
	At   document.Timestamp `json:"at"`
	Org  string             `json:"org"`
	Site *humanitarian.Site `json:"site,omitzero"`
	// Km is from the stop before. Without it, the time rests on an allowance.
	Km       *float64 `json:"km,omitzero"`
	Drop     []Load   `json:"drop,omitzero"`
	Collect  []Load   `json:"collect,omitzero"`
	AboardKg float64  `json:"aboardKg"`
}

// A Load is all or part of a share, carried in one go.
type Load struct {
	Ref
	// Share is its place in Proposal.Shares, from 0.
	Share int       `json:"share"`
	From  string    `json:"from"`
	To    string    `json:"to"`
	Kg    float64   `json:"kg"`
	Lines []Portion `json:"lines"`
	// Off is set on an applied sheet when the claim no longer holds or the food is recalled.
	Off bool `json:"off,omitzero"`
}

// Unfitted is a load that is on no sheet. The site has to fetch it.
type Unfitted struct {
	Load
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"`
}
