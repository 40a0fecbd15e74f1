// Package link keeps a connection to an MQTT 5 broker. It has no session and
// sends at QoS 0, so nothing waits for a client that is away, and nothing from
// one connection is sent on the next.
package link

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eclipse/paho.golang/packets"
	"github.com/eclipse/paho.golang/paho"
)

const (
	keepAliveS = 10
	// handshake bounds connecting and subscribing, and farewell the last writes.
	handshake = 5 * time.Second
	farewell  = 200 * time.Millisecond
	retryIn   = time.Second
)

// A Message is one that is sent or received.
type Message struct {
	Topic   string
	Payload []byte
	// Retained marks one that came out of the broker's store, or is to go into it.
	Retained bool
	// Expires, if set, is when it had better be dropped than sent.
	Expires time.Time
}

// Config says what to listen for. Its functions must not block.
type Config struct {
	Endpoint
	Topics []string
	// Will is published when the connection ends, however it does.
	Will    *Message
	Receive func(Message)
	// Changed is told nil once the topics are subscribed to, and otherwise why they are not.
	Changed func(error)
}

// A Link reconnects until it is closed.
type Link struct {
	config  Config
	current atomic.Pointer[connection]
	stop    context.CancelFunc
	running sync.WaitGroup
}

type connection struct {
	outbox chan Message
	ended  <-chan struct{}
}

// Open returns at once.
func Open(config Config) *Link {
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{config: config, stop: stop}
	l.running.Go(func() {
		for {
			err := l.connect(ctx)
			l.current.Store(nil)
			config.Changed(fmt.Errorf("the broker at %s: %w", config.Name, err))
			select {
			case <-ctx.Done():
				return
			case <-time.After(retryIn):
			}
		}
	})
	return l
}

// Close sends what has been published, if that is quick.
func (l *Link) Close() {
	l.stop()
	l.running.Wait()
}

// Publish hands a message to the present connection, and waits only while that is clogged.
func (l *Link) Publish(ctx context.Context, m Message) error {
	if c := l.current.Load(); c != nil {
		select {
		case c.outbox <- m:
			return nil
		case <-ctx.Done():
			return fmt.Errorf("the broker at %s takes no more messages", l.config.Name)
		case <-c.ended:
		}
	}
	return fmt.Errorf("there is no connection to the broker at %s", l.config.Name)
}

// connect returns why the connection ended.
func (l *Link) connect(ctx context.Context) error {
	greeting, cancel := context.WithTimeout(ctx, handshake)
	defer cancel()
	conn, err := l.config.Dial(greeting)
	if err != nil {
		return err
	}
	defer conn.Close()
	// No context interrupts a write that is blocked.
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(farewell)) })()

	client := paho.NewClient(paho.ClientConfig{
		Conn: packets.NewThreadSafeConn(conn),
		OnPublishReceived: []func(paho.PublishReceived) (bool, error){func(r paho.PublishReceived) (bool, error) {
			l.config.Receive(Message{Topic: r.Packet.Topic, Payload: r.Packet.Payload, Retained: r.Packet.Retain})
			return true, nil
		}},
	})
	if ack, err := client.Connect(greeting, l.hello()); ack != nil && (ack.ReasonCode == packets.ConnackBadUsernameOrPassword || ack.ReasonCode == packets.ConnackNotAuthorized) {
		return errors.New("it refuses the username or the password")
	} else if err != nil {
		return err
	}
	defer func() {
		_ = conn.Close() // without a DISCONNECT, which would cancel the will
		<-client.Done()
	}()
	subscription := new(paho.Subscribe)
	for _, topic := range l.config.Topics {
		subscription.Subscriptions = append(subscription.Subscriptions, paho.SubscribeOptions{Topic: topic})
	}
	if _, err := client.Subscribe(greeting, subscription); err != nil {
		return fmt.Errorf("subscribing: %w", err)
	}

	c := &connection{outbox: make(chan Message, 64), ended: client.Done()}
	l.current.Store(c)
	l.config.Changed(nil)
	for ctx.Err() == nil || len(c.outbox) > 0 {
		select {
		case m := <-c.outbox:
			if err := send(client, m); err != nil {
				return err
			}
		case <-c.ended:
			return errors.New("the connection was lost")
		case <-ctx.Done():
		}
	}
	return errors.New("the link was closed")
}

func (l *Link) hello() *paho.Connect {
	c := l.config
	hello := &paho.Connect{
		ClientID: "cookwala" + rand.Text()[:12], KeepAlive: keepAliveS, CleanStart: true,
		Username: c.Username, UsernameFlag: c.Username != "", Password: []byte(c.Password), PasswordFlag: c.Password != "",
		// Without a maximum, the client makes room for 65,535 messages.
		Properties: &paho.ConnectProperties{ReceiveMaximum: new(uint16(64)), RequestProblemInfo: true},
	}
	if c.Will != nil {
		hello.WillMessage = &paho.WillMessage{Topic: c.Will.Topic, Payload: c.Will.Payload, Retain: c.Will.Retained}
	}
	return hello
}

func send(client *paho.Client, m Message) error {
	p := &paho.Publish{Topic: m.Topic, Payload: m.Payload, Retain: m.Retained}
	if !m.Expires.IsZero() {
		left := time.Until(m.Expires)
		if left <= 0 {
			return nil
		}
		// Brokers count in whole seconds, and may tick over as it arrives.
		p.Properties = &paho.PublishProperties{MessageExpiry: new(uint32(left/time.Second) + 2)}
	}
	_, err := client.Publish(context.Background(), p)
	return err
}
