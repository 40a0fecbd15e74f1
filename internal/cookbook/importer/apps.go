package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/loose"
)

// isMealie goes by the ingredients, which schema.org has as strings. Mealie's API
// has its names in camel case and its export in snake case.
func isMealie(r loose.Value) bool {
	ingredients := r.Get("recipeIngredient")
	return ingredients.Exists() && r.Get("slug").Exists() && !r.Get("@type").Exists() ||
		slices.ContainsFunc(ingredients.Items(), func(i loose.Value) bool { return i.Get("note", "food", "referenceId", "originalText").Exists() })
}

func mealie(r loose.Value) *draft.Draft {
	d := &draft.Draft{
		Name: label(r), Description: draft.Plain(r.Get("description").Text()), URL: r.Get("orgURL").Text(),
		Tags: append(labels(r.Get("recipeCategory")), labels(r.Get("tags"))...),
	}
	if n := r.Get("recipeServings").Number(); n > 0 {
		d.Yields = append(d.Yields, draft.Figure(n)+" servings")
	}
	d.Yields = append(d.Yields, draft.OneLine(figure(r.Get("recipeYieldQuantity").Number())+" "+label(r.Get("recipeYield"))))
	d.Times(r.Get("totalTime").Text(), r.Get("prepTime").Text(), r.Get("performTime", "cookTime").Text())

	unparsed := r.Get("settings").Get("disableAmount").IsTrue()
	for _, i := range r.Get("recipeIngredient").Items() {
		quantity, unit, food := i.Get("quantity").Number(), label(i.Get("unit")), label(i.Get("food", "referencedRecipe"))
		note, original := label(i.Get("note")), label(i.Get("originalText"))
		// A line that Mealie has not parsed is all in the note, beside a quantity of 1.
		made := draft.Ingredient{Written: cmp.Or(note, original, label(i.Get("display")), food, draft.PlainLine(i.Text()))}
		if !unparsed && !i.Get("disableAmount").IsTrue() && (food != "" || unit != "" || quantity > 0 && quantity != 1 && note != "") {
			made = fromFields(quantity, unit, food, note, original)
		}
		made.Heading = label(i.Get("title"))
		d.AddIngredient(made)
	}
	for _, step := range r.Get("recipeInstructions").Items() {
		d.AddStep(label(step.Get("title")), "")
		d.AddStep(label(step.Get("summary")), draft.Plain(cmp.Or(step.Get("text").Text(), step.Text())))
	}
	for _, note := range r.Get("notes").Items() {
		if tip := draft.Plain(note.Get("title").Text() + "\n" + note.Get("text").Text()); tip != "" {
			d.Tips = append(d.Tips, tip)
		}
	}
	return d
}

// isTandoor goes by the steps, each of which has its own ingredients.
func isTandoor(r loose.Value) bool {
	steps := r.Get("steps")
	return steps.Exists() && r.Get("working_time").Exists() ||
		slices.ContainsFunc(steps.Items(), func(s loose.Value) bool { return s.Get("instruction").Exists() && s.Get("ingredients").Exists() })
}

func tandoor(r loose.Value) *draft.Draft {
	minutes := func(member string) time.Duration {
		return time.Duration(min(max(r.Get(member).Number(), 0), 1e6)) * time.Minute
	}
	d := &draft.Draft{
		Name: label(r), Description: draft.Plain(r.Get("description").Text()), URL: r.Get("source_url").Text(), Tags: labels(r.Get("keywords")),
		Yields: []string{draft.OneLine(figure(r.Get("servings").Number()) + " " + label(r.Get("servings_text")))},
		Active: minutes("working_time"), Total: minutes("working_time") + minutes("waiting_time"),
	}
	addTandoorSteps(d, r)
	return d
}

// tandoorTemplate is how a step quotes one of its ingredients, or a number that scales.
var tandoorTemplate = regexp.MustCompile(`\{\{ *(?:ingredients\[(\d+)\](?:\.(amount|unit|food|note))?|scale\(([\d.]+)\)) *\}\}`)

func addTandoorSteps(d *draft.Draft, r loose.Value) {
	for _, step := range byOrder(r.Get("steps")) {
		var quotable []map[string]string
		for _, i := range byOrder(step.Get("ingredients")) {
			amount, unit, food, note := i.Get("amount").Number(), label(i.Get("unit")), label(i.Get("food")), label(i.Get("note"))
			if i.Get("no_amount").IsTrue() {
				amount, unit = 0, ""
			}
			quotable = append(quotable, map[string]string{
				"": draft.OneLine(figure(amount) + " " + unit + " " + food), "amount": figure(amount), "unit": unit, "food": food, "note": note,
			})
			if i.Get("is_header").IsTrue() {
				d.AddIngredient(draft.Ingredient{Heading: cmp.Or(note, food)})
			} else {
				d.AddIngredient(fromFields(amount, unit, food, note, label(i.Get("original_text"))))
			}
		}
		text := tandoorTemplate.ReplaceAllStringFunc(draft.Plain(step.Get("instruction").Text()), func(found string) string {
			m := tandoorTemplate.FindStringSubmatch(found)
			if n, err := strconv.Atoi(m[1]); err == nil && n < len(quotable) && len(quotable[n][m[2]]) <= 200 {
				return quotable[n][m[2]]
			}
			return cmp.Or(m[3], found)
		})
		d.AddStep(label(step), text)
		// A step may be another recipe, which the API sends along.
		if inner := step.Get("step_recipe_data"); inner.IsObject() {
			d.AddStep(label(inner), "")
			addTandoorSteps(d, inner)
		}
	}
}

func byOrder(list loose.Value) []loose.Value {
	items := list.Items()
	slices.SortStableFunc(items, func(a, b loose.Value) int { return cmp.Compare(a.Get("order").Number(), b.Get("order").Number()) })
	return items
}

// fromFields trusts the app's fields, which its user may have corrected, over
// the line that they were once read from. It keeps that line where both agree.
func fromFields(quantity float64, unit, food, note, original string) draft.Ingredient {
	if food == "" {
		food, note = note, ""
	}
	if food == "" {
		return draft.Ingredient{Written: cmp.Or(original, draft.OneLine(figure(quantity)+" "+unit))}
	}
	return draft.FromParts(figure(quantity), quantity, unit, food, note).OrAs(original)
}

// figure is empty for 0, which both apps put for no amount.
func figure(v float64) string {
	if v <= 0 {
		return ""
	}
	return strconv.FormatFloat(v, 'g', 6, 64)
}

func label(v loose.Value) string { return draft.PlainLine(v.Label()) }

func labels(list loose.Value) (all []string) {
	for _, item := range list.Items() {
		all = append(all, label(item))
	}
	return all
}
