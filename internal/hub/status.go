package hub

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Status is the standard's, with what this hub adds to it.
type Status struct {
	execution.Status
	// Recipe, RecipeHash and Servings are what was asked for.
	Recipe     string             `json:"x-hub-recipe,omitzero"`
	RecipeHash string             `json:"x-hub-recipeHash,omitzero"`
	Servings   float64            `json:"x-hub-servings,omitzero"`
	CreatedAt  document.Timestamp `json:"x-hub-createdAt,omitzero"`
	// Unverified says that the recipe was from a catalog that nobody has signed.
	Unverified bool `json:"x-hub-unverifiedCatalog,omitzero"`
	// Device is the one that cooks it, or that a refusal is about.
	Device string `json:"x-hub-device,omitzero"`
	// Meal is the id of the one that this is a dish of.
	Meal      string              `json:"x-hub-meal,omitzero"`
	Simulated bool                `json:"x-hub-simulated,omitzero"`
	Plan      []execution.Step    `json:"x-hub-plan,omitzero"`
	Warnings  []execution.Warning `json:"x-hub-warnings,omitzero"`
	// Washes are the steps that are to be put into the plan.
	Washes []execution.Wash `json:"x-hub-washes,omitzero"`
	// NoInput is what an appliance cannot sense.
	NoInput []execution.Gap `json:"x-hub-noInput,omitzero"`
	// Remedy says what would get past a refusal.
	Remedy      string    `json:"x-hub-remedy,omitzero"`
	MediumTempC *float64  `json:"x-hub-mediumTempC,omitzero"`
	Question    *Question `json:"x-hub-question,omitzero"`
	// Faults are those that have been injected into a simulation.
	Faults []string `json:"x-hub-faults,omitzero"`
	// Alerts are the latest limits and detectors to have fired.
	Alerts []Alert `json:"x-hub-alerts,omitzero"`
	// Reason says why a run ended without being served.
	Reason string `json:"x-hub-reason,omitzero"`
	// HandedOverAs is the run's id at a device that cooks it by itself.
	HandedOverAs string `json:"x-hub-handedOverAs,omitzero"`
	// HeatUnknown says that the device is out of touch, or never confirmed that it is off.
	HeatUnknown bool `json:"x-hub-heatUnknown,omitzero"`
	// Unsaved marks a status that the disk has not taken yet.
	Unsaved bool `json:"x-hub-unsaved,omitzero"`
}

// A Question says what kind of answer a person is being asked for.
type Question struct {
	Kind string `json:"kind" enum:"do_step,check_food,clear_fault,keep_food,load_food,finish_step,confirm,go_on"`
	// NotEnough says that the last yes did not meet a control point.
	NotEnough bool `json:"notEnough,omitzero"`
	// Measures are the readings that a yes has to come with, in their order.
	Measures []cook.Measure `json:"measures,omitzero"`
	// Steps are those that a yes confirms.
	Steps []string `json:"steps,omitzero"`
	// Foods and Lid say how to load an appliance's pot.
	Foods []cook.Food `json:"foods,omitzero"`
	Lid   device.Lid  `json:"lid,omitzero"`

	longer time.Duration
	// number counts a run's questions.
	number int
}

// The kinds of question, as in package cook.
const (
	DoStep     = "do_step"
	CheckFood  = "check_food"
	ClearFault = "clear_fault"
	KeepFood   = "keep_food"
	LoadFood   = "load_food"
	FinishStep = "finish_step"
	Confirm    = "confirm"
	// GoOn is an executor's, which says what it wants only in words and takes only a yes.
	GoOn = "go_on"
)

// An Alert is a safety event in words.
type Alert struct {
	At     document.Timestamp `json:"at"`
	Limit  string             `json:"limit"`
	Action device.LimitAction `json:"action"`
	Node   string             `json:"node,omitzero"`
	Detail string             `json:"detail"`
	// Asked marks the kernel carrying out a stop that came through the hub.
	Asked bool `json:"asked,omitzero"`
}

func encode(v any) []byte {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		panic(err) // every string came from JSON or from this program, and every number is checked
	}
	return data
}

// Decode returns the status as a value.
func (s Snapshot) Decode() (status Status, err error) {
	err = json.Unmarshal(s.Status, &status)
	return status, err
}

// ForStranger keeps only the state, and whether that is known and on disk. Anyone
// may stop a run, but not learn what was cooking.
func (s Snapshot) ForStranger() Snapshot {
	full, _ := s.Decode() // an unreadable one shows less still
	s.Log, s.Status = nil, encode(Status{Unsaved: full.Unsaved, HeatUnknown: full.HeatUnknown, Status: execution.Status{
		Core: full.Core, Kind: full.Kind, ID: full.ID, Request: full.Request, State: full.State, Seq: full.Seq, UpdatedAt: full.UpdatedAt,
	}})
	return s
}

// Execution returns the latest that is known of one.
func (h *Hub) Execution(ctx context.Context, id string) (Snapshot, error) {
	if r := h.runs.find(id); r != nil {
		return r.snapshot(), nil
	}
	if s, ok := h.ended.get(id); ok {
		return s, nil
	}
	stored, err := h.Store.Execution(ctx, id)
	switch r := h.runs.find(id); {
	case r != nil: // it has just begun, and the store may be ahead of what others are shown
		return r.snapshot(), nil
	case err != nil:
		return Snapshot{}, err
	case stored == nil:
		return Snapshot{}, denial.Errorf(denial.NotFound, "there is no execution %.140q", id)
	case stored.State.Final():
		h.ended.put(stored.Snapshot)
	}
	return stored.Snapshot, nil
}

// UnderWay returns the executions that have not ended, oldest first.
func (h *Hub) UnderWay() (runs []Snapshot) {
	for _, r := range h.runs.all() {
		if s := r.snapshot(); !s.State.Final() {
			runs = append(runs, s)
		}
	}
	return runs
}

// Current returns the oldest execution that is under way, if there is one.
func (h *Hub) Current() (Snapshot, bool) {
	if runs := h.UnderWay(); runs != nil {
		return runs[0], true
	}
	return Snapshot{}, false
}

// ExecutionLog returns the signed log of a run that has ended.
func (h *Hub) ExecutionLog(ctx context.Context, id string) ([]byte, error) {
	switch s, err := h.Execution(ctx, id); {
	case err != nil:
		return nil, err
	case s.State == execution.Refused:
		return nil, denial.Errorf(denial.NotFound, "the request was refused, so there is no log")
	case !s.State.Final() || s.Log == nil:
		return nil, denial.Errorf(denial.NotFound, "there is no log until the run has ended; it is %s", s.State)
	default:
		return s.Log, nil
	}
}

// Executions returns a page of statuses, newest first, and the cursor of the
// next page, or 0. The first page has the cursor 0, and an empty state is any.
func (h *Hub) Executions(ctx context.Context, state execution.State, cursor int64, limit int) (page []Snapshot, next int64, err error) {
	if cursor == 0 {
		cursor = math.MaxInt64
	}
	stored, err := h.Store.Executions(ctx, state, cursor, limit+1)
	if len(stored) > limit {
		stored, next = stored[:limit], stored[limit-1].Place
	}
	for _, e := range stored {
		if r := h.runs.find(e.ID); r != nil {
			e.Snapshot = r.snapshot()
		}
		if state == "" || e.State == state {
			page = append(page, e.Snapshot)
		}
	}
	return page, next, err
}

// An endedCache spares the store from clients that go on polling a run that is over.
type endedCache struct {
	mu   sync.RWMutex
	byID map[string]Snapshot
}

func (c *endedCache) get(id string) (Snapshot, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	s, ok := c.byID[id]
	return s, ok
}

func (c *endedCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byID = nil
}

func (c *endedCache) put(s Snapshot) {
	const most = 256
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil || len(c.byID) == most {
		c.byID = make(map[string]Snapshot)
	}
	c.byID[s.ID] = s
}
