package rescue_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestARepeatedCallGetsTheFirstAnswer(t *testing.T) {
	r := newRig(t)
	var outcome error
	call := func(org, key, asks string) (string, error) {
		o := r.offer(1)
		reply, err := r.Do(t.Context(), rescue.Call{Actor: rescue.Actor{Org: org, Coordinator: true}, Key: key, Fingerprint: asks}, func(d *rescue.Desk) ([]byte, error) {
			must(t, addAny(d, o))
			return []byte(o.ID), outcome
		})
		return string(reply), err
	}
	first, _ := call(shop, "a", "x")
	r.restartAfter(24 * time.Hour)
	must(t, r.Purge(t.Context()))
	again, err := call(shop, "a", "x")
	must(t, err)
	same(t, again, first)
	_, err = call(shop, "a", "y")
	refused(t, err, rescue.KeyReused)
	if others, _ := call(bank, "a", "x"); others == first {
		t.Error("one organization got another's reply")
	}

	outcome = rescue.Errorf(rescue.TooMuch, "no")
	_, err = call(shop, "b", "x")
	refused(t, err, rescue.TooMuch)
	outcome = errors.New("the disk")
	if _, err = call(shop, "c", "x"); !errors.Is(err, outcome) {
		t.Errorf("got %v", err)
	}
	outcome = nil
	_, err = call(shop, "b", "x")
	refused(t, err, rescue.TooMuch)
	_, err = call(shop, "c", "x") // a failure is no answer, and may be tried again
	must(t, err)
	r.view(func(v *rescue.View) error {
		offers, err := rescue.All[h.Offer](v, rescue.Query{})
		same(t, len(offers), "3")
		return err
	})
}

func TestRetentionLeavesNothingOnTheDisk(t *testing.T) {
	r := newRig(t)
	must(t, r.as(chief, func(d *rescue.Desk) error {
		s := d.Settings
		s.RetentionDays = 30
		return d.SetSettings(s)
	}))
	onDisk := func(text string) bool {
		files, _ := filepath.Glob(r.path + "*")
		var all []byte
		for _, name := range files {
			data, err := os.ReadFile(name)
			must(t, err)
			all = append(all, data...)
		}
		return bytes.Contains(all, []byte(text))
	}
	const day = 24 * time.Hour
	old, open, served := r.offer(10), r.offer(10), r.distribution(bank)
	old.ID, open.Window.To, served.Note = "of-quinces", r.in(100*day), "Medlars went well"
	for _, doc := range []any{old, open, served, r.claim(old.ID, bank, 10), r.handover(old.ID, shop, bank, line("1", 4, 0))} {
		must(t, r.send(chief, doc))
	}
	forgotten := r.offer(1) // expires while nothing runs
	forgotten.Items[0].Name = "Loquats"
	must(t, r.send(shop, forgotten))

	r.now = morning.Add(20 * day)
	must(t, r.send(bank, r.handover(old.ID, shop, bank, line("1", 6, 0))))
	r.now = morning.Add(31 * day)
	must(t, r.Purge(t.Context()))
	if onDisk("Medlars") || onDisk("Loquats") || !onDisk("quinces") {
		t.Error("after 31 days, only the offer with the later handover should be left")
	}
	refused(t, r.send(bank, r.handover(old.ID, shop, bank, line("1", 4, 0))), rescue.TooMuch)

	r.now = morning.Add(51 * day)
	must(t, r.Purge(t.Context()))
	if onDisk("quinces") {
		t.Error("the offer, a claim, a handover or an event is still on the disk")
	}
	r.stands(open.ID, h.Offered, 1)
	r.view(func(v *rescue.View) error {
		audit, err := v.Audit(0, 1)
		if len(audit) != 1 || !audit[0].At.Equal(morning) {
			t.Errorf("the audit log begins with %v", audit)
		}
		return err
	})
}

func TestOneSecretForEachOrganization(t *testing.T) {
	r := newRig(t)
	r.member(rescue.Organization{ID: bank})
	renew := func() (secret string) {
		must(t, r.as(bank, func(d *rescue.Desk) (err error) {
			secret, err = d.NewSecret(bank)
			return err
		}))
		return secret
	}
	opens := func(secret string) bool {
		o, err := r.Authenticate(t.Context(), secret)
		must(t, err)
		return o != nil && o.ID == bank
	}
	if opens("") {
		t.Error("an organization without a secret was let in")
	}
	first, second := renew(), renew()
	r.member(rescue.Organization{ID: bank, Name: "Renamed"})
	if opens(first) || !opens(second) {
		t.Error("only the newest secret should work")
	}
	if r.member(rescue.Organization{ID: bank, Disabled: true}); opens(second) {
		t.Error("a disabled organization was let in")
	}
}

func TestAPurgeFinishesWhatAReaderHeldUp(t *testing.T) {
	r := newRig(t)
	served := r.distribution(bank)
	served.Note = "Medlars went well"
	must(t, r.send(bank, served))
	r.now = morning.AddDate(3, 0, 0)
	r.view(func(*rescue.View) error {
		if r.Purge(t.Context()) == nil {
			t.Error("the purge did not say that the old contents are still open")
		}
		return nil
	})
	must(t, r.Purge(t.Context()))
	for _, name := range []string{r.path, r.path + "-wal"} {
		if data, _ := os.ReadFile(name); bytes.Contains(data, []byte("Medlars")) {
			t.Errorf("the note is still in %s", name)
		}
	}
}
