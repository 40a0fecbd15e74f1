// Package facet defines what a home can know about itself: the standard's 139
// types of fact, who may learn what from each, the documents that carry them,
// and the values that we read.
package facet

import (
	"reflect"
	"slices"
	"strings"
)

// A Type is one row of the registry.
type Type struct {
	ID, Label string
	Family    Family
	// Privacy is the least that a facet of the type may claim.
	Privacy Privacy
	Travel  Travel
	Sources []SourceKind
	// ForSafety says that a safety decision may rest on it.
	ForSafety bool
	// DerivesTo is in the order in which the constraints are listed.
	DerivesTo []ConstraintType
	// Restricts marks a type that forbids something. Lifting that unasked could
	// do harm, so such a fact holds even when it is stale.
	Restricts bool

	shape reflect.Type
}

// Name is the id without the prefix that every type has.
func (t *Type) Name() string { return strings.TrimPrefix(t.ID, prefix) }

const prefix = "cw.facet."

// Types lists the registry, family by family. The rows must not be changed.
func Types() []*Type { return slices.Clone(registry) }

// Lookup returns the type with an id, or nil.
func Lookup(id string) *Type { return byID[id] }

var byID = func() map[string]*Type {
	m := make(map[string]*Type, len(registry))
	for _, t := range registry {
		m[t.ID] = t
	}
	return m
}()

// A Family is a group of types, such as household.health. None contains another.
type Family string

// Families lists them in the registry's order.
func Families() (families []Family) {
	for _, t := range registry {
		families = append(families, t.Family)
	}
	return slices.Compact(families)
}

// Privacy says how much harm a fact could do. It has no say in what leaves.
type Privacy string

// The privacy classes.
const (
	Public    Privacy = "public"
	Household Privacy = "household"
	Sensitive Privacy = "sensitive"
	Secret    Privacy = "secret"
)

// Values lists the classes, lowest first.
func (Privacy) Values() []Privacy { return []Privacy{Public, Household, Sensitive, Secret} }

// Below reports whether p is the lower class.
func (p Privacy) Below(q Privacy) bool {
	return slices.Index(p.Values(), p) < slices.Index(p.Values(), q)
}

// Travel says what of a fact may leave the home.
type Travel string

// The travel rules.
const (
	// Never is nothing at all.
	Never Travel = "never"
	// Derived is a constraint that was worked out from it.
	Derived Travel = "derived"
	// Consented is its value, under a grant.
	Consented Travel = "consented"
)

// A SourceKind is how a fact came to be known.
type SourceKind string

// The kinds of source.
const (
	Declared SourceKind = "declared"
	Observed SourceKind = "observed"
	Reported SourceKind = "reported"
	Inferred SourceKind = "inferred"
)

// Values lists the kinds of source.
func (SourceKind) Values() []SourceKind { return []SourceKind{Declared, Observed, Reported, Inferred} }
