// Package vectors puts the standard's published test vectors to the code that
// the commands themselves use.
package vectors

import (
	"bytes"
	"fmt"
	"os"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// kinds has a line for each kind of vector that is supported.
var kinds = map[string]judge{
	"certification":        takes(certification),
	"certification_set":    takes(certificationSet),
	"disclosure":           takes(disclosure),
	"disclosure_policy":    takes(disclosurePolicy),
	"dryrun":               takes(dryRun),
	"envelope":             ifMember("/sensors", takes(ladder), takes(trace)),
	"execution_transition": takes(executionTransition),
	"hash":                 hash,
	"ledger":               ifMember("/events", ledgerChain, takes(ledgerFork)),
	"mission_transition":   takes(missionTransition),
	"plausibility":         takes(plausibility),
	"registry_name":        takes(registryName),
	"registry_version":     takes(registryVersion),
	"sensor_trust":         takes(sensorTrust),
	"signal_policy":        signalPolicy,
	"signature":            ifMember("/seed", takes(rawSignature), takes(signature)),
	"sms_parse":            takes(smsParse),
	"units":                ifMember("/quantity", takes(quantity), takes(conversion)),
}

// A judge gives our output for a vector's input. It sees neither the vector's
// id nor what is expected.
type judge func(input *document.Document) (output any, err error)

// object is an output, whose only use is to be compared as JSON.
type object = map[string]any

// takes makes a judge of a function with a typed input.
func takes[In any](f func(In) (any, error)) judge {
	return func(input *document.Document) (any, error) {
		var in In
		if err := input.Decode(&in); err != nil {
			return nil, err
		}
		return f(in)
	}
}

// ifMember serves the kinds that have inputs of two shapes.
func ifMember(pointer string, with, without judge) judge {
	return func(input *document.Document) (any, error) {
		if input.At(pointer) != nil {
			return with(input)
		}
		return without(input)
	}
}

type vector struct {
	ID          string       `json:"id"`
	Kind        string       `json:"kind"`
	Profile     string       `json:"profile,omitzero"`
	RFC         string       `json:"rfc,omitzero"`
	Description string       `json:"description"`
	Input       document.Raw `json:"input"`
	Expected    document.Raw `json:"expected"`
}

var vectorSchema = schema.ValidatorOf[vector]()

// Run runs the named suites, or all. The folder is the standard's conformance
// folder, or the one that holds it.
func Run(dir string, names ...string) (report.Run, error) {
	files, err := find(dir, names)
	if err != nil {
		return report.Run{}, err
	}
	var run report.Run
	for _, file := range files {
		suite, err := file.run()
		if err != nil {
			return report.Run{}, err
		}
		run.Suites = append(run.Suites, suite)
	}
	return run, nil
}

func (f suiteFile) run() (report.Suite, error) {
	r, err := os.Open(f.path)
	if err != nil {
		return report.Suite{}, err
	}
	defer r.Close()
	doc, err := document.Read(f.path, r)
	if err != nil {
		return report.Suite{}, err
	}
	vectors, err := decodeSuite(doc)
	if err != nil {
		return report.Suite{}, err
	}
	suite := report.Suite{Name: f.name, FileHash: doc.Hash()}
	for _, v := range vectors {
		outcome, detail := v.run()
		suite.Cases = append(suite.Cases, report.Case{ID: v.ID, Outcome: outcome, Detail: detail, Expected: v.Expected})
	}
	return suite, nil
}

func decodeSuite(doc *document.Document) ([]vector, error) {
	trees, _ := doc.Value().([]any)
	if len(trees) == 0 {
		return nil, new(doc.Problem("", "this is not a suite, which is an array of one or more vectors"))
	}
	validator, err := vectorSchema()
	if err != nil {
		return nil, err
	}
	for i, tree := range trees {
		if violations := validator.Check(tree); violations != nil {
			return nil, new(doc.Problem(document.Pointer(i), "this is not a vector: "+violations[0].Message))
		}
	}
	var vectors []vector
	if err := doc.Decode(&vectors); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for i, v := range vectors {
		if seen[v.ID] {
			return nil, new(doc.Problem(document.Pointer(i, "id"), "an earlier vector has this id"))
		}
		seen[v.ID] = true
	}
	return vectors, nil
}

func (v vector) run() (outcome report.Outcome, detail string) {
	judge := kinds[v.Kind]
	if judge == nil {
		return report.Unsupported, fmt.Sprintf("kind %.60s", v.Kind)
	}
	got, want, err := v.outputs(judge)
	switch {
	case err != nil:
		return report.Failed, "the input cannot be judged: " + err.Error()
	case !bytes.Equal(got.Canonical(), want.Canonical()):
		return report.Failed, fmt.Sprintf("got %.1000s, expected %.1000s", got.Canonical(), want.Canonical())
	}
	return report.Passed, ""
}

func (v vector) outputs(judge judge) (got, want *document.Document, err error) {
	input, err := document.Parse("input", v.Input)
	if err != nil {
		return nil, nil, err
	}
	output, err := judge(input)
	if err != nil {
		return nil, nil, err
	}
	if got, err = document.Of("output", output); err != nil {
		return nil, nil, err
	}
	want, err = document.Parse("expected", v.Expected)
	return got, want, err
}
