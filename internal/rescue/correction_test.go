package rescue_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestRecordsAreVoidedFromTheLastBack(t *testing.T) {
	r := newRig(t)
	id := r.claimed(10)
	claim := get[h.Offer](r, id).Claim
	first, second := r.handover(id, shop, bank, line("1", 10, 0)), r.handover(id, bank, school, line("1", 4, 0))
	must(t, r.send(bank, first))
	must(t, r.send(school, second))

	refused(t, r.as(bank, func(d *rescue.Desk) error {
		_, err := d.Void(h.KindHandover, second.ID, "mine")
		return err
	}), rescue.Forbidden)
	refused(t, r.void(h.KindOffer, id), rescue.InUse)
	refused(t, r.void(h.KindClaim, claim), rescue.InUse)
	refused(t, r.void(h.KindHandover, first.ID), rescue.InUse)
	must(t, r.void(h.KindHandover, second.ID))
	refused(t, r.void(h.KindHandover, second.ID), rescue.NotFound)
	must(t, r.void(h.KindHandover, first.ID))
	r.stands(id, h.Claimed, 6)
	must(t, r.send(bank, first)) // as a second import of the same sheet would
	r.stands(id, h.Claimed, 6)
	must(t, r.void(h.KindClaim, claim))
	r.stands(id, h.Offered, 7)
	must(t, r.void(h.KindOffer, id))
	refused(t, r.send(bank, r.claim(id, bank, 10)), rescue.NotFound)

	r.view(func(v *rescue.View) error {
		trail, err := v.Corrections(rescue.Query{Offer: id})
		var voided []string
		for _, c := range trail {
			voided = append(voided, c.Record)
		}
		same(t, voided, fmt.Sprint([]string{second.ID, first.ID, claim, id}))
		return err
	})
}

func TestACorrectionHasToAddUp(t *testing.T) {
	r := newRig(t)
	id := r.claimed(81)
	first := r.handover(id, shop, bank, line("1", 81, 0))
	first.Note = "Signed by the tall one"
	must(t, r.send(bank, first))
	must(t, r.send(school, r.handover(id, bank, school, line("1", 12, 0))))
	o := get[h.Offer](r, id)
	o.Items[0].Kg = 18
	refused(t, r.correct(o), rescue.InUse)

	first.Note, first.Lines[0].KgAccepted = "", 8
	refused(t, r.correct(first), rescue.InUse)
	first.Lines[0].KgAccepted = 82
	refused(t, r.correct(first), rescue.TooMuch)
	same(t, get[h.Handover](r, first.ID).Lines[0].KgAccepted, "81")
	first.Lines[0].KgAccepted = 18
	must(t, r.correct(first))
	must(t, r.correct(o))
	r.stands(id, h.Delivered, 6)

	r.view(func(v *rescue.View) error {
		trail, err := v.Corrections(rescue.Query{})
		must(t, err)
		audit, err := v.Audit(0, 100)
		if before := string(trail[0].Before); len(trail) != 2 || !strings.Contains(before, `"kgAccepted":81`) || strings.Contains(before, "tall") {
			t.Errorf("the trail has %d entries, and begins with %s", len(trail), before)
		}
		if !strings.Contains(fmt.Sprint(audit), trail[0].Hash) {
			t.Error("the audit log lacks the hash of the first version")
		}
		return err
	})
}

func TestARecallBlocksListsAndAlerts(t *testing.T) {
	r := newRig(t)
	yogurt := func(lot string) *h.Offer {
		o := r.offer(10, 5)
		o.Items[1].Name, o.Items[1].Lot = "Plain YOGURT", lot
		return o
	}
	eaten, unmarked, waiting, other := yogurt("l-22"), yogurt(""), yogurt("L ٢٢"), yogurt("L23")
	for _, o := range []*h.Offer{eaten, unmarked, waiting, other} {
		must(t, r.send(shop, o))
		must(t, r.send(bank, r.claim(o.ID, bank, 10, 5)))
	}
	must(t, r.send(bank, r.handover(eaten.ID, shop, bank, line("1", 10, 0), line("2", 5, 0))))
	must(t, r.send(van, r.handover(eaten.ID, bank, van, line("1", 10, 0)))) // the lentils only
	must(t, r.send(school, r.handover(eaten.ID, bank, school, line("2", 2, 0))))
	must(t, r.send(school, r.distribution(school, eaten.ID)))
	must(t, r.move(bank, unmarked.ID, h.Collected))

	var (
		recall *rescue.Recall
		trace  *rescue.Trace
	)
	order := func(d *rescue.Desk) (err error) {
		recall, trace, err = d.Recall(rescue.Suspect{Product: "yogurt", Lot: "L22"}, "Glass in it")
		return err
	}
	refused(t, r.as(bank, order), rescue.Forbidden)
	must(t, r.as(chief, order))
	same(t, trace.Sites, "[{org:test.bank  5 [of-1 of-2] []} {org:test.school  2 [of-1] [di-12]}]")
	r.stands(waiting.ID, h.Withdrawn, 3)
	r.stands(other.ID, h.Claimed, 2)
	for id, want := range map[string][]string{eaten.ID: {shop, bank, school}, unmarked.ID: {shop, bank}, waiting.ID: {shop, bank}} {
		events := r.history(id)
		last := events[len(events)-1]
		same(t, fmt.Sprint(last.Type, last.Orgs), fmt.Sprint(rescue.OfferRecalled, want))
	}

	late := r.handover(unmarked.ID, shop, bank, line("2", 5, 0))
	must(t, r.send(bank, late))
	same(t, get[h.Handover](r, late.ID).Findings, "[safety.recalled]")
	refused(t, r.send(shop, yogurt("L22")), rescue.Blocked)
	must(t, r.void(rescue.KindRecall, recall.ID))
	must(t, r.send(shop, yogurt("L22")))
}

func TestACorrectionCannotUndoAPartialClaim(t *testing.T) {
	r := newRig(t)
	sent := r.offer(10)
	must(t, r.send(shop, sent))
	must(t, r.send(bank, r.claim(sent.ID, bank, 4)))
	sent.Note = "At the side door" // with all 10 kg, of which 6 are now another offer
	refused(t, r.correct(sent), rescue.StaleVersion)
}

func TestACorrectionUndoesNobodysMove(t *testing.T) {
	r := newRig(t)
	id := r.claimed(10)
	taken := r.handover(id, shop, bank, line("1", 10, 0))
	must(t, r.send(bank, taken))
	must(t, r.move(bank, id, h.Rejected))
	taken.Lines[0].KgAccepted = 9
	must(t, r.correct(taken))
	same(t, get[h.Offer](r, id).State, "rejected")

	id = r.listed(10)
	must(t, r.move(shop, id, h.Withdrawn))
	slip := r.handover(id, shop, bank, line("1", 10, 0))
	must(t, r.as(chief, func(d *rescue.Desk) error { return add(slip, d.BackfillHandover) }))
	must(t, r.void(h.KindHandover, slip.ID))
	same(t, get[h.Offer](r, id).State, "withdrawn")
}

func TestRetentionCountsFromACorrectionThatClosesAnOffer(t *testing.T) {
	r := newRig(t)
	o := get[h.Offer](r, r.listed(10))
	o.Window = h.Window{From: "2016-11-02T09:00:00+02:00", To: "2016-11-02T17:00:00+02:00"}
	must(t, r.correct(o))
	must(t, r.Purge(t.Context()))
	r.stands(o.ID, h.Expired, 3)
}

func TestCorrectingAnOfferJudgesItsHandoversAgain(t *testing.T) {
	r := newRig(t)
	id := r.claimed(10)
	taken := r.handover(id, shop, bank, line("1", 10, 0))
	must(t, r.send(bank, taken))
	same(t, get[h.Handover](r, taken.ID).Findings, "[]")
	o := get[h.Offer](r, id)
	o.Items[0].DateMark = &h.DateMark{Kind: "use_by", Date: "2026-11-01"}
	must(t, r.correct(o))
	same(t, get[h.Handover](r, taken.ID).Findings, "[safety.use_by]")
}
