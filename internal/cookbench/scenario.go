// Package cookbench plays evenings in which things go wrong, and scores how a Mission fares.
//
// The holder, its living plan, admission, the executor and the kernel are the real
// ones. The kitchen, the people, the robots and the mishaps are simulated. A
// scenario says what happens to the household, and never what the hub does about it.
package cookbench

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/sim"
)

// A Scenario is one evening.
type Scenario struct {
	Name  string           `json:"name" is:"recipeId"`
	About document.LangMap `json:"about"`
	Meals []Meal           `json:"meals" minItems:"1" maxItems:"8"`
	// Pantry has, by recipe, for how many servings there is food. The meals' own is there anyway.
	Pantry map[string]int `json:"pantry,omitzero"`
	// Stations is how many dishes can cook at once, if more than one.
	Stations int `json:"stations,omitzero" minimum:"1" maximum:"8"`
	// Robots is how many there are for chores.
	Robots int `json:"robots" minimum:"0" maximum:"20"`
	// Responds is how long an adult takes to come when called. It is 20 s to 2 minutes unless set.
	Responds Span    `json:"responds,omitzero" minItems:"2" maxItems:"2"`
	Events   []Event `json:"events" maxItems:"50"`
	// Source is the file that it was read from, unless it is bundled.
	Source string `json:"-"`
}

// A Meal is one Mission.
type Meal struct {
	Recipe   string `json:"recipe" is:"recipeId"`
	Servings int    `json:"servings" minimum:"1" maximum:"100"`
	// In is how long after the start it is wanted.
	In     document.Duration `json:"in"`
	Chores []living.Chore    `json:"chores,omitzero" maxItems:"3"`
}

// An Event is something that happens, at a time that the seed picks.
type Event struct {
	// From is when At counts from: the start, the first heat, or the first meal being ready or served. It is cooking unless set.
	From string `json:"from,omitzero" enum:"start,cooking,ready,served"`
	At   Span   `json:"at" minItems:"2" maxItems:"2"`
	// It is one of these: something that is seen or said, a fault in the simulated
	// kitchen, milk that has already been out for some time, or a robot that drops out.
	Signal    *living.Signal `json:"signal,omitzero" excludes:"fault,milkOut,robotLost"`
	Fault     string         `json:"fault,omitzero" excludes:"milkOut,robotLost"`
	MilkOut   Span           `json:"milkOut,omitzero" minItems:"2" maxItems:"2" excludes:"robotLost"`
	RobotLost bool           `json:"robotLost,omitzero"`
	// By is who says it, if no sensor does.
	By string `json:"by,omitzero" enum:"owner,adult,child"`
	// Lasts is set for what ends by itself. Grams is the food that it ruins.
	Lasts Span    `json:"lasts,omitzero" minItems:"2" maxItems:"2"`
	Grams float64 `json:"grams,omitzero" minimum:"0" maximum:"100000"`
}

// A Span is the least and the most of a length of time.
type Span []document.Duration

func (s Span) draw(r *rand.Rand) time.Duration {
	least, _ := s[0].Value()
	most, _ := s[1].Value()
	return (least + time.Duration(r.Float64()*float64(most-least))).Round(time.Second)
}

// longest is the most that an evening lasts, and so the most for any time in a scenario.
const longest = 12 * time.Hour

// Read returns a scenario, or the first thing that is wrong with it and where.
func Read(doc *document.Document) (*Scenario, error) {
	wrong := func(message string, path ...any) error { return new(doc.Problem(document.Pointer(path...), message)) }
	if flaws := schema.For(reflect.TypeFor[Scenario]()).Check(doc.Value()); flaws != nil {
		problem := doc.Problem(flaws[0].Pointer(), flaws[0].Message)
		if strings.HasSuffix(flaws[0].Pointer(), "/signal/kind") { // they are too many for the schema to list
			problem.Suggestion = "the kinds are " + strings.Trim(fmt.Sprint(living.Instruction.Values()), "[]")
		}
		return nil, &problem
	}
	s := new(Scenario)
	if err := doc.Decode(s); err != nil {
		return nil, err
	}
	sound := func(span Span) bool {
		if span == nil {
			return true
		}
		least, errLeast := span[0].Value()
		most, errMost := span[1].Value()
		return errLeast == nil && errMost == nil && least <= most && most <= longest/2
	}
	const unsound, unknown = "expected the least and then the most, of up to 6 hours", "there is no bundled recipe of this name; cookwala search lists them"
	for i, m := range s.Meals {
		if _, found := cookbook.Recipes().Find(m.Recipe); !found {
			return nil, wrong(unknown, "meals", i, "recipe")
		} else if !sound(Span{"PT1M", m.In}) {
			return nil, wrong("expected from a minute to 6 hours", "meals", i, "in")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Pantry)) {
		if _, found := cookbook.Recipes().Find(name); !found || s.Pantry[name] < 1 || s.Pantry[name] > 1000 {
			return nil, wrong("expected a bundled recipe, and from 1 to 1000 servings", "pantry", name)
		}
	}
	if !sound(s.Responds) {
		return nil, wrong(unsound, "responds")
	}
	for i, e := range s.Events {
		switch {
		case !sound(e.At):
			return nil, wrong(unsound, "events", i, "at")
		case !sound(e.Lasts):
			return nil, wrong(unsound, "events", i, "lasts")
		case !sound(e.MilkOut):
			return nil, wrong(unsound, "events", i, "milkOut")
		case e.Signal == nil && e.Fault == "" && e.MilkOut == nil && !e.RobotLost:
			return nil, wrong("it needs a signal, a fault, milkOut or robotLost", "events", i)
		case e.Signal != nil && e.Signal.Over:
			return nil, wrong("an event is the beginning of something; give it lasts, to have it end", "events", i, "signal", "over")
		case e.Lasts != nil && (e.Signal == nil || e.Signal.Kind == living.Instruction):
			return nil, wrong("only a signal that is no instruction can end by itself", "events", i, "lasts")
		case e.Signal != nil && e.Signal.Kind == living.Instruction && e.Signal.Order == "":
			return nil, wrong("an instruction needs an order, such as pause", "events", i, "signal")
		case e.Fault != "" && !slices.ContainsFunc(sim.FaultKinds(), func(k sim.FaultKind) bool { return k.Name == e.Fault && k.Group != sim.GroupSoftware }):
			return nil, wrong("this is no fault of the kitchen or its device; cookwala cook --fault list has them", "events", i, "fault")
		}
	}
	return s, nil
}

// Find returns the bundled scenario of a name, or nil.
func Find(name string) *Scenario {
	if i := slices.IndexFunc(Bundled(), func(s *Scenario) bool { return s.Name == name }); i >= 0 {
		return Bundled()[i]
	}
	return nil
}

//go:embed scenarios/*.json
var files embed.FS

// Bundled returns the scenarios that come with the program, by name.
var Bundled = sync.OnceValue(func() (all []*Scenario) {
	names, _ := fs.Glob(files, "scenarios/*.json")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		doc, err := document.Parse(name, data)
		var s *Scenario
		if err == nil {
			s, err = Read(doc)
		}
		if err != nil {
			panic(fmt.Sprint("a bundled scenario: ", err)) // only a change to the file can bring this about
		}
		all = append(all, s)
	}
	return all
})
