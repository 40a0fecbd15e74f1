package demo

import (
	"strconv"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// food has a label, which lists these allergens or none.
func food(name string, kg float64, storage h.Storage, allergens ...h.Allergen) h.Item {
	return h.Item{Name: name, Kg: kg, Storage: storage, Allergens: append([]h.Allergen{}, allergens...)}
}

// loose food has nothing said of its allergens.
func loose(name string, kg float64) h.Item { return h.Item{Name: name, Kg: kg, Storage: h.Ambient} }

func (d *day) dated(item h.Item, kind string, days int, lot string) h.Item {
	item.DateMark, item.Lot = &h.DateMark{Kind: kind, Date: d.end.AddDate(0, 0, days).Format(time.DateOnly)}, lot
	return item
}

// rescues are those that have ended: two in meals, one turned away and one unclaimed.
func (d *day) rescues() {
	d.ago(540)
	d.offer(farm, "of-tomatoes", 8*time.Hour, loose("Tomatoes", 180), loose("Onions", 60))
	d.offer(bakery, "of-pastries", 3*time.Hour, food("Cheese pastries", 6, h.Ambient, "cereals_gluten", "milk"))
	d.ago(515)
	d.claim(bank, "of-tomatoes", vans, 180, 60)
	d.ago(480)
	d.offer(grocer, "of-yogurt", 6*time.Hour, d.dated(food("Plain yogurt", 42, h.Chilled, "milk"), "use_by", 3, "Y-204"))
	d.offer(grocer, "of-chicken", 4*time.Hour, d.dated(food("Chicken thighs", 15, h.Chilled), "use_by", 1, "C-88"))
	d.ago(472)
	d.claim(school, "of-yogurt", "", 42)
	d.claim(kitchen, "of-chicken", "", 15)
	d.ago(430)
	d.hand("of-tomatoes", farm, bank, 21, h.HandoverLine{KgAccepted: 168, KgRejected: 12, Reason: h.Contaminated}, h.HandoverLine{KgAccepted: 60})
	d.hand("of-yogurt", grocer, school, 3.5, h.HandoverLine{KgAccepted: 40, KgRejected: 2, Reason: h.PackagingDamaged})
	d.hand("of-chicken", grocer, kitchen, 9, h.HandoverLine{KgRejected: 15, Reason: h.TempOutOfRange})
	d.ago(370)
	d.hand("of-tomatoes", bank, kitchen, 22, h.HandoverLine{KgAccepted: 90}, h.HandoverLine{KgAccepted: 30})
	d.ago(200)
	d.serve(school, h.Distribution{
		ID: "di-school", Form: "school_meals", Meals: 260, People: &h.People{Total: 260, Children: 260}, KgUsed: new(120.0), KgRescuedUsed: new(40.0), Offers: []string{"of-yogurt"},
		Menu: &h.Menu{PerMeal: &h.Nutrients{EnergyKcal: new(560.0), ProteinG: new(19.0), SodiumMg: new(640.0), FruitVegG: new(110.0)}},
	})
	d.serve(kitchen, h.Distribution{
		ID: "di-kitchen", Form: "hot_meals", Meals: 410, People: &h.People{Total: 380, Children: 120, Adults: 215, OlderAdults: 45},
		KgUsed: new(190.0), KgRescuedUsed: new(120.0), Offers: []string{"of-tomatoes"}, VolunteerMinutes: new(1320), SafetyIncidents: new(0),
		Cost: &h.Cost{Food: &h.Money{Amount: "2150.00", Currency: "EGP"}, Transport: &h.Money{Amount: "300.00", Currency: "EGP"}},
	})
}

// board is what a visitor can still claim or fetch.
func (d *day) board() {
	d.ago(60)
	d.offer(farm, "of-oranges", 50*time.Hour, loose("Oranges", 240))
	d.offer(grocer, "of-dry-goods", 76*time.Hour, d.dated(food("Red lentils", 75, h.Ambient), "best_before", 60, "L-17"), d.dated(food("Pasta", 48, h.Ambient, "cereals_gluten"), "best_before", 25, "P-5"))
	d.offer(grocer, "of-milk", 7*time.Hour, d.dated(food("Milk", 60, h.Chilled, "milk"), "use_by", 2, "M-311"))
	d.ago(40)
	d.claim(kitchen, "of-milk", "", 24)
	d.offer(grocer, "of-peas", 26*time.Hour, d.dated(food("Peas", 30, h.Frozen), "best_before", 90, "F-62"))
	d.offer(bakery, "of-bread", 4*time.Hour, food("Flatbread", 22, h.Ambient, "cereals_gluten", "sesame"))
	d.ago(20)
	d.offer(bakery, "of-soup", 75*time.Minute, food("Lentil soup", 18, h.HotHeld, "celery"))
	d.ago(0)
}

func add[T rescue.Document](doc *T, to func(rescue.Vetted[T]) (rescue.Added[T], error)) error {
	vetted, err := rescue.Vet(doc)
	if err == nil {
		_, err = to(vetted)
	}
	return err
}

func (d *day) offer(donor, id string, lasts time.Duration, items ...h.Item) {
	d.as(donor, func(desk *rescue.Desk, site h.Site) error {
		return add(&h.Offer{
			Profile: h.Profile, Kind: h.KindOffer, ID: id, Donor: donor, Items: items, Site: site, State: h.Offered,
			Window: h.Window{From: desk.Stamp(desk.Now), To: desk.Stamp(desk.Now.Add(lasts))},
		}, desk.AddOffer)
	})
}

// claim takes the kilograms of each line in turn.
func (d *day) claim(claimant, offer, transporter string, kg ...float64) {
	d.as(claimant, func(desk *rescue.Desk, _ h.Site) error {
		claim := &h.Claim{Profile: h.Profile, Kind: h.KindClaim, ID: desk.NewID("cl"), Offer: offer, Claimant: claimant, Transporter: transporter, PickupBy: desk.Stamp(desk.Now.Add(3 * time.Hour))}
		for i := range kg {
			claim.Lines = append(claim.Lines, h.ClaimLine{LineID: strconv.Itoa(i + 1), Kg: kg[i]})
		}
		return add(claim, func(c rescue.Vetted[h.Claim]) (rescue.Added[h.Claim], error) {
			return desk.AddClaim(c, rescue.AnyVersion)
		})
	})
}

// hand passes on each line in turn, all at one temperature.
func (d *day) hand(offer, from, to string, tempC float64, lines ...h.HandoverLine) {
	d.as(to, func(desk *rescue.Desk, _ h.Site) error {
		handover := &h.Handover{
			Profile: h.Profile, Kind: h.KindHandover, ID: desk.NewID("ho"), Offer: offer, From: from, To: to, At: desk.Stamp(desk.Now),
			Lines: lines, Outcome: h.OutcomeOf(lines), CheckedBy: "trained_staff",
		}
		for i := range lines {
			lines[i].LineID = strconv.Itoa(i + 1)
			handover.Readings = append(handover.Readings, h.Reading{At: handover.At, TempC: tempC, Method: h.Probe, LineID: lines[i].LineID})
		}
		return add(handover, desk.AddHandover)
	})
}

func (d *day) serve(org string, served h.Distribution) {
	d.as(org, func(desk *rescue.Desk, site h.Site) error {
		served.Profile, served.Kind, served.Org, served.Site, served.Date = h.Profile, h.KindDistribution, org, site, desk.Today()
		return add(&served, desk.AddDistribution)
	})
}
