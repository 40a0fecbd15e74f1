package market

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// An Offer is something for sale. It has nothing to do with an offer of surplus food.
type Offer struct {
	ID            string           `json:"id"`
	Provider      string           `json:"provider"`
	Type          string           `json:"type" enum:"ingredient,grocery_bundle,meal_kit,ready_meal,recipe_pack,cooking_class,robot,robot_rental,robot_service,appliance,cookware,spare_part,repair,extension,ai_model,hub,catalog_hosting,certification,audit,delivery,energy_plan,other,surplus_food,donated_meal,sponsored_meal,kitchen_capacity,volunteer_service,cold_storage"`
	Title         document.LangMap `json:"title"`
	Description   document.LangMap `json:"description,omitzero"`
	IngredientID  string           `json:"ingredientId,omitzero"`
	GTIN          string           `json:"gtin,omitzero"`
	Pack          *recipe.Quantity `json:"pack,omitzero"`
	RecipeIDs     []string         `json:"recipeIds,omitzero" is:"globalRef"`
	DeviceClasses []string         `json:"deviceClasses,omitzero"`
	Capabilities  string           `json:"capabilities,omitzero"`
	Cookware      *Cookware        `json:"cookware,omitzero"`
	// Dietary has the provider's own claims; see [Verifier.List].
	Dietary []string `json:"dietary,omitzero"`
	// Allergens is nil if they are unknown, and empty if there are none.
	Allergens      []string        `json:"allergens,omitzero"`
	Credentials    []Credential    `json:"credentials,omitzero"`
	Pricing        *Pricing        `json:"pricing,omitzero"`
	Availability   *Availability   `json:"availability,omitzero"`
	Area           *Area           `json:"area,omitzero"`
	Fulfillment    []string        `json:"fulfillment,omitzero" enum:"delivery,pickup,robot_receive,digital,on_site"`
	Sustainability *Sustainability `json:"sustainability,omitzero"`
	License        string          `json:"license,omitzero"`
	// Sponsored says that its placement was paid for. No ordering here looks at it.
	Sponsored  bool                `json:"sponsored,omitzero"`
	Checkout   *OfferCheckout      `json:"checkout,omitzero"`
	Meta       *document.Meta      `json:"meta,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Pricing is for one pack, unless it names another Unit.
type Pricing struct {
	Model       string              `json:"model,omitzero" enum:"free,one_time,per_unit,per_use,subscription,quote,donation"`
	Price       *document.Money     `json:"price,omitzero"`
	Unit        string              `json:"unit,omitzero"`
	Period      string              `json:"period,omitzero"`
	ValidUntil  document.Timestamp  `json:"validUntil,omitzero"`
	TaxIncluded *bool               `json:"taxIncluded,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// Availability counts packs.
type Availability struct {
	InStock    *bool               `json:"inStock,omitzero"`
	Qty        *float64            `json:"qty,omitzero"`
	LeadTime   document.Duration   `json:"leadTime,omitzero"`
	Slots      []string            `json:"slots,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Sustainability is the provider's own word.
type Sustainability struct {
	CO2eKg     *float64            `json:"co2eKg,omitzero"`
	Local      *bool               `json:"local,omitzero"`
	Packaging  string              `json:"packaging,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// OfferCheckout says how an offer is bought.
type OfferCheckout struct {
	Protocol   string              `json:"protocol,omitzero" enum:"ucp,acp,provider_site,quote,free"`
	URL        string              `json:"url,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Cookware describes a pot or a tool that is for sale.
type Cookware struct {
	ID               string              `json:"id"`
	Class            string              `json:"class" is:"vocabId"`
	Name             string              `json:"name,omitzero"`
	Count            int                 `json:"count,omitzero" minimum:"1"`
	CapacityMl       *float64            `json:"capacityMl,omitzero"`
	DiameterMm       *float64            `json:"diameterMm,omitzero"`
	DepthMm          *float64            `json:"depthMm,omitzero"`
	Material         string              `json:"material,omitzero" enum:"stainless,cast_iron,carbon_steel,aluminium,copper,nonstick,enamel,ceramic,glass,clay,silicone,plastic,wood,other"`
	Lid              *bool               `json:"lid,omitzero"`
	Induction        *bool               `json:"inductionCompatible,omitzero"`
	OvenSafeMaxC     *float64            `json:"ovenSafeMaxC,omitzero"`
	MicrowaveSafe    *bool               `json:"microwaveSafe,omitzero"`
	FreezerSafe      *bool               `json:"freezerSafe,omitzero"`
	Airtight         *bool               `json:"airtight,omitzero"`
	FoodGrade        *bool               `json:"foodGrade,omitzero"`
	DishwasherSafe   *bool               `json:"dishwasherSafe,omitzero"`
	Handle           string              `json:"handle,omitzero" enum:"long,two_loop,none,robot_adapter"`
	MassKg           *float64            `json:"massKg,omitzero"`
	Location         string              `json:"location,omitzero"`
	DietaryDedicated []string            `json:"dietaryDedicated,omitzero"`
	Extensions       document.Extensions `json:",embed"`
}

// An OfferFeed is one page of a provider's offers.
type OfferFeed struct {
	Cookwala   string              `json:"cookwala" is:"version"`
	Provider   Provider            `json:"provider"`
	UpdatedAt  document.Timestamp  `json:"updatedAt"`
	Offers     []Offer             `json:"offers"`
	Next       string              `json:"next,omitzero"`
	Signature  *document.Signature `json:"signature,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// CheckFeed returns a page that a provider has signed, with only its own offers in it.
func CheckFeed(doc *document.Document, provider string, keys trust.Keyring) (*OfferFeed, error) {
	feed := new(OfferFeed)
	if err := readSigned(doc, provider, keys, feed); err != nil {
		return nil, err
	}
	if feed.Provider.ID != provider {
		return nil, fmt.Errorf("the feed is that of %.100q", feed.Provider.ID)
	}
	for i := range feed.Offers {
		if o := &feed.Offers[i]; o.Provider != provider {
			return nil, fmt.Errorf("the offer %.80q is in the name of %.100q", o.ID, o.Provider)
		}
	}
	return feed, nil
}

func readSigned(doc *document.Document, provider string, keys trust.Keyring, v any) error {
	if provider == "" { // for which anyone's key would do
		return errors.New("no provider is named")
	}
	if reason := keys.Verify(doc, provider); reason != trust.OK {
		return fmt.Errorf("it is not signed by the provider (%s): %s", reason, reason.Explain())
	}
	return doc.Decode(v)
}

// PackPrice is what one pack costs, if that can be told.
func (o *Offer) PackPrice() (price decimal.Decimal, currency string, known bool) {
	p := o.Pricing
	if p == nil || p.Price == nil {
		return price, "", false
	}
	price, err := Amount(p.Price, p.Price.Currency)
	if err != nil || p.Unit == "" || p.Unit == "pack" {
		return price, p.Price.Currency, err == nil
	}
	if o.Pack == nil {
		return price, "", false
	}
	units, known := measure(o.Pack, recipe.Unit(p.Unit))
	if !known {
		return price, "", false
	}
	places := max(2, -price.Exponent())
	return price.Mul(decimal.NewFromFloat(units)).Round(places), p.Price.Currency, true
}

// measure gives a pack in another unit, if the pack says enough for that.
func measure(pack *recipe.Quantity, unit recipe.Unit) (float64, bool) {
	var density *float64
	if pack.DensityGPerMl > 0 {
		density = &pack.DensityGPerMl
	}
	value, err := recipe.Convert(pack.Value, string(pack.Unit), string(unit), density)
	switch each := pack.MassPerPiece; {
	case pack.Unit == unit:
		value = pack.Value
	case err == nil:
	case unit == recipe.Pieces && pack.Pieces != nil:
		value = *pack.Pieces
	case pack.Unit == recipe.Pieces && each != nil:
		return measure(&recipe.Quantity{Value: pack.Value * each.Value, Unit: each.Unit}, unit)
	default:
		return 0, false
	}
	return value, value > 0 && value < 1e12
}

// stock is the most packs that can be had.
func (o *Offer) stock() float64 {
	switch a := o.Availability; {
	case a != nil && a.InStock != nil && !*a.InStock:
		return 0
	case a != nil && a.Qty != nil:
		return min(*a.Qty, MostPacks)
	}
	return MostPacks
}

// Holds reports whether an offer has any of some allergens or other foods. An offer
// that lists none, or one that nobody can read, is not known to be free of anything.
func (o *Offer) Holds(blocked []string) (holds, known bool) {
	if len(blocked) == 0 {
		return false, true
	}
	known = o.Allergens != nil
	words := FoodWords(o.IngredientID)
	groups, foods := facet.AllergenNamed(words), map[string]bool{ingredient.StockKey(words): true}
	for _, name := range o.Allergens {
		group := facet.AllergenNamed(name)
		_, isFood := ingredient.English(name)
		groups, foods[ingredient.StockKey(name)], known = groups|group, true, known && (group != 0 || isFood)
	}
	for _, name := range blocked {
		if key := ingredient.StockKey(name); facet.AllergenNamed(name)&groups != 0 || key != "" && foods[key] {
			return true, true
		}
	}
	return false, known
}

// FoodWords reads an id such as cw.ing.olive_oil as English.
func FoodWords(id string) string {
	return strings.ReplaceAll(id[strings.LastIndexByte(id, '.')+1:], "_", " ")
}

// foodKey is the same for cw.ing.beef_ground and cw.ing.minced_beef, and another for cw.ing.beef.
func foodKey(id string) string {
	if english, known := ingredient.English(FoodWords(id)); known && strings.HasPrefix(id, "cw.ing.") {
		return english
	}
	return id
}
