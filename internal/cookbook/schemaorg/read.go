// Package schemaorg reads a schema.org Recipe from JSON-LD or a web page, and
// writes one. It never fetches anything: not a context, and not an image.
package schemaorg

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/loose"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
)

// A graph has the nodes that others refer to by @id.
type graph map[string]loose.Value

// Read returns every recipe in JSON-LD, wherever it is nested.
func Read(root loose.Value) []*draft.Draft {
	g := graph{}
	var recipes []loose.Value
	for node := range root.Objects() {
		if id := node.Get("@id").Text(); id != "" && !isReference(node) {
			g[id] = node
		}
		if untyped := !node.Get("@type").Exists(); isA(node, "Recipe") || untyped && node.Get("recipeIngredient").Exists() {
			recipes = append(recipes, node)
		}
	}
	drafts := make([]*draft.Draft, min(len(recipes), mostRecipes))
	for i := range drafts {
		drafts[i] = g.draft(recipes[i])
	}
	return drafts
}

// mostRecipes bounds the work, since one recipe may lie inside another.
const mostRecipes = 20

func isA(node loose.Value, kind string) bool {
	return slices.ContainsFunc(node.Get("@type", "type").Items(), func(t loose.Value) bool { return loose.Name(t.Text()) == loose.Name(kind) })
}

func isReference(node loose.Value) bool {
	return node.Get("@id").Exists() && !node.Get("name", "text", "itemListElement", "item").Exists()
}

// items follows references. Each is good once, so that none can make a loop.
func (g graph) items(v loose.Value) []loose.Value {
	items := v.Items()
	for i, item := range items {
		if id := item.Get("@id").Text(); isReference(item) && g[id].Exists() {
			items[i] = g[id]
			delete(g, id)
		}
	}
	return items
}

func (g graph) labels(v loose.Value) (labels []string) {
	for _, item := range g.items(v) {
		if label := draft.PlainLine(item.Label()); label != "" {
			labels = append(labels, label)
		}
	}
	return labels
}

func address(v loose.Value) string {
	for _, item := range v.Items() {
		if found := draft.WebAddress(cmp.Or(item.Text(), item.Get("url", "@id").Text())); found != "" {
			return found
		}
	}
	return ""
}

func (g graph) draft(r loose.Value) *draft.Draft {
	language, license := r.Get("inLanguage"), r.Get("license")
	d := &draft.Draft{
		Name:        cmp.Or(draft.PlainLine(r.Get("name").Text()), draft.PlainLine(r.Get("headline").Text())),
		Description: draft.Plain(r.Get("description").Text()),
		Lang:        cmp.Or(language.Get("alternateName").Text(), language.Label()),
		Author:      strings.Join(g.labels(r.Get("author", "creator")), ", "),
		Publisher:   strings.Join(g.labels(r.Get("publisher")), ", "),
		URL:         cmp.Or(address(r.Get("url")), address(r.Get("mainEntityOfPage")), address(r.Get("@id")), address(r.Get("isBasedOn"))),
		License:     cmp.Or(address(license), draft.PlainLine(license.Label())),
	}
	for _, member := range []string{"recipeCategory", "recipeCuisine", "keywords"} {
		for _, label := range g.labels(r.Get(member)) {
			d.Tags = append(d.Tags, strings.Split(label, ",")...)
		}
	}
	for _, y := range r.Get("recipeYield", "yield").Items() {
		d.Yields = append(d.Yields, draft.PlainLine(cmp.Or(y.Text(), y.Get("value", "minValue").Text()+" "+y.Get("unitText").Text())))
	}
	timeOf := func(member string) string {
		return cmp.Or(r.Get(member).Text(), r.Get(member).Get("maxValue", "value").Text())
	}
	d.Times(timeOf("totalTime"), timeOf("prepTime"), timeOf("cookTime"))
	if g.addIngredients(d, r.Get("recipeIngredient")); len(d.Ingredients) == 0 {
		g.addIngredients(d, r.Get("ingredients", "recipeIngredients"))
	}
	g.addSteps(d, r.Get("recipeInstructions", "step", "instructions"))
	return d
}

// unitCodes are those of UN/CEFACT that kitchens use.
var unitCodes = map[string]string{
	"GRM": "g", "KGM": "kg", "MGM": "mg", "MLT": "ml", "LTR": "l", "G21": "cup", "G24": "tbsp", "G25": "tsp", "ONZ": "oz", "LBR": "lb", "C62": " ", "H87": " ",
}

func (g graph) addIngredients(d *draft.Draft, list loose.Value) {
	items := g.items(list)
	for _, item := range items {
		name, value := draft.PlainLine(item.Get("name").Text()), item.Get("value", "amount", "requiredQuantity")
		switch inner := item.Get("itemListElement", "item"); {
		case inner.Exists():
			d.AddIngredient(draft.Ingredient{Heading: name})
			g.addIngredients(d, inner)
		case value.Text() != "" && name != "":
			code := item.Get("unitCode").Text()
			unit := draft.PlainLine(cmp.Or(item.Get("unitText", "unit").Text(), unitCodes[code], code))
			d.AddIngredient(draft.FromParts(draft.PlainLine(value.Text()), value.Number(), unit, name, ""))
		default:
			text := draft.Plain(cmp.Or(item.Text(), item.Get("text").Text(), name, value.Text()))
			if len(items) > 1 {
				text = draft.OneLine(text)
			} else if !strings.Contains(text, "\n") {
				text = strings.Join(wording.SplitIngredients(text), "\n")
			}
			for line := range strings.SplitSeq(text, "\n") {
				if heading, is := draft.Heading(line); is {
					d.AddIngredient(draft.Ingredient{Heading: heading})
				} else {
					d.AddIngredient(draft.Ingredient{Written: line})
				}
			}
		}
	}
}

func (g graph) addSteps(d *draft.Draft, list loose.Value) {
	items := inOrder(g.items(list))
	for n, item := range items {
		if item.Text() == "" {
			g.addStep(d, item)
			continue
		}
		text := draft.Plain(item.Text())
		if heading, is := draft.Heading(text); is && n < len(items)-1 {
			d.AddStep(heading, "")
		} else if len(items) == 1 {
			d.AddMethod(text)
		} else {
			d.AddStep("", text)
		}
	}
}

// inOrder sorts by position if every item has one of its own.
func inOrder(items []loose.Value) []loose.Value {
	seen := map[int]bool{}
	for _, item := range items {
		position, err := strconv.Atoi(item.Get("position").Text())
		if err != nil || seen[position] {
			return items
		}
		seen[position] = true
	}
	slices.SortFunc(items, func(a, b loose.Value) int { return cmp.Compare(a.Get("position").Number(), b.Get("position").Number()) })
	return items
}

func (g graph) addStep(d *draft.Draft, node loose.Value) {
	name := draft.PlainLine(node.Get("name").Text())
	text := cmp.Or(draft.Plain(node.Get("text").Text()), draft.Plain(node.Get("description").Text()))
	inner := node.Get("itemListElement", "item", "steps", "step")
	if draft.IsNumbering(name) {
		name = ""
	}
	switch hasParts := len(inner.Items()) > 0; {
	case isA(node, "HowToTip"):
		if tip := cmp.Or(text, name); tip != "" {
			d.Tips = append(d.Tips, tip)
		}
	case hasParts && isA(node, "HowToStep"):
		// Its directions and tips make one step.
		var parts []string
		for _, part := range inOrder(g.items(inner)) {
			if said := draft.Plain(cmp.Or(part.Text(), part.Get("text", "name").Text())); !strings.Contains(text[:min(len(text), 4096)], said) {
				parts = append(parts, said)
			}
		}
		text = draft.Lines(text + "\n" + strings.Join(parts, "\n"))
		d.AddStep(title(name, text), text)
	case hasParts:
		d.AddStep(strings.TrimSuffix(name, ":"), "")
		if text != "" && text != name {
			d.Tips = append(d.Tips, text)
		}
		g.addSteps(d, inner)
	case isA(node, "HowToSection"):
		d.AddStep(strings.TrimSuffix(name, ":"), "")
		d.AddMethod(text)
	case text == "":
		d.AddStep("", name)
	default:
		if heading, is := draft.Heading(text); is && (strings.HasPrefix(text, "#") || strings.HasPrefix(strings.ToLower(text), "for ")) {
			d.AddStep(heading, "")
		} else {
			d.AddStep(title(name, text), text)
		}
	}
}

// title drops a step's name where it only repeats the text, or the start of it.
func title(name, text string) string {
	if strings.HasPrefix(strings.ToLower(draft.OneLine(text)), strings.ToLower(strings.TrimRight(name, ".… "))) {
		return ""
	}
	return name
}
