package pantry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

// A Match is a recall that is, or may be, about an item.
type Match struct {
	Notice
	// Certain is false where the product fits and the lot cannot be compared.
	Certain bool `json:"certain"`
}

// A Notice is what a recall says to people, in its issuer's words.
type Notice struct {
	ID      string `json:"id"`
	Source  string `json:"source" enum:"openfda,signed"`
	Issuer  string `json:"issuer,omitzero"`
	Product string `json:"product,omitzero"`
	Reason  string `json:"reason,omitzero"`
	Grade   string `json:"grade,omitzero"`
	// Codes says which lots.
	Codes string `json:"codes,omitzero"`
}

// The sources of recalls.
const (
	fromFDA    = "openfda"
	fromSigned = "signed"
)

// A recall is one withdrawn product.
type recall struct {
	Notice
	// Barcodes are without leading zeros, and Words are stems of its firm and description.
	Barcodes []string `json:"barcodes,omitzero"`
	Words    string   `json:"words,omitzero"`
	// Closed is set once the authority has stopped following the recall.
	Closed bool `json:"closed,omitzero"`
	// lots are those of a signed recall, which needs no reading. None is all.
	lots []string
}

// gtinRef starts the ref of a signed recall's target that is a product.
const gtinRef = "cw:gtin:"

// signedRecalls returns the products among a verified Core Recall's targets. A
// target may have no x- member, so the lots are in the document's x-hub-lots, by ref.
func signedRecalls(raw document.Raw) (found []recall) {
	var signed execution.Recall
	doc, err := document.Parse("recall", raw)
	if err != nil || doc.Decode(&signed) != nil {
		return nil
	}
	for _, target := range signed.Targets {
		gtin, isProduct := strings.CutPrefix(target.Ref, gtinRef)
		if !isProduct {
			continue
		}
		r := recall{Barcodes: []string{strings.TrimLeft(gtin, "0")}, Notice: Notice{
			ID: signed.ID, Source: fromSigned, Issuer: signed.Issuer, Product: "GTIN " + gtin,
			Reason: strings.TrimSpace(signed.Reason + ". " + signed.Detail), Grade: string(signed.Severity),
		}}
		// A list that cannot be read leaves every lot recalled.
		if list, err := document.Parse("lots", doc.At(document.Pointer("x-hub-lots", target.Ref))); err != nil || target.AllRevisions || list.Decode(&r.lots) != nil {
			r.lots = nil
		}
		r.Codes = strings.Join(r.lots, ", ")
		found = append(found, r)
	}
	return found
}

// A recallIndex finds recalls by a barcode or a word.
type recallIndex struct {
	all               []recall
	byBarcode, byWord map[string][]int32
}

func indexRecalls(all []recall) *recallIndex {
	x := &recallIndex{all, map[string][]int32{}, map[string][]int32{}}
	for n, r := range all {
		for _, code := range r.Barcodes {
			x.byBarcode[code] = append(x.byBarcode[code], int32(n))
		}
		for word := range strings.FieldsSeq(r.Words) {
			x.byWord[word] = append(x.byWord[word], int32(n))
		}
	}
	return x
}

// spellings are the ways in which a notice may print a barcode: whole, without
// its check digit, or as the ten digits in the middle of a UPC.
func spellings(gtin string) []string {
	whole := strings.TrimLeft(gtin, "0")
	if len(gtin) < 12 || len(whole) < 2 {
		return []string{whole}
	}
	all := []string{whole, whole[:len(whole)-1]}
	if len(whole) == 12 {
		all = append(all, strings.TrimLeft(whole[1:11], "0"))
	}
	return all
}

// withWords returns the recalls that have all of some words.
func (x *recallIndex) withWords(words []string) []int32 {
	return slices.DeleteFunc(slices.Clone(x.byWord[words[0]]), func(n int32) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			_, has := slices.BinarySearch(x.byWord[word], n)
			return !has
		})
	})
}

// tellingLot is the length from which a lot is unlikely to be another maker's too.
const tellingLot = 5

// matches knows a product by its barcode or, where either side has none, by its
// brand and name. With no brand it takes the name and a telling lot.
func (x *recallIndex) matches(item Item) (found []Match) {
	consider := func(n int32, named bool) {
		r := &x.all[n]
		verdict := r.judge(item.Lot)
		if verdict == lotOther || !named && verdict != lotListed || verdict == lotUnsure && (r.Closed || slices.Contains(item.Cleared, r.ID)) {
			return
		}
		// "All lots" of a recall long closed were those made before it.
		match := Match{r.Notice, verdict == lotListed || verdict == lotAny && !r.Closed}
		if match.Codes = document.Clip(match.Codes, 600); match.Certain || !slices.Contains(item.Cleared, r.ID) {
			found = append(found, match)
		}
	}
	var byCode []int32
	if item.GTIN != "" {
		for _, code := range spellings(item.GTIN) {
			byCode = append(byCode, x.byBarcode[code]...)
		}
	}
	slices.Sort(byCode)
	for _, n := range slices.Compact(byCode) {
		consider(n, true)
	}
	lot := plainLot(lotPrefix.ReplaceAllString(item.Lot, ""))
	if item.Brand == "" && len(lot) < tellingLot {
		return found
	}
	for _, n := range x.naming(item) {
		// Another maker's range of lots may well take in this one: with no brand, the lot has to be spelt out.
		if r := &x.all[n]; (item.GTIN == "" || len(r.Barcodes) == 0) && (item.Brand != "" || strings.Contains(plainLot(r.Codes), lot)) {
			consider(n, item.Brand != "")
		}
	}
	return found
}

// naming returns the recalls that have an item's brand, and any name of its food.
func (x *recallIndex) naming(item Item) (found []int32) {
	names := []string{item.Label}
	if item.IngredientID != unlisted {
		names = append(ingredient.Synonyms(item.asIngredient()), item.Label, item.Food().Names["en"])
	}
	for _, name := range names {
		if words := spelling.Stems(name); len(words) > 0 {
			found = append(found, x.withWords(append(spelling.Stems(item.Brand), words...))...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

var (
	// digitRun is groups of digits with single spaces or dashes between them.
	digitRun   = regexp.MustCompile(`\d+(?:(?: ?- ?| )\d+)*`)
	digitGroup = regexp.MustCompile(`\d+`)
	saysUPC    = regexp.MustCompile(`(?i)\b(?:upc|u\.p\.c|gtin|ean|bar ?code)`)
)

// barcodesIn finds barcodes in prose, and returns the prose without them. Where
// the text speaks of one, any 10 to 14 digits may be it; elsewhere the check
// digit has to fit.
func barcodesIn(text string) (codes []string, rest string) {
	blanked, labels := []byte(text), saysUPC.FindAllStringIndex(text, -1)
	for _, run := range digitRun.FindAllStringIndex(text, -1) {
		labelled := len(labels) > 0 && labels[0][0] < run[0]
		before := strings.ToLower(text[max(run[0]-12, 0):run[0]])
		if run[1]-run[0] < 8 || saysLot.MatchString(before) {
			continue
		}
		groups := digitGroup.FindAllStringIndex(text[run[0]:run[1]], -1)
		for first := 0; first < len(groups); first++ {
			digits, code, last := "", "", first
			for n := first; n < len(groups) && len(digits) < 14; n++ {
				digits += text[run[0]+groups[n][0] : run[0]+groups[n][1]]
				alone := labelled || n == first || first == 0 && n == len(groups)-1
				if checks(digits) && (len(digits) >= 12 && alone || saysUPC.MatchString(before) && n == len(groups)-1) {
					code, last = digits, n
					break
				}
				if labelled && first == 0 && 10 <= len(digits) && len(digits) <= 14 && len(code) < 12 {
					code, last = digits, n
				}
			}
			if code != "" {
				codes = append(codes, strings.TrimLeft(code, "0"))
				from, to := run[0]+groups[first][0], run[0]+groups[last][1]
				copy(blanked[from:to], blank+strings.Repeat(" ", to-from-len(blank)))
				first = last
			}
		}
	}
	return codes, string(blanked)
}

// checks reports whether digits are a GTIN whose check digit fits.
func checks(digits string) bool {
	if !slices.Contains([]int{8, 12, 13, 14}, len(digits)) {
		return false
	}
	sum := 0
	for n := range len(digits) {
		sum += int(digits[len(digits)-1-n]-'0') * (1 + 2*(n%2))
	}
	return sum%10 == 0
}
