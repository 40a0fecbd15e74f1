package console

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/recipe"
)

const marketPage = "/week/market"

func (c *Console) marketPages() []page {
	return []page{
		{pattern: "GET " + marketPage, home: adults, serve: func(v *visit) error { return c.showMarket(v, nil) }},
		{pattern: "POST " + marketPage + "/quotes", home: adults, serve: c.inMarket("", func(v *visit, by buyer.Asker) error {
			_, err := c.Hub.Market.Ask(v.Context(), by)
			return err
		})},
		{pattern: "POST " + marketPage + "/address", home: adults, serve: c.inMarket("", func(v *visit, _ buyer.Asker) error {
			field := func(name string) string { return strings.TrimSpace(v.PostFormValue(name)) }
			return c.Hub.Market.SetAddress(v.Context(), market.Address{
				Name: field("name"), Street: field("street"), PostalCode: field("postal"), Country: strings.ToUpper(field("country")), Phone: field("phone"),
			})
		})},
		{pattern: "POST " + marketPage + "/orders", home: adults, serve: c.inMarket("#orders", func(v *visit, by buyer.Asker) error {
			bid := v.PostFormValue("bid") // which is its own key, so that a form sent twice orders once
			_, err := c.Hub.Market.Order(v.Context(), by, "page "+bid, buyer.Wish{Bid: bid, AcceptDoubts: v.PostFormValue("accept") != ""})
			return err
		})},
		{pattern: "POST " + marketPage + "/orders/{id}", home: adults, serve: c.inMarket("#orders", func(v *visit, by buyer.Asker) error {
			m := c.Hub.Market
			do := map[string]func(context.Context, buyer.Asker, string) (*buyer.Order, error){
				"approve": m.Approve, "cancel": m.Cancel, "abandon": m.Abandon, "check": m.Check,
			}[v.PostFormValue("do")]
			if do == nil {
				return errNotFound
			}
			_, err := do(v.Context(), by, v.PathValue("id"))
			return err
		})},
	}
}

func (c *Console) inMarket(anchor string, do func(*visit, buyer.Asker) error) func(*visit) error {
	return func(v *visit) error {
		fault := &trouble{Status: http.StatusConflict, Message: msg("The hub turned that down.")}
		switch err := do(v, buyer.Asker{ID: v.ID}); {
		case err == nil:
			return v.goTo(marketPage + anchor)
		case errors.As(err, new(*household.Unaccepted)):
			fault.Message = msg("A grocer would be told something that comes from a secret fact. Accept that, or hold the fact back, in what a grocer would see under Household.")
		case errors.As(err, new(*denial.Error)), errors.Is(err, household.ErrBudget), errors.Is(err, household.ErrConflict):
			fault.Detail = err.Error()
		default:
			return err
		}
		v.status = fault.Status
		return c.showMarket(v, fault)
	}
}

// ordersShown is how many orders that are over or delivered a page has.
const ordersShown = 5

func (c *Console) showMarket(v *visit, fault *trouble) error {
	view := struct {
		weekNav
		buyer.Settings
		Form   market.Address
		Quotes *buyer.Comparison
		Orders []*buyer.Order
		Fault  *trouble
	}{weekNav: v.weekNav("shopping"), Fault: fault}
	by := buyer.Asker{ID: v.ID}
	settings, errSettings := c.Hub.Market.Settings()
	orders, errOrders := c.Hub.Market.Orders(by)
	quotes, err := c.Hub.Market.Quotes(by)
	if err = cmp.Or(errSettings, errOrders, err); err != nil && !errors.Is(err, buyer.ErrNoQuotes) {
		return err
	}
	view.Settings, view.Form, view.Quotes = settings, *cmp.Or(settings.Address, new(market.Address)), quotes
	for i := range orders {
		if i < ordersShown || orders[i].IsOpen() {
			view.Orders = append(view.Orders, &orders[i])
		}
	}
	return v.show("market", v.T("Quotes and orders"), view)
}

var (
	marketWhys = map[market.Why]string{
		market.NotSold: msg("Not sold here"), market.OutOfStock: msg("Sold out"), market.OtherUnit: msg("Sold by another unit"),
		market.HasAllergen: msg("Has an allergen of yours"), market.UnknownAllergens: msg("Its allergens are not known"), market.Uncertified: msg("Not certified for your diet"),
		market.AgainstRule: msg("Against a diet or a house rule"), market.Unsure: msg("May be against a diet or an allergy"),
	}
	marketStates = map[market.State]string{
		market.AwaitingApproval: msg("An agent's order, awaiting your approval"), market.Approved: msg("Not confirmed yet: the hub keeps trying"),
		market.Placed: msg("The grocer has the order"), market.PartlyFulfilled: msg("Part of it has come"), market.Delivered: msg("It has come"),
		market.Canceled: msg("The order was cancelled"), market.Failed: msg("The order did not go through"),
	}
	marketSchemes = map[string]string{
		"halal": msg("halal food"), "kosher": msg("kosher food"), "vegetarian": msg("vegetarian food"), "vegan": msg("vegan food"), "organic": msg("organic food"),
		"gluten_free": msg("free of gluten"), "dairy_free": msg("free of dairy"), "nut_free": msg("free of nuts"),
	}
)

// MarketWhy says why a food is missing or in doubt.
func (l *locale) MarketWhy(why market.Why) string { return l.T(marketWhys[why]) }

// OrderState is a short sentence.
func (l *locale) OrderState(o *buyer.Order) string {
	if o.Cancelling {
		return l.T("Being cancelled: the hub keeps trying")
	}
	return l.T(marketStates[o.State])
}

// MarketScheme leaves a scheme that we have no words for as it is.
func (l *locale) MarketScheme(scheme string) string {
	if words, known := marketSchemes[scheme]; known {
		return l.T(words)
	}
	return l.Isolate(scheme)
}

// MarketGaps has a sentence for each reason, with its foods.
func (l *locale) MarketGaps(gaps []market.Gap, wants []buyer.Want) (sentences []string) {
	foods := map[market.Why][]document.LangMap{}
	for _, gap := range gaps {
		foods[gap.Why] = append(foods[gap.Why], wants[gap.Need].Names)
	}
	for _, why := range slices.Sorted(maps.Keys(foods)) {
		sentences = append(sentences, l.MarketWhy(why)+": "+l.FoodList(foods[why]))
	}
	return sentences
}

// ErrandFoods names the foods that a grocer was told of.
func (l *locale) ErrandFoods(e *household.Errand) string {
	var foods []document.LangMap
	for _, name := range e.Foods {
		foods = append(foods, ingredient.Names(&recipe.Ingredient{IngredientID: "cw.ing." + strings.ReplaceAll(name, " ", "_")}))
	}
	return l.FoodList(foods)
}
