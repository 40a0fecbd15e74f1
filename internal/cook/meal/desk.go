package meal

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
)

// A desk lets the lanes of one dish put their questions one at a time.
type desk struct {
	// front is the watch's person, and hands are behind it: those of whichever
	// lane is having its turn.
	front cook.Person
	hands struct{ cook.Person }
	asker *lane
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
	// unasked is a question that waits for its turn.
	unasked *cook.Question
}

func (c *caller) front() cook.Person {
	c.desk.hands.Person = c.lane.bench.Person
	return c.desk.front
}

func (c *caller) Present() bool                         { return c.front().Present() }
func (c *caller) Watch(task int, probes []device.Probe) { c.front().Watch(task, probes) }
func (c *caller) Tell(text string)                      { c.front().Tell(text) }

func (c *caller) Readings(samples []device.Sample) []device.Sample {
	return c.front().Readings(samples)
}

func (c *caller) Ask(q cook.Question) { c.unasked = &q }

func (c *caller) Answer() (cook.Answer, bool) {
	if c.unasked == nil {
		answer, given := c.front().Answer()
		if given {
			c.desk.asker = nil
		}
		return answer, given
	}
	if c.desk.asker == nil || c.desk.asker == c.lane {
		c.desk.asker = c.lane
		c.lane.task.course.report() // so that the question is shown with its own step
		c.front().Ask(*c.unasked)
		c.unasked = nil
	}
	return cook.Answer{}, false
}
