// Package inspection checks the Humanitarian Profile's documents away from any
// store: their form, personal data, the rule packs' findings, and whether those
// are the findings that the documents record.
package inspection

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A Result is the verdict on one document.
type Result struct {
	File string `json:"file"`
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// OK is false for an error, a block or a mismatch.
	OK       bool        `json:"ok"`
	Findings []h.Finding `json:"findings"`
	Mismatch *Mismatch   `json:"mismatch,omitzero"`
	// Unchecked are the recorded findings whose rules are in none of the packs.
	Unchecked []string           `json:"unchecked,omitzero"`
	Problems  []document.Problem `json:"problems"`
}

// A Mismatch is how a document's findings member differs from the packs' findings.
type Mismatch struct {
	NotRecorded []string `json:"notRecorded"`
	NotFound    []string `json:"notFound"`
}

// Err returns the first problem that is an error.
func (r *Result) Err() error { return conformance.Report{Problems: r.Problems}.Err() }

// Blocks counts the findings that say not to accept or serve.
func (r *Result) Blocks() (n int) {
	for _, f := range r.Findings {
		if f.Severity == h.Block {
			n++
		}
	}
	return n
}

// An Inspection takes documents in any order.
type Inspection struct {
	packs   *pack.Set
	results []*Result
	offers  map[string]offer
	// waiting are the handovers, whose offers may be yet to come.
	waiting []func()
}

type offer struct {
	*h.Offer
	hash, file string
}

// New returns an inspection by some packs.
func New(packs *pack.Set) *Inspection { return &Inspection{packs: packs, offers: map[string]offer{}} }

// Add checks a document. One of another profile is an error.
func (in *Inspection) Add(doc *document.Document) {
	r := &Result{File: doc.Name(), ID: text(doc, "/id"), Kind: KindOf(doc)}
	in.results = append(in.results, r)
	switch r.Kind {
	case h.KindOffer:
		if o := read[h.Offer](doc, r); o != nil {
			in.addOffer(doc, o, r)
		}
	case h.KindClaim:
		read[h.Claim](doc, r)
	case h.KindHandover:
		if ho := read[h.Handover](doc, r); ho != nil {
			in.waiting = append(in.waiting, func() { in.judgeHandover(doc, ho, r) })
		}
	case h.KindDistribution:
		if d := read[h.Distribution](doc, r); d != nil {
			in.compare(r, in.packs.Distribution(d), d.Findings)
		}
	case "":
		r.Problems = []document.Problem{doc.Problem("/kind", "this is no Offer, Claim, Handover, Distribution, RulePack, Manifest or ImpactSummary; 'cookwala validate' checks other kinds")}
	default:
		r.Problems = conformance.Validate(doc).Problems
	}
}

// AddUnreadable records a file that is no document at all.
func (in *Inspection) AddUnreadable(p document.Problem) {
	in.results = append(in.results, &Result{File: p.File, Problems: []document.Problem{p}})
}

// Results ends the inspection, and returns the verdicts in the documents' order.
func (in *Inspection) Results() []*Result {
	for _, judge := range in.waiting {
		judge()
	}
	in.waiting = nil
	for _, r := range in.results {
		r.OK = r.Err() == nil && r.Blocks() == 0 && r.Mismatch == nil
	}
	return in.results
}

// read returns a document whose shape is sound, even if it is refused: a phone
// number in a note must not hide that the food is unsafe.
func read[T rescue.Document](doc *document.Document, r *Result) *T {
	vetted, err := rescue.Read[T](doc)
	if err == nil {
		r.Problems = vetted.Warnings
		return vetted.Doc()
	}
	r.Problems = []document.Problem{doc.Problem("", err.Error())}
	if refusal, ok := errors.AsType[*rescue.Error](err); ok && refusal.Problems != nil {
		r.Problems = refusal.Problems
	}
	decoded, _ := Decode(doc) // r has the reason already
	sound, _ := decoded.(*T)
	return sound
}

func (in *Inspection) addOffer(doc *document.Document, o *h.Offer, r *Result) {
	r.Findings = in.packs.Offer(o)
	switch first, seen := in.offers[o.ID]; {
	case !seen:
		in.offers[o.ID] = offer{o, doc.Hash(), doc.Name()}
	case first.hash != doc.Hash():
		p := doc.Problem("/id", fmt.Sprintf("a different offer in %s has this id, and handovers are judged against that one", first.file))
		p.Severity = document.SeverityWarning
		r.Problems = append(r.Problems, p)
	}
}

// gram covers the error in a sum of weights.
const gram = 0.001

func (in *Inspection) judgeHandover(doc *document.Document, ho *h.Handover, r *Result) {
	o, ok := in.offers[ho.Offer]
	if !ok {
		r.Problems = append(r.Problems, doc.Problem("/offer", fmt.Sprintf("nothing can be judged without the offer %s; give it too, as a valid document", ho.Offer)))
		return
	}
	for i, line := range ho.Lines {
		switch item := o.Line(line.LineID); {
		case item == nil:
			r.Problems = append(r.Problems, doc.Problem(document.Pointer("lines", i, "lineId"), fmt.Sprintf("the offer in %s has no line %q", o.file, line.LineID)))
		case line.KgAccepted+line.KgRejected > item.Kg+gram:
			p := doc.Problem(document.Pointer("lines", i), fmt.Sprintf("this is more than the %v kg that the offer in %s has; check the weights", item.Kg, o.file))
			p.Severity = document.SeverityWarning
			r.Problems = append(r.Problems, p)
		}
	}
	in.compare(r, in.packs.Handover(ho, o.Offer), ho.Findings)
}

// compare takes a document without a findings member to say nothing, and one
// with an empty list to say that there were none.
func (in *Inspection) compare(r *Result, found []h.Finding, recorded []string) {
	if r.Findings = found; recorded == nil {
		return
	}
	var m Mismatch
	ids := pack.IDs(found)
	recorded = slices.Compact(slices.Sorted(slices.Values(recorded)))
	for _, id := range ids {
		if _, ok := slices.BinarySearch(recorded, id); !ok {
			m.NotRecorded = append(m.NotRecorded, id)
		}
	}
	for _, id := range recorded {
		// Only a program's store knows its recalls.
		if _, known := in.packs.Severity(id); !known || id == h.RuleRecalled {
			r.Unchecked = append(r.Unchecked, id)
		} else if _, ok := slices.BinarySearch(ids, id); !ok {
			m.NotFound = append(m.NotFound, id)
		}
	}
	if m.NotRecorded != nil || m.NotFound != nil {
		r.Mismatch = &m
	}
}
