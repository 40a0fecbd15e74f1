package household

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// The limits on facts: in all, and from any one device.
const (
	MostFacts       = 2000
	MostFromADevice = 200
)

// Put adds facets or replaces them by id, all of them or none. One with no id is given one.
func (h *Home) Put(ctx context.Context, by access.Caller, facets ...facet.Facet) error {
	return h.change(ctx, func(d *draft) error { return d.putFacets(by, facets) })
}

func (d *draft) putFacets(by access.Caller, facets []facet.Facet, path ...any) error {
	room := MostFacts - len(d.Facts)
	if by.Role == access.Device {
		room = min(room, MostFromADevice-len(d.From(by)))
	}
	seen := map[string]bool{}
	for i, f := range facets {
		f.ID = cmp.Or(f.ID, newID("f"))
		was := d.Fact(f.ID)
		if was == nil {
			if room--; room < 0 {
				return refuse(ErrConflict, "a home keeps up to %d facts, and %d from a device; replace some by their ids, or erase some", MostFacts, MostFromADevice)
			}
		}
		fact, wrong := vet(f)
		if seen[f.ID] {
			wrong = &facet.Flaw{Pointer: "/id", Message: "an earlier facet has this id"}
		}
		if seen[f.ID] = true; wrong != nil {
			return wrong.Under(append(path, i)...)
		}
		f, err := asWrittenBy(by, fact, was)
		if err != nil {
			return err
		}
		d.put(kindFacet, f.ID, f)
	}
	return nil
}

func vet(f facet.Facet) (*facet.Fact, *facet.Flaw) {
	switch {
	case f.Value == nil:
		return nil, &facet.Flaw{Pointer: "/value", Message: "a facet needs a value"}
	case strings.TrimSpace(f.Subject) == "":
		return nil, &facet.Flaw{Pointer: "/subject", Message: "a facet needs a subject", Advice: "give household, a role such as adult_member_2, a zone or a device"}
	}
	if wrong := fits(f); wrong != nil {
		return nil, wrong
	}
	return facet.Read(f)
}

// largestRecord, in bytes, bounds the members that no schema does.
const largestRecord = 32 << 10

// fits holds what is to be stored to its schema and its size.
func fits[T any](v T) *facet.Flaw {
	if data, _ := json.Marshal(v); len(data) > largestRecord { // Conform reports an error
		return &facet.Flaw{Message: fmt.Sprintf("this is over the limit of %d KiB", largestRecord>>10)}
	}
	return facet.Conform(v)
}

// asWrittenBy returns the facet to keep, if this caller may write it.
func asWrittenBy(by access.Caller, f, was *facet.Fact) (facet.Facet, error) {
	kept := f.Facet
	switch {
	case by.Role != access.Device:
		if !MaySet(by, f.Of) || was != nil && !MaySet(by, was.Of) {
			return kept, errOwners
		}
	case f.Source.Kind == facet.Declared:
		return kept, refuse(ErrForbidden, "only a person declares a fact; a device's source is observed, reported or inferred")
	case f.Source.Actor != by.Actor && f.Source.Actor != "":
		return kept, refuse(ErrForbidden, "source.actor has to be the token's own, %.120q", by.Actor)
	case was != nil && !isFrom(was, by):
		return kept, refuse(ErrForbidden, "a device can replace only its own facts; choose another id")
	default:
		kept.Source.Actor = by.Actor
		if was != nil { // what the household has made stricter stays so
			if kept.HeldBack = kept.HeldBack || was.HeldBack; kept.Privacy.Below(was.Privacy) {
				kept.Privacy = was.Privacy
			}
		}
	}
	return kept, nil
}

// MaySet is false for the types that adults other than the owner may read and erase, but not change.
func MaySet(by access.Caller, t *facet.Type) bool {
	return by.Member == access.Owner || t.Family != "mandate" && t.ID != facet.TypeBudgetPosture
}

var errOwners = refuse(ErrForbidden, "only the owner sets the house rules and what a meal may cost")

func isFrom(f *facet.Fact, device access.Caller) bool {
	return f.Source.Kind != facet.Declared && f.Source.Actor == device.Actor
}

// From returns the facts that a device has given.
func (k *Knowledge) From(device access.Caller) (facts []*facet.Fact) {
	for _, f := range k.Facts {
		if isFrom(f, device) {
			facts = append(facts, f)
		}
	}
	return facts
}

// Confirm says that a fact is still true, and so makes it fresh.
func (h *Home) Confirm(ctx context.Context, by access.Caller, id string) error {
	return h.amend(ctx, by, id, func(f *facet.Facet) {
		// In the offset that it had, which may be all that gives its times of day a zone.
		was, _ := f.ObservedAt.Value()
		f.ObservedAt = document.Timestamp(h.Now().In(was.Location()).Format(time.RFC3339))
	})
}

// HoldBack keeps a fact from every outsider, or stops doing so.
func (h *Home) HoldBack(ctx context.Context, by access.Caller, id string, hold bool) error {
	return h.amend(ctx, by, id, func(f *facet.Facet) { f.HeldBack = hold })
}

func (h *Home) amend(ctx context.Context, by access.Caller, id string, edit func(*facet.Facet)) error {
	return h.change(ctx, func(d *draft) error {
		was := d.Fact(id)
		if was == nil {
			return errNoFact
		} else if !MaySet(by, was.Of) {
			return errOwners
		}
		f := was.Facet
		edit(&f)
		d.put(kindFacet, id, f)
		return nil
	})
}

var errNoFact = refuse(ErrNotFound, "there is no fact with this id")

func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:12]) }
