// Package person is a simulated cook for the simulated kitchen: someone who
// takes a moment to answer, measures a little imprecisely, and says no when the
// food does not look done.
package person

import (
	"math/rand/v2"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
)

const (
	answersIn = 5 * time.Second
	// A kitchen thermometer is off by up to biasC, and each reading by about noiseC.
	biasC  = 0.5
	noiseC = 0.2
	// A person misjudges how brown or soft food is by about this much confidence.
	cueNoise = 0.1
)

// A Person works in one kitchen.
type Person struct {
	kitchen *sim.Kitchen
	rand    *rand.Rand
	bias    float64

	watched []device.Probe
	// truths reads the watched probes once the kitchen has taken up the task.
	truths    []func() float64
	watchTask int

	question cook.Question
	answerAt time.Duration
	asked    bool
}

var _ cook.Person = (*Person)(nil)

// New puts a person in a kitchen.
func New(kitchen *sim.Kitchen, seed uint64) *Person {
	p := &Person{kitchen: kitchen, rand: rand.New(rand.NewPCG(seed, 0x706572736f6e))}
	p.bias = biasC * (2*p.rand.Float64() - 1)
	return p
}

// Present implements cook.Person.
func (p *Person) Present() bool { return p.kitchen.Attended() }

// Watch implements cook.Person.
func (p *Person) Watch(task int, probes []device.Probe) {
	p.watched, p.truths, p.watchTask = probes, nil, task
}

// Readings implements cook.Person.
func (p *Person) Readings(samples []device.Sample) []device.Sample {
	if len(p.watched) == 0 || p.kitchen.TaskID() != p.watchTask {
		return samples
	}
	for i, probe := range p.watched {
		if i == len(p.truths) {
			truth, _ := p.kitchen.Look(probe)
			p.truths = append(p.truths, truth)
		}
		samples = append(samples, device.Sample{Probe: probe, Value: p.thermometer(p.truths[i]()), At: p.kitchen.Now()})
	}
	return samples
}

func (p *Person) thermometer(tempC float64) float64 {
	return tempC + p.bias + noiseC*p.rand.NormFloat64()
}

// Ask implements cook.Person.
func (p *Person) Ask(q cook.Question) {
	p.question, p.asked, p.answerAt = q, true, p.kitchen.Elapsed()+answersIn
}

// Tell implements cook.Person.
func (*Person) Tell(string) {}

// Answer implements cook.Person.
func (p *Person) Answer() (cook.Answer, bool) {
	if !p.asked || p.kitchen.Elapsed() < p.answerAt || !p.Present() {
		return cook.Answer{}, false
	}
	trouble := sim.NoTrouble
	if p.question.Kind == cook.ClearFault {
		trouble = p.kitchen.Trouble()
	}
	if trouble == sim.Passing {
		return cook.Answer{}, false
	}
	p.asked = false

	var answer cook.Answer
	for _, probe := range p.question.Probes {
		answer.Samples = append(answer.Samples, p.measure(probe))
	}
	answer.Yes = trouble == sim.NoTrouble && (p.question.Satisfied == nil || p.question.Satisfied(answer.Samples))
	return answer, true
}

func (p *Person) measure(probe device.Probe) device.Sample {
	truth, kind := p.kitchen.Look(probe)
	sample := device.Sample{Probe: probe, Value: truth(), At: p.kitchen.Now()}
	switch kind {
	case sim.Temperature:
		sample.Value = p.thermometer(sample.Value)
	case sim.Cue:
		sample.Value = min(max(sample.Value+cueNoise*p.rand.NormFloat64(), 0), 1)
	default:
		sample.Value *= 1 + 0.02*p.rand.NormFloat64()
	}
	return sample
}
