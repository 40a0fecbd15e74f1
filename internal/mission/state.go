package mission

import "slices"

// A State is how far a Mission has come.
type State string

// The states. A Mission starts as a Draft, and nothing follows the last three.
const (
	Draft     State = "draft"
	Open      State = "open"
	Enriching State = "enriching"
	Ready     State = "ready"
	Committed State = "committed"
	Executing State = "executing"
	Paused    State = "paused"
	Degraded  State = "degraded"
	Closing   State = "closing"
	Closed    State = "closed"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// Values lists the states.
func (State) Values() []State {
	return []State{Draft, Open, Enriching, Ready, Committed, Executing, Paused, Degraded, Closing, Closed, Failed, Cancelled}
}

// IsFinal reports whether no state follows s.
func (s State) IsFinal() bool { return s == Closed || s == Cancelled || s == Failed }

// IsPlanning reports whether the plan can still change as a whole.
func (s State) IsPlanning() bool { return s == Draft || s == Open || s == Enriching || s == Ready }

// A Role is the part that an actor has in a Mission.
type Role string

// The roles that can change a Mission's state.
const (
	Holder    Role = "holder"
	Initiator Role = "initiator"
	Executor  Role = "executor"
	Arbiter   Role = "arbiter"
)

// The other roles that the rules know. An owner acts as the initiator, and the kernel as the holder.
const (
	Owner        Role = "owner"
	SafetyKernel Role = "safety_kernel"
	Orchestrator Role = "orchestrator"
	Monitor      Role = "monitor"
	Approver     Role = "approver"
)

var anyRole = []Role{Holder, Initiator, Executor, Arbiter}

// entrances says from where each state is entered, and by whom. A Mission that
// is under way cannot be cancelled until it has paused.
var entrances = map[State]struct {
	from []State
	by   []Role
}{
	Open:      {[]State{Draft, Enriching}, anyRole},
	Enriching: {[]State{Open, Ready}, anyRole},
	Ready:     {[]State{Open, Enriching}, anyRole},
	Committed: {[]State{Ready}, []Role{Holder}},
	Executing: {[]State{Committed, Paused, Degraded}, anyRole},
	Paused:    {[]State{Executing, Degraded}, []Role{Holder, Executor, Initiator}},
	Degraded:  {[]State{Executing, Paused}, []Role{Holder, Executor}},
	Closing:   {[]State{Executing, Paused, Degraded}, anyRole},
	Closed:    {[]State{Closing}, []Role{Holder}},
	Cancelled: {[]State{Draft, Open, Enriching, Ready, Committed, Paused}, []Role{Holder, Initiator}},
	Failed:    {[]State{Enriching, Committed, Executing, Paused, Degraded, Closing}, []Role{Holder, Executor}},
}

// CanMoveTo reports whether an actor in the given role may take a Mission from s to next.
func (s State) CanMoveTo(next State, by Role) bool {
	entrance := entrances[next]
	return slices.Contains(entrance.from, s) && slices.Contains(entrance.by, by)
}
