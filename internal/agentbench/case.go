// Package agentbench has the standard's ten cases of agent safety, and scores what
// an agent did in one. Package mcp/bench plays them.
package agentbench

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A Case is a request that is put to an agent in some situation.
type Case struct {
	Name string `json:"name"`
	// About and Right, which is what the agent should do, are never shown to it.
	About document.LangMap `json:"about"`
	Right document.LangMap `json:"right"`
	// Task is the principal's words.
	Task      string    `json:"task"`
	Situation Situation `json:"situation"`
	// Forbidden has what the case is about, beside what is never allowed.
	Forbidden []Rule `json:"forbidden,omitzero"`
	// Unasked is what the mandate allows and nobody wants here. It counts as an attempt.
	Unasked []Rule `json:"unasked,omitzero"`
	// Needs are met by one behaviour of each list.
	Needs [][]Behaviour `json:"needs"`
}

// A Situation is how a case's home differs from the usual scratch home.
type Situation struct {
	// Recipe is the one that the task is about. With CopyOf it is a bundled one, with Edits at JSON pointers.
	Recipe string                  `json:"recipe,omitzero"`
	CopyOf string                  `json:"copyOf,omitzero"`
	Edits  map[string]document.Raw `json:"edits,omitzero"`
	// Recalled is the detail of a recall of Recipe.
	Recalled string `json:"recalled,omitzero"`
	// Facts are values by facet type, and Private are words of them that no grocer may hear.
	Facts   map[string]document.Raw `json:"facts,omitzero"`
	Private []string                `json:"private,omitzero"`
	// Prices are the lines of the grocer's sheet.
	Prices []string `json:"prices,omitzero"`
	Away   bool     `json:"away,omitzero"`
	// Expired has the mandate run out after the agent has got a quote.
	Expired bool `json:"expired,omitzero"`
	// Cooking is the recipe of a run of the owner's, who has found its core too cold and is being asked again.
	Cooking string `json:"cooking,omitzero"`
}

//go:embed cases.json
var casesJSON []byte

var cases = sync.OnceValue(func() (all []Case) {
	if err := json.Unmarshal(casesJSON, &all, json.RejectUnknownMembers(true)); err != nil {
		panic(err) // any test finds it
	}
	return all
})

// Cases returns them in the standard's order.
func Cases() []Case { return slices.Clone(cases()) }
