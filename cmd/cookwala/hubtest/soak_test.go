package hubtest

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
)

var cooks = flag.Int("cooks", 10, "how many runs the soak test has one hub cook; the heap is judged from 1000")

// Up to here the hub is filling its bounded caches, of which the slowest to fill
// has the last 256 runs.
const soakWarmUp = 400

// A footprint is what a hub holds while it is at rest.
type footprint struct {
	cooks             int
	heap, resident    float64
	goroutines, files float64
}

// A soak is one hub that is put through many runs, of every ending.
type soak struct {
	*home
	chance  *rand.Rand
	endings map[execution.State]int
	streams int
}

func TestAHubStaysFlatThroughManyCooks(t *testing.T) {
	if testing.Short() {
		t.Skip("the program is not built with the race detector")
	}
	s := &soak{home: startHome(t, t.TempDir()), chance: rand.New(rand.NewPCG(*seed, 0)), endings: map[execution.State]int{}}
	var marks []footprint
	// The heap is known as of the last collection, which may have met a run's garbage, so the least is what counts.
	least := math.Inf(1)
	for n, every := 1, max(*cooks/10, 5); n <= *cooks; n++ {
		s.cook(n)
		if least = min(least, s.metrics()["go_memstats_next_gc_bytes"]/2); n%every == 0 {
			mark := s.atRest(n, marks)
			mark.heap, least = least, math.Inf(1)
			marks = append(marks, mark)
		}
	}
	t.Logf("%v, with %d streams dropped", s.endings, s.streams)
	for _, m := range marks {
		t.Logf("%5d cooks: live heap %.2f MB, resident %.0f MB, %.0f goroutines, %.0f files", m.cooks, m.heap/1e6, m.resident/1e6, m.goroutines, m.files)
	}
	for _, state := range []execution.State{execution.Completed, execution.Stopped, execution.Refused} {
		if s.endings[state] == 0 {
			t.Errorf("no run was %s", state)
		}
	}
	if *cooks >= 1000 {
		warm := slices.DeleteFunc(marks, func(m footprint) bool { return m.cooks < soakWarmUp })
		last := warm[len(warm)-3:]
		if early, late := min(warm[0].heap, warm[1].heap, warm[2].heap), min(last[0].heap, last[1].heap, last[2].heap); late > early+256<<10 {
			t.Errorf("the live heap has grown from %.0f to %.0f bytes", early, late)
		}
	}
}

// cook takes turns at serving, stopping, a refusal, a fault and a pause, while
// streams come and go.
func (s *soak) cook(n int) {
	ctx, hangUp := context.WithCancel(s.Context())
	defer hangUp()
	for _, reads := range []bool{true, false} { // one keeps up, and one never reads
		resp, err := s.process.open(ctx, http.MethodGet, "/v1/events", http.Header{}, "")
		must(s, err)
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			s.Fatalf("stream %d was refused: %s", s.streams, resp.Status)
		}
		if s.streams++; reads {
			go func(events io.Reader) { _, _ = io.Copy(io.Discard, events) }(resp.Body)
		}
	}

	id, recipe := fmt.Sprint("soak-", n), pick(s.chance, oats, soup)
	order := object{
		"core": "0.2.1", "kind": "ExecuteRequest", "id": id, "idempotencyKey": "key-of-" + id, "requestedBy": "person:a",
		"recipe": recipe, "recipeHash": recipeHashes()[recipe], "x-hub-human-present": true,
	}
	if n%5 == 2 {
		order["recipeHash"] = "sha256:" + strings.Repeat("0", 64)
	}
	s.asOwner("POST /v1/executions", order)
	run := "/v1/executions/" + id
	// A run that has ended meanwhile refuses these, which is a path to try too.
	switch n % 5 {
	case 1:
		s.dawdle(s.chance, 5*time.Millisecond)
		s.asOwner("POST "+run+"/stop", nil)
	case 3:
		s.call(s.token, "POST "+run+"/faults", object{"fault": pick(s.chance, "sensor-nan", "sensor-silent", "probe-out", "element-dead", "boil-dry", "smoke", "power-cut", "stop-button")})
	case 4:
		s.call(s.token, "POST "+run+"/pause", nil)
	}
	answers := 0
	s.await(id+" to end", func() bool {
		now := s.expect(http.StatusOK, request{verb: read, id: id})
		switch waits := now.State == execution.NeedsHuman || now.State == execution.Paused; {
		case now.State.Final():
			s.endings[now.State]++
		case waits && answers < 20:
			answers++
			s.call(s.token, "POST "+run+"/resume", nil, fmt.Sprint("If-Match: ", now.Seq))
		case waits: // after some faults, no answer helps
			s.asOwner("POST "+run+"/stop", nil)
		default:
			s.dawdle(s.chance, 10*time.Millisecond)
		}
		return now.State.Final()
	})
	for _, path := range []string{run + "/log", run + "/ledger", "/kitchen/runs/" + id, "/v1/executions?limit=5", "/v1/executions/none"} {
		s.call(s.token, "GET "+path, nil)
	}
	s.call("cw_"+word(s.chance), "GET /v1/executions", nil)
}

// atRest waits for the hub to let go of what the runs and streams took. That it
// does so is the test of goroutines and files.
func (s *soak) atRest(cooks int, before []footprint) (now footprint) {
	s.Helper()
	for began := time.Now(); ; s.dawdle(s.chance, 20*time.Millisecond) {
		s.transport.CloseIdleConnections()
		m := s.metrics()
		now = footprint{cooks: cooks, resident: m["process_resident_memory_bytes"], goroutines: m["go_goroutines"], files: m["process_open_fds"]}
		settled := len(before) == 0 || now.goroutines <= before[0].goroutines && now.files <= before[0].files+sparePool
		if settled && m["cookwala_event_streams"] == 0 && m["cookwala_busy"] == 0 {
			return now
		} else if time.Since(began) > patience {
			s.Fatalf("the hub holds on to something: %+v, after %+v, with %.0f streams", now, before, m["cookwala_event_streams"])
		}
	}
}

// sparePool is for the database's other three readers, which open two files each when first needed.
const sparePool = 6

func (s *soak) metrics() map[string]float64 {
	values := map[string]float64{}
	for line := range strings.Lines(string(s.get("/metrics", nil))) {
		if name, text, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			values[name], _ = strconv.ParseFloat(text, 64) // a label with a space in it is none of ours
		}
	}
	return values
}
