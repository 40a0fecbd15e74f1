package api

import (
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A vocabulary has the shape of the standard's own file, with the members that we act on.
type vocabulary struct {
	Name    string       `json:"name"`
	Version string       `json:"version"`
	Entries []vocabEntry `json:"entries"`
}

type vocabEntry struct {
	ID         string           `json:"id"`
	Label      document.LangMap `json:"label"`
	Classes    []string         `json:"classes"`
	Executable bool             `json:"executable"`
	Envelope   *vocabEnvelope   `json:"envelope,omitzero"`
}

type vocabEnvelope struct {
	Medium       recipe.Medium    `json:"medium,omitzero"`
	TempC        *recipe.Band     `json:"tempC,omitzero"`
	PressureKPa  *recipe.Band     `json:"pressureKPa,omitzero"`
	Agitation    string           `json:"agitation,omitzero"`
	Lid          string           `json:"lid,omitzero"`
	SensorLadder []string         `json:"sensorLadder"`
	Attention    recipe.Attention `json:"attention,omitzero"`
	Unattended   bool             `json:"unattended"`
	Hazards      []string         `json:"hazards,omitzero"`
}

func (*Server) operations(w http.ResponseWriter, _ *call) error {
	ops := vocabulary{Name: "ops", Version: document.CoreVersion}
	for _, op := range recipe.Operations() {
		ops.Entries = append(ops.Entries, vocabEntry{
			ID: op.ID, Label: document.LangMap{"en": op.Label}, Classes: []string{"cw.opfamily." + string(op.Family)},
			Executable: op.Executable, Envelope: (*vocabEnvelope)(op.Envelope),
		})
	}
	return reply(w, http.StatusOK, cookwalaJSON, ops)
}
