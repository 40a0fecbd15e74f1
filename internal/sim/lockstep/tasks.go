package lockstep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/device"
)

// These keep a controller's own tasks to what the simulator can do, and soon.
const (
	mostOwnTasks = 1000
	mostInputs   = 64
	mostProbes   = 32
	longestID    = 200
	// The simulator follows each portion of each ingredient apart, so to split a
	// lot and join it again doubles its work.
	mostPortions = 4096
)

// A taskList holds the tasks that a controller may give: those of the outline,
// and its own.
type taskList struct {
	byID    map[int]*listed
	byNode  map[string]*item
	sensors []string
	// highest is the ID of the latest task to be given, and own counts definitions.
	highest, own int
	// portions is never less than a lot has, whichever tasks the device has missed.
	portions map[string]int
}

type listed struct {
	task
	own, given bool
}

func newTaskList(b *brief) *taskList {
	l := &taskList{byID: map[int]*listed{}, byNode: map[string]*item{}, sensors: b.Sensors, portions: map[string]int{}}
	for i, it := range b.Outline {
		l.byID[it.Task.ID], l.byNode[it.Task.Node] = &listed{task: it.Task}, &b.Outline[i]
	}
	for _, s := range b.Pantry {
		l.portions[s.Lot] = 1
	}
	return l
}

// define lists a task of the controller's own, in place of any with its ID.
func (l *taskList) define(t *task) error {
	if t == nil {
		return nil
	}
	switch l.own++; {
	case l.own > mostOwnTasks:
		return fmt.Errorf("/define: a run may have %d tasks of the controller's own", mostOwnTasks)
	case t.ID <= l.highest:
		return fmt.Errorf("/define/id is %d, and has to be above %d: tasks are defined once, before they are given", t.ID, l.highest)
	case l.byNode[t.Node] == nil:
		return fmt.Errorf("/define/node is %s, which is no step of the recipe", quote(t.Node))
	}
	if err := cmp.Or(checkTask(t), l.checkSensors("/define/probes", t.Probes), checkProbes("/define/watch", t.Watch)); err != nil {
		return err
	}
	l.byID[t.ID] = &listed{task: *t, own: true}
	return nil
}

// give returns the task that w names, and the probes for the person to watch.
func (l *taskList) give(w *work) (*device.Task, []device.Probe, error) {
	t := l.byID[w.Task]
	if t == nil {
		return nil, nil, fmt.Errorf("/work/task is %d, which is neither in the outline nor defined", w.Task)
	}
	if err := cmp.Or(l.checkSensors("/work/probes", w.Probes), checkProbes("/work/watch", w.Watch), l.admit(t)); err != nil {
		return nil, nil, err
	}
	if w.Probes != nil {
		t.Probes = w.Probes
	}
	if w.Watch != nil {
		t.Watch = w.Watch
	}
	step := l.byNode[t.Node]
	return &device.Task{
		ID: t.ID, Node: t.Node, Op: step.Op, Station: step.Station, Cookware: *cmp.Or(t.Cookware, step.Task.Cookware),
		Inputs: t.Inputs, Output: t.Output, TapWaterG: t.TapWaterG, Take: t.Take, Piece: t.Piece, Probes: at(step.Station.ID, t.Probes),
	}, at(step.Station.ID, t.Watch), nil
}

// admit checks a task against those before it, the first time that it is given.
func (l *taskList) admit(t *listed) error {
	if t.given {
		return nil
	}
	if t.ID < l.highest {
		return fmt.Errorf("/work/task is %d, after %d: a device takes up tasks in rising order", t.ID, l.highest)
	}
	t.given, l.highest = true, t.ID

	gathered := 0
	for _, in := range t.Inputs {
		portions, exists := l.portions[in.Lot]
		if t.own && !exists {
			return fmt.Errorf("task %d draws on %s, which is not in the pantry and which no task has made", t.ID, quote(in.Lot))
		}
		gathered += portions
	}
	if t.Take != "" { // straining adds to what is there
		gathered += l.portions[t.Output]
	}
	l.portions[t.Output] = min(max(l.portions[t.Output], gathered), mostPortions+1)

	total := 0
	for _, portions := range l.portions {
		total += portions
	}
	if t.own && total > mostPortions {
		return fmt.Errorf("task %d divides the food into more than %d portions; split and join it less often", t.ID, mostPortions)
	}
	return nil
}

// checkSensors holds a controller to the manifest. The simulator would supply
// any sensor, and one made up would be a spare that no fault is aimed at.
func (l *taskList) checkSensors(place string, probes []probe) error {
	for i, p := range probes {
		if !slices.Contains(l.sensors, p.Sensor) {
			return fmt.Errorf("%s/%d/sensor is %s, which is not among the run's sensors", place, i, quote(p.Sensor))
		}
	}
	return checkProbes(place, probes)
}

func checkProbes(place string, probes []probe) error {
	if len(probes) > mostProbes {
		return fmt.Errorf("%s has %d probes, and may have %d", place, len(probes), mostProbes)
	}
	for i, p := range probes {
		if p.Sensor == "" || max(len(p.Sensor), len(p.Target)) > longestID {
			return fmt.Errorf("%s/%d needs a sensor, and names of at most %d bytes", place, i, longestID)
		}
	}
	return nil
}

func checkTask(t *task) error {
	problems := []error{
		between("the length of /define/output", len(t.Output), 1, longestID),
		between("the number of /define/inputs", len(t.Inputs), 0, mostInputs),
		between("/define/tapWaterG", t.TapWaterG, 0, 100_000),
		ifGiven("/define/piece/sizeMm", t.Piece.SizeMm, 0.1, 1000),
		ifGiven("/define/piece/grams", t.Piece.Grams, 0.1, 100_000),
		ifGiven("/define/piece/count", t.Piece.Count, 1, 10_000),
	}
	if t.Take != "" {
		problems = append(problems,
			oneOf("/define/take", t.Take, device.PartSolids, device.PartLiquid),
			between("with take, the number of /define/inputs", len(t.Inputs), 1, 1))
	}
	if ware := t.Cookware; ware != nil {
		problems = append(problems,
			between("/define/cookware/diameterMm", ware.DiameterMm, 50, 1000),
			between("/define/cookware/capacityMl", ware.CapacityMl, 50, 200_000))
	}
	for i, in := range t.Inputs {
		problems = append(problems, between(fmt.Sprintf("/define/inputs/%d/share", i), in.Share, 0.001, 1))
	}
	return cmp.Or(problems...)
}

func at(station string, probes []probe) []device.Probe {
	placed := make([]device.Probe, len(probes))
	for i, p := range probes {
		placed[i] = device.Probe{Station: station, Sensor: p.Sensor, Target: p.Target}
	}
	return placed
}
