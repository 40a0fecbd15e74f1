package lockstep

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

const (
	greeting = `{"type":"hello","protocol":1,"name":"test"}`
	giveUp   = `{"type":"end","outcome":"aborted_safe"}`
	serve    = `{"type":"end","outcome":"served"}`
	idle     = `{"type":"commands","waitMs":1000}`
)

// A peer is a controller that says what it was given to say, whatever it hears.
type peer struct {
	io.Reader
	heard bytes.Buffer
}

func says(lines ...string) *peer {
	return &peer{Reader: strings.NewReader(strings.Join(lines, "\n") + "\n")}
}

func (p *peer) Write(data []byte) (int, error) { return p.heard.Write(data) }

// heard decodes the messages of one type that a peer was sent.
func heard[T any](t testing.TB, p *peer, kind string) []T {
	t.Helper()
	var messages []T
	for line := range bytes.Lines(p.heard.Bytes()) {
		if bytes.HasPrefix(line, []byte(`{"type":"`+kind+`"`)) {
			var message T
			if err := json.Unmarshal(line, &message); err != nil {
				t.Fatalf("%v: %s", err, line)
			}
			messages = append(messages, message)
		}
	}
	return messages
}

func order(t testing.TB, name string, faults ...string) campaign.Case {
	t.Helper()
	var o cook.Order
	o.Recipe, _ = cookbook.Recipe(name)
	o.Device, _ = cookbook.Device(cookbook.DefaultDevice)
	o.Now = time.Date(2026, 10, 5, 0, 0, 0, 0, time.UTC)
	menu, refusal, err := app.Menu(o, nil)
	if err != nil || refusal != nil {
		t.Fatal(refusal, err)
	}
	c := campaign.Case{Dish: menu[0], Number: 7, Seed: 987654321}
	for _, text := range faults {
		fault, err := sim.ParseFault(text)
		if err != nil {
			t.Fatal(err)
		}
		c.Faults = append(c.Faults, fault)
	}
	return c
}

// play holds a whole conversation about one case.
func play(t testing.TB, conn io.ReadWriter, c campaign.Case) (*campaign.Run, error) {
	controller, err := Greet(t.Context(), conn, Options{Timeout: time.Minute})
	if err != nil {
		return nil, err
	}
	defer controller.Dismiss()
	rig := campaign.NewRig(c.Job, c.Seed, c.Faults)
	outcome, why, err := controller.Cook(t.Context(), c, rig)
	if err != nil {
		return nil, err
	}
	run := rig.Finish(outcome, why)
	controller.Review(c, run)
	return run, nil
}

// working gives a task for so many seconds, with any further members in each turn.
func working(task, seconds int, more string) string {
	turn := fmt.Sprintf(`{"type":"commands","waitMs":1000,"work":{"task":%d,"untilMs":1000000000}%s}`, task, more)
	return turn + strings.Repeat("\n"+turn, seconds-1)
}

// defining defines task 100 in the first step of the oats, and gives it.
func defining(members string) string {
	return `{"type":"commands","define":{"id":100,"node":"n1","output":"mine",` + members + `},"work":{"task":100,"untilMs":500}}`
}
