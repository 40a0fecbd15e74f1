package logexport

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/recipe"
)

// Each "nadia" stands for something that a home chose.
const sampleLog = `{
"core": "0.2.0", "kind": "ExecutionLog", "id": "log-nadia-20261004T0120", "recipe": "cw:nadia.example:soup", "recipeHash": "",
"device": {"vendor": "Acme", "model": "Pot 2", "firmware": "1-nadia", "safetyLimits": "nadia@1"},
"startedAt": "2026-10-04T01:20:07.250+03:00", "endedAt": "2026-10-04T03:20:07.250+03:00", "outcome": "served", "energyKwh": 0.5,
"steps": [
 {"node": "n1", "op": "cw.op.cut", "verifiedBy": "human", "envelopeOk": true, "startedAt": "2026-10-04T01:20:08.368+03:00", "endedAt": "2026-10-04T01:25:07.250+03:00"},
 {"node": "n2", "op": "cw.op.simmer", "verifiedBy": "sensor", "envelopeOk": false, "startedAt": "2026-10-03T22:25:07.250Z", "endedAt": "2026-10-04T00:15:07.250Z",
  "deviation": {"kind": "extended_time", "detail": "nadia was out"}},
 {"node": "n2", "op": "cw.op.simmer", "verifiedBy": "time", "envelopeOk": true},
 {"node": "for-nadia", "op": "cw.op.deep_fry", "verifiedBy": "time", "envelopeOk": true}],
"safetyEvents": [
 {"at": "2026-10-04T01:30:07.250+03:00", "limit": "nadia.max", "action": "cut_heat"},
 {"at": "2026-10-04T01:31:07.250+03:00", "limit": "detector.stuck", "action": "cut_heat"},
 {"at": "2026-10-04T01:32:07.250+03:00", "limit": "core.egg_dishes", "action": "ask_human"}],
"humanInterventions": [{"kind": "confirm"}], "rating": {"comment": "nadia liked it"}, "x-reason": "nadia", "x-simulated": true,
"consent": {"dataset": "research_only", "grantedBy": "acct-nadia", "grantedAt": "2026-09-01T08:00:00Z", "withdrawable": true},
"privacy": {"personalData": "none"}}`

var (
	soup, _ = cookbook.Recipe("tomato-soup")
	oats, _ = cookbook.Recipe("steel-cut-oats")
	options = Options{
		Lang: "en", Now: time.Date(2026, 11, 1, 0, 0, 0, 0, time.UTC),
		Secret: func() ([]byte, error) { return []byte("a secret"), nil },
	}
	asOpen = []string{"/consent/dataset", `"open"`}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// edited takes pairs of a pointer and its JSON, which is empty to remove it.
func edited(doc *document.Document, pairs ...string) *document.Document {
	for i := 0; i < len(pairs); i += 2 {
		var value document.Raw
		if pairs[i+1] != "" {
			value = document.Raw(pairs[i+1])
		}
		doc = must(doc.Edit(map[string]document.Raw{pairs[i]: value}))
	}
	return doc
}

func logOf(r *document.Document, edits ...string) *document.Document {
	return edited(edited(must(document.Parse("log.json", []byte(sampleLog))), "/recipeHash", `"`+r.Hash()+`"`), edits...)
}

func prepared(r *document.Document, edits ...string) *Run {
	return must(Prepare(r, logOf(r, edits...), options))
}

func spansOf(run *Run) ptrace.SpanSlice {
	return collected(run).ScopeSpans().At(0).Spans()
}

func collected(run *Run) ptrace.ResourceSpans {
	return must((&ptrace.JSONUnmarshaler{DisallowUnknownFields: true}).UnmarshalTraces(must(run.Trace()))).ResourceSpans().At(0)
}

func episodeAt(path string) (e episode) {
	if err := json.Unmarshal(must(os.ReadFile(path)), &e); err != nil {
		panic(err)
	}
	return e
}

func tasksIn(dir string) map[int]string {
	tasks := map[int]string{}
	for words, index := range must(readTasks(filepath.Join(dir, "meta", "tasks.jsonl"))).byWords {
		tasks[index] = words
	}
	return tasks
}

func wordsOf(r *document.Document, node string) string {
	return must(recipe.Decode(r)).Text["en"].Steps[node]
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestTheCollectorReadsTheTrace(t *testing.T) {
	const id = "log-nadia-20261004T0120"
	digest := func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
	all := collected(prepared(soup))
	equal(t, "resource", all.Resource().Attributes().AsRaw(), map[string]any{"service.name": "cookwala-executor", "cookwala.core": "0.2.0"})
	scope, spans := all.ScopeSpans().At(0).Scope(), all.ScopeSpans().At(0).Spans()
	equal(t, "scope", scope.Name()+" "+scope.Version(), "cookwala 0.2.0")

	var got []string
	ids := map[string]bool{}
	for i, s := range spans.All() {
		got = append(got, fmt.Sprint(s.Name(), " ", s.Kind(), " ", s.Status().Code(), " ", s.StartTimestamp().AsTime().Format("02T15:04:05.000 "), s.EndTimestamp().AsTime().Sub(s.StartTimestamp().AsTime())))
		ids[s.SpanID().String()] = true
		equal(t, "trace", s.TraceID().String(), digest(id)[:32])
		if i > 0 {
			equal(t, "parent", s.ParentSpanID().String(), digest(id + ":root")[:16])
		}
	}
	equal(t, "spans", got, []string{
		"cook " + must(recipe.Decode(soup)).Dish.Names["en"] + " Internal Ok 03T22:20:07.250 2h0m0s",
		"cw.op.cut Internal Ok 03T22:20:08.368 4m58.882s",
		"cw.op.simmer Internal Error 03T22:25:07.250 1h50m0s",
		"cw.op.simmer Internal Ok 04T00:15:07.250 0s",
		"cw.op.deep_fry Internal Ok 04T00:15:07.250 0s",
	})
	equal(t, "distinct ids", len(ids), 5)
	equal(t, "a step's id", spans.At(2).SpanID().String(), digest(id + "n2")[:16])
	equal(t, "root", spans.At(0).Attributes().AsRaw(), map[string]any{
		"cookwala.recipe": "cw:nadia.example:soup", "cookwala.recipe_hash": soup.Hash(), "cookwala.outcome": "served", "cookwala.device.model": "Pot 2",
		"cookwala.energy_kwh": 0.5, "cookwala.human_interventions": 1.0, "cookwala.safety_events": 3.0, "cookwala.simulated": true,
	})
	equal(t, "step", spans.At(2).Attributes().AsRaw(), map[string]any{
		"cookwala.node": "n2", "cookwala.verified_by": "sensor", "cookwala.envelope_ok": false, "cookwala.deviation": "extended_time",
	})
	equal(t, "no times", spans.At(3).Attributes().AsRaw()["cookwala.duration_unknown"], true)
	fired := spans.At(0).Events().At(0)
	equal(t, "event", fmt.Sprint(fired.Name(), fired.Attributes().AsRaw()), "cookwala.safety.limit_firedmap[action:cut_heat limit:nadia.max]")
}

func TestWhatIsUnknownIsNotAValue(t *testing.T) {
	run := prepared(soup, "/endedAt", "", "/energyKwh", "", "/outcome", `"failed"`, "/x-envelopes", `"not_measured"`)
	root := spansOf(run).At(0)
	attributes := root.Attributes().AsRaw()
	equal(t, "root", []any{attributes["cookwala.energy_kwh"], attributes["cookwala.duration_unknown"], attributes["cookwala.envelopes"]}, []any{nil, true, "not_measured"})
	equal(t, "status", root.Status().Code(), ptrace.StatusCodeError)
	equal(t, "end", root.EndTimestamp(), spansOf(run).At(2).EndTimestamp())
	e := episodeAt(must(run.AddTo(t.Context(), t.TempDir())).Path)
	equal(t, "episode", []any{e.Envelopes, e.Simulated, e.Segments[2].StartS}, []any{"not_measured", true, (*float64)(nil)})
}

func TestOpenDataKeepsDurationsAndNothingOfTheHome(t *testing.T) {
	exact, open := prepared(soup), prepared(soup, asOpen...)
	path := must(open.AddTo(t.Context(), t.TempDir())).Path
	all := filepath.Base(path) + string(must(os.ReadFile(path))) + string(must(open.Trace()))
	for _, secret := range []string{"nadia", "2026-", "granted", spansOf(exact).At(0).TraceID().String(), spansOf(exact).At(1).SpanID().String()} {
		if strings.Contains(all, secret) {
			t.Errorf("%q is in %s", secret, all)
		}
	}
	e := episodeAt(path)
	equal(t, "episode", []any{e.Privacy.TimePrecision, *e.Segments[0].StartS, *e.Segments[1].EndS}, []any{"day", 1.118, 6900.0})

	was, is := spansOf(exact), spansOf(open)
	equal(t, "start", is.At(0).StartTimestamp().AsTime(), time.Date(2026, 10, 3, 0, 0, 0, 0, time.UTC))
	shift := was.At(0).StartTimestamp() - is.At(0).StartTimestamp()
	for i, s := range is.All() {
		equal(t, "a span's start", s.StartTimestamp()+shift, was.At(i).StartTimestamp())
		equal(t, "a span's end", s.EndTimestamp()+shift, was.At(i).EndTimestamp())
	}
	for i, limit := range []string{"other", "detector.stuck", "core.egg_dishes"} {
		event := is.At(0).Events().At(i)
		equal(t, "an event's time", event.Timestamp()+shift, was.At(0).Events().At(i).Timestamp())
		equal(t, "limit", event.Attributes().AsRaw()["limit"], limit)
	}

	equal(t, "the id again", prepared(soup, asOpen...).ID, open.ID)
	elsewhere := options
	elsewhere.Secret = func() ([]byte, error) { return Secret(t.Context(), t.TempDir()) }
	if must(Prepare(soup, logOf(soup, asOpen...), elsewhere)).ID == open.ID || prepared(soup, append(asOpen, "/id", `"log-2"`)...).ID == open.ID {
		t.Error("the id does not depend on both the key and the log")
	}
}

func TestOpenDataLeavesOutPersonalText(t *testing.T) {
	own := edited(soup, "/hash", "", "/text/en/steps/n1", `"Ask nadia@home.example for the knife."`)
	run, dir := prepared(own, asOpen...), t.TempDir()
	must(run.AddTo(t.Context(), dir))
	node := must(recipe.Decode(soup)).Process.Nodes[0]
	equal(t, "task", tasksIn(dir)[0], opWords(node.Op)+" "+strings.Join(node.Inputs, ", "))
	equal(t, "warnings", len(run.Warnings), 1)

	for _, name := range cookbook.RecipeNames() {
		doc, _ := cookbook.Recipe(name)
		for _, lang := range []string{"en", "ar"} {
			r, run := must(recipe.Decode(doc)), new(Run)
			run.word(r, lang)
			run.anonymize(r, nil)
			equal(t, name, run.Warnings, []string(nil))
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		pointer, value, want string
		fineAtHome           bool
	}{
		{"/consent/dataset", `"none"`, "nobody has agreed", true},
		{"/consent/grantedAt", `"2027-01-01T00:00:00Z"`, "has not begun", true},
		{"/consent", "", "consent", false},
		{"/consent/dataset", `"Open"`, "/consent/dataset", false},
		{"/consent/withdrawable", "false", "withdrawable", false},
		{"/consent/withdrawnAt", `"2026-10-05T00:00:00Z"`, "withdrawnAt", false},
		{"/consent/expiresAt", `"2026-10-05T00:00:00Z"`, "expiresAt", false},
		{"/consent/purposes", `["safety"]`, "purposes", false},
		{"/consent/x-withdrawn", "true", "x-withdrawn", false},
		{"/privacy/personalData", `"some"`, "personalData", false},
		{"/id", `"../../log"`, "/id", false},
		{"/id", `"log/../../../x"`, "/id", false},
		{"/id", `"log\\..\\x"`, "/id", false},
		{"/recipeHash", `"` + oats.Hash() + `"`, "did not cook", false},
		{"/endedAt", `"2026-10-01T00:00:00Z"`, "endedAt", false},
		{"/startedAt", `"1970-01-01T00:00:05Z"`, "device's clock", false},
		{"/safetyEvents/0/at", `"9999-01-01T00:00:00Z"`, "device's clock", false},
	} {
		t.Run(c.pointer+c.value, func(t *testing.T) {
			o, log := options, logOf(soup, c.pointer, c.value)
			_, err := Prepare(soup, log, o)
			refused(t, err, c.want)
			o.Local = true
			_, err = Prepare(soup, log, o)
			equal(t, "exported at home", err == nil, c.fineAtHome)
		})
	}
}

func TestExportsSideBySideLoseNothing(t *testing.T) {
	dir := t.TempDir()
	const theirs = `{"task": "Open the drawer.", "task_index": 7, "robot": true}`
	list := filepath.Join(dir, "meta", "tasks.jsonl")
	must(0, os.Mkdir(filepath.Dir(list), 0o755))
	must(0, os.WriteFile(list, []byte(theirs), 0o644))

	recipes := []*document.Document{soup, oats, soup, oats}
	added := make([]*Added, len(recipes))
	var exports sync.WaitGroup
	for i, r := range recipes {
		run := prepared(r, "/id", fmt.Sprintf(`"log-%d"`, i))
		exports.Go(func() { added[i] = must(run.AddTo(t.Context(), dir)) })
	}
	exports.Wait()

	tasks, before := tasksIn(dir), string(must(os.ReadFile(list)))
	equal(t, "their line", strings.HasPrefix(before, theirs+"\n{\"task_index\":8,"), true)
	equal(t, "distinct tasks", len(tasks), strings.Count(before, "\n"))
	for i, r := range recipes {
		var got []string
		for _, s := range episodeAt(added[i].Path).Segments {
			got = append(got, tasks[s.TaskIndex])
		}
		equal(t, added[i].Path, got, []string{wordsOf(r, "n1"), wordsOf(r, "n2"), wordsOf(r, "n2"), "deep fry"})
	}

	equal(t, "a repeat", must(prepared(soup, "/id", `"log-0"`).AddTo(t.Context(), dir)).Already, true)
	_, err := prepared(oats, "/id", `"log-0"`).AddTo(t.Context(), dir)
	refused(t, err, "has the same id")
	equal(t, "mixed", []bool{added[3].Mixed, must(prepared(soup, asOpen...).AddTo(t.Context(), dir)).Mixed}, []bool{false, true})
	equal(t, "tasks", string(must(os.ReadFile(list))), before)

	for damaged, want := range map[string]string{
		theirs:                 "does not have this task",
		theirs + "\n" + theirs: "tasks.jsonl:2:1: an earlier line",
		`{"task": "Stir."}`:    "tasks.jsonl:1:1: expected",
	} {
		must(0, os.WriteFile(list, []byte(damaged), 0o644))
		_, err := prepared(soup).AddTo(t.Context(), dir)
		refused(t, err, want)
	}
}

func TestConsentReplacesTheSignature(t *testing.T) {
	signed := logOf(soup, "/signature", `{"alg": "EdDSA", "kid": "did:web:hub.example#1", "signedAt": "2026-10-04T01:00:00Z", "sig": "`+strings.Repeat("A", 86)+`"}`)
	equal(t, "no change", must(SetConsent(signed, ResearchOnly, options.Now)).Bytes(), signed.Bytes())
	withdrawn := must(SetConsent(signed, None, options.Now))
	equal(t, "withdrawn", withdrawn.Canonical(), logOf(soup, "/consent", `{"dataset": "none"}`).Canonical())
	if err := standardtest.Schema(t, "core.schema.json#/$defs/ExecutionLog")(must(SetConsent(withdrawn, Open, options.Now)).Bytes()); err != nil {
		t.Error(err)
	}
}

func TestOpenDataDropsWhatAHomeHasWorded(t *testing.T) {
	for _, edit := range [][]string{
		{"/device/model", `"a kitchen at 12 Elm Street"`, "Elm"},
		{"/steps/3/op", `"x-home.insulin"`, "insulin"},
		{"/safetyEvents/1/limit", `"detector.asthma"`, "asthma"},
		{"/safetyEvents/1/limit", `"detector.intruder"`, "intruder"},
		{"/safetyEvents/1/limit", `"presence.unattended"`, "unattended"},
	} {
		exact, open := prepared(soup, edit[:2]...), prepared(soup, append(edit[:2:2], asOpen...)...)
		if !strings.Contains(string(must(exact.Trace())), edit[2]) || strings.Contains(string(must(open.Trace())), edit[2]) {
			t.Errorf("%s is in the open trace, or was never there", edit[2])
		}
	}
}
