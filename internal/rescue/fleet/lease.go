package fleet

import (
	"time"

	"github.com/cookwala/cookwala/document"
)

// A StationLease is the sole use of a station for a time.
type StationLease struct {
	Kind    string `json:"kind" const:"StationLease"`
	ID      string `json:"id" is:"reportId"`
	Kitchen string `json:"kitchen" is:"reportId"`
	Run     string `json:"run,omitzero" is:"reportId"`
	Station string `json:"station" is:"reportId"`
	// Holder is a device's id or a role.
	Holder     string              `json:"holder" maxLength:"200"`
	From       document.Timestamp  `json:"from"`
	To         document.Timestamp  `json:"to"`
	ReleasedAt document.Timestamp  `json:"releasedAt,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Span is the time that a valid lease covers: from its start up to, and not
// including, its end or its release. One released before it began covers none.
func (l *StationLease) Span() (from, to time.Time) {
	from, _ = l.From.Value()
	to, _ = l.To.Value()
	if released, err := l.ReleasedAt.Value(); err == nil && released.Before(to) {
		to = released
	}
	if to.Before(from) {
		to = from
	}
	return from, to
}
