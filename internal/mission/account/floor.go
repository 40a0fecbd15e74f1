package account

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// A Floor is what is going on in a Mission's kitchen, and what there is to do. Each list has the most pressing first.
type Floor struct {
	Happenings []Happening
	Jobs       []Job
	// Held says who has told the cooking to wait, or is nil.
	Held Words
	// Lit says that the kitchen has a run for the present dish.
	Lit bool
}

// A Happening is an interruption that has not ended.
type Happening struct {
	Mission string
	Kind    living.Kind
	Subject string
	Since   time.Time
	Text    Words
}

// A Job is an open task.
type Job struct {
	Mission string
	living.Task
	Text Words
}

var responses = living.Careful().Responses

// Cause is a few words for a kind of signal.
func Cause(kind living.Kind) Words { return or(responses[kind].Name, string(kind)) }

// JobOf words a task of some Mission.
func JobOf(missionID string, t living.Task) Job {
	return Job{missionID, t, detailed(or(t.Op.About().Name, string(t.Op)), t.Detail)}
}

// AsksWhatIsLeft is true of putting the leftovers away.
func (j Job) AsksWhatIsLeft() bool { return j.Op == living.StoreRest }

func detailed(text, detail Words) Words {
	if detail["en"] == "" {
		return text
	}
	return say("%s: %s", "%s: %s", text, detail)
}

// Floor is nil unless the plan is being carried out.
func (a *Account) Floor() *Floor {
	if a.Execution == nil || a.State != mission.Executing && a.State != mission.Paused && a.State != mission.Degraded {
		return nil
	}
	e, err := living.Restore(a.Execution.Living)
	if err != nil { // the Mission then waits with a fault, and says so
		return nil
	}
	f := &Floor{Lit: e.Dish.State != living.Waiting}
	slices.SortStableFunc(e.Interruptions, func(x, y living.Interruption) int { return int(x.Priority - y.Priority) })
	for _, i := range e.Interruptions {
		if i.Ended.IsZero() {
			f.Happenings = append(f.Happenings, Happening{a.ID, i.Kind, i.Subject, i.Began, detailed(Cause(i.Kind), i.Detail)})
		}
	}
	slices.SortStableFunc(e.Tasks, func(x, y living.Task) int { return int(x.Priority - y.Priority) })
	for _, t := range e.Tasks {
		if t.Status == living.Open {
			f.Jobs = append(f.Jobs, JobOf(a.ID, t))
		}
	}
	if e.Hold != nil {
		f.Held = say("Someone has said to wait.", "طلب أحدهم الانتظار.")
	}
	return f
}
