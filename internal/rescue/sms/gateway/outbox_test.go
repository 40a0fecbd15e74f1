package gateway_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

func TestReceiversHearOfOffersInTheirTurn(t *testing.T) {
	w := newTown(t)
	code := w.offer("36KG YOGURT C T4")
	w.hears(bank + " NEW 36kg yogurt (C), Dock 2. By 08:00 send CLAIM " + code + " ALL")
	w.wait(15*time.Minute - time.Second)
	w.restart()
	w.hears()
	w.wait(time.Second)
	w.hears(kitchen + " 36 كجم yogurt")
	w.hears()

	// By the second tier's turn this one has gone.
	okra := w.offer("5KG OKRA A")
	w.hears(bank + " NEW")
	w.text(bank, "CLAIM "+okra+" ALL", "^CLAIMED")
	w.wait(15 * time.Minute)
	w.hears(shop + " " + okra + " claimed: 5kg, pickup by 20:15, for Bank")

	w.wait(3 * time.Hour)
	w.hears(bank+" The claim on "+okra+" has ended", shop+" The claim on", kitchen+" 5 كجم okra")
	w.text(bank, "CLAIM "+okra+" ALL", "^CLAIMED")
	w.text(shop, "CANCEL "+okra, "^CANCELLED")
	w.hears(bank + " " + okra + " is no longer available")
}

func TestARecallReachesThoseWhoHaveTheFoodFirst(t *testing.T) {
	w := newTown(t)
	_, err := w.Register(t.Context(), rescue.Operator, gateway.Number{Phone: kitchen, Org: orgs[kitchen], Quiet: true})
	w.must(err)
	code := w.claimed("36KG YOGURT C T4")
	w.text(bank, "HAND "+code+" 36 T4", "accepted")
	w.text(kitchen, "HAND "+code+" 10 T4", "سُجّل")
	w.flush()
	w.offer("5KG OKRA A")
	w.wait(time.Hour)
	w.change(func(d *rescue.Desk) error {
		_, _, err := d.Recall(rescue.Suspect{Product: "yogurt"}, "Glass\nin the cups")
		return err
	})
	w.hears(bank+" RECALL "+code+" Do not serve or pass on: yogurt (Shop). Glass in the cups", kitchen+" سحب "+code, shop+" RECALL", bank+" NEW 5kg okra")
	w.text(shop, "OFFER 3KG YOGURT C", "^NOT LISTED: it has been recalled")
}

func TestNoticesAreTriedAgain(t *testing.T) {
	w := newTown(t)
	w.must(w.Remove(t.Context(), rescue.Operator, kitchen))
	undelivered := func() [2]int {
		numbers, err := w.Numbers(t.Context(), rescue.Operator)
		w.must(err)
		return [2]int{numbers[0].Waiting, numbers[0].Failed}
	}
	fails := func() {
		if t.Helper(); !errors.Is(w.Flush(t.Context(), w), w.outage) {
			t.Fatal("no try was made")
		}
	}
	w.offer("5KG OKRA A")
	w.outage = errors.New("down")
	for _, pause := range []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute} {
		fails()
		w.wait(pause - time.Second)
		w.hears()
		w.wait(time.Second)
	}
	if undelivered() != [2]int{1, 0} {
		t.Errorf("waiting and failed are %v", undelivered())
	}
	w.restart()
	w.outage = nil
	w.hears(bank + " NEW 5kg okra")

	w.offer("6KG OKRA A")
	w.outage = gateway.ErrUndeliverable
	fails()
	w.offer("5KG SOUP H T70")
	w.outage = errors.New("down")
	fails()
	w.wait(2 * time.Hour)
	w.outage = nil
	if w.hears(); undelivered() != [2]int{0, 2} {
		t.Errorf("waiting and failed are %v", undelivered())
	}
}

func TestAnImportDoesNotFloodPhones(t *testing.T) {
	w := newTown(t)
	w.change(func(d *rescue.Desk) error {
		for range 60 {
			w.list(d, h.Item{Name: "okra", Kg: 5, Storage: h.Ambient})
		}
		return nil
	})
	sent := w.flush()
	if len(sent) != 21 || !strings.Contains(sent[0], "By 01/01 18:00") || !strings.Contains(sent[20], "More food is on offer") {
		t.Fatalf("sent %q", sent)
	}
	w.wait(time.Hour)
	w.offer("1KG FIGS A")
	if !slices.ContainsFunc(w.flush(), func(s string) bool { return strings.HasPrefix(s, bank+" NEW 1kg figs") }) {
		t.Error("the limit has outlasted its hour")
	}
}
