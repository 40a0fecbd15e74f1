package market

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

var noon = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

func got[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func keyOf(actor string) *trust.Signer {
	return got(trust.GenerateKey(document.EdDSA, actor+"#k", "", time.Unix(0, 0)))
}

const grocer, board = "did:web:grocer.example", "did:web:board.example"

var (
	grocersKey, boardsKey = keyOf(grocer), keyOf(board)
	grocersKeys           = trust.Keyring{grocersKey.Record()}
	verifier              = Verifier{trust.Keyring{boardsKey.Record()}, noon}
)

func offer(id, food string, grams float64, price string, changes ...func(*Offer)) Offer {
	o := Offer{
		ID: id, Provider: grocer, Type: "ingredient", Title: document.LangMap{"en": food}, IngredientID: "cw.ing." + food, Allergens: []string{},
		Pack: &recipe.Quantity{Value: grams, Unit: recipe.Gram}, Pricing: &Pricing{Price: &document.Money{Amount: price, Currency: "EUR"}},
	}
	for _, change := range changes {
		change(&o)
	}
	return o
}

func seller(offers ...Offer) *Seller {
	return &Seller{Provider: Provider{ID: grocer, Area: AreaOf("EG", "115")}, Offers: offers, Policy: Policy{Currency: "EUR", Fee: decimal.New(150, -2)}}
}

func request(blocked []string, grams map[string]float64, changes ...func(*QuoteRequest)) *document.Document {
	r := QuoteRequest{Cookwala: Version, ID: "r1"}
	for food, g := range grams {
		l := NeedLine{IngredientID: "cw.ing." + food, Qty: &recipe.Quantity{Value: g, Unit: recipe.Gram}}
		l.Exclude(blocked)
		r.Need.Lines = append(r.Need.Lines, l)
	}
	slices.SortFunc(r.Need.Lines, func(a, b NeedLine) int { return strings.Compare(a.IngredientID, b.IngredientID) })
	for _, change := range changes {
		change(&r)
	}
	return got(document.Of("request", r))
}

func quoted(s *Seller, r *document.Document) *Checked {
	return got(CheckQuote(got(Sign(grocersKey, got(s.Quote(r, noon)), noon)), r, grocer, grocersKeys, noon))
}

func halal(by *trust.Signer, changes ...func(*trust.Certification)) Credential {
	c := trust.Certification{
		Cookwala: "0.2.0", Kind: "Certification", ID: "c1", Scheme: "halal", Subject: trust.CertificationSubject{Kind: "kitchen", Ref: grocer},
		Authority: trust.CertificationAuthority{ID: board}, Status: trust.StatusValid, IssuedAt: "2026-01-01T00:00:00Z",
	}
	for _, change := range changes {
		change(&c)
	}
	credential, _, _ := CredentialOf(got(Sign(by, c, noon.AddDate(0, -6, 0))))
	return credential
}

func claimsHalal(o *Offer) { o.Dietary = []string{"halal_certified"} }

func TestQuoteHasWholePacksAndSaysWhatItLacks(t *testing.T) {
	q := quoted(seller(
		offer("small", "rice", 500, "1.10"), offer("sack", "rice", 5000, "4.00"), offer("mince", "minced_beef", 400, "3.30"), offer("steak", "beef", 400, "1"),
		offer("last", "sugar", 1000, "1", func(o *Offer) { o.Availability = &Availability{Qty: new(1.0)} }),
		offer("oats", "oats", 500, "1", func(o *Offer) { o.Allergens = []string{"Peanut"} }),
		offer("salt", "salt", 500, "1", func(o *Offer) { o.Allergens = nil }),
		offer("lemon", "lemons", 1, "1", func(o *Offer) { o.Pack.Unit = recipe.Pieces }),
	), request([]string{"peanuts"}, map[string]float64{"beef_ground": 400, "cod": 1, "lemons": 90, "oats": 1, "rice": 1001, "salt": 1, "sugar": 1001}))
	if have, want := fmt.Sprint(q.Total.Amount, q.Lines[1].Qty, q.Terms.Gaps), "8.103 [{1 not_sold} {2 other_unit} {3 allergen} {5 allergens_unknown} {6 out_of_stock}]"; have != want {
		t.Errorf("%s, want %s", have, want)
	}
}

func TestQuotesCoverTheNeedAndAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		size, need, cents := float64(1+random.IntN(900)), float64(1+random.IntN(5000)), 1+random.Int64N(999)
		q := quoted(seller(offer("a", "rice", size, decimal.New(cents, -2).String())), request(nil, map[string]float64{"rice": need}))
		if n := q.Lines[0].Qty; n*size < need || (n-1)*size >= need || q.Total.Amount != decimal.New(cents*int64(n)+150, -2).StringFixed(2) {
			t.Fatalf("%v g in packs of %v g at %d: %v for %s", need, size, cents, n, q.Total.Amount)
		}
	}
}

func TestDeliveryKeepsToAreaAndHours(t *testing.T) {
	s := seller(offer("a", "rice", 500, "1"))
	s.Lead, s.Opens, s.Closes = time.Hour, 18*60, 60
	hour := func(h int) time.Time { return noon.Add(time.Duration(h-12) * time.Hour) }
	for want, change := range map[string]func(*QuoteRequest){
		"18:00 20:00": func(r *QuoteRequest) { r.Need.Area = CoarseArea("eg", "11511") },
		"00:00 01:00": func(r *QuoteRequest) { r.Need.Within(Window{hour(24), hour(30)}) },
		"that window": func(r *QuoteRequest) { r.Need.Within(Window{hour(14), hour(17)}) },
		"that area":   func(r *QuoteRequest) { r.Need.Area = CoarseArea("EG", "21500") },
		"expired":     func(r *QuoteRequest) { r.Expires = document.TimestampOf(hour(11)) },
	} {
		q, err := s.Quote(request(nil, map[string]float64{"rice": 1}, change), noon)
		have := fmt.Sprint(err)
		if err == nil {
			terms, _ := q.Terms()
			have = terms.Delivery.From.Format("15:04 ") + terms.Delivery.To.Format("15:04")
		}
		if !strings.Contains(have, want) {
			t.Errorf("%s, want %s", have, want)
		}
	}
	if a := CoarseArea("GB", "sw1a 1aa"); a.PostalCodes[0] != "SW1" || CoarseArea("BE", "1000").PostalCodes[0] != "10" {
		t.Errorf("%+v", a)
	}
}

func TestQuotesNotToActOn(t *testing.T) {
	r := request(nil, map[string]float64{"rice": 900})
	unsigned := got(document.Of("", got(seller(offer("a", "rice", 500, "1.00")).Quote(r, noon))))
	edited := func(pointer, value string) *document.Document {
		return got(grocersKey.Sign(got(unsigned.Edit(map[string]document.Raw{pointer: document.Raw(value)})), noon))
	}
	keys := append(trust.Keyring{boardsKey.Record()}, grocersKeys...)
	for want, doc := range map[string]*document.Document{
		"unsigned": unsigned, "wrong_actor": got(boardsKey.Sign(unsigned, noon)),
		"bad_signature":  got(edited("/cookwala", `"0.1.0"`).Edit(map[string]document.Raw{"/total/amount": document.Raw(`"1"`)})),
		"in the name of": edited("/provider", `"`+board+`"`), "expired": edited("/validUntil", `"2026-10-04T11:59:59Z"`),
		"another request": edited("/requestId", `"r2"`), "for another": edited("/x-terms/request", `"sha256:00"`),
		"come to 3.50": edited("/total/amount", `"3.49"`), "is in USD": edited("/lines/0/price/currency", `"USD"`),
		"not an amount": edited("/x-terms/fee/amount", `"-1"`), "no x-terms": edited("/x-terms", `7`),
		"not what was asked": edited("/x-terms/offers/0/ingredientId", `"cw.ing.salt"`), "not the amount": edited("/x-terms/offers/0/pack/value", `50`),
		"own price": edited("/x-terms/offers/0/pricing/price/amount", `"0.50"`),
	} {
		if _, err := CheckQuote(doc, r, grocer, keys, noon); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrExpired) != (want == "expired") {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestOnlyACheckedCredentialCounts(t *testing.T) {
	lapsed, renamed := halal(boardsKey), halal(boardsKey, func(c *trust.Certification) { c.Scheme = "vegan" })
	lapsed.ValidUntil, renamed.Type = "2026-10-03", "halal_certified"
	for name, credentials := range map[string][]Credential{
		"none": nil, "its own word": {{Type: "halal_certified", Issuer: board, Verified: new(true), VC: "https://grocer.example/vc"}},
		"self-made": {halal(keyOf(board))}, "lapsed": {lapsed}, "of another scheme": {renamed},
		"expired":        {halal(boardsKey, func(c *trust.Certification) { c.ValidUntil = "2026-10-01T00:00:00Z" })},
		"another shop's": {halal(boardsKey, func(c *trust.Certification) { c.Subject.Ref = "did:web:other.example" })},
		"revoked":        {halal(boardsKey), halal(boardsKey, func(c *trust.Certification) { c.Status, c.RevokedAt = trust.StatusRevoked, "2026-03-01T00:00:00Z" })},
		"sound":          {halal(boardsKey)},
	} {
		feeds := []*OfferFeed{{Provider: Provider{ID: grocer, Credentials: credentials}, Offers: []Offer{offer("a", "lamb", 1, "1", claimsHalal), offer("b", "wine", 1, "1")}}}
		found, all := verifier.Search(feeds, Query{Credential: "halal"}), verifier.Search(feeds, Query{})
		if sound := name == "sound"; (len(found) == 1) != sound || len(found) > 1 || (len(all[0].Unverified) == 0) != sound || (len(verifier.Providers(feeds, "", "", "halal")) == 1) != sound {
			t.Errorf("%s: %+v", name, all)
		}
	}
}

func TestThePublishedFeed(t *testing.T) {
	const id = "did:web:greengrocer.example"
	key, doc := keyOf(id), got(document.Parse("", standardtest.Read(t, "examples", "market", "offer-feed.json")))
	feed := got(CheckFeed(got(key.Sign(doc, noon)), id, trust.Keyring{key.Record()}))
	lamb := verifier.Search([]*OfferFeed{feed}, Query{Words: "lamb", Currency: "USD", MaxPrice: new(decimal.New(1150, -2))})[0]
	if why := (&Buyer{Blocked: []string{"milk"}}).Judge(lamb); why != UnknownAllergens || !slices.Equal(lamb.Unverified, []string{"halal"}) {
		t.Errorf("%s, %+v", why, lamb)
	}
	foreign := got(doc.Edit(map[string]document.Raw{"/offers/1/provider": document.Raw(`"` + grocer + `"`)}))
	if _, err := CheckFeed(got(key.Sign(foreign, noon)), id, trust.Keyring{key.Record()}); err == nil {
		t.Error("another's offer is taken")
	}
}

func TestCheaperNeverBeatsComplete(t *testing.T) {
	r, b := request(nil, map[string]float64{"lamb": 500, "rice": 500}), &Buyer{Verifier: verifier, Blocked: []string{"milk"}}
	rice := offer("r", "rice", 500, "1")
	dollars, small := seller(offer("l", "lamb", 500, "1", func(o *Offer) { o.Pricing.Price.Currency = "USD" })), seller(rice, offer("l", "lamb", 500, "2"))
	dollars.Currency, small.Minimum = "USD", decimal.New(20, 0)
	var baskets []*Basket
	for _, s := range []*Seller{ // from the best
		seller(rice, offer("l", "lamb", 500, "9.00")), seller(rice, offer("l", "lamb", 500, "10.00", func(o *Offer) { o.Sponsored = true })),
		seller(rice, offer("l", "lamb", 500, "3", func(o *Offer) { o.Allergens = nil })), seller(rice), dollars, small,
	} {
		baskets = append(baskets, b.Fill(quoted(s, r), 2))
	}
	for i := range baskets[1:] {
		if Compare(baskets[i], baskets[i+1], "EUR") >= 0 || Compare(baskets[i+1], baskets[i], "EUR") <= 0 {
			t.Errorf("basket %d is not ahead of the next", i)
		}
	}
}

func TestADietChoosesAtHome(t *testing.T) {
	s := seller(offer("halal", "lamb", 500, "12", claimsHalal))
	for i := range 2 * MostChoices {
		s.Offers = append(s.Offers, offer(fmt.Sprint(i), "lamb", 500, "8"))
	}
	s.Provider.Credentials = []Credential{halal(boardsKey)}
	q := quoted(s, request(nil, map[string]float64{"lamb": 500}))
	basket := (&Buyer{Verifier: verifier, Certified: []string{"halal"}}).Fill(q, 1)
	p := Purchase{Take: basket.Choices(), Total: basket.Total}
	if q.Total.Amount != "9.50" || basket.Total.Amount != "13.50" || q.Allows(&p) != nil {
		t.Errorf("%+v", basket)
	}
	if p.Total = q.Total; q.Allows(&p) == nil {
		t.Error("the dear lamb is had at the price of the cheap")
	}
}

func BenchmarkQuote(b *testing.B) {
	s, need := seller(), map[string]float64{}
	for i := range MostOffers {
		s.Offers = append(s.Offers, offer(fmt.Sprint(i), fmt.Sprint("food", i%2000), 500, "1.25"))
		need[fmt.Sprint("food", i%50)] = 800
	}
	r := request([]string{"milk"}, need)
	for b.Loop() {
		(&Buyer{Verifier: verifier}).Fill(quoted(s, r), len(need))
	}
}
