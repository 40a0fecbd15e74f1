package hubtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/internal/store/storetest"
)

var replicaKills = flag.Int("replica-kills", 1, "how many times to kill one of three replicas under load")

// A mailbox stands for a webhook's receiver and for Kannel, and counts each message.
type mailbox struct {
	mu           sync.Mutex
	hooks, texts map[string]int
}

func (m *mailbox) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if id := r.Header.Get("Webhook-Id"); id != "" {
		m.hooks[id]++
	} else {
		m.texts[r.FormValue("text")]++
	}
}

// count returns how many different messages of a sort have come, and how many repeats.
func (m *mailbox) count(sort map[string]int) (different, repeats int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, n := range sort {
		repeats += n - 1
	}
	return len(sort), repeats
}

// A deployment is a rescue program in PostgreSQL. Each offer and each claim is
// told to a webhook, and each claim is texted to the donor.
type deployment struct {
	testing.TB
	*mailbox
	database, dir, secret, receiver string
}

func deploy(tb testing.TB, database string) *deployment {
	d := &deployment{TB: tb, mailbox: &mailbox{hooks: map[string]int{}, texts: map[string]int{}}, database: database, dir: tb.TempDir() + "/data"}
	receiver := httptest.NewServer(d.mailbox)
	tb.Cleanup(receiver.Close)
	d.receiver, d.secret = receiver.URL, d.command("org", "add", "org:test.chief", "--coordinator")
	d.command("org", "add", "org:test.shop", "--role", "donor")
	d.command("number", "add", "org:test.shop", "+12025550143", "--quiet")
	d.command("webhook", "add", d.receiver, "--event", "offer.created,offer.claimed")
	return d
}

func (d *deployment) command(args ...string) string {
	d.Helper()
	return rescueCommand(d, d.dir, append([]string{"rescue", "--database", d.database}, args...)...)
}

// replica starts one. The first makes the key in the folder, which the others read.
func (d *deployment) replica(clock string) *process {
	d.Helper()
	program, err := build()
	must(d, err)
	cmd := exec.Command(program, "rescue", "serve", "--data", d.dir, "--port", "0", "--rate", "0", "--now", "2026-11-09T"+clock+":00Z", "--kannel-send", d.receiver)
	cmd.Env = append(os.Environ(), "COOKWALA_DATABASE="+d.database, "COOKWALA_KANNEL_SECRET=0123456789abcdef")
	p := launch(d, cmd).ready()
	p.token = d.secret
	return p
}

// awaitMessages waits for all that offers, each with one claim, give rise to.
func (d *deployment) awaitMessages(p *process, offers, repeatsAllowed int) (repeated int) {
	d.Helper()
	for _, sort := range []struct {
		name     string
		messages map[string]int
		want     int
	}{{"webhooks", d.hooks, 2 * offers}, {"texts", d.texts, offers}} {
		p.await("the "+sort.name, func() bool { n, _ := d.count(sort.messages); return n >= sort.want })
		n, repeats := d.count(sort.messages)
		if repeated += repeats; n != sort.want || repeats > repeatsAllowed {
			d.Errorf("%d %s came, with %d repeats; want %d, with at most %d", n, sort.name, repeats, sort.want, repeatsAllowed)
		}
	}
	return repeated
}

func TestThreeRescueReplicas(t *testing.T) {
	d := deploy(t, storetest.Postgres(t))
	replicas := make([]atomic.Pointer[process], 3)
	for i := range replicas {
		replicas[i].Store(d.replica("12:00"))
	}
	at := func(i int) *process { return replicas[i%len(replicas)].Load() }

	const contested = 3
	for round := range contested {
		offer := fmt.Sprint("of-contested-", round)
		at(round).deal(201, offering(offer))
		var (
			claimants sync.WaitGroup
			winners   atomic.Int64
		)
		for site := range 18 {
			claimants.Go(func() {
				if status, reply := at(site).attempt(claiming(offer, fmt.Sprint("site", site), 1)); status == 201 {
					winners.Add(1)
				} else if status != 409 {
					t.Errorf("a loser gets %d: %s", status, reply)
				}
			})
		}
		claimants.Wait()
		if claims := at(round+1).deal(200, deed{path: "/claims?offer=" + offer}); winners.Load() != 1 || strings.Count(claims, `"kind"`) != 1 {
			t.Fatalf("%d claims won: %s", winners.Load(), claims)
		}
	}
	d.awaitMessages(at(0), contested, 0)

	// A client whose request is cut off repeats it at the next replica.
	var (
		load           sync.WaitGroup
		offers, cutOff atomic.Int64
		enough         atomic.Bool
		replies        sync.Map
	)
	for client := range 6 {
		load.Go(func() {
			for turn := client; !enough.Load() && !t.Failed(); {
				offer := fmt.Sprint("of-", offers.Add(1))
				for _, step := range []deed{offering(offer), claiming(offer, "bank", 1)} {
					turn++
					status, reply := at(turn).attempt(step)
					for ; status == 0 && !t.Failed(); status, reply = at(turn).attempt(step) {
						turn++
						cutOff.Add(1)
					}
					if replies.Store(step, reply); status != 201 {
						t.Errorf("%s gives %d: %s", step.key, status, reply)
					}
				}
			}
		})
	}
	stop := sync.OnceFunc(func() { enough.Store(true); load.Wait() })
	defer stop()
	chance := rand.New(rand.NewPCG(*seed, 9))
	goOn := func() {
		until := offers.Load() + 10 + chance.Int64N(10)
		at(0).await("replies", func() bool { return offers.Load() >= until || t.Failed() })
	}
	for kill := range *replicaKills { // the oldest each time, which is likeliest to lead
		goOn()
		at(kill).kill()
		goOn()
		replicas[kill%len(replicas)].Store(d.replica("12:00"))
	}
	stop()

	total := int(offers.Load())
	for n := range total {
		offer := fmt.Sprint("of-", n+1)
		at(n).deal(200, deed{path: "/offers/" + offer}, `"state":"claimed"`, `"version":2`)
		for _, step := range []deed{offering(offer), claiming(offer, "bank", 1)} {
			first, _ := replies.Load(step)
			at(n+1).deal(201, step, first.(string))
		}
	}
	// A text that a kill cut off waits half a minute, so the last of them need a later clock.
	at(0).await("another replica to take over", func() bool {
		hooks, _ := d.count(d.hooks)
		texts, _ := d.count(d.texts)
		return hooks >= 2*(contested+total) && texts >= contested+total-*replicaKills
	})
	last, interruptions := at(0), *replicaKills
	if texts, _ := d.count(d.texts); texts < contested+total {
		for i := range replicas {
			at(i).kill()
		}
		last, interruptions = d.replica("13:00"), interruptions+1
	}
	repeats := d.awaitMessages(last, contested+total, interruptions)
	t.Logf("%d kills; %d changes acknowledged and kept, %d requests repeated; %d messages went out, %d of them twice",
		*replicaKills, 2*total, cutOff.Load(), 3*(contested+total), repeats)
}

// BenchmarkRescueWrites has sixteen clients post offers over HTTP, each in a transaction of its own.
func BenchmarkRescueWrites(b *testing.B) {
	for _, c := range []struct {
		name     string
		replicas int
	}{{"sqlite", 0}, {"postgres/replicas=1", 1}, {"postgres/replicas=3", 3}} {
		b.Run(c.name, func(b *testing.B) {
			d := &deployment{TB: b, dir: b.TempDir() + "/data", receiver: "http://unused.example"} // there is no number to text
			if c.replicas > 0 {
				d.database = storetest.Postgres(b)
			}
			d.secret = d.command("org", "add", "org:test.chief", "--coordinator")
			servers := make([]*process, max(c.replicas, 1))
			for i := range servers {
				servers[i] = d.replica("12:00")
			}
			var (
				clients sync.WaitGroup
				next    atomic.Int64
			)
			b.ResetTimer()
			for range 16 {
				clients.Go(func() {
					for n := int(next.Add(1)); n <= b.N; n = int(next.Add(1)) {
						if status, reply := servers[n%len(servers)].attempt(offering(fmt.Sprint("of-", n))); status != 201 {
							b.Errorf("got %d: %s", status, reply)
							return
						}
					}
				})
			}
			clients.Wait()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "writes/s")
		})
	}
}
