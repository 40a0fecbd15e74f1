package mission

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
)

// A Budget bounds something that a Mission uses up. Its amounts are all of the
// kind that its Limit is: money, a number, an instant or a privacy class.
type Budget struct {
	ID         string              `json:"id"`
	Kind       string              `json:"kind" enum:"cost,time,energy,gas,water,robot_battery,retries,provider_calls,hops,data_disclosure,human_attention,waste,custom"`
	Scope      string              `json:"scope,omitzero"`
	Unit       string              `json:"unit,omitzero"`
	Limit      document.Raw        `json:"limit"`
	Plan       document.Raw        `json:"plan,omitzero"`
	Thresholds []Threshold         `json:"thresholds,omitzero"`
	Controller string              `json:"controller"`
	Status     *BudgetStatus       `json:"status,omitzero"`
	CarryOver  bool                `json:"carryOver,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Threshold is something to do at a fraction of the limit.
type Threshold struct {
	At         float64             `json:"at"`
	On         string              `json:"on,omitzero" enum:"actual,forecast"`
	Action     string              `json:"action" enum:"log,notify,require_approval,switch_fallback,cheaper_mode,reduce_scope,pause,escalate,abort"`
	To         string              `json:"to,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A BudgetStatus is where a budget stands.
type BudgetStatus struct {
	Spent     document.Raw       `json:"spent,omitzero"`
	Committed document.Raw       `json:"committed,omitzero"`
	Forecast  document.Raw       `json:"forecastAtCompletion,omitzero"`
	Variance  *float64           `json:"variance,omitzero"`
	State     string             `json:"state,omitzero" enum:"ok,warning,over_soft,over_hard,frozen"`
	UpdatedAt document.Timestamp `json:"updatedAt,omitzero"`
	// Used is the forecast as a fraction of the limit.
	Used float64 `json:"x-used,omitzero" loose:"true"`
	// Fired has the places of the thresholds that have been reached. Each fires once.
	Fired      []int               `json:"x-fired,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// A Meter is one reading against a budget. A refund is spending less than nothing.
type Meter struct {
	Budget     string              `json:"budget"`
	Amount     document.Raw        `json:"amount"`
	Kind       MeterKind           `json:"kind,omitzero"`
	Ref        string              `json:"ref,omitzero"`
	At         document.Timestamp  `json:"at"`
	By         string              `json:"by"`
	Signature  *document.Signature `json:"signature,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A MeterKind says what a reading does: the first two add, the third takes from
// what is committed, and the last sets the forecast.
type MeterKind string

// The kinds of reading.
const (
	Spend    MeterKind = "spent"
	Commit   MeterKind = "committed"
	Release  MeterKind = "released"
	Forecast MeterKind = "forecast_change"
)

// Values lists the kinds.
func (MeterKind) Values() []MeterKind { return []MeterKind{Spend, Commit, Release, Forecast} }

// A Tally is a budget's figures, exactly. An instant is in seconds of Unix time,
// and a privacy class is its rank.
type Tally struct {
	Limit, Plan, Spent, Committed decimal.Decimal
	// Currency is set for money.
	Currency string

	scale    scale
	expected decimal.Decimal
}

// Forecast is never less than what is spent and committed.
func (t Tally) Forecast() decimal.Decimal { return decimal.Max(t.expected, t.Spent.Add(t.Committed)) }

// Fraction says how much of the limit an amount is. Of a time it is how much of
// the slack after the plan, and a privacy class counts only once it is beyond the limit.
func (t Tally) Fraction(amount decimal.Decimal) decimal.Decimal {
	whole := t.Limit
	if t.scale == instant {
		amount, whole = amount.Sub(t.Plan), t.Limit.Sub(t.Plan)
	}
	switch {
	case t.scale != privacy && whole.IsPositive():
		return decimal.Max(amount, decimal.Zero).Div(whole)
	case amount.GreaterThan(whole):
		return decimal.NewFromInt(1)
	}
	return decimal.Zero
}

// Reaches reports whether a forecast of some amount is at or past a threshold with an action.
func (b *Budget) Reaches(t Tally, action string, forecast decimal.Decimal) bool {
	return slices.ContainsFunc(b.Thresholds, func(th Threshold) bool {
		return th.Action == action && th.On != "actual" && t.Fraction(forecast).GreaterThanOrEqual(decimal.NewFromFloat(th.At))
	})
}

// Budget returns the one with an id and its figures, or nil.
func (p *Projection) Budget(id string) (*Budget, Tally) {
	return lookUp(p, "budget", id, p.Budgets), p.tallies[id]
}

// ErrOverBudget is wrapped by the error for committing more than a limit allows.
var ErrOverBudget = errors.New("it would go over the limit")

func (p *Projection) openBudget(b Budget) error {
	b.Status = nil
	if err := add(p, "budget", b.ID, &p.Budgets, b); err != nil {
		return err
	}
	return p.setLimit(b.ID, b.Limit, b.Plan)
}

func (p *Projection) setLimit(id string, limit, plan document.Raw) (err error) {
	b, t := p.Budget(id)
	if b == nil {
		return fmt.Errorf("there is no budget %.40q", id)
	}
	if t.scale == 0 {
		t.scale, t.Currency = scaleOf(limit)
	}
	if t.Limit, err = t.read(limit); err != nil {
		return fmt.Errorf("the limit of budget %s: %w", id, err)
	}
	if t.Plan = t.Limit; plan != nil {
		if t.Plan, err = t.read(plan); err != nil {
			return fmt.Errorf("the plan of budget %s: %w", id, err)
		}
	}
	b.Limit, b.Plan, p.tallies[id] = limit, plan, t
	return nil
}

// meter books all the readings of an event before it looks at any budget, so
// that moving an amount from committed to spent never counts it twice.
func (p *Projection) meter(e *Event, readings []Meter) error {
	for _, m := range readings {
		b, t := p.Budget(m.Budget)
		if b == nil {
			return fmt.Errorf("there is no budget %.40q", m.Budget)
		}
		amount, err := t.read(m.Amount)
		switch {
		case err != nil:
			return fmt.Errorf("a reading for budget %s: %w", b.ID, err)
		case amount.IsNegative() && m.Kind != Spend:
			return fmt.Errorf("a reading for budget %s is less than nothing", b.ID)
		case m.Kind == Forecast:
			t.expected = amount
		case t.scale == instant || t.scale == privacy: // these do not add up
			t.Spent = decimal.Max(t.Spent, amount)
		case m.Kind == Commit:
			t.Committed = t.Committed.Add(amount)
		case m.Kind == Release:
			t.Committed = decimal.Max(decimal.Zero, t.Committed.Sub(amount))
		default:
			t.Spent = t.Spent.Add(amount)
		}
		m.At, m.By = e.At, e.Actor
		p.tallies[b.ID], p.Meters = t, append(p.Meters, m)
	}
	for _, m := range readings {
		if _, t := p.Budget(m.Budget); m.Kind == Commit && t.Spent.Add(t.Committed).GreaterThan(t.Limit) {
			return fmt.Errorf("budget %s: %w", m.Budget, ErrOverBudget)
		}
		p.restate(m.Budget, e.At)
	}
	return nil
}

func (p *Projection) restate(id string, at document.Timestamp) {
	b, t := p.Budget(id)
	used := t.Fraction(t.Forecast())
	s := &BudgetStatus{Forecast: t.write(t.Forecast()), State: "ok", UpdatedAt: at, Used: used.Round(3).InexactFloat64()}
	switch {
	case t.scale == instant:
		s.Variance = &s.Used
	case t.scale != privacy:
		s.Spent, s.Committed = t.write(t.Spent), t.write(t.Committed)
		if t.Plan.IsPositive() {
			s.Variance = new(t.Forecast().Sub(t.Plan).Div(t.Plan).Round(3).InexactFloat64())
		}
	}
	if used.GreaterThanOrEqual(decimal.NewFromInt(1)) {
		s.State = "over_hard"
	} else if used.GreaterThanOrEqual(decimal.New(8, -1)) {
		s.State = "warning"
	}
	if b.Status != nil {
		s.Fired = slices.Clip(b.Status.Fired)
	}
	for i, th := range b.Thresholds {
		basis := used
		if th.On == "actual" {
			basis = t.Fraction(t.Spent)
		}
		if basis.GreaterThanOrEqual(decimal.NewFromFloat(th.At)) && !slices.Contains(s.Fired, i) {
			s.Fired = append(s.Fired, i)
		}
	}
	b.Status = s
}
