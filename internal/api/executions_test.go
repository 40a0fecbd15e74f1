package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

// verified returns an execution's ledger, which has to verify against the key that the hub publishes.
func (k *kitchen) verified(id string) (*ledger.Bundle, ledger.Result) {
	k.Helper()
	keys := into[struct {
		Keys trust.Keyring `json:"keys"`
	}](k.do("GET /v1/keys", nil)).Keys
	bundle := into[ledger.Bundle](k.do("GET /v1/executions/"+id+"/ledger", nil).is(200))
	result := bundle.VerifySequencer(keys)
	if status := into[hub.Status](k.status(id)); !result.OK || result.Events != status.Seq+1 || result.Closed != status.State.Final() {
		k.Fatalf("the ledger of a run at seq %d, %s: %+v", status.Seq, status.State, result)
	}
	return &bundle, result
}

func (k *kitchen) log(id string) execution.Log {
	k.Helper()
	return into[execution.Log](k.do("GET /v1/executions/"+id+"/log", nil).is(200))
}

func ifMatch(s hub.Status) string { return fmt.Sprintf(`If-Match: "%d"`, s.Seq) }

func TestARunFromRequestToSignedLog(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		first := k.start(order("ex-1", "tomato-soup"), "Content-Type: application/vnd.cookwala+json").is(202)
		if s := first.in(execution.Accepted); s.Seq != 0 || s.ID != "ex-1" || s.Request != "ex-1" || len(s.Plan) != 8 || first.Get("Content-Type") != "application/vnd.cookwala+json" {
			k.Errorf("the first status is %s", first.body)
		}
		k.until("heat", k.heating)
		k.do("GET /v1/executions/ex-1/log", nil).problem(404, "not-found")
		cold := k.status("ex-1").in(execution.Running)
		time.Sleep(time.Second)
		if warm := k.status("ex-1").in(execution.Running); *warm.MediumTempC < *cold.MediumTempC+5 || *warm.Step.Progress <= *cold.Step.Progress || warm.Seq != cold.Seq {
			k.Errorf("in 20 s of heat, %+v at %v °C became %+v at %v °C", cold.Step, *cold.MediumTempC, warm.Step, *warm.MediumTempC)
		}

		if done := k.reaches("ex-1", execution.Completed); done.Step != nil || done.MediumTempC != nil || k.heating() {
			k.Errorf("the last status is %+v", done)
		}
		log := k.log("ex-1")
		if log.ID != "log-ex-1" || log.Outcome != execution.OutcomeServed || len(log.Steps) != 8 || log.Recipe != "cw:kitchen.example:tomato-soup" || log.Signature == nil {
			k.Errorf("the log is %+v", log)
		}
		if bundle, _ := k.verified("ex-1"); bundle.Log == nil {
			k.Error("the ledger has no log")
		}
	})
}

func TestThePublishedRequestIsCooked(t *testing.T) {
	recipes, _, err := cookbook.ReadShelf(standardtest.Path(t, "examples"), conformance.KindRecipe)
	if err != nil {
		t.Fatal(err)
	}
	request := strings.Replace(string(standardtest.Read(t, "examples", "core", "execute-request.json")), "{", `{"x-hub-human-present":true,`, 1)
	shakshuka, _ := recipes.Named("shakshuka")
	inKitchen(t, func(k *kitchen) {
		req := into[object](reply{k: k, body: []byte(request)})
		req["recipeHash"] = shakshuka.Hash()
		k.start(req).refused(execution.MandateScope) // its mandate is unsigned

		k.hubConfig.AcceptUnsignedMandates = true
		k.restart()
		req["id"] = "ex-2"
		k.start(req).in(execution.Accepted)
		k.answerUntilEnd("ex-2").in(execution.Completed)

		time.Sleep(24 * time.Hour)
		req["id"] = "ex-3"
		k.start(req).refused(execution.MandateScope) // and has now expired
		k.do("POST /v1/incidents", string(standardtest.Read(k, "examples", "core", "incident.json")), k.key()).is(202)
	}, func(k *kitchen) { k.hubConfig.Recipes = recipes })
}

func (k *kitchen) answerUntilEnd(id string) reply {
	k.Helper()
	k.until("the end", func() bool {
		now, err := k.hub.Execution(k.Context(), id)
		k.must(err)
		if now.State == execution.NeedsHuman {
			k.do("POST /v1/executions/"+id+"/resume", nil, k.key(), fmt.Sprint("If-Match: ", now.Seq)).in(execution.Running)
		}
		return now.State.Final()
	})
	return k.status(id)
}

func TestRefusals(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		for i, c := range []struct {
			recipe string
			change object
			want   execution.RefusalReason
		}{
			{"flatbread", object{"recipe": "cw:kitchen.example:no-such"}, execution.MissingCapability},
			{"flatbread", object{"recipeHash": "sha256:" + strings.Repeat("0", 64)}, execution.RecipeHashMismatch},
			{"flatbread", object{"allergenBlocks": []string{"gluten"}}, execution.AllergenBlock},
			{"poached-eggs", object{"allergenBlocks": []string{"Eggs"}}, execution.AllergenBlock},
			{"flatbread", object{"allergenBlocks": []string{"moon dust"}}, execution.AllergenBlock},
			{"flatbread", object{"servings": 1e6}, execution.EnvelopeOutOfRange},
			{"flatbread", object{"requestedBy": "agent:planner"}, execution.MandateScope},
			{"beef-stir-fry", object{"x-hub-human-present": false}, execution.NeedsHumanPresent},
			{"vegetable-pakora", nil, execution.SafetyLimit},
		} {
			id := fmt.Sprint("ex-", i)
			k.start(order(id, c.recipe, c.change)).refused(c.want)
			k.do("POST /v1/executions/"+id+"/stop", nil).is(202).in(execution.Refused)
			k.do("GET /v1/executions/"+id+"/log", nil).problem(404, "not-found")
			k.verified(id)
		}
		if pack := into[device.Limits](k.do("GET /v1/safety-limits", nil)); pack.Limits[len(pack.Limits)-1].ID != "site.oil" {
			k.Errorf("the site's limit is not among %+v", pack)
		}
	}, func(k *kitchen) {
		oil := device.Limit{ID: "site.oil", Kind: device.LimitMaxTemp, Max: new(120.0), Unit: "degC", Action: device.CutHeat}
		oil.AppliesTo.Medium = "oil"
		k.hubConfig.Limits = []*device.Limits{{ID: "site", Version: "1.0.0", Limits: []device.Limit{oil}}}
	})
}

func TestBadRequestsStartNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		for _, body := range []any{
			"", `{"core":`, `[]`, `{"core":"0.2.0","core":"0.2.0"}`, "\xff",
			order("ex-1", "flatbread", object{"requestedBy": nil}),
			order("ex-1", "flatbread", object{"servings": -1}),
			order("ex-1", "flatbread", object{"maxTempC": 400}),
			order("ex-1", "flatbread", object{"x-hub-human-present": "false"}),
			order("ex-1", "flatbread", object{"recipe": "../flatbread"}),
			order("ex-1", "flatbread", object{"recipe": strings.Repeat("a", 513)}),
			order("../ex-1", "flatbread"),
		} {
			k.do("POST /v1/executions", body, k.key()).problem(400, "invalid-request")
		}
		if p := k.start(order("ex-1", "flatbread", object{"core": "0.3.0"})).problem(400, "unsupported-version"); p.Refusal != execution.UnsupportedVersion {
			k.Errorf("got %+v", p)
		}
		for _, key := range []string{"", "1234567", strings.Repeat("k", 129)} {
			k.start(order("ex-1", "flatbread"), "Idempotency-Key: "+key).problem(400, "missing-idempotency-key")
		}
		k.start(order("ex-1", "flatbread", object{"x-pad": strings.Repeat(" ", 64<<10)})).problem(413, "too-large")
		k.status("ex-1").problem(404, "not-found")

		long := strings.Repeat("x", 128)
		k.start(order(long, "flatbread", object{"core": "0.2.9", "x-acme": 1})).in(execution.Accepted)
		k.do("POST /v1/stop", nil).is(202)
		k.reaches(long, execution.Stopped)
		k.log(long)
	})
}

func TestAKeyBelongsToItsCallerAndItsBody(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		one, other, key := k.token(access.Cook, ""), k.token(access.Cook, ""), k.key()
		req := order("ex-1", "tomato-soup")
		k.start(req, one, key).in(execution.Accepted)
		k.until("heat", k.heating)

		respaced, _ := document.Marshal(req)
		k.do("POST /v1/executions", string(respaced), one, key).is(202).in(execution.Running)
		k.start(order("ex-1", "tomato-soup", object{"servings": 2}), one, key).problem(422, "idempotency-key-reused")
		k.start(req, one).problem(409, "conflict")
		k.start(req, other, key).problem(409, "conflict")
		k.start(order("ex-2", "flatbread"), other, key).refused(execution.Busy)

		k.restart()
		k.start(req, one, key).is(202).in(execution.Stopped)
		k.start(order("ex-3", "flatbread"), one, key).problem(422, "idempotency-key-reused")
	})
}

func TestStopNeedsNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		operator := "Authorization: Bearer " + k.secret
		for i, c := range []struct {
			body    any
			headers []string
		}{
			{},
			{body: `{"reason":`},
			{body: strings.Repeat("x", 1000), headers: []string{"Content-Type: text/plain", `If-Match: "999"`}},
			{headers: []string{"Authorization: Bearer wrong", "Idempotency-Key: x"}},
			{headers: []string{"Origin: https://elsewhere.example", "Host: elsewhere.example"}},
		} {
			id := fmt.Sprint("ex-", i)
			k.heat(id, operator)
			began := time.Now()
			s := k.do("POST /v1/executions/"+id+"/stop", c.body, c.headers...).is(202).in(execution.Stopping, execution.Stopped)
			if k.heating() || time.Since(began) > 0 || s.Recipe != "" || s.Plan != nil {
				k.Errorf("case %d: after %v the heat is %s, and a stranger sees %+v", i, time.Since(began), k.hub.Health().Heat, s)
			}
		}
		final := k.reaches("ex-4", execution.Stopped)
		if again := k.do("POST /v1/executions/ex-4/stop", nil, operator).is(202).in(execution.Stopped); again.Seq != final.Seq || again.Plan == nil {
			k.Errorf("stopping again gave %+v", again)
		}
		log := into[execution.Log](k.do("GET /v1/executions/ex-4/log", nil, operator))
		if log.Outcome != execution.OutcomeAbortedSafe || log.HumanInterventions[0].Kind != execution.InterventionStop {
			k.Errorf("the log is %+v", log)
		}
		k.do("POST /v1/stop", nil).is(204)
		k.do("POST /v1/executions/ex-9/stop", nil).problem(404, "not-found")
	}, func(k *kitchen) { k.secret = "an operator's secret" })
}

func TestAStopWhileAcceptedGoesStraightToStopped(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		// A report that is slow to be written keeps the run from being prepared.
		turn := k.disk.hold()
		start, report := k.key(), k.key()
		go k.do("POST /v1/executions", order("ex-1", "tomato-soup"), start)
		synctest.Wait()
		go k.do("POST /v1/incidents", incident(nil), report)
		synctest.Wait()
		turn <- struct{}{}
		synctest.Wait()
		k.status("ex-1").in(execution.Accepted)

		time.AfterFunc(time.Second, func() { close(turn) })
		if s := k.do("POST /v1/executions/ex-1/stop", nil).in(execution.Stopped); s.Seq != 1 {
			k.Errorf("it passed through another state: %+v", s)
		}
		if log := k.log("ex-1"); log.Outcome != execution.OutcomeAbortedSafe || len(log.Steps) != 0 {
			k.Errorf("the log is %+v", log)
		}
	})
}

func TestResume(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		const resume = "POST /v1/executions/ex-1/resume"
		k.do(resume, nil, k.key(), "If-Match: 0").problem(404, "not-found")
		k.start(order("ex-1", "tomato-soup")).in(execution.Accepted)
		asked := k.reaches("ex-1", execution.NeedsHuman)
		if asked.HumanNeeded.Why == "" {
			k.Errorf("nothing is asked in %+v", asked)
		}
		time.Sleep(10 * time.Minute) // which at 20 times real time would have ended the run

		k.do(resume, nil, ifMatch(asked)).problem(400, "missing-idempotency-key")
		k.do(resume, nil, k.key()).problem(428, "if-match-required")
		for _, stale := range []string{"0", "*", `"x"`, fmt.Sprint(asked.Seq + 1)} {
			k.do(resume, nil, k.key(), "If-Match: "+stale).problem(412, "precondition-failed")
		}
		for _, unclear := range []string{`{"confirm":"no"}`, `{"confirm":null}`, `{"Confirmed":"no"}`, `{"ok":false}`, `false`} {
			k.do(resume, unclear, k.key(), ifMatch(asked)).problem(400, "invalid-request")
		}

		key := k.key()
		first := k.do(resume, "{}", key, ifMatch(asked)).is(202)
		running := first.in(execution.Running)
		if running.HumanNeeded != nil || running.Seq != asked.Seq+1 {
			k.Errorf("after %+v came %+v", asked, running)
		}
		k.do(resume, nil, k.key(), ifMatch(running)).problem(409, "conflict")

		next := k.reaches("ex-1", execution.NeedsHuman)
		if again := k.do(resume, nil, key, ifMatch(asked)).is(202); string(again.body) != string(first.body) || k.status("ex-1").in(execution.NeedsHuman).Seq != next.Seq {
			k.Errorf("a repeat gave %s, or answered the next question", again.body)
		}
		k.do(resume, nil, key, ifMatch(next)).problem(422, "idempotency-key-reused")
		k.answerUntilEnd("ex-1").in(execution.Completed)
		k.verified("ex-1")
	}, byHand)
}

func TestAPersonCanSayNoOrNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.start(order("ex-1", "tomato-soup"))
		k.do("POST /v1/executions/ex-1/resume", `{"confirm":false}`, k.key(), ifMatch(k.reaches("ex-1", execution.NeedsHuman))).is(202)
		if s := k.reaches("ex-1", execution.Stopped); !strings.Contains(s.Reason, "declined") {
			k.Errorf("the reason is %q", s.Reason)
		}

		k.start(order("ex-2", "tomato-soup"))
		byWhen, _ := k.reaches("ex-2", execution.NeedsHuman).HumanNeeded.ByWhen.Value()
		if s := k.reaches("ex-2", execution.Stopped); s.HumanNeeded != nil || time.Since(byWhen).Abs() > 2*time.Second {
			k.Errorf("%v after it was due, the status is %+v", time.Since(byWhen), s)
		}
	}, byHand)
}

func TestPause(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		const pause = "POST /v1/executions/ex-1/pause"
		k.heat("ex-1")
		key := k.key()
		for _, key := range []string{key, k.key()} {
			paused := k.do(pause, nil, key).is(202).in(execution.Paused)
			k.do(pause, nil, k.key()).problem(409, "conflict")
			if synctest.Wait(); k.heating() {
				k.Error("the heat stays on")
			}
			k.do("POST /v1/executions/ex-1/resume", nil, k.key(), ifMatch(paused)).in(execution.Running)
		}
		k.do(pause, nil, key).is(202).in(execution.Running)
		k.reaches("ex-1", execution.Completed)
		k.verified("ex-1")
	})
}

func TestAFaultIsOnRecordBeforeItStrikes(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		const inject = "POST /v1/executions/ex-1/faults"
		k.heat("ex-1")
		time.Sleep(3 * time.Second)
		k.do(inject, object{"fault": "gremlins"}).problem(400, "invalid-request")
		if s := k.do(inject, object{"fault": "smoke"}).is(202).in(execution.Running); !slices.Equal(s.Faults, []string{"smoke"}) {
			k.Errorf("the status is %+v", s)
		}
		if s := k.reaches("ex-1", execution.Stopped); s.Alerts[0].Limit != "smoke.fire" || s.Alerts[0].Asked {
			k.Errorf("the alerts are %+v", s.Alerts)
		}
		k.do(inject, object{"fault": "flame"}).problem(409, "conflict")
		k.verified("ex-1")

		k.restart()
		trace := into[hub.Trace](k.do("GET /v1/executions/ex-1/trace", nil).is(200))
		if last := trace.Steps[len(trace.Steps)-1]; last.Node != "n3" || *last.LimitC != 280 || len(last.Points) < 20 || last.Points[19].TempC < last.Points[0].TempC+50 {
			k.Errorf("the trace ends with %+v", last)
		}
	})
}

func TestListing(t *testing.T) {
	type page struct {
		Executions []hub.Status `json:"executions"`
		Next       string       `json:"next"`
	}
	inKitchen(t, func(k *kitchen) {
		if body := k.do("GET /v1/executions", nil).body; string(body) != `{"executions":[]}` {
			k.Errorf("an empty hub lists %s", body)
		}
		k.heat("ex-0")
		for i := 1; i <= 5; i++ {
			k.start(order(fmt.Sprint("ex-", i), "flatbread")).refused(execution.Busy)
		}
		var ids []string
		for p, pages := (page{}), 0; pages == 0 || p.Next != ""; pages++ {
			p = into[page](k.do("GET /v1/executions?limit=2&cursor="+p.Next, nil).is(200))
			for _, s := range p.Executions {
				ids = append(ids, s.ID)
			}
			k.start(order(fmt.Sprint("later-", pages), "flatbread"))
		}
		if !slices.Equal(ids, []string{"ex-5", "ex-4", "ex-3", "ex-2", "ex-1", "ex-0"}) {
			k.Errorf("the pages hold %v", ids)
		}
		if p := into[page](k.do("GET /v1/executions?state=running", nil)); len(p.Executions) != 1 || p.Executions[0].MediumTempC == nil {
			k.Errorf("running: %+v", p)
		}
		for _, query := range []string{"limit=0", "limit=501", "cursor=x", "state=done"} {
			k.do("GET /v1/executions?"+query, nil).problem(400, "invalid-request")
		}
	})
}
