// Package structure takes a recipe from written steps (V0) to typed operations
// (V1). Rules read the English or Arabic text and make a proposal, with a list
// of what they could not settle. Only a person's review of every step turns that
// into a recipe for a device.
package structure

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

const (
	mostSteps       = 100
	mostActions     = 300
	mostIngredients = 200
	longestText     = 64 << 10
	// longestSentence is in words. The rules take time with its square.
	longestSentence = 250
)

// The reasons that a recipe gets no proposal.
var (
	ErrStructured = errors.New("the recipe has typed operations already")
	ErrTooLong    = errors.New("the recipe is over a limit of 100 steps, 300 operations, 200 ingredients or 64 KiB of text")
)

// A Draft is a proposal and what a person has made of it so far. It has no
// control points: those are worked out afresh each time, so no edit can drop one.
type Draft struct {
	// Hash is that of the V0 revision, and Lang the language that was read.
	Hash  string `json:"hash"`
	Lang  string `json:"lang"`
	Steps []Step `json:"steps"`
	// LastID keeps the id of a dropped action from being used again.
	LastID int `json:"lastId"`
	// Basics is nil until a person has confirmed them.
	Basics *Basics `json:"basics,omitzero"`
}

// A Step is one written step, and the actions that it comes to.
type Step struct {
	Text    string   `json:"text"`
	Actions []Action `json:"actions"`
	// Doubts are the open points that came from reading the text.
	Doubts    []Point `json:"doubts,omitzero"`
	Confirmed bool    `json:"confirmed,omitzero"`
}

// An Action becomes one node.
type Action struct {
	ID string `json:"id"`
	// Words are the part of the written step that it stands for.
	Words string `json:"words,omitzero"`
	Op    string `json:"op"`
	// Ingredients are refs, and From the ids of earlier actions whose results go in.
	Ingredients []string `json:"ingredients,omitzero"`
	From        []string `json:"from,omitzero"`
	// Where is empty to go by the operation, and by where the food already is.
	Where Place    `json:"where,omitzero"`
	TempC *float64 `json:"tempC,omitzero"`
	Heat  string   `json:"heat,omitzero"`
	CoreC *float64 `json:"coreC,omitzero"`
	// Time is the least that it takes, and UpTo the far end of a range. Timeout is
	// empty unless a person has set it.
	Time    document.Duration `json:"time,omitzero"`
	UpTo    document.Duration `json:"upTo,omitzero"`
	Timeout document.Duration `json:"timeout,omitzero"`
	Cue     string            `json:"cue,omitzero"`
	// Shape is what cutting or shaping makes.
	Shape   string `json:"shape,omitzero"`
	Covered bool   `json:"covered,omitzero"`
	// KeepLiquid makes straining pass on the liquid.
	KeepLiquid bool `json:"keepLiquid,omitzero"`
	ByPerson   bool `json:"byPerson,omitzero"`
}

// A Place is a kind of pan, or the heater that a heat step warms up.
type Place string

// The places.
const (
	Pan   Place = "pan"
	Pot   Place = "pot"
	Wok   Place = "wok"
	Oven  Place = "oven"
	Grill Place = "grill"
)

// Values lists the places.
func (Place) Values() []Place { return []Place{Pan, Pot, Wok, Oven, Grill} }

// Basics are what a person settles about the recipe as a whole.
type Basics struct {
	Servings float64 `json:"servings"`
	// Amounts are by ref, for the ingredients whose own was not read.
	Amounts   map[string]Amount  `json:"amounts,omitzero"`
	Allergens recipe.AllergenSet `json:"allergens"`
}

// An Amount is a quantity, or else to taste.
type Amount struct {
	Value   float64     `json:"value,omitzero"`
	Unit    recipe.Unit `json:"unit,omitzero"`
	ToTaste bool        `json:"toTaste,omitzero"`
}

func propose(doc *document.Document) (*Draft, error) {
	r, err := recipe.Decode(doc)
	switch {
	case err != nil:
		return nil, err
	case r.Verification.Level != recipe.V0:
		return nil, ErrStructured
	case len(r.Process.Nodes) > mostSteps || len(r.Ingredients) > mostIngredients:
		return nil, ErrTooLong
	}
	whole := map[string]string{}
	for lang, text := range r.Text {
		for i := range r.Process.Nodes {
			whole[lang] += writtenStep(text, &r.Process.Nodes[i])
		}
	}
	chosen := ingredient.Pick(whole, "en")
	if chosen.Lang != "en" && whole["ar"] != "" {
		chosen = ingredient.Pick(whole, "ar")
	}
	if len(chosen.Text) > longestText {
		return nil, ErrTooLong
	}
	d := &Draft{Hash: doc.Hash(), Lang: chosen.Lang, Steps: make([]Step, len(r.Process.Nodes))}
	reader := newReader(r, d)
	for i := range d.Steps {
		node := &r.Process.Nodes[i]
		d.Steps[i].Text = writtenStep(r.Text[d.Lang], node)
		if reader.read(&d.Steps[i], node.Params.Text("phase") == "alternative"); d.LastID > mostActions {
			return nil, ErrTooLong
		}
	}
	return d, nil
}

func writtenStep(text recipe.Text, node *recipe.Node) string {
	if n, _, _ := node.Params.Number("sourceStep"); text.Steps[node.ID] == "" && n >= 1 && n <= float64(len(text.LegacySteps)) {
		return text.LegacySteps[int(n)-1]
	}
	return text.Steps[node.ID]
}

// Actions yields each in order, with the number of its step, from 1.
func (d *Draft) Actions() iter.Seq2[int, *Action] {
	return func(yield func(int, *Action) bool) {
		for i := range d.Steps {
			for j := range d.Steps[i].Actions {
				if !yield(i+1, &d.Steps[i].Actions[j]) {
					return
				}
			}
		}
	}
}

const opPrefix = "cw.op."

func (a *Action) is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return a.Op == opPrefix+name })
}

// Envelope is that of the action's operation, if it has a temperature to keep.
func (a *Action) Envelope() *recipe.Envelope {
	if op, ok := recipe.LookupOperation(a.Op); ok && op.Envelope != nil && op.Envelope.TempC != nil {
		return op.Envelope
	}
	return nil
}

func (a *Action) medium() recipe.Medium {
	if e := a.Envelope(); e != nil {
		return e.Medium
	}
	return recipe.MediumNone
}

// Heats reports whether the action needs a hob, an oven or a grill.
func (a *Action) Heats() bool {
	op, ok := recipe.LookupOperation(a.Op)
	return ok && (op.Family == recipe.FamilyHeat || a.is("hold"))
}

func (a *Action) preheats() bool { return a.is("heat") && (a.Where == Oven || a.Where == Grill) }

func (a *Action) onHob() bool {
	return a.Heats() && !a.preheats() && a.medium() != recipe.MediumAir && a.medium() != recipe.MediumRadiant
}

func (a *Action) inWater() bool {
	return a.Heats() && slices.Contains([]recipe.Medium{recipe.MediumWater, recipe.MediumSteam, recipe.MediumPressure}, a.medium())
}

// needsEnd is false for handling, and for what is over once a temperature is reached.
func (a *Action) needsEnd() bool {
	return (a.Envelope() != nil || a.is("rest", "wait")) && !a.is("heat", "melt", "cool")
}

func length(d document.Duration) time.Duration {
	value, _ := d.Value()
	return value
}

func unique[T comparable](list []T) (once []T) {
	for _, v := range list {
		if !slices.Contains(once, v) {
			once = append(once, v)
		}
	}
	return once
}
