package mandate_test

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

var now = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

const terms = `{"principal": "person:p", "agent": "agent:a", "scopes": ["order_groceries"],
	"perOrderCap": {"amount": "15.00", "currency": "USD"}, "spendCap": {"amount": "40.00", "currency": "USD"},
	"x-note": "for the week", "expires": "2026-10-05T00:00:00Z"}`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	principal = must(trust.GenerateKey(document.EdDSA, "", "person:p", now.Add(-time.Hour)))
	neighbour = must(trust.GenerateKey(document.EdDSA, "", "person:n", now.Add(-time.Hour)))
	impostor  = must(trust.GenerateKey(document.EdDSA, "", "person:p", now.Add(-time.Hour)))
)

// edit parses text after making each pair of replacements.
func edit(text string, pairs ...string) *document.Document {
	return must(document.Parse("mandate", []byte(strings.NewReplacer(pairs...).Replace(text))))
}

func signed(pairs ...string) *document.Document {
	return must(principal.Sign(edit(terms, pairs...), now))
}

func openOffice(t *testing.T, dir string) *mandate.Office {
	db := must(store.Open(t.Context(), filepath.Join(dir, "hub.db")))
	t.Cleanup(func() { db.Close() })
	return &mandate.Office{
		Keys:  func() (trust.Keyring, error) { return trust.Keyring{principal.Record(), neighbour.Record()}, nil },
		Store: db,
		Now:   func() time.Time { return now },
	}
}

func order(key, amount string) mandate.Order {
	return mandate.Order{Key: key, Ask: mandate.Ask{Agent: "agent:a", Action: "order_groceries", Amount: amount, Currency: "USD", Provider: "grocer-a"}}
}

// wantCharge compares with the total spent, "confirm", the reasons or the error.
func wantCharge(t *testing.T, o *mandate.Office, m *document.Document, order mandate.Order, want any) {
	t.Helper()
	receipt, err := o.Charge(t.Context(), m, order)
	got := fmt.Sprint(receipt.Reasons)
	switch {
	case err != nil:
		got = err.Error()
	case receipt.Charged:
		got = receipt.Spent.Amount
	case receipt.Allowed && receipt.NeedsConfirmation:
		got = "confirm"
	}
	if got != fmt.Sprint(want) {
		t.Errorf("charging %s under key %q: got %s, want %v", order.Amount, order.Key, got, want)
	}
}

func TestCheckAuthenticates(t *testing.T) {
	office := openOffice(t, t.TempDir())
	for name, tt := range map[string]struct {
		mandate *document.Document
		agent   string
		want    trust.Objection
	}{
		"signed by the principal": {mandate: signed()},
		"unsigned":                {mandate: edit(terms), want: "unsigned"},
		"unsigned and expired":    {mandate: edit(terms, "10-05", "10-03"), want: "expired"},
		"a raised cap":            {mandate: edit(string(signed().Bytes()), "40.00", "90.00"), want: "bad_signature"},
		"an untrusted key":        {mandate: must(impostor.Sign(edit(terms), now)), want: "unknown_key"},
		"someone else's key":      {mandate: must(neighbour.Sign(edit(terms), now)), want: "wrong_actor"},
		"no principal":            {mandate: must(neighbour.Sign(edit(terms, "person:p", ""), now)), want: "invalid_mandate"},
		"a null signature":        {mandate: edit(terms, `"x-note"`, `"signature": null, "x-note"`), want: "invalid_mandate"},
		"a misspelt cap":          {mandate: signed("spendCap", "spendcap"), want: "invalid_mandate"},
		"not an object":           {mandate: edit(`[]`), want: "invalid_mandate"},
		"another agent":           {mandate: signed(), agent: "agent:b", want: "wrong_agent"},
		"expired":                 {mandate: signed("10-05", "10-03"), want: "expired"},
	} {
		for _, office.AcceptUnsigned = range []bool{false, true} {
			want := tt.want
			if strings.HasPrefix(name, "unsigned") && !office.AcceptUnsigned {
				want = "unsigned"
			} else if want == "unsigned" {
				want = ""
			}
			ask := order("", "1").Ask
			ask.Agent = cmp.Or(tt.agent, ask.Agent)
			d := must(office.Check(t.Context(), tt.mandate, ask))
			if fmt.Sprint(d.Reasons) != "["+string(want)+"]" || d.Allowed != (want == "") {
				t.Errorf("%s, AcceptUnsigned %v: got %+v, want %q", name, office.AcceptUnsigned, d, want)
			}
		}
	}
}

func TestPublishedRequestNeedsAcceptUnsigned(t *testing.T) {
	request := must(document.Parse("request", standardtest.Read(t, "examples", "core", "execute-request.json")))
	m, office := edit(string(request.At("/mandate"))), openOffice(t, t.TempDir())
	ask := mandate.Ask{Agent: "agent:planner-1", Action: "start_cooking"}
	for _, office.AcceptUnsigned = range []bool{false, true} {
		if d := must(office.Check(t.Context(), m, ask)); d.Allowed != office.AcceptUnsigned {
			t.Errorf("AcceptUnsigned %v: got %+v", office.AcceptUnsigned, d)
		}
	}
}

func TestUnreadableKeysAllowNothing(t *testing.T) {
	broken := errors.New("the list is damaged")
	office := openOffice(t, t.TempDir())
	office.Keys = func() (trust.Keyring, error) { return nil, broken }
	if d, err := office.Check(t.Context(), signed(), order("", "1").Ask); d.Allowed || !errors.Is(err, broken) {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestChargesAddUpOnceEach(t *testing.T) {
	office, m := openOffice(t, t.TempDir()), signed()
	wantCharge(t, office, m, order("a", "14.50"), "14.50")
	wantCharge(t, office, m, order("b", "15"), "29.50")
	wantCharge(t, office, m, order("a", "14.50"), "14.50")
	wantCharge(t, office, m, order("a", "1.00"), mandate.ErrKeyReused)
	wantCharge(t, office, signed("for the week", "another"), order("a", "14.50"), mandate.ErrKeyReused)
	wantCharge(t, office, m, order("c", "10.51"), "[over_cap]")
	wantCharge(t, office, m, order("c", "-5"), "[bad_amount]")
	wantCharge(t, office, m, order("c", ""), mandate.ErrIncomplete)
	wantCharge(t, office, m, order("", "1"), mandate.ErrIncomplete)
	wantCharge(t, office, m, order("c", "10.50"), "40.00")
	if d := must(office.Check(t.Context(), m, order("", "0.01").Ask)); d.Allowed {
		t.Error("Check overlooks what has been spent")
	}
}

func TestConfirmationAnswersConfirmBeforeOnly(t *testing.T) {
	office, m := openOffice(t, t.TempDir()), signed(`"x-note"`, `"confirmBefore": ["new_provider", "payment_over_cap"], "x-note"`)
	confirmed := func(o mandate.Order) mandate.Order {
		o.ConfirmedBy = "person:p"
		return o
	}
	wantCharge(t, office, m, order("a", "10"), "confirm")
	wantCharge(t, office, m, order("b", "10"), "confirm")
	wantCharge(t, office, m, confirmed(order("a", "10")), "10")
	wantCharge(t, office, m, order("a", "10"), "10") // how the agent learns of it
	wantCharge(t, office, m, order("b", "10"), "20") // the provider is no longer new
	wantCharge(t, office, m, confirmed(order("c", "15.01")), "[over_cap]")
}

func TestEveryCopySharesOneAccount(t *testing.T) {
	office := openOffice(t, t.TempDir())
	office.AcceptUnsigned = true
	unsigned := must(trust.Conceal(edit(terms), "/x-note"))
	first := must(principal.Sign(unsigned, now))
	copies := []*document.Document{first, must(principal.Sign(unsigned, now.Add(time.Second))), must(trust.Disclose(first)), unsigned}
	for i, m := range copies {
		wantCharge(t, office, m, order(fmt.Sprint("before", i), "1"), i+1)
	}
	for range 2 {
		if err := office.Revoke(t.Context(), first); err != nil {
			t.Fatal(err)
		}
	}
	for _, m := range copies {
		wantCharge(t, office, m, order("after", "1"), "[revoked]")
	}
	wantCharge(t, office, first, order("before0", "1"), 1) // a lost receipt can still be had
	wantCharge(t, office, signed(), order("after", "1"), 1)
}

func TestCapHoldsAcrossStoreHandles(t *testing.T) {
	dir, m := t.TempDir(), signed()
	offices := []*mandate.Office{openOffice(t, dir), openOffice(t, dir)}
	var (
		wg      sync.WaitGroup
		charged atomic.Int32
	)
	for i := range 60 { // 30 orders, each through both handles
		wg.Go(func() {
			receipt, err := offices[i%2].Charge(t.Context(), m, order(fmt.Sprint(i/2), "3.00"))
			if err != nil {
				t.Error(err)
			}
			if receipt.Charged {
				charged.Add(1)
			}
		})
	}
	wg.Wait()
	account := must(offices[0].Store.MandateAccount(t.Context(), m.Hash()))
	if charged.Load() != 2*13 || account.Spent["USD"] != "39.00" {
		t.Errorf("%d receipts and a total of %s, want 13 orders twice each and 39.00", charged.Load(), account.Spent["USD"])
	}
}
