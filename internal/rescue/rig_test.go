package rescue_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

const (
	shop   = "org:test.shop"
	bank   = "org:test.bank"
	school = "org:test.school"
	van    = "org:test.van"
	chief  = "" // a coordinator
)

var morning = time.Date(2026, 11, 2, 9, 0, 0, 0, time.FixedZone("", 2*3600))

// A rig is a program on a real database, with a clock that tests set.
type rig struct {
	*rescue.Program
	t    *testing.T
	path string
	db   *store.Rescue
	now  time.Time
	ids  int
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, path: storetest.Location(t, filepath.Join(t.TempDir(), "rescue.db")), now: morning}
	r.open()
	t.Cleanup(func() { must(t, r.db.Close()) })
	return r
}

func (r *rig) open() {
	var err error
	r.db, err = store.OpenRescue(r.t.Context(), r.path)
	must(r.t, err)
	r.Program = rescue.New(r.db, func() time.Time { return r.now })
}

func (r *rig) restartAfter(d time.Duration) {
	must(r.t, r.db.Close())
	r.now = r.now.Add(d)
	r.open()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, code rescue.Code) {
	t.Helper()
	if !rescue.Is(err, code) {
		t.Fatalf("got %#v, want a refusal with the code %s", err, code)
	}
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func (r *rig) as(org string, change func(*rescue.Desk) error) error {
	return r.Change(r.t.Context(), rescue.Actor{Org: org, Coordinator: org == chief}, change)
}

func (r *rig) view(read func(*rescue.View) error) {
	r.t.Helper()
	must(r.t, r.View(r.t.Context(), read))
}

func (r *rig) id(prefix string) string {
	r.ids++
	return fmt.Sprint(prefix, "-", r.ids)
}

func (r *rig) in(d time.Duration) document.Timestamp {
	return document.Timestamp(r.now.Add(d).Format(time.RFC3339))
}

// offer is dry goods for eight hours, a line for each weight.
func (r *rig) offer(kgs ...float64) *h.Offer {
	o := &h.Offer{
		Profile: h.Profile, Kind: h.KindOffer, ID: r.id("of"), Donor: shop, State: h.Offered,
		Window: h.Window{From: r.in(0), To: r.in(8 * time.Hour)}, Site: h.Site{Country: "EG", Admin1: "Giza"},
	}
	for _, kg := range kgs {
		o.Items = append(o.Items, h.Item{Name: "Lentils", Kg: kg, Storage: h.Ambient, Allergens: []h.Allergen{}})
	}
	return o
}

func (r *rig) claim(offer, org string, kgs ...float64) *h.Claim {
	c := &h.Claim{Profile: h.Profile, Kind: h.KindClaim, ID: r.id("cl"), Offer: offer, Claimant: org, PickupBy: r.in(2 * time.Hour)}
	for i, kg := range kgs {
		c.Lines = append(c.Lines, h.ClaimLine{LineID: fmt.Sprint(i + 1), Kg: kg})
	}
	return c
}

func line(id string, accepted, rejected float64) h.HandoverLine {
	return h.HandoverLine{LineID: id, KgAccepted: accepted, KgRejected: rejected}
}

func (r *rig) handover(offer, from, to string, lines ...h.HandoverLine) *h.Handover {
	return &h.Handover{
		Profile: h.Profile, Kind: h.KindHandover, ID: r.id("ho"), Offer: offer, From: from, To: to, At: r.in(0),
		Lines: lines, Outcome: h.OutcomeOf(lines), Readings: []h.Reading{{At: r.in(0), TempC: 20, Method: h.Infrared}},
	}
}

func (r *rig) distribution(org string, offers ...string) *h.Distribution {
	return &h.Distribution{
		Profile: h.Profile, Kind: h.KindDistribution, ID: r.id("di"), Org: org, Date: r.now.Format(time.DateOnly),
		Site: h.Site{Country: "EG", Admin1: "Giza"}, Meals: 100, Offers: offers,
	}
}

func add[T rescue.Document](doc *T, add func(rescue.Vetted[T]) (rescue.Added[T], error)) error {
	v, err := rescue.Vet(doc)
	if err == nil {
		_, err = add(v)
	}
	return err
}

func addAny(d *rescue.Desk, doc any) error {
	switch doc := doc.(type) {
	case *h.Offer:
		return add(doc, d.AddOffer)
	case *h.Claim:
		return add(doc, func(v rescue.Vetted[h.Claim]) (rescue.Added[h.Claim], error) { return d.AddClaim(v, rescue.AnyVersion) })
	case *h.Handover:
		return add(doc, d.AddHandover)
	}
	return add(doc.(*h.Distribution), d.AddDistribution)
}

func (r *rig) send(org string, doc any) error {
	return r.as(org, func(d *rescue.Desk) error { return addAny(d, doc) })
}

func (r *rig) listed(kgs ...float64) string {
	r.t.Helper()
	o := r.offer(kgs...)
	must(r.t, r.send(shop, o))
	return o.ID
}

// claimed is an offer that the bank has claimed whole, for the van to fetch.
func (r *rig) claimed(kgs ...float64) string {
	r.t.Helper()
	c := r.claim(r.listed(kgs...), bank, kgs...)
	c.Transporter = van
	must(r.t, r.send(bank, c))
	return c.Offer
}

func (r *rig) move(org, id string, to h.State) error {
	return r.as(org, func(d *rescue.Desk) error {
		_, err := d.Move(id, to, rescue.AnyVersion, "")
		return err
	})
}

func (r *rig) void(kind, id string) error {
	return r.as(chief, func(d *rescue.Desk) error {
		_, err := d.Void(kind, id, "a slip")
		return err
	})
}

func correctAt(d *rescue.Desk, doc any) error {
	written, err := document.Of("", doc)
	if err == nil {
		_, err = d.Correct(written, "a slip")
	}
	return err
}

func (r *rig) correct(doc any) error {
	return r.as(chief, func(d *rescue.Desk) error { return correctAt(d, doc) })
}

func (r *rig) member(o rescue.Organization) {
	r.t.Helper()
	must(r.t, r.as(chief, func(d *rescue.Desk) error {
		_, err := d.PutOrganization(o)
		return err
	}))
}

func get[T rescue.Document](r *rig, id string) (doc *T) {
	r.t.Helper()
	r.view(func(v *rescue.View) (err error) {
		doc, err = rescue.Get[T](v, id)
		return err
	})
	return doc
}

func (r *rig) stands(id string, state h.State, version int) {
	r.t.Helper()
	if o := get[h.Offer](r, id); o.State != state || o.Version != version {
		r.t.Errorf("%s is %s at version %d, want %s at %d", id, o.State, o.Version, state, version)
	}
}

func (r *rig) history(id string) (events []rescue.Event) {
	r.t.Helper()
	r.view(func(v *rescue.View) (err error) {
		events, err = v.History(id)
		return err
	})
	return events
}
