package api_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

// signer makes a key for an actor, and puts it on the hub's trust list for any purposes given.
func (k *kitchen) signer(actor string, purposes ...trust.Purpose) *trust.Signer {
	s, err := trust.GenerateKey(document.EdDSA, "", actor, time.Unix(0, 0))
	k.must(err)
	keys, err := keylist.Load(k.hubConfig.Data)
	k.must(err)
	if purposes != nil {
		list, _ := document.Marshal(object{"keys": append(keys, s.Record().TrustedFor(purposes...))})
		k.must(datadir.WriteFile(keylist.Path(k.hubConfig.Data), list, 0o600))
	}
	return s
}

func (k *kitchen) signed(by *trust.Signer, members object, changes ...object) object {
	members = maps.Clone(members)
	for _, change := range changes {
		maps.Copy(members, change)
	}
	doc, err := document.Of("test", members)
	k.must(err)
	doc, err = by.Sign(doc, time.Now())
	k.must(err)
	return doc.Value().(object)
}

func TestAnAgentNeedsItsOwnSignedMandate(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		terms := object{"principal": "human:primary", "agent": "agent:planner", "scopes": []string{"start_cooking"}, "expires": "2026-10-05T00:00:00Z", "x-note": 1.50}
		principal, agent := k.signer("human:primary", trust.ForMandates), k.token(access.Agent, "agent:planner")
		widened := k.signed(principal, terms, object{"scopes": []string{"plan_meals"}})
		widened["scopes"] = terms["scopes"]
		revoked := k.signed(principal, terms, object{"x-note": 2})
		doc, _ := document.Of("revoked", revoked)
		k.must(k.hub.Mandates.Revoke(k.Context(), doc))

		for name, mandate := range map[string]any{
			"none":                nil,
			"unsigned":            terms,
			"widened":             widened,
			"revoked":             revoked,
			"expired":             k.signed(principal, terms, object{"expires": "2026-10-04T11:59:59Z"}),
			"other-scope":         k.signed(principal, terms, object{"scopes": []string{"plan_meals"}}),
			"other-agent":         k.signed(principal, terms, object{"agent": "agent:other"}),
			"untrusted-key":       k.signed(k.signer("human:primary"), terms),
			"key-of-another":      k.signed(k.signer("human:guest", trust.ForMandates), terms),
			"trusted-for-recalls": k.signed(k.signer("human:primary", trust.ForRecalls), terms),
		} {
			k.start(order("ex-"+name, "flatbread", object{"requestedBy": "agent:planner", "mandate": mandate}), agent).refused(execution.MandateScope)
		}
		k.start(order("ex-posing", "flatbread"), agent).refused(execution.NotAuthorized)
		k.start(order("ex-good", "flatbread", object{"requestedBy": "agent:planner", "mandate": k.signed(principal, terms)}), agent).in(execution.Accepted)
	})
}

func recall(id, action string, target object) object {
	return object{
		"core": "0.2.0", "kind": "Recall", "id": id, "issuedAt": "2026-10-04T10:00:00Z", "issuer": "catalog.example",
		"targets": []object{target}, "severity": "high", "reason": "food_safety", "action": action,
	}
}

func TestOnlyATrustedIssuerCanRecall(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		terms := recall("rc-1", "block", object{"ref": "flatbread"})
		edited := k.signed(k.signer("catalog.example", trust.ForRecalls), terms)
		edited["action"] = "block_and_stop_running"
		for _, doc := range []object{
			edited,
			k.signed(k.signer("catalog.example"), terms),
			k.signed(k.signer("mirror.example", trust.ForRecalls), terms),
			k.signed(k.signer("mirror.example", trust.ForRecalls), terms, object{"issuer": ""}),
			k.signed(k.signer("catalog.example", trust.ForMandates), terms),
		} {
			k.do("POST /v1/recalls", doc).problem(403, "forbidden")
		}
		k.do("POST /v1/recalls", terms).problem(400, "invalid-request")
		k.start(order("ex-1", "flatbread")).in(execution.Accepted)
	})
}

func TestRecalls(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		issuer := k.signer("catalog.example", trust.ForRecalls)
		send := func(doc object, changes ...object) {
			k.do("POST /v1/recalls", k.signed(issuer, doc, changes...)).is(202)
		}
		eggs, _ := cookbook.Recipe("poached-eggs")

		send(recall("rc-old", "block_and_stop_running", object{"ref": "tomato-soup", "hash": "sha256:" + strings.Repeat("1", 64)}))
		send(recall("rc-warn", "warn", object{"ref": "tomato-soup"}), object{"issuedAt": "2026-10-04T11:00:00+03:00"})
		k.heat("ex-1")
		if s := k.status("ex-1").in(execution.Running); !strings.Contains(fmt.Sprint(s.Warnings), "rc-warn") {
			k.Errorf("the warnings are %v", s.Warnings)
		}
		send(recall("rc-eggs", "block_and_stop_running", object{"ref": "cw:catalog.example:renamed", "hash": eggs.Hash()}))
		send(recall("rc-block", "block", object{"ref": "https://catalog.example#tomato-soup"}))
		time.Sleep(time.Second)
		k.status("ex-1").in(execution.Running)

		for range 2 {
			send(recall("rc-stop", "block_and_stop_running", object{"ref": "cw:catalog.example:tomato-soup", "allRevisions": true}))
		}
		if s := k.reaches("ex-1", execution.Stopped); k.heating() || !strings.Contains(s.Reason, "rc-stop") {
			k.Errorf("the run ended as %+v", s)
		}

		k.must(os.Remove(keylist.Path(k.hubConfig.Data)))
		k.restart()
		k.start(order("ex-2", "tomato-soup", object{"recipe": "tomato-soup"})).refused(execution.RecipeRecalled)
		k.start(order("ex-3", "poached-eggs")).refused(execution.RecipeRecalled)
		if all := into[[]execution.Recall](k.do("GET /v1/recalls", nil)); len(all) != 5 || all[0].ID != "rc-warn" {
			k.Errorf("the feed is %+v", all)
		}
		if since := into[[]execution.Recall](k.do("GET /v1/recalls?since=2026-10-04T13:00:00+03:00", nil)); len(since) != 4 {
			k.Errorf("since 10:00 UTC: %+v", since)
		}
		k.do("GET /v1/recalls?since=yesterday", nil).problem(400, "invalid-timestamp")
	})
}

func incident(change object) object {
	report := object{
		"core": "0.2.0", "kind": "IncidentReport", "id": "inc-1790000000123", "date": "2026-10-01",
		"category": "cw.incident.overheat", "severity": "low", "description": "The pan passed 250 °C for 12 s.",
	}
	maps.Copy(report, change)
	return report
}

// holds reports whether any file in the data folder has the text.
func (k *kitchen) holds(text string) bool {
	files, _ := filepath.Glob(filepath.Join(k.hubConfig.Data, "*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), text) {
			return true
		}
	}
	return false
}

func TestIncidentsAreScreenedAndKept(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		key := k.key()
		for range 2 {
			k.do("POST /v1/incidents", incident(nil), key).is(202)
		}
		k.do("POST /v1/incidents", incident(object{"date": "2026-10-02"}), key).is(202)
		k.do("POST /v1/incidents", incident(object{"date": "2026-10-01T10:00:00Z"}), k.key()).problem(400, "invalid-request")
		for _, change := range []object{{"description": "Write to cook@home.example"}, {"x-acme": object{"owner": []string{"cook@home.example"}}}} {
			if p := k.do("POST /v1/incidents", incident(change), k.key()).problem(400, "invalid-request"); !strings.Contains(p.Detail, "email") || strings.Contains(p.Detail, "@") {
				k.Errorf("the problem is %q", p.Detail)
			}
		}

		k.restart()
		type page struct {
			Incidents []execution.IncidentReport `json:"incidents"`
			Next      string                     `json:"next"`
		}
		operator := "Authorization: Bearer " + k.secret
		first := into[page](k.do("GET /v1/incidents?limit=1", nil, operator))
		second := into[page](k.do("GET /v1/incidents?limit=1&cursor="+first.Next, nil, operator))
		if first.Incidents[0].Date != "2026-10-02" || second.Incidents[0].Date != "2026-10-01" || second.Next != "" || k.holds("home.example") {
			k.Errorf("kept: %+v, %+v", first, second)
		}
		k.do("DELETE /v1/incidents", nil, operator).is(204)
		if left := into[page](k.do("GET /v1/incidents", nil, operator)); len(left.Incidents) != 0 {
			k.Errorf("left: %+v", left)
		}
	}, func(k *kitchen) { k.secret = "an operator's secret" })
}

func TestNoPersonReachesTheLogOrTheDisk(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		token := k.token(access.Cook, "")
		k.start(order("ex-birthday", "tomato-soup", object{"requestedBy": "human:private-name", "x-note": "private-note"}), token, "Idempotency-Key: private-key")
		k.until("heat", k.heating)
		k.do("POST /v1/executions/ex-birthday/stop", object{"reason": "private-reason"})
		k.do("GET /private-path", nil, token)
		k.close()

		for _, text := range []string{"private-", "192.0.2.7", token[len(token)-20:]} {
			if strings.Contains(k.logs.String(), text) || k.holds(text) {
				k.Errorf("%q has been kept", text)
			}
		}
		if logs := k.logs.String(); strings.Contains(logs, "birthday") || !strings.Contains(logs, `"route":"stopExecution"`) || !k.holds("ex-birthday") {
			k.Errorf("the log is %s", logs)
		}
	}, func(k *kitchen) { k.peer = "192.0.2.7:50000" })
}

func TestAHashOnlyLedgerVerifiesAfterErasure(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		k.do("DELETE /v1/executions/ex-1/ledger/payloads", nil).problem(409, "conflict")
		k.reaches("ex-1", execution.Completed)
		bundle, result := k.verified("ex-1")
		kept := string(bundle.Payloads["0"])
		if result.Erased != 0 || !strings.Contains(kept, "tomato-soup") || strings.Contains(string(bundle.Events[0]), "tomato-soup") || !k.holds(kept) {
			k.Errorf("event %s, payload %s", bundle.Events[0], kept)
		}
		k.do("DELETE /v1/executions/ex-1/ledger/payloads", nil).is(204)
		if _, result := k.verified("ex-1"); result.Erased != result.Events || k.holds(kept) {
			k.Errorf("after erasure: %+v; on disk: %v", result, k.holds(kept))
		}
	}, func(k *kitchen) { k.hubConfig.HashOnly = true })
}
