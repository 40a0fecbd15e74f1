package pantry

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// The limits on what a pantry holds.
const (
	mostItems, mostStorages = 2000, 50
	// LongestText is that of an id, label, brand or lot, in characters.
	LongestText = 200
	largestItem = 8 << 10
	mostDays    = 3650
)

// Units lists those that food is counted in.
func Units() []recipe.Unit {
	return []recipe.Unit{
		recipe.Pieces, recipe.Gram, recipe.Kilogram, recipe.Millilitre, recipe.Litre,
		recipe.Cup, recipe.Tablespoon, recipe.Teaspoon, recipe.Milligram, recipe.Pinch, recipe.Dash,
	}
}

// Decode reads a document into an [Inventory] or any other body of the pantry's,
// and refuses what the type's schema does not allow, such as a misspelt member.
func Decode[T any](doc *document.Document) (v T, err error) {
	if wrong := violations[T](doc); len(wrong) > 0 {
		problem := doc.Problem(wrong[0].Pointer(), wrong[0].Message)
		if near, ok := document.Nearest(wrong[0].Name, wrong[0].Known); ok {
			problem.Suggestion = fmt.Sprintf("did you mean %q?", near)
		}
		return v, denial.Errorf(denial.Invalid, "%v", problem)
	}
	if err := doc.Decode(&v); err != nil {
		return v, denial.Errorf(denial.Invalid, "%v", err)
	}
	return v, nil
}

func violations[T any](doc *document.Document) []schema.Violation {
	return schema.For(reflect.TypeFor[T]()).Check(doc.Value())
}

// check says what is wrong with an item, whichever door it came by.
func (i Item) check() error {
	data, err := json.Marshal(i)
	if err != nil {
		return errors.New("a number is not finite, or a text is not UTF-8")
	}
	if len(data) > largestItem {
		return fmt.Errorf("the item is over the limit of %d KiB", largestItem>>10)
	}
	doc, err := document.Parse("item", data)
	if err != nil {
		return err
	}
	if wrong := violations[Item](doc); len(wrong) > 0 {
		return fmt.Errorf("%s: %s", strings.Join(wrong[0].Path, "."), wrong[0].Message)
	}
	_, badSpent := i.Warm.Spent.Value()
	switch {
	case !isID(i.ID):
		return fmt.Errorf("id: give 1 to %d characters, and more than dots", LongestText)
	case slices.ContainsFunc([]string{i.Label, i.Brand, i.Lot}, func(s string) bool { return utf8.RuneCountInString(s) > LongestText }):
		return fmt.Errorf("a name, brand or lot is over the limit of %d characters", LongestText)
	case i.IngredientID == unlisted && i.Food().Key == "":
		return errors.New("name: say what food it is")
	case i.GTIN != "" && !checks(i.GTIN):
		return errors.New("gtin: this is no barcode number; give all 8, 12, 13 or 14 digits, with the small ones at each end")
	case i.UseWithinDays != nil && (*i.UseWithinDays < 0 || *i.UseWithinDays > mostDays):
		return fmt.Errorf("useWithinDaysAfterOpening: give from 0 to %d days", mostDays)
	case i.Warm.Spent != "" && badSpent != nil:
		return fmt.Errorf("x-hub-warm.spent: %w", badSpent)
	case i.Price != nil && (strings.HasPrefix(i.Price.Paid.Amount, "-") || checkAmount(i.Price.For) != nil):
		return errors.New("x-hub-price: give a price from 0 up, for an amount of food above 0")
	}
	return checkAmount(i.Qty)
}

func isID(id string) bool {
	return strings.Trim(id, ".") != "" && utf8.RuneCountInString(id) <= LongestText
}

func checkAmount(q recipe.Quantity) error {
	if !slices.Contains(Units(), q.Unit) {
		return fmt.Errorf("qty: %.20q is no unit of food; use one of %v", q.Unit, Units())
	}
	if !(q.Value >= 1e-6 && q.Value <= mostAmount) {
		return fmt.Errorf("qty: give an amount above 0 and up to %.0f", mostAmount)
	}
	return nil
}

func (s Storage) check() error {
	switch data, _ := json.Marshal(s); {
	case !isID(s.ID):
		return fmt.Errorf("id: give 1 to %d characters, and more than dots", LongestText)
	case !slices.Contains(s.Kind.Values(), s.Kind):
		return fmt.Errorf("kind: use one of %v", s.Kind.Values())
	case s.TempC != nil && !(-90 <= *s.TempC && *s.TempC <= 70):
		return errors.New("tempC: give from -90 to 70 °C")
	case len(data) > largestItem:
		return fmt.Errorf("the storage is over the limit of %d KiB", largestItem>>10)
	}
	return nil
}

// invalid blames err, if there is one, on the caller.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return denial.Errorf(denial.Invalid, "%v", err)
}
