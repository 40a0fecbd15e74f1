package facet

import (
	"iter"
	"slices"
	"strings"
	"time"
)

// A Fact is a facet that has been checked and read. It must not be changed.
type Fact struct {
	Facet
	Of *Type
	// Says is a pointer to the type's shape, or nil if it has none.
	Says any
	// Unread marks a value with no member of its shape. Says is then nil, or
	// what it is safest to assume. It also marks an allergy that was read in part.
	Unread bool
	// Observed is in the offset that it was written with.
	Observed time.Time
	// Expires is zero for a fact that stays fresh.
	Expires time.Time
}

// LargestValue is the limit on a facet's value, in bytes.
const LargestValue = 16 << 10

// Read checks a facet against the registry and reads its value. A source, a time
// or a privacy class that is left out is for validation to miss.
func Read(f Facet) (*Fact, *Flaw) {
	t := Lookup(f.Type)
	switch {
	case t == nil:
		return nil, unknownType("/facet", f.Type)
	case f.Privacy != "" && f.Privacy.Below(t.Privacy):
		return nil, flaw("/privacy", "%s is at least %s", t.ID, t.Privacy).advise("a class can be raised, and never lowered")
	case f.Source.Kind != "" && !slices.Contains(t.Sources, f.Source.Kind):
		return nil, flaw("/source/kind", "%s cannot be %.20s", t.ID, f.Source.Kind).advise("it has to be " + strings.Join(texts(t.Sources), " or "))
	case len(f.Value) > LargestValue:
		return nil, flaw("/value", "the value is over the limit of %d KiB", LargestValue>>10)
	}
	fact := &Fact{Facet: f, Of: t}
	var err error
	if fact.Observed, err = f.ObservedAt.Value(); err != nil && f.ObservedAt != "" {
		return nil, flaw("/observedAt", "%v", err)
	}
	if life, err := f.ValidFor.Value(); err == nil {
		fact.Expires = fact.Observed.Add(life)
	} else if f.ValidFor != "" {
		return nil, flaw("/validFor", "%v", err)
	}
	if t.shape == nil {
		return fact, nil
	}
	says, understood, wrong := t.read(f.Value)
	if wrong != nil {
		return nil, wrong.Under("value")
	}
	fact.Says, fact.Unread = says, !understood
	return fact, nil
}

// Stale reports whether the fact should be observed again. One dated more than a
// day ahead is from a wrong clock, and would otherwise stay fresh until then.
func (f *Fact) Stale(now time.Time) bool {
	return !f.Expires.IsZero() && (!now.Before(f.Expires) || f.Observed.Sub(now) > 24*time.Hour)
}

// Holds reports whether the fact is still acted on.
func (f *Fact) Holds(now time.Time) bool { return f.Of.Restricts || !f.Stale(now) }

// Location is the time zone of the fact's times of day: the home's, if that is
// known. If not, an offset that the fact was written with says more about where
// its writer lives than a clock that disagrees with it.
func (f *Fact) Location(home, clock *time.Location) *time.Location {
	if home != nil {
		return home
	}
	_, written := f.Observed.Zone()
	if _, ours := f.Observed.In(clock).Zone(); written != 0 && written != ours {
		return time.FixedZone("", written)
	}
	return clock
}

// Saying yields the facts whose value has the shape V, with that value.
func Saying[V any](facts []*Fact) iter.Seq2[*Fact, *V] {
	return func(yield func(*Fact, *V) bool) {
		for _, f := range facts {
			if v, ok := f.Says.(*V); ok && !yield(f, v) {
				return
			}
		}
	}
}
