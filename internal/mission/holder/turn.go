package holder

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// A turn is one look at a Mission. Steps read it as if their own events had
// already happened, and those are stored together or not at all.
type turn struct {
	*mission.Projection
	s       *Service
	r       *run
	ctx     context.Context
	brief   Brief
	tonight *living.Evening

	// stored is what the log held when staged began.
	stored *mission.Projection
	staged []ledger.Record
	// err is the first, after which nothing more is staged, stored or sent.
	err error
	// moved says that the log has grown, and blocked that later steps have to wait.
	moved, blocked, ended bool
	// inFlight is what calls that have yet to be answered may cost.
	inFlight decimal.Decimal
	rest     Waiting
	changed  <-chan struct{}
}

func (s *Service) newTurn(ctx context.Context, r *run) *turn {
	t := &turn{Projection: r.current(), s: s, r: r, ctx: ctx}
	if t.stored = t.Projection; t.Intent.Wish != nil {
		t.err = json.Unmarshal(t.Intent.Wish, &t.brief)
		t.brief.Portions = t.portions()
	}
	return t
}

// steps are in the order in which they are due.
func (t *turn) steps() []func() {
	always := []func(){t.pressQuestion, t.heedThresholds, t.book, t.compensate, t.pursueDisputes}
	switch t.State {
	case mission.Draft:
		return []func(){func() { t.move(mission.Open, mission.Payload{}) }}
	case mission.Open:
		return []func(){func() { t.move(mission.Enriching, mission.Payload{}) }}
	case mission.Enriching:
		return append(always, t.awaitAnswer, t.choose, t.confirmDish, t.estimate, t.recharge, t.shop, t.keepTime, t.getReady)
	case mission.Ready:
		return append(always, t.awaitAnswer, t.receive, t.keepTime, t.commit)
	case mission.Committed:
		return append(always, t.awaitAnswer, t.keepTime, t.begin)
	case mission.Executing, mission.Paused, mission.Degraded:
		// Nothing that waits for a provider comes before the kitchen, or runs while it has heat on.
		return []func(){t.liveOn, t.pressQuestion, t.heedThresholds, t.book, t.recover, t.start, t.settleIfCold, t.awaitNews}
	}
	return append(append([]func(){t.ensureStopped}, always...), t.awaitSettlement, t.collectReceipts, t.close)
}

// take runs steps until one does something or has to wait.
func (t *turn) take() {
	defer func() { // one Mission must not take down a kitchen that is cooking another
		if p := recover(); p != nil {
			t.err = fmt.Errorf("%v\n%s", p, debug.Stack())
		}
	}()
	if t.Closure != nil {
		t.shelveFile()
		return
	}
	for _, step := range t.steps() {
		if t.err == nil {
			step()
		}
		if t.flush(); t.moved || t.blocked || t.err != nil {
			break
		}
	}
	// A step that breaks a rule would break it at every turn.
	if v, broke := errors.AsType[*mission.Violation](t.err); broke && !t.stored.State.IsFinal() {
		t.Projection, t.staged, t.tonight, t.err = t.stored, nil, nil, nil
		t.fail("failed", say("The hub could not go on within the Mission's rules: %v", "لم يستطع المركز المتابعة ضمن قواعد المهمة: %v", v.Err))
		t.flush()
	}
}

// now never goes back, whatever the clock does.
func (t *turn) now() time.Time {
	now := t.s.Now().Truncate(time.Millisecond)
	if n := len(t.History); n > 0 && now.Before(t.History[n-1].Time) {
		return t.History[n-1].Time
	}
	return now
}

// stage adds an event if the rules allow it, and otherwise changes nothing.
func (t *turn) stage(e ledger.Entry) error {
	e.At = t.now()
	record, _, err := ledger.Sequencer{Signer: t.s.Signer, HashOnly: true}.Append(t.Head(), e)
	if err != nil {
		return err
	}
	next := t.Clone()
	if err := next.Apply(record); err != nil {
		return err
	}
	t.Projection, t.staged = next, append(t.staged, record)
	return nil
}

func (t *turn) must(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

// log stages an event of the holder's own.
func (t *turn) log(kind mission.EventType, p mission.Payload) {
	t.logAs("", kind, p)
}

func (t *turn) logAs(actor string, kind mission.EventType, p mission.Payload) {
	if t.err == nil {
		t.must(t.stage(mission.Entry(actor, kind, p)))
	}
}

func (t *turn) move(to mission.State, p mission.Payload) {
	if t.err == nil && t.must(t.stage(mission.Move("", t.State, to, p))) && to.IsFinal() {
		t.bequeath()
	}
}

func (t *turn) step(s mission.Step, p mission.Payload) {
	p.Step = &s
	t.log(s.Status.Event(), p)
}

// errOvertaken is the error of a turn whose log has grown under it, as when a person answers.
var errOvertaken = errors.New("the Mission has changed meanwhile")

// flush stores what is staged, and reports whether the turn may go on.
func (t *turn) flush() bool {
	t.r.writing.Lock()
	defer t.r.writing.Unlock()
	return t.flushLocked()
}

func (t *turn) flushLocked() bool {
	if t.r.current() != t.stored {
		t.must(errOvertaken)
	}
	// A write that is cut off may yet be on disk, so none is cut off.
	if t.must(t.ctx.Err()) && t.staged != nil && t.must(t.s.store(context.WithoutCancel(t.ctx), t.r.file, t.staged)) {
		t.r.latest.Store(t.Projection)
		t.stored, t.staged, t.moved = t.Projection, nil, true
	}
	return t.err == nil
}

// remind has another turn taken by a time.
func (t *turn) remind(reason string, at time.Time) {
	if t.rest.Until.IsZero() || at.Before(t.rest.Until) {
		t.rest = Waiting{reason, at}
	}
}

// wait ends the turn.
func (t *turn) wait(reason string, until time.Time) {
	t.remind(reason, until)
	t.rest.For, t.blocked = reason, true
}

// busy reports whether a step has done something, or cannot go on.
func (t *turn) busy() bool { return t.moved || t.staged != nil || t.blocked || t.err != nil }

// fail ends a Mission that cannot do what was asked.
func (t *turn) fail(result string, why document.LangMap) {
	if t.State == mission.Draft {
		t.move(mission.Open, mission.Payload{})
	}
	if !t.State.CanMoveTo(mission.Failed, mission.Holder) {
		t.move(mission.Enriching, mission.Payload{})
	}
	t.move(mission.Failed, mission.Payload{Outcome: &mission.Outcome{Result: result, Why: why}})
}

// note returns a line for the execution's log. Its ref lets a later turn ask whether it was written.
func note(kind, ref string, words document.LangMap) *mission.Note {
	return &mission.Note{Kind: kind, Ref: ref, Text: words["en"], Words: words}
}

var say = mission.Say

// freeID numbers things in a list that others add to as well.
func freeID(prefix string, have int, taken func(id string) bool) string {
	for n := have + 1; ; n++ {
		if id := fmt.Sprintf("%s-%d", prefix, n); !taken(id) {
			return id
		}
	}
}

func minutes(n float64) time.Duration {
	return time.Duration(n * float64(time.Minute)).Round(time.Second)
}

func timeOf(at document.Timestamp) time.Time {
	t, _ := at.Value() // the rules have checked its form
	return t
}
