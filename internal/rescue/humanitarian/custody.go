package humanitarian

import (
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Claim is a receiver's word that it will fetch all or part of an offer.
type Claim struct {
	Profile      string              `json:"profile" is:"aidProfile"`
	Kind         string              `json:"kind" const:"Claim"`
	ID           string              `json:"id" is:"reportId"`
	Offer        string              `json:"offer" is:"reportId"`
	Claimant     string              `json:"claimant" is:"organization"`
	ClaimantRole Role                `json:"claimantRole,omitzero"`
	ClaimedAt    document.Timestamp  `json:"claimedAt,omitzero" is:"offset"`
	Lines        []ClaimLine         `json:"lines" minItems:"1"`
	PickupBy     document.Timestamp  `json:"pickupBy" is:"offset"`
	Transporter  string              `json:"transporter,omitzero" is:"organization"`
	Vehicle      string              `json:"vehicle,omitzero" enum:"refrigerated,insulated,ambient,on_foot_or_bike"`
	Note         string              `json:"note,omitzero" maxLength:"280"`
	Extensions   document.Extensions `json:",embed" keys:"plainExtension"`
}

// A ClaimLine is how much of one item is claimed.
type ClaimLine struct {
	LineID string  `json:"lineId" is:"lineId"`
	Kg     float64 `json:"kg" minimum:"0" maximum:"1000000"`
}

// A Handover is one change of custody, as its receiver saw it.
type Handover struct {
	Profile string `json:"profile" is:"aidProfile"`
	Kind    string `json:"kind" const:"Handover"`
	ID      string `json:"id" is:"reportId"`
	Offer   string `json:"offer" is:"reportId"`
	Claim   string `json:"claim,omitzero" is:"reportId"`
	// Leg is 1, or absent, for food that comes from the donor.
	Leg        int                 `json:"leg,omitzero" minimum:"1"`
	From       string              `json:"from" is:"organization"`
	To         string              `json:"to" is:"organization"`
	At         document.Timestamp  `json:"at" is:"offset"`
	Site       *Site               `json:"site,omitzero"`
	Audiences  []Audience          `json:"audienceGroups,omitzero" unique:"true"`
	Readings   []Reading           `json:"readings" minItems:"1"`
	Lines      []HandoverLine      `json:"lines" minItems:"1"`
	Outcome    Outcome             `json:"outcome"`
	CheckedBy  Checker             `json:"checkedBy,omitzero"`
	RulePack   string              `json:"rulePack,omitzero"`
	Findings   []string            `json:"findings,omitzero" is:"limitId"`
	Note       string              `json:"note,omitzero" maxLength:"280"`
	Extensions document.Extensions `json:",embed" keys:"plainExtension"`
}

// A HandoverLine is what became of one item.
type HandoverLine struct {
	LineID     string  `json:"lineId" is:"lineId"`
	KgAccepted float64 `json:"kgAccepted" minimum:"0" maximum:"1000000"`
	KgRejected float64 `json:"kgRejected,omitzero" minimum:"0" maximum:"1000000"`
	Reason     Reason  `json:"reason,omitzero"`
}

// An Outcome sums up a handover's lines.
type Outcome string

// The outcomes.
const (
	AllAccepted    Outcome = "accepted"
	PartlyAccepted Outcome = "partly_accepted"
	AllRejected    Outcome = "rejected"
)

// Values lists the outcomes.
func (Outcome) Values() []Outcome { return []Outcome{AllAccepted, PartlyAccepted, AllRejected} }

// OutcomeOf returns the outcome that lines amount to.
func OutcomeOf(lines []HandoverLine) Outcome {
	switch {
	case !slices.ContainsFunc(lines, func(l HandoverLine) bool { return l.KgAccepted > 0 }):
		return AllRejected
	case slices.ContainsFunc(lines, func(l HandoverLine) bool { return l.KgRejected > 0 }):
		return PartlyAccepted
	}
	return AllAccepted
}

// A Reason is why food was turned away.
type Reason string

// The reasons.
const (
	TempOutOfRange     Reason = "temp_out_of_range"
	PastUseBy          Reason = "past_use_by"
	PackagingDamaged   Reason = "packaging_damaged"
	AllergenUnlabelled Reason = "allergen_unlabelled"
	QuantityMismatch   Reason = "quantity_mismatch"
	Contaminated       Reason = "pests_or_contamination"
	NoCapacity         Reason = "no_capacity"
	NoTransport        Reason = "no_transport"
	ArrivedLate        Reason = "arrived_late"
	OtherReason        Reason = "other"
)

// Values lists the reasons.
func (Reason) Values() []Reason {
	return []Reason{TempOutOfRange, PastUseBy, PackagingDamaged, AllergenUnlabelled, QuantityMismatch, Contaminated, NoCapacity, NoTransport, ArrivedLate, OtherReason}
}

// A Checker is the role of whoever looked at the food.
type Checker string

// Values lists those roles.
func (Checker) Values() []Checker {
	return []Checker{"trained_staff", "volunteer", "driver", "automated_logger"}
}
