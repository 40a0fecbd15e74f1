// Package logexport writes an execution log as a LeRobot episode or as an
// OpenTelemetry trace. Both are written from a Run, which has only what the log's
// consent lets out, so that neither format has a rule about privacy of its own.
package logexport

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// A trace counts nanoseconds from 1970 in 64 bits. A time outside these years is
// from a clock that was never set.
const firstYear, lastYear = 1971, 2200

// Options say how a log is exported.
type Options struct {
	Lang string
	// Local is for a result that stays at home, and so needs no consent.
	Local bool
	Now   time.Time
	// Secret keys the ids of open data, and is called for nothing else.
	Secret func() ([]byte, error)
}

// A Run is a log, joined to its recipe and cut down to what may be exported.
type Run struct {
	// ID is the log's id or, in open data, what stands for it.
	ID string
	// Lang is that of the steps' words, which the recipe may not have in the one asked for.
	Lang string
	// Warnings tell the person who exports what was left out.
	Warnings []string

	dish, recipe, recipeHash string
	device                   execution.LogDevice
	outcome                  execution.Outcome
	consent                  execution.Consent
	privacy                  execution.Privacy
	period
	energyKwh     *float64
	interventions int
	steps         []step
	events        []event
	// tasks has the words of each of the recipe's steps, done or not, in order.
	tasks []task
	// Without these a reader would take the figures for measurements.
	simulated, unmeasured bool
}

// A period has the zero time for an end that the log does not give.
type period struct{ start, end time.Time }

type step struct {
	period
	node, op   string
	verifiedBy execution.VerifiedBy
	envelopeOK bool
	deviation  execution.DeviationKind
}

type event struct {
	at            time.Time
	limit, action string
}

type task struct {
	node, words string
	// bare is the operation and its inputs, for a step without words that may be used.
	bare string
}

// Prepare checks a log, its consent and its recipe, in that order.
func Prepare(recipeDoc, logDoc *document.Document, o Options) (*Run, error) {
	log, err := readLog(logDoc)
	if err != nil {
		return nil, err
	}
	if !o.Local {
		if err := checkConsent(logDoc, log.Consent, o.Now); err != nil {
			return nil, err
		}
	}
	if err := conformance.ValidateAs(conformance.KindRecipe, recipeDoc).Err(); err != nil {
		return nil, err
	}
	if hash := recipeDoc.Hash(); hash != log.RecipeHash {
		return nil, problem(logDoc, "/recipeHash", fmt.Sprintf("this run did not cook %s, whose hash is %s", recipeDoc.Name(), hash),
			fmt.Sprintf("give the revision of %.200s that has the log's hash", log.Recipe))
	}
	r, err := recipe.Decode(recipeDoc)
	if err != nil {
		return nil, err
	}
	run, err := runOf(logDoc, log)
	if err != nil {
		return nil, err
	}
	run.word(r, o.Lang)
	if log.Consent.Dataset == Open {
		secret, err := o.Secret()
		if err != nil {
			return nil, err
		}
		run.anonymize(r, secret)
	}
	return run, nil
}

// readLog relies on the schema for two things: an id has no separator of paths,
// and a consent has no term, such as an expiry, that we would overlook.
func readLog(doc *document.Document) (*execution.Log, error) {
	if string(doc.At("/kind")) == `"Recipe"` || doc.At("/process") != nil {
		return nil, problem(doc, "", "this is a recipe, where a log is expected", "give the log that cook --json or status --log --json prints")
	}
	if err := conformance.ValidateAs(conformance.KindLog, doc).Err(); err != nil {
		return nil, err
	}
	log := new(execution.Log)
	return log, doc.Decode(log)
}

func runOf(doc *document.Document, log *execution.Log) (*Run, error) {
	var failed error
	instant := func(stamp document.Timestamp, place ...any) time.Time {
		if stamp == "" {
			return time.Time{}
		}
		t, err := stamp.Value()
		if err != nil || t.Year() < firstYear || t.Year() > lastYear {
			failed = cmp.Or(failed, problem(doc, document.Pointer(place...),
				fmt.Sprintf("only times from %d to %d can be exported", firstYear, lastYear), "check the device's clock"))
		}
		return t.UTC()
	}
	run := &Run{
		ID: log.ID, recipe: log.Recipe, recipeHash: log.RecipeHash, device: log.Device, outcome: log.Outcome,
		consent: log.Consent, privacy: log.Privacy, energyKwh: log.EnergyKwh, interventions: len(log.HumanInterventions),
		period:     period{instant(log.StartedAt, "startedAt"), instant(log.EndedAt, "endedAt")},
		simulated:  string(doc.At("/x-simulated")) == "true",
		unmeasured: string(doc.At("/x-envelopes")) == `"`+notMeasured+`"`,
	}
	for i, s := range log.Steps {
		done := step{
			period: period{instant(s.StartedAt, "steps", i, "startedAt"), instant(s.EndedAt, "steps", i, "endedAt")},
			node:   s.Node, op: s.Op, verifiedBy: s.VerifiedBy, envelopeOK: s.EnvelopeOK,
		}
		if s.Deviation != nil {
			done.deviation = s.Deviation.Kind
		}
		run.steps = append(run.steps, done)
	}
	for i, e := range log.SafetyEvents {
		run.events = append(run.events, event{instant(e.At, "safetyEvents", i, "at"), e.Limit, string(e.Action)})
	}
	return run, failed
}

// notMeasured is how a guided cook's log says that envelopeOk is no finding.
const notMeasured = "not_measured"

func (run *Run) word(r *recipe.Recipe, lang string) {
	written := draft.Of(r, lang)
	run.dish, run.Lang = cmp.Or(draft.OneLine(ingredient.Pick(r.Dish.Names, "en").Text), r.ID), written.Lang
	for i, node := range r.Process.Nodes {
		t := task{node: node.ID, bare: strings.TrimSpace(opWords(node.Op) + " " + strings.Join(node.Inputs, ", "))}
		// An imported recipe has its words in the steps as they were written.
		if source, _, _ := node.Params.Number("sourceStep"); source >= 1 || r.Text[run.Lang].Steps[node.ID] != "" {
			t.words = written.Steps[i].Text
		}
		run.tasks = append(run.tasks, t)
	}
}

func opWords(op string) string {
	return strings.ReplaceAll(op[strings.LastIndexByte(op, '.')+1:], "_", " ")
}

func problem(doc *document.Document, pointer, message, remedy string) error {
	p := doc.Problem(pointer, message)
	p.Suggestion = remedy
	return &p
}

func fileProblem(path, message, remedy string) error {
	return &document.Problem{File: path, Severity: document.SeverityError, Message: message, Suggestion: remedy}
}
