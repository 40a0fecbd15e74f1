package rescue_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestFoodIsFollowedFromLegToLeg(t *testing.T) {
	r := newRig(t)
	id := r.claimed(10, 5)
	refused(t, r.send(school, r.handover(id, shop, school, line("1", 10, 0))), rescue.Forbidden)
	refused(t, r.send(shop, r.handover(id, shop, bank, line("1", 10, 0))), rescue.Forbidden)
	refused(t, r.send(van, r.handover(id, shop, van, line("1", 9, 1.1))), rescue.TooMuch)
	refused(t, r.send(van, r.handover(id, shop, van, line("3", 1, 0))), rescue.Invalid)
	refused(t, r.send(van, r.handover("of-none", shop, van, line("1", 1, 0))), rescue.NotFound)

	must(t, r.send(van, r.handover(id, shop, van, line("1", 9, 1), line("2", 5, 0))))
	r.stands(id, h.Collected, 3)
	refused(t, r.send(school, r.handover(id, van, school, line("1", 9, 0))), rescue.Forbidden)
	refused(t, r.send(bank, r.handover(id, van, bank, line("1", 10, 0))), rescue.TooMuch)
	second := r.handover(id, van, bank, line("1", 8, 1))
	second.Leg = 1 // would count the same lentils as rescued twice
	must(t, r.send(bank, second))
	r.stands(id, h.Delivered, 4)
	same(t, get[h.Handover](r, second.ID).Leg, "2")

	r.member(rescue.Organization{ID: "org:test.farm", Roles: []h.Role{h.Farm}})
	refused(t, r.send("org:test.farm", r.handover(id, bank, "org:test.farm", line("1", 0, 8))), rescue.Forbidden)
	must(t, r.send(school, r.distribution(school, id, "of-elsewhere")))
	r.stands(id, h.Delivered, 4)
	must(t, r.send(school, r.handover(id, bank, school, line("1", 8, 0))))
	must(t, r.send(school, r.distribution(school, id)))
	r.stands(id, h.Distributed, 5)
}

func TestHandoversFollowTheStateTable(t *testing.T) {
	r := newRig(t)
	refused(t, r.send(bank, r.handover(r.listed(10), shop, bank, line("1", 10, 0))), rescue.IllegalMove)

	id := r.claimed(10, 5)
	must(t, r.send(bank, r.handover(id, shop, bank, line("1", 0, 10))))
	r.stands(id, h.Collected, 3)
	must(t, r.send(bank, r.handover(id, shop, bank, line("2", 0, 5))))
	r.stands(id, h.Rejected, 4)
}

func TestFindingsAreTheProgramsNotTheSenders(t *testing.T) {
	r := newRig(t)
	r.member(rescue.Organization{ID: school, Audiences: []h.Audience{"children"}})
	o := r.offer(10)
	o.Items[0].Storage, o.Items[0].Allergens = h.Chilled, []h.Allergen{"milk"}
	must(t, r.send(shop, o))
	must(t, r.send(school, r.claim(o.ID, school, 10)))
	sent := r.handover(o.ID, shop, school, line("1", 10, 0))
	sent.Findings, sent.RulePack = []string{}, "lenient@1.0.0"
	must(t, r.send(school, sent))
	got := get[h.Handover](r, sent.ID)
	same(t, got.Findings, "[safety.temp_not_recorded]")
	same(t, got.Audiences, "[children]")
	if got.RulePack == sent.RulePack {
		t.Error("the sender chose the pack")
	}
}

func TestOnlyACoordinatorRecordsHistory(t *testing.T) {
	r := newRig(t)
	o := r.offer(10)
	late := r.handover(o.ID, shop, bank, line("1", 10, 0))
	r.now = morning.Add(72 * time.Hour)
	must(t, r.as(shop, func(d *rescue.Desk) error { return add(o, d.BackfillOffer) }))
	r.stands(o.ID, h.Expired, 1)
	backfill := func(d *rescue.Desk) error { return add(late, d.BackfillHandover) }
	refused(t, r.as(bank, backfill), rescue.IllegalMove)
	must(t, r.as(chief, backfill))
	r.stands(o.ID, h.Delivered, 2)
	same(t, get[h.Offer](r, o.ID).Day(), "2026-11-02")
	same(t, len(r.history(o.ID)), "0")
}

func TestSmallCountsAreNotStored(t *testing.T) {
	r := newRig(t)
	served := r.distribution(bank)
	served.People = &h.People{Total: 100, Adults: 95, Children: h.Few}
	must(t, r.send(bank, served))
	if got := *get[h.Distribution](r, served.ID).People; got != (h.People{Total: 100, Children: h.Few}) {
		t.Errorf("stored %+v", got)
	}
	served.People.Adults = 96 // a refusal would tell a guesser that 96 is wrong
	must(t, r.send(bank, served))
}

// Allocations stand in for time, which a busy machine stretches.
func TestAHandoverCostsNoMoreForThoseBeforeIt(t *testing.T) {
	r := newRig(t)
	id := r.claimed(302)
	must(t, r.as(chief, func(d *rescue.Desk) error {
		hand := func() { must(t, addAny(d, r.handover(id, shop, bank, line("1", 1, 0)))) }
		first := testing.AllocsPerRun(19, hand)
		testing.AllocsPerRun(259, hand)
		if last := testing.AllocsPerRun(19, hand); last > 1.5*first {
			t.Errorf("one of the first took %v allocations, and one of the last %v", first, last)
		}
		// Neither a refusal nor a change that is undone may use up the last 2 kg.
		refused(t, addAny(d, r.handover(id, shop, bank, line("1", 2, 0), line("2", 1, 0))), rescue.Invalid)
		hand()
		refused(t, d.Together(func() error {
			hand()
			return addAny(d, r.handover(id, shop, bank, line("1", 1, 0)))
		}), rescue.TooMuch)
		last := r.handover(id, shop, bank, line("1", 1, 0))
		must(t, addAny(d, last))
		_, err := d.Void(h.KindHandover, last.ID, "a slip")
		hand()
		return err
	}))
}
