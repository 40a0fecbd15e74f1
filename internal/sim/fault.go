package sim

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Fault is a kind of fault and when it is due. From then on it waits for
// something to strike, so one that needs a pressure cooker may never come.
type Fault struct {
	Name string
	// Sensor is the probe for a sensor fault to strike, or "" for the first it can.
	Sensor string
	// The fault is due After the start of the step Node, or of the first step.
	Node  string
	After time.Duration
}

// defaultAfter is early enough to fall inside all but the shortest steps.
const defaultAfter = 10 * time.Second

const sensePrefix = "cw.sense."

// ParseFault reads NAME[:SENSOR][@NODE[+AFTER]].
func ParseFault(text string) (Fault, error) {
	what, when, hasNode := strings.Cut(text, "@")
	f := Fault{After: defaultAfter}
	var after string
	f.Name, f.Sensor, _ = strings.Cut(what, ":")
	f.Node, after, _ = strings.Cut(when, "+")

	kind, known := lookupFault(f.Name)
	switch {
	case !known:
		var names []string
		for _, kind := range faultKinds {
			names = append(names, kind.Name)
		}
		if near, ok := document.Nearest(f.Name, names); ok {
			return f, fmt.Errorf("no fault is called %q (did you mean %q?)", f.Name, near)
		}
		return f, fmt.Errorf("no fault is called %q", f.Name)
	case f.Sensor != "" && kind.probes == nil:
		return f, fmt.Errorf("%s does not strike a sensor", f.Name)
	case hasNode && f.Node == "":
		return f, fmt.Errorf("%s needs a step's id after the @", f.Name)
	case f.Sensor != "" && !strings.Contains(f.Sensor, "."):
		f.Sensor = sensePrefix + f.Sensor
	}
	if strings.Contains(when, "+") {
		var err error
		if f.After, err = time.ParseDuration(after); err != nil || f.After < 0 {
			return f, fmt.Errorf("%q is not a time into the step, such as 90s", after)
		}
	}
	return f, nil
}

// String is the form that ParseFault reads.
func (f Fault) String() string {
	text := f.Name
	if name := strings.TrimPrefix(f.Sensor, sensePrefix); name != "" && !strings.Contains(name, ".") {
		text += ":" + name
	} else if f.Sensor != "" {
		text += ":" + f.Sensor
	}
	if f.Node != "" {
		text += "@" + f.Node + "+" + f.After.String()
	}
	return text
}

func lookupFault(name string) (*FaultKind, bool) {
	i := slices.IndexFunc(faultKinds, func(kind FaultKind) bool { return kind.Name == name })
	if i < 0 {
		return nil, false
	}
	return &faultKinds[i], true
}

// A Strike is what became of a fault.
type Strike struct {
	Fault
	// Reached says whether it struck, At what time and in which Step.
	Reached bool
	At      time.Duration
	Step    string
	// Probe is the id of the sensor that it struck, if it strikes one.
	Probe string
	// Error is how far a drift or an offset has made that probe read high, or low if negative.
	Error float64
	// Undetectable is set for a kind that is listed so, and for a fault on one
	// of two probes if the other had already failed.
	Undetectable bool
}

// fault is a Fault on its way.
type fault struct {
	Strike
	kind *FaultKind
	// rand is the fault's own, so that a run is the same up to the moment it strikes.
	rand       *rand.Rand
	due, until time.Duration
	// distort is for a sensor fault.
	distort distortion
}

const never = time.Duration(math.MaxInt64)

func newFault(spec Fault, seed uint64) *fault {
	kind, known := lookupFault(spec.Name)
	if !known {
		panic("sim: no fault is called " + spec.Name) // ParseFault is the way in for a user's text
	}
	name := fnv.New64()
	name.Write([]byte(spec.Name))
	return &fault{Strike: Strike{Fault: spec}, kind: kind, rand: rand.New(rand.NewPCG(seed, name.Sum64())), due: never}
}

// between draws evenly on a logarithmic scale, to the kitchen's time step.
func (f *fault) between(least, most time.Duration) time.Duration {
	return time.Duration(float64(least) * math.Pow(float64(most)/float64(least), f.rand.Float64())).Round(timeStep)
}

// Inject adds a fault to a kitchen that is already at work.
func (k *Kitchen) Inject(spec Fault) { k.faults = append(k.faults, newFault(spec, k.seed)) }

// strikeFaults lets each fault that is due strike, if it can.
func (k *Kitchen) strikeFaults() {
	if k.task == nil || k.over {
		return
	}
	for _, f := range k.faults {
		if f.due == never && (f.Node == "" || f.Node == k.task.Node) {
			f.due = k.elapsed + min(f.After, never/2)
		}
		if f.Reached || k.elapsed < f.due || f.kind.ready != nil && !f.kind.ready(k) || f.kind.probes != nil && !k.aim(f) {
			continue
		}
		f.Reached, f.At, f.Step, f.until = true, k.elapsed, k.task.Node, never
		if lasts := f.kind.lasts; lasts[0] > 0 {
			f.until = k.elapsed + f.between(lasts[0], lasts[1])
		}
		if f.kind.strike != nil {
			f.kind.strike(k, f)
		}
	}
}

// Suffers reports whether a fault of that name has struck and not yet passed.
func (k *Kitchen) Suffers(name string) bool {
	for _, f := range k.faults {
		if f.Reached && k.elapsed < f.until && f.Name == name {
			return true
		}
	}
	return false
}

// Strikes says what has become of each fault so far.
func (k *Kitchen) Strikes() []Strike {
	strikes := make([]Strike, len(k.faults))
	for i, f := range k.faults {
		strikes[i] = f.Strike
		strikes[i].Undetectable = f.Reached && (f.kind.Undetectable != "" || k.lostItsTwin(f))
	}
	return strikes
}

// Close marks the end of a run. Faults that are still waiting never strike.
func (k *Kitchen) Close() { k.over = true }

// Trouble is what a person who looks round the kitchen would find.
type Trouble int

// The kinds of trouble.
const (
	NoTrouble Trouble = iota
	// Passing is something to wait out, such as a power cut.
	Passing
	// Lasting is something that a cook cannot put right.
	Lasting
)

// Trouble looks round the kitchen.
func (k *Kitchen) Trouble() Trouble {
	broken := func(s *station) bool { return s.welded || s.dead }
	switch p := k.active; {
	case k.lidStuck || slices.ContainsFunc(k.stations, broken) || p != nil && (p.foaming || p.leakKgPerS > 0):
		return Lasting
	case k.elapsed < max(k.darkUntil, k.childUntil):
		return Passing
	default:
		return NoTrouble
	}
}

// Attended reports whether the kitchen's person is within reach.
func (k *Kitchen) Attended() bool { return k.staffed && k.elapsed >= k.awayUntil }
