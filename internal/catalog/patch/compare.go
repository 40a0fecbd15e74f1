package patch

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// The members of a step that can be patched.
const (
	attention   = "/attention"
	stirring    = "/params/stir/intervalS"
	target      = "/params/target/value"
	minTime     = "/until/minTime"
	nominalTime = "/until/nominalTime"
)

// The bounds on all the patches of a recipe together.
const (
	mostCoolerC   = 20
	shortestStirS = 5
	// cookingC is the least heat in which a longer time makes food safer, and not less so.
	cookingC = 70
)

// coolable are the sensors of what heats the food, as against the food itself.
var coolable = []string{"cw.sense.pan_surface_temp", "cw.sense.oil_temp", "cw.sense.oven_temp", "cw.sense.grill_temp"}

// A rule says how a member may change, and judges whether it has changed so.
type rule struct {
	may    string
	allows func(r *recipe.Recipe, was, now *recipe.Node) bool
}

var patchable = map[string]rule{
	attention: {"may only rise", func(_ *recipe.Recipe, was, now *recipe.Node) bool { return attentionOf(was).Below(now.Attention) }},
	stirring: {fmt.Sprintf("may only shorten, to no less than %d s", shortestStirS), func(_ *recipe.Recipe, was, now *recipe.Node) bool {
		return shortestStirS <= stirInterval(now) && stirInterval(now) < stirInterval(was)
	}},
	target: {fmt.Sprintf("may only fall, by up to %d °C, for a pan, oil, an oven or a grill, and not at a control point", mostCoolerC), func(r *recipe.Recipe, was, now *recipe.Node) bool {
		a, _ := was.Params.Target()
		b, _ := now.Params.Target()
		controlled := was.CCP != "" || slices.ContainsFunc(r.Safety.CCPs, func(c recipe.CCP) bool { return c.Node == was.ID })
		return a != nil && b != nil && !controlled && a.Unit == recipe.DegC && slices.Contains(coolable, a.Sensor) && b.Value < a.Value && a.Value-b.Value <= mostCoolerC
	}},
	minTime:     longer(func(c *recipe.Condition) document.Duration { return c.MinTime }),
	nominalTime: longer(func(c *recipe.Condition) document.Duration { return c.NominalTime }),
}

func longer(of func(*recipe.Condition) document.Duration) rule {
	return rule{"may only grow, within maxTime, in a step that cooks", func(_ *recipe.Recipe, was, now *recipe.Node) bool {
		e := envelopeOf(was)
		if e == nil || e.TempC == nil || e.TempC.Min < cookingC || was.Until == nil || now.Until == nil {
			return false
		}
		a, errA := of(was.Until).Value()
		b, errB := of(now.Until).Value()
		most, errMost := was.Until.MaxTime.Value()
		return errA == nil && errB == nil && errMost == nil && a < b && b <= most
	}}
}

func envelopeOf(n *recipe.Node) *recipe.Envelope {
	if op, known := recipe.LookupOperation(n.Op); known {
		return op.Envelope
	}
	return nil
}

// attentionOf is the stricter of the step's own and its operation's.
func attentionOf(n *recipe.Node) recipe.Attention {
	own := n.Attention
	if own == "" {
		own = recipe.AttentionNone
	}
	if e := envelopeOf(n); e != nil && own.Below(e.Attention) {
		return e.Attention
	}
	return own
}

// stirInterval is 0 for a step that is not stirred.
func stirInterval(n *recipe.Node) float64 {
	seconds, _, _ := n.Params.Object("stir").Number("intervalS")
	return seconds
}

func pointerTo(node int) string { return "/process/nodes/" + strconv.Itoa(node) }

// Compare says how one valid recipe differs from another in more than a patch may. All that is not
// listed as patchable has to be the same, so no limit depends on having been thought of here.
// Only the step with the id node may differ, unless anyStep is set.
func Compare(was, now *document.Document, node string, anyStep bool) error {
	a, err := recipe.Decode(was)
	if err != nil {
		return err
	}
	b, err := recipe.Decode(now)
	if err != nil {
		return err
	}
	undo := map[string]document.Raw{}
	for i := range min(len(a.Process.Nodes), len(b.Process.Nodes)) {
		for _, member := range slices.Sorted(maps.Keys(patchable)) {
			at, rule := pointerTo(i)+member, patchable[member]
			if !anyStep && a.Process.Nodes[i].ID != node || sameValue(was.At(at), now.At(at)) {
				continue
			} else if !rule.allows(a, &a.Process.Nodes[i], &b.Process.Nodes[i]) {
				return fmt.Errorf("%s %s", at, rule.may)
			}
			undo[at] = was.At(at)
		}
	}
	undone, err := now.Edit(undo)
	if err != nil || undone.Hash() == was.Hash() {
		return err
	}
	return fmt.Errorf("%s is not a member that it may change", difference(was.Value(), undone.Value()))
}

func sameValue(a, b document.Raw) bool {
	x, errX := document.Parse("", a)
	y, errY := document.Parse("", b)
	return a == nil && b == nil || errX == nil && errY == nil && bytes.Equal(x.Canonical(), y.Canonical())
}

// difference points to the first place at which two trees differ, leaving aside what a hash does.
func difference(a, b any) string {
	x, isObject := a.(map[string]any)
	if y, same := b.(map[string]any); isObject && same {
		for _, name := range append(slices.Sorted(maps.Keys(x)), slices.Sorted(maps.Keys(y))...) {
			if name != "hash" && name != "signature" && !reflect.DeepEqual(x[name], y[name]) {
				return "/" + name + difference(x[name], y[name])
			}
		}
	}
	v, _ := a.([]any)
	w, _ := b.([]any)
	for i := range min(len(v), len(w)) {
		if !reflect.DeepEqual(v[i], w[i]) {
			return "/" + strconv.Itoa(i) + difference(v[i], w[i])
		}
	}
	return ""
}
