package views

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

var presetNames = map[string]string{
	workbench.Nothing: msg("Nothing"), "kitchen-robot": msg("Kitchen robot"), "multicooker": msg("Multicooker"),
	"plain-hob": msg("Plain hob"), "probe-oven": msg("Probe oven"),
}

func (l *Locale) presetOptions(b *workbench.Bench, build workbench.Build) (options []Option) {
	for _, preset := range append([]workbench.Preset{{Name: workbench.Nothing}}, b.Presets...) {
		options = append(options, Option{preset.Name, l.Named(presetNames, preset.Name), preset.Name == build.Preset()})
	}
	return options
}

// partNames has those that are no operation and not among senseNames.
var partNames = map[string]string{
	workbench.PersonPresent: msg("A person is present"), workbench.Estimates: msg("Estimates are allowed"),
	workbench.Unattended: msg("It may run unattended"), workbench.Robot: msg("It is a robot, not an appliance"),
	workbench.AssumeHeat:    msg("With none ticked, assume the heat that the recipe needs"),
	workbench.AssumeVessels: msg("With none ticked, assume the vessels that the recipe needs"),

	"x-cookwala.backup_oil_temp": msg("Second oil thermometer"), "cw.sense.freezer_temp": msg("Freezer temperature"),
	"cw.sense.ambient_temp": msg("Room temperature"), "cw.sense.product_temp": msg("Food temperature"),
	"cw.sense.bubble_vision": msg("Bubbles"), "cw.sense.color_vision": msg("Colour of the food"),

	"cw.eq.heat.hob": msg("Hob"), "cw.eq.heat.oven": msg("Oven"), "cw.eq.heat.grill": msg("Grill element"),
	"cw.eq.vessel.pot": msg("All-purpose pot"), "cw.eq.vessel.pot.sauce": msg("Saucepan"), "cw.eq.vessel.pot.stock": msg("Stockpot"),
	"cw.eq.vessel.pot.fryer": msg("Fryer"), "cw.eq.vessel.pot.pressure": msg("Pressure cooker"), "cw.eq.vessel.pot.steamer": msg("Steamer"),
	"cw.eq.vessel.pan.skillet": msg("Frying pan"), "cw.eq.vessel.pan.wok": msg("Wok"), "cw.eq.vessel.tray.baking": msg("Baking tray"),
}

func (l *Locale) idName(id string) string {
	if name, ok := partNames[id]; ok {
		return l.T(name)
	}
	return l.Sense(id)
}

func (l *Locale) partName(p workbench.Part) string {
	if p.Kind == workbench.Operation {
		return l.Operation(p.ID)
	}
	words := []string{l.idName(cmp.Or(p.Heater.Class, p.Vessel.Class, p.ID))}
	if watts := p.Heater.PowerW; watts != nil {
		words = append(words, l.T("%s kW", l.Number(*watts/1000)))
	}
	if maxC := p.Heater.MaxTempC; maxC != nil {
		words = append(words, l.Temp(*maxC))
	}
	if ml := p.Vessel.CapacityMl; ml != nil {
		words = append(words, l.T("%s L", l.Number(*ml/1000)))
	}
	return l.List(words)
}

// A partGroup is the parts that All and None act on.
type partGroup struct {
	Name, Title string
	// Section is the card that it is on.
	Section string
	parts   []workbench.Part
	// aside is a setting that goes with the group, and is left alone.
	aside string
}

func (g partGroup) ids() (ids []string) {
	for _, part := range g.parts {
		ids = append(ids, part.ID)
	}
	return ids
}

var familyNames = map[recipe.Family]string{
	recipe.FamilyHandle: msg("Handling"), recipe.FamilyCut: msg("Cutting"), recipe.FamilyCombine: msg("Combining"), recipe.FamilyShape: msg("Shaping"),
	recipe.FamilyHeat: msg("Heating"), recipe.FamilyCool: msg("Resting, cooling and holding"), recipe.FamilyFinish: msg("Finishing"), recipe.FamilyAux: msg("Odd jobs"),
}

func partGroups(b *workbench.Bench) (groups []partGroup) {
	for _, op := range b.Of(workbench.Operation) {
		if name := "op-" + string(op.Family); groups == nil || groups[len(groups)-1].Name != name {
			groups = append(groups, partGroup{Name: name, Title: familyNames[op.Family], Section: "operations"})
		}
		last := &groups[len(groups)-1]
		last.parts = append(last.parts, op)
	}
	heaters := b.Of(workbench.Heater)
	slices.SortFunc(heaters, func(a, b workbench.Part) int { return strings.Compare(a.ID, b.ID) })
	return append(groups,
		partGroup{"sensors", msg("Sensors"), "senses", b.Of(workbench.Sensor), ""},
		partGroup{"cues", msg("What the camera can see"), "senses", b.Of(workbench.Cue), ""},
		partGroup{"heaters", msg("Heat sources"), "equipment", heaters, workbench.AssumeHeat},
		partGroup{"vessels", msg("Vessels"), "equipment", b.Of(workbench.Vessel), workbench.AssumeVessels},
	)
}

type groupView struct {
	partGroup
	Boxes []partBox
	Aside *Option
}

// A partBox is a part's checkbox.
type partBox struct {
	Option
	// Used is set if the chosen recipe uses the part.
	Used bool
}

// Setting is the checkbox of one.
func (l *Locale) Setting(build workbench.Build, id string) *Option {
	return &Option{id, l.idName(id), build.Has(id)}
}

func (l *Locale) groupViews(b *workbench.Bench, build workbench.Build, uses []string) (views []groupView) {
	for _, group := range partGroups(b) {
		view := groupView{partGroup: group}
		for _, part := range group.parts {
			view.Boxes = append(view.Boxes, partBox{Option{part.ID, l.partName(part), build.Has(part.ID)}, slices.Contains(uses, part.ID)})
		}
		if group.aside != "" {
			view.Aside = l.Setting(build, group.aside)
		}
		views = append(views, view)
	}
	return views
}

// A benchStep is a line of a dry run, as a maker wants it.
type benchStep struct {
	execution.Step
	Number int
	Text   Phrase
	// Verified names the rung, and Points what each control point asks and who reads it.
	Verified string
	Points   []string
}

// benchSteps is in the recipe's own order, which is the one that the dry run checks in.
func (l *Locale) benchSteps(r *recipe.Recipe, plan *execution.Plan) (steps []benchStep, refused *benchStep) {
	for i := range r.Process.Nodes {
		node := &r.Process.Nodes[i]
		line := benchStep{Step: execution.Step{Node: node.ID, Op: node.Op}, Number: i + 1, Text: l.StepText(r, node)}
		if i >= len(plan.Steps) {
			if plan.Refusal != nil && plan.Refusal.Node == node.ID {
				return steps, &line
			}
			continue
		}
		line.Step = plan.Steps[i]
		if line.Verified = l.Verifier(line.VerifiedBy); line.VerifiedBy == execution.BySensor {
			line.Verified += " (" + l.idName(line.Rung) + ")"
		}
		line.Points = l.controlPoints(&line.Method)
		steps = append(steps, line)
	}
	return steps, nil
}

func (l *Locale) controlPoints(m *execution.Method) (points []string) {
	add := func(what string, by execution.VerifiedBy) {
		if text := what + " · " + l.Verifier(by); !slices.Contains(points, text) {
			points = append(points, text)
		}
	}
	for _, point := range m.Points {
		if point.Check == nil {
			add(point.ID, execution.ByHuman)
		}
		for check := range point.Check.Checks() {
			add(l.Check(check), m.Readers[check.Reads()])
		}
	}
	return points
}
