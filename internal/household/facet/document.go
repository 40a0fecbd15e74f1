package facet

import (
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// Profile is the version of the Household Context profile that we write.
const Profile = "0.1.0"

// The values of the member kind.
const (
	KindContext    = "HouseholdContext"
	KindConstraint = "DerivedConstraint"
)

// A Facet is one fact about a home, as it is written. [Read] makes a [Fact] of it.
type Facet struct {
	ID   string `json:"id,omitzero" is:"reportId"`
	Type string `json:"facet" is:"facetId"`
	// Subject is a role, a zone or a device. It is never a person's name.
	Subject    string             `json:"subject" maxLength:"120"`
	Value      document.Raw       `json:"value"`
	Summary    string             `json:"summary,omitzero" maxLength:"4000"`
	Source     Source             `json:"source"`
	ObservedAt document.Timestamp `json:"observedAt"`
	ValidFor   document.Duration  `json:"validFor,omitzero"`
	Confidence *float64           `json:"confidence,omitzero" minimum:"0" maximum:"1"`
	Privacy    Privacy            `json:"privacy"`
	// Consent names grants, for the reader's sake. Only their own scopes decide.
	Consent []string `json:"consent,omitzero" is:"reportId"`
	// HeldBack keeps the fact at home whatever its type allows. The hub still acts on it.
	HeldBack   bool                `json:"x-hub-held-back,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Source says how a fact is known, and from whom.
type Source struct {
	Kind       SourceKind          `json:"kind"`
	Actor      string              `json:"actor,omitzero" maxLength:"120"`
	Evidence   []string            `json:"evidence,omitzero" maxLength:"200"`
	Extensions document.Extensions `json:",embed"`
}

// A Context is all that a home knows. It is never for an outsider.
type Context struct {
	Profile   string     `json:"profile" is:"profile"`
	Kind      string     `json:"kind" const:"HouseholdContext"`
	ID        string     `json:"id" is:"reportId"`
	Holder    string     `json:"holder" maxLength:"120"`
	Meta      Meta       `json:"meta"`
	Facets    []Facet    `json:"facets"`
	Consents  []Grant    `json:"consents"`
	Incidents []Incident `json:"incidents,omitzero"`
	Retention Retention  `json:"retention"`
	Erasures  []Erasure  `json:"erasures,omitzero"`
	// TimeZone, such as Africa/Cairo, is that of the times of day in the facets.
	TimeZone   string              `json:"x-hub-time-zone,omitzero" maxLength:"64"`
	Extensions document.Extensions `json:",embed"`
}

// Meta marks a context as one that stays at home.
type Meta struct {
	Visibility string              `json:"visibility" const:"local_only"`
	Sensitive  bool                `json:"sensitive" const:"true"`
	CreatedAt  document.Timestamp  `json:"createdAt,omitzero"`
	UpdatedAt  document.Timestamp  `json:"updatedAt,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Retention is in days. With none, a thing is kept until it is erased.
type Retention struct {
	FacetsDays        int `json:"facetsDays,omitzero" minimum:"1" maximum:"3650"`
	IncidentsDays     int `json:"incidentsDays,omitzero" minimum:"1" maximum:"3650"`
	ErasureWindowDays int `json:"erasureWindowDays" minimum:"1" maximum:"30"`
}

// An Erasure records that something was erased, and not what it said.
type Erasure struct {
	RequestedAt document.Timestamp `json:"requestedAt"`
	Scope       Scope              `json:"scope"`
	Target      string             `json:"target,omitzero" maxLength:"120"`
	CompletedAt document.Timestamp `json:"completedAt"`
}

// A Scope is how much to erase.
type Scope string

// The scopes of an erasure.
const (
	ScopeAll       Scope = "all"
	ScopeFacets    Scope = "facets"
	ScopeIncidents Scope = "incidents"
	ScopeFamily    Scope = "family"
	ScopeFacet     Scope = "facet"
)

// Values lists the scopes of an erasure.
func (Scope) Values() []Scope {
	return []Scope{ScopeAll, ScopeFacets, ScopeIncidents, ScopeFamily, ScopeFacet}
}

// An Incident is the home's own memory of a mishap. No outsider gets it.
type Incident struct {
	ID          string              `json:"id" is:"reportId"`
	Date        string              `json:"date" format:"date"`
	Category    string              `json:"category" is:"vocabId"`
	Involved    []string            `json:"involved" minItems:"1" enum:"robot,other_robot,appliance,utensil,alarm,adult,child,pet,visitor,worker,provider,network,power"`
	Note        string              `json:"note,omitzero" maxLength:"4000"`
	Lesson      string              `json:"lesson,omitzero" maxLength:"4000"`
	EscalatedTo string              `json:"escalatedTo,omitzero" enum:"none,household,maker_support,emergency_services"`
	Resolved    bool                `json:"resolved"`
	Extensions  document.Extensions `json:",embed"`
}

// Check holds the category to the standard's list.
func (i *Incident) Check() *Flaw {
	if known := recipe.IncidentTypes(); !slices.Contains(known, i.Category) {
		return flaw("/category", "there is no incident %.80q", i.Category).near(i.Category, known)
	}
	return nil
}

// A Constraint is what an outsider is told in place of the facts.
type Constraint struct {
	Kind  string         `json:"kind" const:"DerivedConstraint"`
	Type  ConstraintType `json:"type"`
	Value document.Raw   `json:"value"`
	Role  Role           `json:"recipientRole"`
	// DerivedFrom has the ids of types, which can be telling by themselves.
	DerivedFrom []string            `json:"derivedFrom" minItems:"1" is:"facetId"`
	IssuedAt    document.Timestamp  `json:"issuedAt"`
	ValidFrom   document.Timestamp  `json:"validFrom,omitzero"`
	ValidTo     document.Timestamp  `json:"validTo,omitzero"`
	Disclosure  *trust.Disclosure   `json:"disclosure,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}
