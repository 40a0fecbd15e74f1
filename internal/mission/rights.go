package mission

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A Class is a kind of decision.
type Class string

// The classes that the code names.
const (
	SubstituteIngredient Class = "substitute_ingredient"
	DropOptional         Class = "drop_optional"
	DropPreferred        Class = "drop_preferred"
	ChangeDish           Class = "change_dish"
	ChangeProvider       Class = "change_provider"
	SpendMore            Class = "spend_more"
	Delay                Class = "delay"
	DiscardFood          Class = "discard_food"
	AbortMission         Class = "abort_mission"
	ShareMoreData        Class = "share_more_data"
	AcceptOffer          Class = "accept_offer"
	BudgetIncrease       Class = "budget_increase"
	AcceptDeviation      Class = "accept_deviation"
	RequestAssist        Class = "request_assist"
	RechargePlan         Class = "recharge_plan"
	HandoffTask          Class = "handoff_task"
	Reconcile            Class = "reconcile"
	ContactEmergency     Class = "contact_emergency"
	LowerAutonomy        Class = "lower_autonomy"
	Salvage              Class = "salvage"
	Custom               Class = "custom"
)

// Values lists the classes.
func (Class) Values() []Class {
	return []Class{
		SubstituteIngredient, DropOptional, DropPreferred, "change_method", ChangeDish, ChangeProvider, SpendMore, Delay, "reschedule",
		DiscardFood, Salvage, "serve_degraded", AbortMission, ContactEmergency, ShareMoreData, AcceptOffer, "criticality_assessment",
		Custom, BudgetIncrease, "deadline_extension", "reduce_scope", AcceptDeviation, LowerAutonomy, RequestAssist, RechargePlan, HandoffTask, Reconcile,
	}
}

// A Decider is who has a right.
type Decider string

// The deciders.
const (
	ByHolder       Decider = "holder"
	ByArbiter      Decider = "arbiter"
	ByOrchestrator Decider = "orchestrator"
	ByProvider     Decider = "provider"
	ByQuorum       Decider = "quorum"
	ByHousehold    Decider = "household_human"
	ByNamedHuman   Decider = "named_human"
	ByKernel       Decider = "safety_kernel"
)

// Values lists the deciders.
func (Decider) Values() []Decider {
	return []Decider{ByHolder, ByArbiter, ByOrchestrator, ByProvider, ByQuorum, ByHousehold, ByNamedHuman, ByKernel}
}

// A Right says who decides a class, within what limits, and what happens if they do not.
type Right struct {
	Class   Class    `json:"class"`
	Decider Decider  `json:"decider"`
	Who     []string `json:"who,omitzero"`
	// Limits is an [Impact] that may not be exceeded.
	Limits       document.Raw        `json:"limits,omitzero" type:"object"`
	Quorum       *Quorum             `json:"quorum,omitzero"`
	BeyondLimits string              `json:"beyondLimits,omitzero"`
	Timeout      document.Duration   `json:"timeout,omitzero"`
	OnTimeout    string              `json:"onTimeout,omitzero" enum:"take_default,take_safest,escalate,abort"`
	Default      string              `json:"default,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// A Quorum is met by Need matching votes of Of.
type Quorum struct {
	Of         int                 `json:"of,omitzero"`
	Need       int                 `json:"need,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An Impact is what a choice costs. As a limit, what it leaves out is not limited.
type Impact struct {
	ExtraCost         *document.Money   `json:"extraCost,omitzero"`
	Delay             document.Duration `json:"delay,omitzero"`
	Quality           string            `json:"quality,omitzero" enum:"none,minor,noticeable,major"`
	IdentityPreserved *bool             `json:"identityPreserved,omitzero"`
}

var qualities = []string{"none", "minor", "noticeable", "major"}

// DefaultTimeout is that of a right which names none.
const DefaultTimeout = 10 * time.Minute

// RightFor returns the first right of a class. With none, a person decides; and
// every right has a timeout, after which the safest choice is taken.
func (m *Mission) RightFor(class Class) Right {
	r := Right{Class: class, Decider: ByHousehold}
	if class == DiscardFood {
		r.Decider = ByKernel
	} else if i := slices.IndexFunc(m.DecisionRights, func(r Right) bool { return r.Class == class }); i >= 0 {
		r = m.DecisionRights[i]
	}
	if wait, err := r.Timeout.Value(); err != nil || wait <= 0 {
		r.Timeout = document.DurationOf(DefaultTimeout)
	}
	if r.OnTimeout == "" {
		r.OnTimeout = "take_safest"
	}
	return r
}

// Check says why nobody may be given a right, if that is so.
func (r *Right) Check() error {
	remote := slices.Contains([]Decider{ByArbiter, ByOrchestrator, ByProvider, ByQuorum}, r.Decider)
	switch {
	case r.Class == DiscardFood && r.Decider != ByKernel:
		return fmt.Errorf("%s belongs to the safety kernel, and cannot be given to the %s", r.Class, r.Decider)
	case remote && slices.Contains([]Class{ContactEmergency, LowerAutonomy, Salvage, ShareMoreData}, r.Class):
		return fmt.Errorf("%s is about safety or privacy, and cannot rest with a remote %s", r.Class, r.Decider)
	case r.Decider == ByQuorum && (r.Quorum == nil || r.Quorum.Need < 1 || r.Quorum.Need > r.Quorum.Of):
		return fmt.Errorf("the quorum for %s needs between 1 and all of its votes", r.Class)
	}
	return nil
}

// DeciderOf returns who decides a choice with an impact: the right's own decider
// within its limits, and beyond them the one that it names, or else a person.
func (r *Right) DeciderOf(i *Impact) Decider {
	if r.Covers(i) {
		return r.Decider
	}
	if beyond := Decider(r.BeyondLimits); slices.Contains([]Decider{ByHolder, ByNamedHuman, ByKernel}, beyond) && beyond != r.Decider {
		return beyond
	}
	return ByHousehold
}

// Covers reports whether an impact is within the limits. An impact that is not
// given, or a limit that cannot be read, never is.
func (r *Right) Covers(i *Impact) bool {
	var limit Impact
	if r.Limits == nil {
		return true
	} else if i == nil || json.Unmarshal(r.Limits, &limit, json.RejectUnknownMembers(true)) != nil {
		return false
	}
	if limit.ExtraCost != nil && i.ExtraCost != nil {
		most, errLimit := signedAmount(limit.ExtraCost, limit.ExtraCost.Currency)
		extra, err := signedAmount(i.ExtraCost, limit.ExtraCost.Currency)
		if errLimit != nil || err != nil || extra.GreaterThan(most) {
			return false
		}
	}
	if limit.Delay != "" && i.Delay != "" {
		most, errLimit := limit.Delay.Value()
		delay, err := i.Delay.Value()
		if errLimit != nil || err != nil || delay > most {
			return false
		}
	}
	if limit.Quality != "" && i.Quality != "" {
		if loss := slices.Index(qualities, i.Quality); loss < 0 || loss > slices.Index(qualities, limit.Quality) {
			return false
		}
	}
	return limit.IdentityPreserved == nil || !*limit.IdentityPreserved || i.IdentityPreserved != nil && *i.IdentityPreserved
}
