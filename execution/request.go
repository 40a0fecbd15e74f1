// Package execution holds the documents of one cooking run, from the request to
// the log, and the dry run that decides whether a device may start it.
package execution

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// The kind member of each document in this package.
const (
	KindRequest        = "ExecuteRequest"
	KindStopRequest    = "StopRequest"
	KindStatus         = "ExecutionStatus"
	KindLog            = "ExecutionLog"
	KindRecall         = "Recall"
	KindIncidentReport = "IncidentReport"
)

// A Request asks for exactly one revision of a recipe to be cooked.
type Request struct {
	Core       string `json:"core" is:"coreVersion"`
	Kind       string `json:"kind" const:"ExecuteRequest"`
	ID         string `json:"id" is:"id"`
	Recipe     string `json:"recipe" is:"globalRef"`
	RecipeHash string `json:"recipeHash" is:"hash"`
	// Servings is the recipe's own yield if unset.
	Servings    float64            `json:"servings,omitzero" exclusiveMinimum:"0"`
	ServeBy     document.Timestamp `json:"serveBy,omitzero"`
	RequestedBy string             `json:"requestedBy"`
	// Mandate must be present when RequestedBy is an agent.
	Mandate        *trust.AgentMandate `json:"mandate,omitzero"`
	AllergenBlocks []string            `json:"allergenBlocks,omitzero"`
	OperatingMode  string              `json:"operatingMode,omitzero"`
	IdempotencyKey string              `json:"idempotencyKey" minLength:"8" maxLength:"128"`
	Extensions     document.Extensions `json:",embed"`
}

// A StopRequest asks for a run to end safely. Anyone may send one.
type StopRequest struct {
	Core        string `json:"core" is:"coreVersion"`
	Kind        string `json:"kind" const:"StopRequest"`
	Execution   string `json:"execution" is:"id"`
	RequestedBy string `json:"requestedBy"`
	Reason      string `json:"reason,omitzero" maxLength:"300"`
}
