// Package impact sums up a period of food rescue, and writes the result in the
// forms that funders and ministries take. Documents pass through one at a time
// and in any order; of each, only what a later one could need is kept.
package impact

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// Records hands over valid documents, each once: pointers to an Offer, Claim,
// Handover, Distribution or Manifest. It stops at visit's first error, and can
// be run again.
type Records func(visit func(doc any) error) error

// Terms say what is to be summed up.
type Terms struct {
	// Org names the summary and filters nothing. If it is empty, the records say.
	Org string
	// An end of Period that is empty is the first or last day of the records.
	Period h.Period
	// Packs are cited, and tell blocks from warnings.
	Packs *pack.Set

	// today is the period if nothing else gives one.
	today string
}

// ErrNoPeriod is for a period that neither the terms nor any record gives.
var ErrNoPeriod = errors.New("there is no offer, claim, handover or distribution to report on")

// Check refuses terms that would make the summary invalid.
func (t Terms) Check() error {
	if err := checkPeriod(t.Period); err != nil || t.Org == "" {
		return err
	}
	doc, err := document.Of("", h.Manifest{Org: t.Org})
	if err != nil {
		return err
	}
	for _, p := range conformance.ValidateShape(conformance.KindManifest, doc).Problems {
		if p.Pointer == "/org" {
			return errors.New("org: " + p.Message)
		}
	}
	return nil
}

// checkPeriod refuses an end that is no date, and ends in the wrong order.
func checkPeriod(p h.Period) error {
	for _, end := range [][2]string{{"from", p.From}, {"to", p.To}} {
		if _, err := time.Parse(time.DateOnly, end[1]); err != nil && end[1] != "" {
			return fmt.Errorf("%s is %.30q, which is not a date such as 2026-11-30", end[0], end[1])
		}
	}
	if p.To != "" && p.From > p.To {
		return fmt.Errorf("the period ends on %s, before it begins on %s; swap from and to", p.To, p.From)
	}
	return nil
}

func within(p h.Period, day string) bool { return day >= p.From && (p.To == "" || day <= p.To) }

// A Report is a summary and the detail behind its charts.
type Report struct {
	Summary *h.ImpactSummary
	// Step is how long each of Spans is.
	Step  Step
	Spans []Span
	// Rejections are the kilograms turned away, most first.
	Rejections []Rejection
	// Gaps are what the summary's unknowns say, for a page to put in its language.
	Gaps []Gap
}

// A Rejection is all that was turned away for one reason, which may be unsaid.
type Rejection struct {
	Reason h.Reason
	Kg     float64
}

// Sum reads the records once and reports on those of the period.
func Sum(records Records, terms Terms) (*Report, error) {
	if err := terms.Check(); err != nil {
		return nil, err
	}
	t := newTally(terms)
	if err := records(t.add); err != nil {
		return nil, err
	}
	period := terms.Period
	period.From, period.To = cmp.Or(period.From, t.seen.From, period.To, terms.today), cmp.Or(period.To, t.seen.To, period.From, terms.today)
	if period.From == "" {
		return nil, ErrNoPeriod
	}
	r := &Report{Rejections: t.rejections()}
	r.Summary, r.Gaps = t.summary(period)
	r.Step, r.Spans = t.spans(period)
	return r, nil
}

// instant is the zero time if t is absent.
func instant(t document.Timestamp) time.Time {
	if t == "" {
		return time.Time{}
	}
	at, _ := t.Value() // the records are valid
	return at
}
