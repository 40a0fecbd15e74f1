package hubtest

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

var rescueKills = flag.Int("rescue-kills", 4, "how many times to kill a rescue server under load")

// rescueCommand runs a command on a data folder, and returns what it prints.
func rescueCommand(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	program, err := build()
	must(tb, err)
	var stderr strings.Builder
	cmd := exec.Command(program, append(args, "--data", dir)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%v: %v\n%s%s", args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// newProgram returns a data folder, and the secret of its coordinator.
func newProgram(tb testing.TB) (dir, secret string) {
	dir = tb.TempDir() + "/data"
	return dir, rescueCommand(tb, dir, "rescue", "org", "add", "org:test.chief", "--coordinator")
}

// startRescue starts the server's clock at a time of one day.
func startRescue(tb testing.TB, dir, secret, clock string) *process {
	tb.Helper()
	program, err := build()
	must(tb, err)
	p := launch(tb, exec.Command(program, "rescue", "serve", "--data", dir, "--port", "0", "--rate", "0", "--now", "2026-11-09T"+clock+":00Z")).ready()
	p.token = secret
	return p
}

// A deed is a request to the Humanitarian API. One without a body reads.
type deed struct {
	path, key, body string
	version         int
}

func offering(id string) deed {
	return deed{path: "/offers", key: "offer-" + id, body: `{"profile": "0.2.0", "kind": "Offer", "id": "` + id + `", "donor": "org:test.shop", "state": "offered",
		"site": {"country": "EG", "admin1": "Cairo"}, "window": {"from": "2026-11-09T10:00:00Z", "to": "2026-11-09T18:00:00Z"},
		"items": [{"lineId": "1", "name": "Rice", "kg": 30, "storage": "ambient"}]}`}
}

func claiming(offer, site string, version int) deed {
	id := fmt.Sprint("cl-", offer, "-", site)
	return deed{path: "/offers/" + offer + "/claims", key: id, version: version, body: `{"profile": "0.2.0", "kind": "Claim", "id": "` + id + `", "offer": "` + offer + `",
		"claimant": "org:test.` + site + `", "pickupBy": "2026-11-09T14:00:00Z", "lines": [{"lineId": "1", "kg": 30}]}`}
}

func receiving(offer, site string) deed {
	return deed{path: "/handovers", key: "handover-" + offer, body: `{"profile": "0.2.0", "kind": "Handover", "id": "ho-` + offer + `", "offer": "` + offer + `",
		"from": "org:test.shop", "to": "org:test.` + site + `", "at": "2026-11-09T12:00:00Z", "outcome": "accepted", "lines": [{"lineId": "1", "kgAccepted": 30}],
		"readings": [{"at": "2026-11-09T12:00:00Z", "tempC": 20, "method": "probe"}]}`}
}

// attempt returns the status 0 if no whole reply came.
func (p *process) attempt(d deed) (status int, reply string) {
	method := http.MethodPost
	if d.body == "" {
		method = http.MethodGet
	}
	req, _ := http.NewRequest(method, p.url+d.path, strings.NewReader(d.body)) // the URL is sound
	req.Header = http.Header{"Authorization": {"Bearer " + p.token}, "Idempotency-Key": {d.key}, "If-Match": {strconv.Itoa(d.version)}}
	resp, err := p.transport.RoundTrip(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return 0, err.Error()
	}
	return resp.StatusCode, string(body)
}

// deal wants a status, and a reply with each part in it.
func (p *process) deal(status int, d deed, parts ...string) string {
	p.Helper()
	got, reply := p.attempt(d)
	if got != status {
		p.Fatalf("%s %s gives %d, want %d: %s", d.path, d.key, got, status, reply)
	}
	for _, part := range parts {
		if !strings.Contains(reply, part) {
			p.Errorf("%s gives %s, without %s", d.path, reply, part)
		}
	}
	return reply
}

func TestOneOfFiftyClaimsWins(t *testing.T) {
	dir, secret := newProgram(t)
	p := startRescue(t, dir, secret, "12:00")
	for round := range 3 {
		offer := fmt.Sprint("of-", round)
		p.deal(201, offering(offer))
		var (
			claimants sync.WaitGroup
			start     = make(chan struct{})
			winners   = make(chan string, 50)
		)
		for site := range 50 {
			claimants.Go(func() {
				<-start
				d := claiming(offer, fmt.Sprint("site", site), 1)
				if status, reply := p.attempt(d); status == 201 {
					winners <- d.key
				} else if status != 409 || !strings.Contains(reply, `"allowed":["collected"`) {
					t.Errorf("a loser gets %d: %s", status, reply)
				}
			})
		}
		close(start)
		if claimants.Wait(); len(winners) != 1 {
			t.Fatalf("%d claims won", len(winners))
		}
		winner := `"` + <-winners + `"`
		p.deal(200, deed{path: "/offers/" + offer}, `"version":2`, winner)
		if claims := p.deal(200, deed{path: "/claims?offer=" + offer}, winner); strings.Count(claims, `"kind"`) != 1 {
			t.Errorf("the claims are %s", claims)
		}
	}
}

func TestExpiryAndLapseOutliveTheServer(t *testing.T) {
	dir, secret := newProgram(t)
	p := startRescue(t, dir, secret, "12:00")
	p.deal(201, offering("of-1"))
	p.deal(201, claiming("of-1", "bank", 1))
	for _, later := range []struct{ clock, state, version string }{{"14:20", "claimed", "2"}, {"14:30", "offered", "3"}, {"17:50", "offered", "3"}, {"18:00", "expired", "4"}} {
		p.kill()
		p = startRescue(t, dir, secret, later.clock)
		p.deal(200, deed{path: "/offers/of-1"}, `"state":"`+later.state+`"`, `"version":`+later.version)
	}
	p.deal(409, claiming("of-1", "school", 4), `"allowed":[]`)
}

// An eventSink is a webhook's receiver that keeps each event's offer and type.
type eventSink struct{ heard sync.Map }

func (s *eventSink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var m struct {
		Type string `json:"type"`
		Data struct {
			Offer string `json:"offer"`
		} `json:"data"`
	}
	if json.UnmarshalRead(r.Body, &m) != nil { // cut off by a kill
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	s.heard.Store(m.Data.Offer+" "+m.Type, true)
}

func TestKillingARescueServerLosesNothingAcknowledged(t *testing.T) {
	dir, secret := newProgram(t)
	sink := new(eventSink)
	receiver := httptest.NewServer(sink)
	defer receiver.Close()
	rescueCommand(t, dir, "rescue", "webhook", "add", receiver.URL, "--event", "offer.created,offer.claimed,handover.recorded")

	// Each client takes offers through three steps, and goes on where a kill left it.
	type client struct {
		done    int
		replies map[deed]string
	}
	stepOf := func(c, n int) (_ deed, stored, event string) {
		offer := fmt.Sprint("of-", c, "-", n/3)
		switch n % 3 {
		case 0:
			return offering(offer), "/offers/" + offer, offer + " offer.created"
		case 1:
			return claiming(offer, "bank", 1), "/claims/cl-" + offer + "-bank", offer + " offer.claimed"
		}
		return receiving(offer, "bank"), "/handovers/ho-" + offer, offer + " handover.recorded"
	}
	clients, chance := make([]client, 8), rand.New(rand.NewPCG(*seed, 6))
	var acknowledged atomic.Int64
	p := startRescue(t, dir, secret, "12:00")
	for range *rescueKills {
		var load sync.WaitGroup
		enough := acknowledged.Load() + 5 + chance.Int64N(40)
		for i := range clients {
			c := &clients[i]
			c.replies = map[deed]string{}
			load.Go(func() {
				for ; ; c.done++ {
					d, _, _ := stepOf(i, c.done)
					status, reply := p.attempt(d)
					if status != 201 {
						if status != 0 { // a repeat of one that was cut off is a 201 too
							t.Errorf("%s gives %d: %s", d.key, status, reply)
						}
						return
					}
					c.replies[d] = reply
					acknowledged.Add(1)
				}
			})
		}
		p.await("replies", func() bool { return acknowledged.Load() >= enough || t.Failed() })
		time.Sleep(time.Duration(chance.Int64N(3000)) * time.Microsecond) // to land anywhere in a commit
		p.kill()
		load.Wait()
		p = startRescue(t, dir, secret, "12:00")
		for i, c := range clients {
			for n := c.done - len(c.replies); n < c.done; n++ {
				d, stored, _ := stepOf(i, n)
				p.deal(200, deed{path: stored}) // first, since the repeat would put it back
				p.deal(201, d, c.replies[d])
			}
		}
	}

	for i, c := range clients {
		for n := range c.done {
			_, stored, event := stepOf(i, n)
			p.deal(200, deed{path: stored})
			p.await("the webhook of "+event, func() bool { _, heard := sink.heard.Load(event); return heard })
		}
	}
	p.kill()
	rescueCommand(t, dir, "doctor")
	t.Logf("%d kills; %d changes acknowledged, each kept and each told to the webhook", *rescueKills, acknowledged.Load())
}
