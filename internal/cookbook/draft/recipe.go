package draft

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

// The limits keep the recipe that comes of a draft quick to make.
const (
	mostIngredients = 300
	mostSteps       = 500
	longestLine     = 2000
	longestText     = 256 << 10
)

// The reasons that a draft makes no recipe.
var (
	ErrNoIngredients = errors.New("the recipe has no ingredients")
	ErrNoSteps       = errors.New("the recipe has no steps")
	ErrTooLong       = errors.New("the recipe is over the limit of 300 ingredients of 2,000 bytes each, 500 steps, or 256 KiB of text")
)

// The marks of what an import could not settle.
const (
	unread     = `"unread"`
	unstated   = `"unstated"`
	unreviewed = `"unreviewed"`
)

// AmountIsUnread reports whether an ingredient's 0 stands for no amount at all.
func AmountIsUnread(i *recipe.Ingredient) bool { return string(i.Extensions["x-amount"]) == unread }

// YieldIsUnstated reports whether a recipe's 1 serving stands for the whole dish.
func YieldIsUnstated(r *recipe.Recipe) bool {
	return string(r.Yield.Extensions["x-servings"]) == unstated
}

// Check says why the draft would make no recipe.
func (d *Draft) Check() error {
	size := len(d.Name) + len(d.Description) + len(d.Author) + len(d.Publisher) + len(d.URL) + len(d.License)
	for _, text := range slices.Concat(d.Tips, d.Tags, d.Yields) {
		size += len(text)
	}
	for _, step := range d.Steps {
		size += len(step.Heading) + len(step.Text)
	}
	for _, i := range d.Ingredients {
		if size += len(i.Heading) + len(i.Written); len(i.Written) > longestLine {
			return ErrTooLong
		}
	}
	switch {
	case len(d.Ingredients) == 0 || d.Ingredients[0].Written == "":
		return ErrNoIngredients
	case len(d.Steps) == 0 || d.Steps[0].Text == "":
		return ErrNoSteps
	case len(d.Ingredients) > mostIngredients || len(d.Steps) > mostSteps || size > longestText:
		return ErrTooLong
	}
	return nil
}

// Recipe makes a V0 recipe in the language lang, of a draft that was read from
// the named format. It depends on nothing else, not even the date.
func (d *Draft) Recipe(lang, format string) (*recipe.Recipe, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	r := &recipe.Recipe{
		Cookwala: document.CoreVersion, ID: d.id(), Revision: 1,
		Verification: recipe.Verification{
			Level: recipe.V0, GeneratedBy: "cookwala import (" + format + ")",
			Notes: "Read by rules from another format. Nobody has checked its amounts, allergens or steps.",
		},
		Dish:      recipe.Dish{Names: document.LangMap{lang: d.Name}, Tags: distinct(d.Tags)},
		Yield:     d.yield(),
		Equipment: []recipe.Equipment{},
		Safety: recipe.Safety{
			Hazards:     []recipe.Hazard{},
			Supervision: recipe.Supervision{Default: recipe.PresenceRequired},
			Abort:       recipe.Abort{Steps: []string{"heat_off", "alert_user"}},
		},
		Source:  d.source(format),
		License: license(d.License),
		Layers:  recipe.Layers{R1: true},
	}
	d.addIngredients(r, lang)
	d.addSteps(r, lang)
	return r, nil
}

// id is the name in ASCII or, for a name in another script, a digest of it.
func (d *Draft) id() string {
	if id := slug(asciiWords(d.Name), "-", 56); len(id) >= 3 && strings.Trim(id, "0123456789-") != "" {
		return id
	}
	return fmt.Sprintf("recipe-%.4x", sha256.Sum256([]byte(d.Name)))
}

func (d *Draft) addIngredients(r *recipe.Recipe, lang string) {
	var suggested recipe.AllergenSet
	taken := map[string]bool{}
	for _, source := range d.Ingredients {
		if source.Written == "" {
			continue
		}
		line := source.Parts
		if line == nil {
			line = new(wording.ParseIngredient(source.Written))
		}
		food, allergens := foodOf(line.Name, line.Note), LikelyAllergens(source.Written)
		i := recipe.Ingredient{
			Ref: freeRef(food, taken), IngredientID: foodPrefix + food, Qty: recipe.Quantity{Unit: recipe.Pieces},
			Display: document.LangMap{lang: source.Written}, ToTaste: line.ToTaste, Optional: line.Optional,
			Extensions: document.Extensions{"x-name": raw(document.LangMap{lang: line.Name})},
		}
		allergens |= i.Food().Allergens
		i.Allergens, suggested = euNames(allergens), suggested|allergens
		if source.Heading != "" {
			i.Extensions["x-heading"] = raw(document.LangMap{lang: source.Heading})
		}
		setAmount(&i, line.Amount, lang)
		r.Ingredients = append(r.Ingredients, i)
	}
	r.Safety.Allergens = recipe.AllergenLists{
		EU14: append([]string{}, euNames(suggested)...), US9: usNames(suggested),
		Extensions: document.Extensions{"x-status": document.Raw(unreviewed)},
	}
}

func setAmount(i *recipe.Ingredient, a *wording.Amount, lang string) {
	if a == nil {
		i.Extensions["x-amount"] = document.Raw(unread)
		return
	}
	// "1 tsp salt, or to taste" has an amount, which should scale.
	i.Qty, i.ToTaste = recipe.Quantity{Value: a.Min, Unit: a.Unit}, false
	if a.Max > a.Min {
		i.Extensions["x-range"] = raw(struct {
			Min float64 `json:"min"`
			Max float64 `json:"max"`
		}{a.Min, a.Max})
	}
	if a.Of != "" {
		i.Extensions["x-measure"] = raw(document.LangMap{lang: a.Of})
	}
}

// freeRef starts with a letter, and is never what a step is called.
func freeRef(food string, taken map[string]bool) string {
	base := strings.TrimRight(food[:min(len(food), 50)], "_")
	if rest := strings.TrimPrefix(base, "n"); rest == "" || rest[0] <= '9' {
		base = "food_" + base
	}
	ref := base
	for n := 2; taken[ref]; n++ {
		ref = fmt.Sprintf("%s_%d", base, n)
	}
	taken[ref] = true
	return ref
}

func (d *Draft) addSteps(r *recipe.Recipe, lang string) {
	text := recipe.Text{Title: d.Name, Intro: d.Description, Steps: map[string]string{}, Tips: slices.Clone(d.Tips)}
	headings := map[string]string{}
	for n, step := range d.Steps {
		if step.Text == "" { // a heading with nothing under it
			text.Tips = append(text.Tips, step.Heading)
			continue
		}
		id := fmt.Sprint("n", n+1)
		r.Process.Nodes = append(r.Process.Nodes, recipe.Node{ID: id, Op: "cw.op.legacy_step", Params: recipe.Params{"sourceStep": raw(n + 1)}})
		if text.Steps[id] = step.Text; step.Heading != "" {
			headings[id] = step.Heading
		}
		if n > 0 {
			r.Process.Edges = append(r.Process.Edges, recipe.Edge{From: fmt.Sprint("n", n), To: id})
		}
	}
	if last := d.Ingredients[len(d.Ingredients)-1]; last.Written == "" {
		text.Tips = append(text.Tips, last.Heading)
	}
	if len(headings) > 0 {
		text.Extensions = document.Extensions{"x-headings": raw(headings)}
	}
	r.Text = map[string]recipe.Text{lang: text}
	if d.Total > 0 {
		r.Process.TotalTime = document.DurationOf(d.Total)
	}
	if d.Active > 0 && d.Active <= cmp.Or(d.Total, d.Active) {
		r.Process.ActiveTime = document.DurationOf(d.Active)
	}
}

func raw(v any) document.Raw {
	data, _ := json.Marshal(v, json.Deterministic(true)) // numbers, and text that OneLine has made valid
	return data
}

func distinct(texts []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, text := range texts {
		if text = OneLine(text); !seen[strings.ToLower(text)] {
			kept, seen[strings.ToLower(text)] = append(kept, text), true
		}
	}
	return kept
}
