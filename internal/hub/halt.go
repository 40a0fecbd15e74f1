package hub

import "github.com/cookwala/cookwala/internal/cook"

// Halt stops a run for a reason of the hub's own, so that its log does not say
// that a person did. It waits for nothing.
func (h *Hub) Halt(id, why string) {
	if r := h.runs.find(id); r != nil {
		r.stop(cook.StopCause(why))
	}
}
