package hubtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/trust"
)

// A cornerShop is the real program, behind a door at which a test listens.
type cornerShop struct {
	dir   string
	heard transcript
	// onOrder, once set, takes the next order in the shop's place.
	onOrder atomic.Pointer[func()]
}

// openShop sells every food, and is named by a home that has planned its week.
func (h *home) openShop(street string) *cornerShop {
	s, rows := &cornerShop{dir: h.TempDir()}, "name,size,pieces,price,allergens\n"
	for _, food := range ingredient.Foods("en") {
		rows += food + ",50kg,500,1.00,none\n"
	}
	sheet := filepath.Join(s.dir, "prices.csv")
	must(h, os.WriteFile(sheet, []byte(rows), 0o600))
	shop := launch(h.TB, h.command("market", "serve", "--data", s.dir, "--port", "0", "--sheet", sheet, "--currency", "EUR", "--lead", "0s")).ready()
	behind, err := url.Parse(shop.url)
	must(h, err)
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		fmt.Fprintf(&s.heard, "%s\n", dump)
		if strings.HasSuffix(r.URL.Path, "/orders") {
			if do := s.onOrder.Swap(nil); do != nil {
				(*do)()
				return
			}
		}
		httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
	}))
	h.Cleanup(door.Close)
	_, keys, _ := (&home{process: shop}).call("", "GET /v1/keys", nil)
	h.run("market", "providers", "add", "corner", door.URL, decoded[trust.Keyring](h, keys)[0].Owner())
	h.run("market", "address", street, "--country", "eg", "--postal-code", "11511")
	h.asOwner("POST /cookwala/household/week", object{})
	return s
}

// shopping returns all that a grocer is sent, less what it may have: the allergen
// block, and the address once there is an order.
func (p *plantedHome) shopping() []byte {
	street := p.Mark("address", "street")
	s := p.openShop(street)
	p.run("pantry", "add", "rice", "1kg", "--reorder", "--expires", "2020-01-01") // for the list, since the planted rules leave no dish
	p.run("market", "search", "oats")
	c := decoded[buyer.Comparison](p, p.asOwner("POST /cookwala/household/market/quotes", object{}))
	if strings.Contains(string(s.heard.from(0)), street) {
		p.Error("the grocer has the address before any order")
	}
	if len(c.Bids) == 0 && !strings.Contains(c.Failures[0].Problem, "window") { // which may be about to close
		p.Fatal(c.Failures)
	} else if len(c.Bids) > 0 {
		p.run("market", "order", c.Bids[0].ID, "--accept-doubts")
	}
	return regexp.MustCompile(`"excludeAllergens":\[.*?\]|"street":".*?"`).ReplaceAllFunc(s.heard.from(0), func(allowed []byte) []byte {
		p.clean("a grocer's allergens or address", allowed, func(m facettest.Mark) bool { return m.Place == "value.otherFoods" || m.Type == "address" })
		return nil
	})
}

func TestKillBetweenChargeAndCheckout(t *testing.T) {
	if testing.Short() {
		t.Skip("the program is not built with the race detector")
	}
	t.Parallel()
	idle := &home{process: &process{TB: t}, dir: t.TempDir()}
	key, public, mandate := filepath.Join(idle.dir, "me.key"), filepath.Join(idle.dir, "me.json"), filepath.Join(idle.dir, "mandate.json")
	must(t, os.WriteFile(public, []byte(idle.run("key", "new", "--actor", "person:me", "-o", key)), 0o600))
	idle.run("key", "trust", public, "--for", "mandates")
	idle.run("mandate", "issue", "--key", key, "--agent", "agent:a", "--expires", "1d", "--scope", "order_groceries", "--spend-cap", "500", "--currency", "EUR", "-o", mandate)
	agent := secret.FindString(idle.run("token", "create", "--role", "agent", "--actor", "agent:a"))
	h := startHome(t, idle.dir)
	s := h.openShop("12 Nile St")

	bid := regexp.MustCompile(`q-\w+`).FindString(h.run("market", "quote", "--token", agent, "--mandate", mandate))
	s.onOrder.Store(new(h.kill))
	if h.command("market", "order", bid, "--token", agent, "--mandate", mandate, "--retry-for", "0s").Run() == nil {
		t.Fatal("the hub has answered")
	}
	h = startHome(t, idle.dir)
	var order buyer.Order
	h.await("the order to be placed", func() bool {
		order = decoded[[]buyer.Order](t, h.asOwner("GET /cookwala/household/market/orders", nil))[0]
		return order.State == market.Placed
	})
	if listed := h.run("market", "orders", "--data", s.dir); strings.Count(listed, "12 Nile St") != 1 || !strings.Contains(listed, order.Reference) {
		t.Errorf("the grocer has:\n%s", listed)
	}
	if held, kept := h.run("market", "orders", "--data", s.dir), h.run("market", "orders", "--data", s.dir, "--confirm", order.Reference); !strings.Contains(held, "to be confirmed by") || strings.Contains(kept, "confirmed") {
		t.Errorf("before it is confirmed:\n%s\nand after:\n%s", held, kept)
	}
	mayPay := func(amount string) bool {
		return h.command("mandate", "check", mandate, "--action", "order_groceries", "--amount", amount).Run() == nil
	}
	if left := 500 - len(order.Items); !mayPay(fmt.Sprint(left)) || mayPay(fmt.Sprint(left, ".01")) {
		t.Errorf("the mandate does not have exactly %d left", left)
	}
	if h.run("market", "order", "cancel", order.ID); !mayPay("500") {
		t.Error("the charge is not given back")
	}
}
