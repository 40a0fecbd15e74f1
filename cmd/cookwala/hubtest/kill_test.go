package hubtest

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/datadir"
)

var kills = flag.Int("kills", 8, "how often TestKill kills a hub under load; kills during start-up come on top")

// TestKill shows what survives the death of the process. It says nothing of a
// power cut, as the operating system keeps what was written but not synced.
func TestKill(t *testing.T) {
	k := &killer{T: t, dir: t.TempDir(), chance: rand.New(rand.NewPCG(*seed, 0)), followers: []*follower{{}, {}}}
	k.tally.acknowledged = map[verb]int{}
	k.killWhileOpening() // the folder is new, so this meets the migrations or the making of the key
	p := k.launch().ready()
	k.audit(p)

	// On a slow machine a run may be over before the kill, so it goes on until one has met heat.
	for i := 0; i < *kills || k.tally.heating == 0 && i < 10**kills; i++ {
		l := newLoad(p, k.chance, k.followers)
		p.dawdle(k.chance, 400*time.Millisecond)
		// Asking about the heat would hold a kill back until the hub is idle enough
		// to answer, so every other kill comes unannounced.
		hot := i%2 == 0
		if hot {
			p.awaitHeat()
		}
		k.kill(p)
		attempts := l.wait()
		for k.chance.IntN(2) == 0 {
			k.killWhileOpening()
		}

		p = k.launch().ready()
		if slices.ContainsFunc(k.audit(p), diedCooking) {
			if k.tally.cooking++; hot {
				k.tally.heating++
			}
		}
		k.checkKept(p, attempts)
		k.repeat(p, attempts)
		k.audit(p)
		if t.Failed() {
			t.Fatalf("that was kill %d with -seed %d", i+1, *seed)
		}
	}

	k.archive.reverify(p)
	replay := new(follower)
	replay.catchUp(p, &k.archive)
	for _, f := range k.followers {
		if !slices.Equal(f.events, replay.events) {
			t.Error("the events that are kept are not, byte for byte, those that were seen")
		}
	}
	t.Logf("%d kills under load or more, %d executions, %d events, %+v", *kills, len(k.archive.records), k.archive.events, k.tally)
	if k.tally.heating == 0 {
		t.Error("no kill landed while the heat was on")
	}
}

type killer struct {
	*testing.T
	dir       string
	chance    *rand.Rand
	archive   archive
	followers []*follower
	// reported has the incidents that were acknowledged.
	reported []string
	tally    struct {
		// Kills during a running step, and those of them known to have met heat.
		cooking, heating int
		// Kills during start-up, and those of them between opening the database and listening.
		opening, recovering int
		// Replies that did not come, and those of them whose start was on disk.
		lost, lostButStarted int
		acknowledged         map[verb]int
	}
}

func (k *killer) launch() *process { return launchHub(k.T, k.dir, "--speed", "20000", "--rate", "0") }

func (k *killer) kill(p *process) {
	if closed(p.gone) {
		k.Fatalf("the hub ended by itself: %v\n%s", p.exit, p.stderr.from(0))
	}
	p.kill()
}

// killWhileOpening aims most kills at the few milliseconds of recovery. They
// begin when SQLite resets the index of its write-ahead log.
func (k *killer) killWhileOpening() {
	indexed := func() (at time.Time) {
		if info, err := os.Stat(filepath.Join(k.dir, datadir.Database+"-shm")); err == nil {
			at = info.ModTime()
		}
		return at
	}
	before, p := indexed(), k.launch()
	if k.chance.IntN(4) != 0 {
		p.await("the database to open", func() bool { return !indexed().Equal(before) || closed(p.listening) || closed(p.gone) })
	}
	p.dawdle(k.chance, 10*time.Millisecond)
	k.kill(p)
	if !closed(p.listening) {
		if k.tally.opening++; !indexed().Equal(before) {
			k.tally.recovering++
		}
	}
}

// diedCooking reports whether a restart found a run in the middle of a step.
func diedCooking(r *record) bool {
	return strings.Contains(r.Reason, "went down") && r.states[max(r.Seq-2, 0)] == execution.Running
}

func (k *killer) audit(p *process) []*record {
	fresh := k.archive.audit(p)
	for _, f := range k.followers {
		f.catchUp(p, &k.archive)
	}
	return fresh
}

// checkKept looks for all that was acknowledged, before a retry could put it back.
func (k *killer) checkKept(p *process, attempts []attempt) {
	for _, a := range attempts {
		switch {
		case a.reply.code/100 != 2:
			continue
		case a.verb == report:
			k.reported = append(k.reported, a.id)
		case !k.archive.has(a.id, a.reply.Seq, a.reply.State):
			k.Errorf("%s of %s was answered with seq %d, %s, which is in no ledger", a.verb, a.id, a.reply.Seq, a.reply.State)
		}
		k.tally.acknowledged[a.verb]++
	}
	kept := p.list("incidents")
	for _, id := range k.reported {
		if kept[id] == nil {
			k.Errorf("the incident %s was acknowledged, and is gone", id)
		}
	}
}

// repeat sends each change again under its key, whether or not its reply came.
// The audit that follows shows that no execution has changed for it.
func (k *killer) repeat(p *process, attempts []attempt) {
	for _, a := range attempts {
		lost := a.reply.code == 0
		if a.verb == read || !lost && a.reply.code != http.StatusAccepted {
			continue
		}
		got, err := p.try(a.request)
		must(k, err)
		if lost {
			k.tally.lost++
		}
		ok, r := got.code == http.StatusAccepted, k.archive.records[a.id]
		switch {
		case a.verb == report:
			k.reported = append(k.reported, a.id)
		case a.verb == start && r == nil: // it never arrived, so this is its one start
			if ok = ok && lost && got.State == execution.Accepted; ok {
				p.end(a.id)
			}
		case a.verb == resume && !lost:
			ok = ok && bytes.Equal(got.body, a.reply.body)
		case a.verb == resume && ok:
			ok = got.Seq == a.seq+1 && got.State == execution.Running && k.archive.has(a.id, got.Seq, got.State)
		case a.verb != stop && a.verb != start && lost && !ok: // it never arrived, and now it is too late
			ok = slices.Contains(answers[a.verb], got.code)
		default:
			if ok = ok && r != nil && bytes.Equal(got.body, r.status); lost && a.verb == start {
				k.tally.lostButStarted++
			}
		}
		if !ok {
			k.Errorf("%+v\nwas answered with %v\nand after the restart with %v", a.request, a.reply, got)
		}
	}
}
