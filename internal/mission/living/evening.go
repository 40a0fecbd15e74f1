package living

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/playbook"
)

// An Evening is how far a plan has come.
type Evening struct {
	State
	Tasks         []Task
	Interruptions []Interruption
}

// State is all of an evening but its lists.
type State struct {
	Dish Dish `json:"dish"`
	// Marks has when each checkpoint, wait and reminder was reached, and Reached is the last checkpoint.
	Marks   map[string]time.Time `json:"marks,omitzero"`
	Reached string               `json:"reached,omitzero"`
	// Hold is whoever has said to wait, since HeldAt, and Timing whoever has put the meal back, by PutBack.
	Hold    *Party    `json:"hold,omitzero"`
	HeldAt  time.Time `json:"heldAt,omitzero"`
	Timing  *Party    `json:"timing,omitzero"`
	PutBack float64   `json:"putBackMinutes,omitzero"`
	LeftPct *float64  `json:"leftPct,omitzero"`
	// Condemned says that the dish turned out to be unfit after it was served.
	Condemned bool `json:"condemned,omitzero"`
	// End is set once nothing more is to be cooked.
	End *End `json:"end,omitzero"`
}

// An End is why an evening is cut short. Result is an outcome's.
type End struct {
	Result string           `json:"result"`
	Why    document.LangMap `json:"why"`
	At     time.Time        `json:"at"`
}

// The states of a dish.
const (
	Waiting = ""
	Cooking = "cooking"
	Ready   = "ready"
	Lost    = "lost"
)

// A Dish is the cooking. Its holder tells it how that goes.
type Dish struct {
	// Try counts from 0.
	Try   int    `json:"try,omitzero"`
	State string `json:"state,omitzero"`
	// Due says that the plan has come to it, and Paused that the plan has paused it.
	Due    bool      `json:"due,omitzero"`
	Paused time.Time `json:"paused,omitzero"`
	// Asked is when the kitchen was told to pause, until it is seen to have.
	Asked time.Time `json:"asked,omitzero"`
	// Began is put forward by each pause, so that it gives the time spent cooking.
	Began time.Time `json:"began,omitzero"`
	ETA   time.Time `json:"eta,omitzero"`
	// Minutes is how long it is expected to cook, and Overdue says that people have been told that it is far past that.
	Minutes float64 `json:"minutes,omitzero"`
	Overdue bool    `json:"overdue,omitzero"`
	// Incident is why it was lost.
	Incident string `json:"incident,omitzero"`
}

// Parts returns an evening in pieces, so that a log needs only those that change.
func (e *Evening) Parts() (parts map[string]document.Raw, err error) {
	parts = map[string]document.Raw{}
	put := func(key string, v any) {
		if err == nil {
			parts[key], err = json.Marshal(v, json.Deterministic(true))
		}
	}
	put("state", e.State)
	for _, t := range e.Tasks {
		put(fmt.Sprintf("task %04d", t.Seq), t)
	}
	for n, i := range e.Interruptions {
		put(fmt.Sprintf("interruption %04d", n), i)
	}
	return parts, err
}

// Restore puts the pieces together. With none the evening has not begun.
func Restore(parts map[string]document.Raw) (*Evening, error) {
	e := &Evening{State: State{Marks: map[string]time.Time{}}}
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		var into any = &e.State
		if strings.HasPrefix(key, "task ") {
			e.Tasks = append(e.Tasks, Task{})
			into = &e.Tasks[len(e.Tasks)-1]
		} else if strings.HasPrefix(key, "interruption ") {
			e.Interruptions = append(e.Interruptions, Interruption{})
			into = &e.Interruptions[len(e.Interruptions)-1]
		}
		if err := json.Unmarshal(parts[key], into); err != nil {
			return nil, fmt.Errorf("the %s of the plan: %w", key, err)
		}
	}
	return e, nil
}

// What a holder can be asked to do. Each is also written to the log.
const (
	Note      = "note"
	Interrupt = "interruption"
	Remind    = "remind"
	Call      = "call"
	Emergency = "emergency"
	// Refuse is of an instruction. The adults are told.
	Refuse = "refuse"
	// Discard is of the dish, or with a Subject of a pantry's item. Shelve puts one back in the cold.
	Discard = "discard"
	Shelve  = "shelve"
	Mend    = "mend"
	Adapt   = "adapt"
)

// An Act is something that a plan wants done. Its Ref is the same if it is asked for again.
type Act struct {
	Do, Ref string
	Words   document.LangMap
	Subject string
	// Response is set with Adapt.
	Response Response
	// Recalled says, with Discard, that the recipe is not to be tried again.
	Recalled bool
}

// A Judge makes an evening's decisions.
type Judge struct {
	*Policy
	// Playbooks returns the options for an incident, the best first.
	Playbooks func(incident string, f playbook.Facts) []playbook.Option
}

type tick struct {
	*Evening
	Judge
	now  time.Time
	acts []Act
	next time.Time
	// try goes after the ids of the nodes that follow the cooking.
	try string
}

func (k *tick) act(a Act) { k.acts = append(k.acts, a) }

func (k *tick) wake(at time.Time) {
	if k.next.IsZero() || at.Before(k.next) {
		k.next = at
	}
}

// reached reports whether a time has come, and otherwise has the next tick come by then.
func (k *tick) reached(at time.Time) bool {
	if k.now.Before(at) {
		k.wake(at)
	}
	return !k.now.Before(at)
}

// lingers is how long an evening that has ended waits for a danger to be dealt with.
const lingers = 30 * time.Minute

// Tick brings an evening up to a time. It returns what to do, when to tick again
// at the latest, which is zero if only news can change anything, and whether it is over.
func (j Judge) Tick(e *Evening, tree *Node, now time.Time) (acts []Act, next time.Time, over bool) {
	k := &tick{Evening: e, Judge: j, now: now}
	k.tend()
	k.handle()
	k.endHold()
	k.endOverrun()
	pressing := slices.ContainsFunc(e.Interruptions, func(i Interruption) bool { return i.Ended.IsZero() && i.Priority <= Property })
	if e.End != nil {
		k.withdraw(func(t *Task) bool { return !t.Lapses.IsZero() || t.Priority > Property })
		over = !pressing || k.reached(e.End.At.Add(lingers))
	} else if e.Dish.State != Lost {
		over = k.run(tree) != running && !pressing
	}
	k.tend()
	return k.acts, k.next, over
}

// endOverrun calls someone to a dish that is taking far too long, and in the end gives it up.
func (k *tick) endOverrun() {
	d := &k.Dish
	switch {
	case d.State != Cooking || d.Minutes == 0 || !d.Paused.IsZero() || k.End != nil:
	case !d.Overdue && k.reached(d.Began.Add(minutes(2*d.Minutes+30))):
		d.Overdue = true
		k.act(Act{Do: Call, Ref: fmt.Sprint("overdue@", d.Try), Words: say("The cooking is taking far longer than it should.", "يستغرق الطهي أطول بكثير مما ينبغي.")})
	case d.Overdue && k.reached(d.Began.Add(minutes(3*d.Minutes+60))):
		k.Finish("failed", say("The cooking has taken three times as long as it should, and is stopped.", "استغرق الطهي ثلاثة أضعاف وقته، فأُوقف."), k.now)
	}
}

func (k *tick) withdraw(unwanted func(*Task) bool) {
	for i := range k.Tasks {
		if t := &k.Tasks[i]; t.Status == Open && unwanted(t) {
			t.Status = Lapsed
			t.Lease.Release()
		}
	}
}

// Mode is what the kitchen should be doing.
func (e *Evening) Mode() (m Mode) {
	if e.Hold != nil {
		m = Pause
	}
	if e.End != nil || e.Dish.State == Lost {
		m = Stop
	}
	for _, i := range e.Interruptions {
		if i.Ended.IsZero() {
			m = max(m, i.Kitchen)
		}
	}
	return m
}

// Finish ends the cooking for good. The first reason stands.
func (e *Evening) Finish(result string, why document.LangMap, now time.Time) {
	if e.End == nil {
		e.End = &End{result, why, now}
	}
}

// Lose gives up the dish, and with it what was to be done with it.
func (e *Evening) Lose(incident string) {
	e.Dish.State, e.Dish.Incident, e.Dish.Paused = Lost, incident, time.Time{}
	(&tick{Evening: e}).withdraw(func(t *Task) bool { return t.Op == Serve || t.Op == PackFood })
}

// CookAgain begins another try.
func (e *Evening) CookAgain() { e.Dish, e.Reached = Dish{Try: e.Dish.Try + 1}, Prepared }

// Reckon estimates again when the food will be ready, from how long the steps
// so far have taken against what was expected of them. The first ten minutes
// count as having gone to plan, so that one slow step does not double the rest.
func (d *Dish) Reckon(expected []float64, stepsDone int, now time.Time) time.Time {
	var before, after float64
	for i, n := range expected {
		if i < stepsDone {
			before += n
		} else {
			after += n
		}
	}
	const prior = 10
	pace := (now.Sub(d.Began).Minutes() + prior) / (before + prior)
	return now.Add(minutes(after * min(2, max(0.5, pace))))
}

var say = mission.Say
