package console_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/markettest"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/trust"
)

func TestMarketPage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s, street, dir := newWeekSite(t), new(markettest.Street), t.TempDir()
	s.get("/week/market").says("no grocer yet")
	path := filepath.Join(dir, "prices.csv")
	s.must(os.WriteFile(path, []byte("name,food,size,price,dietary,sponsored\n<b>Onions,onions,10kg,4.50,organic,yes\n"), 0o600))
	n, err := app.OpenNode(s.Context(), app.NodeConfig{Role: "provider", Data: dir, Now: s.hub.Now})
	s.must(err)
	defer n.Close()
	s.must(n.OpenShop(s.Context(), shop.Config{Policy: market.Policy{Currency: "EUR"}, Path: path}))
	street.Open("corner.example", api.New(api.Config{Node: n, Log: n.Log}))
	s.hub.Market.Client.Transport = street
	s.must(s.hub.Market.AddProvider(s.Context(), remote.Contact{Name: "Corner", URL: "https://corner.example", Keys: trust.Keyring{n.Signer.Record()}}))

	s.get("/week/market").press("Ask for quotes").is(409).says("plan the week first")
	s.get("/week").press("Plan the week")
	quotes := s.get("/week/market").press("Save the address", "street=12 Nile St", "country=eg").press("Ask for quotes").is(200)
	quotes.says("<b>Onions", "Paid placement", "Claimed, and not verified: organic", "Not sold here: ")
	quotes.press("Order for 4.50 EUR").says("The grocer has the order")
	quotes.press("Order for 4.50 EUR").is(200).press("Cancel the order").says("The order was cancelled")
	s.get("/household/left").says("Foods to buy", "onions", "Your delivery address").lacks("Nothing at all")

	agent := buyer.Asker{Agent: "agent:a", Mandate: s.mandate()}
	asked, err := s.hub.Market.Ask(s.Context(), agent)
	s.must(err)
	_, err = s.hub.Market.Order(s.Context(), agent, "onions", buyer.Wish{Bid: asked.Bids[0].ID})
	s.must(err)
	s.get("/").says("An agent is waiting", "An agent's order", "4.50 EUR")
	s.get("/alerts/" + s.hub.Alerts.Due()[0].ID).press("Approve the order").says("The grocer has the order")
	s.get("/").lacks("An agent")
}
