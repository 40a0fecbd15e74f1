package schema

// A form is a kind of string that several members share.
type form struct{ description, pattern string }

// clock is the part of a duration from the T on. Spelling out which unit comes
// first keeps a bare T out without a lookahead, which Go's regexp lacks.
const clock = `T(\d+H(\d+M)?(\d+(\.\d+)?S)?|\d+M(\d+(\.\d+)?S)?|\d+(\.\d+)?S)`

// forms are what the tags is and keys can name.
var forms = map[string]form{
	"aidProfile":     {"a version of the Humanitarian Profile, such as 0.2.0", `^0\.(1|2)\.[0-9]+$`},
	"anything":       {"any name", `^`},
	"base64url":      {"base64url text without padding", `^[A-Za-z0-9_-]+$`},
	"clock":          {"a time of day from 00:00 to 24:00", `^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$`},
	"commit":         {"a commit id of 7 to 40 hexadecimal digits in lower case", `^[0-9a-f]{7,40}$`},
	"coreVersion":    {"a version of Core 0.2, such as 0.2.0", `^0\.2\.[0-9]+$`},
	"country":        {"a country code of two capitals, such as EG", `^[A-Z]{2}$`},
	"currency":       {"a currency code of three capitals, such as EUR", `^[A-Z]{3}$`},
	"decimal":        {`an amount in quotes with up to six decimals, such as "12.50"`, `^-?[0-9]{1,15}(\.[0-9]{1,6})?$`},
	"digest":         {"64 hexadecimal digits in lower case, with no prefix", `^[a-f0-9]{64}$`},
	"duration":       {"a duration such as PT90S, PT1H30M or P2D", `^P(\d+D(` + clock + `)?|` + clock + `)$`},
	"entryName":      {"a name such as example.kitchen/soups", `^[a-z0-9.-]+/[a-z0-9._-]+$`},
	"entryVersion":   {"an exact version such as 1.4.2", `^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$`},
	"facetId":        {"a type of facet such as cw.facet.space.layout", `^(cw|x-[a-z0-9-]+)\.facet\.[a-z0-9_.]+$`},
	"family":         {"a family of facets such as household.health", `^[a-z_.]+$`},
	"foodClass":      {"a class of ingredient such as cw.ing.class.legume", `^(cw\.ing\.class\.[a-z0-9_]+|x-[a-z0-9-]+\.[a-z0-9_.]+)$`},
	"gln":            {"a location number of 13 digits, in quotes", `^[0-9]{13}$`},
	"globalRef":      {"an id, cw:CATALOG:ID or URL#ID", `^(https?://[^#\s]+#[A-Za-z0-9._:-]+|cw:[a-z0-9.-]+:[A-Za-z0-9._:-]+|[A-Za-z0-9._-]+)$`},
	"gtin":           {"a barcode number of 8 to 14 digits, in quotes", `^[0-9]{8,14}$`},
	"hash":           {"sha256: and 64 hexadecimal digits in lower case", `^sha256:[0-9a-f]{64}$`},
	"https":          {"an address that starts with https://", `^https://`},
	"iconSize":       {"a size such as 48x48, or any", `^([0-9]+x[0-9]+|any)$`},
	"id":             {"an id of 3 to 128 letters, digits and . _ : - that starts with a letter or digit", `^[A-Za-z0-9][A-Za-z0-9._:-]{2,127}$`},
	"language":       {"a language tag such as en or ar-EG", `^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$`},
	"limitId":        {"an id of lower-case letters, digits and . _ -", `^[a-z0-9._-]+$`},
	"lineId":         {"up to 32 lower-case letters, digits and hyphens, in quotes", `^[a-z0-9-]{1,32}$`},
	"link":           {"genesis, or the hash of the event before", `^(genesis|sha256:[0-9a-f]{64})$`},
	"namespace":      {"a vendor's name such as x-acme", `^x-[a-z0-9.-]+$`},
	"offset":         {"a date and time that ends in Z or an offset such as +02:00", `(Z|[+-][0-9]{2}:[0-9]{2})$`},
	"organization":   {"an organization such as did:web:bank.example, org:cairo.north-bank or gln: and 13 digits", `^(did:web:[a-z0-9.-]+|gln:[0-9]{13}|org:[a-z0-9-]+\.[a-z0-9.-]+)$`},
	"packRef":        {"a rule pack as ID@VERSION, such as our-rules@0.1.0", `^[a-z0-9._-]+@[0-9]+\.[0-9]+\.[0-9]+$`},
	"plainExtension": {"x- and lower-case letters, digits and hyphens", `^x-[a-z0-9-]+$`},
	"profile":        {"a profile's version such as 0.1.0", `^0\.1\.[0-9]+$`},
	"recipeId":       {"an id of 2 to 64 lower-case letters, digits and hyphens, such as lentil-stew", `^[a-z0-9][a-z0-9-]{1,63}$`},
	"ref":            {"a name of up to 64 letters, digits, _ and - that starts with a letter", `^[A-Za-z][A-Za-z0-9_-]{0,63}$`},
	"reportId":       {"an id of 3 to 96 lower-case letters, digits and . _ : -", `^[a-z0-9][a-z0-9._:-]{2,95}$`},
	"scheme":         {"a certification scheme such as halal, vegan or x-acme", `^(halal|kosher|vegetarian|vegan|organic|gluten_free|dairy_free|nut_free|fair_trade|non_gmo|food_safety|x-[a-z0-9][a-z0-9.-]*)$`},
	"suite":          {"a suite's name such as hash or profiles/sms", `^[a-z0-9_/-]+$`},
	"threshold":      {"a number", `^\{[a-z_]+\}$`}, // or, in a template, this placeholder for one
	"timeOfDay":      {"a time of day such as 06:30", `^[0-2][0-9]:[0-5][0-9]$`},
	"version":        {"a version such as 0.2.0", `^[0-9]+\.[0-9]+\.[0-9]+$`},
	"vocabId":        {"a lower-case id that starts with cw. or x-VENDOR.", `^(cw|x-[a-z0-9-]+)\.[a-z0-9_.-]+$`},
	"wikidata":       {"a Wikidata item such as Q42", `^Q[0-9]+$`},
}

// formats describes the values that the tag format can take.
var formats = map[string]string{
	"date":      "a date such as 2026-10-04",
	"date-time": "a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z",
	"email":     "an address such as office@bank.example",
	"uri":       "a full address such as https://example.org/page",
}
