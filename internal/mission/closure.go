package mission

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// An Outcome is how a Mission has turned out.
type Outcome struct {
	Result              string              `json:"result,omitzero" enum:"success,success_degraded,partial,failed,aborted_safety,aborted_by_human,cancelled"`
	RequirementsMet     []string            `json:"requirementsMet,omitzero"`
	RequirementsDropped []string            `json:"requirementsDropped,omitzero"`
	ConsumedPct         *float64            `json:"consumedPct,omitzero"`
	WasteG              *float64            `json:"wasteG,omitzero"`
	CostActual          *document.Money     `json:"costActual,omitzero"`
	Feedback            []string            `json:"feedback,omitzero"`
	Lessons             []string            `json:"lessons,omitzero"`
	Why                 document.LangMap    `json:"x-why,omitzero" loose:"true"`
	Extensions          document.Extensions `json:",embed"`
}

// A Closure is the receipt for a Mission.
type Closure struct {
	ClosedAt document.Timestamp `json:"closedAt,omitzero"`
	// ByHolder is the signature of the last event, whose hash is LedgerHead.
	ByHolder     *document.Signature `json:"byHolder,omitzero"`
	Participants []Participant       `json:"participants,omitzero"`
	LedgerHead   string              `json:"ledgerHead,omitzero" is:"hash"`
	AnchoredAt   string              `json:"anchoredAt,omitzero"`
	Calibration  []Score             `json:"calibration,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// A Participant is how one party's work has ended.
type Participant struct {
	Who           string   `json:"who,omitzero"`
	Contributions []string `json:"contributions,omitzero"`
	Final         string   `json:"final,omitzero" enum:"fulfilled,partially_fulfilled,failed,compensated,released"`
	Settlement    string   `json:"settlement,omitzero"`
	Rating        int      `json:"rating,omitzero" minimum:"1" maximum:"5"`
	// Signature is the proposedBy of the event in which the party has agreed to this entry.
	Signature  *document.Signature `json:"signature,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Score holds an assessment against what came to pass.
type Score struct {
	Assessment     string              `json:"assessment,omitzero"`
	By             string              `json:"by,omitzero"`
	Predicted      document.Raw        `json:"predicted,omitzero"`
	Actual         document.Raw        `json:"actual,omitzero"`
	WithinInterval *bool               `json:"withinInterval,omitzero"`
	Error          *float64            `json:"error,omitzero"`
	Topic          string              `json:"x-topic,omitzero" loose:"true"`
	Extensions     document.Extensions `json:",embed"`
}

// finals are ordered so that a party ends with the last one that any of its work has.
var finals = []string{"released", "failed", "compensated", "partially_fulfilled", "fulfilled"}

func (c *Contribution) final() string {
	switch {
	case c.Status == Fulfilled, c.Status == PartlyFulfilled, c.Status == Compensated:
		return string(c.Status)
	case c.Status == Accepted, c.Status == Withdrawn && !c.binds() && c.Failure == nil:
		return "fulfilled" // advice that was taken
	case c.Failure != nil:
		return "failed"
	}
	return "released"
}

// Participants returns the entry of each provider that has been called, as the log now has it.
func (p *Projection) Participants() (all []Participant) {
	places := map[string]int{}
	did := func(who, final, what string) {
		i, known := places[who]
		if who == p.Header.Holder {
			return
		} else if !known {
			i, places[who], all = len(all), len(all), append(all, Participant{Who: who, Final: final})
		}
		if slices.Index(finals, final) > slices.Index(finals, all[i].Final) {
			all[i].Final = final
		}
		if what != "" {
			all[i].Contributions = append(all[i].Contributions, what)
		}
	}
	for _, v := range p.Views {
		did(v.To, "released", "")
	}
	for _, m := range p.Misses {
		if m.Task != "close" { // not signing an entry must not change it
			did(m.Provider, "failed", "")
		}
	}
	for _, c := range p.Contributions {
		did(c.By, c.final(), c.ID)
	}
	for _, a := range p.Assessments {
		did(a.By, "fulfilled", a.ID)
	}
	for i, entry := range all {
		if signed, ok := p.receipts[entry.Who]; ok && signed.agreesWith(&entry) {
			all[i].Signature = signed.Signature
		}
	}
	return all
}

func (a *Participant) agreesWith(b *Participant) bool {
	return a.Who == b.Who && a.Final == b.Final && slices.Equal(a.Contributions, b.Contributions)
}

func (p *Projection) receipt(e *Event, entry Participant) error {
	if entry.Who != e.Actor {
		return errors.New("a participant signs only its own entry")
	}
	entry.Signature = e.ProposedBy
	p.receipts[e.Actor] = entry
	return nil
}

// Unsettled says what keeps a Mission from closing, if anything does.
func (m *Mission) Unsettled() error {
	for _, c := range m.Contributions {
		if c.Outstanding() {
			return fmt.Errorf("contribution %s is still %s", c.ID, c.Status)
		}
	}
	return nil
}

func (p *Projection) conclude(_ *Event, o Outcome) error {
	used := func(a Adaptation) bool { return a.Status != "proposed" && a.Status != "rejected" }
	if o.Result == "success" && (slices.ContainsFunc(p.Adaptations, used) || slices.ContainsFunc(p.Decisions, Decision.Degrades)) {
		return errors.New("after a handoff, a change of dish, an adaptation or a delay, the best result is success_degraded")
	}
	p.Outcome = &o
	return nil
}

// Degrades reports whether a Mission is less than a full success for d having been made.
func (d Decision) Degrades() bool {
	return d.Class == ChangeDish || d.Class == Salvage || d.Class == Delay || d.Class == HandoffTask && d.Basis != FallbackRule
}

func (p *Projection) close(e *Event, c Closure) error {
	if !p.State.IsFinal() || p.Outcome == nil {
		return errors.New("the closing event follows a final state and an outcome")
	} else if err := p.Unsettled(); err != nil {
		return err
	}
	c.ClosedAt, c.ByHolder, c.LedgerHead, c.Participants = e.At, e.Signature, e.Hash, p.Participants()
	p.Closure = &c
	return nil
}
