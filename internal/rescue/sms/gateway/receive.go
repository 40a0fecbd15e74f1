package gateway

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// An Incoming is a message as a provider delivers it.
type Incoming struct {
	From, Text string
	// ID is the provider's, if it has one that stays the same when it delivers again.
	ID string
}

// A Receiver answers messages. An empty reply is not to be sent. After an error
// nothing has been stored, and the provider should deliver again.
type Receiver interface {
	Receive(ctx context.Context, in Incoming) (text string, _ error)
}

// repeatWindow is how long the same words from the same phone count as one
// message, when the provider gives no id.
const repeatWindow = 10 * time.Minute

// A Recent is a message without an id that has changed something.
type Recent struct {
	Number, Digest, Key string
	// A Fleeting message may be meant again as soon as another has followed it.
	Fleeting bool
	At       time.Time
}

// Receive implements Receiver. The reply is one segment.
func (g *Gateway) Receive(ctx context.Context, in Incoming) (string, error) {
	phone := international(in.From, false)
	if phone == "" { // an operator's notice, or a name that cannot be answered
		return "", nil
	}
	var (
		m      = sms.Parse(in.Text)
		answer string
	)
	err := g.program.Change(ctx, rescue.Actor{}, func(d *rescue.Desk) error {
		number, err := g.store.Number(d.Context(), phone)
		if err != nil {
			return err
		}
		var org *rescue.Organization
		if number != nil {
			if org, err = d.Organization(number.Org); err != nil {
				return err
			}
		}
		if org == nil || org.Disabled {
			if g.strangers.take(phone, d.Now) {
				answer = reply.Say(reply.NotRegistered, reply.Facts{}).In(reply.LanguageOf(in.Text))
			}
			return nil
		}
		if r := reply.Offhand(m); r != nil {
			answer = r.In(number.language(org))
			return nil
		}
		answer, err = g.once(d, number, org, in.ID, m)
		return err
	})
	if err != nil {
		return "", err
	}
	return answer, nil
}

// once carries out a command, unless it has come before.
func (g *Gateway) once(d *rescue.Desk, number *Number, org *rescue.Organization, id string, m sms.Message) (string, error) {
	ctx := d.Context()
	digest, err := digestOf(m)
	if err != nil {
		return "", err
	}
	key := id
	if id == "" {
		if key, err = g.store.RecentKey(ctx, number.ID, digest, d.Now.Add(-repeatWindow)); err != nil {
			return "", err
		}
	}
	if key == "" {
		key = rand.Text()
	}
	// A sender's number can be forged, so it never carries a coordinator's rights.
	call := rescue.Call{Actor: rescue.Actor{Org: org.ID}, Key: fmt.Sprintf("sms %s %s %s", number.ID, digest, key), Fingerprint: digest}
	answer, err := g.program.Do(ctx, call, func(d *rescue.Desk) ([]byte, error) {
		r, done, err := (&errand{d, g.store, org, m}).run()
		if done && id == "" {
			// A refusal is not remembered: the sender may be asked to try again in a minute.
			recent := Recent{number.ID, digest, key, m.Command == sms.Cancel || m.Command == sms.Menu, d.Now}
			err = errors.Join(g.store.ForgetRecent(ctx, number.ID, m.Command == sms.Cancel, d.Now.Add(-repeatWindow)), g.store.AddRecent(ctx, recent))
		}
		if err != nil {
			return nil, err
		}
		number.UsedAt = d.Now
		return []byte(r.In(number.language(org))), g.store.PutNumber(ctx, number)
	})
	return string(answer), err
}

// digestOf leaves out what the documents leave out, which a few guesses would
// otherwise get back from the hash.
func digestOf(m sms.Message) (string, error) {
	if m.ReasonCode = ""; m.People != nil {
		m.People = new(int(humanitarian.CountOf(*m.People)))
	}
	data, err := json.Marshal([]any{m, m.Readings})
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}

// An allowance limits the replies to strangers, which cost money and can start
// an endless exchange with another machine.
type allowance struct {
	mu    sync.Mutex
	since time.Time
	given map[[sha256.Size]byte]int
}

const (
	strangersAnHour  = 50
	repliesAStranger = 3
)

func (a *allowance) take(phone string, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if now.Sub(a.since).Abs() >= time.Hour {
		a.since, a.given = now, map[[sha256.Size]byte]int{}
	}
	who := sha256.Sum256([]byte(phone))
	if n := a.given[who]; n >= repliesAStranger || n == 0 && len(a.given) >= strangersAnHour {
		return false
	}
	a.given[who]++
	return true
}
