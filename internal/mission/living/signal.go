// Package living is a Mission's plan while it is being carried out: a behaviour
// tree of chores round the cooking, and judgment about whatever interrupts it.
//
// It is a function of its state, its signals and the time. It can ask for the
// kitchen to start, pause or stop, and has no other way to touch heat.
package living

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
)

// A Priority is a place in the stack. The lower number always comes first.
type Priority int

// The stack.
const (
	People Priority = iota + 1
	Animals
	Food
	Property
	Mandate
	Goals
)

// urgent reports whether someone could be hurt while it waits.
func (p Priority) urgent() bool { return p <= Animals }

// Urgency is a priority as a robot's stimulus.
func (p Priority) Urgency() float64 { return float64(Goals+1-p) / float64(Goals) }

// A Kind is something that can happen.
type Kind string

// The kinds that the code names. [Careful] has them all.
const (
	LeftOut     Kind = "left_out"
	PowerCut    Kind = "power_cut"
	Mishap      Kind = "mishap"
	Instruction Kind = "instruction"
	LowBattery  Kind = "low_battery"
	LowLight    Kind = "low_light"
	WeakGrip    Kind = "weak_grip"
	Recall      Kind = "recall"
	Fire        Kind = "fire"
	ChildNear   Kind = "child_near_hob"
	StoveOn     Kind = "stove_on"
)

// Values lists the kinds.
func (Kind) Values() []Kind {
	return append(slices.Sorted(maps.Keys(Careful().Responses)), Instruction)
}

// A Signal is word that something has happened, or is over.
type Signal struct {
	Kind Kind `json:"kind"`
	// Subject tells apart two of a kind: a robot, a pantry's item, a place.
	Subject string `json:"subject,omitzero" maxLength:"128"`
	Over    bool   `json:"over,omitzero"`
	// Incident says what a mishap is, by the standard's name for it.
	Incident string `json:"incident,omitzero" is:"vocabId" maxLength:"100"`
	// Order is what an instruction says to do, and Minutes by how much to delay.
	// Whatever else is said in it is only ever text.
	Order   string `json:"order,omitzero" maxLength:"200"`
	Minutes int    `json:"minutes,omitzero" minimum:"1" maximum:"120"`
}

// A Party is whoever gives a signal or takes a task.
type Party struct {
	ID string `json:"id"`
	// Robot is set for a device. Adult is set for a person whose word can end a danger or bring heat back.
	Robot bool `json:"robot,omitzero"`
	Adult bool `json:"adult,omitzero"`
	// Level is a person's authority.
	Level int `json:"level,omitzero"`
}

// A Mode is what the kitchen should be doing.
type Mode int

// The modes, the most cautious last.
const (
	Cook Mode = iota
	Pause
	Stop
)

// A Response is what is done about a kind of signal.
type Response struct {
	Name     document.LangMap
	Priority Priority
	Kitchen  Mode
	// Chores are done in order, and then it is over.
	Chores []Chore
	// Clears says that a device's word that it is over will do.
	Clears bool
	// Emergency is how long it may go on before the emergency contact is called. Zero is never.
	Emergency time.Duration
	// Spoils is the incident for which the dish is thrown away, if it is.
	Spoils string
	// Final says that nothing is cooked after it, whoever asks.
	Final bool
	// Strategy is set for a degradation, to the standard's name for the adaptation.
	Area, Strategy string
}

// A Policy is all the judgment that a plan has.
type Policy struct {
	Responses map[Kind]Response
	// Timid ends the Mission at the first surprise.
	Timid bool
}

const atOnce = time.Nanosecond

// Careful is the policy that a hub has.
func Careful() *Policy {
	name := func(en, ar string) document.LangMap { return document.LangMap{"en": en, "ar": ar} }
	do := func(ops ...Op) (chores []Chore) {
		for _, op := range ops {
			chores = append(chores, Chore{Op: op})
		}
		return chores
	}
	crisis := func(en, ar string, op Op) Response {
		return Response{Name: name(en, ar), Priority: People, Kitchen: Stop, Chores: do(op), Emergency: atOnce, Final: true}
	}
	spoilt := func(en, ar, incident string) Response {
		return Response{Name: name(en, ar), Priority: Food, Kitchen: Stop, Chores: do(DiscardDish), Spoils: "cw.incident." + incident}
	}
	return &Policy{Responses: map[Kind]Response{
		"choking":           crisis("Someone is choking", "شخص يختنق", GiveAid),
		"fall":              crisis("Someone has fallen", "سقط شخص", GiveAid),
		"allergic_reaction": crisis("Someone has an allergic reaction", "شخص أصابته حساسية", GiveAid),
		Fire:                crisis("Smoke or fire", "دخان أو حريق", MakeSafe),
		"gas_leak":          crisis("A smell of gas", "رائحة غاز", MakeSafe),
		"earthquake":        {Name: name("An earthquake", "زلزال"), Priority: People, Kitchen: Stop, Chores: do(MakeSafe), Emergency: 5 * time.Minute, Final: true},
		ChildNear:           {Name: name("A child is near the hob", "طفل قرب الموقد"), Priority: People, Kitchen: Pause, Chores: do(MindChild), Clears: true, Emergency: 15 * time.Minute},
		StoveOn:             {Name: name("A burner is on with nothing to cook", "شعلة موقدة ولا طعام عليها"), Priority: People, Chores: do(TurnOffStove), Clears: true, Emergency: 10 * time.Minute},
		"spill":             {Name: name("Food is spilt where a pet can get it", "طعام مسكوب في متناول حيوان أليف"), Priority: Animals, Kitchen: Pause, Chores: do(KeepPetOut, CleanFloor)},
		"pet_in_zone":       {Name: name("A pet is underfoot", "حيوان أليف في منطقة العمل"), Priority: Animals, Kitchen: Pause, Chores: do(KeepPetOut), Clears: true},
		LeftOut:             {Name: name("Food is out of the cold", "طعام خارج التبريد"), Priority: Food, Chores: do(PutBack), Clears: true},
		Recall:              spoilt("The recipe or a food in it is recalled", "سُحبت الوصفة أو أحد مكوناتها", "contaminated"),
		"contaminated":      spoilt("Something has got into the food", "وقع شيء في الطعام", "foreign_object"),
		"cross_contact":     spoilt("An allergen has touched the food", "لامس الطعامَ مسبب حساسية", "allergen_cross_contact"),
		"water_leak":        {Name: name("Water is leaking", "تسرب ماء"), Priority: Property, Kitchen: Pause, Chores: do(ShutWater, CleanFloor)},
		PowerCut:            {Name: name("The power has failed", "انقطعت الكهرباء"), Priority: Food, Chores: do(KeepCold), Clears: true},
		"called_away":       {Name: name("Help is wanted elsewhere", "المساعدة مطلوبة في مكان آخر"), Priority: Mandate, Kitchen: Pause, Chores: do(LendAHand), Clears: true},
		Mishap:              {Name: name("The dish needs mending", "الطبق يحتاج إلى إصلاح"), Priority: Goals, Kitchen: Pause, Chores: do(MendDish)},
		LowBattery:          {Name: name("A robot's battery is low", "بطارية الروبوت منخفضة"), Priority: Goals, Clears: true, Area: "battery", Strategy: "reassign_task"},
		WeakGrip:            {Name: name("A robot's grip is weak", "قبضة الروبوت ضعيفة"), Priority: Goals, Clears: true, Area: "gripper", Strategy: "reassign_task"},
		LowLight:            {Name: name("The light is poor", "الإضاءة ضعيفة"), Priority: Goals, Kitchen: Pause, Chores: do(LightsOn), Clears: true, Area: "low_light", Strategy: "fix_environment"},
	}}
}

// Contingencies lists a policy as a plan does.
func (p *Policy) Contingencies() (all []mission.Contingency) {
	for _, kind := range slices.Sorted(maps.Keys(p.Responses)) {
		r := p.Responses[kind]
		steps := map[Mode][]string{Pause: {"pause"}, Stop: {"stop"}}[r.Kitchen]
		for _, c := range r.Chores {
			steps = append(steps, string(c.Op))
		}
		if r.Strategy != "" {
			steps = append(steps, r.Strategy)
		}
		all = append(all, mission.Contingency{On: string(kind), Do: strings.Join(steps, ", ")})
	}
	return all
}
