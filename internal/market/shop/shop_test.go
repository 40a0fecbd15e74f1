package shop_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

func got[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSheetsAsGrocersSaveThem(t *testing.T) {
	const text = "Price list, October\r\n\r\nProduct;Pack size;Price (EUR);In stock;Allergens;Diet\r\nDairy;;;;;\r\n" +
		"Butter 250g;250 g;2,40 €;7;Contains milk, may contain nuts;\r\nبصل;kg;١٫٢٠;;لا يوجد;حلال\r\nSoap;each;1;;-;\r\n"
	sheet := got(shop.ReadSheet("p.csv", strings.NewReader(text), table.Options{}, "EUR"))
	read := map[string]bool{}
	for _, p := range sheet.Products {
		o := p.Offer
		read[fmt.Sprintf("%s %v%s %s %v %v %v", o.IngredientID, o.Pack.Value, o.Pack.Unit, o.Pricing.Price.Amount, o.Allergens, o.Allergens != nil, o.Dietary)] = true
	}
	for _, want := range []string{"cw.ing.butter 250g 2.40 [milk nuts] true []", "cw.ing.onions 1kg 1.20 [] true [halal_certified]", " 1pcs 1.00 [] false []"} {
		if !read[want] {
			t.Errorf("no %q in %v", want, read)
		}
	}
	for _, format := range []table.Format{table.CSV, table.XLSX} {
		var file bytes.Buffer
		if err := shop.WriteTemplate(&file, format); err != nil || got(shop.ReadSheet("t", &file, table.Options{}, "EUR")).Notes != nil {
			t.Errorf("the %s template: %v", format, err)
		}
	}
}

func TestEveryBadRowIsNamed(t *testing.T) {
	const text = "name,size,price,stock,allergens\nrice,1kg,1,,\nrice,1kg,2,,\nsalt,500,1,,\nmilk,1l,,,\noats,1kg,$2,,\ntea,1kg,0,,\nfigs,1kg,1,few,\nbread,1,1,,glutn\n"
	_, err := shop.ReadSheet("p.csv", strings.NewReader(text), table.Options{}, "EUR")
	var cells []string
	for _, p := range err.(*table.Problems).List { //nolint:errorlint // as documented
		cells = append(cells, p.Cell)
	}
	if fmt.Sprint(cells) != "[A3 B4 C5 C6 C7 D8 E9]" {
		t.Error(err)
	}
}

type rig struct {
	*testing.T
	*shop.Shop
	config shop.Config
	now    time.Time
	edits  int64
}

func inShop(t *testing.T, test func(*rig)) {
	storetest.EachNode(t, func(t *testing.T, db *store.Node) {
		r := &rig{T: t, now: time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)}
		r.config = shop.Config{
			Provider: market.Provider{Name: "Corner", Area: market.AreaOf("EG", "1151")}, Policy: market.Policy{Currency: "EUR"}, Path: filepath.Join(t.TempDir(), "p.csv"),
			Store: db, Signer: got(trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))), Now: func() time.Time { return r.now }, Log: slog.New(slog.DiscardHandler),
		}
		r.config.HoldPercent = 100
		r.sheet("r,rice,1kg,2.00,3,none")
		r.Shop = got(shop.Open(t.Context(), r.config))
		test(r)
	})
}

func (r *rig) sheet(rows string) {
	r.edits++
	if os.WriteFile(r.config.Path, []byte("code,name,size,price,stock,allergens\n"+rows), 0o600) != nil || os.Chtimes(r.config.Path, r.now, time.Unix(r.edits, 0)) != nil {
		r.Fatal("the sheet cannot be written")
	}
}

// order is for a new quote.
func (r *rig) order(kg float64) *document.Document {
	request := got(document.Of("", market.QuoteRequest{Cookwala: market.Version, ID: rand.Text(), Need: market.Need{
		Lines: []market.NeedLine{{IngredientID: "cw.ing.rice", Qty: &recipe.Quantity{Value: kg, Unit: recipe.Kilogram}}},
	}}))
	q := got(market.CheckQuote(got(r.Quote(r.Context(), request)), request, r.Provider().ID, trust.Keyring{r.config.Signer.Record()}, r.now))
	basket := new(market.Buyer).Fill(q, 1)
	p := market.Purchase{Quote: q.Doc.Canonical(), Total: basket.Total, DeliverTo: market.Address{Street: "1 Nile St", Country: "EG", PostalCode: "11511"}}
	return got(document.Of("", market.NewOrder(rand.Text(), basket.Items, p, market.Approval{Mode: "approved"})))
}

func edited(doc *document.Document, pointer, text string) *document.Document {
	return got(doc.Edit(map[string]document.Raw{pointer: document.Raw(`"` + text + `"`)}))
}

func idOf(order *document.Document) string { return strings.Trim(string(order.At("/id")), `"`) }

func (r *rig) hasLeft(want string) {
	r.Helper()
	if left := got(r.Feed(r.Context(), "")).At("/offers/0/availability/qty"); string(left) != want {
		r.Errorf("%s are left, want %s", left, want)
	}
}

func (r *rig) refuses(order *document.Document, code denial.Code) {
	r.Helper()
	if _, err := r.Place(r.Context(), order); !denial.Is(err, code) {
		r.Errorf("%v, want %s", err, code)
	}
}

func TestCheckout(t *testing.T) {
	inShop(t, func(r *rig) {
		ctx, order, rival, barred, late := r.Context(), r.order(2), r.order(2), r.order(1), r.order(1)
		r.refuses(edited(order, "/x-purchase/total/amount", "1.00"), denial.Unacceptable)
		r.refuses(edited(order, "/x-purchase/quote/validUntil", "2030-01-01T00:00:00Z"), denial.Unacceptable)
		r.refuses(edited(order, "/x-purchase/deliverTo/postalCode", "11599"), denial.Unacceptable)
		r.refuses(edited(order, "/x-purchase/card", "4111"), denial.Invalid)
		receipt := got(r.Place(ctx, order))
		r.hasLeft("1")
		r.refuses(edited(order, "/id", rand.Text()), denial.Conflict)
		r.refuses(edited(rival, "/id", receipt.ID), denial.KeyReused)
		r.refuses(rival, denial.Conflict)

		got(r.Cancel(ctx, idOf(barred)))
		if got(r.Place(ctx, barred)).State != market.Canceled || got(r.Cancel(ctx, receipt.ID)).State != market.Canceled || got(r.Place(ctx, order)).State != market.Canceled {
			r.Error("a cancelled order stands")
		}
		r.hasLeft("3")
		receipt = got(r.Place(ctx, rival))

		r.now = r.now.AddDate(0, 0, shop.AddressDays+1)
		r.refuses(late, denial.Unacceptable)
		if got(r.Place(ctx, rival)).Reference != receipt.Reference || got(r.Cancel(ctx, receipt.ID)).State != market.Placed {
			r.Error("an order that is under way has changed")
		}
		if shop.Close(ctx, r.config.Store, receipt.Reference, market.Delivered) != nil || got(r.Look(ctx, receipt.ID)).State != market.Delivered || r.Sweep(ctx) != nil {
			r.Error("it is not delivered")
		}
		if orders := got(r.config.Store.ShopOrders(ctx, time.Time{})); len(orders) != 2 || orders[0].Details != nil || orders[1].Details != nil {
			r.Errorf("%+v", orders)
		}
	})
}

func TestUnconfirmedOrdersHoldAShareForATime(t *testing.T) {
	inShop(t, func(r *rig) {
		ctx, db := r.Context(), r.config.Store
		r.sheet("r,rice,1kg,2.00,8,none")
		r.config.HoldPercent = 0
		r.Shop = got(shop.Open(ctx, r.config))
		first, second := r.order(4), r.order(2)
		paid := got(r.Place(ctx, first))
		r.refuses(second, denial.Conflict)
		r.hasLeft("4")
		if err := shop.Confirm(ctx, db, paid.Reference); err != nil {
			r.Fatal(err)
		}
		unpaid := got(r.Place(ctx, second))

		// Its delivery has begun by now, so it may have been handed over.
		r.now = r.now.Add(shop.UsualHold - time.Second)
		r.hasLeft("2")
		r.now = r.now.Add(time.Second)
		if r.hasLeft("4"); got(r.Look(ctx, unpaid.ID)).State != market.Placed {
			r.Error("an order is cancelled after its delivery has begun")
		}
		for range 2 {
			if err := shop.Close(ctx, db, unpaid.Reference, market.Delivered); err != nil {
				r.Error(err)
			}
			r.hasLeft("2")
		}

		r.config.Hold = time.Minute
		r.Shop = got(shop.Open(ctx, r.config))
		early := got(r.Place(ctx, r.order(1)))
		r.now = r.now.Add(48 * time.Hour)
		if got(r.Look(ctx, early.ID)).State != market.Canceled || shop.Confirm(ctx, db, early.Reference) == nil {
			r.Error("an order has outlived its hold")
		}
		r.hasLeft("2")
	})
}

func TestReplicasSellTheLastPackOnce(t *testing.T) {
	inShop(t, func(r *rig) {
		var (
			buyers sync.WaitGroup
			placed atomic.Int32
		)
		shops := []*shop.Shop{r.Shop, got(shop.Open(r.Context(), r.config))}
		for i, order := range []*document.Document{r.order(1), r.order(1), r.order(1), r.order(1), r.order(1)} {
			buyers.Go(func() {
				if _, err := shops[i%2].Place(r.Context(), order); err == nil {
					placed.Add(1)
				}
			})
		}
		if buyers.Wait(); placed.Load() != 3 {
			r.Errorf("%d of 3 packs are sold", placed.Load())
		}
	})
}

func TestEditsToTheSheet(t *testing.T) {
	inShop(t, func(r *rig) {
		before, relabelled := r.order(1), r.order(1)
		r.sheet("r,rice,1kg,9.00,3,none")
		if total := got(r.Place(r.Context(), before)).Total.Amount; total != "2.00" {
			r.Errorf("a quote of 2.00 costs %s", total)
		}
		r.sheet("r,rice,1kg,9.00,3,sesame")
		r.refuses(relabelled, denial.Conflict)
		r.hasLeft("2")
		r.sheet("r,rice,1kg,dear,50,none")
		r.hasLeft("2")
		r.Shop = got(shop.Open(r.Context(), r.config))
		r.hasLeft("2")
		for _, count := range []string{"8", "3"} {
			r.sheet("r,rice,1kg,2," + count + ",none")
			r.hasLeft(count)
		}
	})
}
