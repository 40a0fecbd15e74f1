package cook

import (
	"cmp"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
)

// A Person is whoever is responsible for a run. No method may block: the
// control loop goes on while a person thinks.
type Person interface {
	// Present reports whether they are within reach.
	Present() bool
	// Watch has them keep reading these probes during a task.
	Watch(task int, probes []device.Probe)
	// Readings appends what that thermometer shows.
	Readings(samples []device.Sample) []device.Sample
	// Ask puts a question, in place of any that is still open.
	Ask(Question)
	// Tell explains why an answer was not enough.
	Tell(text string)
	// Answer returns false until the question has been answered.
	Answer() (Answer, bool)
}

// A QuestionKind is what a person is being asked for.
type QuestionKind int

// The kinds of question.
const (
	// DoStep asks them to take on a step.
	DoStep QuestionKind = iota
	// CheckFood asks them to look at the food and measure it.
	CheckFood
	// ClearFault asks whether what made the kernel hold back has been put right.
	ClearFault
	// KeepFood asks whether food that was left too long is still worth cooking.
	KeepFood
	// LoadFood asks them to put food in an appliance that has no hands.
	LoadFood
	// FinishStep asks them to do a step away from it, and say when that is done.
	FinishStep
	// Confirm asks whether the device may go ahead with what no person has asked for.
	Confirm
)

// A Question has a yes or no answer. Its text may quote the recipe.
type Question struct {
	Kind QuestionKind
	Node string
	Text string
	// Wanted says in words what to look for, and Probes what to measure.
	Wanted []string
	Probes []device.Probe
	// Measures are the readings that a real person has to give with a yes.
	Measures []Measure
	// Foods and Lid say how to load the pot.
	Foods []Food
	Lid   device.Lid
	// Steps are those that a yes confirms.
	Steps []string
	// Longer is how much more than LongestQuestion it may wait.
	Longer time.Duration
	// Satisfied, if set, says whether measurements meet the step's condition.
	Satisfied func([]device.Sample) bool
}

// An Answer is a yes or a no, with any measurements that were asked for.
type Answer struct {
	Yes     bool
	Samples []device.Sample
}

const (
	// heatWhileAsking is how long a question may wait before the heat goes off.
	heatWhileAsking = time.Minute
	// LongestQuestion is how long one may wait before the run ends.
	LongestQuestion = 30 * time.Minute
)

// ask waits for a person's answer, keeping up the effort for a while.
func (r *run) ask(q Question, e effort) (Answer, *ending) {
	if r.Person == nil {
		return Answer{}, nil
	}
	r.enter(execution.NeedsHuman)
	r.Person.Ask(q)
	asked, longest := r.elapsed, LongestQuestion+q.Longer
	for {
		if r.elapsed-asked > heatWhileAsking {
			e = rest
		}
		if end := r.tick(e); end != nil {
			return Answer{}, end
		}
		if e == cook {
			r.step.timer += min(r.dt, device.HeatLease)
		}
		if answer, given := r.Person.Answer(); given {
			r.step.attend(q.Kind, asked, r.elapsed-asked)
			r.enter(execution.Running)
			answer.Samples = unfold(q.Measures, answer.Samples)
			return answer, nil
		}
		if r.elapsed-asked > longest {
			return Answer{}, abort("nobody answered for %v at step %s", longest, q.Node)
		}
	}
}

// handOver asks a person to take on a step that is theirs.
func (r *run) handOver(s *step) *ending {
	answer, end := r.ask(Question{Kind: DoStep, Node: s.Node, Text: "Your step: " + r.words(s)}, rest)
	if end == nil && !answer.Yes {
		return abort("the person declined step %s", s.Node)
	}
	return end
}

// words are the recipe's own for a step, if it has any.
func (r *run) words(s *step) string {
	if s.wash != nil {
		return s.wash.String()
	}
	return cmp.Or(r.job.Recipe.Text["en"].Steps[s.Node], strings.TrimSpace(strings.TrimPrefix(s.Op, "cw.op.")+" "+strings.Join(s.node.Inputs, ", ")))
}
