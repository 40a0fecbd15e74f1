package api_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/markettest"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/trust"
)

// shoppers are a family that has planned meatballs, and the street that it buys in.
type shoppers struct {
	family
	street *markettest.Street
}

type grocery struct {
	*app.Node
	http.Handler
	contact remote.Contact
}

func goShopping(t *testing.T, test func(shoppers)) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	street := new(markettest.Street)
	inKitchen(t, func(k *kitchen) {
		s := shoppers{family{k}, street}
		s.call("POST /week", `{}`).is(200)
		s.call("POST /week/swap", object{"day": "2026-10-05", "meal": "dinner", "to": "swedish-meatballs"}).is(200)
		s.call("PUT /market/address", object{"name": "Mona", "street": "12 Nile St", "postalCode": "11511", "country": "EG"}).is(200)
		test(s)
	}, func(k *kitchen) { k.secret, k.hubConfig.Providers.Transport = "the-owners-own-long-secret", street })
}

func (s shoppers) grocer(name, rows string, others ...remote.Contact) grocery {
	dir, address := s.TempDir(), "https://"+name+".example"
	path := filepath.Join(dir, "prices.csv")
	s.must(os.WriteFile(path, []byte("name,size,price,stock,allergens,dietary,sponsored\n"+rows), 0o600))
	n, err := app.OpenNode(s.Context(), app.NodeConfig{Role: "provider", Data: dir})
	s.must(err)
	s.Cleanup(func() { _ = n.Close() })
	s.must(n.OpenShop(s.Context(), shop.Config{
		Provider: market.Provider{Name: name}, Policy: market.Policy{Currency: "EUR", Lead: time.Hour}, Path: path, Address: address, Others: others, Client: s.hubConfig.Providers,
	}))
	g := grocery{n, api.New(api.Config{Node: n, Log: n.Log}), remote.Contact{Name: name, URL: address, Keys: trust.Keyring{n.Signer.Record()}}}
	s.street.Open(name+".example", g)
	s.call("POST /market/providers", g.contact).is(200)
	return g
}

func (s shoppers) placedWith(g grocery) (placed []shop.Order) {
	all, err := g.Store.ShopOrders(s.Context(), time.Time{})
	s.must(err)
	for _, o := range all {
		if o.State == market.Placed {
			placed = append(placed, o)
		}
	}
	return placed
}

func TestAFamilyShops(t *testing.T) {
	goShopping(t, func(s shoppers) {
		s.knows(stated("allergy", "household.health.allergies", `{"allergens": ["peanuts"]}`), stated("diet", "household.health.diets", `{"diets": ["halal"]}`),
			stated("budget", "household.economics.budget_period", `{"cap": {"amount": "777.77", "currency": "EUR"}, "period": "week"}`))
		full := s.grocer("full", "onions,10kg,5.00,9,none,,\nground beef,5kg,20.00,9,none,halal,yes\n")
		s.grocer("cheap", "onions,10kg,1.00,9,none,,\nground beef,5kg,2.00,9,,,\n")
		s.grocer("silent", "onions,1kg,1,,,,\n")
		s.street.Open("silent.example", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		s.grocer("forged", "onions,1kg,1,,,,\n")
		s.street.Open("forged.example", full)
		s.call("POST /market/providers", full.contact, s.relative(access.Adult)).is(403)
		s.call("POST /market/quotes", `{}`, s.relative(access.Worker)).is(403)

		asked := s.call("POST /market/quotes", `{}`).is(200)
		c := into[buyer.Comparison](asked)
		if len(c.Bids) != 2 || len(c.Failures) != 2 || c.Bids[0].Total.Amount != "25.00" || c.Bids[0].Items[0].Doubt != market.Uncertified || !c.Bids[0].Items[0].Offer.Sponsored {
			t.Fatalf("%s", asked.body)
		}
		wish, key := object{"bid": c.Bids[0].ID, "acceptDoubts": true}, s.key()
		s.call("POST /market/orders", object{"bid": c.Bids[0].ID}).is(409)
		order := into[buyer.Order](s.call("POST /market/orders", wish, key).is(200))
		s.call("POST /market/orders", wish).is(409)
		s.call("POST /market/orders", object{"bid": c.Bids[1].ID}).is(409)
		if again := into[buyer.Order](s.call("POST /market/orders", wish, key).is(200)); again.ID != order.ID || again.State != market.Placed || len(s.placedWith(full)) != 1 {
			t.Fatalf("%+v", again)
		}
		if found := into[buyer.Found](s.call("GET /market/offers?q=%D8%A8%D8%B5%D9%84", nil).is(200)); len(found.Offers) != 2 || found.Offers[0].Provider != "cheap" {
			t.Errorf("%+v", found)
		}
		for word, want := range map[string]bool{"peanuts": true, `"115"`: true, "11511": false, "Nile": false, "Mona": false, "halal": false, "777.77": false, "cw.facet": false, "%D8": false} {
			if strings.Contains(s.street.Heard("cheap.example"), word) != want {
				t.Errorf("whether a grocer with no order hears %s should be %v", word, want)
			}
		}
		if left := s.departures(); len(left) != 5 || !left[0].Errand.Address || len(left[1].Constraints) != 1 || s.placedWith(full)[0].Details.Address.Name != "Mona" {
			t.Errorf("%+v", left)
		}

		s.knows(stated("more", "household.health.allergies", `{"allergens": [], "otherFoods": ["onions"]}`))
		if c = into[buyer.Comparison](s.call("GET /market/quotes", nil).is(200)); len(c.Bids[0].Items) != 1 || c.Bids[0].ID == wish["bid"] {
			t.Errorf("after a new allergy: %+v", c.Bids[0].Items)
		}
		if x := into[app.Export](s.call("GET /export", nil).is(200)); len(x.Market.Orders) != 1 {
			t.Errorf("exported %+v", x.Market)
		}
		s.call("POST /erase", object{"scope": "all"}).is(202)
		s.call("GET /market/quotes", nil).is(404)
		if left := string(s.call("GET /market", nil).body) + string(s.call("GET /market/orders", nil).body); left != `{"providers":[]}[]` {
			t.Error(left)
		}
	})
}

func TestTheOnlySafeProductIsQuotedHoweverDear(t *testing.T) {
	for name, cheaper := range map[string]int{"all fit": 2 * market.MostChoices, "too many": market.MostLines*market.MostChoices + 1} {
		t.Run(name, func(t *testing.T) {
			goShopping(t, func(s shoppers) {
				var rows strings.Builder
				for i := range cheaper {
					fmt.Fprintf(&rows, "onions,%dg,1.00,,fish,,\n", 10_000+i)
				}
				s.grocer("corner", rows.String()+"onions,5kg,9.00,,none,,\n")
				s.knows(stated("diet", "household.health.diets", `{"diets": ["vegetarian"]}`))
				s.call("POST /week", `{}`).is(200)
				bid := into[buyer.Comparison](s.call("POST /market/quotes", `{}`).is(200)).Bids[0]
				if bid.Total.Amount != "9.00" {
					t.Fatalf("%+v", bid)
				}
				if o := into[buyer.Order](s.call("POST /market/orders", object{"bid": bid.ID}).is(200)); o.State != market.Placed {
					t.Errorf("%+v", o)
				}
			})
		})
	}
}

func TestUnpaidOrdersCannotHoldAShelf(t *testing.T) {
	goShopping(t, func(s shoppers) {
		s.grocer("corner", "onions,10kg,5.00,2,none,,\n")
		bid := func() buyer.Bid { return into[buyer.Comparison](s.call("POST /market/quotes", `{}`).is(200)).Bids[0] }
		s.call("POST /market/orders", object{"bid": bid().ID}).is(200)
		if bid().Orderable {
			t.Error("both packs can be held")
		}
		s.close() // so that the hub does not tick all day
		time.Sleep(shop.UsualHold)
		if s.open(); !bid().Orderable {
			t.Error("the hold has not lapsed")
		}
	})
}

func TestADeliveryFillsThePantryOnce(t *testing.T) {
	goShopping(t, func(s shoppers) {
		g := s.grocer("corner", "onions,10kg,5.00,9,none,,\nground beef,100g,1.00,,none,,\n")
		bid := into[buyer.Comparison](s.call("POST /market/quotes", `{}`).is(200)).Bids[0]
		order := into[buyer.Order](s.call("POST /market/orders", object{"bid": bid.ID}).is(200))
		holds := func(want string) {
			t.Helper()
			s.call("POST /market/orders/"+order.ID+"/check", nil).is(200)
			var got []string
			for _, item := range into[app.Export](s.call("GET /export", nil).is(200)).Pantry.Inventory.Items {
				got = append(got, fmt.Sprint(item.Label, " ", item.Qty.Value, item.Qty.Unit, " ", item.Storage, " ", item.Price.Paid.Amount))
			}
			if slices.Sort(got); strings.Join(got, ", ") != want {
				t.Fatalf("the pantry has %q, want %q", got, want)
			}
		}
		holds("")
		s.close()
		s.must(shop.Close(s.Context(), g.Store, order.Reference, market.Delivered))
		beef := bid.Items[0]
		for range 2 {
			s.open()
			synctest.Wait()
			holds(fmt.Sprintf("ground beef %dg fridge %s, onions 10kg pantry 5.00", 100*beef.Packs, beef.Price.Amount))
			if wants := into[buyer.Comparison](s.call("POST /market/quotes", `{}`).is(200)); len(wants.Bids[0].Items) > 0 {
				t.Errorf("the list still has %+v", wants.Bids[0].Items)
			}
			s.close()
		}
		s.open()
	})
}

// An errandRunner is an agent with its mandate.
type errandRunner struct {
	shoppers
	token   string
	mandate *document.Document
}

func (s shoppers) runner(terms object) errandRunner {
	signer, errKey := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	s.must(errKey)
	_, errTrust := keylist.Trust(s.hubConfig.Data, trust.Keyring{signer.Record()}, []trust.Purpose{trust.ForMandates}, "")
	doc, errSign := market.Sign(signer, changed(object{"principal": signer.Record().Owner(), "agent": "agent:a", "scopes": []string{"order_groceries"}, "expires": "2027-01-01T00:00:00Z"}, terms), time.Now())
	token := access.Token{Role: access.Agent, Actor: "agent:a", CreatedAt: time.Now()}
	secret, err := access.Mint(&token)
	s.must(cmp.Or(errTrust, errSign, err, s.hub.Store.AddToken(s.Context(), token)))
	time.Sleep(access.Lag)
	return errandRunner{s, "Authorization: Bearer " + secret, doc}
}

func (a errandRunner) asks() reply {
	return a.call("POST /market/quotes", object{"mandate": document.Raw(a.mandate.Canonical())}, a.token)
}

// wish returns what orders the best of new quotes, each time under the same key.
func (a errandRunner) wish() func() reply {
	a.Helper()
	body, key := object{"bid": into[buyer.Comparison](a.asks().is(200)).Bids[0].ID, "mandate": document.Raw(a.mandate.Canonical())}, a.key()
	return func() reply { return a.call("POST /market/orders", body, a.token, key) }
}

func (a errandRunner) stands(r reply, state market.State, spent string) buyer.Order {
	a.Helper()
	o := into[buyer.Order](r.is(200))
	account, err := a.hub.Store.MandateAccount(a.Context(), mandate.Hash(a.mandate))
	if a.must(err); o.State != state || account.Spent["EUR"] != spent {
		a.Fatalf("%s with %q spent, want %s with %q: %s", o.State, account.Spent["EUR"], state, spent, r.body)
	}
	return o
}

// again has an adult approve an order for what is already on its way, which waits for that.
func (a errandRunner) again(order func() reply, spent string) reply {
	a.Helper()
	return a.call("POST /market/orders/"+a.stands(order(), market.AwaitingApproval, spent).ID+"/approve", nil)
}

func inEuros(amount string) object { return object{"amount": amount, "currency": "EUR"} }

func TestAnAgentShopsByItsMandate(t *testing.T) {
	goShopping(t, func(s shoppers) {
		s.knows(stated("diet", "household.health.diets", `{"diets": ["halal"]}`))
		g := s.grocer("corner", "onions,10kg,5.00,9,none,,\nground beef,5kg,20.00,9,none,halal,\n")
		s.grocer("other", "onions,10kg,1.00,9,none,,\n")
		only := []string{g.contact.ID()}
		s.runner(object{"scopes": []string{"plan_meals"}}).asks().is(403)
		s.runner(object{"allowedProviders": only, "perOrderCap": inEuros("4.99")}).wish()().is(403)

		a := s.runner(object{"allowedProviders": only, "spendCap": inEuros("12"), "confirmBefore": []string{"new_provider"}})
		s.call("POST /market/quotes", `{}`, a.token).is(403)
		if body := string(a.asks().is(200).body); strings.Contains(body, "halal") || strings.Contains(body, "certified") || strings.Contains(body, "not_sold") || s.street.Heard("other.example") != "" {
			t.Errorf("the agent is told why, or an unlisted provider is asked: %s", body)
		}
		first := a.wish()
		at := "POST /market/orders/" + a.stands(first(), market.AwaitingApproval, "").ID
		if s.call(at+"/approve", nil, a.token).is(403); strings.Contains(s.street.Heard("corner.example"), "Nile") {
			t.Error("the address has gone before the approval")
		}
		a.stands(s.call(at+"/approve", nil), market.Placed, "5.00")
		a.stands(first(), market.Placed, "5.00")
		a.stands(a.again(a.wish(), "5.00"), market.Placed, "10.00")
		a.wish()().is(403)
		a.stands(s.call(at+"/cancel", nil, a.token), market.Canceled, "5.00")
		a.stands(s.call(at+"/cancel", nil, a.token), market.Canceled, "5.00")
		a.stands(first(), market.Canceled, "5.00")

		// The grocer cancels the other, and the hub finds out by itself.
		s.must(shop.Close(s.Context(), g.Store, s.placedWith(g)[0].Reference, market.Canceled))
		time.Sleep(16 * time.Minute)
		a.stands(first(), market.Canceled, "0.00")

		s.knows(stated("allergy", "household.health.allergies", `{"allergens": ["peanuts"]}`, object{"privacy": "secret"}))
		if told, untold := s.call("POST /market/quotes", `{}`).is(409), a.asks().is(409); !strings.Contains(string(told.body), "allergies") || strings.Contains(string(untold.body), "allergies") {
			t.Errorf("%s\n%s", told.body, untold.body)
		}
	})
}

func TestAnAgentCannotCancelOnceItsMandateIsRevoked(t *testing.T) {
	goShopping(t, func(s shoppers) {
		g, a := s.grocer("corner", "onions,10kg,5.00,9,none,,\n"), s.runner(object{"spendCap": inEuros("5")})
		a.stands(s.call("POST /market/orders/"+a.stands(a.wish()(), market.Placed, "5.00").ID+"/cancel", nil, a.token), market.Canceled, "0.00")

		at := "POST /market/orders/" + a.stands(a.wish()(), market.Placed, "5.00").ID
		s.must(s.hub.Mandates.Revoke(s.Context(), a.mandate))
		s.call(at+"/cancel", nil, a.token).is(403)
		if a.stands(s.call(at+"/check", nil, a.token), market.Placed, "5.00"); len(s.placedWith(g)) != 1 {
			t.Error("the grocer has lost the order")
		}
		a.stands(s.call(at+"/cancel", nil), market.Canceled, "0.00")
	})
}

func TestShoppingThatGoesWrong(t *testing.T) {
	goShopping(t, func(s shoppers) {
		g, a := s.grocer("corner", "onions,10kg,5.00,4,none,,\n"), s.runner(nil)
		door := func(h http.Handler) { s.street.Open("corner.example", h) }

		lost := a.wish() // the order arrives, and its reply does not
		door(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { g.ServeHTTP(w, r); <-r.Context().Done() }))
		a.stands(lost(), market.Approved, "5.00")
		door(g)
		a.wish()().is(409)
		a.stands(lost(), market.Placed, "5.00")

		unheard := a.wish() // and the quote expires before the grocer is back
		door(nil)
		a.stands(a.again(unheard, "5.00"), market.Approved, "10.00")
		s.close()
		time.Sleep(time.Hour)
		door(g)
		s.open()
		synctest.Wait()
		a.stands(unheard(), market.Failed, "5.00")

		gone := a.wish()
		door(nil)
		at := "POST /market/orders/" + a.stands(a.again(gone, "5.00"), market.Approved, "10.00").ID
		a.stands(s.call(at+"/cancel", nil, a.token), market.Approved, "10.00")
		a.stands(s.call(at+"/abandon", nil), market.Canceled, "5.00")
		if n := len(s.placedWith(g)); n != 1 {
			t.Errorf("the grocer has %d orders", n)
		}
	})
}

func TestAnUnansweredOrderIsJudgedAgain(t *testing.T) {
	for name, meanwhile := range map[string]func(errandRunner){
		"a new allergy": func(a errandRunner) {
			a.knows(stated("allergy", "household.health.allergies", `{"otherFoods": ["onions"]}`))
		},
		"a revocation": func(a errandRunner) { a.must(a.hub.Mandates.Revoke(a.Context(), a.mandate)) },
	} {
		t.Run(name, func(t *testing.T) {
			goShopping(t, func(s shoppers) {
				g, a := s.grocer("corner", "onions (10 kg),10kg,5.00,2,none,,\nonions (pickled),10kg,1.00,2,none,,\n"), s.runner(nil)
				order := a.wish()
				s.street.Open("corner.example", nil)
				at := "POST /market/orders/" + a.stands(order(), market.Approved, "5.00").ID
				meanwhile(a)
				s.street.Open("corner.example", g)
				if a.stands(s.call(at+"/check", nil), market.Canceled, "0.00"); len(s.placedWith(g)) > 0 {
					t.Error("it was placed")
				}
				g.contact.URL = "http://corner.example"
				s.call("POST /market/providers", g.contact).is(400)
			})
		})
	}
}

func TestAShopIsAnIndex(t *testing.T) {
	goShopping(t, func(s shoppers) {
		var rows strings.Builder
		for i := range market.FeedPage + 1 {
			fmt.Fprintf(&rows, "rice,%dg,%d,,none,halal,yes\n", 500+i, 2+i)
		}
		g := s.grocer("index", "rice,1kg,1,,,,\n", s.grocer("large", rows.String()).contact)
		ask := func(method, path, body string) []byte {
			w := httptest.NewRecorder()
			g.ServeHTTP(w, httptest.NewRequestWithContext(s.Context(), method, path, strings.NewReader(body)))
			return w.Body.Bytes()
		}
		for path, want := range map[string]int{
			"providers?role=grocer": 2, "providers?credential=halal": 0, "offers?ingredientId=cw.ing.rice&limit=1000": market.FeedPage + 2, "offers?offset=200": 2,
			"offers?maxPrice=3&currency=EUR": 3, "offers?credential=halal_certified": 0, "offers?type=robot": 0,
		} {
			var found []document.Raw
			if err := json.Unmarshal(ask("GET", "/v1/market/"+path, ""), &found); err != nil || len(found) != want {
				t.Errorf("%s: %d, %v", path, len(found), err)
			}
		}
		const request = `{"cookwala": "0.1.0", "id": "r", "need": {"lines": [{"ingredientId": "cw.ing.rice"}]%s}}`
		if referred := ask("POST", "/v1/market/quote-requests", fmt.Sprintf(request, "")); !strings.Contains(string(referred), "https://large.example/v1/market/quotes") {
			t.Errorf("%s", referred)
		}
		if refused := ask("POST", remote.QuotesPath, fmt.Sprintf(request, `, "area": {"center": {"lat": 30}}`)); !strings.Contains(string(refused), "where a home is") {
			t.Errorf("%s", refused)
		}
		for path, kind := range map[string]conformance.Kind{"/.well-known/cookwala.json": conformance.KindDiscovery, shop.ProviderPath: conformance.KindProvider, remote.FeedPath: conformance.KindOfferFeed} {
			doc, err := document.Parse(path, ask("GET", path, ""))
			s.must(err)
			s.must(conformance.ValidateAs(kind, doc).Err())
		}
		if described := ask("GET", "/v1/openapi.json", ""); !strings.Contains(string(described), "placeOrder") {
			t.Errorf("%.200s", described)
		}
	})
}
