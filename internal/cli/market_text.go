package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/shop"
)

var marketWhys = map[market.Why]string{
	market.NotSold: "not sold", market.OutOfStock: "out of stock", market.OtherUnit: "sold by another unit",
	market.HasAllergen: "has an allergen", market.UnknownAllergens: "allergens unknown", market.Uncertified: "not certified for your diet",
	market.AgainstRule: "against a diet or a house rule", market.Unsure: "may be against a diet or an allergy",
}

func marketSettingsText(s *buyer.Settings) (string, error) {
	var t table
	t.row("PROVIDER\tADDRESS\tID")
	for _, c := range s.Providers {
		t.printableRow(c.Name, c.URL, c.ID())
	}
	if s.Address == nil {
		return t.String() + "\nThere is no delivery address yet; give one with cookwala market address.\n", nil
	}
	return t.String() + "\nOrders go to " + document.Printable((&shop.Details{Address: *s.Address}).String()) + "\n", nil
}

func claimsText(l market.Listing, against market.Why) string {
	var notes []string
	if against != "" {
		notes = append(notes, strings.ToUpper(marketWhys[against]))
	}
	for _, scheme := range l.Verified {
		notes = append(notes, scheme+" (certified)")
	}
	for _, scheme := range l.Unverified {
		notes = append(notes, document.Clip(scheme, 30)+" (unverified)")
	}
	return strings.Join(notes, ", ")
}

func failuresText(failures []buyer.Failure) (text string) {
	for _, f := range failures {
		text += document.Printable(f.Provider+" gave no answer to use: "+cmp.Or(f.Problem, "an adult can see why")) + "\n"
	}
	return text
}

func foundText(f *buyer.Found) (string, error) {
	if len(f.Offers) == 0 {
		return failuresText(f.Failures), errors.New("no offer matches")
	}
	var t table
	t.row("PROVIDER\tOFFER\tPACK\tPRICE\tALLERGENS\tNOTE")
	for _, m := range f.Offers {
		price := "unknown"
		if amount, currency, known := m.Offer.PackPrice(); known {
			price = moneyText(market.Money(amount, currency))
		}
		if a := m.Offer.Availability; a != nil && a.InStock != nil && !*a.InStock {
			price += ", out of stock"
		}
		t.printableRow(m.Provider, offerName(m.Offer), packText(m.Offer), price, labelText(m.Offer), claimsText(m.Listing, m.Against))
	}
	if f.More > 0 {
		t.row("and %d more", f.More)
	}
	return t.String() + failuresText(f.Failures), nil
}

func comparisonText(c *buyer.Comparison) (text string, _ error) {
	for _, b := range c.Bids {
		text += document.Printable(fmt.Sprintf("%s  %s: %s for %d of %d foods", b.ID, b.Provider, moneyText(b.Total), len(b.Items), len(c.Wants)))
		if !b.Delivery.To.IsZero() {
			text += ", " + deliveryText(b.Delivery)
		}
		var t table
		for _, item := range b.Items {
			t.printableRow("", fmt.Sprintf("%d × %s", item.Packs, packText(item.Offer)), offerName(item.Offer), moneyText(item.Price), claimsText(item.Listing, item.Doubt))
		}
		if b.Fee != nil {
			t.printableRow("", "", "delivery", moneyText(*b.Fee), "")
		}
		text += "\n" + t.String()
		lacks := map[market.Why][]string{}
		for _, gap := range b.Gaps {
			lacks[gap.Why] = append(lacks[gap.Why], ingredient.Pick(c.Wants[gap.Need].Names, "en").Text)
		}
		for _, why := range slices.Sorted(maps.Keys(lacks)) {
			text += document.Printable(fmt.Sprintf("  Missing, %s: %s", cmp.Or(marketWhys[why], "not to be had"), strings.Join(lacks[why], ", "))) + "\n"
		}
		switch {
		case !b.Orderable && b.Minimum != nil:
			text += fmt.Sprintf("  It cannot be ordered. The provider's minimum is %s.\n", moneyText(*b.Minimum))
		case !b.Orderable:
			text += "  It cannot be ordered.\n"
		case b.OverCap:
			text += "  It is over the home's cap on an order, so it needs --accept-doubts.\n"
		case b.NeedsAccepting():
			text += "  It has items in doubt, so it needs --accept-doubts.\n"
		}
		text += "\n"
	}
	for _, names := range c.NotAsked {
		text += document.Printable("Not asked for, since the hub does not know the food: "+ingredient.Pick(names, "en").Text) + "\n"
	}
	if text += failuresText(c.Failures); !slices.ContainsFunc(c.Bids, func(b buyer.Bid) bool { return b.Orderable }) {
		return text, errors.New("no quote can be ordered")
	}
	return text + "To order one: cookwala market order QUOTE\n", nil
}

func orderStateText(o *buyer.Order) string {
	switch {
	case o.Cancelling:
		return "being cancelled; the hub will keep trying"
	case o.State == market.Approved:
		return "not confirmed by the provider; the hub will keep trying"
	case o.State == market.AwaitingApproval:
		return "awaiting an adult's approval"
	}
	return string(o.State)
}

func homeOrdersText(orders *[]buyer.Order) (string, error) {
	var t table
	t.row("ORDER\tPROVIDER\tTOTAL\tSTATE\tREFERENCE\tDELIVERY\tBY\tPROBLEM")
	for _, o := range *orders {
		delivery := ""
		if !o.Delivery.To.IsZero() && !o.IsOver() {
			delivery = deliveryText(o.Delivery)
		}
		t.printableRow(o.ID, o.Provider, moneyText(o.Total), orderStateText(&o), o.Reference, delivery, o.Agent, o.Problem)
	}
	return t.String(), nil
}
