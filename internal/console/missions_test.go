package console_test

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/recipe"
)

// rested shows a Mission's page once it has nothing more to do for now.
func (s *site) rested(page string) *shown {
	s.Helper()
	_, err := s.hub.Missions.Advance(s.Context(), path.Base(page))
	s.must(err)
	return s.get(page).is(200)
}

func TestMissionPages(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	_, err := s.hub.Pantry.Add(s.Context(), pantry.Change{Name: new("salt"), Qty: &recipe.Quantity{Value: 500, Unit: recipe.Gram}})
	s.must(err)
	token := access.Token{Name: "<b>Mona", Role: access.Cook, Member: access.Adult, CreatedAt: s.hub.Now()}
	secret, err := access.Mint(&token)
	s.must(err)
	s.must(s.hub.Store.AddToken(s.Context(), token))
	s.pass(access.Lag)
	mona, viewer := s.another(), s.pairedAs(access.Viewer, access.Adult)
	mona.post("/sign-in", "secret="+secret)
	s.pairedAs(access.Cook, access.Child).get("/missions").is(403).lacks("Missions")

	asked := s.get("/missions").says("no Mission yet").press("See what it understands", "text=breakfast tomorrow at 8am, under 20 USD, zorblax").is(200)
	asked.says("not sure about", "How many will eat").lacks("Begin the Mission")
	asked = asked.press("Give these answers", "answer-0=dish", "answer-1=lots").is(400).says("could not be used", `"zorblax"`).lacks("not sure about", "Begin the Mission")
	whole := asked.press("Give these answers", "answer-0=2").is(200)
	page := whole.press("Begin the Mission").is(200).path
	if again := whole.press("Begin the Mission").path; again != page {
		t.Errorf("a form sent twice began %s and %s", page, again)
	}

	question := s.rested(page).says(`"zorblax" cannot be had`, "With no answer by", "Nothing has left the home")
	s.get("/missions").says("Has a question for you")
	s.get(page, "Accept-Language: ar").says("غير متاح. والبديل", "الميزانية").lacks("The hub", "Money", `\u2068`)
	viewer.get(page).says("cannot be had").lacks("Cancel the Mission")
	status, err := s.hub.Missions.Status(s.Context(), path.Base(page))
	s.must(err)
	mona.post(page+"/answer", "question="+status.OpenQuestion().ID, "choice=yes").is(200).says("<b>Mona decided")
	question.press(status.OpenQuestion().Options[1].Text["en"]).is(409).says("decided already")
	s.post(page + "/erase").is(409)

	s.rested(page).press("Cancel the Mission").is(200).says("Stopped by a person")
	s.rested(page).press("Erase the Mission").is(200).says("no Mission yet")
	s.get(page).is(410).says("has been erased")
}

// shoppingSite has a Mission that asks whether to spend more, on a simulated grocer and courier.
func shoppingSite(t *testing.T) (s *site, page string) {
	town := &providertest.Town{T: t}
	s = newSite(t, func(s *site) { s.secret, s.hubConfig.Parties.Transport = "the-owners-own-long-secret", town })
	s.post("/sign-in", "secret="+s.secret)
	s.must(s.hub.Market.SetAddress(s.Context(), market.Address{Street: "12 Nile St", Country: "EG"}))
	town.Now = s.hub.Now
	corner, van := town.Site("corner"), town.Site("van")
	const sheet = "name,food,size,price\nOats,steel-cut oats,1kg,3\nMilk,milk,2l,2\nSugar,brown sugar,1kg,1\nSalt,salt,1kg,1\n"
	corner.Open(provider.Config{
		Role:  corner.Grocer(sheet, shop.Config{Policy: market.Policy{Currency: "USD"}}, true),
		Terms: wire.Terms{Fee: &document.Money{Amount: "0.10", Currency: "USD"}},
	})
	van.Open(provider.Config{Role: van.Courier(courier.Courier{Currency: "USD", Fee: decimal.NewFromInt(11), Simulate: true})})
	for _, site := range []*providertest.Site{corner, van} {
		met, err := s.hub.Missions.Meet(s.Context(), site.Contact)
		s.must(err)
		_, err = s.hub.Missions.AddProvider(s.Context(), site.Contact, met.TermsHash)
		s.must(err)
	}
	asked := s.get("/missions").press("See what it understands", "text=breakfast for 2 tomorrow at 8am, under 20 USD, porridge")
	if strings.Contains(asked.text, "not sure about") {
		asked = asked.press("Give these answers", "answer-0=dish")
	}
	return s, asked.press("Begin the Mission").is(200).path
}

func TestAMissionsDeliveryOnItsPage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s, page := shoppingSite(t)
	s.rested(page).says("With no answer by", "corner charged a fee of 0.10 USD", "the shopping list").lacks("your address")
	status, err := s.hub.Missions.Status(s.Context(), path.Base(page))
	s.must(err)
	s.get(page).press(status.OpenQuestion().Options[0].Text["en"]).is(200)

	door := s.rested(page).says("delivery is simulated", "Waiting for the delivery", "your address")
	door.press("The order has come", "code=wrong").is(403).says("not this delivery's code")
	code := regexp.MustCompile(`mission-code"><bdi>(.+?)<`).FindStringSubmatch(door.html)[1]
	callAPI := func(verb, body string) *shown {
		return s.send("POST", "/cookwala/household"+page+verb, "application/json", strings.NewReader(body), []string{"Authorization: Bearer " + s.secret})
	}
	callAPI("/dispute", `{"provider":"corner","text":"<b>Too dear","claim":{"amount":"0.10","currency":"USD"}}`).is(200)
	s.rested(page).says("The home claimed 0.10 USD from corner", "<b>Too dear")
	door.press("The order has come", "code="+code).is(200).says("taken at the door").lacks("has to say this code")
	callAPI("/revoke", `{"provider":"van"}`).is(200)
	s.rested(page).says("van is barred")
}
