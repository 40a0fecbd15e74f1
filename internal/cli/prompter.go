package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/cookwala/cookwala/internal/cook"
)

// A prompter puts a run's questions to the user. The food is not real, so the
// simulated person still holds the thermometer and says what it shows.
type prompter struct {
	cook.Person
	view  *progressView
	lines <-chan string

	question cook.Question
	// measured is set from when the question is shown until it is answered.
	measured *cook.Answer
}

func newPrompter(in io.Reader, view *progressView) *prompter {
	lines := make(chan string)
	go func() { // a read cannot be interrupted, so this may outlive the run
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return &prompter{view: view, lines: lines}
}

func (p *prompter) standInFor(simulated cook.Person) cook.Person {
	p.Person = simulated
	return p
}

// pace slows the kitchen to real time while the user is thinking.
func (p *prompter) pace(usual float64) float64 {
	if p.measured != nil {
		return 1
	}
	return usual
}

func (p *prompter) Ask(q cook.Question) {
	p.question, p.measured = q, nil
	p.Person.Ask(q)
}

func (p *prompter) Tell(text string) { p.view.say(text) }

func (p *prompter) Answer() (cook.Answer, bool) {
	if p.measured == nil {
		measured, ready := p.Person.Answer()
		if !ready {
			return cook.Answer{}, false
		}
		p.measured = &measured
		p.show()
	}
	select {
	case line, open := <-p.lines:
		switch word := strings.ToLower(strings.TrimSpace(line)); {
		case !open || word == "n" || word == "no":
			return p.give(false), true
		case word == "y" || word == "yes":
			return p.give(true), true
		}
		p.view.say("Please answer y or n.")
	default:
	}
	return cook.Answer{}, false
}

func (p *prompter) give(yes bool) cook.Answer {
	answer := cook.Answer{Yes: yes, Samples: p.measured.Samples}
	p.measured = nil
	return answer
}

func (p *prompter) show() {
	if wanted := p.question.Wanted; wanted != nil {
		p.view.say("Look for: " + strings.Join(wanted, "; "))
	}
	for _, sample := range p.measured.Samples {
		p.view.say(fmt.Sprintf("  %s: %.3g (simulated)", strings.TrimSpace(short(sample.Sensor)+" "+sample.Target), sample.Value))
	}
	p.view.say(fmt.Sprintf("[%s] %s (y/n)", p.question.Node, p.question.Text))
}
