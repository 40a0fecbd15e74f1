// Package engine is all that runs in WebAssembly: the dry run of the TypeScript
// SDK, and the live pages of the static site. It is plain Go, so the site's
// first pages are drawn by it too, and cmd/wasm only hands it to JavaScript.
//
// Whatever it imports is in the committed module, which has to be built again
// when that changes. So it is given its recipes and devices, and imports little.
package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// options are the flags of the dryrun command.
type options struct {
	HumanPresent   bool                `json:"humanPresent"`
	NoModel        bool                `json:"noModel"`
	Vulnerable     bool                `json:"vulnerable"`
	Servings       *float64            `json:"servings"`
	AllergenBlocks []string            `json:"allergenBlocks"`
	AltitudeM      float64             `json:"altitudeM"`
	Now            *document.Timestamp `json:"now"`
}

// DryRun admits a recipe as the dryrun command does where there is no household.
// What is wrong with an input is a [document.Problem], whose File is "recipe",
// "device" or "options".
func DryRun(recipe, device, optionsJSON []byte, now time.Time) (*execution.Plan, error) {
	order, err := readOptions(optionsJSON, now)
	if err != nil {
		return nil, err
	}
	if order.Recipe, err = document.Parse("recipe", recipe); err != nil {
		return nil, err
	}
	if order.Device, err = document.Parse("device", device); err != nil {
		return nil, err
	}
	job, err := cook.Admit(order)
	if err != nil {
		return nil, err
	}
	return job.Plan, nil
}

func readOptions(text []byte, now time.Time) (cook.Order, error) {
	wrong := func(pointer, message string) (cook.Order, error) {
		return cook.Order{}, &document.Problem{File: "options", Pointer: pointer, Severity: document.SeverityError, Message: message}
	}
	// A misspelt allergenBlocks must not pass for no blocks, nor a NaN, which arrives as null, for 0.
	var (
		o       options
		members map[string]any
	)
	err := errors.Join(json.Unmarshal(text, &o, json.RejectUnknownMembers(true)), json.Unmarshal(text, &members))
	if bad, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(bad, json.ErrUnknownName) {
		return wrong(string(bad.JSONPointer), "there is no such option; there are humanPresent, noModel, vulnerable, servings, allergenBlocks, altitudeM and now")
	} else if ok {
		return wrong(string(bad.JSONPointer), "is of the wrong type")
	} else if err != nil {
		return wrong("", "must be an object")
	}
	for name, value := range members {
		if value == nil {
			return wrong(document.Pointer(name), "has no value; give it one, or leave it out")
		}
	}

	order := cook.Order{AllergenBlocks: o.AllergenBlocks}
	if o.Servings != nil {
		if order.Servings = *o.Servings; order.Servings <= 0 {
			return wrong("/servings", "must be above 0")
		}
	}
	if o.AltitudeM < -500 || o.AltitudeM > 6000 {
		return wrong("/altitudeM", "must be from -500 to 6000 metres")
	}
	if o.Now != nil {
		if now, err = o.Now.Value(); err != nil {
			return wrong("/now", "must be a time such as 2026-10-01T12:00:00Z")
		}
	}
	order.Conditions = execution.Conditions{
		HumanPresent: o.HumanPresent, NoModel: o.NoModel, Vulnerable: o.Vulnerable, AltitudeM: o.AltitudeM, Now: now.Truncate(time.Millisecond),
	}
	return order, nil
}

// Answer does some work, and gives JSON with its "result", or the "problem" of
// an input, or an "error". A panic is an error, since it would end the module.
func Answer(work func() (any, error)) (text string) {
	var answer struct {
		Result  any               `json:"result,omitzero"`
		Problem *document.Problem `json:"problem,omitzero"`
		Error   string            `json:"error,omitzero"`
	}
	defer func() {
		if cause := recover(); cause != nil {
			answer.Error = fmt.Sprint(cause)
		}
		data, err := document.Marshal(answer)
		if text = string(data); err != nil {
			text = `{"error": "the answer cannot be written as JSON"}`
		}
	}()
	if result, err := work(); err == nil {
		answer.Result = result
	} else {
		answer.Error = err.Error()
		answer.Problem, _ = errors.AsType[*document.Problem](err)
	}
	return
}
