package rescue_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// newTown has two receivers of one tier, a shop and a transporter.
func newTown(t *testing.T) *rig {
	r := newRig(t)
	r.member(rescue.Organization{ID: bank})
	r.member(rescue.Organization{ID: school, Audiences: []h.Audience{"children_under_5"}})
	r.member(rescue.Organization{ID: shop, Roles: []h.Role{h.Donor}})
	r.member(rescue.Organization{ID: van, Roles: []h.Role{h.Transporter}})
	return r
}

func (r *rig) need(org string, kg allocation.Amounts) allocation.Need {
	return allocation.Need{
		Kind: allocation.KindNeed, Org: org, Window: h.Window{From: r.in(-time.Hour), To: r.in(48 * time.Hour)},
		Kg: kg, Hours: []string{"00:00-24:00"}, ColdCapacity: allocation.ColdCapacity{Chilled: new(30.0)},
	}
}

func (r *rig) vehicle() allocation.Vehicle {
	return allocation.Vehicle{
		Kind: allocation.KindVehicle, Org: van, Label: "Van", Body: allocation.Refrigerated, CapacityKg: 500,
		Windows: []h.Window{{From: r.in(0), To: r.in(8 * time.Hour)}},
	}
}

func post[T rescue.Posting](r *rig, as string, doc T) (posted rescue.Posted[T], err error) {
	err = r.as(as, func(d *rescue.Desk) (err error) {
		posted, err = rescue.Post(d, doc)
		return err
	})
	return posted, err
}

func posted[T rescue.Posting](r *rig, docs ...T) {
	r.t.Helper()
	for _, doc := range docs {
		_, err := post(r, chief, doc)
		must(r.t, err)
	}
}

func (r *rig) proposal() (p *allocation.Proposal) {
	r.t.Helper()
	r.view(func(v *rescue.View) (err error) {
		p, err = v.Propose(allocation.DefaultTerms())
		return err
	})
	return p
}

func (r *rig) allocate() (p *allocation.Proposal) {
	r.t.Helper()
	must(r.t, r.as(chief, func(d *rescue.Desk) (err error) {
		p, err = d.Allocate(allocation.DefaultTerms(), "")
		return err
	}))
	return p
}

func sharesOf(p *allocation.Proposal) map[string]float64 {
	kg := map[string]float64{}
	for _, s := range p.Shares {
		kg[s.To] += s.Kg
	}
	return kg
}

func TestOnlyTheRightPartyPosts(t *testing.T) {
	r := newTown(t)
	need := r.need(bank, allocation.Amounts{Ambient: 10})
	_, err := post(r, school, need)
	refused(t, err, rescue.Forbidden)
	_, err = post(r, bank, r.vehicle())
	refused(t, err, rescue.Forbidden)
	pledge := allocation.Pledge{Kind: allocation.KindPledge, From: shop, Available: need.Window, Items: []allocation.PledgedItem{{Name: "ask 01001234567", Kg: 1, Storage: h.Ambient}}}
	_, err = post(r, shop, pledge)
	refused(t, err, rescue.PersonalData)

	first, err := post(r, bank, need)
	must(t, err)
	// The id is the program's to give, so nobody can write over another's need with it.
	other := r.need(school, need.Kg)
	other.ID = first.Doc.ID
	posted(r, other)
	need.Kg.Ambient = 20
	second, err := post(r, bank, need)
	must(t, err)
	same(t, second.Replaced, fmt.Sprint([]string{first.Doc.ID}))
	same(t, r.proposal().Outlook[0].NeedKg, "30")

	withdraw := func(d *rescue.Desk) error {
		_, err := rescue.Withdraw[allocation.Need](d, second.Doc.ID)
		return err
	}
	refused(t, r.as(school, withdraw), rescue.Forbidden)
	must(t, r.as(bank, withdraw))
	same(t, r.proposal().Outlook[0].NeedKg, "10")
	refused(t, r.as(bank, func(d *rescue.Desk) error {
		_, err := d.Allocate(allocation.DefaultTerms(), "")
		return err
	}), rescue.Forbidden)
}

func TestWhatASiteHasHadCounts(t *testing.T) {
	r := newTown(t)
	posted(r, r.need(bank, allocation.Amounts{Ambient: 100}), r.need(school, allocation.Amounts{Ambient: 100}))
	had := func(want string) {
		t.Helper()
		c := r.proposal().Coverage
		same(t, []float64{c[0].HadKg, c[1].HadKg}, want)
	}
	first := r.claimed(40)
	r.listed(60)
	same(t, sharesOf(r.proposal()), "map[org:test.bank:10 org:test.school:50]")
	must(t, r.send(van, r.handover(first, shop, van, line("1", 40, 0))))
	had("[40 0]")
	must(t, r.send(bank, r.handover(first, van, bank, line("1", 30, 10))))
	had("[30 0]")
	must(t, r.send(school, r.handover(first, bank, school, line("1", 12, 0))))
	had("[18 12]")

	r.claimed(5)
	unrecorded := r.claimed(7)
	must(t, r.move(bank, unrecorded, h.Collected))
	must(t, r.move(bank, unrecorded, h.Delivered))
	had("[30 12]")
	r.restartAfter(3 * time.Hour) // the claim on 5 kg lapses
	had("[25 12]")
}

func TestColdRoomIsTakenUntilTheFoodIsServed(t *testing.T) {
	r := newTown(t)
	posted(r, r.need(bank, allocation.Amounts{Chilled: 100}))
	milk := r.offer(100)
	milk.Items[0].Storage = h.Chilled
	must(t, r.send(shop, milk))
	same(t, sharesOf(r.allocate()), "map[org:test.bank:30]")
	same(t, sharesOf(r.proposal()), "map[]")
	handover := r.handover(milk.ID, shop, bank, line("1", 30, 0))
	handover.Readings[0].TempC, handover.Readings[0].LineID = 3, "1"
	must(t, r.send(bank, handover))
	same(t, r.proposal().Unplaced[0].Reason, "no cold room left (1 site)")
	must(t, r.send(bank, r.distribution(bank, milk.ID)))
	same(t, sharesOf(r.proposal()), "map[org:test.bank:30]")
}

func TestThePacksDecideWhoMayHaveWhat(t *testing.T) {
	r := newTown(t)
	tomorrow := r.need(bank, allocation.Amounts{Ambient: 100})
	tomorrow.Days = []allocation.Day{"tue"}
	posted(r, tomorrow, r.need(school, allocation.Amounts{Ambient: 100}))
	o := r.offer(20)
	o.Window.To = r.in(30 * time.Hour)
	o.Items[0].FoodClasses, o.Items[0].DateMark = []h.FoodClass{"honey"}, &h.DateMark{Kind: "use_by", Date: r.now.Format(time.DateOnly)}
	must(t, r.send(shop, o))
	p := r.proposal()
	if len(p.Shares) > 0 || len(p.Unplaced[0].Rules) != 2 || p.Unplaced[0].Rules[1] != "safety.use_by" {
		t.Errorf("honey that is out of date tomorrow has the shares %+v, and is left for %+v", p.Shares, p.Unplaced)
	}
}

func TestTheNextNeedTakesOverWhenASiteHasShut(t *testing.T) {
	r := newTown(t)
	today, tomorrow := r.need(bank, allocation.Amounts{Ambient: 10}), r.need(bank, allocation.Amounts{Ambient: 20})
	today.Window.To, tomorrow.Window.From, today.Hours = r.in(15*time.Hour), r.in(15*time.Hour), []string{"08:00-12:00"}
	posted(r, tomorrow, today)
	same(t, r.proposal().Outlook[0].NeedKg, "10")
	r.restartAfter(4 * time.Hour)
	same(t, r.proposal().Outlook[0].NeedKg, "20")
}

func TestAnOfferBorrowsOnlyItsOwnPremisesPosition(t *testing.T) {
	r := newTown(t)
	r.member(rescue.Organization{ID: shop, Site: &h.Site{Country: "EG", Admin1: "Giza", Lat: new(30.0), Lon: new(31.0)}})
	r.member(rescue.Organization{ID: bank, Site: &h.Site{Country: "EG", Admin1: "Giza", Lat: new(30.1), Lon: new(31.0)}})
	posted(r, r.need(bank, allocation.Amounts{Ambient: 100}))
	branch := r.offer(10)
	branch.Site.Name = "North branch"
	must(t, r.send(shop, branch))
	r.listed(10)
	if s := r.proposal().Shares; s[0].DistanceKm != nil || s[1].DistanceKm == nil || *s[1].DistanceKm != 11.2 {
		t.Errorf("got %+v, want an unknown distance and 11.2 km", s)
	}
}

func TestAllocatingClaimsEachShareAndLosesNothing(t *testing.T) {
	for seed := range uint64(4) {
		r, random := newTown(t), rand.New(rand.NewPCG(seed, 2))
		for i := range 5 {
			site := fmt.Sprint("org:test.site-", i)
			r.member(rescue.Organization{ID: site, Tier: 1 + i/4})
			posted(r, r.need(site, allocation.Amounts{Ambient: float64(10 + random.IntN(150))}))
		}
		posted(r, r.vehicle())
		var offered decimal.Decimal
		for range 1 + seed {
			a, b := float64(1+random.IntN(1500000))/10000, float64(1+random.IntN(90))
			r.listed(a, b)
			offered = decimal.Sum(offered, decimal.NewFromFloat(a), decimal.NewFromFloat(b))
		}
		p := r.allocate()
		for _, s := range p.Shares {
			o, claim := get[h.Offer](r, s.Offer), get[h.Claim](r, s.Claim)
			if o.State != h.Claimed || o.Code != s.Code || claim.Offer != o.ID || claim.Claimant != s.To || claim.Transporter != s.Transporter || len(o.Items) != len(s.Lines) {
				t.Fatalf("seed %d: the share %+v became %+v on %+v", seed, s, claim, o)
			}
			for _, l := range s.Lines {
				if over := o.Line(l.LineID).Kg - l.Kg; over < 0 || over >= 0.001 {
					t.Errorf("seed %d: %+v became %+v", seed, l, o.Items)
				}
			}
		}
		for _, u := range p.Unplaced {
			same(t, get[h.Offer](r, u.Offer).State, "offered")
		}
		r.view(func(v *rescue.View) error {
			offers, err := rescue.All[h.Offer](v, rescue.Query{})
			for _, o := range offers {
				for _, item := range o.Items {
					offered = offered.Sub(decimal.NewFromFloat(item.Kg))
				}
			}
			return err
		})
		same(t, offered, "0")
		same(t, sharesOf(r.allocate()), "map[]")
	}
}

func TestAppliedSheetsKeepAVehicleBusyWhileTheyHold(t *testing.T) {
	r := newTown(t)
	posted(r, r.need(bank, allocation.Amounts{Ambient: 100}))
	posted(r, r.vehicle())
	first := r.listed(10)
	applied := r.allocate().Sheets[0]
	r.listed(10)
	same(t, r.proposal().Sheets[0].Leave, string(applied.Back))
	sheets := func(org string) (n int) {
		r.view(func(v *rescue.View) error {
			found, err := v.SheetsOf(rescue.Actor{Org: org})
			n = len(found)
			return err
		})
		return n
	}
	same(t, []int{sheets(van), sheets(school)}, "[1 0]")
	must(t, r.move(shop, first, h.Withdrawn))
	same(t, sheets(van), "0")
	same(t, r.proposal().Sheets[0].Leave, string(applied.Leave))
}

func TestRetentionCoversPostingsAndSheets(t *testing.T) {
	r := newTown(t)
	posted(r, r.need(bank, allocation.Amounts{Ambient: 100}))
	posted(r, r.vehicle())
	r.listed(10)
	r.allocate()
	count := func() (n int) {
		r.view(func(v *rescue.View) error {
			for _, kind := range []string{allocation.KindNeed, allocation.KindVehicle, "PickupSheets"} {
				for _, err := range v.Records(rescue.Query{Kind: kind, WithVoid: true}) {
					must(t, err)
					n++
				}
			}
			return nil
		})
		return n
	}
	same(t, count(), "3")
	r.restartAfter(731 * 24 * time.Hour)
	must(t, r.Purge(t.Context()))
	same(t, count(), "0")
}
