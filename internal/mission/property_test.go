package mission

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// busy is a Mission in which each of [proposals] and [housework] can come next.
func busy(t *testing.T) *story {
	t.Helper()
	s := begin(t, func(m *Mission) {
		m.DecisionRights = append(m.DecisionRights, Right{Class: SubstituteIngredient, Decider: ByProvider, Who: []string{grocer}, Limits: RawOf(Impact{ExtraCost: usd("1"), Delay: "PT5M"})})
		m.ReconcileRules = []ReconcileRule{{Topic: "estimate.*", Reconciler: grocer, Strategy: "median"}}
		m.Budgets[0].Thresholds = []Threshold{{At: 0.1, Action: "log"}, {At: 0.2, Action: "notify"}}
		m.Extensions = document.Extensions{"x-maker": RawOf(1)}
	})
	s.add(terms(grocer, "0.10")).add(call(grocer, "quote", "k1")).order("c-1").add(offer(grocer, "c-2", BindingOffer)).add(step(hub, "c-2", Accepted))
	s.add(estimate(planner, "as-1")).add(facet(hub)).add(remark(hub)).add(asking(s.Ask(question("q-1", Delay), "no", five)))
	s.do(hub, EventCustom, Payload{Degradation: &Degradation{ID: "g-1", Area: "glare", Severity: "minor"}})
	return s.do(hub, EventCustom, Payload{Dispute: &Dispute{ID: "u-1", Provider: grocer, Reason: "late", Claim: *usd("1")}})
}

// proposals has each thing that a provider can write.
func proposals() []ledger.Entry {
	failure := Failure{Code: "out_of_stock", RetryAfter: "PT1M", Partial: RawOf(1), Needs: []string{"a"}}
	return []ledger.Entry{
		changed(offer(grocer, "c-3", Advisory), func(p *Payload) { p.Contribution.SLA, p.Contribution.Failure = &SLA{Penalty: "none"}, &failure }),
		changed(step(grocer, "c-1", Unfulfilled), func(p *Payload) { p.Step.Failure, p.Step.Body = &failure, RawOf(1) }),
		step(grocer, "c-2", Promised), estimate(grocer, "as-2"), charge(grocer, "k1", "0.10"), remark(grocer),
		decision(grocer, Decision{ID: "d-2", Class: SubstituteIngredient, Basis: OwnRight, Impact: &Impact{ExtraCost: usd("0.50"), Delay: "PT1M"}, Votes: []Vote{{By: "a"}}}),
		Entry(grocer, EventFailed, Payload{Miss: &Miss{Provider: grocer, Failure: failure}}),
		Entry(grocer, EventReconciled, Payload{Reconciliation: &Reconciliation{
			ID: "rc-1", Topic: "estimate.cost", Assessments: []string{"as-1"}, Reconciler: grocer, At: document.TimestampOf(five), Weights: map[string]float64{"a": 1}, Result: Fused{Value: RawOf(1)},
		}}),
		Entry(grocer, EventCustom, Payload{Ruling: &Ruling{Dispute: "u-1", Refund: usd("0.50")}}),
		Entry(grocer, EventCustom, Payload{Receipt: &Participant{Who: grocer, Final: "released", Rating: 5}}),
		Entry(grocer, EventCustom, Payload{Adaptation: &Adaptation{ID: "a-1", For: []string{"g-1"}, Strategy: "defer", By: grocer, Status: "proposed", Deviation: &Deviation{ExtraCost: usd("1")}}}),
		Entry(grocer, EventCustom, Payload{Sections: map[string]document.Raw{"x-loyalty": RawOf(1)}}),
	}
}

// housework has the rest of what changes a document.
func housework(s *story) []ledger.Entry {
	higher := *s.Question("q-1")
	higher.Level++
	return []ledger.Entry{
		facet(hub), terms(planner, "0.10"), call(planner, "plan", "k2"), verdict("r-halal", Violated, ""), asking(higher),
		meters(reading("cost", Spend, usd("2"))), meters(reading("cost", Commit, usd("9"))), Move(hub, Enriching, Failed, Payload{}),
		decision(mother, Decision{Class: Delay, Basis: Human, Question: "q-1"}),
		Entry(hub, EventCustom, Payload{Revoke: []string{"t-1"}, Progress: new(0.5), Unplan: true, Outcome: &Outcome{Result: "partial"}}),
		Entry(hub, EventCustom, Payload{Requirements: []Requirement{{ID: "r-2", Criticality: Optional}}, Degradation: &Degradation{ID: "g-2", Area: "glare", Severity: "minor"}}),
		Entry(mother, EventCustom, Payload{Amendment: &Amendment{
			Intent: Intent{Summary: words}, Deadline: document.TimestampOf(five), Budgets: []Rebudget{{ID: "cost", Limit: RawOf(usd("25"))}},
			Requirements: []Requirement{{ID: "r-2", Criticality: Required}},
		}}),
	}
}

func snapshot(p *Projection) string {
	text := fmt.Sprint(string(RawOf(p.Document())), p.index, p.tallies, p.charged, p.proposers, string(RawOf(p.receipts)))
	for _, e := range p.History {
		text += e.Hash
	}
	return text
}

func TestCloneIsolates(t *testing.T) {
	random, start := rand.New(rand.NewPCG(10, 1)), busy(t)
	entries, untouched := slices.Concat(proposals(), housework(start)), snapshot(start.Projection)
	for i, e := range entries {
		if start.fork().add(e); snapshot(start.Projection) != untouched {
			t.Fatalf("a %s event for a clone has changed the original", e.Type)
		}
		entries[i] = start.signed(e)
	}
	// goOn stops at the first refusal, by when half an event may have been applied.
	goOn := func(s *story, first int, later time.Duration) {
		for _, i := range append([]int{first}, random.Perm(len(entries))[:5]...) {
			e := entries[i]
			if p, own := e.Payload.(Payload); own && p.Facet != nil { // which takes no time from its event, and has to differ somehow
				e = changed(facet(hub), func(p *Payload) { p.Facet.Value = RawOf(later.String()) })
			}
			if e.At = five.Add(later); s.Apply(s.sequence(e)) != nil {
				return
			}
		}
	}
	for first := range entries {
		original := start.fork()
		leaveRoom(reflect.ValueOf(original.Projection).Elem())
		family := []*story{original, original.fork(), original.fork()}
		for i, actor := range family {
			before := []string{snapshot(family[0].Projection), snapshot(family[1].Projection), snapshot(family[2].Projection)}
			goOn(actor, first, time.Duration(i)*time.Second)
			for j, other := range family {
				if i != j && snapshot(other.Projection) != before[j] {
					t.Fatalf("events for projection %d have changed projection %d, where 0 is the original", i, j)
				}
			}
		}
	}
}

// leaveRoom gives every list spare capacity, which is where two projections would meet.
func leaveRoom(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil() && v.CanSet():
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		v.Set(own)
		leaveRoom(own.Elem())
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			leaveRoom(field)
		}
	case v.Kind() == reflect.Slice && v.CanSet() && v.Type().Elem().Kind() != reflect.Uint8:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()+8), v))
		for i := 0; i < v.Len() && v.Type().Elem().Kind() == reflect.Struct; i++ {
			leaveRoom(v.Index(i))
		}
	}
}

var (
	oddValues = []string{
		`null`, `true`, `0`, `-1`, `1e308`, `1e-320`, `2.5`, `""`, `"1e999999999"`, `"-0"`, `"0.0000000000000000000001"`, `"P99999999999999999999D"`,
		`"0000-01-01T00:00:00+23:59"`, `"2026-12-31T23:59:60Z"`, `[]`, `[null]`, `[[]]`, `{}`, `{"en":null}`, `{"x-a":null}`, `[{"ref":7}]`,
		`{"amount":"1e999999999","currency":"USD"}`, `{"extraCost":{"amount":"9e-999999999","currency":"USD","other":1}}`,
	}
	oddNames = []string{"x-new", "x-steps", "x-about", "x-impact", "x-why", "x-words", "x-question", "x-subject", "x-terms", "signature", "hash", "at", "patch", "body", "other"}
)

// places returns the pointer of every value in a tree, and apart from those of every object.
func places(tree any, pointer string) (all, objects []string) {
	children := map[string]any{}
	switch tree := tree.(type) {
	case map[string]any:
		children, objects = tree, []string{pointer}
	case []any:
		for i, v := range tree {
			children[strconv.Itoa(i)] = v
		}
	}
	for _, token := range slices.Sorted(maps.Keys(children)) {
		below, objectsBelow := places(children[token], pointer+"/"+token)
		all, objects = append(append(all, pointer+"/"+token), below...), append(objects, objectsBelow...)
	}
	return all, objects
}

// The full search takes about 20 seconds: go test ./internal/mission -run Whatever -proposals 25000
var tries = flag.Int("proposals", 700, "changed proposals in TestWhateverIsProposedTheDocumentIsValid")

func TestWhateverIsProposedTheDocumentIsValid(t *testing.T) {
	valid := standardtest.Schema(t, "mission.schema.json")
	random, start, entries, taken := rand.New(rand.NewPCG(10, 2)), busy(t), proposals(), 0
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	for i := range *tries {
		e := entries[i%len(entries)]
		payload := must(document.Of("", e.Payload))
		all, objects := places(payload.Value(), "")
		pointer, value := pick(all), pick(oddValues)
		if random.IntN(2) == 0 {
			pointer = pick(objects) + "/" + pick(oddNames)
		}
		e.Payload = document.Raw(must(payload.Edit(map[string]document.Raw{pointer: document.Raw(value), "/token": RawOf(start.tokens[grocer])})).Bytes())
		if s := start.fork(); s.try(e) == nil {
			taken++
			s.Participants()
			doc, err := document.Of("", s.Document())
			if err == nil {
				err = valid(doc.Bytes())
			}
			if err != nil {
				t.Errorf("a %s event with %s at %s: %v", e.Type, value, pointer, err)
			}
		}
	}
	if taken < *tries/10 || taken > *tries*9/10 {
		t.Errorf("%d of %d were taken, which tests one verdict too little", taken, *tries)
	}
}
