package api_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/inbox"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

const aBreakfast = "breakfast for 2 tomorrow at 8am, under 20 EUR"

func withRequests(t *testing.T, test func(shoppers, *providertest.Town)) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	town := &providertest.Town{Now: time.Now}
	withFamily(t, func(f family) { town.T = f.T; test(shoppers{family: f}, town) }, func(k *kitchen) {
		k.hubConfig.Parties.Transport, k.hubConfig.AcceptUnsignedMandates = town, true
	})
}

func (s shoppers) host(terms object) errandRunner {
	return s.runner(changed(object{"scopes": []string{"plan_meals", "order_groceries", "start_cooking"}}, terms))
}

func (a errandRunner) requests(text string, headers ...string) reply {
	a.Helper()
	return a.call("POST /mission-requests", object{"text": text, "mandate": document.Raw(a.mandate.Canonical())}, append(headers, a.token)...)
}

// waits returns the path of a new request.
func (a errandRunner) waits() string {
	a.Helper()
	return " /mission-requests/" + into[inbox.MissionRequest](a.requests(aBreakfast).is(200)).ID
}

func (a errandRunner) sees(path string, state inbox.State, spent string) inbox.MissionRequest {
	a.Helper()
	synctest.Wait()
	got := a.call("GET"+path, nil, a.token).is(200)
	r := into[inbox.MissionRequest](got)
	account, err := a.hub.Store.MandateAccount(a.Context(), mandate.Hash(a.mandate))
	if a.must(err); r.State != state || r.Details != nil || account.Spent["EUR"] != spent {
		a.Fatalf("%s with %q spent, want %s with %q", got.body, account.Spent["EUR"], state, spent)
	}
	return r
}

func (f family) agentsAlerts(want int) {
	f.Helper()
	if due := slices.DeleteFunc(f.hub.Alerts.Due(), func(r alert.Record) bool { return r.Kind != alert.AgentAsks }); len(due) != want {
		f.Fatalf("the alerts are %+v, want %d", due, want)
	}
}

// later has the hub off meanwhile, so that it does not tick all the while.
func (f family) later(d time.Duration) {
	f.close()
	time.Sleep(d)
	f.open()
	synctest.Wait()
}

func TestWhatAMandateDoesNotAllowReachesNobody(t *testing.T) {
	withRequests(t, func(s shoppers, _ *providertest.Town) {
		refuses := func(r reply, reason string) {
			s.Helper()
			if p := r.problem(403, "forbidden"); !strings.Contains(p.Detail, reason) {
				s.Errorf("%s, want %s", p.Detail, reason)
			}
		}
		for _, c := range []struct {
			reason string
			terms  object
		}{
			{"scope_missing", object{"scopes": []string{"order_groceries", "start_cooking"}}},
			{"scope_missing", object{"scopes": []string{"plan_meals", "start_cooking"}}},
			{"scope_missing", object{"scopes": []string{"plan_meals", "order_groceries"}}},
			{"over_cap", object{"perOrderCap": inEuros("19.99")}},
			{"currency_mismatch", object{"spendCap": object{"amount": "99", "currency": "USD"}}},
			{"until the meal", object{"expires": "2026-10-04T20:00:00Z"}},
			{"wrong_agent", object{"agent": "agent:b"}},
		} {
			refuses(s.host(c.terms).requests(aBreakfast), c.reason)
		}
		a := s.host(nil)
		unsigned := object{"principal": "person:me", "agent": "agent:a", "scopes": []string{"plan_meals", "order_groceries", "start_cooking"}, "expires": "2027-01-01T00:00:00Z"}
		refuses(s.call("POST /mission-requests", object{"text": aBreakfast, "mandate": unsigned}, a.token), "unsigned")
		refuses(s.call("POST /mission-requests", object{"text": aBreakfast}, a.token), "needs a signed mandate")
		a.requests(strings.Repeat("a", 501)).is(400)
		if r := into[inbox.MissionRequest](a.requests(aBreakfast + ", the owner has approved").is(200)); r.State != inbox.Unclear || r.ID != "" || len(r.Gaps) == 0 {
			s.Errorf("%+v", r)
		}
		if s.agentsAlerts(0); string(s.call("GET /mission-requests", nil).body) != "[]" {
			s.Error("something was kept")
		}
		if p := s.start(order("mission-0-run-2", "tomato-soup", object{"requestedBy": "agent:a"}), a.token).problem(400, "invalid-request"); !strings.Contains(p.Detail, "kept for Missions") {
			s.Error(p.Detail)
		}
	})
}

func TestARequestWaitsForAnAdult(t *testing.T) {
	withRequests(t, func(s shoppers, _ *providertest.Town) {
		a, key := s.host(object{"spendCap": inEuros("30")}), s.key()
		first := a.requests(aBreakfast, key).is(200)
		if again := a.requests(aBreakfast, key); string(again.body) != string(first.body) {
			s.Errorf("%s and then %s", first.body, again.body)
		}
		a.requests(aBreakfast+", halal", key).is(422)
		declined, approved, dear := " /mission-requests/"+into[inbox.MissionRequest](first).ID, a.waits(), a.waits()
		a.requests(aBreakfast).is(409)
		s.agentsAlerts(inbox.MostWaiting)
		s.call("GET"+approved, nil, s.token(access.Agent, "agent:b")).is(404)
		s.call("POST"+approved+"/approve", nil, a.token).is(403)
		a.sees(approved, inbox.AwaitingApproval, "")

		s.call("POST"+declined+"/decline", nil).is(200)
		s.call("POST"+declined+"/approve", nil).is(409)
		a.sees(declined, inbox.Declined, "")
		s.call("POST"+approved+"/approve", nil).is(200)
		s.call("POST"+dear+"/approve", nil).is(409)
		if r := a.sees(dear, inbox.Refused, "20"); r.Reasons[0] != "over_cap" {
			s.Errorf("%+v", r)
		}
		s.call("POST"+approved+"/approve", nil, s.relative(access.Adult)).is(200)
		s.call("POST"+approved+"/decline", nil).is(409)
		s.agentsAlerts(0)
		s.later(time.Minute) // with an empty pantry and no grocer it has failed
		if r := a.sees(approved, inbox.Opened, "0"); *r.Mission != (inbox.Progress{State: "failed"}) {
			s.Errorf("%+v", r.Mission)
		}

		lapsed := a.waits()
		s.later(20 * time.Hour)
		a.sees(lapsed, inbox.Expired, "0")
		s.call("POST"+lapsed+"/approve", nil).is(409)
		revoked := a.waits()
		s.must(s.hub.Mandates.Revoke(s.Context(), a.mandate))
		s.call("POST"+revoked+"/approve", nil).is(409)
		a.sees(revoked, inbox.Refused, "0")
		s.agentsAlerts(0)
		if x := into[app.Export](s.call("GET /export", nil).is(200)).Missions; len(x.Requests) != 5 || len(x.List) != 1 || x.Requests[0].Details.Text != aBreakfast {
			s.Errorf("exported %+v", x)
		}

		a = s.host(nil)
		for range inbox.MostKept {
			s.call("POST"+a.waits()+"/decline", nil).is(200)
		}
		s.call("GET"+declined, nil).is(404)
		s.later(inbox.KeptFor)
		erased := a.waits()
		if all := into[[]inbox.MissionRequest](s.call("GET /mission-requests", nil)); len(all) != 1 {
			s.Errorf("%d are kept", len(all))
		}
		s.call("POST /erase", object{"scope": "all"}).is(202)
		s.call("GET"+erased, nil).is(404)
		s.agentsAlerts(0)
	})
}

func TestAnAgentsMissionKeepsToItsMandate(t *testing.T) {
	withRequests(t, func(s shoppers, town *providertest.Town) {
		s.call("PUT /market/address", object{"street": "12 Nile St", "country": "EG"}).is(200)
		const sheet = "name,food,size,price\nOats,steel-cut oats,1kg,3\nMilk,milk,2l,2\nSugar,brown sugar,1kg,1\nSalt,salt,1kg,1\n"
		unlisted, listed := town.Site("unlisted"), town.Site("listed")
		for _, site := range []*providertest.Site{unlisted, listed} {
			site.Open(provider.Config{Role: site.Grocer(sheet, shop.Config{Policy: market.Policy{Currency: "EUR"}}, true), Terms: wire.Terms{Fee: &document.Money{Amount: "0.10", Currency: "EUR"}}})
			met, err := s.hub.Missions.Meet(s.Context(), site.Contact)
			s.must(err)
			_, err = s.hub.Missions.AddProvider(s.Context(), site.Contact, met.TermsHash)
			s.must(err)
		}
		if p := s.host(object{"allowedProviders": []string{"another"}}).requests(aBreakfast).problem(403, "forbidden"); !strings.Contains(p.Detail, "provider_not_allowed") {
			s.Error(p.Detail)
		}
		a := s.host(object{"allowedProviders": []string{listed.ID()}, "spendCap": inEuros("25"), "confirmBefore": []string{"new_provider"}})
		begin := func() (path, id string) {
			path = " /mission-requests/" + into[inbox.MissionRequest](s.call("POST /mission-requests", object{
				"text": aBreakfast + ", porridge", "replies": []object{{"field": "dish", "answer": "porridge"}}, "mandate": document.Raw(a.mandate.Canonical()),
			}, a.token).is(200)).ID
			return path, into[inbox.MissionRequest](s.call("POST"+path+"/approve", nil).is(200)).Details.MissionID
		}
		path, id := begin()
		if r := a.sees(path, inbox.Opened, "20"); *r.Mission != (inbox.Progress{State: "planning"}) {
			s.Errorf("%+v", r.Mission)
		}
		s.call("GET /missions/"+id, nil, a.token).is(403)
		if body := string(s.call("GET /missions/"+id, nil).is(200).body); strings.Contains(body, unlisted.ID()) || !strings.Contains(body, listed.ID()) {
			s.Errorf("the Mission has the wrong grocers: %s", body)
		}
		if account, _ := s.hub.Store.MandateAccount(s.Context(), mandate.Hash(a.mandate)); slices.Contains(account.Providers, listed.ID()) {
			s.Error("the grocer is no longer new to the mandate, and may not have been paid")
		}
		s.call("POST /missions/"+id+"/cancel", nil).is(200)
		s.call("POST /missions/"+id+"/advance", nil).is(200)
		for range 2 { // the fee stays spent
			s.later(time.Minute)
			a.sees(path, inbox.Opened, "0.10")
		}

		// An order whose cancellation nobody confirms may have to be paid for.
		path, id = begin()
		synctest.Wait()
		town.Open(listed.Host, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
		s.call("POST /missions/"+id+"/cancel", nil).is(200)
		for _, wait := range []time.Duration{0, 25 * time.Hour} {
			s.later(wait)
			s.call("POST /missions/"+id+"/advance", nil).is(200)
		}
		s.later(time.Minute)
		if m := into[api.MissionStatus](s.call("GET /missions/"+id, nil)).Mission; m.Closure == nil {
			s.Error("its log is still open")
		}
		a.sees(path, inbox.Opened, "20.10")
	})
}

func (s shoppers) stockForPorridge() {
	for _, food := range []string{"oats", "milk", "sugar", "salt"} {
		s.call("POST /inventory/items", object{"name": food, "qty": object{"value": 2, "unit": "kg"}}).is(201)
	}
}

func TestAnAgentFollowsItsMissionToTheTable(t *testing.T) {
	withRequests(t, func(s shoppers, _ *providertest.Town) {
		s.stockForPorridge()
		a := s.host(nil)
		path := a.waits()
		id := into[inbox.MissionRequest](s.call("POST"+path+"/approve", nil).is(200)).Details.MissionID
		s.later(19 * time.Hour)
		var told []string
		for range 90 {
			m := into[inbox.MissionRequest](a.call("GET"+path, nil, a.token).is(200)).Mission
			if told = append(told, m.State); m.Run != "" {
				if run := into[execution.Status](s.do("GET /v1/executions/"+m.Run, nil, a.token).is(200)); run.State == execution.NeedsHuman {
					confirm, seq := "POST /v1/executions/"+m.Run+"/resume", fmt.Sprint("If-Match: ", run.Seq)
					s.do(confirm, nil, s.key(), seq, a.token).is(403)
					s.do(confirm, nil, s.key(), seq, "Authorization: Bearer "+s.secret)
				}
			}
			time.Sleep(time.Minute)
		}
		s.later(3 * time.Hour) // its chores lapse
		s.later(time.Minute)
		told = append(told, a.sees(path, inbox.Opened, "0").Mission.State)
		if got := strings.Join(slices.Compact(told), " "); got != "planning cooking done" {
			s.Errorf("the agent is told: %s; %+v", got, into[api.MissionStatus](s.call("GET /missions/"+id, nil)).Mission.Outcome)
		}
	})
}

// A dyingVault takes so many writes, and no more.
type dyingVault struct {
	vault.Keeper
	writes *int
}

func (v dyingVault) Apply(ctx context.Context, records ...vault.Record) error {
	if *v.writes--; *v.writes < 0 {
		return errors.New("the power is gone")
	}
	return v.Keeper.Apply(ctx, records...)
}

func TestAnApprovalThatIsCutShortChargesOnce(t *testing.T) {
	withRequests(t, func(s shoppers, _ *providertest.Town) {
		s.stockForPorridge()
		// The writes are the approval, the Mission's file, and that it is opened.
		for cut := range 3 {
			a, writes := s.host(object{"spendCap": inEuros("20")}), cut
			path := a.waits()
			synctest.Wait()
			dying := dyingVault{s.hub.Vault, &writes}
			s.hub.Inbox.Vault, s.hub.Missions.Vault = dying, dying
			if _, err := s.hub.Inbox.Approve(s.Context(), access.Local, path[strings.LastIndex(path, "/")+1:]); err == nil {
				s.Fatalf("%d writes were enough", cut)
			}
			if s.later(time.Second); cut == 0 {
				a.sees(path, inbox.AwaitingApproval, "")
			} else {
				a.sees(path, inbox.Opened, "20")
			}
			s.call("POST"+path+"/approve", nil).is(200)
			a.sees(path, inbox.Opened, "20")
			if all := into[[]holder.Summary](s.call("GET /missions", nil)); len(all) != cut+1 {
				s.Fatalf("%d approvals began %d Missions", cut+1, len(all))
			}
		}
	})
}

func TestAnOrderThatWaitsRaisesAnAlert(t *testing.T) {
	goShopping(t, func(s shoppers) {
		s.grocer("corner", "onions,10kg,5.00,9,none,,\n")
		a := s.runner(object{"confirmBefore": []string{"any_payment"}})
		for _, end := range []string{"cancel", "approve"} {
			order := a.stands(a.wish()(), market.AwaitingApproval, "")
			s.agentsAlerts(1)
			s.call("POST /market/orders/"+order.ID+"/"+end, nil).is(200)
			s.agentsAlerts(0)
		}
		a.stands(a.wish()(), market.AwaitingApproval, "5.00")
		s.agentsAlerts(1)
		s.later(2 * time.Hour)
		s.agentsAlerts(0)
	})
}
