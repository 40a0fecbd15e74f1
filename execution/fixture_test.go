package execution

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

var today = time.Date(2026, 10, 5, 0, 0, 0, 0, time.UTC)

// In the JSON of a scenario, "@boil" is short for cw.op.boil, "$oil_temp" for
// cw.sense.oil_temp, and "%pot" for cw.eq.vessel.pot.
var longhand = strings.NewReplacer(`"@`, `"cw.op.`, `"$`, `"cw.sense.`, `"%`, `"cw.eq.vessel.`)

// A scenario is a dry run on fragments, and what should come of it.
type scenario struct {
	name string

	// nodes are numbered n1, n2 and so on, unless they have an id.
	nodes string
	// foods are names such as "water:500", which has the ref water and weighs 500 g.
	foods string
	// safety and recipe are members of the recipe's safety, and of the recipe.
	safety, recipe string

	// ops is the device's list; by default it has every operation in nodes.
	ops string
	// sensors are names such as "oil_temp", or else JSON.
	sensors string
	// has and device are members of the manifest's capabilities, and of the manifest.
	has, device string

	limits string
	in     Conditions

	// want is the reason and node of a refusal, or else each step's rung, with
	// "person" for a person's step.
	want string
	// says is part of the refusal, its remedy or a warning.
	says string
	// points and readers describe the last step, if they are set.
	points, readers string
}

var (
	attended = Conditions{HumanPresent: true}
	noModel  = Conditions{HumanPresent: true, NoModel: true}
)

func decode[T any](tb testing.TB, read func(*document.Document) (T, error), text string) T {
	tb.Helper()
	doc, err := document.Parse("fragment", []byte(text))
	if err != nil {
		tb.Fatalf("%v in %s", err, text)
	}
	v, err := read(doc)
	if err != nil {
		tb.Fatal(err)
	}
	return v
}

func object(members ...string) string {
	return "{" + strings.Join(slices.DeleteFunc(members, func(m string) bool { return m == "" }), ", ") + "}"
}

func (sc scenario) documents() (recipeText, deviceText string) {
	var foods, sensors []string
	for food := range strings.FieldsSeq(sc.foods) {
		name, grams, _ := strings.Cut(food, ":")
		foods = append(foods, fmt.Sprintf(`{"ref": %q, "ingredientId": "cw.ing.%s", "qty": {"value": %s, "unit": "g"}}`, name, name, cmp.Or(grams, "200")))
	}
	if strings.HasPrefix(sc.sensors, "{") {
		sensors = []string{sc.sensors}
	} else {
		for name := range strings.FieldsSeq(sc.sensors) {
			sensors = append(sensors, `{"sensor": "$`+name+`"}`)
		}
	}
	recipeText = object(`"ingredients": [`+strings.Join(foods, ", ")+`]`, `"process": {"nodes": [`+sc.nodes+`]}`, `"safety": `+object(sc.safety), sc.recipe)
	deviceText = object(`"capabilities": `+object(`"ops": `+cmp.Or(sc.ops, "null"), `"sensors": [`+strings.Join(sensors, ", ")+`]`, sc.has), sc.device)
	return longhand.Replace(recipeText), longhand.Replace(deviceText)
}

func (sc scenario) plan(t *testing.T) *Plan {
	t.Helper()
	recipeText, deviceText := sc.documents()
	r, c := decode(t, recipe.Decode, recipeText), decode(t, device.DecodeCapabilities, deviceText)
	for i := range r.Process.Nodes {
		node := &r.Process.Nodes[i]
		node.ID = cmp.Or(node.ID, fmt.Sprint("n", i+1))
		if sc.ops == "" {
			c.Capabilities.Ops = append(c.Capabilities.Ops, device.Op{Op: node.Op})
		}
	}
	if sc.limits != "" {
		sc.in.Limits = []*device.Limits{decode(t, device.DecodeLimits, longhand.Replace(`{"limits": [`+sc.limits+`]}`))}
	}
	sc.in.Now = cmp.Or(sc.in.Now, today)
	return DryRun(r, c, sc.in)
}

// method is that of the last step of a plan that has to be accepted.
func (sc scenario) method(t *testing.T) Method {
	t.Helper()
	plan := sc.plan(t)
	if plan.State != Accepted {
		t.Fatalf("refused: %+v", plan.Refusal)
	}
	return plan.Steps[len(plan.Steps)-1].Method
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			plan := sc.plan(t)
			if got := outcome(plan); got != sc.want {
				t.Fatalf("got %q, want %q\n%s", got, sc.want, wording(plan))
			}
			if !strings.Contains(wording(plan), sc.says) {
				t.Errorf("nothing says %q in:\n%s", sc.says, wording(plan))
			}
			if plan.State == Refused {
				if plan.Remedy == "" {
					t.Error("the refusal has no remedy")
				}
				return
			}
			last := plan.Steps[len(plan.Steps)-1].Method
			if got := pointsOf(last); sc.points != "" && got != sc.points {
				t.Errorf("points: got %q, want %q", got, sc.points)
			}
			if got := readersOf(last); sc.readers != "" && got != sc.readers {
				t.Errorf("readers: got %q, want %q", got, sc.readers)
			}
		})
	}
}

func short(id string) string { return strings.TrimPrefix(id, "cw.sense.") }

func outcome(plan *Plan) string {
	if plan.State == Refused {
		return strings.TrimSpace(string(plan.Refusal.Reason) + " " + plan.Refusal.Node)
	}
	var rungs []string
	for _, step := range plan.Steps {
		rungs = append(rungs, cmp.Or(short(step.Rung), "person"))
	}
	return strings.Join(rungs, " ")
}

func wording(plan *Plan) string {
	var lines []string
	if plan.Refusal != nil {
		lines = append(lines, plan.Refusal.Detail, plan.Remedy)
	}
	for _, warning := range plan.Warnings {
		lines = append(lines, warning.Message+" "+warning.Incident)
	}
	return strings.Join(lines, "\n")
}

// pointsOf gives each point's id and what it checks, as in "c1(core_temp≥74)".
func pointsOf(m Method) string {
	var points []string
	for _, point := range m.Points {
		var checks []string
		for check := range point.Check.Checks() {
			text := short(check.Reads())
			if floor, ok := check.Floor(); ok {
				text += fmt.Sprint("≥", floor)
			}
			checks = append(checks, text)
		}
		points = append(points, point.ID+"("+strings.Join(checks, " ")+")")
	}
	return cmp.Or(strings.Join(points, " "), "none")
}

func readersOf(m Method) string {
	var readers []string
	for id, reader := range m.Readers {
		readers = append(readers, short(id)+":"+string(reader))
	}
	slices.Sort(readers)
	return strings.Join(readers, " ")
}
