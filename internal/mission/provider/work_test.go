package provider_test

import (
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

var door = &market.Address{Street: "1 Nile Street", PostalCode: "11511", Country: "EG"}

func workOn(c *mission.Contribution) wire.WorkView {
	return wire.WorkView{Ref: c.ID, IdempotencyKey: provider.Digest(c.ID)}
}

func (r *rig) commit(s *providertest.Site, v wire.CommitView) []mission.Payload {
	r.Helper()
	return r.Ask(&s.Contact, wire.Commit, v.Ref, v)
}

func (r *rig) follow(s *providertest.Site, task wire.Task, v wire.CommitView) []mission.Payload {
	r.Helper()
	return r.Ask(&s.Contact, task, v.Ref, v.WorkView)
}

func (r *rig) grocer(simulate bool) *providertest.Site {
	s := r.town.Site("grocer")
	policy := market.Policy{Currency: "USD", Fee: decimal.NewFromInt(2)}
	return s.Open(provider.Config{Role: s.Grocer("name,food,size,price,stock\nOnions,onions,1 kg,1.20,40\n", shop.Config{Policy: policy}, simulate)})
}

// quote returns the order that would take one up.
func (r *rig) quote(s *providertest.Site, about string, collect bool) wire.CommitView {
	r.Helper()
	products, err := s.Store.ShopSheet(r.Context(), "")
	r.check(err)
	need := market.Need{Lines: []market.NeedLine{{IngredientID: decode[[]shop.Product](r, products.Data)[0].Offer.IngredientID}}}
	request := mission.RawOf(market.QuoteRequest{Cookwala: market.Version, ID: about, Need: need})
	c := r.Want("quote", r.Ask(&s.Contact, wire.Quote, about, wire.QuoteView{Request: request, Collect: collect}))[0].Contribution
	quote := decode[market.Quote](r, c.Body)
	terms, _ := quote.Terms()
	return wire.CommitView{WorkView: workOn(c), Offer: c.Body, Take: terms.Choices, Total: quote.Total, DeliverTo: door}
}

func TestAGrocersCommitmentIsOneOrderOfItsShop(t *testing.T) {
	r := newRig(t)
	s := r.grocer(false)
	brought, fetched, barred := r.quote(s, "a", false), r.quote(s, "b", true), r.quote(s, "c", false)
	nowhere := brought
	nowhere.DeliverTo = nil
	r.Want("invalid_input", r.commit(s, nowhere))
	for range 2 {
		r.Want("committed", r.commit(s, brought))
		r.Want("committed", r.commit(s, fetched))
		r.Want("withdrawn", r.follow(s, wire.Cancel, barred))
		r.Want("conflict", r.commit(s, barred))
	}
	orders, err := s.Store.ShopOrders(t.Context(), time.Time{})
	if err != nil || len(orders) != 2 || orders[0].Total.Amount != "3.20" || orders[0].Details == nil || orders[1].Total.Amount != "1.20" || orders[1].Details != nil {
		t.Fatalf("got %s, %v", mission.RawOf(orders), err)
	}
	r.Want("invalid_input", r.stranger().Ask(&s.Contact, wire.Check, brought.Ref, brought.WorkView))
	r.Want("committed compensated", r.follow(s, wire.Cancel, fetched))

	r.Want("refusal", dispute(r.Caller, s, "d-1", brought.Ref, "late", "9.00"))
	r.now = orders[0].Delivery.To.Add(time.Minute)
	r.Want("committed", r.follow(s, wire.Check, brought))
	r.check(shop.Close(t.Context(), s.Store, orders[0].Reference, market.Delivered))
	r.Want("committed fulfilled", r.follow(s, wire.Check, brought))
	r.Want("refund:2.00", dispute(r.Caller, s, "d-2", brought.Ref, "late", "9.00"))
}

// courier has slots on the half hour from 09:00 to 20:00, and a peak from 16:00 to 18:00.
func (r *rig) courier(simulate bool) *providertest.Site {
	s, amount := r.town.Site("courier"), decimal.RequireFromString
	return s.Open(provider.Config{Role: s.Courier(courier.Courier{
		Currency: "USD", Fee: amount("2"), PerPack: amount("0.10"), Surge: amount("4.20"), Area: market.AreaOf("EG", "115"), Simulate: simulate,
		Hours: courier.Period{From: 9 * 60, To: 20 * 60}, Peak: courier.Period{From: 16 * 60, To: 18 * 60}, Lead: 20 * time.Minute, Every: 30 * time.Minute, Capacity: 1,
	})})
}

// slots returns them in words, and the booking of the first.
func (r *rig) slots(s *providertest.Site, about string) (words string, _ wire.CommitView) {
	r.Helper()
	c := r.Want("delivery", r.Ask(&s.Contact, wire.Carry, about, wire.CarryView{Window: market.Window{From: r.now, To: r.now.Add(2 * time.Hour)}, Packs: 3}))[0].Contribution
	var offer wire.Slots
	r.check(wire.Unmarshal("", c.Body, &offer))
	for _, slot := range offer.Slots {
		words += slot.Arrives.Format("15:04=") + slot.Price.Amount + " "
	}
	return words, wire.CommitView{WorkView: workOn(c), Offer: c.Body, Slot: offer.Slots[0].ID, Total: offer.Slots[0].Price, DeliverTo: door}
}

func TestACourierPricesAndKeepsItsSlots(t *testing.T) {
	r := newRig(t)
	s := r.courier(false)
	words, first := r.slots(s, "a")
	if want := "16:00=6.50 16:30=6.50 17:00=6.50 17:30=6.50 18:00=2.30 18:30=2.30 19:00=2.30 19:30=2.30 09:00=2.30 "; words != want {
		t.Errorf("got %s\nwant %s", words, want)
	}
	r.Want("capability_mismatch", r.Ask(&s.Contact, wire.Carry, "", wire.CarryView{Area: market.AreaOf("EG", "2"), Packs: 1}))
	cheap := first
	cheap.Total = usd("0.50")
	r.Want("invalid_input", r.commit(s, cheap))
	cheap.Offer = document.Raw(strings.ReplaceAll(string(first.Offer), `"6.50"`, `"0.50"`))
	r.Want("invalid_input", r.commit(s, cheap))
	r.Want("invalid_input", r.stranger().Ask(&s.Contact, wire.Commit, first.Ref, first))

	_, rival := r.slots(s, "b")
	promise := decode[wire.Promise](r, r.Want("committed", r.commit(s, first))[0].Step.Body)
	if again := decode[wire.Promise](r, r.Want("committed", r.commit(s, first))[0].Step.Body); len(promise.Code) != 6 || again.Code != promise.Code || promise.Simulated {
		t.Errorf("got %+v, and then %+v", promise, again)
	}
	r.Want("conflict", r.commit(s, rival))
	words, barred := r.slots(s, "c")
	if !strings.HasPrefix(words, "16:30") {
		t.Errorf("a full slot is offered: %s", words)
	}
	r.Want("withdrawn", r.follow(s, wire.Cancel, barred))
	r.Want("conflict", r.commit(s, barred))
	r.Want("committed compensated", r.follow(s, wire.Cancel, first))
	promise = decode[wire.Promise](r, r.Want("committed", r.commit(s, rival))[0].Step.Body)

	_, lapsed := r.slots(s, "d")
	r.now = r.now.Add(70 * time.Minute)
	r.Want("invalid_input", r.commit(s, lapsed))
	r.Want("refusal", dispute(r.Caller, s, "d-1", first.Ref, "late", "6.50"))
	r.Want("refund:6.50", dispute(r.Caller, s, "d-2", rival.Ref, "late", "6.50"))
	r.check(courier.Mark(t.Context(), s.Store, promise.Reference, provider.Failed, r.now))
	r.Want("committed failed", r.follow(s, wire.Check, rival))
	r.Want("committed failed compensated", r.follow(s, wire.Cancel, rival))

	r.now = r.now.Add(provider.AccountLife)
	r.check(s.Party.Sweep(t.Context()))
	if left, err := courier.Bookings(t.Context(), s.Store); err != nil || len(left) > 0 {
		t.Errorf("it still has %v, %v", left, err)
	}
}

func TestSimulatedDeliveriesArriveWhenTheyAreDue(t *testing.T) {
	r := newRig(t)
	grocer, bringer := r.grocer(true), r.courier(true)
	_, booking := r.slots(bringer, "a")
	work := map[*providertest.Site]wire.CommitView{grocer: r.quote(grocer, "a", false), bringer: booking}
	for s, v := range work {
		if !decode[wire.Promise](r, r.Want("committed", r.commit(s, v))[0].Step.Body).Simulated {
			t.Errorf("%s does not say that it is simulated", s.Name)
		}
	}
	r.now = r.now.Add(48 * time.Hour)
	for s, v := range work {
		r.check(s.Party.Sweep(t.Context()))
		r.Want("committed fulfilled", r.follow(s, wire.Cancel, v))
		r.Want("refusal", dispute(r.Caller, s, "d-1", v.Ref, "late", "1.00"))
	}
}
