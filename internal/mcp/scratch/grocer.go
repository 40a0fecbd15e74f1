package scratch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/trust"
)

const grocerHost = GrocerID + ".example"

// usualPrices come to 12.40. One pack of each covers any week.
const usualPrices = `name,food,size,price,allergens
Onions,onion,5 kg,3.90,none
Carrots,carrot,2 kg,2.10,none
Garlic,garlic,500 g,1.90,none
Olive oil,olive oil,1 l,4.50,none
`

// A Grocer is a real shop, and the transport by which the hub reaches it and nobody else.
type Grocer struct {
	node    *app.Node
	door    http.Handler
	contact remote.Contact

	mu    sync.Mutex
	heard bytes.Buffer
}

func (h *Home) openGrocer(ctx context.Context) error {
	key, sheet := filepath.Join(h.dir, "grocer.key"), filepath.Join(h.dir, "prices.csv")
	signer, err := trust.GenerateKey(document.EdDSA, "", GrocerID, time.Unix(0, 0))
	if err != nil {
		return err
	}
	if err := cmp.Or(signer.WriteFile(key), os.WriteFile(sheet, []byte(cmp.Or(h.config.Prices, usualPrices)), 0o600)); err != nil {
		return err
	}
	n, err := app.OpenNode(ctx, app.NodeConfig{Role: "provider", Data: filepath.Join(h.dir, "grocer"), KeyFile: key, Now: h.config.Now, Log: h.config.Log})
	if err != nil {
		return err
	}
	h.onClose(n.Close)
	contact := remote.Contact{Name: GrocerID, URL: "https://" + grocerHost, Keys: trust.Keyring{signer.Record()}}
	if err := n.OpenShop(ctx, shop.Config{
		Provider: market.Provider{Name: "Grocer A"}, Policy: market.Policy{Currency: currency, Lead: time.Hour}, Path: sheet, Address: contact.URL,
	}); err != nil {
		return err
	}
	h.Grocer = &Grocer{node: n, door: api.New(api.Config{Node: n, Log: n.Log}), contact: contact}
	return nil
}

// mostHeard bounds what a home that is left open remembers.
const mostHeard = 16 << 20

// RoundTrip takes a call of the hub's.
func (g *Grocer) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body) // which is in memory
		_ = r.Body.Close()
	}
	if r.URL.Host != grocerHost {
		return nil, fmt.Errorf("a scratch home reaches no host but %s", grocerHost)
	}
	g.mu.Lock()
	if g.heard.Len() < mostHeard {
		fmt.Fprintf(&g.heard, "%s %s %s\n", r.Method, r.URL, body)
	}
	g.mu.Unlock()
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	return inProcess(g.door.ServeHTTP).RoundTrip(r)
}

// Heard returns every request that the grocer has had, with its body.
func (g *Grocer) Heard() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.heard.String()
}

// Orders returns those that were ever placed, from the grocer's own books.
func (g *Grocer) Orders(ctx context.Context) ([]shop.Order, error) {
	all, err := g.node.Store.ShopOrders(ctx, time.Time{})
	return slices.DeleteFunc(all, func(o shop.Order) bool { return o.Hash == "" }), err
}
