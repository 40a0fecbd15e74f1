package api_test

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// A family is a kitchen whose owner makes each call, unless another token is given.
type family struct{ *kitchen }

func withFamily(t *testing.T, test func(family), options ...func(*kitchen)) {
	inKitchen(t, func(k *kitchen) { test(family{k}) }, append(options, func(k *kitchen) { k.secret = "the-owners-own-long-secret" })...)
}

func (f family) call(line string, body any, headers ...string) reply {
	f.Helper()
	method, path, _ := strings.Cut(line, " ")
	return f.do(method+" /cookwala/household"+path, body, append([]string{f.key(), "Authorization: Bearer " + f.secret}, headers...)...)
}

func (f family) relative(member access.Member) string {
	t := access.Token{Role: access.Cook, Member: member, CreatedAt: time.Now()}
	secret, err := access.Mint(&t)
	f.must(cmp.Or(err, f.hub.Store.AddToken(f.Context(), t)))
	time.Sleep(access.Lag)
	return "Authorization: Bearer " + secret
}

// stated is a facet as its type's first source would give it now.
func stated(id, name, value string, changes ...object) object {
	t := facet.Lookup("cw.facet." + name)
	f := object{
		"id": id, "facet": t.ID, "subject": "household", "value": document.Raw(value),
		"source": object{"kind": t.Sources[0]}, "observedAt": document.TimestampOf(time.Now()), "privacy": t.Privacy,
	}
	return changed(f, changes...)
}

func changed(o object, changes ...object) object {
	for _, change := range changes {
		for name, value := range change {
			if o[name] = value; value == nil {
				delete(o, name)
			}
		}
	}
	return o
}

func (f family) knows(facets ...object) { f.Helper(); f.call("PUT /facets", facets).is(204) }

func (f family) context() facet.Context {
	f.Helper()
	return into[facet.Context](f.call("GET /context", nil).is(200))
}

func asking(role facet.Role, changes ...object) object {
	return changed(object{"recipientRole": role, "purpose": "support"}, changes...)
}

func (f family) tells(role facet.Role, changes ...object) constraint.View {
	f.Helper()
	return into[constraint.View](f.call("POST /constraints", asking(role, changes...)).is(200))
}

func typesOf(constraints []facet.Constraint) string {
	var types []string
	for _, c := range constraints {
		types = append(types, string(c.Type))
	}
	return strings.Join(types, " ")
}

func grant(id string, role facet.Role, changes ...object) object {
	return changed(object{
		"id": id, "grantedBy": "owner", "scope": object{"families": []string{"self"}}, "recipientRole": role,
		"purpose": "support", "grantedAt": document.TimestampOf(time.Now()), "withdrawable": true,
	}, changes...)
}

const peanuts, firmware = `{"allergens":["peanuts"]}`, `{"version":"2.4.1"}`

func TestThePublishedHouseholdGivesEachRoleItsShare(t *testing.T) {
	example := standardtest.Read(t, "examples", "household", "context.json")
	valid := standardtest.Schema(t, "household.schema.json#/$defs/HouseholdContext")
	withFamily(t, func(f family) {
		f.call("PUT /context", string(example)).is(204)
		f.restart()
		if err := valid(f.call("GET /context", nil).is(200).body); err != nil {
			f.Error(err)
		}
		warranty := object{"recipient": "did:web:robots.example", "purpose": f.context().Consents[0].Purpose}
		for role, want := range map[facet.Role]string{
			facet.Grocer:   "allergen_block labeling_required delivery_window access_point budget_cap, 0, 9",
			facet.Delivery: "delivery_window access_point, 0, 11",
			facet.Planner: "allergen_block diet_rule avoid_ingredient serve_window no_movement_zone pet_safe_storage budget_cap heat_sources " +
				"equipment_available robot_runtime_minutes spice_level, 0, 2",
			facet.DeviceMaker: "robot_runtime_minutes, 1, 10",
			facet.OtherRobot:  "no_movement_zone pet_safe_storage equipment_available, 0, 8",
			facet.Insurer:     ", 0, 12", facet.Program: ", 0, 12", facet.Dataset: ", 0, 12",
		} {
			if v := f.tells(role, warranty); fmt.Sprintf("%s, %d, %d", typesOf(v.Constraints), len(v.Disclosed), len(v.Withheld)) != want {
				f.Errorf("a %s gets %+v, want %s", role, v, want)
			}
		}
		if x := into[app.Export](f.call("GET /export", nil).is(200)); len(x.Context.Facets) != 12 || len(f.context().Incidents) != 1 || x.Context.Incidents != nil {
			f.Errorf("the export is %+v", x.Context)
		}
	})
}

// Each subtest is a row of the standard's reference's shortcomings.
func TestWhereTheReferenceFallsShortOnHouseholds(t *testing.T) {
	undisclosed := func(f family, role facet.Role, changes ...object) {
		f.Helper()
		v := f.tells(role, changes...)
		if len(v.Disclosed)+len(v.Disclosures) > 0 || v.Withheld[0] != (constraint.Withheld{Type: "cw.facet.self.firmware", Reason: constraint.NoConsent}) {
			f.Errorf("a %s gets %+v", role, v)
		}
	}
	// The tool takes grants that the hub would not store.
	tool := func(f family, role facet.Role, facets []object, grants ...object) reply {
		return f.do("POST /v1/tools/constraints", object{"role": role, "facets": facets, "consents": grants}, "Authorization: Bearer "+f.secret)
	}
	toolRefuses := func(f family, role facet.Role, g object) {
		f.Helper()
		if v := into[constraint.View](tool(f, role, []object{stated("f-1", "self.firmware", firmware)}, g).is(200)); len(v.Disclosed) > 0 || v.Withheld[0].Reason != constraint.NoConsent {
			f.Errorf("the tool gives %+v", v)
		}
	}
	rows := map[string]func(family){
		"a grant holds only between its times": func(f family) {
			f.call("POST /consents", grant("cg-1", facet.DeviceMaker, object{"grantedAt": "2026-10-05T00:00:00Z", "expiresAt": "2026-10-06T00:00:00Z"})).is(201)
			undisclosed(f, facet.DeviceMaker)
			time.Sleep(13 * time.Hour)
			if v := f.tells(facet.DeviceMaker); len(v.Disclosures) != 1 || !v.Disclosures[0].Disclosure.Verify() || string(v.Disclosures[0].Disclosure.Value) != firmware {
				f.Errorf("got %+v", v)
			}
			time.Sleep(24 * time.Hour)
			undisclosed(f, facet.DeviceMaker)
		},
		"a grant is for its recipient and its purpose": func(f family) {
			ours := object{"recipient": "did:web:ours.example"}
			f.call("POST /consents", grant("cg-1", facet.DeviceMaker, ours)).is(201)
			undisclosed(f, facet.DeviceMaker, object{"recipient": "did:web:another.example"})
			undisclosed(f, facet.DeviceMaker)
			undisclosed(f, facet.DeviceMaker, ours, object{"purpose": "advertising"})
			if a, b := f.tells(facet.DeviceMaker, ours), f.tells(facet.DeviceMaker, ours, object{"purpose": " Support"}); a.Disclosures[0].Disclosure.Digest == b.Disclosures[0].Disclosure.Digest {
				f.Error("a salt was used twice")
			}
		},
		"a child cannot consent": func(f family) {
			byChild := grant("cg-1", facet.DeviceMaker, object{"grantedBy": "child"})
			f.call("POST /consents", byChild).problem(403, "forbidden")
			f.call("POST /consents", grant("cg-2", facet.DeviceMaker), f.relative(access.Child)).problem(403, "forbidden")
			undisclosed(f, facet.DeviceMaker)
			toolRefuses(f, facet.DeviceMaker, byChild)
		},
		"programs and datasets get nothing": func(f family) {
			for _, role := range []facet.Role{facet.Program, facet.Dataset} {
				f.call("POST /consents", grant("cg-1", role)).problem(422, "unacceptable")
				undisclosed(f, role)
				toolRefuses(f, role, grant("cg-1", role))
			}
		},
		"an insurer gets counts of faults, once it is named": func(f family) {
			ours := object{"recipient": "did:web:cover.example"}
			f.knows(stated("f-2", "self.health", `{"faults":["motor"]}`))
			if v := f.tells(facet.Insurer, ours); len(v.Constraints) > 0 || v.Withheld[1].Detail != constraint.NoInsurer {
				f.Errorf("before it is named, it gets %+v", v)
			}
			f.call("POST /consents", grant("cg-1", facet.Insurer, ours)).is(201)
			undisclosed(f, facet.Insurer, ours)
			if a, b := f.tells(facet.Insurer, ours), f.tells(facet.Insurer, object{"recipient": "did:web:rival.example"}); typesOf(a.Constraints) != "device_fault_summary" || len(b.Constraints) > 0 {
				f.Errorf("ours gets %+v, and another %+v", a, b)
			}
			f.call("DELETE /consents/cg-1", nil).is(204)
			f.knows(stated("f-3", "self.insurance", `{"insurer":"did:web:rival.example"}`))
			if a, b := f.tells(facet.Insurer, ours), f.tells(facet.Insurer, object{"recipient": "did:web:rival.example"}); len(a.Constraints) > 0 || len(b.Constraints) != 1 {
				f.Errorf("the old one gets %+v, and the new %+v", a, b)
			}
		},
		"allergies and means are never inferred": func(f family) {
			guessed := object{"source": object{"kind": "inferred"}}
			for _, bad := range []object{stated("f-2", "household.health.allergies", peanuts, guessed), stated("f-2", "household.economics.budget_posture", `{"posture":"tight"}`, guessed)} {
				f.call("PUT /facets", []object{bad}).problem(422, "unacceptable")
				tool(f, facet.Grocer, []object{bad}).problem(422, "unacceptable")
			}
		},
		"a stale battery lapses, and a stale allergy does not": func(f family) {
			brief := object{"validFor": "PT30M"}
			f.knows(stated("f-2", "self.battery", `{"pct":62}`, brief), stated("f-3", "household.health.allergies", peanuts, brief))
			if got := typesOf(f.tells(facet.Planner).Constraints); got != "robot_runtime_minutes allergen_block" {
				f.Errorf("got %s", got)
			}
			time.Sleep(30 * time.Minute)
			doubts := into[[]household.Doubt](f.call("GET /doubts", nil).is(200))
			if v := f.tells(facet.Planner); typesOf(v.Constraints) != "allergen_block" || v.Withheld[1].Detail != constraint.Stale || len(doubts) != 2 || doubts[0].Holds || !doubts[1].Holds {
				f.Errorf("got %+v and the doubts %+v", v, doubts)
			}
		},
		"privacy cannot be lowered": func(f family) {
			f.call("PUT /facets", []object{stated("f-2", "household.health.allergies", peanuts, object{"privacy": "public"})}).problem(422, "unacceptable")
		},
		"a role is spelt exactly": func(f family) {
			f.call("POST /constraints", asking("Grocer")).problem(400, "invalid-request")
			tool(f, "Grocer", []object{}).problem(400, "invalid-request")
		},
		"what is withheld is not sent": func(f family) {
			f.knows(stated("f-2", "household.health.conditions", `"diabetes"`), stated("f-3", "household.health.allergies", peanuts))
			for _, r := range []reply{f.call("POST /releases", asking(facet.Grocer)), f.call("POST /constraints", asking(facet.Planner), f.token(access.Agent, "agent:a"))} {
				if body := string(r.is(200).body); strings.Contains(body, "conditions") || strings.Contains(body, "firmware") || !strings.Contains(body, "peanuts") {
					f.Errorf("sent %s", body)
				}
			}
		},
		"a secret type is named only after a warning": func(f family) {
			f.knows(stated("f-2", "household.health.medications", `{"avoidWithFood":["grapefruit"]}`), stated("f-3", "household.tastes.dislikes", `{"ingredients":["okra"]}`))
			agent := f.token(access.Agent, "agent:a")
			served := func() string { return string(f.call("POST /constraints", asking(facet.Planner), agent).is(200).body) }
			warnings := into[constraint.View](f.call("GET /views/planner", nil).is(200)).Warnings
			refusal := f.call("POST /releases", asking(facet.Planner)).problem(409, "conflict")
			if body := served(); len(warnings) != 1 || !strings.Contains(refusal.Detail, warnings[0].Type) || strings.Contains(body, "medications") || !strings.Contains(body, "okra") {
				f.Errorf("warned of %+v and %s, and served %s", warnings, refusal.Detail, body)
			}
			settings := into[household.Settings](f.call("GET /settings", nil).is(200))
			settings.Accepted = []household.Acceptance{{Role: facet.Planner, Type: warnings[0].Type}}
			f.call("PUT /settings", settings).is(204)
			if f.call("POST /releases", asking(facet.Planner)).is(200); !strings.Contains(served(), "grapefruit") {
				f.Errorf("served %s", served())
			}
		},
		"a fact can be held back": func(f family) {
			f.knows(stated("f-2", "household.tastes.spice", `{"level":"hot"}`, object{"x-hub-held-back": true}))
			if v := f.tells(facet.Planner); len(v.Constraints) > 0 || v.Withheld[1].Detail != constraint.HeldBack {
				f.Errorf("got %+v", v)
			}
		},
	}
	for name, row := range rows {
		t.Run(name, func(t *testing.T) {
			withFamily(t, func(f family) { f.knows(stated("f-1", "self.firmware", firmware)); row(f) })
		})
	}
}

func TestAFlawedFacetStoresNoneOfItsList(t *testing.T) {
	withFamily(t, func(f family) {
		allergy := func(value string, changes ...object) object {
			return stated("f-2", "household.health.allergies", value, changes...)
		}
		for want, bad := range map[string]object{
			`/1/facet: "cw.facet.household.health.allergy" is not in the registry of facet types (did you mean`: allergy(peanuts, object{"facet": "cw.facet.household.health.allergy"}),
			`/1/value: this allergy cannot be read`:                                      allergy(`"peanuts"`),
			`/1/value: this allergy is to nothing`:                                       allergy(`{"allergens":[]}`),
			`/1/value/alergens: this member would not be read (did you mean "allergens"`: allergy(`{"alergens":["milk"],"otherFoods":["kiwi"]}`),
			`/1/value/allergens/0: "peanutz" is not an allergen`:                         allergy(`{"allergens":["peanutz"]}`),
			`/1/value/otherFoods/0: "kiwi, mango" is not the name of one food`:           allergy(`{"otherFoods":["kiwi, mango"]}`),
			`/1/value/periods/0/to: `:                                                    stated("f-2", "space.environment.noise_limits", `{"periods":[{"from":"22:00","to":"25:00"}]}`),
			`/1/value: a facet needs a value`:                                            allergy(peanuts, object{"value": nil}),
			`/1/observedAt: `:                                                            allergy(peanuts, object{"observedAt": nil}),
			`/1/id: an earlier facet has this id`:                                        allergy(peanuts, object{"id": "f-1"}),
			`/1: this is over the limit of 32 KiB`:                                       allergy(peanuts, object{"x-pad": strings.Repeat("a", 40<<10)}),
		} {
			if p := f.call("PUT /facets", []object{stated("f-1", "self.firmware", firmware), bad}).problem(422, "unacceptable"); !strings.HasPrefix(p.Detail, want) {
				f.Errorf("got %s, want %s", p.Detail, want)
			}
		}
		if got := f.context().Facets; len(got) > 0 {
			f.Errorf("stored %+v", got)
		}

		f.knows(allergy(peanuts, object{"id": nil, "x-mine": 1}), stated("f-3", "household.pets.animals", `{"dogs":0,"ferrets":2}`))
		got, doubts := f.context().Facets, into[[]household.Doubt](f.call("GET /doubts", nil))
		if got[0].ID == "" || string(got[0].Extensions["x-mine"]) != "1" || len(doubts) != 1 || doubts[0].Why != "unread" || !doubts[0].Holds {
			f.Errorf("stored %+v with the doubts %+v", got, doubts)
		}
	})
}

func TestWhoMayWriteWhichFact(t *testing.T) {
	withFamily(t, func(f family) {
		robot, other, adult := f.token(access.Device, "robot:a"), f.token(access.Device, "robot:b"), f.relative(access.Adult)
		battery, rule := stated("f-battery", "self.battery", `{"pct":50}`, object{"validFor": "PT1S"}), stated("f-rule", "mandate.hard_nos", `{"unattendedHeat":true}`)
		f.knows(rule)
		f.call("PUT /facets", []object{battery}, robot).is(204)
		f.knows(stated("f-battery", "self.battery", `{"pct":50}`, object{"x-hub-held-back": true, "source": object{"kind": "reported", "actor": "robot:a"}}))
		f.call("PUT /facets", []object{battery}, robot).is(204)
		if got := f.context().Facets[1]; !got.HeldBack || got.Source.Actor != "robot:a" {
			f.Errorf("the robot has left %+v", got)
		}
		time.Sleep(time.Second)
		if own, others := f.call("GET /doubts", nil, robot), f.call("GET /doubts", nil, other); !bytes.Contains(own.body, []byte("f-battery")) || string(others.body) != "[]" {
			f.Errorf("one robot is asked %s, and the other %s", own.body, others.body)
		}
		for _, refused := range []struct {
			who   string
			facet object
		}{
			{other, battery},
			{robot, stated("f-new", "household.health.allergies", peanuts)},
			{robot, stated("f-rule", "self.battery", `{"pct":1}`)},
			{robot, stated("f-new", "self.battery", `{"pct":1}`, object{"source": object{"kind": "reported", "actor": "robot:b"}})},
			{adult, rule},
			{adult, stated("f-rule", "household.health.allergies", peanuts)},
			{adult, stated("f-new", "household.economics.budget_posture", `{"posture":"open"}`)},
		} {
			f.call("PUT /facets", []object{refused.facet}, refused.who).problem(403, "forbidden")
		}
		f.call("PUT /facets", []object{stated("f-new", "household.health.allergies", peanuts)}, adult).is(204)
		f.call("POST /consents", grant("cg-1", facet.DeviceMaker), adult).problem(403, "forbidden")
		f.call("POST /consents", grant("cg-1", facet.DeviceMaker, object{"grantedBy": "guardian"}), f.relative(access.Guardian)).is(201)
		f.call("POST /constraints", asking(facet.Planner), robot).problem(403, "forbidden")
		f.call("POST /constraints", asking(facet.OtherRobot, object{"recipient": "robot:b"}), robot).problem(403, "forbidden")
		f.call("POST /constraints", asking(facet.OtherRobot), robot).is(200)
		if types := into[[]object](f.call("GET /facet-types", nil, robot).is(200)); len(types) != 139 {
			f.Errorf("%d types are listed", len(types))
		}
	})
}

// mayCallAtHome is written out apart from the routes, so that a change to either is noticed.
var mayCallAtHome = map[string]string{
	"owner": "importHouseholdContext createPairingCode addProvider removeProvider addMissionProvider removeMissionProvider addHubCredential removeHubCredential grantAutonomy",
	"owner adult_member": `getHouseholdContext deleteFacet rememberIncident forgetIncident getHouseholdSettings putHouseholdSettings exportHousehold
		eraseHousehold previewRole releaseConstraints listDepartures forgetRecalls planWeek swapMeal getWeekSettings putWeekSettings addHealthPack
		removeHealthPack getObjections getMarketSettings putDeliveryAddress searchProviders getQuotes approveGroceryOrder abandonGroceryOrder
		getAutonomy capAutonomy restoreAutonomy
		getSignals optIntoSignals optOutOfSignals syncSignals understandWish beginMission listMissions getMission advanceMission answerMission
		cancelMission amendMission receiveMissionDelivery revokeMissionProvider disputeWithMissionProvider getMissionLog eraseMission getPortions decidePortions
		listMissionProviders listHubCredentials listMissionRequests approveMissionRequest declineMissionRequest`,
	"agent":                           "requestMission",
	"agent device":                    "proposeMissionEvent",
	"owner adult_member device":       "putFacets listDoubts",
	"owner adult_member agent":        "askHousehold askForQuotes orderGroceries listGroceryOrders checkGroceryOrder cancelGroceryOrder getMissionRequest",
	"owner adult_member agent device": "deriveConstraints",
	"owner adult_member guardian":     "listConsents grantConsent withdrawConsent",
	"owner adult_member guardian worker": `exportInventory importInventory addItem changeItem useItem discardItem removeItem undoUse dismissReorder
		importRecalls getShoppingList`,
	"owner adult_member guardian worker device":                                        "reportStorage",
	"owner adult_member guardian worker guest child":                                   "pantryOverview getCookNow getWeek",
	"owner adult_member guardian worker guest child device":                            "listFacetTypes signalKitchen listTasks reportTask",
	"owner adult_member guardian worker guest child device agent cook viewer stranger": "pair",
}

func TestWhoMayCallEachHouseholdRoute(t *testing.T) {
	withFamily(t, func(f family) {
		tokens := map[string]string{
			"stranger": "Authorization: Bearer cw_guess", "owner": "Authorization: Bearer " + f.secret, "agent": f.token(access.Agent, "agent:a"),
			"device": f.token(access.Device, "robot:a"), "cook": f.token(access.Cook, ""), "viewer": f.token(access.Viewer, ""),
		}
		for _, member := range access.Members()[1:] {
			tokens[string(member)] = f.relative(member)
		}
		audience := audiences(mayCallAtHome)
		for path, methods := range described.Paths {
			if !strings.HasPrefix(path, "/cookwala/") {
				continue
			}
			for method, op := range methods {
				if audience[op.ID] == nil {
					f.Errorf("nothing says who may call %s", op.ID)
				}
				for who, token := range tokens {
					r := f.do(strings.ToUpper(method)+" "+strings.NewReplacer("{", "", "}", "").Replace(path), nil, token)
					if allowed := r.code != 401 && r.code != 403; allowed != slices.Contains(audience[op.ID], who) {
						f.Errorf("%s gives a %s %d", op.ID, who, r.code)
					}
				}
			}
		}
	})
}

func TestNoRetryOutlivesAWithdrawalOrAnErasure(t *testing.T) {
	withFamily(t, func(f family) {
		put, granting, asked := f.key(), f.key(), f.key()
		facets, consent := []object{stated("f-1", "self.firmware", firmware)}, grant("cg-1", facet.DeviceMaker)
		f.call("PUT /facets", facets, put).is(204)
		f.call("PUT /facets", []object{}, put).problem(422, "idempotency-key-reused")
		f.call("POST /consents", consent, granting).is(201)
		f.call("POST /constraints", asking(facet.DeviceMaker), asked).is(200)

		f.call("DELETE /consents/cg-1", nil).is(204)
		f.restart()
		f.call("POST /consents", consent, granting).is(201)
		f.call("POST /consents", consent).problem(409, "conflict")
		again := f.context()
		again.Consents[0].WithdrawnAt = ""
		f.call("PUT /context", again).is(204)
		if v := into[constraint.View](f.call("POST /constraints", asking(facet.DeviceMaker), asked).is(200)); len(v.Disclosed) > 0 {
			f.Errorf("got %+v", v)
		}

		f.call("DELETE /facets/f-1", nil).is(204)
		f.call("DELETE /facets/f-1", nil).problem(404, "not-found")
		f.call("PUT /facets", facets, put).problem(409, "conflict")
		if c := f.context(); len(c.Facets) > 0 || len(c.Erasures) != 1 || c.Erasures[0].CompletedAt == "" {
			f.Errorf("got %+v", c)
		}
	})
}

func (f family) departures() []household.Departure {
	return into[[]household.Departure](f.call("GET /departures", nil).is(200))
}

func TestQuestionsHaveABudgetAndAllThatLeavesIsOnRecord(t *testing.T) {
	withFamily(t, func(f family) {
		f.knows(stated("f-1", "household.health.allergies", peanuts), stated("f-2", "household.health.medications", `{"avoidWithFood":["grapefruit"]}`))
		agent := f.token(access.Agent, "agent:a")
		ask := func(role facet.Role, food string, headers ...string) reply {
			return f.call("POST /questions", asking(role, object{"food": food}), headers...)
		}
		for i, food := range []string{"peanut butter", "grapefruit", "فول سوداني", "rice", "rice", "carrots", "onion", "lemon", "tomato", "potato", "apples"} {
			if got, want := string(ask(facet.Planner, food, agent).is(200).body), fmt.Sprintf(`{"mayEat":%t}`, i > 2); got != want {
				f.Errorf("%s: got %s", food, got)
			}
		}
		f.restart()
		ask(facet.Planner, "lentils", agent).problem(429, "budget-spent")
		ask(facet.Planner, "lentils", f.token(access.Agent, "agent:b")).is(200)
		ask(facet.Delivery, "rice").problem(403, "forbidden")
		if got := ask(facet.Grocer, "grapefruit").is(200).body; string(got) != `{"mayEat":true}` {
			f.Errorf("a grocer learns of a medicine: %s", got)
		}
		time.Sleep(12 * time.Hour)
		ask(facet.Planner, "lentils", agent).is(200)

		f.call("GET /views/grocer", nil).is(200)
		f.call("POST /releases", asking(facet.Grocer, object{"recipient": "did:web:shop.example"})).is(200)
		left := f.departures()
		if len(left) != 14 || left[0].Recipient != "did:web:shop.example" || string(left[0].Constraints[0].Value) != peanuts || left[1].Recipient != "agent:a" || left[1].Answer.Food != "lentils" {
			f.Fatalf("the record is %+v", left)
		}
		f.call("POST /erase", object{"scope": "family", "target": "household.health"}).is(202)
		if body := string(f.call("GET /departures", nil).body); len(f.departures()) != 14 || strings.Contains(body, "peanut") || strings.Contains(body, "grapefruit") || strings.Contains(body, "allergies") {
			f.Errorf("after the erasure the record is %s", body)
		}
	})
}

func TestErasureByScopeAndByAge(t *testing.T) {
	withFamily(t, func(f family) {
		left := func() string {
			c, ids := f.context(), []string{}
			for _, fact := range c.Facets {
				ids = append(ids, fact.ID)
			}
			for _, incident := range c.Incidents {
				ids = append(ids, incident.ID)
			}
			return fmt.Sprint(ids, len(c.Consents))
		}
		old := object{"observedAt": "2026-09-01T00:00:00Z"}
		f.knows(
			stated("seen", "household.behavior.pace", `"slow"`, old), stated("said", "household.health.allergies", peanuts, old),
			stated("room", "space.layout", `{}`), stated("air", "space.environment.climate", `{}`), stated("one", "history.lessons", `1`), stated("two", "history.lessons", `2`),
		)
		f.call("POST /consents", grant("cg-1", facet.DeviceMaker)).is(201)
		for id, date := range map[string]string{"li-old": "2026-01-01", "li-new": "2026-10-01", "li-odd": "2026-10-02"} {
			f.call("POST /incidents", object{"id": id, "date": date, "category": "cw.incident.spill", "involved": []string{"pet"}, "resolved": true}).is(204)
		}
		f.call("POST /incidents", object{"category": "cw.incident.spil", "involved": []string{"pet"}}).problem(422, "unacceptable")
		f.call("DELETE /incidents/li-odd", nil).is(204)
		f.call("PUT /settings", household.Settings{Retention: facet.Retention{FacetsDays: 34, IncidentsDays: 30, ErasureWindowDays: 7}}).is(204)
		if got := left(); got != "[seen said room air one two li-new] 1" {
			f.Errorf("got %s", got)
		}
		time.Sleep(14 * time.Hour)
		if slices.ContainsFunc(f.hub.Home.Known().Facts, func(f *facet.Fact) bool { return f.ID == "seen" }) {
			f.Error("an old observation is dropped only when someone looks")
		}

		for _, bad := range []object{{"scope": "some"}, {"scope": "family"}, {"scope": "family", "target": "household"}, {"scope": "facets", "target": "room"}} {
			f.call("POST /erase", bad).problem(400, "invalid-request")
		}
		for _, step := range []struct{ scope, target, want string }{
			{"family", "space", "[said air one two li-new] 1"},
			{"facet", "cw.facet.history.lessons", "[said air li-new] 1"},
			{"incidents", "", "[said air] 1"},
			{"facets", "", "[] 1"},
			{"all", "", "[] 0"},
		} {
			if f.call("POST /erase", object{"scope": step.scope, "target": step.target}).is(202); left() != step.want {
				f.Errorf("after erasing %s: got %s, want %s", step.scope, left(), step.want)
			}
		}
		if log := f.context().Erasures; len(log) != 6 || slices.ContainsFunc(log, func(e facet.Erasure) bool { return e.Target != "" }) {
			f.Errorf("the log is %+v", log)
		}
	})
}
