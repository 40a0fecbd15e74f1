package living

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/fleet"
)

// An Op is a kind of task. None of them turns on heat.
type Op string

// The ops.
const (
	Prepare      Op = "prep"
	SetTable     Op = "set_table"
	Serve        Op = "serve_to_table"
	PackFood     Op = "pack_food"
	CleanDishes  Op = "clean_dishes"
	CleanFloor   Op = "clean_floor"
	StoreRest    Op = "store_leftovers"
	Dock         Op = "dock"
	GiveAid      Op = "give_aid"
	MakeSafe     Op = "make_safe"
	MindChild    Op = "mind_child"
	TurnOffStove Op = "turn_off_stove"
	KeepPetOut   Op = "keep_pet_out"
	PutBack      Op = "put_back"
	DiscardDish  Op = "discard_dish"
	DiscardItem  Op = "discard_item"
	ShutWater    Op = "shut_off_water"
	KeepCold     Op = "keep_cold"
	LendAHand    Op = "lend_a_hand"
	MendDish     Op = "mend_dish"
	LightsOn     Op = "lights_on"
)

// An About describes an op.
type About struct {
	Name document.LangMap
	// Minutes is about how long it takes.
	Minutes float64
	// Adult says that only one may do it, and Grip that a robot needs a sound one.
	Adult, Grip bool
}

var ops = func() map[Op]About {
	op := func(en, ar string, minutes float64) About {
		return About{Name: document.LangMap{"en": en, "ar": ar}, Minutes: minutes}
	}
	adult := func(a About) About { a.Adult = true; return a }
	grip := func(a About) About { a.Grip = true; return a }
	return map[Op]About{
		Prepare:      op("Clear the counter and set out the ingredients", "تفريغ سطح العمل وإخراج المكونات", 5),
		SetTable:     grip(op("Set the table", "تجهيز المائدة", 4)),
		Serve:        grip(op("Bring the food to the table", "تقديم الطعام", 2)),
		PackFood:     op("Pack a portion and label it", "تعبئة حصة ووضع ملصقها", 1),
		CleanDishes:  grip(op("Wash up", "غسل الأواني", 10)),
		CleanFloor:   op("Clean the floor", "تنظيف الأرض", 4),
		StoreRest:    op("Put what is left in the fridge", "وضع الباقي في الثلاجة", 2),
		Dock:         op("Charge the robot", "شحن الروبوت", 5),
		GiveAid:      adult(op("Go to them now, and call for help", "اذهب إليه فورًا واطلب النجدة", 5)),
		MakeSafe:     adult(op("Get everyone clear, and say when it is safe", "أبعد الجميع، وأخبرنا حين يزول الخطر", 5)),
		MindChild:    adult(op("Take the child away from the hob", "أبعد الطفل عن الموقد", 0.5)),
		TurnOffStove: op("Turn the burner off", "إطفاء الشعلة", 0.5),
		KeepPetOut:   op("Keep the pet out of the kitchen", "إخراج الحيوان من المطبخ", 0.5),
		PutBack:      op("Put it back in the cold", "إعادته إلى التبريد", 0.5),
		DiscardDish:  grip(op("Throw the dish away, and wash its pot", "التخلص من الطبق وغسل قدره", 3)),
		DiscardItem:  op("Throw it away", "التخلص منه", 0.5),
		ShutWater:    op("Shut off the water", "إغلاق محبس الماء", 1),
		KeepCold:     op("Keep the fridge and the freezer shut", "إبقاء الثلاجة والمجمد مغلقين", 0.5),
		LendAHand:    op("Help whoever called", "مساعدة من نادى", 8),
		MendDish:     adult(op("Mend the dish", "إصلاح الطبق", 3)),
		LightsOn:     op("Turn the lights on", "إضاءة الأنوار", 0.5),
	}
}()

// About is empty for an op that is not known.
func (o Op) About() About { return ops[o] }

// Values lists the ops.
func (Op) Values() []Op { return slices.Sorted(maps.Keys(ops)) }

// A Chore is a task as a plan has it.
type Chore struct {
	Op Op `json:"op"`
	// Count is how many times, if more than once.
	Count int `json:"count,omitzero" minimum:"1" maximum:"60"`
}

// The statuses of a task. One that has lapsed was not done in its time, or is no longer wanted.
const (
	Open   = "open"
	Done   = "done"
	Lapsed = "lapsed"
)

// A Task is one thing for a robot or a person to do.
type Task struct {
	ID string `json:"id"`
	// Seq is its place among those posted.
	Seq      int      `json:"seq"`
	Op       Op       `json:"op"`
	Priority Priority `json:"priority"`
	// Detail says more, in a playbook's words or the pantry's.
	Detail document.LangMap `json:"detail,omitzero"`
	Status string           `json:"status"`
	Posted time.Time        `json:"posted"`
	// Lapses is zero for a task that waits until it is done.
	Lapses  time.Time   `json:"lapses,omitzero"`
	Lease   fleet.Lease `json:"lease,omitzero"`
	Claimed time.Time   `json:"claimed,omitzero"`
	By      string      `json:"by,omitzero"`
	// Failed are the robots that have tried. Calls is how often people have been called for it.
	Failed []string `json:"failed,omitzero"`
	Calls  int      `json:"calls,omitzero"`
}

// mostTries is how often robots try a task before it is left to people.
const mostTries = 2

func (t *Task) fail(who string) {
	if len(t.Failed) < mostTries && !slices.Contains(t.Failed, who) {
		t.Failed = append(t.Failed, who)
	}
}

func (t *Task) forPeople() bool { return t.Op.About().Adult || len(t.Failed) >= mostTries }

func (e *Evening) task(id string) *Task {
	if i := slices.IndexFunc(e.Tasks, func(t Task) bool { return t.ID == id }); i >= 0 {
		return &e.Tasks[i]
	}
	return nil
}

// post returns a task, which it adds if it is new.
func (e *Evening) post(t Task, now time.Time) *Task {
	if old := e.task(t.ID); old != nil {
		return old
	}
	t.Seq, t.Status, t.Posted = len(e.Tasks), Open, now
	e.Tasks = append(e.Tasks, t)
	return &e.Tasks[t.Seq]
}

// able reports whether a party could do a task, were nothing more pressing.
func (e *Evening) able(p Party, t *Task) bool {
	if !p.Robot {
		return p.Adult || t.Priority == Goals && !t.Lapses.IsZero() // the end of an interruption may bring heat back
	}
	flat, weak := e.active(LowBattery, p.ID) != nil, e.active(WeakGrip, p.ID) != nil
	return !t.forPeople() && !slices.Contains(t.Failed, p.ID) && (!flat || t.Op == Dock) && (!weak || !t.Op.About().Grip)
}

// Openings are the tasks that a party may take now. A robot is shown only the
// most pressing, and nothing below a danger for as long as that lasts.
func (e *Evening) Openings(p Party, now time.Time) (open []Task) {
	ceiling := e.Ceiling()
	for i := range e.Tasks {
		if t := &e.Tasks[i]; t.Status == Open && !t.Lease.Held(now) && e.able(p, t) && (!p.Robot || t.Priority <= ceiling) {
			if open = append(open, *t); p.Robot {
				ceiling = t.Priority
			}
		}
	}
	open = slices.DeleteFunc(open, func(t Task) bool { return p.Robot && t.Priority > ceiling })
	slices.SortStableFunc(open, func(a, b Task) int { return int(a.Priority - b.Priority) })
	return open
}

// Ceiling is the lowest priority that a robot may work at.
func (e *Evening) Ceiling() Priority {
	ceiling := Goals
	for _, i := range e.Interruptions {
		if i.Ended.IsZero() && i.Priority.urgent() {
			ceiling = min(ceiling, i.Priority)
		}
	}
	return ceiling
}

// A Report is a party's word on a task.
type Report struct {
	Task   string `json:"task" maxLength:"200"`
	Action string `json:"action" enum:"claim,done,failed"`
	// Fence is that of a robot's lease. A person needs none.
	Fence int `json:"fence,omitzero"`
	// LeftPct goes with storing the leftovers: how much of the dish they are.
	LeftPct *float64 `json:"leftPct,omitzero" minimum:"0" maximum:"100"`
}

// ErrNotYours is wrapped by the error for a task that a party may not take now.
var ErrNotYours = errors.New("it is not yours to take now")

// Report takes one. Claiming a task again renews its lease.
func (e *Evening) Report(by Party, r Report, now time.Time) error {
	t := e.task(r.Task)
	switch {
	case t == nil:
		return fmt.Errorf("there is no task %.60q", r.Task)
	case t.Status == Done && t.By == by.ID && r.Action == Done:
		return nil
	case t.Status != Open:
		return fmt.Errorf("task %s is %s: %w", t.ID, t.Status, ErrNotYours)
	case r.Action == "claim":
		renews := t.Lease.Check(by.ID, t.Lease.Fence, now) == nil
		if !renews && !slices.ContainsFunc(e.Openings(by, now), func(o Task) bool { return o.ID == t.ID }) {
			return fmt.Errorf("task %s: %w", t.ID, ErrNotYours)
		}
		length := minutes(1.5*t.Op.About().Minutes) + 30*time.Second
		if !renews {
			t.Claimed = now
		} else if now.Sub(t.Claimed) > 2*length || now.Sub(t.Lease.Until) < -length/2 {
			return nil // it stands as it is: too old to renew, or too new to need it
		}
		return t.Lease.Claim(by.ID, now, length)
	case by.Robot:
		if err := t.Lease.Check(by.ID, r.Fence, now); err != nil {
			return err
		}
	case !e.able(by, t):
		return fmt.Errorf("task %s is for an adult: %w", t.ID, ErrNotYours)
	}
	if t.Lease.Release(); r.Action != Done {
		t.fail(by.ID)
		return nil
	}
	t.Status, t.By = Done, by.ID
	if t.Op == StoreRest {
		e.LeftPct = r.LeftPct
	}
	return nil
}

func minutes(n float64) time.Duration {
	return time.Duration(n * float64(time.Minute)).Round(time.Second)
}

// How long a task waits for a robot before people are called, and between calls.
const (
	urgentPatience = 20 * time.Second
	patience       = 3 * time.Minute
	betweenCalls   = 2 * time.Minute
	mostCalls      = 3
)

// tend lapses tasks, takes robots off work that has been outranked, and climbs the ladder for what nobody takes.
func (k *tick) tend() {
	ceiling := k.Ceiling()
	for i := range k.Tasks {
		t := &k.Tasks[i]
		held := t.Lease.Held(k.now)
		if !held && t.Lease.Holder != "" && t.Status == Open { // whoever let it run out is not given it again
			t.fail(t.Lease.Holder)
			t.Lease.Release()
		}
		switch {
		case t.Status != Open:
			continue
		case held && t.Priority > ceiling:
			t.Lease.Release()
		case held:
			k.wake(t.Lease.Until)
			continue
		case !t.Lapses.IsZero() && k.reached(t.Lapses):
			t.Status = Lapsed
			continue
		}
		if t.Priority == Goals && !t.Lapses.IsZero() || t.Calls >= mostCalls { // the meal can do without it, or they know
			continue
		}
		wait := patience
		if t.forPeople() {
			wait = 0
		} else if t.Priority.urgent() {
			wait = urgentPatience
		}
		if k.reached(t.Posted.Add(wait + time.Duration(t.Calls*t.Calls)*betweenCalls)) {
			t.Calls++
			k.act(Act{Do: Call, Ref: fmt.Sprintf("%s/%d", t.ID, t.Calls), Words: say("Someone is called: %s.", "استدعاء شخص: %s.", t.Op.About().Name)})
			k.wake(k.now.Add(time.Second))
		}
	}
}
