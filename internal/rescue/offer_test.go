package rescue_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestAnOfferStartsAsOfferedWhateverItSays(t *testing.T) {
	r := newRig(t)
	o := r.offer(10)
	o.State, o.Version, o.Code, o.Claim, o.CreatedAt = h.Distributed, 7, "MINE", "cl-x", r.in(time.Hour)
	o.Extensions = document.Extensions{"x-dock": document.Raw(`"B"`)}
	must(t, r.send(shop, o))
	r.stands(o.ID, h.Offered, 1)
	got := get[h.Offer](r, o.ID)
	if len(got.Code) != 3 || got.Claim != "" || got.CreatedAt != r.in(0) || string(got.Extensions["x-dock"]) != `"B"` {
		t.Errorf("stored as %+v", got)
	}
	r.view(func(v *rescue.View) error {
		byCode, err := v.Offer(strings.ToLower(got.Code))
		must(t, err)
		same(t, byCode.ID, o.ID)
		return nil
	})

	must(t, r.send(shop, o))
	same(t, len(r.history(o.ID)), "1")
	o.Items[0].Kg = 11
	refused(t, r.send(shop, o), rescue.IDTaken)
	refused(t, r.send(bank, r.offer(10)), rescue.Forbidden)
}

func TestOffersThatAreRefused(t *testing.T) {
	r := newRig(t)
	for name, c := range map[string]struct {
		spoil   func(*h.Offer)
		code    rescue.Code
		pointer string
	}{
		"past use-by":      {func(o *h.Offer) { o.Items[0].DateMark = &h.DateMark{Kind: "use_by", Date: "2026-11-01"} }, rescue.Blocked, ""},
		"a phone number":   {func(o *h.Offer) { o.Note = "call 01001234567" }, rescue.PersonalData, "/note"},
		"in Arabic digits": {func(o *h.Offer) { o.Items[0].Name = "عدس ٠١٠٠١٢٣٤٥٦٧" }, rescue.PersonalData, "/items/0/name"},
		"in an extension": {func(o *h.Offer) {
			o.Site.Extensions = document.Extensions{"x-ask": document.Raw(`{"for":["a@b.example"]}`)}
		}, rescue.PersonalData, "/site/x-ask"},
		"one line id twice": {func(o *h.Offer) { o.Items[1].LineID = "1" }, rescue.Invalid, "/items/1/lineId"},
	} {
		o := r.offer(10, 5)
		c.spoil(o)
		got, _ := errors.AsType[*rescue.Error](r.send(shop, o))
		if got == nil || got.Code != c.code || got.Pointer != c.pointer || strings.Contains(got.Detail, "01001234567") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	o := r.offer(10)
	o.Note, o.Items[0].Lot = "Gate at 12 Nile Street, before 18:30, ask did:web:shop.example", "260011223344"
	must(t, r.send(shop, o))
}

func TestShortCodesStayDistinct(t *testing.T) {
	r := newRig(t)
	codes := map[string]bool{}
	must(t, r.as(shop, func(d *rescue.Desk) error {
		for range 300 {
			must(t, addAny(d, r.offer(1)))
		}
		offers, err := rescue.All[h.Offer](&d.View, rescue.Query{})
		for _, o := range offers {
			codes[o.Code] = len(o.Code) > 3
		}
		return err
	}))
	if len(codes) != 300 || !strings.Contains(fmt.Sprint(codes), "true") {
		t.Errorf("%d codes, or none had to be longer", len(codes))
	}
}

func TestWhoMayMakeEachMove(t *testing.T) {
	r := newRig(t)
	paths := map[h.State][]h.State{
		h.Offered: {h.Offered}, h.Claimed: nil, h.Collected: {h.Collected}, h.Delivered: {h.Collected, h.Delivered},
		h.Distributed: {h.Collected, h.Delivered, h.Distributed}, h.Rejected: {h.Collected, h.Rejected}, h.Expired: {h.Expired}, h.Withdrawn: {h.Withdrawn},
	}
	allowed := map[string][]string{
		"offered expired": {}, "offered withdrawn": {shop},
		"claimed collected": {bank, van}, "claimed offered": {bank}, "claimed expired": {}, "claimed withdrawn": {shop},
		"collected delivered": {bank, van}, "collected rejected": {bank},
		"delivered distributed": {bank}, "delivered rejected": {bank},
	}
	for from, path := range paths {
		id := r.claimed(10)
		for _, to := range path {
			must(t, r.move(chief, id, to))
		}
		for _, to := range from.Values() {
			for _, org := range []string{shop, bank, van, school, chief} {
				err := r.Try(t.Context(), rescue.Actor{Org: org, Coordinator: org == chief}, func(d *rescue.Desk) error {
					_, err := d.Move(id, to, 2+len(path), "")
					return err
				})
				refusal, _ := errors.AsType[*rescue.Error](err)
				switch parties, legal := allowed[fmt.Sprint(from, " ", to)]; {
				case !legal && refusal != nil && refusal.Code == rescue.IllegalMove && slices.Equal(refusal.Allowed, from.Next()):
				case legal && (org == chief || slices.Contains(parties, org)) && err == nil:
				case legal && org != chief && !slices.Contains(parties, org) && rescue.Is(err, rescue.Forbidden):
				default:
					t.Errorf("%s to %s by %q: %v", from, to, org, err)
				}
			}
		}
	}
	id := r.claimed(10)
	refused(t, r.as(bank, func(d *rescue.Desk) error {
		_, err := d.Move(id, h.Collected, 1, "")
		return err
	}), rescue.StaleVersion)
}

func TestClaimsLapseAndOffersExpireWhileNothingRuns(t *testing.T) {
	r := newRig(t)
	id := r.claimed(10)
	r.restartAfter(150*time.Minute - time.Second)
	r.stands(id, h.Claimed, 2)
	r.restartAfter(time.Second)
	r.stands(id, h.Offered, 3)
	refused(t, r.send(bank, r.handover(id, shop, bank, line("1", 10, 0))), rescue.IllegalMove)

	must(t, r.send(school, r.claim(id, school, 10)))
	r.restartAfter(48 * time.Hour)
	refused(t, r.send(bank, r.claim(id, bank, 10)), rescue.IllegalMove)
	var told []string
	for _, e := range r.history(id) {
		told = append(told, fmt.Sprint(e.Seq, " ", e.Type))
	}
	same(t, told, "[1 offer.created 2 offer.claimed 3 offer.reopened 4 offer.claimed 5 offer.expired]")
}

func TestTheRestOfAPartialClaimIsOfferedAgain(t *testing.T) {
	r := newRig(t)
	id := r.listed(0.3, 5, 7)
	refused(t, r.send(bank, r.claim(id, bank, 0.31)), rescue.TooMuch)
	refused(t, r.send(bank, r.claim(id, bank, 0, 0)), rescue.Invalid)
	refused(t, r.send(bank, r.claim(id, bank, 0, 0, 0, 1)), rescue.Invalid)
	refused(t, r.send(shop, r.claim(id, shop, 0.1)), rescue.Forbidden)
	must(t, r.send(bank, r.claim(id, bank, 0.1, 5)))
	refused(t, r.send(school, r.claim(id, school, 0, 0, 7)), rescue.IllegalMove)

	weights := func(o *h.Offer) (lines []string) {
		for _, item := range o.Items {
			lines = append(lines, fmt.Sprint(item.LineID, ":", item.Kg))
		}
		return lines
	}
	taken := get[h.Offer](r, id)
	rest := get[h.Offer](r, taken.Remainders[0])
	same(t, weights(taken), "[1:0.1 2:5]")
	same(t, weights(rest), "[1:0.2 3:7]")
	if rest.RemainderOf != id || rest.Code == taken.Code || rest.Window != taken.Window {
		t.Errorf("the rest is %+v", rest)
	}
	r.stands(rest.ID, h.Offered, 1)

	must(t, r.send(school, r.claim(rest.ID, school, 0.2)))
	must(t, r.move(shop, id, h.Withdrawn))
	r.stands(rest.ID, h.Withdrawn, 3)
	r.stands(get[h.Offer](r, rest.ID).Remainders[0], h.Withdrawn, 2)
}

func TestHigherTiersHaveAHeadStart(t *testing.T) {
	r := newRig(t)
	r.member(rescue.Organization{ID: bank, Tier: 5})
	must(t, r.send(bank, r.claim(r.listed(10), bank, 10))) // nobody is ahead yet

	r.member(rescue.Organization{ID: school, Tier: 1})
	r.member(rescue.Organization{ID: van, Roles: []h.Role{h.Transporter}, Tier: 2})
	long, hot := r.listed(10), r.offer(10)
	hot.Window.To = r.in(20 * time.Minute)
	must(t, r.send(shop, hot))
	refused(t, r.send(van, r.claim(long, van, 10)), rescue.Forbidden)
	refused(t, r.send(bank, r.claim(hot.ID, bank, 10)), rescue.TooEarly)
	r.now = morning.Add(5 * time.Minute)
	must(t, r.send(bank, r.claim(hot.ID, bank, 10)))
	r.now = morning.Add(15*time.Minute - time.Second)
	refused(t, r.send(bank, r.claim(long, bank, 10)), rescue.TooEarly)
	r.now = morning.Add(15 * time.Minute)
	must(t, r.send(bank, r.claim(long, bank, 10)))
}
