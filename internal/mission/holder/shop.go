package holder

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// More refs of notes.
const (
	checked   = "checked:"
	abandoned = "abandoned:"
	noCourier = "no-courier:"
	cameLate  = "late:"
)

// freshFor is how long before cooking a delivery may come.
const freshFor = 4 * time.Hour

// collects reports whether a courier is to bring the order.
func (t *turn) collects() bool {
	return t.Slot(wire.Courier).Candidates != nil && !t.Noted(noCourier+t.course().Key)
}

// shopping is what grocers are asked about.
func (t *turn) shopping() string {
	if t.collects() {
		return t.course().Key + "/collect"
	}
	return t.course().Key + "/deliver"
}

// live returns the contribution that the Mission is counting on for something, or nil.
func (t *turn) live(role, about string) *mission.Contribution {
	alive := []mission.Status{mission.Accepted, mission.Promised, mission.InProgress, mission.Fulfilled, mission.PartlyFulfilled}
	for i, c := range slices.Backward(t.Contributions) {
		if c.Role == role && c.About == about && !t.Noted(abandoned+c.ID) && (slices.Contains(alive, c.Status) || c.Status == mission.Offered && t.Noted(checked+c.ID)) {
			return &t.Contributions[i]
		}
	}
	return nil
}

// supply returns the order and any courier that the plan is counting on. Either may be nil.
func (t *turn) supply() (order, courier *mission.Contribution) {
	if t.Plan != nil && !t.State.IsFinal() {
		if order = t.live(wire.Grocer, t.shopping()); order != nil && t.collects() {
			courier = t.live(wire.Courier, order.ID)
		}
	}
	return order, courier
}

// wants are the lines of a quote request, in an order that says nothing of the recipe.
func (c *course) wants() []Want {
	wants := slices.DeleteFunc(slices.Clone(c.Missing), func(w Want) bool { return w.IngredientID == "" })
	slices.SortStableFunc(wants, func(a, b Want) int { return cmp.Compare(a.IngredientID, b.IngredientID) })
	return wants[:min(market.MostLines, len(wants))]
}

// shop gets what the pantry lacks promised: a quote, a courier for it, leave to
// spend that much, and then the two commitments.
func (t *turn) shop() {
	c := t.course()
	if t.Requirement(needGroceries).IsMet() {
		return
	} else if !c.needsShopping() {
		t.log(mission.EventCustom, mission.Payload{Verdicts: []mission.Verdict{{ID: needGroceries, Status: mission.Satisfied}}, Requirements: t.leftOut(c.Missing)})
		return
	}
	switch order, courier := t.supply(); {
	case order == nil:
		t.findGrocer()
	case t.collects() && courier == nil && arrived(order): // paid for and handed over: no other courier can fetch it, and nobody has said to buy it twice
		if t.must(t.s.Home.Alert(t.ctx, t.ID+"/news/"+order.ID, t.ID, false)) {
			t.log(mission.EventCustom, mission.Payload{Note: note("issue", "", say("%s has handed the order to a courier who has not brought it. Ask them for it.",
				"سلّم %s الطلب لمندوب لم يوصله. طالبه به.", t.NameOf(order.By)))})
			t.doWithout(time.Time{})
		}
	case t.collects() && courier == nil:
		t.findCourier(order)
	case order.Status == mission.Offered || courier != nil && courier.Status == mission.Offered:
		t.weigh(order, courier)
	case order.Status == mission.Accepted:
		t.place(order, nil)
	case courier != nil && courier.Status == mission.Accepted:
		t.place(courier, order)
	default:
		verdict := mission.Verdict{ID: needGroceries, Status: mission.Satisfied, By: order.ID}
		if d := t.decided(mission.ChangeProvider, order.About); d != nil {
			verdict.Status, verdict.By = mission.ByFallback, d.ID
		}
		var unbought []Want
		for i, w := range c.wants() {
			if !slices.ContainsFunc(t.dealOf(order).Items, func(item market.Item) bool { return item.Need == i }) {
				unbought = append(unbought, w)
			}
		}
		t.log(mission.EventCustom, mission.Payload{Verdicts: []mission.Verdict{verdict}, Requirements: t.leftOut(unbought)})
	}
}

// leftOut puts on record the optional foods that the dish goes without.
func (t *turn) leftOut(wants []Want) (dropped []mission.Requirement) {
	for _, w := range wants {
		id := fmt.Sprintf("r-%d", len(t.Requirements)+len(dropped)+1)
		dropped = append(dropped, mission.Requirement{ID: id, What: "ingredient:" + w.Names["en"], Criticality: mission.Optional, Source: "recipe", Status: mission.Dropped})
	}
	return dropped
}

func (t *turn) findGrocer() {
	e := errand{role: wire.Grocer, task: wire.Quote, about: t.shopping()}
	e.round = t.offersAbout(e.about)
	fit, retry := t.candidates(e)
	if home, err := t.s.Home.Setting(t.ctx); t.must(err) && home.Address == nil && t.ownDish(true) == nil {
		t.fail("failed", say("The home has no delivery address. An adult gives one with: cookwala market address", "ليس للبيت عنوان توصيل. يضيفه بالغ بالأمر: cookwala market address"))
		return
	} else if home.Address == nil {
		fit = nil
	}
	// An order that is not known to be cancelled may yet come, and a second would be a double.
	if slices.ContainsFunc(t.Contributions, func(c mission.Contribution) bool {
		return c.Role == wire.Grocer && c.Outstanding() && c.Status != mission.Unfulfilled
	}) {
		fit, retry = nil, t.now().Add(breather)
	}
	if fit == nil {
		t.doWithout(retry)
		return
	}
	requests, totals := map[string]*document.Document{}, map[string]*deal{}
	e.view = func(to *Provider) (_ any, err error) {
		if requests[to.ID()], err = t.quoteRequest(to, t.secret("quote", to.ID(), e.about, e.round)); err != nil {
			return nil, err
		}
		return wire.QuoteView{Request: requests[to.ID()].Canonical(), Collect: t.collects()}, nil
	}
	e.take = func(from *Provider) (failure *mission.Failure) {
		c := t.offerOf(from.ID(), e.about)
		if c == nil {
			return errNoOffer
		}
		doc, err := document.Parse("the quote", c.Body)
		if err == nil {
			_, err = market.CheckQuote(doc, requests[from.ID()], from.ID(), from.Keys, t.now())
		}
		if err != nil || c.Binding != mission.BindingOffer {
			return t.reject(c, mission.Failuref("invalid_input", "%v", cmp.Or[any](err, "the quote does not bind")))
		}
		if totals[from.ID()], failure = t.basket(c, false); failure != nil {
			return t.reject(c, failure)
		}
		return nil
	}
	if served := t.recruit(e, fit); served != nil {
		t.favour(slices.MinFunc(served, func(a, b *Provider) int { return totals[a.ID()].price().Cmp(totals[b.ID()].price()) }), e.about)
	}
}

// offersAbout makes each asking for a new offer a new call.
func (t *turn) offersAbout(about string) string {
	n := 0
	for _, c := range t.Contributions {
		if c.About == about {
			n++
		}
	}
	return strconv.Itoa(n)
}

// favour marks the one offer that has passed and is to be weighed.
func (t *turn) favour(p *Provider, about string) {
	t.log(mission.EventCustom, mission.Payload{Note: note("progress", checked+t.offerOf(p.ID(), about).ID,
		say("The offer of %s has passed the home's checks.", "اجتاز عرض %s فحص البيت.", p.Name))})
}

// doWithout turns to a dish from stock. With none, it waits for a link that is only down, as long as there is time.
func (t *turn) doWithout(retry time.Time) {
	switch {
	case t.ownDish(true) != nil:
		t.dropPlan(note("deviation", stockOnly+t.revision(), say("No grocer can supply %s, so the hub looks to the pantry.", "لا يستطيع أي بقال توفير %s، فيلجأ المركز إلى المخزن.", t.course().Name)))
	case retry.IsZero() && t.hasAnotherDish():
		t.dropPlan(note("deviation", ruledOut+t.course().Hash, say("No grocer can supply %s, so another dish is tried.", "لا يستطيع أي بقال توفير %s، فيُجرَّب طبق آخر.", t.course().Name)))
	case !retry.IsZero() && retry.Before(t.startAt()):
		t.wait("provider", retry)
	default:
		t.log(mission.EventCustom, mission.Payload{Verdicts: []mission.Verdict{{ID: needGroceries, Status: mission.Blocked}}})
		t.fail("failed", say("No grocer can supply %s in time and within the budget, and the pantry makes no other dish.",
			"لا يستطيع أي بقال توفير %s في الوقت وضمن الميزانية، ولا يكفي المخزن لطبق آخر.", t.course().Name))
	}
}

// mostDishes is how many are put to the grocers before a Mission gives up.
const mostDishes = 5

// hasAnotherDish reports whether it is the dish that the grocers have failed at, and there is another to try.
func (t *turn) hasAnotherDish() bool {
	tried, c := 0, t.course()
	for _, e := range t.History {
		if e.Payload.Plan != nil {
			tried++
		}
	}
	unsold := func(m mission.Miss) bool {
		return m.About == t.shopping() && (m.Failure.Code == "out_of_stock" || m.Failure.Code == "budget_exceeded")
	}
	return tried < mostDishes && slices.ContainsFunc(t.Misses, unsold) && slices.ContainsFunc(t.dishes(), func(d *Dish) bool { return d.Hash != c.Hash })
}

// window is when a delivery may come. If it is late already, as soon as can be will have to do.
func (t *turn) window() market.Window {
	w := market.Window{From: t.now(), To: t.startAt()}
	if w.To.Sub(w.From) < time.Hour {
		w.To = w.From.Add(time.Hour)
	} else if w.To.Sub(w.From) > freshFor {
		w.From = w.To.Add(-freshFor)
	}
	return market.Window{From: w.From.UTC().Truncate(time.Minute), To: w.To.UTC().Truncate(time.Minute)}
}

func (t *turn) area() (area *market.Area, errand household.Errand, _ error) {
	home, err := t.s.Home.Setting(t.ctx)
	if err != nil || home.Address == nil {
		return nil, errand, cmp.Or(err, errNoAddress)
	}
	area = market.CoarseArea(home.Address.Country, home.Address.PostalCode)
	errand.Area = strings.Join(slices.Concat(area.Countries, area.PostalCodes), " ")
	return area, errand, nil
}

func (t *turn) quoteRequest(to *Provider, id string) (*document.Document, error) {
	area, errand, err := t.area()
	if err != nil {
		return nil, err
	}
	c := t.course()
	for _, w := range c.wants() {
		errand.Foods = append(errand.Foods, market.FoodWords(w.IngredientID))
	}
	constraints, err := t.tell(to, facet.Grocer, "a quote", errand, facet.AllergenBlock)
	if err != nil {
		return nil, err
	}
	var blocked []string
	for _, block := range constraints {
		var v struct {
			Allergens []string `json:"allergens"`
		}
		if err := json.Unmarshal(block.Value, &v); err != nil {
			return nil, err
		}
		blocked = append(blocked, v.Allergens...)
	}
	slices.Sort(blocked)
	need := market.Need{Area: area}
	need.Within(t.window())
	for _, w := range c.wants() {
		line := market.NeedLine{IngredientID: w.IngredientID, Qty: w.Qty}
		line.Exclude(slices.Compact(slices.Clone(blocked)))
		need.Lines = append(need.Lines, line)
	}
	// The quote goes in the log with the request's id and hash. Without a salt the allergens could be guessed from those.
	salt := document.Extensions{"x-salt": mission.RawOf(t.secret("salt", id))}
	return document.Of("the request", market.QuoteRequest{Cookwala: market.Version, ID: id, Need: need, Extensions: salt})
}

// findCourier falls back on the grocer's own delivery.
func (t *turn) findCourier(order *mission.Contribution) {
	e := errand{role: wire.Courier, task: wire.Carry, about: order.ID, round: t.offersAbout(order.ID)}
	fit, _ := t.candidates(e)
	if fit == nil {
		t.log(mission.EventCustom, mission.Payload{Note: note("deviation", noCourier+t.course().Key,
			say("No courier can bring it, so grocers are asked to deliver.", "لا يستطيع أي مندوب توصيله، فيُطلب من البقال أن يوصله."))})
		return
	}
	goods := t.dealOf(order)
	if order.Status == mission.Offered {
		var failure *mission.Failure
		if goods, failure = t.basket(order, false); failure != nil {
			t.turnDown(order, failure)
			return
		}
	}
	e.view = func(to *Provider) (any, error) {
		v := wire.CarryView{From: order.By, Window: market.Window{From: goods.Ready, To: t.window().To}}
		for _, item := range goods.Items {
			v.Packs += item.Packs
		}
		area, errand, err := t.area()
		if v.Area = area; err == nil {
			v.Constraints, err = t.tell(to, facet.Delivery, "a delivery's price", errand)
		}
		return v, err
	}
	slots := map[string]*deal{}
	e.take = func(from *Provider) (failure *mission.Failure) {
		c := t.offerOf(from.ID(), e.about)
		if c == nil {
			return errNoOffer
		} else if slots[from.ID()], failure = t.slot(c, goods.Ready, false); failure != nil {
			return t.reject(c, failure)
		}
		return nil
	}
	if served := t.recruit(e, fit); served != nil {
		t.favour(slices.MinFunc(served, func(a, b *Provider) int { return t.compareSlots(slots[a.ID()], slots[b.ID()]) }), e.about)
	}
}
