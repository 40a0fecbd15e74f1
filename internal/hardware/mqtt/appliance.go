package mqtt

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
)

const (
	pollEvery = 500 * time.Millisecond
	// outOfTouch is how long a device may be silent before it is taken to be gone.
	// Its last will can be most of a minute in coming.
	outOfTouch = 3 * time.Second
)

// An Appliance is a [hardware.Appliance].
type Appliance struct {
	name   string
	wiring *Wiring
	link   *link.Link
	leave  func()
	// settled is when devices have had time to find a broker that has just started.
	settled time.Time

	stopPolling context.CancelFunc
	polling     sync.WaitGroup
	// taken is held by a check or a session.
	taken sync.Mutex

	mu sync.Mutex
	hearing
	// news is closed when the hearing changes.
	news chan struct{}
}

var _ hardware.Appliance = (*Appliance)(nil)

// New reads a wiring file, and starts the broker or begins to call it. No device
// need be there yet.
func New(doc *document.Document, brokers *broker.Pool) (*Appliance, error) {
	w, err := readWiring(doc)
	if err != nil {
		return nil, err
	}
	a := &Appliance{name: doc.Name(), wiring: w, hearing: newHearing(w), news: make(chan struct{})}
	endpoint, err := a.findBroker(doc, brokers)
	if err != nil {
		return nil, err
	}
	a.link = link.Open(link.Config{
		Endpoint: endpoint, Topics: slices.Sorted(maps.Keys(a.sources)),
		Receive: func(m link.Message) { a.learn(func() { a.hear(m, time.Now()) }) },
		Changed: func(down error) { a.learn(func() { a.connected(down) }) },
	})
	ctx, stop := context.WithCancel(context.Background())
	a.stopPolling = stop
	a.polling.Go(func() { a.poll(ctx) })
	return a, nil
}

// Close implements hardware.Appliance.
func (a *Appliance) Close() error {
	a.stopPolling()
	a.polling.Wait()
	a.link.Close()
	a.leave()
	return nil
}

func (a *Appliance) learn(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
	close(a.news)
	a.news = make(chan struct{})
}

// await looks at the hearing whenever it changes, until there is no error, or one
// that is not worth waiting out, or no more time.
func (a *Appliance) await(ctx context.Context, deadline time.Time, look func() error) error {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for {
		a.mu.Lock()
		err, news, unreached := look(), a.news, a.reach() != nil
		a.mu.Unlock()
		if err == nil || !unreached && !errors.Is(err, errUnsaid) {
			return err
		}
		select {
		case <-news:
		case <-ctx.Done():
			return err
		}
	}
}

// send is the one way out, so no command is retained and each expires. It
// ignores a context that is cancelled, since that is when "off" matters most.
func (a *Appliance) send(expires time.Time, commands ...Command) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), hardware.Patience)
	defer cancel()
	for _, c := range commands {
		err = cmp.Or(err, a.link.Publish(ctx, link.Message{Topic: c.Topic, Payload: []byte(c.Payload), Expires: expires}))
	}
	return err
}

func (a *Appliance) poll(ctx context.Context) {
	var polls []Command
	for _, d := range a.devices {
		if d.Poll != nil {
			polls = append(polls, *d.Poll)
		}
	}
	for tick := time.Tick(pollEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			_ = a.send(time.Now().Add(pollEvery), polls...) // a lost link is told by the hearing
		}
	}
}

// Status implements hardware.Appliance.
func (a *Appliance) Status() hardware.Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	return hardware.Status{
		Online: a.reach() == nil && a.probeAge(now) <= outOfTouch,
		Present: slices.ContainsFunc(a.presence, func(p part[Sensor]) bool {
			return a.sensing(p, now) == nil && a.words[p.is.Source].text == p.is.On
		}),
	}
}

// Manifest implements hardware.Appliance.
func (a *Appliance) Manifest(context.Context) (*document.Document, error) {
	return document.Of(a.name, a.wiring.capabilities())
}
