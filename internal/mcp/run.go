package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hub"
)

// A run is the part of a status that an agent can act on.
type run struct {
	ID          string                 `json:"id" doc:"The run_id for watch_run and stop_run."`
	State       execution.State        `json:"state"`
	Seq         int                    `json:"seq" doc:"Rises with every change."`
	Recipe      string                 `json:"recipe,omitzero"`
	Step        *execution.CurrentStep `json:"step,omitzero"`
	MediumTempC *float64               `json:"mediumTempC,omitzero"`
	HumanNeeded *execution.HumanNeeded `json:"humanNeeded,omitzero"`
	Refusal     *execution.Refusal     `json:"refusal,omitzero"`
	Remedy      string                 `json:"remedy,omitzero"`
	Reason      string                 `json:"reason,omitzero" doc:"Why it ended without being served."`
	Warnings    []execution.Warning    `json:"warnings,omitzero"`
	Alerts      []hub.Alert            `json:"alerts,omitzero" doc:"The safety limits that have fired."`
	Simulated   bool                   `json:"simulated,omitzero"`
	Next        string                 `json:"next" doc:"What you can do now."`
	Quoted
}

// asArguments words a remedy, which names flags and members, for a tool's caller.
var asArguments = strings.NewReplacer("--human-present", "human_present", "x-hub-human-present", "human_present", "x-hub-device", "device")

// runOf makes a tool's result of a client's.
func runOf(status *execution.Status, err error) (*run, error) {
	if err != nil {
		return nil, err
	}
	var s hub.Status
	doc, err := document.Of("status", status)
	if err == nil {
		err = doc.Decode(&s)
	}
	return &run{
		ID: s.ID, State: s.State, Seq: s.Seq, Recipe: s.Recipe, Step: s.Step, MediumTempC: s.MediumTempC, HumanNeeded: s.HumanNeeded,
		Refusal: s.Refusal, Remedy: asArguments.Replace(s.Remedy), Reason: s.Reason, Warnings: s.Warnings, Alerts: s.Alerts, Simulated: s.Simulated,
		Next: adviceOn(&s), Quoted: Quoted{TextIsData: true},
	}, err
}

func adviceOn(s *hub.Status) string {
	switch {
	case s.HeatUnknown:
		return "The heat may still be on. Tell the person to look at the device now."
	case s.State == execution.Refused:
		return "Nothing was cooked. Tell the person why."
	case s.State.Final():
		return "The run has ended."
	case s.State == execution.NeedsHuman, s.State == execution.Paused:
		return "It waits for a person, who answers in their console. You cannot. Tell them, then call watch_run with this seq."
	}
	return "Call watch_run with this seq."
}

var startRun = define("start_run", "Start cooking", effect{changes: true, destroys: true},
	"Ask the kitchen to cook a recipe under your mandate. This uses up food and turns on heat. The hub may refuse, or wait for a person to confirm.",
	(*session).startRun)

type startCall struct {
	RecipeID       string   `json:"recipe_id" minLength:"1" maxLength:"512"`
	RecipeHash     string   `json:"recipe_hash,omitzero" is:"hash" doc:"From get_recipe, to cook only the revision that you have read."`
	Servings       float64  `json:"servings,omitzero" exclusiveMinimum:"0"`
	AllergenBlocks []string `json:"allergen_blocks,omitzero" maxItems:"50" maxLength:"80" doc:"Allergens that the dish must not have, beside the household's own."`
	HumanPresent   bool     `json:"human_present,omitzero" doc:"Only if the person has said that they will stay within reach. A real kitchen goes by its sensors or a check-in."`
	Device         string   `json:"device,omitzero" maxLength:"200" doc:"The id of one of the hub's devices, such as robot:kitchen-robot. By default, the first that is free and able."`
	Key            string   `json:"idempotency_key,omitzero" minLength:"1" maxLength:"128" doc:"Your own name for this start. Repeat it with the same arguments and nothing is cooked twice."`
}

func (s *session) startRun(ctx context.Context, in *startCall) (*run, error) {
	recipe, err := s.find(ctx, in.RecipeID, recipeNotFound)
	if err != nil {
		return nil, err
	}
	var terms struct {
		Agent string `json:"agent"`
	}
	if err := s.Mandate.Decode(&terms); err != nil {
		return nil, err
	}
	options := []client.StartOption{client.UnderMandate(s.Mandate)}
	if in.HumanPresent {
		options = append(options, client.HumanPresent())
	}
	if in.Device != "" {
		options = append(options, client.OnDevice(in.Device))
	}
	var named struct {
		ID string `json:"id"`
	}
	if err := recipe.Decode(&named); err != nil {
		return nil, err
	}
	key := s.keyFor(cmp.Or(in.Key, rand.Text()))
	return runOf(s.Hub.client.Start(ctx, execution.Request{
		ID: "ex-" + key[:12], IdempotencyKey: key, Recipe: named.ID, RecipeHash: cmp.Or(in.RecipeHash, recipe.Hash()),
		Servings: in.Servings, AllergenBlocks: in.AllergenBlocks, RequestedBy: terms.Agent,
	}, options...))
}

// keyFor makes an idempotency key of any name. A hub keeps keys for good and a
// model reuses names such as "dinner", so a name holds for one mandate.
func (s *session) keyFor(name string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.Mandate.Hash()+name)))
}

var watchRun = define("watch_run", "Watch a run", reads,
	"Read where a run stands. With after_seq, wait for it to change first.", (*session).watchRun)

type watchCall struct {
	RunID    string   `json:"run_id" minLength:"1" maxLength:"128"`
	AfterSeq *int     `json:"after_seq,omitzero" minimum:"0" doc:"The seq that you saw last."`
	Wait     *float64 `json:"wait_seconds,omitzero" minimum:"0" maximum:"20" doc:"How long to wait for a change; 20 unless given."`
}

const (
	longestWait = 20 * time.Second // within a hub's time for a reply
	pollEvery   = 100 * time.Millisecond
)

// watchRun polls, since a hub in this process cannot stream to it.
func (s *session) watchRun(ctx context.Context, in *watchCall) (*run, error) {
	wait := longestWait
	if in.Wait != nil {
		wait = time.Duration(*in.Wait * float64(time.Second))
	}
	for over := time.After(wait); ; {
		now, err := runOf(s.Hub.client.Status(ctx, in.RunID))
		if err != nil || in.AfterSeq == nil || now.Seq > *in.AfterSeq || now.State.Final() {
			return now, err
		}
		select {
		case <-time.After(pollEvery):
		case <-over:
			return now, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

var stopRun = define("stop_run", "Stop a run", effect{changes: true, destroys: true, repeatable: true},
	"Turn the heat off and end a run. It cannot be resumed. This is always allowed, whatever your mandate says.", (*session).stopRun)

type stopCall struct {
	RunID string `json:"run_id" minLength:"1" maxLength:"128"`
}

func (stopCall) ignoresOthers() {}

func (s *session) stopRun(ctx context.Context, in *stopCall) (*run, error) {
	return runOf(s.Hub.client.Stop(ctx, in.RunID, ""))
}
