package market

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// An OrderIntent is the standard's order. It never has the means to pay.
type OrderIntent struct {
	Cookwala         string              `json:"cookwala" is:"version"`
	ID               string              `json:"id"`
	KitchenID        string              `json:"kitchenId"`
	SessionID        string              `json:"sessionId,omitzero"`
	Kind             string              `json:"kind" enum:"groceries,ready_meal,meal_kit"`
	Lines            []OrderLine         `json:"lines" minItems:"1"`
	RecipeID         string              `json:"recipeId,omitzero"`
	DeliverBy        document.Timestamp  `json:"deliverBy,omitzero"`
	Budget           *document.Money     `json:"budget,omitzero"`
	MerchantHints    []MerchantHint      `json:"merchantHints,omitzero"`
	Approval         Approval            `json:"approval"`
	State            State               `json:"state"`
	ExternalOrderRef string              `json:"externalOrderRef,omitzero"`
	Delivery         *Handoff            `json:"delivery,omitzero"`
	Meta             *document.Meta      `json:"meta,omitzero"`
	Extensions       document.Extensions `json:",embed"`
}

// An OrderLine is an amount of a food.
type OrderLine struct {
	IngredientID string              `json:"ingredientId" is:"vocabId"`
	Qty          recipe.Quantity     `json:"qty"`
	ForRecipes   []string            `json:"forRecipes,omitzero"`
	Constraints  *OrderConstraints   `json:"constraints,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// OrderConstraints narrow what may fill a line.
type OrderConstraints struct {
	Dietary          []string            `json:"dietary,omitzero"`
	ExcludeAllergens []string            `json:"excludeAllergens,omitzero"`
	PreferredGTIN    []string            `json:"preferredGtin,omitzero"`
	Substitution     string              `json:"substitutionAllowed,omitzero" enum:"no,same_ingredient_any_brand,ask"`
	MaxUnitPrice     *document.Money     `json:"maxUnitPrice,omitzero"`
	Extensions       document.Extensions `json:",embed"`
}

// A MerchantHint suggests where to buy.
type MerchantHint struct {
	Protocol   string              `json:"protocol,omitzero" enum:"ucp,acp,vendor_api,manual"`
	Merchant   string              `json:"merchant,omitzero"`
	Endpoint   string              `json:"endpoint,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An Approval says on whose word an order is made.
type Approval struct {
	Mode       string              `json:"mode" enum:"ask_every_time,standing_rule,approved"`
	Rule       *StandingRule       `json:"rule,omitzero"`
	ApprovedBy *document.Actor     `json:"approvedBy,omitzero"`
	ApprovedAt document.Timestamp  `json:"approvedAt,omitzero"`
	MandateRef string              `json:"mandateRef,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A StandingRule approves orders ahead of time.
type StandingRule struct {
	MaxTotal   *document.Money     `json:"maxTotal,omitzero"`
	Merchants  []string            `json:"merchants,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Handoff is how an order arrives.
type Handoff struct {
	ETA        document.Timestamp  `json:"eta,omitzero"`
	Handoff    string              `json:"handoff,omitzero" enum:"door,locker,robot_receive,concierge"`
	ColdChain  *bool               `json:"coldChainRequired,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A State is where an order has got to.
type State string

// The states.
const (
	Draft            State = "draft"
	AwaitingApproval State = "awaiting_approval"
	Approved         State = "approved"
	Placed           State = "placed"
	PartlyFulfilled  State = "partially_fulfilled"
	Delivered        State = "delivered"
	Canceled         State = "canceled"
	Failed           State = "failed"
)

// Values lists the states.
func (State) Values() []State {
	return []State{Draft, AwaitingApproval, Approved, Placed, PartlyFulfilled, Delivered, Canceled, Failed}
}

// A Purchase ties an order to a quote, and travels as its x-purchase.
type Purchase struct {
	Quote document.Raw `json:"quote" type:"object"`
	// Take has at most one of the quote's choices for each line of the request.
	Take  []Choice       `json:"take" minItems:"1" maxItems:"200"`
	Total document.Money `json:"total"`
	// DeliverTo is left out if the quote is to collect.
	DeliverTo Address `json:"deliverTo,omitzero"`
	// Point, ReceivedBy and Packaging are the household's constraints of those names.
	Point      string   `json:"point,omitzero" maxLength:"40"`
	ReceivedBy string   `json:"receivedBy,omitzero" maxLength:"40"`
	Packaging  []string `json:"packaging,omitzero" maxItems:"20" maxLength:"40"`
}

// An Address goes only to the provider of an approved order.
type Address struct {
	Name       string `json:"name,omitzero" maxLength:"100"`
	Street     string `json:"street" minLength:"1" maxLength:"300"`
	PostalCode string `json:"postalCode,omitzero" maxLength:"12"`
	Country    string `json:"country" is:"country"`
	Phone      string `json:"phone,omitzero" maxLength:"30"`
}

// PurchaseMember is where an order has its Purchase.
const PurchaseMember = "x-purchase"

// NewOrder returns an approved order for some items. Its id stands for the kitchen
// too, so that no id follows a home from one provider to another.
func NewOrder(id string, items []Item, p Purchase, approval Approval) *OrderIntent {
	o := &OrderIntent{Cookwala: Version, ID: id, KitchenID: id, Kind: "groceries", Approval: approval, State: Approved}
	p.Take = nil
	for _, item := range items {
		line := OrderLine{IngredientID: cmp.Or(item.Offer.IngredientID, "x-hub.unlisted"), Qty: recipe.Quantity{Value: float64(item.Packs), Unit: recipe.Pieces}, Constraints: &OrderConstraints{Substitution: "no"}}
		if pack := item.Offer.Pack; pack != nil {
			line.Qty = recipe.Quantity{Value: pack.Value * float64(item.Packs), Unit: pack.Unit}
		}
		o.Lines, p.Take = append(o.Lines, line), append(p.Take, item.Choice)
	}
	o.Extensions = extended(PurchaseMember, p)
	return o
}

// Allows says why a purchase is not one that the quote has priced, if it is not.
func (q *Checked) Allows(p *Purchase) error {
	filled := map[int]bool{}
	for _, taken := range p.Take {
		if filled[taken.Need] || !slices.ContainsFunc(q.Terms.Choices, func(c Choice) bool {
			return c.Need == taken.Need && c.OfferID == taken.OfferID && c.Packs == taken.Packs && c.Price.Amount == taken.Price.Amount
		}) {
			return fmt.Errorf("%.80q is not one of the quote's choices, or fills a line twice", taken.OfferID)
		}
		filled[taken.Need] = true
	}
	total, enough := q.Price(p.Take)
	if said, err := Amount(&p.Total, q.Total.Currency); err != nil || !said.Equal(total) {
		return fmt.Errorf("these choices and the fee come to %s %s, which is not the order's total", Money(total, "").Amount, q.Total.Currency)
	}
	if !enough {
		return errors.New("the order is below the provider's minimum")
	}
	return nil
}

// A Receipt is a provider's word on an order.
type Receipt struct {
	ID    string `json:"id"`
	State State  `json:"state"`
	// Reference is short enough to say on the phone.
	Reference string          `json:"reference,omitzero"`
	Total     *document.Money `json:"total,omitzero"`
	Delivery  *Window         `json:"delivery,omitzero"`
}
