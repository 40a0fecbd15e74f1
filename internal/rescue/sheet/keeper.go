package sheet

import (
	"iter"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A keeper takes one kind of document into a program, and out again.
type keeper interface {
	// vet touches nothing but e, so entries can be vetted side by side.
	vet(t *Template, e *entry)
	stored(v *rescue.View, q rescue.Query) iter.Seq2[[][]string, error]
}

// kept is what became of a document.
type kept struct {
	repeated, expired bool
	findings          []humanitarian.Finding
}

type kind[T rescue.Document] struct {
	add  func(*rescue.Desk, rescue.Vetted[T]) (rescue.Added[T], error)
	rows func(*T) [][]string
}

var (
	offers        = kind[humanitarian.Offer]{(*rescue.Desk).BackfillOffer, offerRows}
	handovers     = kind[humanitarian.Handover]{(*rescue.Desk).BackfillHandover, handoverRows}
	distributions = kind[humanitarian.Distribution]{(*rescue.Desk).AddDistribution, distributionRows}
)

func (k kind[T]) vet(t *Template, e *entry) {
	vetted, err := rescue.Vet(e.doc.(*T))
	e.refusal, e.warnings = err, append(e.warnings, vetted.Warnings...)
	e.keep = func(d *rescue.Desk) (kept, error) {
		added, err := k.add(d, vetted)
		// An export lacks some of a document, and is still no other document.
		if rescue.Is(err, rescue.IDTaken) {
			given := k.rows(vetted.Doc())
			if held, _ := rescue.Get[T](&d.View, given[0][0]); held != nil && slices.EqualFunc(given, k.rows(held), t.saysNoMore) {
				return kept{repeated: true}, nil
			}
		}
		offer, _ := any(added.Doc).(*humanitarian.Offer)
		return kept{added.Repeated, offer != nil && offer.State == humanitarian.Expired, added.Findings}, err
	}
}

// saysNoMore reports whether a row agrees with a stored one. It may leave our
// own columns empty.
func (t *Template) saysNoMore(given, held []string) bool {
	for i, c := range t.Columns {
		if given[i] != strings.TrimSpace(held[i]) && c.Name != "x_state" && (given[i] != "" || !strings.HasPrefix(c.Name, ours)) {
			return false
		}
	}
	return true
}

func (k kind[T]) stored(v *rescue.View, q rescue.Query) iter.Seq2[[][]string, error] {
	return func(yield func([][]string, error) bool) {
		for doc, err := range rescue.Each[T](v, q) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(k.rows(doc), nil) {
				return
			}
		}
	}
}
