package gateway_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

func TestADayByText(t *testing.T) {
	w := newTown(t)
	code := w.text(shop, "offer 36kg yogurt c 4c ub0201", `^OFFER (\w{3}) open until 08:00$`)
	o := w.get(code)
	if item := o.Items[0]; item.DateMark.Date != "2027-01-02" || item.Allergens != nil || item.FoodClasses != nil || o.Donor != orgs[shop] || o.ID != strings.ToLower(o.ID) {
		t.Errorf("the offer is %+v", o)
	}
	w.text(bank, "HAND "+code+" 36 T4", "^Nobody has claimed")
	w.wait(30 * time.Minute)
	w.text(bank, "claim "+strings.ToLower(code)+" all", "^CLAIMED "+code+" pickup by 20:30 at Dock 2$")
	w.text(kitchen, "HAND "+code+" 36 T4", "يخص جهة أخرى")
	w.text(bank, "HAND "+code+" 37 T4", "only 36kg")
	w.text(bank, "HAND "+code+" 30 REJ 6 PACK", `HAND `+code+` 30 REJ 6 PACK T\?$`)
	w.text(bank, "HAND "+code+" 30 T4.6 REJ 6 PACK", "30kg accepted, 6kg rejected$")
	w.text(bank, "HAND "+code+" 1 T4", "already recorded")
	w.text(kitchen, "HAND "+code+" 10 T5", "سُجّل استلام 10 كجم")
	handovers := stored[h.Handover](w)
	slices.SortFunc(handovers, func(a, b *h.Handover) int { return a.Leg - b.Leg })
	if len(handovers) != 2 || handovers[0].Lines[0] != (h.HandoverLine{LineID: "1", KgAccepted: 30, KgRejected: 6, Reason: h.PackagingDamaged}) ||
		handovers[0].Readings[0].TempC != 4.6 || handovers[1].From != orgs[bank] || handovers[1].Leg != 2 || w.get(code).State != h.Delivered {
		t.Errorf("the handovers are %+v", handovers)
	}

	w.text(bank, "DIST 90 MEALS 7 PEOPLE 20KG", "^DIST D1 recorded: 90 meals")
	w.text(kitchen, "MENU D1 KCAL650", "يخص جهة أخرى")
	w.text(bank, "MENU D2 KCAL650", "^There is no D2")
	w.text(bank, "MENU D1 KCAL650", "^MENU D1 recorded$")
	w.text(bank, "MENU D1 SODIUM850", "Note: too much salt")
	w.text(bank, "MENU D1 SODIUM1200", "^DO NOT SERVE D1: too much salt")
	w.text(bank, "CANCEL D1", "coordinator")
	if d := stored[h.Distribution](w)[0]; d.People.Total != h.Few || d.Date != "2026-12-30" || d.Site.Name != "Dock 2" || *d.Menu.PerMeal.EnergyKcal != 650 || *d.KgUsed != 20 {
		t.Errorf("the distribution is %+v", d)
	}
}

func TestWhatIsNotListed(t *testing.T) {
	w := newTown(t)
	for text, want := range map[string]string{
		"OFFER 36KG YOGURT A":                      "unsafe as A",
		"OFFER 5KG MILK, BREAD A":                  "unsafe as A",
		"OFFER 5KG الحليب A":                       "unsafe as A",
		"OFFER 5KG PRAWNS A":                       "unsafe as A",
		"OFFER 5KG لبن":                            "C$",
		"OFFER 5KG MILK C T5.1":                    "^NOT LISTED: chilled food is over 5C",
		"OFFER 5KG PEAS F T-17":                    "^NOT LISTED: frozen",
		"OFFER 5KG SOUP H T52":                     "^NOT LISTED: hot food",
		"OFFER 5KG MILK C UB2912":                  "^NOT LISTED: it is past its use-by",
		"OFFER 5KG MILK C UB2902":                  "Give one date",
		"OFFER 5KG MILK C UB511":                   "Try: OFFER 5KG MILK C UB0511$",
		"OFFER 12KG CHEESE C T8,5C":                "Try: OFFER 12KG CHEESE C T8.5$",
		"OFFER 5KG OKRA CALL 01001234567 A":        "no names or phone numbers",
		"OFFER 0KG OKRA A":                         "more than 0",
		"OFFER 2000000KG OKRA A":                   "out of range",
		"OFFER 5KG PEAS F T-99":                    "out of range",
		"OFFER 5KG A " + strings.Repeat("OK ", 40): "too long",
		"CLAIM 01001234567 ALL":                    "not a code. Try: CLAIM A7K ALL$",
		"CLAIM Z9Z ALL":                            "^There is no Z9Z",
		"hello":                                    "send HELP$",
		"help":                                     "^OFFER .*; HELP$",
	} {
		w.text(shop, text, want)
	}
	w.text(kitchen, "عرض ١٢ كيلو جبن مبرد", "هل تقصد:\nOFFER 12KG جبن C$")
	w.amend(shop, func(o *rescue.Organization) { o.Site = nil })
	w.text(shop, "OFFER 5KG OKRA A", "no site")
	if offers := stored[h.Offer](w); len(offers) > 0 {
		t.Errorf("listed %+v", offers[0])
	}
}

func TestHowLongOffersStayOpen(t *testing.T) {
	w := newTown(t)
	w.text(shop, "OFFER 5KG SOUP H T70", "until 20:00$")
	w.text(shop, "OFFER 5KG MILK C UB3012", "until 23:59$")
	w.text(shop, "FARM 5KG OKRA A BB2912 HV2012", "until 08:00. Note: it is past its best-before")
	w.text(shop, "OFFER 5KG RICE H T70", "until 19:00$")
	rice := w.text(shop, "OFFER 5KG COOKED RICE H T70", `(\w+) open until 19:00$`)
	if item := w.get(rice).Items[0]; !item.Cooked || !slices.Equal(item.FoodClasses, []h.FoodClass{h.CookedRice}) {
		t.Errorf("the rice is %+v", item)
	}
	w.text(bank, "CLAIM "+rice+" ALL", "pickup by 19:00")
	w.wait(time.Hour)
	w.text(bank, "HAND "+rice+" 5 T70", "has expired")
}

func TestHandoversOfUnsafeFood(t *testing.T) {
	w := newTown(t)
	okra := w.claimed("5KG OKRA A")
	w.text(bank, "HAND "+okra+" 5", `HAND `+okra+` 5 T\?$`)
	w.text(bank, "HAND "+okra+" 5 T?", `HAND `+okra+` 5 T\?$`)
	w.text(bank, "HAND "+okra+" 0 T20", "0 REJ 5 PACK")
	if len(stored[h.Handover](w)) > 0 {
		t.Fatal("a handover has been written without a reading or a weight")
	}

	milk := w.claimed("5KG MILK C T4")
	w.text(bank, "HAND "+milk+" 4 REJ 1 PACK T9 T4", "^DO NOT USE "+milk+": chilled food is over 5C. 5kg recorded as rejected$")
	if got := stored[h.Handover](w)[0]; got.Lines[0].KgAccepted != 0 || got.Lines[0].Reason != h.TempOutOfRange ||
		!slices.Contains(got.Findings, "safety.chilled_max") || w.get(milk).State != h.Rejected {
		t.Errorf("the handover is %+v", got)
	}
	w.text(bank, "HAND "+milk+" 5 T4", "has been rejected")

	// The care pack wants 63 °C.
	w.amend(bank, func(o *rescue.Organization) { o.Audiences = []h.Audience{"older_adults"} })
	var soup string
	w.change(func(d *rescue.Desk) error {
		soup = w.list(d, h.Item{Name: "soup", Kg: 5, Storage: h.HotHeld})
		return nil
	})
	w.text(bank, "CLAIM "+soup+" ALL", "^CLAIMED")
	w.text(bank, "HAND "+soup+" 5 T61", "^DO NOT SERVE "+soup+": it is not hot enough")
}

func TestClaimsTakeTurnsAndLeaveTheRest(t *testing.T) {
	w := newTown(t)
	w.amend(kitchen, func(o *rescue.Organization) { o.Language = "en" })
	w.wait(10 * time.Second)
	code := w.offer("10.3KG OKRA A")
	w.text(shop, "CLAIM "+code+" ALL", "your own offer")
	w.text(bank, "CLAIM "+code+" 11", "only 10.3kg")
	w.wait(14 * time.Minute)
	w.text(kitchen, "CLAIM "+code+" 0.1", "Claim again from 18:16$")
	w.wait(time.Minute)
	w.text(kitchen, "CLAIM "+code+" 0.1", "^CLAIMED")
	w.text(kitchen, "CLAIM "+code+" ALL", "already yours")
	rest := w.text(bank, "CLAIM "+code+" ALL", `10.2kg is left. Send CLAIM (\w+) ALL$`)
	w.text(bank, "CLAIM "+rest+" ALL", "^CLAIMED")

	// The bank coordinates, but not by text.
	w.text(bank, "CANCEL "+code, "another organization")
	for range 2 {
		w.text(bank, "CANCEL "+rest, "^CANCELLED your claim")
		if w.get(rest).State != h.Offered {
			t.Fatal("the claim has not been given up")
		}
		w.text(bank, "CLAIM "+rest+" ALL", "^CLAIMED")
		if w.get(rest).State != h.Claimed {
			t.Fatal("the new claim has been taken for a repeat")
		}
	}
	w.text(shop, "CANCEL "+code+"-1", "CANCEL "+code+"$")
	w.text(shop, "CANCEL "+code, "^CANCELLED offer")
	w.text(kitchen, "HAND "+code+" 0.1 T20", "withdrawn")
}

func TestOffersOfSeveralLines(t *testing.T) {
	w := newTown(t)
	var code, named string
	w.change(func(d *rescue.Desk) error {
		code = w.list(d, h.Item{Name: "milk", Kg: 5, Storage: h.Chilled}, h.Item{Name: "bread", Kg: 8, Storage: h.Ambient})
		named = w.list(d, h.Item{LineID: "okra", Name: "okra", Kg: 5, Storage: h.Ambient}, h.Item{LineID: "figs", Name: "figs", Kg: 8, Storage: h.Ambient})
		return nil
	})
	which := code + "-1 milk, " + code + "-2 bread$"
	w.text(bank, "CLAIM "+code+" 5", which)
	w.text(bank, "CLAIM "+code+" ALL", "^CLAIMED")
	w.text(bank, "HAND "+code+" 13 T4", which)
	w.text(bank, "HAND "+code+"-3 8 T4", which)
	w.text(bank, "HAND "+code+"-2 8 T22", "8kg accepted$")
	w.text(bank, "HAND "+code+" 5 T22", "^DO NOT USE") // only the milk is left

	w.text(bank, "CLAIM "+named+"-2 3", "^CLAIMED")
	w.text(bank, "HAND "+named+"-FIGS 3 T22", "3kg accepted$")
}

func TestAHandoverByWayOfATransporter(t *testing.T) {
	w := newTown(t)
	code := w.offer("5KG OKRA A")
	w.change(func(d *rescue.Desk) error {
		o, err := d.Offer(code)
		w.must(err)
		vetted, err := rescue.Vet(&h.Claim{
			Profile: h.Profile, Kind: h.KindClaim, ID: "cl-1", Offer: o.ID, Claimant: orgs[bank], Transporter: orgs[kitchen],
			Lines: []h.ClaimLine{{LineID: "1", Kg: 5}}, PickupBy: o.Window.To,
		})
		w.must(err)
		_, err = d.AddClaim(vetted, rescue.AnyVersion)
		return err
	})
	w.text(kitchen, "HAND "+code+" 4 T20", "سُجّل استلام 4")
	w.text(bank, "HAND "+code+" 5 T20", "only 4kg")
	w.text(bank, "HAND "+code+" 4 T20", "4kg accepted")
	if !slices.ContainsFunc(stored[h.Handover](w), func(got *h.Handover) bool { return got.From == orgs[kitchen] && got.To == orgs[bank] && got.Leg == 2 }) {
		t.Error("the claimant did not get it from the transporter")
	}
}

func TestARepeatedDeliveryIsHarmless(t *testing.T) {
	w := newTown(t)
	for _, id := range []string{"SM1", ""} {
		in := gateway.Incoming{From: shop, ID: id, Text: "OFFER 5KG OKRA A"}
		replies := make([]string, 8)
		var deliveries sync.WaitGroup
		for i := range replies {
			deliveries.Go(func() { replies[i], _ = w.Receive(t.Context(), in) })
		}
		deliveries.Wait()
		w.offer("1KG FIGS " + id + " A")
		w.wait(9 * time.Minute)
		w.restart()
		if replies = slices.Compact(append(replies, w.deliver(in))); len(replies) != 1 || !strings.HasPrefix(replies[0], "OFFER") {
			t.Errorf("with the id %q the replies are %q", id, replies)
		}
	}
	w.wait(time.Minute)
	w.deliver(gateway.Incoming{From: shop, ID: "SM1", Text: "OFFER 5KG OKRA A"})
	if n := len(stored[h.Offer](w)); n != 4 {
		t.Fatalf("there are %d offers", n)
	}
	// A new id, another phone or ten minutes make a new message.
	w.deliver(gateway.Incoming{From: shop, ID: "SM2", Text: "OFFER 5KG OKRA A"})
	w.deliver(gateway.Incoming{From: bank, ID: "SM1", Text: "OFFER 5KG OKRA A"})
	code := w.claimed("5KG OKRA A")
	for range 2 {
		w.text(bank, "HAND "+code+" 2 T20", "2kg accepted")
		w.text(bank, "DIST 20 MEALS 20 PEOPLE 2KG", "^DIST D1 ")
	}
	if got := [3]int{len(stored[h.Offer](w)), len(stored[h.Handover](w)), len(stored[h.Distribution](w))}; got != [3]int{7, 1, 1} {
		t.Errorf("the offers, handovers and distributions number %v", got)
	}
}

func TestStrangers(t *testing.T) {
	w := newTown(t)
	w.text("Vodafone", "OFFER 5KG OKRA A", "^$")
	w.text(stranger, "OFFER 5KG OKRA A", "not registered")
	w.text(stranger, "مرحبا", "غير مسجل")
	w.text(stranger, "HELP", "not registered")
	w.text(stranger, "HELP", "^$")
	answered := 1
	for i := range 60 {
		answered += min(1, len(w.text(fmt.Sprintf("+4477009000%02d", i), "HELP", ".*")))
	}
	if answered != 50 {
		t.Errorf("%d strangers were answered in an hour", answered)
	}
	w.wait(time.Hour)
	w.text("12025550101", "HELP", "^OFFER")
	w.amend(shop, func(o *rescue.Organization) { o.Disabled = true })
	w.text(shop, "OFFER 5KG OKRA A", "not registered")
}

// BenchmarkOffer is from the text to the reply, with the offer on disk.
func BenchmarkOffer(b *testing.B) {
	w, n := foundTown(b), 0
	for b.Loop() {
		n++
		if reply := w.deliver(gateway.Incoming{From: shop, ID: fmt.Sprint(n), Text: "OFFER 36KG YOGURT C T4 UB0201"}); !strings.HasPrefix(reply, "OFFER") {
			b.Fatal(reply)
		}
	}
}
