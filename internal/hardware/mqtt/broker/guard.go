package broker

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

// An Account is one client's. A topic of its that ends in /# stands for all below it.
type Account struct {
	Username, Password  string
	Publishes, Receives []string
	// Drives are those of Receives that switch a relay, which can have only one master.
	Drives []string
}

func covers(filters []string, topic string) bool {
	return slices.ContainsFunc(filters, func(filter string) bool {
		above, wild := strings.CutSuffix(filter, "#")
		return filter == topic || wild && strings.HasPrefix(topic, above)
	})
}

func overlap(a, b []string) (topic string, found bool) {
	for _, topic := range slices.Concat(a, b) {
		if covers(a, topic) && covers(b, topic) {
			return topic, true
		}
	}
	return "", false
}

// clash refuses two accounts of which one could speak for the other, or for the hub.
func (a *Account) clash(other *Account) error {
	if topic, found := overlap(a.Publishes, other.Receives); found {
		return fmt.Errorf("%s would publish on %s, where %s takes its commands; give each its own topic", a.Username, topic, other.Username)
	}
	if topic, found := overlap(a.Drives, other.Receives); found && a != other {
		return fmt.Errorf("%s switches a relay, and two wirings or devices use it; give each its own topic", topic)
	}
	if a.Username == other.Username {
		if a.Password != other.Password {
			return fmt.Errorf("%s has two passwords; give it one", a.Username)
		}
	} else if topic, found := overlap(a.Publishes, other.Publishes); found {
		return fmt.Errorf("both %s and %s would publish on %s; give each its own topic", a.Username, other.Username, topic)
	}
	return nil
}

// A guard is the broker's one hook.
type guard struct {
	mochi.HookBase
	own Account

	mu sync.RWMutex
	// A sensor that several wirings name has an account from each.
	accounts []*Account
}

func (g *guard) admit(accounts []Account) (dismiss func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	all := slices.Clone(g.accounts)
	for _, a := range accounts {
		if a.Username == "" || a.Password == "" {
			return nil, fmt.Errorf("the account %q needs a username and a password", a.Username)
		}
		all = append(all, &a)
	}
	for _, a := range all {
		for _, other := range all {
			if err := a.clash(other); err != nil {
				return nil, err
			}
		}
	}
	added := slices.Clone(all[len(g.accounts):])
	g.accounts = all
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.accounts = slices.DeleteFunc(g.accounts, func(a *Account) bool { return slices.Contains(added, a) })
	}, nil
}

func (g *guard) isHub(cl *mochi.Client) bool { return string(cl.Properties.Username) == g.own.Username }

func (g *guard) anyAccount(cl *mochi.Client, allows func(*Account) bool) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return slices.ContainsFunc(g.accounts, func(a *Account) bool { return a.Username == string(cl.Properties.Username) && allows(a) })
}

func (g *guard) mayPublish(cl *mochi.Client, topic string) bool {
	return g.isHub(cl) || g.anyAccount(cl, func(a *Account) bool { return covers(a.Publishes, topic) })
}

func (*guard) ID() string { return "accounts" }

func (*guard) Provides(event byte) bool {
	return event == mochi.OnConnectAuthenticate || event == mochi.OnACLCheck || event == mochi.OnPublish || event == mochi.OnWill
}

func (g *guard) OnConnectAuthenticate(cl *mochi.Client, pk packets.Packet) bool {
	given := sha256.Sum256(pk.Connect.Password)
	opens := func(a *Account) bool {
		wanted := sha256.Sum256([]byte(a.Password))
		return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
	}
	// The library holds neither a will nor a client's id against its account, and
	// whoever takes an id throws its holder out.
	if !g.mayPublish(cl, cl.Properties.Will.TopicName) {
		cl.Properties.Will = mochi.Will{}
	}
	cl.ID = strconv.Quote(string(cl.Properties.Username)) + cl.ID
	return g.isHub(cl) && opens(&g.own) || g.anyAccount(cl, opens)
}

// OnACLCheck is asked about each subscription and again about each delivery, so
// a wildcard gets a client only what is its own. Publishing is left to OnPublish.
func (g *guard) OnACLCheck(cl *mochi.Client, topic string, write bool) bool {
	return write || strings.ContainsAny(topic, "+#") || g.isHub(cl) || g.anyAccount(cl, func(a *Account) bool { return covers(a.Receives, topic) })
}

// OnPublish sees the topic behind an alias, and can drop a message without
// dropping its client: firmware says much that no wiring asks for.
func (g *guard) OnPublish(cl *mochi.Client, pk packets.Packet) (packets.Packet, error) {
	if !g.mayPublish(cl, pk.TopicName) {
		return pk, packets.CodeSuccessIgnore
	}
	return pk, nil
}

// OnWill keeps a device's old connection from calling it offline after its new one
// has said that it is back.
func (*guard) OnWill(cl *mochi.Client, will mochi.Will) (mochi.Will, error) {
	if cl.IsTakenOver() {
		return mochi.Will{}, nil
	}
	return will, nil
}
