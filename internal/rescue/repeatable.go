package rescue

import (
	"fmt"
	"time"
)

// NewRepeatable is like New, but the same calls give the same ids and short
// codes. It is for a scratch store with one user, such as a walkthrough's.
func NewRepeatable(store Store, now func() time.Time) *Program {
	p, n := New(store, now), 0
	p.random = func() string {
		n++
		return fmt.Sprintf("trial%03d", n)
	}
	return p
}
