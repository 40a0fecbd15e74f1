package holder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A deal is what is taken from an offer.
type deal struct {
	Price document.Money `json:"price"`
	// Fee is the part of the price that is for bringing it.
	Fee *document.Money `json:"fee,omitzero"`
	// Ready is when it can be collected, and Arrives when it is at the door at the latest.
	Ready   time.Time     `json:"ready,omitzero"`
	Arrives time.Time     `json:"arrives"`
	Items   []market.Item `json:"items,omitzero"`
	Slot    string        `json:"slot,omitzero"`
}

func (d *deal) price() decimal.Decimal {
	amount, _ := market.Amount(&d.Price, d.Price.Currency) // it was checked when the deal was made
	return amount
}

// dealOf returns what was accepted of a contribution, which is nothing if it was not.
func (t *turn) dealOf(c *mission.Contribution) *deal {
	d := new(deal)
	if accepted := c.Reached(mission.Accepted); accepted != nil {
		t.must(json.Unmarshal(accepted.Body, d))
	}
	return d
}

var (
	errLapsed    = &mission.Failure{Code: "timeout", Retryable: true, Message: "the offer has lapsed"}
	errNoAddress = errors.New("the home has no delivery address")
)

// basket judges a quote by the home's rules as they are now. A frugal one has nothing optional in it.
func (t *turn) basket(c *mission.Contribution, frugal bool) (*deal, *mission.Failure) {
	doc, err := document.Parse("the quote", c.Body)
	if err != nil {
		return nil, mission.Failuref("invalid_input", "%v", err)
	}
	q, err := market.OpenQuote(doc, c.By, t.r.file.keys(t.s.Signer)(c.By), t.now())
	if errors.Is(err, market.ErrExpired) {
		return nil, errLapsed
	} else if err != nil {
		return nil, mission.Failuref("invalid_input", "%v", err)
	}
	buyer, err := t.s.Home.Buyer(t.brief.Wish)
	if !t.must(err) {
		return nil, mission.Failuref("internal_error", "the home's rules could not be read")
	}
	course := t.course()
	wants := course.wants()
	b := buyer.Fill(q, len(wants))
	if frugal {
		b.Items = slices.DeleteFunc(b.Items, func(item market.Item) bool { return wants[item.Need].Optional })
	}
	total, enough := q.Price(b.Choices())
	var lacks []string
	for _, g := range b.Gaps {
		if !wants[g.Need].Optional {
			lacks = append(lacks, fmt.Sprintf("%s (%s)", wants[g.Need].Names["en"], strings.ReplaceAll(string(g.Why), "_", " ")))
		}
	}
	switch {
	case lacks != nil:
		return nil, mission.Failuref("out_of_stock", "it has nothing that the home can take for %s", strings.Join(lacks, ", "))
	case q.Total.Currency != t.brief.Budget.Currency:
		return nil, mission.Failuref("capability_mismatch", "its prices are in %.10s, and the budget in %s", q.Total.Currency, t.brief.Budget.Currency)
	case !enough:
		return nil, mission.Failuref("policy_denied", "the order is less than its minimum")
	}
	return &deal{Price: t.money(total), Fee: b.Fee, Ready: b.Delivery.From, Arrives: b.Delivery.To, Items: b.Items}, nil
}

// slot takes the cheapest that is in time, or else the earliest. A frugal one is the cheapest of all.
func (t *turn) slot(c *mission.Contribution, ready time.Time, frugal bool) (*deal, *mission.Failure) {
	var offer wire.Slots
	if err := wire.Unmarshal("the slots", c.Body, &offer); err != nil || c.Binding != mission.BindingOffer {
		return nil, mission.Failuref("invalid_input", "%v", cmp.Or[any](err, "the slots do not bind"))
	} else if !t.now().Before(offer.ValidUntil) {
		return nil, errLapsed
	}
	var deals []*deal
	for _, s := range offer.Slots {
		if _, err := market.Amount(&s.Price, t.brief.Budget.Currency); err == nil && !s.Arrives.Before(ready) && s.Arrives.After(t.now()) && s.Arrives.Before(t.window().To.Add(tooLate)) {
			deals = append(deals, &deal{Price: s.Price, Fee: &s.Price, Arrives: s.Arrives, Slot: s.ID})
		}
	}
	if deals == nil {
		return nil, mission.Failuref("capability_mismatch", "it has no slot in this currency and near this time")
	} else if frugal {
		return slices.MinFunc(deals, func(a, b *deal) int { return cmp.Or(a.price().Cmp(b.price()), a.Arrives.Compare(b.Arrives)) }), nil
	}
	return slices.MinFunc(deals, t.compareSlots), nil
}

// compareSlots prefers, of equals, the one that leaves just enough time to do something about it if it is late.
func (t *turn) compareSlots(a, b *deal) int {
	start := t.startAt()
	late := func(d *deal) time.Duration { return max(0, d.Arrives.Sub(start)) }
	off := func(d *deal) time.Duration { return d.Arrives.Sub(start.Add(-overdue)).Abs() }
	return cmp.Or(cmp.Compare(late(a), late(b)), a.price().Cmp(b.price()), cmp.Compare(off(a), off(b)))
}

// turnDown rejects an offer that had passed. Its provider is asked again only if it has merely lapsed.
func (t *turn) turnDown(c *mission.Contribution, why *mission.Failure) {
	if why == errLapsed && t.now().Sub(timeOf(c.CreatedAt)) >= time.Minute {
		t.step(mission.Step{Ref: c.ID, Status: mission.Rejected}, mission.Payload{})
		return
	}
	t.miss(errandOf(c), c.By, t.reject(c, why))
}

// errandOf is the one that a binding offer came of.
func errandOf(c *mission.Contribution) errand {
	if c.Role == wire.Courier {
		return errand{role: c.Role, task: wire.Carry, about: c.About}
	}
	return errand{role: c.Role, task: wire.Quote, about: c.About}
}

// price works out the deals on those of an order and its courier that are still offers, and what the Mission would then cost.
func (t *turn) price(order, courier *mission.Contribution, frugal bool) (deals map[string]*deal, forecast decimal.Decimal) {
	_, cost := t.Budget(CostBudget)
	deals, forecast = map[string]*deal{}, cost.Spent.Add(cost.Committed)
	goods := t.dealOf(order)
	for _, c := range []*mission.Contribution{order, courier} {
		var failure *mission.Failure
		switch {
		case c == nil || c.Status != mission.Offered:
			continue
		case c == order:
			goods, failure = t.basket(c, frugal)
			deals[c.ID] = goods
		default:
			deals[c.ID], failure = t.slot(c, goods.Ready, frugal)
		}
		if failure != nil {
			t.turnDown(c, failure)
			return nil, forecast
		}
		forecast = forecast.Add(deals[c.ID].price())
	}
	return deals, forecast
}

// weigh accepts an order and its courier together, once the cost and any delay are allowed.
func (t *turn) weigh(order, courier *mission.Contribution) {
	budget, cost := t.Budget(CostBudget)
	account := t.course().Key + "/" + t.revision()
	last := t.decided(mission.SpendMore, account)
	frugal := last != nil && last.Choice == optionCheaper
	deals, forecast := t.price(order, courier, frugal)
	if deals != nil && !frugal && forecast.GreaterThan(cost.Limit) {
		deals, forecast = t.price(order, courier, true)
	}
	if deals == nil {
		return
	}
	if !forecast.Equal(cost.Forecast()) {
		t.log(mission.EventCustom, mission.Payload{Meters: []mission.Meter{t.reading(CostBudget, mission.Forecast, t.money(forecast), order.ID)}})
	}
	if dear := budget.Reaches(cost, "require_approval", forecast); forecast.GreaterThan(cost.Limit) || dear && frugal {
		dearest := order
		if order.Status != mission.Offered {
			dearest = courier
		}
		t.turnDown(dearest, mission.Failuref("budget_exceeded", "the meal would come to %s", t.money(forecast).Amount))
		return
	} else if dear && !t.maySpend(last, account, forecast) {
		return
	}
	arrives := deals[cmp.Or(courier, order).ID].Arrives
	if _, allowed := t.allowDelay(arrives); !allowed {
		return
	}
	for _, c := range []*mission.Contribution{order, courier} {
		if c != nil && deals[c.ID] != nil {
			t.step(mission.Step{Ref: c.ID, Status: mission.Accepted, IdempotencyKey: t.secret("order", c.ID), Body: mission.RawOf(deals[c.ID])},
				mission.Payload{Meters: []mission.Meter{t.reading(CostBudget, mission.Commit, deals[c.ID].Price, c.ID)}})
		}
	}
}

// maySpend reports whether a person has allowed a total that is near the limit, and asks if none has.
func (t *turn) maySpend(last *mission.Decision, account string, forecast decimal.Decimal) bool {
	if last != nil {
		_, said, _ := strings.Cut(last.About[0], "=")
		if allowed, err := decimal.NewFromString(said); err == nil && !forecast.GreaterThan(allowed) {
			return true
		}
	}
	total := t.money(forecast)
	t.decide(mission.Question{
		Class: mission.SpendMore, About: []string{account + "=" + total.Amount, account, CostBudget},
		Text: say("The meal would cost %s %s, of at most %s.", "ستكلف الوجبة %s %s، والحد الأقصى %s.", total.Amount, total.Currency, t.brief.Budget.Amount),
		Options: []mission.Option{
			{ID: optionYes, Text: say("Spend it", "الموافقة على المبلغ")},
			{ID: optionCheaper, Text: say("Find a cheaper way, even if it is later", "البحث عن طريقة أرخص ولو تأخرت")}, giveUp,
		},
	}, optionCheaper)
	return false
}

// placing is how long an order that gets no answer is sent again, before it is cancelled.
const placing = 10 * time.Minute

// place sends an order under the key that it was accepted with. A courier's names the order that it collects.
func (t *turn) place(c, collects *mission.Contribution) {
	e := errand{role: c.Role, task: wire.Commit, about: c.ID}
	missed := t.lastMiss(c.By, e.task, c.ID)
	switch lapsed := t.now().Sub(timeOf(c.Reached(mission.Accepted).At)) >= placing; {
	case missed != nil && !missed.Failure.Retryable:
		t.abandon(c, &missed.Failure)
		return
	case lapsed && missed != nil:
		t.abandon(c, mission.Failuref("timeout", "it did not confirm the order"))
		return
	case lapsed: // the hub was off, and the plan may have been overtaken by the hour
		if times, _ := t.asked(e.task, c.ID); times == 0 {
			t.abandon(c, errLapsed)
			return
		}
	case missed != nil && t.now().Before(missed.At.Add(time.Minute)):
		t.wait("provider", missed.At.Add(time.Minute))
		return
	}
	e.view = func(to *Provider) (any, error) { return t.commitView(to, c, collects) }
	e.take = func(*Provider) *mission.Failure {
		if t.Contribution(c.ID).Reached(mission.Promised) == nil {
			return mission.Failuref("conflict", "it did not commit to its offer")
		}
		return nil
	}
	t.ask(e, c.By)
}

func (t *turn) commitView(to *Provider, c, collects *mission.Contribution) (any, error) {
	d := t.dealOf(c)
	v := wire.CommitView{WorkView: workOf(c), Offer: c.Body, Slot: d.Slot, Total: d.Price}
	role, errand := facet.Grocer, household.Errand{Address: collects != nil || !t.collects()}
	for _, item := range d.Items {
		v.Take, errand.Foods = append(v.Take, item.Choice), append(errand.Foods, market.FoodWords(item.Offer.IngredientID))
	}
	if collects != nil {
		role, v.Pickup = facet.Delivery, promiseOf(collects).Reference
	}
	var types []facet.ConstraintType
	if errand.Address {
		home, err := t.s.Home.Setting(t.ctx)
		if err != nil || home.Address == nil {
			return nil, cmp.Or(err, errNoAddress)
		}
		v.DeliverTo, types = home.Address, []facet.ConstraintType{facet.AccessPoint}
	}
	var err error
	v.Constraints, err = t.tell(to, role, "an order", errand, types...)
	return v, err
}

func workOf(c *mission.Contribution) wire.WorkView {
	return wire.WorkView{Ref: c.ID, IdempotencyKey: c.IdempotencyKey}
}

// promiseOf is empty if the provider gave none that can be read.
func promiseOf(c *mission.Contribution) (p wire.Promise) {
	if step := c.Reached(mission.Promised); step == nil || wire.Unmarshal("", step.Body, &p) != nil {
		return wire.Promise{}
	}
	return p
}

// abandon stops counting on a contribution, which is then compensated.
func (t *turn) abandon(c *mission.Contribution, why *mission.Failure) {
	if why != errLapsed {
		t.miss(errandOf(c), c.By, mission.Failuref(why.Code, "%s", why.Message))
	}
	t.log(mission.EventCustom, mission.Payload{Note: note("deviation", abandoned+c.ID,
		say("The order with %s is given up (%s).", "تم التخلي عن الطلب لدى %s (%s).", t.NameOf(c.By), why.Code))})
}
