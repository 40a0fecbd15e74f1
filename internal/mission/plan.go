package mission

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Plan is what will be done.
type Plan struct {
	Recipes       []PlannedRecipe `json:"recipes,omitzero"`
	Session       document.Raw    `json:"session,omitzero" type:"object"`
	Contingencies []Contingency   `json:"contingencies,omitzero"`
	Invariants    []string        `json:"invariants,omitzero"`
	Monitors      []Watcher       `json:"monitors,omitzero"`
	// VerifiedBy is the kernel that has passed it.
	VerifiedBy string `json:"x-verifiedBy,omitzero" loose:"true"`
	// From is the contribution that it was taken from, and Chores are tasks of the mandate.
	From   string   `json:"x-from,omitzero" loose:"true"`
	Chores []string `json:"x-chores,omitzero" loose:"true"`
	// Tree is the behaviour tree, and Detail the rest, both in the holder's own form.
	Tree       document.Raw        `json:"x-tree,omitzero" loose:"true"`
	Detail     document.Raw        `json:"x-detail,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A PlannedRecipe is one revision of a recipe.
type PlannedRecipe struct {
	Recipe     string              `json:"recipe,omitzero" is:"globalRef"`
	Hash       string              `json:"hash,omitzero" is:"hash"`
	Servings   float64             `json:"servings,omitzero"`
	Name       document.LangMap    `json:"x-name,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// A Contingency is what to do if something happens.
type Contingency struct {
	On         string              `json:"on,omitzero"`
	Do         string              `json:"do,omitzero"`
	Playbook   string              `json:"playbook,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Watcher is a source of signals.
type Watcher struct {
	Who        string              `json:"who,omitzero"`
	Signal     string              `json:"signal,omitzero"`
	EveryS     float64             `json:"everyS,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Execution is what has been done so far.
type Execution struct {
	Progress *float64 `json:"progress,omitzero" minimum:"0" maximum:"1"`
	Log      []Note   `json:"log,omitzero"`
	// Living is how far the plan's tree has come, in the holder's own form.
	Living     map[string]document.Raw `json:"x-living,omitzero" loose:"true"`
	Extensions document.Extensions     `json:",embed"`
}

// A Note is a line of the execution's log.
type Note struct {
	At   document.Timestamp `json:"at,omitzero"`
	By   string             `json:"by,omitzero"`
	Kind string             `json:"kind,omitzero" enum:"progress,deviation,interruption,decision,comment,lesson,issue"`
	Text string             `json:"text,omitzero"`
	Ref  string             `json:"ref,omitzero"`
	// Words is the text by language.
	Words      document.LangMap    `json:"x-words,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// Noted reports whether the holder has written a note about something.
func (p *Projection) Noted(ref string) bool {
	_, found := p.index[name{"note", ref}]
	return found
}

// A Degradation is something that works less well than it should.
type Degradation struct {
	ID            string              `json:"id"`
	Area          string              `json:"area" enum:"vision,low_light,glare,depth_sensing,touch_force,gripper,arm_reach,mobility,temperature_sensing,smell_sensing,audio,speech,compute,network,battery,calibration,tool_missing,appliance_fault,space_constraint,human_unavailable,custom"`
	Subject       string              `json:"subject,omitzero"`
	Severity      string              `json:"severity" enum:"minor,moderate,severe,blocking"`
	Detail        string              `json:"detail,omitzero"`
	Measured      document.Raw        `json:"measured,omitzero" type:"object"`
	Since         document.Timestamp  `json:"since,omitzero"`
	ExpectedUntil document.Timestamp  `json:"expectedUntil,omitzero"`
	Affects       []string            `json:"affects,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// An Adaptation is how the plan gives way to degradations.
type Adaptation struct {
	ID         string              `json:"id"`
	For        []string            `json:"for"`
	Strategy   string              `json:"strategy" enum:"fix_environment,substitute_sensing,borrow_perception,reassign_task,human_assist,remote_assist,simplify_method,change_equipment,widen_safety_margin,slow_down,shrink_batch,change_recipe,use_preprepared_ingredient,lower_autonomy,defer"`
	By         string              `json:"by"`
	Actions    []string            `json:"actions,omitzero"`
	Patch      document.Raw        `json:"patch,omitzero" type:"object"`
	Deviation  *Deviation          `json:"deviation,omitzero"`
	Safety     string              `json:"safety,omitzero"`
	ApprovedBy string              `json:"approvedBy,omitzero"`
	Status     string              `json:"status,omitzero" enum:"proposed,approved,active,rejected,ended"`
	Extensions document.Extensions `json:",embed"`
}

// A Deviation is what an adaptation costs.
type Deviation struct {
	IdentityPreserved *bool               `json:"identityPreserved,omitzero"`
	Sensory           []string            `json:"sensory,omitzero"`
	Quality           string              `json:"quality,omitzero" enum:"none,minor,noticeable,major"`
	NutritionDelta    map[string]float64  `json:"nutritionDelta,omitzero"`
	ExtraTime         document.Duration   `json:"extraTime,omitzero"`
	ExtraCost         *document.Money     `json:"extraCost,omitzero"`
	Extensions        document.Extensions `json:",embed"`
}

func (p *Projection) plan(_ *Event, plan Plan) error {
	if i := slices.IndexFunc(plan.Chores, func(task string) bool { return !slices.Contains(p.Mandate.Tasks, task) }); i >= 0 {
		return fmt.Errorf("the task %.40q is not in the mandate", plan.Chores[i])
	} else if p.State == Ready {
		return errors.New("a Mission that is ready goes back to enriching before its plan changes")
	} else if !p.State.IsPlanning() && !p.holds(plan.VerifiedBy) {
		return fmt.Errorf("a Mission that is %s takes only a plan that the kernel has passed", p.State)
	}
	p.Plan = &plan
	return nil
}

func (p *Projection) unplan(*Event, bool) error {
	if p.State != Enriching {
		return errors.New("a plan is dropped only while the Mission is enriching")
	}
	p.Plan = nil
	return nil
}

// execution returns a copy to change, which has taken the old one's place.
func (p *Projection) execution() *Execution {
	p.Execution = new(*cmp.Or(p.Execution, new(Execution)))
	return p.Execution
}

func (p *Projection) note(e *Event, n Note) error {
	x := p.execution()
	n.At, n.By = e.At, e.Actor
	if p.holds(e.Actor) && n.Ref != "" {
		p.index[name{"note", n.Ref}] = len(x.Log)
	}
	x.Log = append(x.Log, n)
	return nil
}

func (p *Projection) progress(_ *Event, fraction float64) error {
	p.execution().Progress = &fraction
	return nil
}

func (p *Projection) live(_ *Event, parts map[string]document.Raw) error {
	x := p.execution()
	all := map[string]document.Raw{}
	maps.Copy(all, x.Living)
	maps.Copy(all, parts)
	x.Living = all
	return nil
}

func (p *Projection) degrade(_ *Event, d Degradation) error {
	return add(p, "degradation", d.ID, &p.Degradations, d)
}

// adapt lets anyone propose. Only the holder puts one to use, on a decision, and
// a dish stays itself unless that decision changes the dish.
func (p *Projection) adapt(e *Event, a Adaptation) error {
	for _, id := range a.For {
		if lookUp(p, "degradation", id, p.Degradations) == nil {
			return fmt.Errorf("there is no degradation %.40q", id)
		}
	}
	if a.By != e.Actor {
		return errors.New("an adaptation is recorded in the name of whoever made it")
	} else if a.Patch != nil {
		return errors.New("this version cannot check a recipe patch, and so takes none")
	}
	if a.Status != "proposed" {
		same := a.Deviation != nil && a.Deviation.IdentityPreserved != nil && *a.Deviation.IdentityPreserved
		if d := p.Decision(a.ApprovedBy); !p.holds(e.Actor) || d == nil || d.Class != ChangeDish && (d.Class != AcceptDeviation || !same) {
			return errors.New("an adaptation is put to use by the holder, on a decision that accepts its deviation or changes the dish")
		}
	}
	return add(p, "adaptation", a.ID, &p.Adaptations, a)
}
