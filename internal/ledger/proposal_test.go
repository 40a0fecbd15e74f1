package ledger

import (
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func TestProposalCoversAllThatItDecides(t *testing.T) {
	proposal := must(Propose(rival, "run-1", Entry{At: noon, Type: "state_changed", Transition: &Transition{"a", "b"}, Payload: object{"step": 1}}))
	for name, change := range map[string]func(*Proposal){
		"":           func(*Proposal) {},
		"log":        func(p *Proposal) { p.Log = "run-2" },
		"actor":      func(p *Proposal) { p.Actor = "notary" },
		"type":       func(p *Proposal) { p.Type = "custom" },
		"transition": func(p *Proposal) { p.Transition = &Transition{"a", "c"} },
		"payload":    func(p *Proposal) { p.Payload = document.Raw(`{"step":2}`) },
		"salt":       func(p *Proposal) { p.Salt += "a" },
		"signature":  func(p *Proposal) { p.Signature = nil },
	} {
		for _, hashOnly := range []bool{false, true} {
			p := *proposal
			change(&p)
			record, _, err := Sequencer{hub, hashOnly}.Append(Head{Log: p.Log}, p.Entry(noon))
			e, _, err := Record{Event: must(record, err).Event}.Open() // with its payload erased
			if got := must(e, err).VerifyProposer(keys); (got == trust.OK) != (name == "") {
				t.Errorf("with another %q: %s", name, got)
			}
		}
	}
}

func TestProposalNeedsASaltAndAnObject(t *testing.T) {
	for _, p := range []Proposal{{Payload: document.Raw("{}")}, {Salt: "a"}, {Salt: "a", Payload: document.Raw("null")}} {
		if _, err := p.Event(); err == nil {
			t.Errorf("%+v has an event", p)
		}
	}
}
