package console

import (
	"cmp"
	"errors"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
)

// A figure is a field for a number, as it was typed.
type figure struct{ Name, Label, Value, Hint, Error string }

// A picker is a field with a list to choose from.
type picker struct {
	Name, Label string
	Options     []option
}

// An actionForm is one action of the step that is under review.
type actionForm struct {
	ID, Title, GoesIn string
	Words             phrase
	Facts, Controls   []string
	Points            []pointView
	Open              bool

	Op                        picker
	Ingredients, From         []option
	Figures                   []figure
	Pickers                   []picker
	Covered, Liquid, Strained bool
}

// A typedForm is what a person sent, and what was wrong with it by field.
type typedForm struct {
	url.Values
	errors map[string]string
}

// figure shows what was typed in place of the value, if the form has come back.
func (t typedForm) figure(name, label, value, hint string) figure {
	if t.Has(name) {
		value = t.Get(name)
	}
	return figure{name, label, value, hint, t.errors[name]}
}

func (p *reviewPage) stepNumber() (int, error) {
	n, err := strconv.Atoi(p.PathValue("step"))
	if err != nil || n < 1 || n > len(p.Review.Steps) {
		return 0, errNotFound
	}
	return n, nil
}

func (p *reviewPage) step() error {
	n, err := p.stepNumber()
	if err != nil {
		return err
	}
	return p.showStep(n, typedForm{})
}

func (p *reviewPage) showStep(n int, typed typedForm) error {
	assessment, err := p.Review.Assess()
	if err != nil {
		return err
	}
	step := &p.Review.Steps[n-1]
	data := struct {
		*reviewPage
		Number    int
		Text      phrase
		Confirmed bool
		Points    []pointView
		Actions   []actionForm
	}{reviewPage: p, Number: n, Text: p.written(step.Text), Confirmed: step.Confirmed}
	pointsOf := func(action string) (views []pointView) {
		for _, point := range assessment.Open {
			if point.Step == n && point.Action == action {
				views = append(views, p.point(point))
			}
		}
		return views
	}
	data.Points = pointsOf("")
	for i := range step.Actions {
		a := &step.Actions[i]
		f := p.actionForm(a, typed)
		f.Points, f.Controls = pointsOf(a.ID), p.controls(assessment, a.ID)
		f.Open = p.FormValue("open") == a.ID || slices.ContainsFunc(f.Points, func(v pointView) bool { return v.Blocks }) ||
			slices.ContainsFunc(f.Figures, func(v figure) bool { return v.Error != "" })
		data.Actions = append(data.Actions, f)
	}
	return p.render("structure-step", data)
}

func (p *reviewPage) actionForm(a *structure.Action, typed typedForm) actionForm {
	f := actionForm{
		ID: a.ID, Title: p.Operation(a.Op), Words: p.written(a.Words), Facts: p.facts(a),
		Covered: a.Covered, Liquid: a.KeepLiquid, Strained: a.Op == "cw.op.drain",
	}
	var goesIn []string
	for n, earlier := range p.Review.Actions() {
		if earlier.ID == a.ID {
			break
		}
		o := option{earlier.ID, p.result(n, earlier), slices.Contains(a.From, earlier.ID)}
		if f.From = append(f.From, o); o.Chosen {
			goesIn = append(goesIn, o.Label)
		}
	}
	for _, i := range p.Entry.Recipe().Ingredients {
		o := option{i.Ref, p.IngredientName(&i).Text, slices.Contains(a.Ingredients, i.Ref)}
		if f.Ingredients = append(f.Ingredients, o); o.Chosen {
			goesIn = append(goesIn, o.Label)
		}
	}
	f.GoesIn = p.List(goesIn)

	f.Op = picker{Name: a.ID + "-op", Label: p.T("Operation")}
	for _, op := range structure.Operations() {
		f.Op.Options = append(f.Op.Options, option{op.ID, p.Operation(op.ID), op.ID == a.Op})
	}
	slices.SortFunc(f.Op.Options, func(a, b option) int { return strings.Compare(a.Label, b.Label) })

	band, rule := "", ""
	if e := a.Envelope(); e != nil {
		band = p.T("%s to %s", p.Temp(e.TempC.Min), p.Temp(e.TempC.Max))
	}
	if timeout := a.RuleTimeout(); timeout > 0 {
		rule = p.T("If empty: %s", p.Duration(timeout))
	}
	f.Figures = []figure{
		typed.figure(a.ID+"-temp", p.T("Temperature, %s", p.Isolate(p.Unit())), p.degreesText(a.TempC), band),
		typed.figure(a.ID+"-core", p.T("Core temperature, %s", p.Isolate(p.Unit())), p.degreesText(a.CoreC), p.T("A safety limit cannot be lowered.")),
		typed.figure(a.ID+"-time", p.T("Minutes, at least"), p.minutesText(a.Time), ""),
		typed.figure(a.ID+"-upto", p.T("Minutes, up to"), p.minutesText(a.UpTo), ""),
		typed.figure(a.ID+"-timeout", p.T("Call me after, minutes"), p.minutesText(a.Timeout), rule),
	}
	pick := func(field, label, chosen, none string, values []string, name func(string) string) picker {
		options := []option{{"", none, chosen == ""}}
		for _, value := range values {
			options = append(options, option{value, name(value), value == chosen})
		}
		return picker{a.ID + "-" + field, label, options}
	}
	from := func(table map[string]string) func(string) string {
		return func(id string) string { return p.Named(table, id) }
	}
	by := map[bool]string{true: "person"}[a.ByPerson]
	f.Pickers = []picker{
		pick("cue", p.T("Done when"), a.Cue, p.T("No sign to look for"), structure.Cues(), p.Sense),
		pick("heat", p.T("Heat level"), a.Heat, p.T("Automatic"), heatLevelOrder, from(heatLevelNames)),
		pick("where", p.T("Where"), string(a.Where), p.T("Automatic"), placeOrder, from(placeNames)),
		pick("by", p.T("Who does it"), by, p.T("The kitchen, if it can"), []string{"person"}, func(string) string { return p.T("A person") }),
	}
	return f
}

func (l *locale) degreesText(c *float64) string {
	if c == nil {
		return ""
	}
	return l.Number(l.Degrees(*c))
}

func (l *locale) minutesText(d document.Duration) string {
	value, err := d.Value()
	if err != nil {
		return ""
	}
	return l.Number(value.Minutes())
}

// readAction takes an action from the form. A figure that is wrong stays as it
// was, and so does one that is unchanged, which a trip through °F would round.
func (p *reviewPage) readAction(was structure.Action, wrong map[string]string) structure.Action {
	field := func(name string) string { return strings.TrimSpace(p.FormValue(was.ID + "-" + name)) }
	degrees := func(name string, old *float64, leastC, mostC float64) *float64 {
		typed, ok := p.number(was.ID + "-" + name)
		switch c := math.Round(10*p.Celsius(typed)) / 10; {
		case field(name) == "":
			return nil
		case field(name) == p.degreesText(old):
		case ok && c >= leastC && c <= mostC:
			return &c
		default:
			wrong[was.ID+"-"+name] = p.T("Give a number from %s to %s.", p.Temp(leastC), p.Temp(mostC))
		}
		return old
	}
	minutes := func(name string, old, least document.Duration) document.Duration {
		const longest = 7 * 24 * 60
		typed, ok := p.number(was.ID + "-" + name)
		d, _ := old.Value()
		if field(name) != p.minutesText(old) {
			d = time.Duration(min(typed, longest) * float64(time.Minute)).Round(time.Second)
		}
		switch floor, _ := least.Value(); {
		case field(name) == "":
			return ""
		case !ok || d <= 0 || typed > longest:
			wrong[was.ID+"-"+name] = p.T("Give a number of minutes, up to a week.")
		case d < floor:
			wrong[was.ID+"-"+name] = p.T("This cannot be less than %s.", p.Duration(floor))
		default:
			return document.DurationOf(d)
		}
		return old
	}
	a := structure.Action{
		ID: was.ID, Op: field("op"), Ingredients: p.Form[was.ID+"-ingredient"], From: p.Form[was.ID+"-from"],
		Where: structure.Place(field("where")), Heat: field("heat"), Cue: field("cue"), Shape: was.Shape,
		Covered: field("covered") != "", KeepLiquid: field("liquid") != "", ByPerson: field("by") != "",
		TempC: degrees("temp", was.TempC, -50, 400), CoreC: degrees("core", was.CoreC, 30, 100), Time: minutes("time", was.Time, ""),
	}
	a.UpTo = minutes("upto", was.UpTo, a.Time)
	a.Timeout = minutes("timeout", was.Timeout, cmp.Or(a.UpTo, a.Time))
	return a
}

var errMistyped = errors.New("a field cannot be read")

// changeStep keeps all that can be read of the form before it does what the button says.
func (p *reviewPage) changeStep() error {
	n, err := p.stepNumber()
	if err != nil {
		return err
	}
	wrong, next := map[string]string{}, p.stepPath(n)
	err = p.change(func(r *structure.Review) error {
		var actions []structure.Action
		for _, was := range r.Steps[n-1].Actions {
			actions = append(actions, p.readAction(was, wrong))
		}
		if !slices.EqualFunc(actions, p.Form["action"], func(a structure.Action, id string) bool { return a.ID == id }) {
			return structure.ErrStale
		}
		switch err := r.Edit(n, actions); {
		case err != nil:
			return err
		case p.FormValue("drop") != "":
			return r.Drop(n, p.FormValue("drop"))
		case len(wrong) > 0:
			return errMistyped
		case p.FormValue("do") == "add":
			id, err := r.Add(n)
			next += "?open=" + id + "#" + id
			return err
		case p.FormValue("do") == "confirm":
			err := r.Confirm(n)
			next = p.next(n)
			return err
		}
		return nil
	})
	switch {
	case errors.Is(err, errMistyped):
		p.refuse(msg("A number could not be used. The rest of your changes are kept."))
	case errors.Is(err, structure.ErrBlocked):
		p.refuse(msg("Your changes are kept. Settle the points marked in red before you confirm this step."))
	case err != nil:
		return err
	default:
		return p.goTo(next)
	}
	return p.showStep(n, typedForm{p.PostForm, wrong})
}
