package wording

import "github.com/cookwala/cookwala/recipe"

// A measure is so much of one of the standard's units.
type measure struct {
	unit   recipe.Unit
	factor float64
}

const (
	ounce      = 28.349523125
	fluidOunce = 29.5735295625
)

// units has the US pint, quart and gallon, unless the text says otherwise.
var units = glossaryOf(map[string]measure{
	"mg|milligram|milligrams|ملغ|ملغم|مجم": {recipe.Milligram, 1},
	"g|gr|gm|gms|grs|gram|grams|gramme|grammes|gramm|gramos|غ|غم|جم|غرام|جرام|غراما|جراما|غرامات|جرامات":                    {recipe.Gram, 1},
	"kg|kgs|kilo|kilos|kilogram|kilograms|kilogramme|kilogrammes|كغ|كغم|كجم|كلغ|كيلو|كيلوغرام|كيلوجرام|كيلو غرام|كيلو جرام": {recipe.Kilogram, 1},
	"ml|mls|cc|millilitre|millilitres|milliliter|milliliters|مل|ملل|ملي|مليلتر|ملليلتر|ملليتر":                              {recipe.Millilitre, 1},
	"cl|centilitre|centilitres|centiliter|centiliters":               {recipe.Millilitre, 10},
	"dl|decilitre|decilitres|deciliter|deciliters":                   {recipe.Millilitre, 100},
	"l|lt|ltr|litre|litres|liter|liters|litro|litros|لتر|لترات|ليتر": {recipe.Litre, 1},
	"tsp|tsps|teaspoon|teaspoons|teaspoonful|teaspoonfuls|tea spoon|tea spoons|tl|teelöffel|cucharadita|cucharaditas|" +
		"cuillère à café|cuillères à café|c. à café|colher de chá|colheres de chá|colher (chá)|colheres (chá)|çay kaşığı|" +
		"ملعقة صغيرة|ملاعق صغيرة|معلقة صغيرة|معالق صغيرة|ملعقة شاي|ملاعق شاي|م ص|م.ص": {recipe.Teaspoon, 1},
	"tbsp|tbsps|tbs|tbl|tbls|tblsp|tb|tablespoon|tablespoons|tablespoonful|tablespoonfuls|table spoon|table spoons|el|esslöffel|cucharada|cucharadas|" +
		"cuillère à soupe|cuillères à soupe|c. à soupe|colher de sopa|colheres de sopa|colher (sopa)|colheres (sopa)|yemek kaşığı|" +
		"ملعقة كبيرة|ملاعق كبيرة|معلقة كبيرة|معالق كبيرة|ملعقة طعام|ملاعق طعام|ملعقة أكل|م ك|م.ك": {recipe.Tablespoon, 1},
	"dessertspoon|dessertspoons|dessert spoon|dessert spoons|dsp": {recipe.Millilitre, 10},
	"c|cup|cups|cupful|cupfuls|كوب|كوبا|أكواب":                    {recipe.Cup, 1},
	"pinch|pinches|prise|prisen|pincée|pincées|pizca|رشة|رشات":    {recipe.Pinch, 1},
	"dash|dashes|دفقة|دفقات":                                      {recipe.Dash, 1},
	"pcs|pc|piece|pieces|item|items|stück|adet|حبة|حبات|個":        {recipe.Pieces, 1},
	"oz|ozs|ounce|ounces|أونصة|أونصات":                            {recipe.Gram, ounce},
	"lb|lbs|pound|pounds|رطل|أرطال|باوند":                         {recipe.Gram, 16 * ounce},
	"floz|fl oz|fl. oz|fluid ounce|fluid ounces|fluid oz":         {recipe.Millilitre, fluidOunce},
	"pt|pint|pints": {recipe.Millilitre, 16 * fluidOunce},
	"imperial pint|imperial pints|uk pint|uk pints": {recipe.Millilitre, 568.26125},
	"qt|qts|quart|quarts":                           {recipe.Millilitre, 32 * fluidOunce},
	"gal|gallon|gallons":                            {recipe.Millilitre, 128 * fluidOunce},
	"mm|مم":                                         {recipe.Millimetre, 1},
	"cm|centimetre|centimetres|centimeter|centimeters|سم": {recipe.Centimetre, 1},
	`inch|inches|in.|in piece|"`:                          {recipe.Centimetre, 2.54},
})

// duals are Arabic's forms for two of a unit.
var duals = glossaryOf(map[string]recipe.Unit{
	"كوبان|كوبين|كوبي": recipe.Cup, "لتران|لترين": recipe.Litre, "رشتان|رشتين|رشتا": recipe.Pinch, "دفقتان": recipe.Dash,
	"حبتان|حبتين|حبتا|حبتي": recipe.Pieces, "كيلوان|كيلوين|كيلوغرامان": recipe.Kilogram,
	"ملعقتان صغيرتان|ملعقتين صغيرتين|معلقتين صغيرتين|ملعقتين صغار|ملعقتا شاي":              recipe.Teaspoon,
	"ملعقتان كبيرتان|ملعقتين كبيرتين|معلقتين كبيرتين|ملعقتين كبار|ملعقتا طعام|ملعقتي طعام": recipe.Tablespoon,
})

var (
	// impliesOne has the units that mean one of themselves with no number before them.
	impliesOne = phrases("pinch|dash|cup|teaspoon|tablespoon|كوب|ملعقة|معلقة|رشة|دفقة|لتر|كيلو|كيلوغرام|كيلوجرام|حبة|رطل")
	// A size beside a container is the size of each.
	containers = phrases("can|cans|tin|tins|jar|jars|package|packages|pkg|pkg.|packet|packets|pack|packs|bag|bags|box|boxes|" +
		"bottle|bottles|carton|cartons|container|containers|tub|tubs|pot|pots|block|blocks|sachet|sachets|envelope|envelopes|" +
		"علبة|علب|كيس|أكياس|عبوة|عبوات")
	counters = phrases("clove|cloves|sprig|sprigs|bunch|bunches|slice|slices|stick|sticks|stalk|stalks|head|heads|handful|handfuls|" +
		"knob|knobs|rasher|rashers|sheet|sheets|drop|drops|punnet|punnets|rib|ribs|ear|ears|scoop|scoops|glass|glasses|" +
		"فص|فصوص|حزمة|حزم|ربطة|عود|أعواد|شريحة|شرائح|رأس|رؤوس|قطعة|قطع|مكعب|مكعبات|ملعقة|ملاعق|فنجان|كأس|حفنة")
	// Arabic says one and two by the noun's ending. These are counters, then foods.
	singleCounters = phrases("فص|حزمة|ربطة|عود|رأس|مكعب|علبة|كيس|ملعقة|فنجان|كأس")
	dualCounters   = glossaryOf(map[string]string{
		"فصان|فصين|فصا|فصي": "فص", "حزمتان|حزمتين": "حزمة", "عودان|عودين": "عود", "مكعبان|مكعبين": "مكعب", "علبتان|علبتين": "علبة",
		"ملعقتان|ملعقتين": "ملعقة", "شريحتان|شريحتين": "شريحة", "قطعتان|قطعتين": "قطعة",
	})
	countedFoods = glossaryOf(map[string]float64{
		"بيضة|بصلة|ليمونة|جزرة|دجاجة|برتقالة|تفاحة|موزة|خيارة|باذنجانة|سمكة": 1,
		"بيضتان|بيضتين|بصلتان|بصلتين|ليمونتان|ليمونتين|جزرتان|جزرتين|دجاجتان|دجاجتين|برتقالتان|برتقالتين|" +
			"تفاحتان|تفاحتين|موزتان|موزتين|خيارتان|خيارتين|باذنجانتان|باذنجانتين|سمكتان|سمكتين": 2,
	})
	// cakes only begin with a unit, except in "1 cup cake flour".
	cakes  = phrases("pound cake|pound cakes|cup cake|cup cakes")
	ofCake = phrases("flour|meal|mix|crumbs|batter")
	// fullness comes between a number and its unit.
	fullness = phrases("heaped|heaping|level|rounded|scant|generous|good|packed|lightly packed|firmly packed|full|big|large|small|medium|us|metric")
)

// unit also takes the full stop of an abbreviation and the plural of "cup(s)".
func (s *sentence) unit(i int) (measure, int) {
	m, next := units.read(s, i)
	switch s.written(i, i+1) {
	case "T":
		m, next = measure{recipe.Tablespoon, 1}, i+1
	case "t":
		m, next = measure{recipe.Teaspoon, 1}, i+1
	}
	if cakes.has(s, i) && !ofCake.has(s, i+2) && (i == 0 || s.at(i-1).text != "-") {
		return measure{}, i
	}
	after := s.at(next).text
	// "T-bone" and "l'ail" only begin like units.
	if next == i || s.joined(next) && (after == "'" || after == "-" && len(s.at(i).text) == 1 && s.at(next+1).kind == word) {
		return measure{}, i
	}
	if after == "(" && s.joined(next) && len(s.at(next+1).text) <= 2 && s.at(next+2).text == ")" {
		return m, next + 3
	}
	if after == "." && s.joined(next) {
		next++
	}
	return m, next
}

func (m measure) isLength() bool { return m.unit == recipe.Centimetre || m.unit == recipe.Millimetre }

// isBulk is true of masses and volumes.
func (m measure) isBulk() bool { return m.unit != "" && m.unit != recipe.Pieces && !m.isLength() }

// of settles what "1.500" means: nobody weighs a gram to three places.
func (m measure) of(n number) float64 {
	if m.factor == 1 && (m.unit == recipe.Gram || m.unit == recipe.Millilitre || m.unit == recipe.Milligram) {
		return n.grouped
	}
	return n.value * m.factor
}
