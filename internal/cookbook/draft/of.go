package draft

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

// Of puts a recipe into words, in lang if it has text in that language. Every
// ingredient has its Parts, and a line that reads as the same amount.
func Of(r *recipe.Recipe, lang string) *Draft {
	langs := map[string]string{}
	for have := range r.Text {
		langs[have] = have
	}
	lang = cmp.Or(ingredient.Pick(langs, lang).Lang, lang)
	text := r.Text[lang]
	d := &Draft{
		Name: OneLine(cmp.Or(r.Dish.Names[lang], text.Title, ingredient.Pick(r.Dish.Names, lang).Text, r.ID)), Description: Lines(text.Intro),
		Lang: lang, Tips: text.Tips, Tags: r.Dish.Tags,
	}
	if !YieldIsUnstated(r) {
		d.Yields = []string{Figure(r.Yield.Servings)}
	}
	d.Total, _ = r.Process.TotalTime.Value()
	d.Active, _ = r.Process.ActiveTime.Value()
	if r.License != unlicensed {
		d.License = r.License
	}
	if s := r.Source; s != nil && !strings.HasPrefix(s.Name, uncredited) {
		d.Author, d.URL = s.Name, WebAddress(s.URL)
	}
	for n := range r.Ingredients {
		i := &r.Ingredients[n]
		line := ingredientOf(r, i, lang)
		line.Heading = OneLine(ingredient.Pick(HeadingOver(i), lang).Text)
		d.Ingredients = append(d.Ingredients, line)
	}
	headings := texts(text.Extensions["x-headings"])
	for _, node := range r.Process.Nodes {
		d.Steps = append(d.Steps, Step{OneLine(headings[node.ID]), stepText(text, &node, lang)})
	}
	return d
}

// HeadingOver gives, by language, the heading of the section that an ingredient begins.
func HeadingOver(i *recipe.Ingredient) map[string]string { return texts(i.Extensions["x-heading"]) }

// StepTexts gives what a recipe says of a step, by language.
func StepTexts(r *recipe.Recipe, node *recipe.Node) map[string]string {
	texts := map[string]string{}
	source, _, _ := node.Params.Number("sourceStep")
	for lang, text := range r.Text {
		if texts[lang] = text.Steps[node.ID]; texts[lang] == "" && source >= 1 && source <= float64(len(text.LegacySteps)) {
			texts[lang] = text.LegacySteps[int(source)-1]
		}
	}
	return texts
}

// StepHeading is the heading of the section that a step begins, if it begins one.
func StepHeading(text recipe.Text, node string) string {
	return texts(text.Extensions["x-headings"])[node]
}

func texts(extension document.Raw) (m map[string]string) {
	_ = json.Unmarshal(extension, &m) // anyone may put anything in an extension
	return m
}

func stepText(text recipe.Text, node *recipe.Node, lang string) string {
	var legacy string
	if n, _, _ := node.Params.Number("sourceStep"); n >= 1 && n <= float64(len(text.LegacySteps)) {
		legacy = text.LegacySteps[int(n)-1]
	}
	operation := node.Op[strings.LastIndexByte(node.Op, '.')+1:] + " " + strings.Join(node.Inputs, ", ")
	return cmp.Or(Lines(text.Steps[node.ID]), Lines(legacy), Lines(ingredient.Pick(node.Notes, lang).Text), OneLine(strings.ReplaceAll(operation, "_", " ")))
}

// ingredientOf keeps the recipe's own line where that says what qty says.
// Otherwise qty leads, and the line follows as a note.
func ingredientOf(r *recipe.Recipe, i *recipe.Ingredient, lang string) Ingredient {
	name, written := OneLine(ingredient.Pick(ingredient.Names(i), lang).Text), OneLine(ingredient.Pick(i.Display, lang).Text)
	said := written
	if !ingredient.NamedIn(written, i) {
		written = strings.TrimSuffix(name+": "+written, ": ")
	}
	line := wording.ParseIngredient(written)
	if line.Amount == nil && !strings.HasPrefix(written, line.Name) {
		line.Note = written // "a knob of butter" is more than butter
	}
	least, most, known := ingredient.Exact(r, i)
	if a := line.Amount; known && (a == nil || a.Min != least || a.Max != most || a.Unit != i.Qty.Unit) {
		measure := ingredient.Pick(texts(i.Extensions["x-measure"]), lang).Text
		line = wording.Line{Name: name, Note: said, Amount: &wording.Amount{Min: least, Max: most, Unit: i.Qty.Unit, Of: OneLine(measure)}}
		written = OneLine(Quantity(line.Amount) + " " + cmp.Or(measure, ingredient.UnitWord(i.Qty.Unit, lang)) + " " + name)
		if line.Note != "" {
			written += " (" + line.Note + ")"
		}
	}
	if i.Optional && !line.Optional {
		mark := "optional"
		if strings.HasPrefix(lang, "ar") {
			mark = "اختياري"
		}
		written, line.Optional = written+" ("+mark+")", true
	}
	return Ingredient{Written: written, Parts: &line}
}

// Quantity writes the figures of an amount, without its unit.
func Quantity(a *wording.Amount) string {
	if a.Max > a.Min {
		return Figure(a.Min) + "-" + Figure(a.Max)
	}
	return Figure(a.Min)
}
