package broker_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

var (
	plug  = broker.Account{Username: "plug", Password: "p", Publishes: []string{"plug/state"}, Receives: []string{"plug/set"}}
	smoke = broker.Account{Username: "smoke", Password: "s", Publishes: []string{"smoke/state"}}
)

type rig struct {
	*testing.T
	plugtest.Network
	hub *link.Link
	// heard has "WHO TOPIC" for each delivery.
	heard chan string
}

func up(t *testing.T) *rig {
	r := &rig{T: t, heard: make(chan string, 20)}
	own, leave, err := (&broker.Pool{Listen: r.Listen}).Join(broker.Config{}, plug, smoke)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(leave)
	r.hub = link.Open(link.Config{Endpoint: own, Topics: []string{"#"}, Receive: func(m link.Message) { r.heard <- "hub " + m.Topic }, Changed: func(error) {}})
	t.Cleanup(r.hub.Close)
	synctest.Wait()
	return r
}

func (r *rig) connect(hello plugtest.Hello) (*plugtest.Client, error) {
	conn, _ := r.Dial()
	c, err := plugtest.Connect(conn, hello)
	if err != nil {
		return nil, err
	}
	go func() {
		for topic, _, err := c.Next(); err == nil; topic, _, err = c.Next() {
			r.heard <- hello.Username + " " + topic
		}
	}()
	return c, c.Subscribe("#")
}

func (r *rig) expect(want ...string) {
	r.Helper()
	var heard []string
	for synctest.Wait(); len(r.heard) > 0; {
		heard = append(heard, <-r.heard)
	}
	if slices.Sort(heard); !slices.Equal(heard, want) {
		r.Errorf("heard %q, want %q", heard, want)
	}
}

func TestNobodyGetsInWithoutTheirOwnPassword(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := up(t)
		for _, hello := range []plugtest.Hello{{}, {Username: "plug"}, {Username: "plug", Password: "s"}, {Username: "nobody", Password: "p"}} {
			hello.ID = "x"
			if _, err := r.connect(hello); err == nil {
				t.Errorf("%+v got in", hello)
			}
		}
		mute, _ := r.Dial()
		if _, err := mute.Read(make([]byte, 1)); err == nil {
			t.Error("a client that says nothing is kept")
		}
	})
}

func TestADeviceKeepsToItsTopics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := up(t)
		p, _ := r.connect(plugtest.Hello{ID: "same", Username: "plug", Password: "p", WillTopic: "plug/state", Will: "gone"})
		s, _ := r.connect(plugtest.Hello{ID: "same", Username: "smoke", Password: "s", WillTopic: "plug/set", Will: "ON"})
		for _, topic := range []string{"plug/set", "plug/state", "smoke/state", "other"} {
			_ = s.Publish(topic, "ON", true)
		}
		_ = p.Publish("plug/set", "ON", false)
		r.expect("hub smoke/state")

		_ = r.hub.Publish(t.Context(), link.Message{Topic: "plug/set", Payload: []byte("OFF")})
		r.expect("hub plug/set", "plug plug/set")
		_ = r.hub.Publish(t.Context(), link.Message{Topic: "plug/set", Payload: []byte("ON"), Expires: time.Now()})
		r.expect()

		_ = s.Close()
		r.expect()
		_ = p.Close()
		r.expect("hub plug/state")
		_, _ = r.connect(plugtest.Hello{ID: "again", Username: "plug", Password: "p"})
		r.expect()
	})
}

func TestAccountsThatClash(t *testing.T) {
	for want, other := range map[string]broker.Account{
		"takes its commands": {Username: "a", Password: "a", Publishes: []string{"plug/set"}},
		"both":               {Username: "a", Password: "a", Publishes: []string{"plug/state"}},
		"two passwords":      {Username: "plug", Password: "a"},
		"needs a username":   {Username: "a"},
	} {
		if _, _, err := (&broker.Pool{Listen: new(plugtest.Network).Listen}).Join(broker.Config{}, plug, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}
