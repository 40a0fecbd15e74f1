package api_test

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/trust"
)

func TestTools(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		soup, _ := cookbook.Recipe("tomato-soup")
		hob, _ := cookbook.Device("plain-hob")
		issuer, other := k.signer("catalog.example", trust.ForRecalls), k.signer("other.example")
		terms := recall("rc-1", "block", object{"ref": "flatbread"})
		k.do("POST /v1/recalls", k.signed(issuer, terms)).is(202)
		keys := trust.Keyring{issuer.Record(), other.Record()}
		unknownOp := document.Raw(strings.ReplaceAll(string(soup.Canonical()), `"op":"cw.op.simmer"`, `"op":"cw.op.teleport"`))
		const invalid = `"title":"invalid-request"`
		const saltyMeal = `{"profile":"0.2.0","kind":"Distribution","id":"di-1","org":"did:web:bank.example","date":"2026-11-03",
			"site":{"country":"EG","admin1":"Giza"},"meals":40,"menu":{"perMeal":{"sodiumMg":1200}}}`

		for _, c := range []struct {
			tool string
			body any
			want string
		}{
			{"hash", object{"doc": soup.Value()}, `{"hash":"` + soup.Hash() + `"}`},
			{"hash", `{"doc":{"a":1,"a":2}}`, invalid},
			{"hash", `{}`, invalid},
			{"verify", object{"doc": k.signed(issuer, terms), "keys": keys}, `{"ok":true,"reason":"ok"}`},
			{"verify", object{"doc": k.signed(other, terms), "keys": keys}, `{"ok":false`},
			{"verify", object{"doc": k.signed(issuer, terms)}, `"unknown_key"`},
			{"validate", object{"doc": soup.Value()}, `{"ok":true,"errors":[]}`},
			{"validate", object{"doc": unknownOp}, `{"ok":true`},
			{"validate", object{"doc": hob.Value()}, `{"ok":false,"errors":["`},
			{"validate", object{"kind": "capabilities", "doc": hob.Value()}, `{"ok":true`},
			{"validate", object{"kind": "core", "doc": order("ex-1", "flatbread")}, `{"ok":true`},
			{"validate", object{"kind": "core", "doc": object{}}, `{"ok":null`},
			{"validate", object{"kind": "../core", "doc": object{}}, invalid},
			{"dryrun", object{"recipeId": "tomato-soup", "deviceId": "kitchen-robot", "humanPresent": true}, `{"state":"accepted"`},
			{"dryrun", object{"recipe": soup.Value(), "device": hob.Value(), "humanPresent": true, "allowModel": false}, `"by":"human"`},
			{"dryrun", object{"recipe": unknownOp, "humanPresent": true}, `{"state":"refused"`},
			{"dryrun", object{"recipeId": "flatbread", "humanPresent": true}, `"recipe_recalled"`},
			{"dryrun", object{"recipeId": "../recipes/flatbread"}, invalid},
			{"dryrun", object{"recipeId": "flatbread", "deviceId": "none"}, invalid},
			{"dryrun", object{"recipe": 7}, invalid},
			{"envelope", `{"op":"cw.op.simmer","trace":[{"t":0,"tempC":20},{"t":9,"tempC":90}]}`, `{"envelopeOk":true,"targetOk":null,"reason":"ok"}`},
			{"envelope", `{"op":"cw.op.simmer","trace":[{"t":0,"tempC":80}],"altitudeM":3000,"target":{"value":84,"tolerance":1}}`, `"missed_target"`},
			{"envelope", `{"op":"cw.op.chill","trace":[{"t":0}]}`, invalid},
			{"envelope", `{"op":"nothing","trace":[]}`, invalid},
			{"ladder", `{"op":"cw.op.simmer","sensors":["cw.sense.liquid_temp"]}`, `"cw.sense.liquid_temp"`},
			{"ladder", `{"op":"cw.op.simmer"}`, `"model"`},
			{"ladder", `{"op":"cw.op.simmer","allowModel":false}`, `"time"`},
			{"ladder", `{"op":"cw.op.deep_fry"}`, `null`},
			{"convert", `{"value":2,"unit":"kg","to":"g"}`, `{"value":2000,"unit":"g"}`},
			{"convert", `{"value":1,"unit":"l","to":"g","densityGPerMl":0.9}`, `"value":900,`},
			{"convert", `{"value":1,"unit":"l","to":"g"}`, invalid},
			{"convert", `{"unit":"kg","to":"g"}`, invalid},
			{"humanitarian", `{"docs":[` + saltyMeal + `]}`, `"findings":[{"rule":"nutrition.sodium_per_meal","severity":"warn","detail":"`},
			{"humanitarian", `{"docs":[` + saltyMeal + `],"packs":["sodium-reduction"]}`, `{"rule":"sodium.per_meal_block","severity":"block"`},
			{"humanitarian", `{"docs":[` + saltyMeal + `],"packs":["../pack.json"]}`, invalid},
			{"humanitarian", `{"docs":[{"kind":"Offer"}]}`, invalid},
			{"humanitarian", `{"docs":[]}`, `{"results":[]}`},
			{"humanitarian", `{}`, invalid},
			{"sms", `{"text":"claim a7k all"}`, `{"ok":true,"command":"CLAIM","offer":"A7K","all":true,"findings":[]}`},
			{"sms", `{"text":"OFFER 36KG YOGURT A"}`, `"findings":["safety.storage_class_mismatch"]}`},
			{"sms", `{"text":""}`, `{"ok":false,"error":"empty"}`},
			{"sms", `{}`, invalid},
		} {
			if r := k.do("POST /v1/tools/"+c.tool, c.body); !strings.Contains(string(r.body), c.want) || (r.code == 200) == (c.want == invalid) {
				k.Errorf("%s of %.100v: got %d %.300s, want %s", c.tool, c.body, r.code, r.body, c.want)
			}
		}
	})
}

func TestWhatTheHubSaysOfItself(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		for path, want := range map[string]string{
			"/":                                 `"POST /v1/executions"`,
			"/v1":                               `"tools":["POST /v1/tools/hash"`,
			"/v1/conformance":                   `{"claims":["executor"],"report":null`,
			"/v1/openapi.json":                  `"openapi": "3.1.0"`,
			"/v1/capabilities":                  "Kitchen robot",
			"/.well-known/cookwala-device.json": "Kitchen robot",
			"/v1/recalls":                       `[]`,
			"/v1/tools/recipes":                 `{"recipes":["beef-stir-fry",`,
			"/v1/tools/recipes/flatbread":       `"id": "flatbread"`,
			"/v1/tools/devices":                 `"plain-hob":{`,
			"/v1/tools/vocab/ops":               `"tempC":{"min":85,"max":96}`,
			"/healthz":                          `{"ok":true,"disk":"ok","heat":"on","busy":true,"simulated":true}`,
			"/metrics":                          `cookwala_execution_transitions_total{state="running"} 1`,
		} {
			if body := k.do("GET "+path, nil).is(200).body; !strings.Contains(string(body), want) {
				k.Errorf("%s gave %.300s, want %s", path, body, want)
			}
		}
	})
}
