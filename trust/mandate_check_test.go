package trust_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func TestMandateCheck(t *testing.T) {
	type (
		mandate = trust.AgentMandate
		act     = trust.Act
	)
	now := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)
	usd := func(amount string) *document.Money { return &document.Money{Amount: amount, Currency: "USD"} }
	order := func(amount string) act {
		return act{Action: "order_groceries", Amount: amount, Currency: "USD", Provider: "grocer-a"}
	}
	spent := func(amount string) trust.Usage { return trust.Usage{Spent: map[string]string{"USD": amount}} }
	confirm := func(occasion string) func(*mandate) {
		return func(m *mandate) { m.ConfirmBefore = []string{occasion} }
	}
	uncapped := func(m *mandate) { m.SpendCap, m.PerOrderCap = nil, nil }
	cook := act{Action: "start_cooking"}

	for name, tt := range map[string]struct {
		change func(*mandate)
		act    act
		used   trust.Usage
		want   string // "yes", "confirm" or the reasons
	}{
		"in scope":         {act: cook, want: "yes"},
		"out of scope":     {act: act{Action: "offer_surplus"}, want: "[scope_missing]"},
		"no action":        {want: "[scope_missing]"},
		"irreversible":     {act: act{Action: "irreversible", Amount: "NaN"}, want: "[always_confirm]"},
		"safety override":  {change: func(m *mandate) { m.Scopes[0] = "safety_override" }, act: act{Action: "safety_override"}, want: "[always_confirm]"},
		"the last instant": {change: func(m *mandate) { m.Expires = "2026-10-04T15:00:00+03:00" }, act: cook, want: "yes"},
		"expired":          {change: func(m *mandate) { m.Expires = "2026-10-04T14:59:59+03:00" }, act: cook, want: "[expired]"},
		"no expiry":        {change: func(m *mandate) { m.Expires = "" }, act: cook, want: "[invalid_timestamp]"},
		"reasons in order": {
			change: func(m *mandate) { m.Expires = "2020-01-01T00:00:00Z" },
			act:    act{Action: "claim_surplus", Amount: "60", Provider: "grocer-b"},
			want:   "[scope_missing expired provider_not_allowed over_cap]",
		},

		"at the order cap":       {act: order("15"), want: "yes"},
		"a millionth over":       {act: order("15.000001"), want: "[over_cap]"},
		"at the total":           {act: order("10.10"), used: spent("29.90"), want: "yes"},
		"over the total":         {act: order("10.11"), used: spent("29.90"), want: "[over_cap]"},
		"only a total":           {change: func(m *mandate) { m.PerOrderCap = nil }, act: order("40.01"), want: "[over_cap]"},
		"total below order cap":  {change: func(m *mandate) { m.SpendCap = usd("5") }, act: order("6"), want: "[over_cap]"},
		"tenths add exactly":     {change: func(m *mandate) { m.SpendCap = usd("0.3") }, act: order("0.2"), used: spent("0.1"), want: "yes"},
		"another currency":       {act: act{Action: "order_groceries", Amount: "1", Currency: "KWD", Provider: "grocer-a"}, want: "[currency_mismatch]"},
		"no currency, same caps": {act: act{Action: "order_groceries", Amount: "11", Provider: "grocer-a"}, used: spent("30"), want: "[over_cap]"},
		"caps that disagree":     {change: func(m *mandate) { m.SpendCap.Currency = "EUR" }, act: order("1"), want: "[currency_mismatch]"},
		"an unreadable cap":      {change: func(m *mandate) { m.SpendCap = usd("1e9") }, act: order("1"), want: "[invalid_mandate]"},
		"an unreadable total":    {act: order("1"), used: spent("-100"), want: "[bad_amount]"},
		"NaN":                    {act: order("NaN"), want: "[bad_amount]"},
		"negative":               {act: order("-1"), want: "[bad_amount]"},
		"negative, no caps":      {change: uncapped, act: order("-1"), want: "[bad_amount]"},
		"an exponent":            {act: order("1e-2000000000"), want: "[bad_amount]"},
		"a megabyte of digits":   {act: order(strings.Repeat("9", 1<<20)), want: "[bad_amount]"},
		"a trailing newline":     {act: order("1\n"), want: "[bad_amount]"},
		"no amount":              {act: order(""), want: "[bad_amount]"},
		"no amount, no caps":     {change: uncapped, act: order(""), want: "yes"},
		"any amount, no caps":    {change: uncapped, act: order("9999"), want: "yes"},
		"paying in other scopes": {act: act{Action: "start_cooking", Amount: "16", Provider: "grocer-a"}, want: "[over_cap]"},
		"no provider":            {act: act{Action: "order_groceries", Amount: "1"}, want: "[provider_not_allowed]"},
		"no provider, no list":   {change: func(m *mandate) { m.AllowedProviders = nil }, act: act{Action: "order_groceries", Amount: "1"}, want: "yes"},

		"any_payment, an order":    {change: confirm("any_payment"), act: order("1"), want: "confirm"},
		"any_payment, cooking":     {change: confirm("any_payment"), act: cook, want: "yes"},
		"new_provider, new":        {change: confirm("new_provider"), act: order("1"), want: "confirm"},
		"new_provider, paid":       {change: confirm("new_provider"), act: order("1"), used: trust.Usage{Providers: []string{"grocer-a"}}, want: "yes"},
		"new_provider, cooking":    {change: confirm("new_provider"), act: cook, want: "yes"},
		"sharing_data, sharing":    {change: confirm("sharing_data"), act: act{Action: "share_data"}, want: "confirm"},
		"sharing_data, an order":   {change: confirm("sharing_data"), act: order("1"), want: "yes"},
		"a diet is a setting":      {change: confirm("diet_or_allergen_change"), act: act{Action: "change_settings"}, want: "confirm"},
		"payment_over_cap, within": {change: confirm("payment_over_cap"), act: order("1"), want: "yes"},
		"the action by name":       {change: confirm("start_cooking"), act: cook, want: "confirm"},
		"new_provider, unnamed": {
			change: func(m *mandate) { m.AllowedProviders, m.ConfirmBefore = nil, []string{"new_provider"} },
			act:    act{Action: "order_groceries", Amount: "1"}, used: trust.Usage{Providers: []string{""}}, want: "confirm",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := mandate{
				Scopes:   []trust.Scope{trust.ScopeStartCooking, trust.ScopeOrderGroceries, trust.ScopeShareData, trust.ScopeChangeSettings},
				SpendCap: usd("40.00"), PerOrderCap: usd("15.00"), AllowedProviders: []string{"grocer-a"},
				Expires: "2026-10-05T00:00:00Z",
			}
			if tt.change != nil {
				tt.change(&m)
			}
			d := m.Check(tt.act, tt.used, now)
			got := fmt.Sprint(d.Reasons)
			if d.Allowed {
				got = map[bool]string{false: "yes", true: "confirm"}[d.NeedsConfirmation]
			}
			if got != tt.want || d.Allowed != (len(d.Reasons) == 0) || !d.Allowed && !d.NeedsConfirmation {
				t.Errorf("got %+v, want %s", d, tt.want)
			}
		})
	}
}

func ExampleAgentMandate_Check() {
	mandate := trust.AgentMandate{
		Scopes:   []trust.Scope{trust.ScopeOrderGroceries},
		SpendCap: &document.Money{Amount: "40.00", Currency: "EUR"},
		Expires:  "2026-10-05T00:00:00Z",
	}
	basket := trust.Act{Action: "order_groceries", Amount: "12.50", Currency: "EUR"}
	now := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

	fmt.Println(mandate.Check(basket, trust.Usage{}, now).Explain())
	fmt.Println(mandate.Check(basket, trust.Usage{Spent: map[string]string{"EUR": "30"}}, now).Reasons)
	// Output:
	// the mandate allows this
	// [over_cap]
}
