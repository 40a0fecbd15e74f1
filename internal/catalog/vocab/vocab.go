// Package vocab writes out the vocabularies that this program has the data for.
package vocab

import (
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A Vocabulary has the shape of the standard's own file, with the members that we act on.
type Vocabulary struct {
	Name    string  `json:"name"`
	Version string  `json:"version"`
	Entries []Entry `json:"entries"`
}

// An Entry is one term.
type Entry struct {
	ID         string           `json:"id"`
	Label      document.LangMap `json:"label"`
	Classes    []string         `json:"classes,omitzero"`
	Executable *bool            `json:"executable,omitzero"`
	Envelope   *Envelope        `json:"envelope,omitzero"`
}

// An Envelope is the physical meaning of an operation.
type Envelope struct {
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

// All returns every one.
func All() []Vocabulary { return []Vocabulary{Operations(), incidents()} }

// Operations returns the vocabulary "ops".
func Operations() Vocabulary {
	ops := Vocabulary{Name: "ops", Version: document.CoreVersion}
	for _, op := range recipe.Operations() {
		ops.Entries = append(ops.Entries, Entry{
			ID: op.ID, Label: document.LangMap{"en": op.Label}, Classes: []string{"cw.opfamily." + string(op.Family)},
			Executable: new(op.Executable), Envelope: (*Envelope)(op.Envelope),
		})
	}
	return ops
}

func incidents() Vocabulary {
	v := Vocabulary{Name: "incidents", Version: document.CoreVersion}
	for _, id := range recipe.IncidentTypes() {
		label := strings.ReplaceAll(strings.TrimPrefix(id, "cw.incident."), "_", " ")
		v.Entries = append(v.Entries, Entry{ID: id, Label: document.LangMap{"en": label}})
	}
	return v
}
