package hub

import (
	"slices"
	"sync/atomic"
)

// A roster has the runs under way, oldest first, and any that have ended since
// the latest began. It is read without a lock, and added to at the desk.
type roster struct{ runs atomic.Pointer[[]*run] }

func (o *roster) all() []*run {
	if runs := o.runs.Load(); runs != nil {
		return *runs
	}
	return nil
}

// add follows a commit, which has put on disk every run that it drops.
func (o *roster) add(runs ...*run) {
	o.runs.Store(new(append(o.underWay(), runs...)))
}

func (o *roster) underWay() []*run {
	return slices.DeleteFunc(slices.Clone(o.all()), func(r *run) bool { return r.state().Final() })
}

// find may return a run that has ended.
func (o *roster) find(id string) *run {
	for _, r := range o.all() {
		if r.id == id {
			return r
		}
	}
	return nil
}

func (o *roster) stop(cause error) {
	for _, r := range o.all() {
		r.stop(cause)
	}
}
