package kernel

// A Tally is what each lot of food takes with it from one step to the next, and
// so from one kernel to the next when a dish moves between devices.
type Tally struct {
	spent map[string][]budget
	// owed has the core temperatures that were not shown when a run ended.
	owed map[string]*Core
}

// NewTally returns that of a dish that has not been started.
func NewTally() *Tally {
	return &Tally{spent: map[string][]budget{}, owed: map[string]*Core{}}
}

// collectDebts ends a run that is given food which another left undercooked,
// unless it is taking up the very step that was cut short.
func (k *Kernel) collectDebts() {
	for _, input := range k.step.Task.Inputs {
		if owed := k.tally.owed[input.Lot]; owed != nil && input.Lot != k.step.Task.Output {
			k.end(coreEvent(owed))
		}
	}
}
