package mission

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

func wantReason(t *testing.T, b *ledger.Bundle, reason string, seq int) {
	t.Helper()
	if r := Verify(b, trusted); r.OK || string(r.Reason) != fmt.Sprintf("%s_at_%d", reason, seq) || r.Mission != nil {
		t.Errorf("got %s (%s), want %s at %d", r.Reason, r.Detail, reason, seq)
	}
}

func erased(b *ledger.Bundle) *ledger.Bundle { return &ledger.Bundle{Events: b.Events} }

func TestStrangerRebuildsTheSameMission(t *testing.T) {
	s := evening(t)
	r := Verify(must(ledger.Decode(must(document.Of("", s.bundle())))), trusted)
	if !r.OK || r.State != Closed || !slices.Equal(r.Signers, []string{grocer, planner, robot}) {
		t.Fatalf("%+v", r)
	}
	doc := must(document.Of("", r.Mission))
	equal(t, "hash", doc.Hash(), must(document.Of("", s.Document())).Hash())
	equal(t, "against the published schema", standardtest.Schema(t, "mission.schema.json")(doc.Bytes()), nil)
	valid := standardtest.Schema(t, "mission.schema.json#/$defs/MissionEvent")
	for _, record := range s.records {
		equal(t, "an event against the published schema", valid(record.Event), nil)
	}
}

func TestVerifyWithPayloadsErased(t *testing.T) {
	s := evening(t)
	if r := Verify(erased(s.bundle()), trusted); !r.OK || r.State != Closed || r.Mission != nil || r.Erased != len(s.records) || len(r.Signers) != 3 {
		t.Errorf("%+v", r)
	}
	wantReason(t, erased(s.bundle(s.sequence(s.signed(remark(hub))))), "rule_broken", len(s.records))

	s = begin(t)
	for _, e := range []ledger.Entry{
		Move(hub, Enriching, Closed, Payload{}), Entry(hub, EventState, Payload{}), Entry(hub, EventCreated, Payload{}), Entry(hub, EventClosed, Payload{}),
	} {
		wantReason(t, erased(s.bundle(s.sequence(s.signed(e)))), "rule_broken", 3)
	}
}

func TestErasingALaterPayloadExcusesNothing(t *testing.T) {
	s := begin(t).add(offer(grocer, "c-1", BindingOffer))
	sequencer := ledger.Sequencer{Signer: signers[hub], HashOnly: true}
	unruly, head, err := sequencer.Append(s.Head(), s.signed(step(grocer, "c-1", Accepted)))
	later, _, err := sequencer.Append(must(head, err), s.signed(remark(hub)))
	later.Payload = nil
	wantReason(t, s.bundle(unruly, must(later, err)), "rule_broken", 4)
}

func TestChangedLog(t *testing.T) {
	s := begin(t).add(offer(grocer, "c-1", Advisory)).add(remark(planner))
	edited := func(pointer string, value document.Raw) *ledger.Bundle {
		b := s.bundle()
		b.Events[3] = must(must(document.Parse("", b.Events[3])).Edit(map[string]document.Raw{pointer: value})).Bytes()
		return b
	}
	wantReason(t, edited("/at", RawOf(five.Add(time.Second))), "hash_mismatch", 3)
	wantReason(t, edited("/actor", RawOf(planner)), "hash_mismatch", 3)
	wantReason(t, edited("/signature", nil), "unsigned", 3)
	// The hash leaves proposedBy out, so the chain alone would pass these.
	for _, b := range []*ledger.Bundle{edited("/proposedBy", nil), edited("/proposedBy", RawOf(s.History[4].ProposedBy))} {
		wantReason(t, b, "forged_actor", 3)
		wantReason(t, erased(b), "forged_actor", 3)
	}
	wantReason(t, edited("/proposedBy/extra", RawOf(1)), "rule_broken", 3)

	b := s.bundle()
	b.Payloads["3"] = bytes.Replace(b.Payloads["3"], []byte("11.70"), []byte("1.70"), 1)
	wantReason(t, b, "payload_mismatch", 3)

	// A key that is believed is not thereby the sequencer's.
	record, _, err := ledger.Sequencer{Signer: signers[grocer]}.Append(s.Head(), s.signed(remark(hub)))
	r := Verify(s.bundle(must(record, err)), append(trust.Keyring{signers[grocer].Record()}, trusted...))
	equal(t, "another sequencer", r.Reason, trust.WrongActor+"_at_5")
	equal(t, "with no key", Verify(s.bundle(), nil).OK, false)
	equal(t, "with no event", Verify(&ledger.Bundle{}, trusted).OK, false)
}

func TestDishonestHolder(t *testing.T) {
	s := begin(t).add(offer(grocer, "c-1", BindingOffer)).add(step(hub, "c-1", Accepted))
	promise := changed(step(grocer, "c-1", Promised), func(p *Payload) { p.Token = s.tokens[grocer] })
	promise.At = five
	proposed := func(by, log string, change func(*ledger.Proposal)) ledger.Entry {
		p := must(ledger.Propose(signers[by], log, promise))
		change(p)
		return p.Entry(five)
	}
	for name, e := range map[string]ledger.Entry{
		"with no proposal":     promise,
		"signed by the holder": proposed(hub, s.ID, func(p *ledger.Proposal) { p.Actor = grocer }),
		"as a person":          proposed(grocer, s.ID, func(p *ledger.Proposal) { p.Actor = mother }),
		"of another type":      proposed(grocer, s.ID, func(p *ledger.Proposal) { p.Type = string(EventFulfilled) }),
		"with another key": proposed(grocer, s.ID, func(p *ledger.Proposal) {
			p.Payload = bytes.Replace(p.Payload, []byte("key-c-1"), []byte("key-c-2"), 1)
		}),
		"from another Mission": proposed(grocer, "m-2", func(p *ledger.Proposal) { p.Log = s.ID }),
	} {
		t.Run(name, func(t *testing.T) {
			b := s.bundle(s.sequence(e))
			wantReason(t, b, "forged_actor", 5)
			wantReason(t, erased(b), "forged_actor", 5)
		})
	}

	once := s.signed(remark(grocer))
	record := s.sequence(once)
	equal(t, "a proposal", s.Apply(record), nil)
	twice := s.bundle(record, s.sequence(once))
	wantReason(t, twice, "rule_broken", 6)
	wantReason(t, erased(twice), "rule_broken", 6)
}

func TestWidenedToken(t *testing.T) {
	s := begin(t).add(remark(grocer))
	first := s.tokens[grocer]
	narrow := scope()
	narrow.Hops = 0
	link := must(document.Parse("", must(first.Delegate(signers[grocer], courier, narrow, five))[1]))
	under := func(pointer string, value any) *ledger.Bundle {
		signed := must(signers[grocer].Sign(must(link.Edit(map[string]document.Raw{pointer: RawOf(value), "/signature": nil, "/hash": nil})), five))
		return s.bundle(s.sequence(s.signed(changed(remark(courier), func(p *Payload) { p.Token = grant.Token{first[0], signed.Canonical()} }))))
	}
	for pointer, value := range map[string]any{
		"/views": []string{"grocer", "planner"}, "/providers": []string{planner}, "/hops": 1, "/budget/amount": "0.31", "/expires": five.Add(61 * time.Minute),
	} {
		t.Run(strconv.Quote(pointer), func(t *testing.T) { wantReason(t, under(pointer, value), "widened_token", 4) })
	}
	equal(t, "narrowed", Verify(under("/budget/amount", "0.29"), trusted).Reason, trust.OK)
}
