package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/trust"
)

// An overseen home has an agent with a mandate.
type overseen struct {
	family
	owner, agent string
	asAgent      object
}

func withAgent(t *testing.T, test func(overseen), options ...func(*kitchen)) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	withFamily(t, func(f family) {
		terms := object{"principal": "human:primary", "agent": "agent:a", "scopes": []string{"start_cooking"}, "expires": "2027-01-01T00:00:00Z"}
		test(overseen{f, "Authorization: Bearer " + f.secret, f.token(access.Agent, "agent:a"),
			object{"requestedBy": "agent:a", "mandate": f.signed(f.signer("human:primary", trust.ForMandates), terms)}})
	}, options...)
}

func TestAnAgentsWaitingMealStopsWhenItsLevelIsLowered(t *testing.T) {
	withAgent(t, func(o overseen) {
		o.startMeal(dinner("dinner", o.asAgent, object{"serveBy": "2026-10-04T19:00:00Z"}), o.agent).is(202)
		capped := func(level string) execution.State {
			o.call("PUT /autonomy/cap", object{"level": level}).is(200)
			time.Sleep(6 * time.Second) // by the bubble's clock
			return into[hub.Meal](o.do("GET /v1/meals/dinner", nil, o.owner).is(200)).Dishes[0].State
		}
		if same, lower := capped("CA1"), capped("CA0"); same.Final() || lower != execution.Stopped {
			o.Errorf("it is %s at its own level, and %s below it", same, lower)
		}
	}, func(k *kitchen) { k.hubConfig.Speed = 1 })
}

func (o overseen) stands(want string) {
	o.Helper()
	if s := into[app.Levels](o.call("GET /autonomy", nil).is(200)).Devices[0]; fmt.Sprint(s.Level, " ", s.DecidedBy) != want {
		o.Errorf("the device stands at %+v, want %s", s, want)
	}
}

// confirmUntil says yes to every question, and counts them.
func (o overseen) confirmUntil(holds func() bool) (asked int) {
	o.Helper()
	o.until("what is awaited", func() bool {
		for _, run := range o.hub.UnderWay() {
			if run.State == execution.NeedsHuman {
				asked++
				o.do("POST /v1/executions/"+run.ID+"/resume", nil, o.key(), fmt.Sprint("If-Match: ", run.Seq), o.owner).is(202)
			}
		}
		return holds()
	})
	return asked
}

func (o overseen) idle() bool { return o.hub.UnderWay() == nil }

func (o overseen) credential(issuer *trust.Signer, level, device string) object {
	key := o.signer("").Record()
	sdjwt, err := credential.Issue(issuer, credential.Claims{
		Type: credential.TypeAutonomy, Subject: key.Owner(), SubjectKey: key, IssuedAt: time.Now(), Expires: time.Now().Add(3 * time.Hour),
		Claims: map[string]document.Raw{"level": fmt.Appendf(nil, "%q", level), "device": fmt.Appendf(nil, "%q", device), "missionTypes": document.Raw(`["home_meal"]`)},
	})
	o.must(err)
	return object{"credential": sdjwt}
}

func TestAnAgentsRunIsConfirmedByAPersonAndAPersonsIsNot(t *testing.T) {
	withAgent(t, func(o overseen) {
		o.start(order("alone", "steamed-fish", o.asAgent, object{"x-hub-human-present": false}), o.agent).refused(execution.NeedsHumanPresent)
		o.start(order("fish", "steamed-fish", o.asAgent), o.agent).in(execution.Accepted)
		s := o.reaches("fish", execution.NeedsHuman)
		o.do("POST /v1/executions/fish/resume", nil, o.key(), ifMatch(s), o.agent).problem(403, "forbidden")
		if due := o.hub.Alerts.Due(); s.Question.Kind != hub.Confirm || o.heating() || len(due) != 1 || due[0].Kind != alert.NeedsPerson {
			o.Errorf("the question is %+v, and the alerts are %+v", s.Question, due)
		}
		o.confirmUntil(o.idle)
		if log := string(o.do("GET /v1/executions/fish/log", nil, o.owner).is(200).body); !strings.Contains(log, `"x-autonomy":"CA1"`) || !strings.Contains(log, `"kind":"confirm"`) {
			o.Errorf("the log is %s", log)
		}

		o.startMeal(dinner("dinner", o.asAgent), o.agent).is(202)
		if asked := o.confirmUntil(o.idle); asked < 2 || o.status("dinner.1").in(execution.Completed).Question != nil {
			o.Errorf("a meal of two dishes was confirmed %d times", asked)
		}

		o.call("PUT /autonomy/cap", object{"level": "CA0"}, o.relative(access.Adult)).is(200)
		o.start(order("capped", "steamed-fish", o.asAgent), o.agent).refused(execution.NotAuthorized)
		if m := into[hub.Meal](o.startMeal(dinner("supper", o.asAgent), o.agent)); m.Dishes[0].State != execution.Refused {
			o.Errorf("at CA0 a meal is %s", m.Dishes[0].State)
		}
		o.heat("own", o.owner)
	})
}

func TestACredentialTheCapAndAnIncidentSetTheLevel(t *testing.T) {
	withAgent(t, func(o overseen) {
		id, maker, adult := o.hub.Default().ID, o.signer("", trust.ForCredentials), o.relative(access.Adult)
		o.stands("CA2 [no_credential cap]")
		o.call("POST /autonomy/credentials", o.credential(o.signer("", trust.ForRecalls), "CA3", id)).is(422)
		o.call("POST /autonomy/credentials", o.credential(maker, "CA3", "another")).is(422)
		o.call("POST /autonomy/credentials", object{"credential": "nonsense"}).is(400)
		o.call("POST /autonomy/credentials", o.credential(maker, "CA3", id)).is(200)
		o.stands("CA2 [cap]")
		o.call("PUT /autonomy/cap", object{"level": "CA4"}, adult).problem(403, "forbidden")
		o.call("PUT /autonomy/cap", object{"level": "CA6"}).is(400)
		o.call("PUT /autonomy/cap", object{"level": "CA4"}).is(200)
		o.stands("CA3 [credential]")

		// At CA3 a proven recipe is cooked with no question.
		soup, _ := cookbook.Recipe("tomato-soup")
		proven, err := document.Parse("proven", []byte(strings.Replace(string(soup.Bytes()), `"V1"`, `"V3"`, 1)))
		o.must(err)
		asked := o.hub.Order(proven, nil)
		asked.HumanPresent, asked.Oversight.Mission = true, "home_meal"
		o.hub.Overseer.Oversee(o.hub.Default(), &asked)
		if asked.Oversight.Level != "CA3" || asked.Oversight.Confirms != 0 {
			o.Errorf("a V3 recipe is overseen as %+v", asked.Oversight)
		}

		ends := func(run, path string, body any, who ...object) {
			o.start(order(run, "tomato-soup", who...), o.owner).in(execution.Accepted)
			o.confirmUntil(o.heating)
			o.do("POST /v1/executions/"+run+path, body, o.owner, o.key()).is(202)
			o.confirmUntil(o.idle)
		}
		smoke := object{"fault": "smoke"}
		ends("own", "/faults", smoke)
		ends("stopped", "/stop", nil, o.asAgent)
		o.stands("CA3 [credential]")
		ends("burnt", "/faults", smoke, o.asAgent)
		o.restart()
		o.stands("CA2 [lowering]")
		if x := into[app.Export](o.call("GET /export", nil).is(200)); len(x.Autonomy.Lowerings[id]) != 1 {
			o.Errorf("the export has %+v", x.Autonomy)
		}
		o.call("DELETE /autonomy/lowerings/another", nil, adult).is(404)
		o.call("DELETE /autonomy/lowerings/"+id, nil, adult).is(200)
		o.stands("CA3 [credential]")
		time.Sleep(3 * time.Hour)
		o.stands("CA2 [no_credential]")

		// A fire in a meal is one incident, whichever dishes see it.
		o.startMeal(dinner("dinner", o.asAgent), o.agent).is(202)
		o.confirmUntil(o.heating)
		for _, dish := range []string{"dinner.1", "dinner.2"} {
			o.do("POST /v1/executions/"+dish+"/faults", smoke, o.owner)
		}
		o.confirmUntil(o.idle)
		o.stands("CA1 [lowering]")
		if all := o.hub.Autonomy.Record().Lowerings[id]; len(all) != 2 || all[1].Run != "dinner" {
			o.Errorf("the lowerings are %+v", all)
		}

		o.must(o.hub.Home.Erase(o.Context(), "all", ""))
		o.restart()
		o.stands("CA1 [cap]")
		for _, r := range o.hub.Vault.All() {
			if slices.ContainsFunc([]string{id, "dinner", "smoke"}, func(word string) bool { return strings.Contains(string(r.Data), word) }) {
				o.Errorf("an erasure has left %s", r.Data)
			}
		}
	})
}
