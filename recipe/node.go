package recipe

import "github.com/cookwala/cookwala/document"

// A Node is one step of a process. Op, Params and Until control the cooking.
type Node struct {
	ID string `json:"id" is:"ref"`
	Op string `json:"op" is:"vocabId"`
	// Inputs and Into name ingredients, equipment or other nodes' outputs.
	Inputs        []string            `json:"inputs,omitzero" is:"ref"`
	Output        string              `json:"output,omitzero" is:"ref"`
	Into          string              `json:"into,omitzero" is:"ref"`
	Equipment     []string            `json:"equipment,omitzero" is:"ref"`
	Params        Params              `json:"params,omitzero"`
	Until         *Condition          `json:"until,omitzero" as:"Tree"`
	OnTimeout     FailureAction       `json:"onTimeout,omitzero"`
	OnFail        FailureAction       `json:"onFail,omitzero"`
	Retry         Retry               `json:"retry,omitzero"`
	Attention     Attention           `json:"attention,omitzero"`
	Assignment    Assignment          `json:"assignment,omitzero"`
	HumanOptional bool                `json:"humanOptional,omitzero"`
	Timing        Timing              `json:"timing,omitzero"`
	Hazards       []string            `json:"hazards,omitzero" is:"ref"`
	CCP           string              `json:"ccp,omitzero" is:"ref"`
	Optional      bool                `json:"optional,omitzero"`
	Variants      []Variant           `json:"variants,omitzero"`
	Skill         string              `json:"skill,omitzero"`
	Notes         document.LangMap    `json:"notes,omitzero"`
	SourceSteps   []int               `json:"sourceSteps,omitzero" minimum:"1"`
	Energy        *EnergyEstimate     `json:"energy,omitzero"`
	Alternatives  []Alternative       `json:"alternatives,omitzero"`
	Pre           []FoodState         `json:"pre,omitzero"`
	Post          []FoodState         `json:"post,omitzero"`
	Pause         Pause               `json:"pause,omitzero"`
	FailureModes  []FailureMode       `json:"failureModes,omitzero"`
	Affordances   *Affordances        `json:"affordances,omitzero"`
	Space         *Space              `json:"space,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// adoptTarget copies a target written on the node into its params, which win
// if they have one too.
func (n *Node) adoptTarget() {
	target, stray := n.Extensions["target"]
	if !stray || n.Params.has("target") {
		return
	}
	if n.Params == nil {
		n.Params = Params{}
	}
	n.Params["target"] = target
}

// A FailureAction is what to do when a step fails or runs out of time.
type FailureAction string

// The responses to a failed step.
const (
	ActionRetry        FailureAction = "retry"
	ActionExtend       FailureAction = "extend"
	ActionAskHuman     FailureAction = "ask_human"
	ActionHandoffHuman FailureAction = "handoff_human"
	ActionSkipOptional FailureAction = "skip_optional"
	ActionAbortSafe    FailureAction = "abort_safe"
)

// Values lists the responses to a failed step.
func (FailureAction) Values() []FailureAction {
	return []FailureAction{ActionRetry, ActionExtend, ActionAskHuman, ActionHandoffHuman, ActionSkipOptional, ActionAbortSafe}
}

// Retry bounds ActionRetry and ActionExtend.
type Retry struct {
	Max        *int                `json:"max,omitzero" minimum:"0"`
	ExtendBy   document.Duration   `json:"extendBy,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Assignment says who may do a step. With Allowed unset, anyone may.
type Assignment struct {
	Allowed    []string            `json:"allowed,omitzero" enum:"human,robot,appliance,any"`
	Preferred  string              `json:"preferred,omitzero" enum:"human,robot,appliance"`
	Reason     string              `json:"reason,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Timing places a step in time, relative to its neighbours or to serving.
type Timing struct {
	StartAfter document.Duration   `json:"startAfter,omitzero"`
	NextWithin document.Duration   `json:"nextWithin,omitzero"`
	NotBefore  string              `json:"notBefore,omitzero"`
	CanPause   *bool               `json:"canPause,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Pause says whether a step can be interrupted, and for how long.
type Pause struct {
	Pausable    *bool               `json:"pausable,omitzero"`
	SafeState   []string            `json:"safeState,omitzero"`
	MaxPause    document.Duration   `json:"maxPause,omitzero"`
	OnExceeded  PauseAction         `json:"onExceeded,omitzero"`
	ResumeCheck []FoodState         `json:"resumeCheck,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A PauseAction is what to do after a pause that lasted too long.
type PauseAction string

// The responses to a long pause.
const (
	ResumeWithExtension PauseAction = "resume_with_extension"
	ReheatThenResume    PauseAction = "reheat_then_resume"
	RestartNode         PauseAction = "restart_node"
	Salvage             PauseAction = "salvage"
	Discard             PauseAction = "discard"
)

// Values lists the responses to a long pause.
func (PauseAction) Values() []PauseAction {
	return []PauseAction{ResumeWithExtension, ReheatThenResume, RestartNode, Salvage, Discard}
}

// A Variant is the same operation done to another taste, such as a firm yolk.
type Variant struct {
	ID         string              `json:"id"`
	Label      document.LangMap    `json:"label,omitzero"`
	Params     Params              `json:"params,omitzero"`
	Until      *Condition          `json:"until,omitzero"`
	MaxTime    document.Duration   `json:"maxTime,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An Alternative reaches a step's result by other means.
type Alternative struct {
	ID         string              `json:"id"`
	Op         string              `json:"op" is:"vocabId"`
	Equipment  []string            `json:"equipment,omitzero"`
	Params     Params              `json:"params,omitzero"`
	Until      *Condition          `json:"until,omitzero" as:"Tree"`
	Energy     *EnergyEstimate     `json:"energy,omitzero"`
	TimeFactor *float64            `json:"timeFactor,omitzero"`
	Quality    string              `json:"quality,omitzero" enum:"better,same,minor_loss,noticeable_loss"`
	When       []string            `json:"when,omitzero"`
	Label      document.LangMap    `json:"label,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A FailureMode is a known way for a step to go wrong.
type FailureMode struct {
	Incident   string              `json:"incident"`
	Likelihood string              `json:"likelihood,omitzero" enum:"low,medium,high"`
	Detect     []Condition         `json:"detect,omitzero"`
	Prevent    []string            `json:"prevent,omitzero"`
	Playbook   string              `json:"playbook,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Affordances are the physical demands that a step makes of a robot.
type Affordances struct {
	Grasp       []string            `json:"grasp,omitzero"`
	ForceN      Range               `json:"forceN,omitzero"`
	PrecisionMm *float64            `json:"precisionMm,omitzero"`
	Tools       []string            `json:"tools,omitzero"`
	TwoHanded   bool                `json:"twoHanded,omitzero"`
	LiftKg      *float64            `json:"liftKg,omitzero"`
	Hygiene     []string            `json:"hygiene,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// Space is the room that a step takes up.
type Space struct {
	Zone                string              `json:"zone,omitzero"`
	AreaCm2             *float64            `json:"areaCm2,omitzero"`
	KeepClearOfChildren bool                `json:"keepClearOfChildren,omitzero"`
	Extensions          document.Extensions `json:",embed"`
}
