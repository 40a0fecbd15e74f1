package gateway_test

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

// The members' phones. The kitchen is of tier 2, and reads Arabic.
const (
	shop     = "+12025550101"
	bank     = "+12025550102"
	kitchen  = "+12025550103"
	stranger = "+12025550199"
)

var orgs = map[string]string{shop: "org:test.shop", bank: "org:test.bank", kitchen: "org:test.kitchen"}

// A town is a program with three members, and a provider that writes down what it is given.
type town struct {
	testing.TB
	*gateway.Gateway
	dir     string
	db      string
	now     time.Time
	store   *store.Rescue
	program *rescue.Program
	sent    []string
	// outage is what the provider answers with.
	outage error
}

func newTown(t *testing.T) *town {
	t.Parallel()
	return foundTown(t)
}

func foundTown(t testing.TB) *town {
	w := &town{TB: t, dir: t.TempDir(), now: time.Date(2026, 12, 30, 18, 0, 0, 0, time.UTC)}
	w.db = storetest.Location(t, filepath.Join(w.dir, "rescue.db"))
	w.open()
	t.Cleanup(func() { w.must(w.store.Close()) })
	site := &h.Site{Country: "EG", Admin1: "Cairo", Name: "Dock 2"}
	w.change(func(d *rescue.Desk) error {
		for _, o := range []rescue.Organization{
			{ID: orgs[shop], Name: "Shop", Roles: []h.Role{h.Donor}, Site: site},
			{ID: orgs[bank], Name: "Bank", Roles: []h.Role{h.FoodBank}, Site: site, Coordinator: true},
			{ID: orgs[kitchen], Name: "Kitchen", Roles: []h.Role{h.CommunityKitchen}, Site: site, Tier: 2, Language: "ar"},
		} {
			_, err := d.PutOrganization(o)
			w.must(err)
		}
		for phone, org := range orgs {
			_, err := w.Register(d.Context(), rescue.Operator, gateway.Number{Phone: phone, Org: org})
			w.must(err)
		}
		return nil
	})
	return w
}

func (w *town) open() {
	var err error
	w.store, err = store.OpenRescue(w.Context(), w.db)
	w.must(err)
	w.program = rescue.New(w.store, func() time.Time { return w.now })
	w.Gateway = gateway.New(w.program, w.store)
}

func (w *town) restart() {
	w.must(w.store.Close())
	w.open()
}

func (w *town) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *town) wait(d time.Duration) { w.now = w.now.Add(d) }

func (w *town) change(change func(*rescue.Desk) error) {
	w.Helper()
	w.must(w.program.Change(w.Context(), rescue.Operator, change))
}

func (w *town) amend(phone string, amend func(*rescue.Organization)) {
	w.change(func(d *rescue.Desk) error {
		o, err := d.Organization(orgs[phone])
		w.must(err)
		amend(o)
		_, err = d.PutOrganization(*o)
		return err
	})
}

func (w *town) deliver(in gateway.Incoming) string {
	w.Helper()
	reply, err := w.Receive(w.Context(), in)
	if w.must(err); !sms.Fits(reply) {
		w.Errorf("%q is not one segment", reply)
	}
	return reply
}

// text sends a message whose reply has to match want, and returns what the last group matched.
func (w *town) text(from, text, want string) string {
	w.Helper()
	reply := w.deliver(gateway.Incoming{From: from, Text: text})
	found := regexp.MustCompile(want).FindStringSubmatch(reply)
	if found == nil {
		w.Fatalf("%q is answered with %q, want %s", text, reply, want)
	}
	return found[len(found)-1]
}

func (w *town) offer(words string) (code string) {
	w.Helper()
	return w.text(shop, "OFFER "+words, `^OFFER (\w+) open until`)
}

func (w *town) claimed(words string) (code string) {
	w.Helper()
	code = w.offer(words)
	w.text(bank, "CLAIM "+code+" ALL", "^CLAIMED")
	return code
}

// list adds an offer as the API would.
func (w *town) list(d *rescue.Desk, items ...h.Item) (code string) {
	vetted, err := rescue.Vet(&h.Offer{
		Profile: h.Profile, Kind: h.KindOffer, ID: d.NewID("of"), Donor: orgs[shop], State: h.Offered, Items: items,
		Site: h.Site{Country: "EG", Admin1: "Giza"}, Window: h.Window{From: d.Stamp(d.Now), To: d.Stamp(d.Now.Add(48 * time.Hour))},
	})
	w.must(err)
	added, err := d.AddOffer(vetted)
	w.must(err)
	return added.Doc.Code
}

func stored[T rescue.Document](w *town) (docs []*T) {
	w.must(w.program.View(w.Context(), func(v *rescue.View) (err error) {
		docs, err = rescue.All[T](v, rescue.Query{})
		return err
	}))
	return docs
}

func (w *town) get(code string) (o *h.Offer) {
	w.must(w.program.View(w.Context(), func(v *rescue.View) (err error) {
		o, err = v.Offer(code)
		return err
	}))
	return o
}

func (w *town) Send(_ context.Context, _, to, text string) error {
	if !sms.Fits(text) {
		w.Errorf("%q is not one segment", text)
	}
	if w.outage == nil {
		w.sent = append(w.sent, to+" "+text)
	}
	return w.outage
}

// flush returns what goes out now.
func (w *town) flush() []string {
	w.Helper()
	w.sent = nil
	w.must(w.Flush(w.Context(), w))
	return w.sent
}

// hears wants exactly these to go out now, each given by its beginning.
func (w *town) hears(want ...string) {
	w.Helper()
	got := w.flush()
	for i := range max(len(got), len(want)) {
		if len(got) != len(want) || !strings.HasPrefix(got[i], want[i]) {
			w.Fatalf("sent %q, want %q", got, want)
		}
	}
}
