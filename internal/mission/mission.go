// Package mission holds the rules of a Mission, the piece of work that several
// parties carry out together.
//
// The truth about a Mission is its log. A [Projection] takes the events one by
// one, refuses any that breaks a rule, and rebuilds the [Mission] document from
// the rest. The holder and a stranger with a copy of the log run the same code.
// Nothing here has I/O or a clock.
package mission

import (
	"strings"

	"github.com/cookwala/cookwala/document"
)

// Version is that of the profile.
const Version = "0.2.0"

// A Mission is the document. Its x- members are what the standard has no place for.
type Mission struct {
	Cookwala        string           `json:"cookwala" is:"version"`
	ID              string           `json:"id"`
	State           State            `json:"state"`
	Header          Header           `json:"header"`
	Intent          Intent           `json:"intent"`
	Mandate         Mandate          `json:"mandate"`
	Context         *Context         `json:"context,omitzero"`
	Credentials     []Credential     `json:"credentials,omitzero"`
	Roles           []Part           `json:"roles,omitzero"`
	Routing         *Routing         `json:"routing,omitzero"`
	Requirements    []Requirement    `json:"requirements"`
	Readiness       *Readiness       `json:"readiness,omitzero"`
	DecisionRights  []Right          `json:"decisionRights"`
	Escalation      []Rung           `json:"escalation,omitzero"`
	Budgets         []Budget         `json:"budgets,omitzero"`
	Meters          []Meter          `json:"meters,omitzero"`
	Contributions   []Contribution   `json:"contributions,omitzero"`
	Assessments     []Assessment     `json:"assessments,omitzero"`
	ReconcileRules  []ReconcileRule  `json:"reconcileRules,omitzero"`
	Reconciliations []Reconciliation `json:"reconciliations,omitzero"`
	Decisions       []Decision       `json:"decisions,omitzero"`
	Degradations    []Degradation    `json:"degradations,omitzero"`
	Adaptations     []Adaptation     `json:"adaptations,omitzero"`
	Plan            *Plan            `json:"plan,omitzero"`
	Execution       *Execution       `json:"execution,omitzero"`
	Outcome         *Outcome         `json:"outcome,omitzero"`
	Closure         *Closure         `json:"closure,omitzero"`
	// Ledger is the form that the log had in version 0.1. We leave it empty.
	Ledger      []LedgerEntry  `json:"ledger"`
	EventLog    *EventLog      `json:"eventLog,omitzero"`
	Checkpoints []Checkpoint   `json:"checkpoints,omitzero"`
	Meta        *document.Meta `json:"meta,omitzero"`

	Terms      []Terms     `json:"x-terms,omitzero" loose:"true"`
	Views      []View      `json:"x-views,omitzero" loose:"true"`
	Misses     []Miss      `json:"x-misses,omitzero" loose:"true"`
	Revoked    []string    `json:"x-revoked,omitzero" loose:"true"`
	Charges    []Charge    `json:"x-charges,omitzero" loose:"true"`
	Disputes   []Dispute   `json:"x-disputes,omitzero" loose:"true"`
	Questions  []Question  `json:"x-questions,omitzero" loose:"true"`
	Amendments []Amendment `json:"x-amendments,omitzero" loose:"true"`
	// Summaries says in words what each section holds, by the section's name.
	Summaries  map[string]document.LangMap `json:"x-summaries,omitzero" loose:"true"`
	Extensions document.Extensions         `json:",embed"`
}

// A Header says whose Mission it is.
type Header struct {
	Type         string              `json:"type" enum:"home_meal,meal_plan,event,restaurant_service,production_run,school_meals,relief_kitchen,packed_meals,delivery,custom"`
	CreatedAt    document.Timestamp  `json:"createdAt"`
	Holder       string              `json:"holder"`
	Owner        string              `json:"owner,omitzero"`
	Jurisdiction string              `json:"jurisdiction,omitzero"`
	Parent       string              `json:"parent,omitzero"`
	Deadline     document.Timestamp  `json:"deadline,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// An Intent is what is wanted, and what matters most if the plan breaks.
type Intent struct {
	Summary          document.LangMap `json:"summary"`
	Goals            []string         `json:"goals,omitzero"`
	CommandersIntent document.LangMap `json:"commandersIntent,omitzero"`
	Priorities       []string         `json:"priorities,omitzero" enum:"human_safety,animal_safety,food_safety,property,mandate,time,quality,cost,waste,energy"`
	Advice           document.Raw     `json:"advice,omitzero" type:"object"`
	// Wish is what the holder understood, in its own form.
	Wish       document.Raw        `json:"x-wish,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// SafetyFirst begins every list of priorities.
var SafetyFirst = []string{"human_safety", "animal_safety", "food_safety"}

// A Mandate is what the holder may do.
type Mandate struct {
	Tasks         []string            `json:"tasks,omitzero" enum:"cook,prep,clean_dishes,clean_floor,fetch_supplies,open_door_for_delivery,receive_delivery,take_out_trash,set_table,serve_to_table,serve_to_room,pack_food,order_groceries,garden_pick,remind_people,care_for_pets_food"`
	Zones         []string            `json:"zones,omitzero"`
	Stairs        *bool               `json:"stairs,omitzero"`
	HardNos       []string            `json:"hardNos,omitzero"`
	Caution       string              `json:"caution,omitzero" enum:"extra_slow,normal,relaxed"`
	AutonomyLevel string              `json:"autonomyLevel,omitzero" enum:"CA0,CA1,CA2,CA3,CA4,CA5"`
	SpendingLimit *document.Money     `json:"spendingLimit,omitzero"`
	MayAddParties []string            `json:"mayAddParties,omitzero"`
	Authority     []Authority         `json:"authority,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// An Authority is how much a person's word counts. No scopes means all.
type Authority struct {
	Who        string              `json:"who"`
	Level      int                 `json:"level" minimum:"0" maximum:"10"`
	Scopes     []string            `json:"scopes,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Context is what is known of the world. A hub of ours puts no facet of its home here.
type Context struct {
	Facets     []Facet             `json:"facets,omitzero"`
	Profiles   []string            `json:"profiles,omitzero" is:"globalRef"`
	Mode       document.Raw        `json:"mode,omitzero" type:"object"`
	Extensions document.Extensions `json:",embed"`
}

// A Facet is a claim about the world.
type Facet struct {
	Facet      string              `json:"facet" is:"vocabId"`
	Subject    string              `json:"subject"`
	Value      document.Raw        `json:"value"`
	Summary    string              `json:"summary,omitzero"`
	Source     FacetSource         `json:"source"`
	ObservedAt document.Timestamp  `json:"observedAt"`
	ValidFor   document.Duration   `json:"validFor,omitzero"`
	Confidence *float64            `json:"confidence,omitzero" minimum:"0" maximum:"1"`
	Privacy    string              `json:"privacy" enum:"public,household,sensitive,secret"`
	Consent    []string            `json:"consent,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A FacetSource is how a claim came to be known.
type FacetSource struct {
	Kind       string              `json:"kind" enum:"declared,observed,reported,inferred"`
	Actor      string              `json:"actor,omitzero"`
	Evidence   []string            `json:"evidence,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Credential is one that the holder can show.
type Credential struct {
	Type       string              `json:"type"`
	VC         string              `json:"vc"`
	Selective  *bool               `json:"selective,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Part gives an actor a role.
type Part struct {
	Role       Role                `json:"role" enum:"holder,owner,budget_controller,orchestrator,arbiter,provider,monitor,approver,safety_kernel,auditor,executor"`
	Who        string              `json:"who"`
	Scope      []string            `json:"scope,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Person returns the actor that stands for someone in the home. People hold no
// keys, so the holder vouches for what they do.
func Person(id string) string { return personPrefix + id }

// IsPerson reports whether an actor is someone in the home.
func IsPerson(actor string) bool { return strings.HasPrefix(actor, personPrefix) }

const personPrefix = "household:"

// An EventLog says which log a document was built from, and how far.
type EventLog struct {
	URI       string `json:"uri,omitzero" format:"uri"`
	Sequencer string `json:"sequencer,omitzero"`
	HeadSeq   int    `json:"headSeq" minimum:"0"`
	Head      string `json:"head" is:"hash"`
	Mode      string `json:"mode,omitzero" enum:"full,hash_only"`
}

// A LedgerEntry is an event in the form of version 0.1.
type LedgerEntry struct {
	Seq         int                 `json:"seq" minimum:"0"`
	At          document.Timestamp  `json:"at"`
	Actor       string              `json:"actor"`
	Action      EventType           `json:"action"`
	Ref         string              `json:"ref,omitzero"`
	Why         string              `json:"why,omitzero"`
	Where       string              `json:"where,omitzero"`
	ContentHash string              `json:"contentHash,omitzero" is:"hash"`
	Prev        string              `json:"prev"`
	Signature   *document.Signature `json:"signature,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Checkpoint is the ledger's, as a document lists it.
type Checkpoint struct {
	Mission   string             `json:"mission"`
	Seq       int                `json:"seq" minimum:"0"`
	Head      string             `json:"head" is:"hash"`
	At        document.Timestamp `json:"at"`
	Sequencer string             `json:"sequencer"`
	Signature document.Signature `json:"signature"`
	Witnesses []Witness          `json:"witnesses,omitzero"`
}

// A Witness has countersigned a checkpoint.
type Witness struct {
	Actor     string             `json:"actor"`
	At        document.Timestamp `json:"at,omitzero"`
	Signature document.Signature `json:"signature"`
	Receipt   string             `json:"receipt,omitzero"`
}
