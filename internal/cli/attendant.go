package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hardware"
)

// An attendant is the person at the terminal, beside a real appliance.
type attendant struct {
	view      *progressView
	appliance hardware.Appliance
	stop      context.CancelCauseFunc

	// These come from the reader of standard input.
	lines   chan string
	checkIn hardware.CheckIn
	gone    atomic.Bool
	// typed is set for a keyboard. A script's answers wait for their questions.
	typed bool

	question *cook.Question
	answer   *cook.Answer
	reminded bool
}

func newAttendant(ctx context.Context, in io.Reader, view *progressView, appliance hardware.Appliance, stop context.CancelCauseFunc) *attendant {
	a := &attendant{view: view, appliance: appliance, stop: stop, lines: make(chan string), typed: isTerminal(in)}
	a.checkIn.Renew(time.Now())
	go a.read(ctx, in) // a read cannot be interrupted, so this may outlive the run
	return a
}

func (a *attendant) read(ctx context.Context, in io.Reader) {
	defer a.gone.Store(true)
	for scanner := bufio.NewScanner(in); scanner.Scan() && ctx.Err() == nil; {
		line := strings.TrimSpace(scanner.Text())
		if line == "" {
			a.checkIn.Renew(time.Now())
			continue
		}
		select {
		case a.lines <- line:
		case <-ctx.Done():
		}
	}
}

// observe is called in every control period.
func (a *attendant) observe(p *cook.Progress) {
	a.view.observe(p)
	if a.typed && a.question == nil {
		select {
		case <-a.lines: // a stray yes must not answer the next question
			a.checkIn.Renew(time.Now())
		default:
		}
	}
	heated := p.Step != nil && p.Step.By == execution.Device && p.Step.Method.Station.Place.Heated()
	if a.gone.Load() && (a.typed || heated || a.waiting()) {
		a.stop(cook.StopCause("standard input has ended, so nobody is there"))
	}
	due := heated && a.checkIn.Left(time.Now()) < hardware.RemindAt && !a.appliance.Status().Present
	if due && !a.reminded {
		a.view.say("Still there? Press Enter. A step that needs watching loses its heat without you.")
	}
	a.reminded = due
}

// waiting takes any answer that has come, and reports whether one is still wanted.
func (a *attendant) waiting() bool {
	if a.question == nil || a.answer != nil {
		return false
	}
	select {
	case line := <-a.lines:
		a.checkIn.Renew(time.Now())
		var err error
		if a.answer, err = parseAnswer(line, a.question.Measures); err != nil {
			a.view.say("Not taken: " + err.Error() + ".")
		}
	default:
	}
	return a.answer == nil
}

func parseAnswer(line string, measures []cook.Measure) (*cook.Answer, error) {
	words := strings.Fields(line)
	switch word := strings.ToLower(words[0]); {
	case word == "n" || word == "no":
		return new(cook.Answer), nil
	case word != "y" && word != "yes":
		return nil, errors.New("answer " + answerForm(measures))
	case len(words)-1 != len(measures):
		return nil, errors.New("a yes comes with each reading that is listed, and no other; answer " + answerForm(measures))
	}
	answer := &cook.Answer{Yes: true}
	for i, m := range measures {
		sample, err := m.Parse(words[i+1])
		if err != nil {
			return nil, err
		}
		answer.Samples = append(answer.Samples, sample)
	}
	return answer, nil
}

func answerForm(measures []cook.Measure) string {
	return "y" + strings.Repeat(" READING", len(measures)) + " or n"
}

func (a *attendant) Present() bool {
	return a.checkIn.Left(time.Now()) > 0 || a.appliance.Status().Present
}

func (*attendant) Watch(int, []device.Probe) {}

func (*attendant) Readings(samples []device.Sample) []device.Sample { return samples }

func (a *attendant) Tell(text string) { a.view.say(text) }

func (a *attendant) Ask(q cook.Question) {
	a.question, a.answer = &q, nil
	if q.Wanted != nil {
		a.view.say("Look for: " + strings.Join(q.Wanted, "; "))
	}
	for i, m := range q.Measures {
		line := fmt.Sprintf("  Reading %d: %v", i+1, m)
		if m.Coldest() {
			line += ", in its coldest place"
		}
		a.view.say(line)
	}
	a.view.say(fmt.Sprintf("[%s] %s (%s)", q.Node, q.Text, answerForm(q.Measures)))
}

func (a *attendant) Answer() (cook.Answer, bool) {
	if a.waiting() || a.answer == nil {
		return cook.Answer{}, false
	}
	answer := *a.answer
	a.question, a.answer = nil, nil
	return answer, true
}
