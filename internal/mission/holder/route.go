package holder

import (
	"context"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// swarmSize is how many of a role's best-reputed providers a swarm recruits.
const swarmSize = 3

// breather is how long a provider that did not answer is left alone.
const breather = 5 * time.Minute

// provider returns one that the home still has, or nil.
func (t *turn) provider(id string) *Provider {
	all, err := vault.Decode[Provider](t.s.Vault, kindProvider)
	if i := slices.IndexFunc(all, func(p Provider) bool { return p.ID() == id }); t.must(err) && i >= 0 {
		return &all[i]
	}
	return nil
}

// candidates returns those that have not failed at an errand, in the order to
// try them. retry is when the first that only did not answer can be asked again.
func (t *turn) candidates(e errand) (fit []*Provider, retry time.Time) {
	for _, c := range t.Slot(e.role).Candidates {
		p, last := t.provider(c.Provider), t.lastMiss(c.Provider, e.task, e.about)
		switch {
		case p == nil, t.Noted(barred + c.Provider), last != nil && !last.Failure.Retryable:
		case last == nil || !t.now().Before(last.At.Add(breather)):
			fit = append(fit, p)
		case retry.IsZero() || last.At.Add(breather).Before(retry):
			retry = last.At.Add(breather)
		}
	}
	return fit, retry
}

func (t *turn) lastMiss(provider string, task wire.Task, about string) *mission.Miss {
	for i, m := range slices.Backward(t.Misses) {
		if m.Provider == provider && m.Role != roleCarrier && m.Task == string(task) && m.About == about {
			return &t.Misses[i]
		}
	}
	return nil
}

// asked returns how often a task has been put to anyone, and when last. A miss
// counts too, since a provider whose advert cannot be read is shown no view.
func (t *turn) asked(task wire.Task, about string) (times int, last time.Time) {
	for _, v := range t.Views {
		if v.Task == string(task) && v.About == about {
			times, last = times+1, v.At
		}
	}
	misses := 0
	for _, m := range t.Misses {
		if m.Task == string(task) && m.About == about {
			if misses++; m.At.After(last) {
				last = m.At
			}
		}
	}
	return max(times, misses), last
}

// recruit asks some of a role's candidates, as the topology has it, and returns
// those whose answers will do. If none does, the next turn tries the rest.
func (t *turn) recruit(e errand, fit []*Provider) (served []*Provider) {
	switch via := t.carriers(e, fit...); {
	case t.Routing.Topology == mission.Swarm:
		return t.callAll(e, fit[:min(swarmSize, len(fit))], false)
	case t.Slot(e.role).Hedge:
		served = t.callAll(e, fit[:min(wire.MostLetters, len(fit))], true)
	case t.Routing.Topology == mission.Orchestrated && via != nil:
		served = t.call(t.prepare(e, via, fit[:min(wire.MostLetters, len(fit))]...))
	default:
		served = t.call(t.prepare(e, t.carriers(e, fit[0]), fit[0]))
	}
	if first := t.Slot(e.role).Candidates[0].Provider; served != nil && served[0].ID() != first && t.lastMiss(first, e.task, e.about) != nil {
		t.record(mission.Decision{Class: mission.ChangeProvider, Basis: mission.FallbackRule, About: []string{e.about, e.role}, Choice: served[0].ID()},
			say("%s did not serve (%s), and %s is next in line.", "لم يلبِّ %s الطلب (%s)، والتالي هو %s.",
				t.NameOf(first), t.lastMiss(first, e.task, e.about).Failure.Code, served[0].Name), mission.Payload{})
	}
	return served
}

// ask puts an errand to one provider.
// Work that is under way is followed up directly, whatever the topology.
func (t *turn) ask(e errand, provider string) {
	p := t.provider(provider)
	if p == nil {
		t.miss(e, provider, mission.Failuref("unavailable", "the home no longer has this provider"))
		return
	}
	t.call(t.prepare(e, nil, p))
}

func (t *turn) call(d *dispatch) []*Provider {
	if d == nil || !t.flush() {
		return nil
	}
	if served := t.hear(d, d.send(t.ctx, t.s.Client)); served != nil {
		return []*Provider{served}
	}
	return nil
}

// callAll asks several at once. With first, the first answer that will do ends
// the other calls. Otherwise all are heard, in the order in which they were given.
func (t *turn) callAll(e errand, to []*Provider, first bool) (served []*Provider) {
	var calls []*dispatch
	for _, p := range to {
		via := t.carriers(e, p)
		if d := t.prepare(e, via, p); d != nil {
			calls = append(calls, d)
			for _, paid := range append(via, p) {
				t.inFlight = t.inFlight.Add(t.fee(paid, e.task))
			}
		}
	}
	if t.inFlight = decimal.Zero; !t.flush() {
		return nil
	}
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	replies, arrived := make([]wire.Reply, len(calls)), make(chan int)
	for i, d := range calls {
		go func() {
			replies[i] = d.send(ctx, t.s.Client)
			arrived <- i
		}()
	}
	heed := func(i int) {
		if p := t.hear(calls[i], replies[i]); p != nil {
			served = append(served, p)
		}
	}
	for range calls {
		if i := <-arrived; first && served != nil {
			t.revoke(calls[i])
		} else if first {
			if heed(i); served != nil {
				cancel()
			}
		}
	}
	for i := 0; i < len(calls) && !first; i++ {
		heed(i)
	}
	return served
}

// carriers returns those who will take a call to some providers: the
// orchestrator, or in a chain those who have served before. One that has failed
// as a carrier, or does not know the next, is passed over, so none is ever needed.
func (t *turn) carriers(e errand, to ...*Provider) (via []*Provider) {
	var wanted []string
	switch {
	case !e.task.Billable():
	case t.Routing.Topology == mission.Orchestrated:
		wanted = []string{t.Routing.Orchestrator}
	case t.Routing.Topology == mission.Chain && t.Plan != nil:
		for _, id := range []string{t.Plan.From, e.about} { // a courier is asked about a grocer's offer
			if c := t.Contribution(id); c != nil && c.By != t.Header.Holder {
				wanted = append(wanted, c.By)
			}
		}
	}
	for _, id := range slices.Backward(wanted) {
		p := t.provider(id)
		if p == nil || t.Noted(barred+id) || slices.ContainsFunc(t.Misses, func(m mission.Miss) bool { return m.Provider == id && m.Role == roleCarrier }) {
			continue
		}
		advert, failure := t.agree(p, p.Role, true)
		if failure == nil {
			failure = t.affords(p, e.task, decimal.Zero)
		}
		if failure != nil {
			t.miss(errand{role: roleCarrier, task: e.task, about: e.about}, id, failure)
		} else if !slices.ContainsFunc(to, func(next *Provider) bool { return !slices.Contains(advert.ForwardsTo, next.ID()) }) {
			via, to = append([]*Provider{p}, via...), []*Provider{p}
		}
	}
	return via
}
