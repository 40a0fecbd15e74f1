package rescue_test

import (
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func (r *rig) recall(s rescue.Suspect) (id string) {
	r.t.Helper()
	must(r.t, r.as(chief, func(d *rescue.Desk) error {
		recall, _, err := d.Recall(s, "Glass in it")
		if err == nil {
			id = recall.ID
		}
		return err
	}))
	return id
}

// alerted returns who has been told that an offer is recalled.
func (r *rig) alerted(id string) (orgs []string) {
	for _, e := range r.history(id) {
		if e.Type == rescue.OfferRecalled {
			orgs = append(orgs, e.Orgs...)
		}
	}
	slices.Sort(orgs)
	return slices.Compact(orgs)
}

func TestACorrectedLotBringsAllOfTheFoodUnderARecall(t *testing.T) {
	for name, corrected := range map[string]int{"the first offer": 0, "the remainder": 1} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			first := r.listed(10)
			must(t, r.send(bank, r.claim(first, bank, 4)))
			must(t, r.send(bank, r.handover(first, shop, bank, line("1", 4, 0))))
			rest := get[h.Offer](r, first).Remainders[0]
			r.recall(rescue.Suspect{Lot: "L22"})

			o := get[h.Offer](r, []string{first, rest}[corrected])
			o.Items[0].Lot = "L22"
			must(t, r.correct(o))
			same(t, r.alerted(first), "[org:test.bank org:test.shop]")
			same(t, get[h.Offer](r, rest).State, "withdrawn")
			same(t, []float64{get[h.Offer](r, first).Items[0].Kg, get[h.Offer](r, rest).Items[0].Kg}, "[4 6]")
		})
	}
}

func TestASiteThatComesToLightAfterARecallIsAlerted(t *testing.T) {
	r := newRig(t)
	id := r.claimed(10)
	onward := r.handover(id, bank, van, line("1", 4, 0))
	must(t, r.send(bank, r.handover(id, shop, bank, line("1", 10, 0))))
	must(t, r.send(van, onward))
	yesterday := r.offer(10)
	r.recall(rescue.Suspect{Product: "lentils"})

	onward.To = school
	must(t, r.correct(onward))
	same(t, r.alerted(id), "[org:test.bank org:test.school org:test.shop org:test.van]")

	r.now = morning.Add(24 * time.Hour)
	must(t, r.as(chief, func(d *rescue.Desk) error { return add(yesterday, d.BackfillOffer) }))
	late := r.handover(yesterday.ID, shop, school, line("1", 10, 0))
	must(t, r.as(chief, func(d *rescue.Desk) error { return add(late, d.BackfillHandover) }))
	same(t, r.alerted(yesterday.ID), "[org:test.school org:test.shop]")
}

func TestALiftedRecallMarksNoFood(t *testing.T) {
	r := newRig(t)
	o := r.offer(10, 5)
	o.Items[1].Name = "Yogurt"
	must(t, r.send(shop, o))
	must(t, r.send(bank, r.claim(o.ID, bank, 10, 5)))
	must(t, r.move(bank, o.ID, h.Collected))
	mistaken := r.recall(rescue.Suspect{Donor: shop})
	r.recall(rescue.Suspect{Product: "yogurt"})

	must(t, r.void(rescue.KindRecall, mistaken))
	same(t, get[h.Offer](r, o.ID).Recalled, "[2]")
	lentils := r.handover(o.ID, shop, bank, line("1", 10, 0))
	must(t, r.send(bank, lentils))
	same(t, get[h.Handover](r, lentils.ID).Findings, "[]")
}

func TestADashIsNoLot(t *testing.T) {
	r := newRig(t)
	o := r.offer(10)
	o.Items[0].Lot = "-"
	must(t, r.send(shop, o))
	r.recall(rescue.Suspect{Product: "lentils", Lot: "L22"})
	r.stands(o.ID, h.Withdrawn, 2)
}
