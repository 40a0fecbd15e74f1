package recipe

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// Process is the executable part of a recipe; see [NewGraph] for its order.
type Process struct {
	Nodes          []Node              `json:"nodes" minItems:"1"`
	Edges          Edges               `json:"edges,omitzero" or:"implicit-from-inputs"`
	ParallelGroups [][]string          `json:"parallelGroups,omitzero"`
	ActiveTime     document.Duration   `json:"activeTime,omitzero"`
	TotalTime      document.Duration   `json:"totalTime,omitzero"`
	MakeAhead      []MakeAhead         `json:"makeAhead,omitzero"`
	Extensions     document.Extensions `json:",embed"`
}

// MakeAhead is a point at which the process may be left for a while.
type MakeAhead struct {
	Until      string              `json:"until,omitzero"`
	MaxAdvance document.Duration   `json:"maxAdvance,omitzero"`
	Storage    string              `json:"storage,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Edges are the orderings that a recipe states beyond those that follow from
// its steps' inputs. In JSON, none is written "implicit-from-inputs".
type Edges []Edge

const implicitEdges = "implicit-from-inputs"

// MarshalJSON implements [json.Marshaler].
func (e Edges) MarshalJSON() ([]byte, error) {
	if len(e) == 0 {
		return json.Marshal(implicitEdges)
	}
	return json.Marshal([]Edge(e), json.Deterministic(true))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (e *Edges) UnmarshalJSON(data []byte) error {
	var word string
	if json.Unmarshal(data, &word) != nil {
		return json.Unmarshal(data, (*[]Edge)(e))
	}
	if word != implicitEdges && string(data) != "null" {
		return fmt.Errorf("must be a list of edges or %q", implicitEdges)
	}
	*e = Edges{}
	return nil
}

// An Edge orders two nodes, named by id.
type Edge struct {
	From       string              `json:"from"`
	To         string              `json:"to"`
	Type       EdgeType            `json:"type,omitzero"`
	Lag        document.Duration   `json:"lag,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An EdgeType says which ends of two steps are ordered. Unset is FinishToStart.
type EdgeType string

// The types of edge.
const (
	FinishToStart  EdgeType = "finish_to_start"
	StartToStart   EdgeType = "start_to_start"
	FinishToFinish EdgeType = "finish_to_finish"
)

// Values lists the types of edge.
func (EdgeType) Values() []EdgeType { return []EdgeType{FinishToStart, StartToStart, FinishToFinish} }
