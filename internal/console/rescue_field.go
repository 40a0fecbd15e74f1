package console

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A field is one control of a form. Where it can be, its name is its place in
// the document, so that a refusal finds it.
type field struct {
	form                            *form
	Name, Label, Value, Hint, Fault string
	// Type is that of an input, or select, ticks or tick. Keys is its inputmode.
	Type, Keys     string
	Longest        int
	Options        []option
	Required, Half bool
}

func (f *form) field(kind, name, label, value string) *field {
	if f.sent {
		value = strings.TrimSpace(f.v.PostFormValue(name))
	}
	x, g := &field{form: f, Type: kind, Name: name, Label: label, Value: value}, f.Groups[len(f.Groups)-1]
	g.Fields = append(g.Fields, x)
	return x
}

// fault keeps the first thing that is wrong with what was sent.
func (x *field) fault(message string) {
	if x.form.sent && !x.form.growing && x.Fault == "" {
		x.Fault = message
	}
}

func (x *field) hint(text string) *field { x.Hint = text; return x }

func (x *field) half() *field { x.Half = true; return x }

// required tells the browser too. needed is for a field that is required this time.
func (x *field) required() *field { x.Required = true; return x.needed() }

func (x *field) needed() *field {
	if x.Value == "" {
		x.fault(x.form.v.T("This is needed."))
	}
	return x
}

func (f *form) text(name, label string, value *string, longest int) *field {
	x := f.field("text", name, label, *value)
	x.Longest, *value = longest, x.Value
	return x
}

// thousands could as well be a decimal with three places.
var thousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

// optional is a number that may be left out, which is never taken for 0.
func (f *form) optional(name, label string, value **float64, least, most float64) *field {
	x := f.field("text", name, label, "").half()
	if x.Keys = "decimal"; least < 0 {
		x.Keys = "text" // a phone's keypad for decimals has no minus
	}
	switch n, ok := f.v.number(name); {
	case !f.sent && *value != nil:
		x.Value = strconv.FormatFloat(**value, 'f', -1, 64)
	case !f.sent:
	case x.Value == "":
		*value = nil
	case thousands.MatchString(x.Value):
		x.fault(f.v.T("Write thousands without a comma, and decimals with a point."))
	case !ok || n < least || n > most:
		x.fault(f.v.T("Give a number from %s to %s.", f.v.Isolate(strconv.FormatFloat(least, 'f', -1, 64)), strconv.FormatFloat(most, 'f', -1, 64)))
	default:
		*value = &n
	}
	return x
}

const mostKg = 1e6

// kilograms is empty for 0.
func (f *form) kilograms(name, label string, value *float64, most float64) *field {
	var typed *float64
	if *value != 0 {
		typed = value
	}
	x := f.optional(name, label, &typed, 0, most)
	if typed == nil {
		typed = new(float64)
	}
	*value = *typed
	return x
}

func (f *form) optionalWhole(name, label string, value **int, least, most int) *field {
	var typed *float64
	if *value != nil {
		typed = new(float64(**value))
	}
	x := f.optional(name, label, &typed, float64(least), float64(most))
	if x.Keys, *value = "numeric", nil; typed != nil {
		if *value = new(int(*typed)); *typed != math.Trunc(*typed) {
			x.fault(f.v.T("Give a whole number."))
		}
	}
	return x
}

func (f *form) whole(name, label string, value *int, least, most int) *field {
	typed := value
	x := f.optionalWhole(name, label, &typed, least, most).required()
	if typed != nil {
		*value = *typed
	}
	return x
}

// count is a number of people, of which a small one is kept only as "<10".
func (f *form) count(name, label string, value *humanitarian.Count) *field {
	if few := humanitarian.Few.String(); !f.sent || strings.TrimSpace(f.v.PostFormValue(name)) == few {
		x := f.field("text", name, label, value.String()).half()
		if x.Keys = "numeric"; x.Value == few {
			*value = humanitarian.Few
		}
		return x
	}
	var typed *int
	x := f.optionalWhole(name, label, &typed, 0, 1e7)
	if *value = 0; typed != nil {
		*value = humanitarian.CountOf(*typed)
	}
	return x
}

// degrees is typed in the scale on display and kept in °C.
func (f *form) degrees(name string, celsius **float64) *field {
	var was *float64
	if *celsius != nil {
		was = new(math.Round(f.v.Degrees(**celsius)*100) / 100)
	}
	typed := was
	x := f.optional(name, f.v.T("Temperature, %s", f.v.Isolate(f.v.Unit())), &typed, f.v.Degrees(-60), f.v.Degrees(300))
	switch {
	case typed == nil:
		*celsius = nil
	case was == nil || *typed != *was:
		*celsius = new(math.Round(f.v.Celsius(*typed)*1000) / 1000)
	}
	return x
}

func (f *form) date(name, label string, value *string) *field {
	x := f.field("date", name, label, *value).half()
	if _, err := time.Parse(time.DateOnly, x.Value); err != nil && x.Value != "" {
		x.fault(f.v.T("Give a date."))
	}
	*value = x.Value
	return x
}

// instant is a date and time in the program's zone.
func (f *form) instant(name, label string, value *document.Timestamp) *field {
	const layout = "2006-01-02T15:04"
	zone, was := f.v.present.Location(), ""
	if *value != "" {
		was = timeOf(*value).In(zone).Format(layout)
	}
	x := f.field("datetime-local", name, label, was)
	switch at, err := time.ParseInLocation(layout, x.Value, zone); {
	case x.Value == was: // it keeps its seconds
	case x.Value == "":
		*value = ""
	case err != nil:
		x.fault(f.v.T("Give a date and a time."))
	default:
		*value = document.Timestamp(at.Format(time.RFC3339))
	}
	return x
}

func (f *form) tick(name, label string, value *bool) *field {
	x := f.field("tick", name, label, map[bool]string{true: "on"}[*value])
	*value = x.Value != ""
	return x
}

// choose is one of some options, or none.
func choose[T ~string](f *form, name, label string, options []option, value *T) *field {
	x := f.field("select", name, label, string(*value))
	x.Options = slices.Clone(options)
	if i := slices.IndexFunc(options, func(o option) bool { return o.Value == x.Value }); i >= 0 {
		x.Options[i].Chosen = true
	} else if x.Value != "" {
		x.fault(f.v.T("Choose one from the list."))
	}
	*value = T(x.Value)
	return x
}

// ticks is any number of some options.
func ticks[T ~string](f *form, name, label string, options []option, values *[]T) *field {
	x, was := f.field("ticks", name, label, ""), *values
	*values = nil
	for _, o := range options {
		if o.Chosen = slices.Contains(was, T(o.Value)); f.sent {
			o.Chosen = slices.Contains(f.v.PostForm[name], o.Value)
		}
		if x.Options = append(x.Options, o); o.Chosen {
			*values = append(*values, T(o.Value))
		}
	}
	return x
}

// termOptions offers values under their names, as Term gives them.
func termOptions[T ~string](v *visit, of string, values ...T) (options []option) {
	for _, value := range values {
		options = append(options, option{Value: string(value), Label: v.Term(of, value)})
	}
	return options
}

// chooseTerm is one of all the values of a type.
func chooseTerm[T interface {
	~string
	Values() []T
}](f *form, name, label, of string, value *T) *field {
	return choose(f, name, label, termOptions(f.v, of, (*value).Values()...), value).half()
}
