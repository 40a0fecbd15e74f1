package patchpanel

import (
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

const (
	mostWires    = 64
	longestDelay = time.Minute
)

// A Wire leads from an output of one box to an input of another.
type Wire struct {
	WireID string `json:"wireId"`
	From   End    `json:"from"`
	To     End    `json:"to"`
	Fault
	// Trouble is why a box at either end could not be visited in the last round.
	Trouble string `json:"trouble,omitzero"`
}

// An End is a port of the box at a URL. The box itself says what its id is.
type End struct {
	URL   string `json:"url"`
	BoxID string `json:"boxId,omitzero"`
	Port  string `json:"port"`
}

func (e End) is(other End) bool { return e.BoxID == other.BoxID && e.Port == other.Port }

func (e End) String() string { return e.Port + " of " + e.BoxID }

// A Fault is what has been done to a wire.
type Fault struct {
	State   WireState    `json:"state"`
	DelayMs hwlab.Millis `json:"delayMs,omitzero"`
}

// WireState is how a wire carries its signal.
type WireState string

// The states of a wire. The input of one that is Cut falls to rest, and that of
// one that is Frozen keeps its last value.
const (
	Connected WireState = "connected"
	Cut       WireState = "cut"
	Delayed   WireState = "delayed"
	Frozen    WireState = "frozen"
)

func (f Fault) check() error {
	if f.State == Delayed && (f.DelayMs <= 0 || f.DelayMs.Duration() > longestDelay) {
		return hwlab.Refuse(hwlab.OutOfRange, `"delayMs" is out of range: it has to be over 0, and at most %v`, hwlab.MillisOf(longestDelay))
	}
	return nil
}

func (w *Wire) check(from, to *hwlab.Port) error {
	fromLeast, fromMost := from.Constraints.Range()
	toLeast, toMost := to.Constraints.Range()
	switch {
	case w.From.BoxID == w.To.BoxID:
		return hwlab.Refuse(hwlab.Malformed, "both ends are on box %s, and a wire joins two boxes with different ids", w.From.BoxID)
	case from.Direction == hwlab.Input:
		return hwlab.Refuse(hwlab.WrongDirection, "%s is an input, and a wire starts at an output", w.From)
	case to.Direction == hwlab.Output:
		return hwlab.Refuse(hwlab.WrongDirection, "%s is an output, and a wire ends at an input", w.To)
	case from.ValueType != to.ValueType:
		return hwlab.Refuse(hwlab.WrongType, "%s has type %s, and %s has type %s", w.From, from.ValueType, w.To, to.ValueType)
	case from.Unit != to.Unit && from.Unit != "" && to.Unit != "":
		return hwlab.Refuse(hwlab.WrongType, "%s is in %s, and %s in %s", w.From, from.Unit, w.To, to.Unit)
	case fromLeast < toLeast || fromMost > toMost:
		return hwlab.Refuse(hwlab.OutOfRange, "%s gives %g to %g, and %s takes only %g to %g", w.From, fromLeast, fromMost, w.To, toLeast, toMost)
	}
	return hwlab.CheckID(`"wireId"`, w.WireID)
}

// clash keeps every input to one source, and every bidirectional port to one direction.
func (w *Wire) clash(other *Wire) error {
	switch {
	case w.To.is(other.To), w.To.is(other.From):
		return hwlab.Refuse(hwlab.Taken, "%s already has wire %s", w.To, other.WireID)
	case w.From.is(other.To):
		return hwlab.Refuse(hwlab.Taken, "%s is the input of wire %s", w.From, other.WireID)
	case w.WireID == other.WireID:
		return hwlab.Refuse(hwlab.Taken, "there is already a wire %s", w.WireID)
	}
	return nil
}

// wire is a Wire and what is on its way along it, oldest first.
type wire struct {
	Wire
	parcels []parcel
}

// A parcel is a value that may be acted on until its lease ends. Even a value
// that lasts at its source travels under a lease, so that no input is believed
// for long after its wire, or the panel, has stopped.
type parcel struct {
	value       any
	sent, until time.Time
}

func (w *wire) send(now time.Time, r hwlab.Reading) {
	if w.State == Cut || w.State == Frozen {
		return
	}
	lease := hwlab.LongestLease
	if r.LeaseMs != nil {
		lease = min(lease, r.LeaseMs.Duration())
	}
	w.parcels = append(w.parcels, parcel{r.Value, now, now.Add(lease)})
}

// arrivals appends what the input is to be told now, if anything.
func (w *wire) arrivals(now time.Time, writes []hwlab.Reading) []hwlab.Reading {
	if w.State == Cut {
		return append(writes, hwlab.Reading{Port: w.To.Port})
	}
	due := 0
	for due < len(w.parcels) && now.Sub(w.parcels[due].sent) >= w.DelayMs.Duration() {
		due++
	}
	if due == 0 {
		return writes
	}
	latest := w.parcels[due-1]
	w.parcels = w.parcels[due:]
	return append(writes, hwlab.Reading{
		Port: w.To.Port, Value: latest.value,
		AgeMs: hwlab.MillisOf(now.Sub(latest.sent)), LeaseMs: new(hwlab.MillisOf(max(latest.until.Sub(now), 0))),
	})
}
