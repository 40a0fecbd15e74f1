package ingredient

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// Text is words in a language, which may not be the one that was asked for.
type Text struct{ Lang, Text string }

// Pick prefers the language asked for, then English, then any.
func Pick(texts map[string]string, lang string) Text {
	langs := slices.Sorted(maps.Keys(texts))
	for _, wanted := range []string{lang, "en", ""} {
		for _, have := range langs {
			if texts[have] != "" && (wanted == "" || sameLanguage(have, wanted)) {
				return Text{have, texts[have]}
			}
		}
	}
	return Text{}
}

func sameLanguage(a, b string) bool {
	a, _, _ = strings.Cut(a, "-")
	b, _, _ = strings.Cut(b, "-")
	return strings.EqualFold(a, b)
}

// A Line is one ingredient for some number of servings.
type Line struct {
	Ref string
	// Food is the food's name, or the recipe's whole line where that holds as it is.
	Food Text
	// Amount is empty if it is part of Food, or if nobody knows it.
	Amount Text
	// Original is the recipe's line for its own servings, if that says more.
	Original Text
	// Unscaled marks an amount that has not followed a change of servings.
	Unscaled          bool
	ToTaste, Optional bool
}

// Lines lists the ingredients for some servings, or for the recipe's own if that
// is 0. The recipe has to be as it was written: its display lines are for its
// own yield, and rounding would add up.
func Lines(base *recipe.Recipe, servings float64, lang string) ([]Line, error) {
	scaled := base
	if servings != 0 {
		var err error
		if scaled, err = base.Scaled(servings); err != nil {
			return nil, err
		}
	}
	changed := scaled.Yield.Servings != base.Yield.Servings
	lines := make([]Line, len(base.Ingredients))
	for n := range base.Ingredients {
		i := &base.Ingredients[n]
		name, written := Pick(Names(i), lang), Pick(i.Display, lang)
		line := Line{Ref: i.Ref, Food: name, Optional: i.Optional, ToTaste: i.ToTaste && !saysToTaste.MatchString(written.Text)}
		known := amountIsKnown(base, i)
		follows := known && !i.ToTaste && i.Scaling != recipe.ScaleFixed
		line.Unscaled = changed && !follows

		translatable := !sameLanguage(written.Lang, lang) && sameLanguage(name.Lang, lang)
		switch {
		case follows && (changed || translatable):
			line.Amount = amountOf(i, scaled.Ingredients[n].Qty.Value, lang)
			if saysMore(written.Text, name.Text+" "+amountOf(i, i.Qty.Value, lang).Text) {
				line.Original = written
			}
		case written.Text == "" && known:
			line.Amount = amountOf(i, i.Qty.Value, lang)
		case namesFood(written.Text, i):
			line.Food = written
		default:
			line.Amount = written
		}
		lines[n] = line
	}
	return lines, nil
}

var saysToTaste = regexp.MustCompile(`(?i)to taste|حسب (الرغبة|الذوق)`)

// amountOf takes the far end of a range along with the near one.
func amountOf(i *recipe.Ingredient, value float64, lang string) Text {
	var span struct {
		Max float64 `json:"max"`
	}
	least, most, unit, factor := i.Qty.Value, i.Qty.Value, i.Qty.Unit, value/i.Qty.Value
	if json.Unmarshal(i.Extensions["x-range"], &span) == nil && span.Max > least {
		most = span.Max
	} else if count, spoon := spoonsOf(i); count > 0 {
		least, most, unit = count, count, spoon
	}
	if of := measureOf(i, lang); of.Text != "" && unit == recipe.Pieces {
		return Text{of.Lang, amount(least*factor, most*factor, unit, sameLanguage(of.Lang, "ar")) + " " + of.Text}
	}
	if sameLanguage(lang, "ar") {
		return Text{"ar", amount(least*factor, most*factor, unit, true)}
	}
	return Text{"en", amount(least*factor, most*factor, unit, false)}
}

var spoonLine = regexp.MustCompile(`^(\d{0,2})([¼½¾]?) (tsp|tbsp) [\pL ,]+$`)

// spoonsOf finds the spoons that a line gives for a machine's grams or
// millilitres, since no kitchen weighs 1.5 g of pepper.
func spoonsOf(i *recipe.Ingredient) (count float64, spoon recipe.Unit) {
	m := spoonLine.FindStringSubmatch(i.Display["en"])
	if m == nil || i.Qty.Unit != recipe.Gram && i.Qty.Unit != recipe.Millilitre {
		return 0, ""
	}
	count, _ = strconv.ParseFloat(m[1], 64)
	return count + map[string]float64{"¼": 0.25, "½": 0.5, "¾": 0.75}[m[2]], recipe.Unit(m[3])
}

// amountIsKnown doubts other importers, which put 1 for what they cannot read:
// their figure counts only if the written line bears it out.
func amountIsKnown(r *recipe.Recipe, i *recipe.Ingredient) bool {
	if i.Qty.Value <= 0 || string(i.Extensions["x-amount"]) == `"unread"` {
		return false
	}
	if imported := r.Verification.Level == recipe.V0 || i.LegacyID != ""; !imported || len(i.Display) == 0 || ownNames(i) != nil {
		return true
	}
	for _, written := range i.Display {
		figures := figuresOf(written)
		for _, form := range []string{fraction(i.Qty.Value), strconv.FormatFloat(i.Qty.Value, 'f', -1, 64), strconv.FormatFloat(i.Qty.Value/1000, 'f', -1, 64)} {
			if len(figures) > 0 && slices.Equal(figures, figuresOf(form)) {
				return true
			}
		}
	}
	return false
}

// figuresOf is the first run of numbers in a text. It is 1, 1, 2 for both "1½" and "1 1/2".
func figuresOf(text string) (figures []string) {
	for _, r := range fractions {
		if r.sign != "" {
			text = strings.ReplaceAll(text, r.sign, " "+r.sign)
		}
	}
	for _, word := range spelling.Words(text) {
		number := word[:len(word)-len(strings.TrimLeft(word, "0123456789"))]
		if number != "" {
			figures = append(figures, number)
		}
		if number != word && figures != nil {
			break
		}
	}
	return figures
}

// namesFood tells a whole line from one such as "about 3 cups".
func namesFood(written string, i *recipe.Ingredient) bool {
	words := spelling.Stems(written)
	for _, sought := range spelling.Stems(strings.Join(Synonyms(i), " ")) {
		// Arabic adds endings for one and for two.
		if slices.ContainsFunc(words, func(w string) bool {
			return w == sought || utf8.RuneCountInString(sought) >= 3 && strings.HasPrefix(w, sought)
		}) {
			return true
		}
	}
	return false
}

func saysMore(written, ours string) bool {
	said := spelling.Stems(ours)
	return slices.ContainsFunc(spelling.Stems(written), func(w string) bool {
		return strings.ContainsFunc(w, unicode.IsLetter) && !slices.Contains(said, w)
	})
}
