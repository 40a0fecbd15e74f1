package hub

import (
	"cmp"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
)

// ErrChild is the answer to a child's token wherever an adult's word is needed.
// No ranking of the household's changes that.
var ErrChild = denial.Errorf(denial.Forbidden, "a child's token can watch, pause and stop, but this takes an adult; ask one")

func (h *Hub) outranks(a, b access.Member) bool {
	if h.Authority == nil {
		return a.Authority() > b.Authority()
	}
	return h.Authority(a) > h.Authority(b)
}

// notePause keeps the higher of two who ask before the run has paused. It is
// called at the desk, before the pause is asked for.
func (h *Hub) notePause(r *run, by access.Member) {
	if r.pausedBy == nil || r.pause.Load() == 0 || h.outranks(by, *r.pausedBy) {
		r.pausedBy = &by
	}
}

// mayEndPause lets anyone end one that the device made itself.
func (h *Hub) mayEndPause(r *run, by access.Member) error {
	if r.pausedBy == nil || !h.outranks(*r.pausedBy, by) {
		return nil
	}
	return denial.Errorf(denial.Forbidden, "the run was paused by someone with more authority in the household (%s); ask them to resume it, or stop it",
		cmp.Or(string(*r.pausedBy), "a token with no household role"))
}
