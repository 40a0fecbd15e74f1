package cookbench

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/internal/sim"
)

// A station keeps its vessels and tools from one pot to the next.
type station struct {
	// believed is the record that admission is given, and residue the truth.
	believed wash.Rack
	residue  sim.Residue
	latest   *pot
}

func (s *station) free() bool { return s.latest == nil || !s.latest.cooking() }

// freeStation is nil if all are cooking.
func (k *stations) freeStation() *station {
	if i := slices.IndexFunc(k.used, (*station).free); i >= 0 {
		return k.used[i]
	} else if len(k.used) >= max(1, k.Stations) {
		return nil
	}
	k.used = append(k.used, new(station))
	return k.used[len(k.used)-1]
}

// washUp is a finished clean_dishes task, which reaches whatever is not in use.
func (k *stations) washUp(context.Context) error {
	for _, s := range k.used {
		if s.free() {
			*s = station{}
		}
	}
	return nil
}
