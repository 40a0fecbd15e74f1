package shop

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
	"github.com/cookwala/cookwala/recipe"
)

// A Product is a row of the price sheet.
type Product struct {
	Offer market.Offer `json:"offer"`
	// Stock is in packs, and nil if they are not counted.
	Stock *int `json:"stock,omitzero"`
	// Count tells one count of the stock from the next. Orders are taken off a count until it changes.
	Count string `json:"count,omitzero"`
}

// A Sheet is a price list that has no bad row.
type Sheet struct {
	Products []Product `json:"products"`
	// Notes are what the grocer should know, and need not mend.
	Notes []string `json:"notes,omitzero"`
}

var currencySigns = map[string][]string{
	"USD": {"$"}, "CAD": {"$"}, "AUD": {"$"}, "EUR": {"€"}, "GBP": {"£"}, "INR": {"₹", "Rs"},
	"EGP": {"E£", "LE", "L.E.", "ج.م.", "ج.م", "جنيه"}, "SAR": {"ر.س", "ريال"}, "AED": {"د.إ", "درهم"},
}

func layout(currency string) *table.Layout {
	return &table.Layout{Name: "prices", Columns: []table.Column{
		{Name: "code", Aliases: []string{"id", "sku", "plu", "item code", "الكود"}},
		{Name: "name", Required: true, Aliases: []string{"product", "item", "title", "product name", "item name", "الصنف", "المنتج", "الاسم"}},
		{Name: "food", Aliases: []string{"ingredient", "ingredient id", "الطعام"}},
		{Name: "size", Aliases: []string{"pack", "pack size", "weight", "الحجم", "العبوة", "الوزن"}},
		{Name: "unit", Aliases: []string{"الوحدة"}},
		{Name: "pieces", Type: table.Number, Aliases: []string{"القطع"}},
		{Name: "price", Type: table.Number, Units: append([]string{currency}, currencySigns[currency]...), Aliases: []string{"unit price", "السعر"}},
		{Name: "stock", Type: table.Number, Aliases: []string{"in stock", "on hand", "المخزون"}},
		{Name: "counted", Aliases: []string{"counted on", "تاريخ الجرد"}},
		{Name: "allergens", Aliases: []string{"allergen", "مسببات الحساسية"}},
		{Name: "dietary", Aliases: []string{"diet", "claims"}},
		{Name: "barcode", Aliases: []string{"gtin", "ean", "upc", "الباركود"}},
		{Name: "sponsored", Aliases: []string{"paid placement", "إعلان"}},
	}}
}

// WriteTemplate writes a sheet to start from.
func WriteTemplate(w io.Writer, format table.Format) error {
	return table.Write(w, format, layout(""), slices.Values([][]string{
		{"on1", "Yellow onions", "onions", "1", "kg", "6", "1.20", "40", "", "none", "", "", ""},
		{"mk1", "Whole milk", "milk", "1", "l", "", "1.05", "24", "", "milk", "", "", ""},
		{"eg12", "Eggs, a dozen", "eggs", "12", "pcs", "", "3.40", "10", "", "eggs", "", "", ""},
		{"bf5", "Minced beef", "ground beef", "500", "g", "", "5.90", "", "", "none", "halal", "", ""},
	}))
}

// ReadSheet reads CSV or xlsx. An error names every bad row.
func ReadSheet(name string, file io.Reader, options table.Options, currency string) (*Sheet, error) {
	t, err := table.Open(name, file, options, layout(currency))
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if !t.Has("price") || !t.Has("size") && !t.Has("unit") {
		t.Fail(0, "", "the header needs the columns name, size and price, with prices in "+currency, "cookwala market template writes one to start from")
		return nil, t.Err()
	}
	sheet, rows := new(Sheet), map[string]int{}
	var headings, unknownFoods, unknownAllergens []int
	for row := range t.Rows() {
		if row.Text("price")+row.Text("size")+row.Text("unit")+row.Text("stock")+row.Text("code") == "" {
			headings = append(headings, row.Line)
			continue
		}
		p := readProduct(row, currency)
		if first := rows[p.Offer.ID]; first != 0 && !row.Failed() {
			row.Fail("name", fmt.Sprintf("row %d has the same code, or the same name and size", first), "give each its own code")
		}
		if rows[p.Offer.ID] = row.Line; len(sheet.Products) == market.MostOffers {
			t.Fail(row.Line, "", fmt.Sprintf("a sheet may have %d products", market.MostOffers), "")
			break
		}
		if p.Offer.IngredientID == "" {
			unknownFoods = append(unknownFoods, row.Line)
		} else if p.Offer.Allergens == nil {
			unknownAllergens = append(unknownAllergens, row.Line)
		}
		sheet.Products = append(sheet.Products, p)
	}
	if len(sheet.Products) == 0 && t.Err() == nil {
		t.Fail(0, "", "the sheet has no products", "add a row for each")
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	sheet.Notes = t.Notes
	sheet.note(headings, "only a name, so taken for a heading")
	sheet.note(unknownFoods, "not a food that kitchens ask for, so listed and never quoted; if it is one, give its plain name in the column food")
	sheet.note(unknownAllergens, "allergens unknown, so not quoted to a kitchen with an allergy; list them, or write none")
	slices.SortFunc(sheet.Products, func(a, b Product) int { return strings.Compare(a.Offer.ID, b.Offer.ID) })
	return sheet, nil
}

func (s *Sheet) note(rows []int, what string) {
	if len(rows) == 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("row %d: %s", rows[0], what))
	} else if rows != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("rows %s: %s", document.Clip(strings.Join(strings.Fields(strings.Trim(fmt.Sprint(rows), "[]")), ", "), 200), what))
	}
}

var (
	barcode = regexp.MustCompile(`^[0-9]{8,14}$`)
	// aside is what a name has beside its food: a size, in brackets or not. Any
	// other words in brackets may make it another food, as in "Butter (almond)".
	aside = regexp.MustCompile(`\(\s*\d[\d\s.,x×]*\pL{0,5}%?\s*\)|\d[\d.,]*\s*(?:(?:kg|g|ml|l|lb|oz|pcs)\b|%)?`)
)

func readProduct(row *table.Row, currency string) (p Product) {
	name := row.Text("name")
	o := market.Offer{
		ID: table.Plain(row.Text("code")), Type: "ingredient", Title: document.LangMap{"und": name}, IngredientID: readFood(row),
		GTIN: table.Plain(row.Text("barcode")), Pack: readPack(row), Allergens: readAllergens(row), Dietary: readClaims(row),
		Pricing: &market.Pricing{Model: "per_unit", Price: readPrice(row, currency), TaxIncluded: new(true)}, Fulfillment: []string{"delivery"},
	}
	for column, most := range map[string]int{"code": 60, "name": 200, "counted": 60} {
		if text := row.Text(column); utf8.RuneCountInString(text) > most || strings.ContainsRune(text, 0) {
			row.Fail(column, fmt.Sprintf("this may have %d characters of text", most), "")
		}
	}
	if o.ID == "" { // the same when rows are moved or prices change
		o.ID = fmt.Sprintf("p-%.5x", sha256.Sum256(fmt.Append(nil, strings.ToLower(name), o.Pack.Value, o.Pack.Unit)))
	}
	if o.IngredientID == "" {
		o.Type = "other"
	}
	if o.GTIN != "" && !barcode.MatchString(o.GTIN) {
		row.Fail("barcode", fmt.Sprintf("%.40q is not a barcode", o.GTIN), "write its 8 to 14 digits, in a column formatted as text")
	}
	switch strings.ToLower(row.Text("sponsored")) {
	case "", "no", "n", "false", "0", "لا":
	case "yes", "y", "true", "1", "x", "نعم":
		o.Sponsored = true
	default:
		row.Fail("sponsored", fmt.Sprintf("%.40q is neither yes nor no", row.Text("sponsored")), "")
	}
	if stock, counted := row.Count("stock"); counted {
		p.Stock, p.Count = &stock, fmt.Sprintf("%d %s", stock, row.Text("counted"))
	}
	p.Offer = o
	return p
}

// readFood gives "" for a product that is no food that we know.
func readFood(row *table.Row) string {
	given := row.Text("food")
	if strings.HasPrefix(given, "cw.ing.") {
		return given
	}
	id := pantry.NewItem(cmp.Or(given, aside.ReplaceAllString(row.Text("name"), " ")), recipe.Quantity{}).IngredientID
	if _, known := ingredient.English(market.FoodWords(id)); !known {
		return ""
	}
	return id
}

func readPack(row *table.Row) *recipe.Quantity {
	size, unit := table.Plain(row.Text("size")), table.Plain(row.Text("unit"))
	if unit != "" && size != "" && !strings.ContainsFunc(size, unicode.IsLetter) {
		size = row.Decimal("size")
	}
	text := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(size+" "+unit)), "per ")
	if text == "each" {
		text = "1"
	} else if text != "" && !strings.ContainsFunc(text, unicode.IsNumber) {
		text = "1 " + text
	}
	pack, err := pantry.ParseAmount(text)
	if err != nil {
		row.Fail("size", err.Error(), "")
	} else if pack.Unit == recipe.Pieces && pack.Value >= 100 && !strings.ContainsFunc(text, unicode.IsLetter) {
		row.Fail("size", fmt.Sprintf("%.40q has no unit", text), "add g, ml or pcs")
	}
	if pieces, given := row.Number("pieces"); given && pieces <= 0 {
		row.Fail("pieces", "a pack has more than 0 pieces", "leave it empty if they are not counted")
	} else if given && pack.Unit != recipe.Pieces {
		pack.Pieces = &pieces
	}
	return &pack
}

func readPrice(row *table.Row, currency string) *document.Money {
	price, err := decimal.NewFromString(row.Decimal("price"))
	// A formula's result is a binary fraction, a hair off what the cell shows.
	rounded := decimal.RequireFromString(price.Round(market.Decimals(currency)).String())
	switch {
	case err != nil:
		row.Fail("price", "there is no price", "give that of one pack, with tax")
	case price.IsPositive() && price.Sub(rounded).Abs().GreaterThan(decimal.New(1, -8)):
		row.Fail("price", fmt.Sprintf("%.40q cannot be paid in %s, whose smallest unit is %s", row.Text("price"), currency, decimal.New(1, -market.Decimals(currency))), "round it")
	case !rounded.IsPositive() || price.GreaterThan(decimal.New(1, 9)):
		row.Fail("price", fmt.Sprintf("%.40q is not a price", row.Text("price")), "give that of one pack; to stop selling it, set its stock to 0")
	}
	return new(market.Money(rounded, currency))
}

func listIn(cell string) (names []string) {
	for name := range strings.FieldsFuncSeq(strings.ToLower(cell), func(r rune) bool { return strings.ContainsRune(",;/|+&\n،؛", r) }) {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

var hedge = regexp.MustCompile(`(?i)\b(?:may contain|contains|traces of|and)\b:?|\.`)

var saysNone = []string{"none", "no", "nil", "لا يوجد", "بدون"}

// readAllergens takes an empty cell or a dash for unknown, and only a word for none.
func readAllergens(row *table.Row) []string {
	cell := strings.ToLower(row.Text("allergens"))
	if slices.Contains(saysNone, strings.TrimSuffix(cell, ".")) {
		return []string{}
	} else if slices.Contains([]string{"", "-", "–", "—", "?", "n/a", "unknown"}, cell) {
		return nil
	}
	var groups recipe.AllergenSet
	none := false
	for _, name := range listIn(hedge.ReplaceAllString(cell, ",")) {
		group := facet.AllergenNamed(name)
		if groups |= group; slices.Contains(saysNone, name) {
			none = true
		} else if group == 0 {
			row.Fail("allergens", fmt.Sprintf("%.40q is not an allergen", name), "write none, or some of "+(^recipe.AllergenSet(0)).String())
			return nil
		}
	}
	if none && groups != 0 {
		row.Fail("allergens", fmt.Sprintf("%.60q says none, and also names an allergen", row.Text("allergens")), fmt.Sprintf("what it may contain counts too, so write only %q", groups.String()))
	} else if none {
		row.Fail("allergens", fmt.Sprintf("%.60q says more than none", row.Text("allergens")), "write none alone, or name all that it may contain")
	}
	return listIn(groups.String())
}

var schemes = []string{"halal", "kosher", "vegetarian", "vegan", "organic", "gluten_free", "dairy_free", "nut_free", "fair_trade", "non_gmo"}

func readClaims(row *table.Row) (claims []string) {
	for _, name := range listIn(row.Text("dietary")) {
		scheme := market.Scheme(strings.NewReplacer(" ", "_", "-", "_", "حلال", "halal", "عضوي", "organic").Replace(name))
		if slices.Contains(schemes, scheme) {
			claims = append(claims, scheme+"_certified")
		} else if scheme != "_" && scheme != "none" {
			row.Fail("dietary", fmt.Sprintf("%.40q is not a claim that can be certified", name), "write some of "+strings.Join(schemes, ", "))
		}
	}
	slices.Sort(claims)
	return slices.Compact(claims)
}
