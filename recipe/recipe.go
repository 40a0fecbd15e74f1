// Package recipe defines Cookwala recipes and the vocabulary that gives their
// steps a physical meaning: operations, envelopes, units and heat levels.
package recipe

import (
	"fmt"

	"github.com/cookwala/cookwala/document"
)

// A Recipe is one revision of a dish that a machine can plan, cook and check.
type Recipe struct {
	Schema  string       `json:"$schema,omitzero"`
	Context document.Raw `json:"@context,omitzero"`
	// Cookwala is the version that the recipe was written for. Unlike a
	// request's version it is no reason to refuse.
	Cookwala     string              `json:"cookwala" is:"version"`
	ID           string              `json:"id" is:"recipeId"`
	Revision     int                 `json:"revision" minimum:"1"`
	Updated      string              `json:"updated,omitzero" format:"date"`
	Hash         string              `json:"hash,omitzero" is:"hash"`
	Signature    *document.Signature `json:"signature,omitzero"`
	Legacy       Legacy              `json:"legacy,omitzero"`
	Verification Verification        `json:"verification"`
	Dish         Dish                `json:"dish"`
	Yield        Yield               `json:"yield"`
	Ingredients  []Ingredient        `json:"ingredients" minItems:"1"`
	Equipment    []Equipment         `json:"equipment"`
	Process      Process             `json:"process"`
	Safety       Safety              `json:"safety"`
	Requires     Requirements        `json:"requires,omitzero"`
	Nutrition    Nutrition           `json:"nutrition,omitzero"`
	Cost         Cost                `json:"cost,omitzero"`
	Storage      Storage             `json:"storage,omitzero"`
	// Text is for people, by language. It never controls cooking.
	Text         map[string]Text         `json:"text" keys:"language"`
	Bindings     map[string]document.Raw `json:"bindings,omitzero" keys:"namespace"`
	Source       *Source                 `json:"source,omitzero"`
	License      string                  `json:"license"`
	TextSidecars TextSidecars            `json:"textSidecars,omitzero"`
	Meta         document.Meta           `json:"meta,omitzero"`
	Identity     Identity                `json:"identity,omitzero"`
	Sensory      []SensoryTarget         `json:"sensory,omitzero"`
	Formula      Formula                 `json:"formula,omitzero"`
	Prep         MiseEnPlace             `json:"prep,omitzero"`
	Service      Service                 `json:"service,omitzero"`
	Acceptance   []FoodState             `json:"acceptance,omitzero"`
	Layers       Layers                  `json:"layers,omitzero"`
	Extensions   document.Extensions     `json:",embed"`
}

// MaxNodes is the most steps that a recipe may have.
const MaxNodes = 2000

// Decode reads a recipe, or a fragment of one: members may be missing, and only
// their JSON types are checked. Fragments sometimes put a step's target beside
// its params; Decode copies it in, so that no check can overlook it.
func Decode(doc *document.Document) (*Recipe, error) {
	if n := countNodes(doc); n > MaxNodes {
		return nil, new(doc.Problem("/process/nodes", fmt.Sprintf("the process has %d nodes, and the limit is 2,000 nodes", n)))
	}
	r := new(Recipe)
	if err := doc.Decode(r); err != nil {
		return nil, err
	}
	for i := range r.Process.Nodes {
		r.Process.Nodes[i].adoptTarget()
	}
	return r, nil
}

// countNodes counts without decoding, because a Node is large: 8 MiB of empty
// objects would become gigabytes.
func countNodes(doc *document.Document) int {
	var outline struct {
		Process struct {
			Nodes []skipped `json:"nodes"`
		} `json:"process"`
	}
	_ = doc.Decode(&outline) // the full decoding reports a process of the wrong type
	return len(outline.Process.Nodes)
}

// skipped stands for any JSON value and keeps nothing of it.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// Verification says how far a recipe has been checked.
type Verification struct {
	Level       Level               `json:"level"`
	Evidence    Evidence            `json:"evidence,omitzero"`
	ReviewedBy  string              `json:"reviewedBy,omitzero"`
	GeneratedBy string              `json:"generatedBy,omitzero"`
	Notes       string              `json:"notes,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Level is a stage of verification. Levels compare with <.
type Level string

// The levels of verification.
const (
	V0 Level = "V0" // written steps, for a person only
	V1 Level = "V1" // a graph of typed operations
	V2 Level = "V2" // also simulated and reviewed
	V3 Level = "V3" // also proven in real kitchens
)

// Values lists the levels, lowest first.
func (Level) Values() []Level { return []Level{V0, V1, V2, V3} }

// Evidence counts the checks behind a level.
type Evidence struct {
	SimulatorRuns *int                `json:"simulatorRuns,omitzero" minimum:"0"`
	HumanReviews  *int                `json:"humanReviews,omitzero" minimum:"0"`
	FieldReports  *int                `json:"fieldReports,omitzero" minimum:"0"`
	DeviceClasses []string            `json:"deviceClasses,omitzero"`
	Incidents     *int                `json:"incidents,omitzero" minimum:"0"`
	Extensions    document.Extensions `json:",embed"`
}

// Yield is how much a recipe makes as written.
type Yield struct {
	Servings   float64             `json:"servings" exclusiveMinimum:"0"`
	TotalMass  *Quantity           `json:"totalMass,omitzero"`
	Scaling    YieldScaling        `json:"scaling,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// YieldScaling bounds the factor by which a recipe may be scaled.
type YieldScaling struct {
	MinScale float64 `json:"minScale,omitzero" exclusiveMinimum:"0"`
	MaxScale float64 `json:"maxScale,omitzero" exclusiveMinimum:"0"`
	// TimeExponent makes cooking time grow as the factor to this power.
	TimeExponent *float64            `json:"timeExponent,omitzero"`
	Note         string              `json:"note,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Requirements summarises the process, for a first cheap match with a device.
type Requirements struct {
	Ops           []string            `json:"ops,omitzero"`
	Equipment     []string            `json:"equipment,omitzero"`
	Sensors       []string            `json:"sensors,omitzero"`
	MaxTempC      *float64            `json:"maxTempC,omitzero"`
	MinHumanSkill string              `json:"minHumanSkill,omitzero" enum:"none,basic,intermediate,advanced"`
	Extensions    document.Extensions `json:",embed"`
}

// Source credits where a recipe came from.
type Source struct {
	Name       string              `json:"name"`
	URL        string              `json:"url"`
	Citation   string              `json:"citation,omitzero"`
	Collection string              `json:"collection,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Legacy links to the forms that a recipe had before it was imported.
type Legacy struct {
	DataURL    string              `json:"dataUrl,omitzero"`
	PageURL    string              `json:"pageUrl,omitzero"`
	SchemaOrg  string              `json:"schemaOrg,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Layers says what a recipe contains: a narrative (R1), a specification of the
// dish (R2), an executable process (R3).
type Layers struct {
	R1         bool                `json:"r1,omitzero"`
	R2         bool                `json:"r2,omitzero"`
	R3         bool                `json:"r3,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
