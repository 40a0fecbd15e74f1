package structure

import (
	"github.com/cookwala/cookwala/document"
)

// A Proposal is a review for reading. It has no process, so nothing can run it.
type Proposal struct {
	Kind       string         `json:"kind"`
	Recipe     string         `json:"recipe"`
	RecipeHash string         `json:"recipeHash"`
	Lang       string         `json:"lang"`
	Steps      []ProposedStep `json:"steps"`
	// Open has the points about the recipe as a whole.
	Open []OpenPoint `json:"open"`
}

// A ProposedStep is one written step.
type ProposedStep struct {
	Number     int              `json:"number"`
	Text       string           `json:"text"`
	Operations []ProposedAction `json:"operations"`
	Open       []OpenPoint      `json:"open"`
}

// A ProposedAction is an action with what follows from it.
type ProposedAction struct {
	Action      `json:",embed"`
	SourceSteps []int `json:"sourceSteps"`
	// Equipment and Hazards are classes and types.
	Equipment []string  `json:"equipment,omitzero"`
	Hazards   []string  `json:"hazards,omitzero"`
	Controls  []Control `json:"controlPoints,omitzero"`
}

// An OpenPoint is a point with its sentence.
type OpenPoint struct {
	Point   `json:",embed"`
	Message string `json:"message"`
}

// Proposal sets the review out as it stands.
func (r *Review) Proposal() (*Proposal, error) {
	r = r.asCooked()
	assessment, err := r.Assess()
	if err != nil {
		return nil, err
	}
	p := &Proposal{Kind: "StructureProposal", Recipe: r.base.ID, RecipeHash: r.Hash, Lang: r.Lang}
	for i, step := range r.Steps {
		p.Steps = append(p.Steps, ProposedStep{Number: i + 1, Text: step.Text})
	}
	equipment, used := r.equipment()
	classes := map[string]string{}
	for _, e := range equipment {
		classes[e.Ref] = e.Class
	}
	for n, a := range r.Actions() {
		proposed := ProposedAction{Action: *a, SourceSteps: []int{n}, Hazards: a.hazards(r.larder.among(a.Ingredients)), Controls: assessment.ControlsOf(a.ID)}
		if timeout := a.CallAfter(); timeout > 0 {
			proposed.Timeout = document.DurationOf(timeout)
		}
		for _, ref := range used[a.ID] {
			proposed.Equipment = append(proposed.Equipment, classes[ref])
		}
		p.Steps[n-1].Operations = append(p.Steps[n-1].Operations, proposed)
	}
	for _, point := range assessment.Open {
		list := &p.Open
		if point.Step > 0 {
			list = &p.Steps[point.Step-1].Open
		}
		*list = append(*list, OpenPoint{point, point.String()})
	}
	return p, nil
}
