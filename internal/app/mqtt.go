package app

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/announce"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
	"github.com/cookwala/cookwala/internal/hub"
)

// Brokers are the process's own, as its ports are. Wirings and announcements share them.
var Brokers broker.Pool

// MQTTUser is the account for a home's automation on the hub's own broker.
const MQTTUser = "homeassistant"

// MQTTConfig says where a hub announces itself: on the broker at URL, or else on
// its own at Listen.
type MQTTConfig struct {
	URL, CAFile, Listen string
	// Password is the hub's at URL, and that of MQTTUser at Listen.
	Password string
	// ID tells the hub from others in its topics.
	ID string
}

func (c MQTTConfig) endpoint() (_ link.Endpoint, leave func(), _ error) {
	if c.URL != "" {
		endpoint, err := link.At(c.URL, c.CAFile)
		endpoint.Password = c.Password
		return endpoint, func() {}, err
	}
	topics := announce.Topics(c.ID)
	return Brokers.Join(broker.Config{Listen: c.Listen}, broker.Account{
		Username: MQTTUser, Password: c.Password, Publishes: []string{topics.Stop()}, Receives: topics.Published(),
	})
}

// Announce publishes the hub's events and state, and obeys a stop. It reads the
// events like any client, so no broker can hold up a run. It goes on until the
// hub is closed.
func (h *Hub) Announce(ctx context.Context, c MQTTConfig) error {
	endpoint, leave, err := c.endpoint()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	a := announce.Start(announce.Config{Endpoint: endpoint, Topics: announce.Topics(c.ID), State: h.glance, Stop: func() { h.StopAll(ctx) }, Log: h.Log})
	relayed, after := make(chan struct{}), h.LastEventID()
	go func() {
		defer close(relayed)
		h.relayEvents(ctx, after, a)
	}()
	h.endAnnouncing = func() {
		defer time.AfterFunc(time.Second, cancel).Stop()
		<-relayed
		cancel()
		a.Close()
		leave()
	}
	return nil
}

// closeMQTT lets the last events of a hub that has closed go out.
func (h *Hub) closeMQTT() {
	if h.endAnnouncing != nil {
		h.endAnnouncing()
	}
}

func (h *Hub) relayEvents(ctx context.Context, after int64, a *announce.Announcer) {
	for ctx.Err() == nil {
		events, more, err := h.Events(ctx, after)
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil { // only old events come from the disk
			after = h.LastEventID()
			continue
		}
		for _, e := range events {
			var event hub.CloudEvent
			if after = e.ID; json.Unmarshal(e.JSON, &event) == nil {
				a.Event(ctx, event.Type, e.JSON)
			}
		}
		if len(events) == 0 {
			select {
			case <-more:
			case <-ctx.Done():
			}
		}
	}
}

// glance shows the oldest run, and a temperature only if it is measured.
func (h *Hub) glance() announce.State {
	health := h.Health()
	s := announce.State{State: "idle", NeedsPerson: health.Heat == "unknown", Heat: health.Heat, Simulated: health.Simulated}
	for i, run := range h.UnderWay() {
		if s.NeedsPerson = s.NeedsPerson || run.State == execution.NeedsHuman; i > 0 {
			continue
		}
		s.State = string(run.State)
		status, _ := run.Decode() // an unreadable one has no temperature
		if status.MediumTempC != nil && status.Step != nil && !slices.ContainsFunc(status.Step.Readings, func(r execution.Reading) bool { return r.Estimated }) {
			s.TempC = new(math.Round(*status.MediumTempC*10) / 10)
		}
	}
	return s
}
