package execution

import "slices"

// A State is a stage in the life of a run.
type State string

// The states of a run.
const (
	Accepted   State = "accepted"
	Refused    State = "refused"
	Preparing  State = "preparing"
	Running    State = "running"
	Paused     State = "paused"
	NeedsHuman State = "needs_human"
	Stopping   State = "stopping"
	Stopped    State = "stopped"
	Completed  State = "completed"
	Failed     State = "failed"
)

// Values lists the states.
func (State) Values() []State {
	return []State{Accepted, Refused, Preparing, Running, Paused, NeedsHuman, Stopping, Stopped, Completed, Failed}
}

var transitions = map[State][]State{
	Accepted:   {Preparing, Refused, Stopped},
	Preparing:  {Running, NeedsHuman, Stopping, Failed},
	Running:    {Paused, NeedsHuman, Stopping, Completed, Failed},
	Paused:     {Running, Stopping},
	NeedsHuman: {Running, Stopping, Failed},
	Stopping:   {Stopped},
}

// CanMoveTo reports whether a run may go from s straight to next.
func (s State) CanMoveTo(next State) bool { return slices.Contains(transitions[s], next) }

// Final reports whether a run in this state is over.
func (s State) Final() bool { return s == Refused || s == Stopped || s == Completed || s == Failed }
