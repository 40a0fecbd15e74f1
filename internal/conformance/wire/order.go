package wire

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/trust"
)

// An order is an ExecuteRequest, typed loosely enough to be made wrong. Its
// recipe and hash are always sent: a faulty executor might have defaults for them.
type order struct {
	Core           string              `json:"core"`
	Kind           string              `json:"kind"`
	ID             string              `json:"id"`
	Recipe         string              `json:"recipe"`
	RecipeHash     string              `json:"recipeHash"`
	RequestedBy    string              `json:"requestedBy,omitzero"`
	IdempotencyKey string              `json:"idempotencyKey"`
	Servings       any                 `json:"servings,omitzero"`
	AllergenBlocks []string            `json:"allergenBlocks,omitzero"`
	Mandate        *trust.AgentMandate `json:"mandate,omitzero"`
	HumanPresent   bool                `json:"x-hub-human-present,omitzero"`
	Others         document.Extensions `json:",embed"`

	// real is set if the recipe exists, so that something may be cooked.
	real bool
}

// impossible returns a valid order that nothing can cook: its recipe has a
// random name in a reserved domain, and a random hash.
func (s *suite) impossible() order {
	id := s.fresh()
	return order{
		Core: document.CoreVersion, Kind: execution.KindRequest, ID: id, IdempotencyKey: id + "-key",
		Recipe: "cw:conformance.invalid:" + randomText(24), RecipeHash: randomHash(), RequestedBy: s.requester(),
	}
}

// orderOf returns an order for a dish. Only [suite.dishes] makes those, and it
// makes none without AllowStart.
func (s *suite) orderOf(d *dish) order {
	o := s.impossible()
	o.Recipe, o.RecipeHash, o.HumanPresent, o.real = d.id, d.hash, true, true
	return o
}

// requester stands for a person, and is easy to find again in a log.
func (s *suite) requester() string { return "person:tester-" + s.nonce }

func randomHash() string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(randomText(52)))) }

// starting returns the request that places o.
func (s *suite) starting(o order) request {
	r := s.post(pathExecutions, encode(o))
	r.key, r.about = o.IdempotencyKey, &run{id: o.ID, order: o}
	if i := slices.IndexFunc(s.runs, func(known *run) bool { return known.order.ID == o.ID }); i >= 0 {
		r.about = s.runs[i]
	}
	return r
}

func encode(v any) string {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		panic(err) // the values are our own, and text from the target was parsed as JSON
	}
	return string(data)
}
