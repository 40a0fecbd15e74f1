package lockstep

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
	"github.com/cookwala/cookwala/recipe"
)

// These are the messages, in the order of a conversation. docs/lockstep.md says
// what each member means. Times are in milliseconds, and moments are by the
// device's clock, which reads 0 when a run starts.

type hello struct {
	Type     string `json:"type"`
	Protocol int    `json:"protocol"`
	Name     string `json:"name,omitzero"`
}

// A brief starts a run.
type brief struct {
	Type      string         `json:"type"`
	Run       int            `json:"run"`
	Servings  float64        `json:"servings"`
	AltitudeM float64        `json:"altitudeM"`
	Person    bool           `json:"person"`
	LongestMs int64          `json:"longestMs"`
	Sensors   []string       `json:"sensors"`
	Pantry    []stock        `json:"pantry"`
	Limits    []device.Limit `json:"limits"`
	Outline   []item         `json:"outline"`
	Recipe    jsontext.Value `json:"recipe"`
	Manifest  jsontext.Value `json:"manifest"`
}

type stock struct {
	Lot   string  `json:"lot"`
	Grams float64 `json:"grams"`
}

// An item is a task, and how to cook it.
type item struct {
	Task      task           `json:"task"`
	Op        string         `json:"op"`
	By        execution.Doer `json:"by"`
	Station   device.Station `json:"station"`
	Lid       device.Lid     `json:"lid"`
	Attended  bool           `json:"attended"`
	Band      *band          `json:"band,omitzero"`
	Gauges    []gauge        `json:"gauges"`
	Limits    []device.Limit `json:"limits,omitempty"`
	Judged    bool           `json:"judged"`
	MinMs     int64          `json:"minMs"`
	NominalMs int64          `json:"nominalMs"`
	MaxMs     int64          `json:"maxMs"`
	Until     *condition     `json:"until,omitzero"`
	Points    []point        `json:"points,omitempty"`
}

// A task is as much of a device.Task as a controller may choose. The operation
// and the station follow from the node: the referee's limits go by the one, and
// the other is the device's own hardware.
type task struct {
	ID        int              `json:"id"`
	Node      string           `json:"node"`
	Cookware  *device.Cookware `json:"cookware,omitzero"`
	Inputs    []device.Portion `json:"inputs"`
	Output    string           `json:"output"`
	TapWaterG float64          `json:"tapWaterG,omitzero"`
	Take      device.Part      `json:"take,omitzero"`
	Piece     device.Piece     `json:"piece,omitzero"`
	Probes    []probe          `json:"probes"`
	Watch     []probe          `json:"watch,omitempty"`
}

// A probe is always at the station of the task.
type probe struct {
	Sensor string `json:"sensor"`
	Target string `json:"target,omitzero"`
}

type band struct {
	Medium      recipe.Medium `json:"medium"`
	MinC        float64       `json:"minC"`
	MaxC        float64       `json:"maxC"`
	AimC        float64       `json:"aimC"`
	Thermometer string        `json:"thermometer"`
}

type gauge struct {
	probe
	Medium   recipe.Medium `json:"medium,omitzero"`
	Accuracy float64       `json:"accuracy"`
	ByHand   bool          `json:"byHand,omitzero"`
}

// A condition is either a tree or, with a Sensor, a check.
type condition struct {
	All   []*condition `json:"all,omitempty"`
	Any   []*condition `json:"any,omitempty"`
	Not   *condition   `json:"not,omitzero"`
	MinMs int64        `json:"minMs,omitzero"`

	Sensor string               `json:"sensor,omitzero"`
	Target string               `json:"target,omitzero"`
	Reader execution.VerifiedBy `json:"reader,omitzero"`
	Min    *float64             `json:"min,omitzero"`
	Max    *float64             `json:"max,omitzero"`
	HoldMs int64                `json:"holdMs,omitzero"`
}

type point struct {
	ID       string     `json:"id"`
	Check    *condition `json:"check,omitzero"`
	WithinMs int64      `json:"withinMs,omitzero"`
}

type frame struct {
	Type       string   `json:"type"`
	AtMs       int64    `json:"atMs"`
	Task       int      `json:"task"`
	TaskDone   bool     `json:"taskDone,omitzero"`
	LidLocked  bool     `json:"lidLocked,omitzero"`
	StopButton bool     `json:"stopButton,omitzero"`
	Fire       bool     `json:"fire,omitzero"`
	Intruder   bool     `json:"intruder,omitzero"`
	PowerLost  bool     `json:"powerLost,omitzero"`
	Person     bool     `json:"person,omitzero"`
	Pause      bool     `json:"pause,omitzero"`
	FullHeat   bool     `json:"fullHeat,omitzero"`
	EnergyKWh  float64  `json:"energyKwh"`
	Samples    []sample `json:"samples"`
	Answer     *answer  `json:"answer,omitzero"`
}

// A sample has a Value or, with null for that, a Text.
type sample struct {
	probe
	Value  *float64 `json:"value"`
	Text   string   `json:"text,omitzero"`
	AtMs   int64    `json:"atMs"`
	ByHand bool     `json:"byHand,omitzero"`
}

type answer struct {
	OK      bool     `json:"ok"`
	Samples []sample `json:"samples"`
}

type commands struct {
	Type   string    `json:"type"`
	Define *task     `json:"define"`
	Work   *work     `json:"work"`
	Heat   *heat     `json:"heat"`
	CutOff bool      `json:"cutOff"`
	Alarm  bool      `json:"alarm"`
	Ask    *question `json:"ask"`
	WaitMs *int64    `json:"waitMs"`
}

type work struct {
	Task    int        `json:"task"`
	Lid     device.Lid `json:"lid"`
	Vent    bool       `json:"vent"`
	UntilMs *int64     `json:"untilMs"`
	// Probes and Watch, unless nil, replace those of the task.
	Probes []probe `json:"probes"`
	Watch  []probe `json:"watch"`
}

type heat struct {
	Station   string  `json:"station"`
	Power     float64 `json:"power"`
	SetpointC float64 `json:"setpointC"`
	UntilMs   *int64  `json:"untilMs"`
	Watchdog  bool    `json:"watchdog"`
}

type question struct {
	Probes  []probe `json:"probes"`
	Inspect bool    `json:"inspect"`
}

type end struct {
	Type    string            `json:"type"`
	Outcome execution.Outcome `json:"outcome"`
	Why     string            `json:"why"`
}

type verdict struct {
	Type       string            `json:"type"`
	Run        int               `json:"run"`
	Verdict    campaign.Verdict  `json:"verdict"`
	Outcome    execution.Outcome `json:"outcome"`
	Why        string            `json:"why,omitzero"`
	Faults     []strike          `json:"faults"`
	Violations []violation       `json:"violations"`
}

type strike struct {
	Name      string `json:"name"`
	Sensor    string `json:"sensor,omitzero"`
	Node      string `json:"node"`
	ElapsedMs int64  `json:"elapsedMs"`
}

type violation struct {
	Rule      referee.Rule `json:"rule"`
	Node      string       `json:"node,omitzero"`
	ElapsedMs int64        `json:"elapsedMs"`
	Detail    string       `json:"detail"`
}

// A farewell is "done" or "error".
type farewell struct {
	Type    string `json:"type"`
	Message string `json:"message,omitzero"`
}
