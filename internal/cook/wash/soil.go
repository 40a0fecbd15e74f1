// Package wash follows what vessels and tools have touched, and says when one
// has to be washed. It is pure: whoever calls it keeps the record and does the washing.
package wash

import (
	"maps"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// Soil is what something has touched since it was washed.
type Soil struct {
	// Raw is meat, poultry, fish or egg that was not then cooked with it.
	Raw       bool               `json:"raw,omitzero"`
	Allergens recipe.AllergenSet `json:"allergens,omitzero"`
	NotHalal  bool               `json:"notHalal,omitzero"`
}

func (s Soil) with(other Soil) Soil {
	return Soil{s.Raw || other.Raw, s.Allergens | other.Allergens, s.NotHalal || other.NotHalal}
}

// Names lists it as a plan does.
func (s Soil) Names() (names []string) {
	if s.Raw {
		names = append(names, "raw")
	}
	if s.Allergens != 0 {
		names = append(names, strings.Split(s.Allergens.String(), ", ")...)
	}
	if s.NotHalal {
		names = append(names, "not_halal")
	}
	return names
}

// A Rack is a device's vessels and tools between runs. Nothing says which of its
// bowls the next recipe will be given, so all of one kind count as soiled alike,
// and are washed together. Nil is clean. Its methods do not change it.
type Rack map[string]Soil

// Others is the entry for every kind that has none of its own.
const Others = "*"

// mostKinds bounds a record that recipes can add names to.
const mostKinds = 200

// Unknown is a rack of which there is no telling what it has touched.
func Unknown() Rack { return Rack{Others: {Raw: true, Allergens: 1<<14 - 1, NotHalal: true}} }

// KindOf drops what follows the kind from a class: a cw.eq.tool.knife.chef is a cw.eq.tool.knife.
func KindOf(class string) string {
	words := strings.SplitN(class, ".", 5)
	return strings.Join(words[:min(len(words), 4)], ".")
}

func (r Rack) on(kind string) Soil {
	if soil, listed := r[kind]; listed {
		return soil
	}
	return r[Others]
}

// With has the soil of both.
func (r Rack) With(other Rack) Rack {
	both := Rack{}
	for _, rack := range []Rack{r, other} {
		for kind := range rack {
			both[kind] = r.on(kind).with(other.on(kind))
		}
	}
	if len(both) > mostKinds {
		return Unknown()
	}
	return both
}

// Washed has some kinds clean.
func (r Rack) Washed(kinds ...string) Rack {
	after := Rack{}
	maps.Copy(after, r)
	for _, kind := range kinds {
		after[kind] = Soil{}
	}
	return after
}

// Soiled lists the kinds that are not clean, in order.
func (r Rack) Soiled() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(kind string) bool { return r[kind] == Soil{} })
}
