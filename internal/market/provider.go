package market

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// A Provider is who sells, and where.
type Provider struct {
	Cookwala string `json:"cookwala" is:"version"`
	// ID is the owner of the key that signs its feed and its quotes.
	ID          string              `json:"id"`
	Name        string              `json:"name"`
	Roles       []string            `json:"roles" minItems:"1" enum:"grocer,ingredient_supplier,farm,butcher,fishmonger,bakery,restaurant,cloud_kitchen,caterer,meal_kit,robot_maker,appliance_maker,cookware_maker,robot_rental,robot_operator,repair_service,recipe_publisher,chef,nutritionist,cooking_school,certifier,food_safety_auditor,lab,delivery,energy_provider,extension_vendor,ai_model_vendor,hub_vendor,catalog_host,marketplace_operator,other,food_bank,humanitarian_org,community_kitchen,school_feeding_program,donor,volunteer_group,government_agency,logistics"`
	Description document.LangMap    `json:"description,omitzero"`
	URL         string              `json:"url,omitzero"`
	Contact     string              `json:"contact,omitzero"`
	Area        *Area               `json:"area,omitzero"`
	Credentials []Credential        `json:"credentials,omitzero"`
	Endpoints   *Endpoints          `json:"endpoints,omitzero"`
	Standards   []string            `json:"standards,omitzero"`
	Meta        *document.Meta      `json:"meta,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// Endpoints are data: we call only the address that an operator has given.
type Endpoints struct {
	Offers     string              `json:"offers,omitzero"`
	Quotes     string              `json:"quotes,omitzero"`
	UCP        string              `json:"ucp,omitzero"`
	ACP        string              `json:"acp,omitzero"`
	A2A        string              `json:"a2a,omitzero"`
	MCP        string              `json:"mcp,omitzero"`
	Catalog    string              `json:"catalog,omitzero"`
	Support    string              `json:"support,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An Area is where a provider delivers, or roughly where a kitchen is.
type Area struct {
	Countries []string `json:"countries,omitzero"`
	// PostalCodes may be only the beginnings of codes.
	PostalCodes []string            `json:"postalCodes,omitzero"`
	RadiusKm    *float64            `json:"radiusKm,omitzero"`
	Center      *Point              `json:"center,omitzero"`
	Online      *bool               `json:"online,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Point is on the globe, in degrees.
type Point struct {
	Lat        *float64            `json:"lat,omitzero"`
	Lon        *float64            `json:"lon,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// AreaOf returns the area of one place. Either part may be empty.
func AreaOf(country, postalCode string) *Area {
	return &Area{Countries: strings.Fields(country), PostalCodes: strings.Fields(plainCode(postalCode))}
}

// CoarseArea keeps the first half of a postal code, and three characters at most.
func CoarseArea(country, postalCode string) *Area {
	code := []rune(plainCode(postalCode))
	return AreaOf(country, string(code[:min(3, (len(code)+1)/2)]))
}

func plainCode(code string) string {
	return strings.ToUpper(strings.NewReplacer(" ", "", "-", "").Replace(code))
}

// Meets reports whether two areas may overlap. What either leaves out rules
// nothing out, and neither does a radius, since no kitchen says where it is.
func (a *Area) Meets(b *Area) bool {
	return a == nil || b == nil || share(a.Countries, b.Countries, strings.EqualFold) && share(a.PostalCodes, b.PostalCodes, func(x, y string) bool {
		x, y = plainCode(x), plainCode(y)
		return strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
	})
}

func share(a, b []string, same func(x, y string) bool) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return same(x, y) })
	})
}
