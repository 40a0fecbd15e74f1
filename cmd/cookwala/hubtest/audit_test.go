package hubtest

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

// A record is an ended execution whose status, ledger and log agree.
type record struct {
	hub.Status
	status document.Raw
	// states has the ledger's state at each seq, and head its last hash.
	states []execution.State
	head   string
}

// An archive is what a data folder has been seen to hold. It can only grow.
type archive struct {
	keys    trust.Keyring
	records map[string]*record
	// events counts those that the records call for.
	events int
}

// audit checks that a hub is at rest and still lists all that it did, and that
// what is new is sound. It returns what is new.
func (a *archive) audit(p *process) (fresh []*record) {
	p.Helper()
	if h := p.health(); !h.OK || h.Busy || h.Heat != "off" {
		p.Fatalf("the hub is not at rest: %+v", h)
	}
	if a.records == nil { // later hubs are held to the first one's key
		var list struct {
			Keys trust.Keyring `json:"keys"`
		}
		p.get("/v1/keys", &list)
		a.keys, a.records = list.Keys, map[string]*record{}
	}
	statuses := p.list("executions")
	if len(statuses) < len(a.records) {
		p.Fatalf("there were %d executions, and now there are %d", len(a.records), len(statuses))
	}
	for id, status := range statuses {
		if old := a.records[id]; old == nil {
			r := a.verify(p, status)
			a.records[id], a.events, fresh = r, a.events+len(r.states), append(fresh, r)
		} else if !bytes.Equal(old.status, status) {
			p.Fatalf("%s had ended as %s, and is now %s", id, old.status, status)
		}
	}
	if len(statuses) != len(a.records) {
		p.Fatalf("%d executions are no longer listed", len(a.records)-len(statuses))
	}
	return fresh
}

// list returns all of the executions or incidents, by id.
func (p *process) list(what string) map[string]document.Raw {
	p.Helper()
	all := map[string]document.Raw{}
	for cursor := "0"; cursor != ""; {
		var page struct {
			Executions []document.Raw `json:"executions"`
			Incidents  []document.Raw `json:"incidents"`
			Next       string         `json:"next"`
		}
		p.get("/v1/"+what+"?limit=500&cursor="+cursor, &page)
		for _, item := range slices.Concat(page.Executions, page.Incidents) {
			var named struct {
				ID string `json:"id"`
			}
			if must(p, json.Unmarshal(item, &named)); all[named.ID] != nil {
				p.Fatalf("%s is among the %s twice", named.ID, what)
			}
			all[named.ID] = item
		}
		cursor = page.Next
	}
	return all
}

func (a *archive) verify(p *process, status document.Raw) *record {
	p.Helper()
	r := &record{status: status}
	if must(p, json.Unmarshal(status, &r.Status)); !r.State.Final() || r.Unsaved {
		p.Fatalf("left unfinished: %s", status)
	}
	var bundle ledger.Bundle
	path := "/v1/executions/" + r.ID
	p.get(path+"/ledger", &bundle)
	result := bundle.Verify(a.keys)
	if !result.OK || !result.Closed || result.Log != r.ID || result.Events != r.Seq+1 || result.Checkpointed != result.Events {
		p.Fatalf("the ledger of %s gives %+v", status, result)
	}
	r.head = result.Head

	for _, raw := range bundle.Events {
		var event struct {
			Payload struct {
				State execution.State `json:"state"`
			} `json:"payload"`
		}
		must(p, json.Unmarshal(raw, &event))
		r.states = append(r.states, event.Payload.State)
	}
	if !lawful(r.states) || r.states[r.Seq] != r.State {
		p.Fatalf("the ledger of %s goes through %v", status, r.states)
	}

	if r.State != execution.Refused {
		var log execution.Log
		served := p.get(path+"/log", &log)
		want := map[execution.State]execution.Outcome{
			execution.Completed: execution.OutcomeServed, execution.Stopped: execution.OutcomeAbortedSafe, execution.Failed: execution.OutcomeFailed,
		}
		if result.ExecutionLog != ledger.LogNamed || !bytes.Equal(served, bundle.Log) || log.Outcome != want[r.State] {
			p.Fatalf("the log of %s is %s in its ledger, and is served as %s", status, result.ExecutionLog, served)
		}
	}
	return r
}

// lawful reports whether states are those of one execution that began once.
func lawful(states []execution.State) bool {
	for i, to := range states[1:] {
		if !slices.Contains(successors[states[i]], to) {
			return false
		}
	}
	return states[0] == execution.Accepted || states[0] == execution.Refused
}

// reverify checks each ledger and log again, as audit reads only their statuses.
func (a *archive) reverify(p *process) {
	p.Helper()
	for id, old := range a.records {
		if now := a.verify(p, old.status); now.head != old.head {
			p.Fatalf("the ledger of %s has been rewritten", id)
		}
	}
}

// A follower reads one stream of events from one hub after another.
type follower struct {
	lastID string
	events []string
	// The first checked events have been held against an archive, and next is the
	// seq that each execution has to go on with.
	checked int
	next    map[string]int
}

func (f *follower) follow(ctx context.Context, p *process, enough func() bool) error {
	return p.follow(ctx, cmp.Or(f.lastID, "0"), func(id, event string) bool {
		f.lastID, f.events = id, append(f.events, event)
		return !enough()
	})
}

// catchUp resumes the stream, and checks that it has told of each event in the
// archive's ledgers once and in order, and of no other.
func (f *follower) catchUp(p *process, a *archive) {
	p.Helper()
	if f.next == nil {
		f.next = map[string]int{}
	}
	f.check(p, a)
	if enough := func() bool { return len(f.events) >= a.events }; !enough() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if err := f.follow(ctx, p, enough); err != nil {
			p.Fatalf("the stream has given %d of %d events: %v", len(f.events), a.events, err)
		}
	}
	f.check(p, a)
}

func (f *follower) check(p *process, a *archive) {
	p.Helper()
	for ; f.checked < len(f.events); f.checked++ {
		var e struct {
			Subject string `json:"subject"`
			Seq     int    `json:"cookwalaseq"`
			Data    struct {
				State execution.State `json:"state"` // an alert has none
			} `json:"data"`
		}
		text := f.events[f.checked]
		must(p, json.Unmarshal([]byte(text), &e))
		if e.Seq != f.next[e.Subject] {
			p.Fatalf("the stream should go on with seq %d, and has %s", f.next[e.Subject], text)
		}
		if !a.has(e.Subject, e.Seq, e.Data.State) {
			p.Fatalf("an event was seen and is in no ledger: %s", text)
		}
		f.next[e.Subject]++
	}
}

// has reports whether a ledger reaches a seq, and has the state there if one is given.
func (a *archive) has(id string, seq int, state execution.State) bool {
	r := a.records[id]
	return r != nil && seq < len(r.states) && (state == "" || r.states[seq] == state)
}

// soundFolder audits a whole data folder, and returns its records.
func soundFolder(p *process) map[string]*record {
	p.Helper()
	var a archive
	a.audit(p)
	new(follower).catchUp(p, &a)
	return a.records
}
