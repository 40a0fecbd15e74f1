package meal

import (
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
)

// A desk lets the lanes of one dish put their questions one at a time.
type desk struct {
	// front is the watch's person, and hands are behind it: those of whichever
	// lane is having its turn.
	front cook.Person
	hands struct{ cook.Person }
	// asker's question is the one that is open, and is to be answered by due.
	asker *lane
	due   time.Duration
}

func (c *course) personAt(l *lane) cook.Person {
	if c.desk.front == nil || l.bench.Person == nil {
		return l.bench.Person
	}
	return &caller{desk: &c.desk, lane: l}
}

// A caller is a lane's place in the queue at a desk.
type caller struct {
	desk *desk
	lane *lane
	// told is why the last answer would not do, and goes with the next question.
	told     string
	question cook.Question
}

func (c *caller) front() cook.Person {
	c.desk.hands.Person = c.lane.bench.Person
	return c.desk.front
}

func (c *caller) Present() bool                         { return c.front().Present() }
func (c *caller) Watch(task int, probes []device.Probe) { c.front().Watch(task, probes) }
func (c *caller) Tell(text string)                      { c.told = text }

func (c *caller) Readings(samples []device.Sample) []device.Sample {
	return c.front().Readings(samples)
}

func (c *caller) Ask(q cook.Question) {
	if c.question = q; c.desk.asker == c.lane {
		c.desk.asker = nil
	}
}

// due is when an answer can be expected. "Is it done?" may stay open for as long
// as a dough rests, so it gives way to any question that is due sooner.
func (c *caller) due() time.Duration {
	if l := c.lane; c.question.Kind == cook.FinishStep {
		return l.since + l.option.starts[l.at+1] - l.option.starts[l.at]
	}
	return 0
}

func (c *caller) Answer() (cook.Answer, bool) {
	switch d := c.desk; {
	case d.asker == c.lane:
		answer, given := c.front().Answer()
		if given {
			d.asker, c.told = nil, ""
		}
		return answer, given
	case d.asker == nil || c.due() < d.due:
		d.asker, d.due = c.lane, c.due()
		c.lane.task.course.report() // so that the question is shown with its own step
		if c.told != "" {
			c.front().Tell(c.told)
		}
		c.front().Ask(c.question)
	}
	return cook.Answer{}, false
}
