package api_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

// A mandateDesk is a hub that trusts one principal, and a mandate of theirs for
// agent:a: 15 an order, 40 in all, and ask before a new provider.
type mandateDesk struct {
	*testing.T
	server  *api.Server
	secrets map[string]string
	mandate string
}

// openMandateDesk makes a token for each holder: a role, or an agent's id.
func openMandateDesk(t *testing.T, holders ...string) *mandateDesk {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	now := func() time.Time { return time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC) }
	dir := t.TempDir()
	principal, err := trust.GenerateKey(document.EdDSA, "", "person:p", now())
	check(err)
	_, err = keylist.Trust(dir, trust.Keyring{principal.Record()}, []trust.Purpose{trust.ForMandates}, "")
	check(err)
	// A struct would drop the empty agentInfo, and so break the signature.
	doc, err := document.Parse("mandate", []byte(`{"principal": "person:p", "agent": "agent:a", "agentInfo": {}, "scopes": ["order_groceries"],
		"perOrderCap": {"amount": "15", "currency": "USD"}, "spendCap": {"amount": "40", "currency": "USD"},
		"confirmBefore": ["new_provider"], "expires": "2026-10-05T00:00:00Z"}`))
	check(err)
	doc, err = principal.Sign(doc, now())
	check(err)

	h, err := app.OpenHub(t.Context(), app.HubConfig{Data: dir, Now: now})
	check(err)
	t.Cleanup(func() { check(h.Close(context.WithoutCancel(t.Context()))) })
	d := &mandateDesk{T: t, secrets: map[string]string{}, mandate: string(doc.Bytes())}
	for _, holder := range holders {
		token := access.Token{Role: access.Role(holder), CreatedAt: now()}
		if strings.HasPrefix(holder, "agent:") {
			token.Role, token.Actor = access.Agent, holder
		}
		d.secrets[holder], err = access.Mint(&token)
		check(err)
		check(h.Store.AddToken(t.Context(), token))
	}
	gate, err := access.NewGate(t.Context(), h.Store, "", true, now)
	check(err)
	d.server = api.New(api.Config{Hub: h.Hub, Gate: gate, Log: h.Log})
	return d
}

// post returns the status code and the body of the reply, as one line.
func (d *mandateDesk) post(holder, route, key, members string) string {
	r := httptest.NewRequest("POST", "http://localhost/v1/mandates/"+route, strings.NewReader(`{`+members+`"mandate":`+d.mandate+`}`))
	r.Header.Set("Authorization", "Bearer "+d.secrets[holder])
	r.Header.Set("Idempotency-Key", "order-key-"+key)
	w := httptest.NewRecorder()
	d.server.ServeHTTP(w, r)
	return fmt.Sprint(w.Code, " ", w.Body)
}

func (d *mandateDesk) want(want, holder, route, key, members string) {
	d.Helper()
	if got := d.post(holder, route, key, members); !strings.Contains(got, want) {
		d.Errorf("%s sent {%s} to %s:\n got %s\nwant %s", holder, members, route, got, want)
	}
}

func groceries(amount string) string {
	return `"action":"order_groceries","provider":"grocer-a","currency":"USD","amount":"` + amount + `",`
}

const confirming = `"confirm":true,`

func TestMandateIsChargedConfirmedAndRevoked(t *testing.T) {
	d := openMandateDesk(t, "agent:a", "cook")
	const receipt = `200 {"allowed":true,"needsConfirmation":false,"reasons":[],"charged":true,"spent":{"amount":"12.50","currency":"USD"}}`
	d.want(`200 {"allowed":true,"needsConfirmation":true,"reasons":[]}`, "agent:a", "check", "", groceries("12.50"))
	d.want(`"needsConfirmation":true,"reasons":[],"charged":false}`, "agent:a", "charges", "1", groceries("12.50"))
	d.want("403 ", "agent:a", "charges", "1", groceries("12.50")+confirming)
	d.want(receipt, "cook", "charges", "1", groceries("12.50")+confirming)
	d.want(receipt, "agent:a", "charges", "1", groceries("12.50"))
	d.want("422 ", "agent:a", "charges", "1", groceries("12.51"))
	d.want(`["over_cap"],"charged":false}`, "cook", "charges", "2", groceries("15.01")+confirming)
	d.want(`"amount":"27.50"`, "agent:a", "charges", "2", groceries("15"))
	d.want(`["over_cap"]`, "cook", "check", "", groceries("12.51"))

	d.want("403 ", "agent:a", "revocations", "", "")
	d.want(`200 {"revoked":"sha256:`, "cook", "revocations", "", "")
	d.want(`["revoked"],"charged":false}`, "agent:a", "charges", "3", groceries("1"))
}

func TestMandateRoutesKnowTheirCallers(t *testing.T) {
	d := openMandateDesk(t, "agent:b", "viewer", "operator")
	for _, route := range []string{"check", "charges"} {
		d.want(`["wrong_agent"]`, "agent:b", route, "1", groceries("1"))
		d.want("403 ", "agent:b", route, "1", groceries("1")+`"agent":"agent:a",`)
		d.want(`["wrong_agent"]`, "operator", route, "1", groceries("1")+`"agent":"agent:b",`)
	}
	for _, route := range []string{"check", "charges", "revocations"} {
		d.want("403 ", "viewer", route, "1", groceries("1"))
		d.want("401 ", "nobody", route, "1", groceries("1"))
	}

	open := openMandateDesk(t)
	open.want(`"allowed":true`, "nobody", "check", "", groceries("1"))
	open.want("401 ", "nobody", "charges", "1", groceries("1")+confirming)
}

func TestMandateRoutesRefuseBadBodies(t *testing.T) {
	d := openMandateDesk(t, "cook")
	d.want(`needs an \"action\"`, "cook", "check", "", "")
	d.want("/amount: expected a string", "cook", "check", "", `"action":"order_groceries","amount":12.5,`)
	d.want("a charge needs", "cook", "charges", "1", `"action":"order_groceries","amount":"1",`)
	d.want(`["bad_amount"]`, "cook", "charges", "1", groceries("1e999999999"))
	altered := strings.Replace(d.mandate, "00:00:00Z", "00:00:00+00:00", 1)
	for _, d.mandate = range []string{"null", "{}", `"sha256:00"`, altered} {
		d.want("400 ", "cook", "revocations", "", "")
	}
}

func TestMandateCapHoldsUnderConcurrentCharges(t *testing.T) {
	d := openMandateDesk(t, "agent:a", "cook")
	d.want(`"charged":true`, "cook", "charges", "first", groceries("1.00")+confirming)
	var (
		wg               sync.WaitGroup
		charged, refused atomic.Int32
	)
	for i := range 100 {
		wg.Go(func() {
			switch got := d.post("agent:a", "charges", fmt.Sprint(i), groceries("3.00")); {
			case strings.Contains(got, `"charged":true`):
				charged.Add(1)
			case strings.Contains(got, `["over_cap"]`):
				refused.Add(1)
			}
		})
	}
	wg.Wait()
	if charged.Load() != 13 || refused.Load() != 87 {
		t.Errorf("%d were charged and %d were over the cap, want 13 and 87", charged.Load(), refused.Load())
	}
	d.want(`"amount":"40.00"`, "agent:a", "charges", "last", groceries("0"))
}
