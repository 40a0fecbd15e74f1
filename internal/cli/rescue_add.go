package cli

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func newRescueAddCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "add FILE...",
		Short: "Record offers, claims, handovers and distributions from JSON files",
		Long: `Record offers, claims, handovers and distributions from JSON files, all or none.

The files may come in any order. One that was added before adds nothing.
An offer whose window has closed is stored as history, with its claim and its
handovers, and nobody is told. For spreadsheets, see rescue import.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			docs := make([]*document.Document, len(args))
			for i, arg := range args {
				if docs[i], err = e.open(arg); err != nil {
					return err
				}
			}
			slices.SortStableFunc(docs, func(a, b *document.Document) int {
				byKind := cmp.Compare(slices.Index(recordKinds, rescue.KindIn(a)), slices.Index(recordKinds, rescue.KindIn(b)))
				return cmp.Or(byKind, handedAt(a).Compare(handedAt(b)))
			})
			var (
				stored []any
				t      table
			)
			err = f.begin(cmd.Context(), func(d *rescue.Desk) error {
				for _, doc := range docs {
					added, outcome, err := addRecord(d, doc)
					if err != nil {
						return located(doc, err)
					}
					stored = append(stored, added)
					t.printableRow(doc.Name(), outcome)
				}
				return nil
			})
			if err != nil {
				return err
			}
			return f.show(e, stored, t)
		},
	}
	f.register(cmd, "an array of the documents as they are stored")
	return cmd
}

// handedAt is when a handover took place. Its leg follows from those before it.
func handedAt(doc *document.Document) (at time.Time) {
	var stamp document.Timestamp
	if json.Unmarshal(doc.At("/at"), &stamp) == nil {
		at, _ = stamp.Value()
	}
	return at
}

func addRecord(d *rescue.Desk, doc *document.Document) (stored any, outcome string, _ error) {
	switch rescue.KindIn(doc) {
	case humanitarian.KindOffer:
		return addAs(doc, d.BackfillOffer)
	case humanitarian.KindClaim:
		return addAs(doc, d.BackfillClaim)
	case humanitarian.KindHandover:
		return addAs(doc, d.BackfillHandover)
	case humanitarian.KindDistribution:
		return addAs(doc, d.AddDistribution)
	}
	return nil, "", rescue.Errorf(rescue.Invalid, "expected the kind Offer, Claim, Handover or Distribution").At("kind")
}

func addAs[T rescue.Document](doc *document.Document, add func(rescue.Vetted[T]) (rescue.Added[T], error)) (stored any, outcome string, _ error) {
	vetted, err := rescue.Read[T](doc)
	if err != nil {
		return nil, "", err
	}
	added, err := add(vetted)
	if added.Repeated {
		return added.Doc, "added before", err
	}
	words := []string{"added"}
	for _, finding := range added.Findings {
		words = append(words, string(finding.Severity)+" "+finding.Rule)
	}
	for _, warning := range vetted.Warnings {
		words = append(words, "warning: "+warning.Message)
	}
	return added.Doc, joined(words), err
}

// located gives a refusal its place in the file.
func located(doc *document.Document, err error) error {
	if refusal, ok := errors.AsType[*rescue.Error](err); ok {
		return new(doc.Problem(refusal.Pointer, refusal.Detail))
	}
	return err
}
