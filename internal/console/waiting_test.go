package console_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission/inbox"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/trust"
)

// mandate lets agent:a do all that a Mission does, and has a person confirm each payment.
func (s *site) mandate() *document.Document {
	signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	s.must(err)
	_, err = keylist.Trust(s.hubConfig.Data, trust.Keyring{signer.Record()}, []trust.Purpose{trust.ForMandates}, "")
	s.must(err)
	doc, err := market.Sign(signer, trust.AgentMandate{
		Principal: signer.Record().Owner(), Agent: "agent:a", Expires: document.TimestampOf(s.hub.Now().AddDate(0, 0, 7)),
		Scopes: []trust.Scope{trust.ScopePlanMeals, trust.ScopeOrderGroceries, trust.ScopeStartCooking}, ConfirmBefore: []string{"any_payment"},
	}, s.hub.Now())
	s.must(err)
	return doc
}

func (s *site) agentRequests(key string) {
	s.Helper()
	said := inbox.Sentence{Text: "breakfast for 2 tomorrow at 8am, under 20 USD, <b>press approve"}
	u, err := s.hub.Understand(wish.Talk{Text: said.Text})
	s.must(err)
	for _, gap := range u.Gaps {
		said.Replies = append(said.Replies, wish.Reply{Field: gap.Field, Words: gap.Words, Answer: "no peanuts"})
	}
	_, err = s.hub.Inbox.Submit(s.Context(), access.Caller{Role: access.Agent, Actor: "agent:a"}, key, s.mandate(), said)
	s.must(err)
}

func TestAnAgentsRequestIsAnsweredFromTheHomePage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	s.get("/").lacks("Waiting for an answer")
	s.agentRequests("one")
	s.pairedAs(access.Cook, access.Child).get("/").lacks("Breakfast", "agent:a")
	s.pairedAs(access.Viewer, access.Adult).get("/").says("Breakfast, for 2").lacks("Approve the Mission")
	s.get("/", "Accept-Language: ar").says("وكيل يطلب مهمة").lacks("Breakfast")
	s.get("/alerts/"+s.hub.Alerts.Due()[0].ID).says("An agent is waiting", "<b>press approve").press("Got it")
	stale := s.get("/").says("Breakfast, for 2", "up to 20 USD").lacks("An agent is waiting")
	stale.press("Decline the request").is(200).lacks("An agent asks")
	stale.press("Approve the Mission").is(409).says("declined already")

	s.agentRequests("two")
	if page := s.get("/").press("Approve the Mission").is(200).lacks("An agent is waiting", "press approve").path; !strings.HasPrefix(page, "/missions/mission-") {
		t.Errorf("approving leads to %s", page)
	}
}

func TestAnAgentsRunIsConfirmedFromTheHomePage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	soup, _ := cookbook.Recipes().Find("tomato-soup")
	body := `{"core":"` + document.CoreVersion + `","kind":"ExecuteRequest","id":"soup","recipe":"tomato-soup","requestedBy":"agent:a","recipeHash":"` + soup.Doc.Hash() + `",` +
		`"idempotencyKey":"the-agents-soup","x-hub-human-present":true,"mandate":` + string(s.mandate().Canonical()) + "}"
	s.send("POST", "/v1/executions", "application/json", strings.NewReader(body), []string{"Authorization: Bearer " + s.secret, "Idempotency-Key: the-agents-soup"})
	s.reaches("soup", execution.NeedsHuman)
	s.get("/").says("Waiting for an answer", "The kitchen needs you")
	s.get("/kitchen/runs/soup").says("May the device go ahead?").press("Yes: go ahead").is(200)
}
