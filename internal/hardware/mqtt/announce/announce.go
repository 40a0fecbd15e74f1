// Package announce tells a home's automation, over MQTT, what the kitchen is
// doing. All that it takes back is a stop.
package announce

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
)

// A State is the kitchen at a glance.
type State struct {
	// State is a run's, or "idle".
	State string `json:"state"`
	// TempC is null if it is not known.
	TempC       *float64 `json:"tempC"`
	NeedsPerson bool     `json:"needsPerson"`
	Heat        string   `json:"heat"`
	Simulated   bool     `json:"simulated"`
}

// Topics names those of one hub.
type Topics string

// Stop is the one that the hub listens to.
func (id Topics) Stop() string { return id.under("stop") }

// Published covers all that the hub publishes on.
func (id Topics) Published() []string {
	topics := []string{id.under("availability"), id.under("state"), id.under("events/#")}
	for _, m := range id.discovery() {
		topics = append(topics, m.Topic)
	}
	return topics
}

func (id Topics) under(name string) string { return "cookwala/" + string(id) + "/" + name }

// Config says where to announce what.
type Config struct {
	link.Endpoint
	Topics Topics
	State  func() State
	Stop   func()
	Log    *slog.Logger
}

// An Announcer misses what happens while its broker is away, and then says how things stand.
type Announcer struct {
	config Config
	link   *link.Link
	// Each of these wakes a goroutine, and holds one call at most.
	connected, changed, stop chan struct{}

	quit    context.CancelFunc
	running sync.WaitGroup
}

func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Start returns at once.
func Start(c Config) *Announcer {
	ctx, quit := context.WithCancel(context.Background())
	a := &Announcer{config: c, quit: quit, connected: make(chan struct{}, 1), changed: make(chan struct{}, 1), stop: make(chan struct{}, 1)}
	complained := false
	a.link = link.Open(link.Config{
		Endpoint: c.Endpoint, Topics: []string{c.Topics.Stop()},
		Will: &link.Message{Topic: c.Topics.under("availability"), Payload: []byte("offline"), Retained: true},
		Receive: func(m link.Message) {
			// One out of the broker's store was meant for an earlier run, and an empty one clears that store.
			if !m.Retained && len(m.Payload) > 0 {
				wake(a.stop)
			}
		},
		Changed: func(down error) {
			if down == nil {
				c.Log.Info("announcing on MQTT", "broker", c.Name, "topics", c.Topics.under("#"))
				wake(a.connected)
			} else if !complained && ctx.Err() == nil {
				c.Log.Warn("MQTT is down, and so is its stop button", "error", down)
			}
			complained = down != nil
		},
	})
	a.running.Go(func() { a.tell(ctx) })
	a.running.Go(func() {
		for {
			select {
			case <-a.stop:
				c.Stop()
			case <-ctx.Done():
				return
			}
		}
	})
	return a
}

// Event publishes a CloudEvent under its type.
func (a *Announcer) Event(ctx context.Context, kind string, event []byte) {
	a.publish(ctx, link.Message{Topic: a.config.Topics.under("events/" + kind), Payload: event})
	wake(a.changed)
}

// Close leaves the hub shown as offline.
func (a *Announcer) Close() {
	a.quit()
	a.running.Wait()
	a.link.Close()
}

func (a *Announcer) publish(ctx context.Context, m link.Message) (sent bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return a.link.Publish(ctx, m) == nil
}

func (a *Announcer) tell(ctx context.Context) {
	id, told := a.config.Topics, ""
	for tick := time.Tick(time.Second); ; {
		var greeting []link.Message
		select {
		case <-ctx.Done():
			return
		case <-a.connected:
			told, greeting = "", append(id.discovery(), link.Message{Topic: id.under("availability"), Payload: []byte("online"), Retained: true})
		case <-a.changed:
		case <-tick:
		}
		// The state goes first, lest an old one be shown as current.
		if state := encode(a.config.State()); string(state) != told && a.publish(ctx, link.Message{Topic: id.under("state"), Payload: state, Retained: true}) {
			told = string(state)
		}
		for _, m := range greeting {
			a.publish(ctx, m)
		}
	}
}

func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // the texts are this program's, and a temperature came from JSON
	}
	return data
}
