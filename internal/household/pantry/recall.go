package pantry

import (
	"cmp"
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
	// ByName is set where the item has no brand or barcode to compare, and only its food is the same.
	ByName bool `json:"byName,omitzero"`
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
	// Reported is the day of openFDA's report or, if it gives none, of the import.
	Reported Date `json:"reported,omitzero" format:"date"`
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
// brand and name. With no brand it takes the name and a telling lot, or else
// the name alone among the recalls that have been reported since a day.
func (x *recallIndex) matches(item Item, since Date) (found []Match) {
	add := func(r *recall, verdict lotVerdict, byName bool) {
		// "All lots" of a recall long closed were those made before it.
		match := Match{r.Notice, !byName && (verdict == lotListed || verdict == lotAny && !r.Closed), byName}
		if verdict == lotOther || verdict == lotUnsure && r.Closed || !match.Certain && slices.Contains(item.Cleared, r.ID) {
			return
		}
		match.Codes = document.Clip(match.Codes, 600)
		found = append(found, match)
	}
	var byCode []int32
	if item.GTIN != "" {
		for _, code := range spellings(item.GTIN) {
			byCode = append(byCode, x.byBarcode[code]...)
		}
	}
	slices.Sort(byCode)
	byCode = slices.Compact(byCode)
	for _, n := range byCode {
		add(&x.all[n], x.all[n].judge(item.Lot, item.Expires), false)
	}
	lot, names := plainLot(lotPrefix.ReplaceAllString(item.Lot, "")), item.namesInNotices()
	var alike []*recall
	for _, n := range x.naming(item.Brand, names) {
		switch r := &x.all[n]; {
		case slices.Contains(byCode, n):
		case item.GTIN != "" && len(r.Barcodes) > 0:
			// A notice may give the barcode of the case, or those of only some sizes.
			if item.Brand != "" && r.judge(item.Lot, "") == lotListed {
				add(r, lotUnsure, false)
			}
		case item.Brand != "":
			add(r, r.judge(item.Lot, item.Expires), false)
		// Another maker's range of lots may well take in this one: with no brand, the lot has to be spelt out.
		case len(lot) >= tellingLot && strings.Contains(plainLot(r.Codes), lot) && r.judge(item.Lot, "") == lotListed:
			add(r, lotListed, false)
		case !r.Closed && r.Reported >= since:
			alike = append(alike, r)
		}
	}
	// Reading a notice is slow, and a feed without dates has thousands that count as new.
	const mostRead = 100
	slices.SortStableFunc(alike, func(a, b *recall) int { return cmp.Compare(b.Reported, a.Reported) })
	for _, r := range alike[:min(len(alike), mostRead)] {
		if isAbout(r.Product, names) {
			add(r, r.judge(item.Lot, ""), true)
		}
	}
	// The maker and the lot are reason to look, whatever the notice calls the food.
	if brand := spelling.Stems(item.Brand); len(brand) > 0 && len(lot) >= tellingLot {
		for _, n := range x.withWords(brand) {
			r := &x.all[n]
			if !slices.ContainsFunc(found, func(m Match) bool { return m.ID == r.ID }) && strings.Contains(plainLot(r.Codes), lot) && r.judge(item.Lot, "") == lotListed {
				add(r, lotUnsure, false)
			}
		}
	}
	return found
}

// namesInNotices has the stems of each name that a notice may call an item by.
func (i Item) namesInNotices() (stems [][]string) {
	names := []string{i.Label}
	if i.IngredientID != unlisted {
		names = append(ingredient.Synonyms(i.asIngredient()), i.Label, i.Food().Names["en"])
	}
	// With a brand to narrow it down, the basil of "fresh basil" is enough.
	for word := range strings.FieldsSeq(i.Label) {
		if _, isFood := ingredient.English(word); isFood && i.Brand != "" {
			names = append(names, word)
		}
	}
	for _, name := range names {
		if words := spelling.Stems(name); len(words) > 0 {
			stems = append(stems, words)
		}
	}
	return stems
}

// apostrophes are left out, as people do when they type a brand.
var apostrophes = strings.NewReplacer("'", "", "’", "")

// naming returns the recalls that have a brand, and any of some names.
func (x *recallIndex) naming(brand string, names [][]string) (found []int32) {
	for _, name := range names {
		found = append(found, x.withWords(slices.Concat(spelling.Stems(brand), name))...)
		if plain := apostrophes.Replace(brand); plain != brand {
			found = append(found, x.withWords(slices.Concat(spelling.Stems(plain), name))...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

var (
	// madeOf starts what a product has in it, and phraseEnd ends a name.
	madeOf    = regexp.MustCompile(`(?i)\b(?:with|contains?|containing|ingredients?)\b[^;]*`)
	phraseEnd = regexp.MustCompile(`(?i)[\d,;:.()]|\s-\s|\b(?:in|and|net|upc|packed|packaged|sold)\b`)
)

// isAbout reports whether a description is of a food, and does not just mention it. English
// puts the thing itself last: "milk chocolate" is no milk, and "peanut butter" no butter.
func isAbout(product string, names [][]string) bool {
	for _, phrase := range phraseEnd.Split(madeOf.ReplaceAllString(product, ""), -1) {
		words := spelling.Stems(phrase)
		for _, name := range names {
			at := len(words) - len(name)
			if at < 0 || !slices.Equal(words[at:], name) {
				continue
			}
			if at == 0 {
				return true
			}
			if _, ofAnother := ingredient.English(words[at-1]); !ofAnother {
				return true
			}
		}
	}
	return false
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
