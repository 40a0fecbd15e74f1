package mission

import (
	"errors"
	"fmt"
	"testing"
)

func standing(s *story, id string) string {
	b, _ := s.Budget(id)
	variance := "none"
	if b.Status.Variance != nil {
		variance = fmt.Sprint(*b.Status.Variance)
	}
	fired := []string{}
	for _, i := range b.Status.Fired {
		fired = append(fired, b.Thresholds[i].Action)
	}
	return fmt.Sprint(b.Status.State, " ", b.Status.Used, " ", variance, " ", fired)
}

func TestBudgetsOfTheExample(t *testing.T) {
	published := example(t).Budgets
	start := begin(t, func(m *Mission) { m.Budgets = published })
	cost, clock, battery := published[0].Status, published[1].Status, published[2].Status
	for _, tc := range []struct {
		want     string
		readings []Meter
	}{
		{"warning 0.86 0.147 [notify]", []Meter{reading("b-cost", Spend, cost.Spent), reading("b-cost", Commit, cost.Committed), reading("b-cost", Forecast, cost.Forecast)}},
		{"ok 0.7 -0.067 []", []Meter{reading("b-cost", Spend, cost.Spent), reading("b-cost", Commit, cost.Committed), reading("b-cost", Forecast, usd("1"))}},
		{"warning 0.9 0.2 [notify require_approval]", []Meter{reading("b-cost", Forecast, usd("18"))}},
		{"over_hard 1 0.333 [notify require_approval]", []Meter{reading("b-cost", Forecast, usd("20"))}},
		{"over_hard 1 0.333 [notify require_approval abort]", []Meter{reading("b-cost", Spend, usd("20"))}},
		{"ok 0.267 0.267 []", []Meter{reading("b-time", Forecast, clock.Forecast)}},
		{"ok 0.533 0.533 [switch_fallback]", []Meter{reading("b-time", Forecast, "2026-10-04T16:38:00Z")}},
		{"ok 0 none []", []Meter{reading("b-disclosure", Spend, "household")}},
		{"over_hard 1 none [require_approval]", []Meter{reading("b-disclosure", Spend, "sensitive")}},
		// The example means its 15 as a floor, and every limit is a ceiling here.
		{"over_hard 2.067 1.067 [pause]", []Meter{reading("b-battery", Spend, battery.Spent)}},
	} {
		id := tc.readings[0].Budget
		equal(t, id, standing(start.fork().add(meters(tc.readings...)), id), tc.want)
	}
	published[2].Limit = RawOf(58 - 15)
	s := begin(t, func(m *Mission) { m.Budgets = published }).add(meters(reading("b-battery", Spend, battery.Spent)))
	equal(t, "the usable charge as the limit", standing(s, "b-battery"), "ok 0.721 -0.279 []")
}

func TestMoneyIsCountedOnceAndExactly(t *testing.T) {
	s := begin(t, func(m *Mission) {
		m.Budgets[0].Thresholds = []Threshold{{At: 0.5, Action: "notify"}, {At: 1, Action: "pause"}}
	})
	price := usd("11.70")
	equal(t, "ordered", standing(s.add(meters(reading("cost", Commit, price))), "cost"), "ok 0.585 -0.415 [notify]")
	equal(t, "delivered", standing(s.add(meters(reading("cost", Spend, price), reading("cost", Release, price))), "cost"), "ok 0.585 -0.415 [notify]")

	s.add(meters(reading("cost", Spend, usd("0.10")), reading("cost", Spend, usd("0.20")), reading("cost", Release, price)))
	equal(t, "spent", string(s.Budgets[0].Status.Spent), string(RawOf(usd("12.00"))))
	equal(t, "committed", string(s.Budgets[0].Status.Committed), string(RawOf(usd("0.00"))))

	equal(t, "a cent too much", errors.Is(s.try(meters(reading("cost", Commit, usd("8.01")))), ErrOverBudget), true)
	s.add(meters(reading("cost", Commit, usd("8.00"))))
}

func TestReadingsThatAreRefused(t *testing.T) {
	s := begin(t, func(m *Mission) { m.Budgets = append(m.Budgets, Budget{ID: "gas", Kind: "gas", Limit: RawOf(1e-300)}) })
	s.refuses("no budget", meters(reading("water", Spend, 1)))
	s.refuses("less than nothing", meters(reading("cost", Commit, usd("-1"))))
	for _, amount := range []any{nil, 3, "3", usd("1e999999999"), map[string]string{"amount": "1", "currency": "EUR"}} {
		s.refuses("is not an amount", meters(reading("cost", Spend, amount)))
	}
	s.refuses("is not an amount", meters(reading("gas", Spend, 1e308)))
	equal(t, "against next to nothing", standing(s.add(meters(reading("gas", Spend, 1e14))), "gas"), "over_hard 1 none []")
}
