package recipe

import "github.com/cookwala/cookwala/document"

// Equipment is a vessel, tool or heat source. Steps know it by Ref.
type Equipment struct {
	Ref         string              `json:"ref" is:"ref"`
	Class       string              `json:"class" is:"vocabId"`
	Optional    bool                `json:"optional,omitzero"`
	Constraints Constraints         `json:"constraints,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// Constraints narrow down which piece of equipment will do.
type Constraints struct {
	DiameterMm          Range               `json:"diameterMm,omitzero"`
	CapacityMl          Range               `json:"capacityMl,omitzero"`
	PowerW              Range               `json:"powerW,omitzero"`
	MaxTempC            *float64            `json:"maxTempC,omitzero"`
	Lid                 bool                `json:"lid,omitzero"`
	Material            []string            `json:"material,omitzero"`
	InductionCompatible bool                `json:"inductionCompatible,omitzero"`
	OvenSafe            bool                `json:"ovenSafe,omitzero"`
	Extensions          document.Extensions `json:",embed"`
}

// MiseEnPlace is what has to be ready before the first step.
type MiseEnPlace struct {
	Tools    []Tool    `json:"tools,omitzero"`
	Surfaces []Surface `json:"surfaces,omitzero"`
	// StageIngredients is true unless stated.
	StageIngredients  *bool               `json:"stageIngredients,omitzero"`
	AdvanceTasks      []AdvanceTask       `json:"advanceTasks,omitzero"`
	ClearFirst        []string            `json:"clearFirst,omitzero"`
	EstimatedPrepTime document.Duration   `json:"estimatedPrepTime,omitzero"`
	Extensions        document.Extensions `json:",embed"`
}

// A Tool is equipment to lay out beforehand.
type Tool struct {
	Ref        string              `json:"ref,omitzero"`
	Clean      bool                `json:"clean,omitzero"`
	Dry        bool                `json:"dry,omitzero"`
	StageAt    string              `json:"stageAt,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Surface is worktop to clear beforehand.
type Surface struct {
	Zone         string              `json:"zone,omitzero"`
	ClearAreaCm2 *float64            `json:"clearAreaCm2,omitzero"`
	Sanitized    bool                `json:"sanitized,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// An AdvanceTask starts Lead before the process does, as soaking beans must.
type AdvanceTask struct {
	Task       string              `json:"task,omitzero"`
	Lead       document.Duration   `json:"lead,omitzero"`
	Node       *Node               `json:"node,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
