package mission

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// An Assessment is an estimate or a judgment, with how sure it is and why.
type Assessment struct {
	ID           string              `json:"id"`
	Topic        string              `json:"topic"`
	Subject      string              `json:"subject,omitzero"`
	By           string              `json:"by"`
	Group        string              `json:"group,omitzero"`
	Value        document.Raw        `json:"value"`
	Unit         string              `json:"unit,omitzero"`
	Distribution *Distribution       `json:"distribution,omitzero"`
	Method       string              `json:"method" enum:"physics_model,simulation,historical_stats,ml_model,llm_judgment,measurement,vendor_spec,expert_rule,human_judgment"`
	Evidence     []Evidence          `json:"evidence,omitzero"`
	Assumptions  []string            `json:"assumptions,omitzero"`
	InputsHash   string              `json:"inputsHash,omitzero" is:"hash"`
	Confidence   float64             `json:"confidence" minimum:"0" maximum:"1"`
	RespondsTo   string              `json:"respondsTo,omitzero"`
	Stance       string              `json:"stance,omitzero" enum:"independent,agree,refine,disagree"`
	Reason       string              `json:"reason,omitzero"`
	Calibration  *ClaimedCalibration `json:"calibration,omitzero"`
	At           document.Timestamp  `json:"at"`
	Signature    *document.Signature `json:"signature,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// A Distribution is how a quantity may turn out.
type Distribution struct {
	P10        *float64            `json:"p10,omitzero"`
	P50        *float64            `json:"p50,omitzero"`
	P90        *float64            `json:"p90,omitzero"`
	Mean       *float64            `json:"mean,omitzero"`
	SD         *float64            `json:"sd,omitzero"`
	Min        *float64            `json:"min,omitzero"`
	Max        *float64            `json:"max,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Evidence is what an assessment rests on.
type Evidence struct {
	Kind       string              `json:"kind,omitzero" enum:"facet,media,telemetry,history,spec,benchmark,report"`
	Ref        string              `json:"ref,omitzero"`
	Note       string              `json:"note,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A ClaimedCalibration is a provider's word on its own record, which earns it no weight.
type ClaimedCalibration struct {
	N                int                 `json:"n,omitzero"`
	IntervalCoverage *float64            `json:"intervalCoverage,omitzero"`
	MeanAbsError     *float64            `json:"meanAbsError,omitzero"`
	Extensions       document.Extensions `json:",embed"`
}

// A ReconcileRule says how the assessments of a topic become one.
type ReconcileRule struct {
	// Topic is matched exactly, or by what comes before a last '*'.
	Topic             string              `json:"topic"`
	Reconciler        string              `json:"reconciler"`
	Strategy          string              `json:"strategy" enum:"conservative,calibration_weighted,evidence_priority,bayesian_fusion,median,quorum,debate_then_decide,ask_human"`
	SafetyBias        string              `json:"safetyBias,omitzero" enum:"worst_case,p90,p50"`
	ConflictThreshold *float64            `json:"conflictThreshold,omitzero"`
	EvidenceOrder     []string            `json:"evidenceOrder,omitzero"`
	MaxRounds         int                 `json:"maxRounds,omitzero"`
	Timeout           document.Duration   `json:"timeout,omitzero"`
	OnTimeout         string              `json:"onTimeout,omitzero" enum:"take_conservative,take_latest,escalate"`
	Extensions        document.Extensions `json:",embed"`
}

// A Reconciliation is the one answer that several assessments have led to.
type Reconciliation struct {
	ID           string              `json:"id"`
	Topic        string              `json:"topic"`
	Assessments  []string            `json:"assessments"`
	Conflict     *Conflict           `json:"conflict,omitzero"`
	Rounds       []Round             `json:"rounds,omitzero"`
	Reconciler   string              `json:"reconciler"`
	Strategy     string              `json:"strategy"`
	Weights      map[string]float64  `json:"weights,omitzero"`
	Result       Fused               `json:"result"`
	Consequences []string            `json:"consequences,omitzero"`
	At           document.Timestamp  `json:"at"`
	Signature    *document.Signature `json:"signature,omitzero"`
	// Subject is that of its assessments.
	Subject    string              `json:"x-subject,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// A Conflict says how far apart assessments were before any rebuttal.
type Conflict struct {
	Detected   *bool               `json:"detected,omitzero"`
	Spread     *float64            `json:"spread,omitzero"`
	Causes     []string            `json:"causes,omitzero" enum:"different_inputs,different_methods,different_assumptions,stale_evidence,model_error,unknown"`
	Extensions document.Extensions `json:",embed"`
}

// A Round is one asking again.
type Round struct {
	Asked       []string            `json:"asked,omitzero"`
	Question    string              `json:"question,omitzero"`
	NewEvidence []string            `json:"newEvidence,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// Fused is a reconciliation's result. DecisionValue is the one to act on.
type Fused struct {
	Value         document.Raw        `json:"value,omitzero"`
	Unit          string              `json:"unit,omitzero"`
	Distribution  *Distribution       `json:"distribution,omitzero"`
	DecisionValue document.Raw        `json:"decisionValue,omitzero"`
	Dissent       []string            `json:"dissent,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// RuleFor returns the first rule that matches a topic.
func (m *Mission) RuleFor(topic string) (ReconcileRule, bool) {
	for _, r := range m.ReconcileRules {
		if prefix, wild := strings.CutSuffix(r.Topic, "*"); r.Topic == topic || wild && strings.HasPrefix(topic, prefix) {
			return r, true
		}
	}
	return ReconcileRule{}, false
}

// Assessment returns the one with an id, or nil.
func (p *Projection) Assessment(id string) *Assessment {
	return lookUp(p, "assessment", id, p.Assessments)
}

func (p *Projection) assess(e *Event, a Assessment) error {
	var given []float64
	if d := a.Distribution; d != nil {
		for _, v := range []*float64{d.Min, d.P10, d.P50, d.P90, d.Max} {
			if v != nil {
				given = append(given, *v)
			}
		}
	}
	switch {
	case a.By != e.Actor:
		return errors.New("an assessment is recorded in the name of whoever made it")
	case !slices.IsSorted(given):
		return errors.New("an assessment's quantiles are out of order")
	case a.RespondsTo != "" && p.Assessment(a.RespondsTo) == nil:
		return fmt.Errorf("there is no assessment %.40q to respond to", a.RespondsTo)
	}
	a.At, a.Signature = e.At, e.ProposedBy
	return add(p, "assessment", a.ID, &p.Assessments, a)
}

func (p *Projection) reconcile(e *Event, r Reconciliation) error {
	if rule, _ := p.RuleFor(r.Topic); r.Reconciler != e.Actor || !p.holds(e.Actor) && rule.Reconciler != e.Actor {
		return errors.New("only the holder or the rule's reconciler reconciles, and in their own name")
	}
	for _, id := range r.Assessments {
		if a := p.Assessment(id); a == nil || a.Topic != r.Topic {
			return fmt.Errorf("there is no assessment %.40q of %.80s", id, r.Topic)
		}
	}
	r.At, r.Signature = e.At, e.ProposedBy
	return add(p, "reconciliation", r.ID, &p.Reconciliations, r)
}
