// Package jsonform shows a JSON value as a form, and applies to the value only
// what a person has changed there. Members that the form does not show stay as
// they are, and so does whatever someone else has changed in the meantime, except
// that what is sent as ticked or listed is always saved.
package jsonform

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A Kind is a sort of control.
type Kind string

// The kinds, by the JSON that they stand for.
const (
	// Line, Text and Choice are one value: a string, unless Parse makes another of it.
	Line   Kind = "line"
	Text   Kind = "text"
	Choice Kind = "choice"
	// Tick is true, or left out.
	Tick Kind = "tick"
	// Ticks and Lines are lists of strings.
	Ticks Kind = "ticks"
	Lines Kind = "lines"
	// Group is an object, and Rows a list in order.
	Group Kind = "group"
	Rows  Kind = "rows"
)

// An Option is one that a Choice or Ticks offers.
type Option struct{ Value, Label string }

// A Field is one member of the value.
type Field struct {
	Kind                Kind
	Member, Label, Hint string
	// Input is the type of a Line, and Keys its inputmode.
	Input, Keys string
	Options     []Option
	// Parts are a Group's. Row makes each of the Rows, of which there are up to Most.
	Parts []*Field
	Row   func() *Field
	Most  int
	// A Required field is so once anything beside it is answered. A Minor one,
	// such as a currency, is no answer by itself, and may have a Default.
	Required, Minor bool
	Default         string
	// Parse reads what was typed, or says why it cannot.
	Parse func(typed string) (value any, fault string)
	// Split makes entries of a new line. Means gives the options that a stored entry stands for.
	Split, Means func(string) []string

	// Name is that of the form and the member's pointer.
	Name   string
	Values []string
	// Fault is what to mend, and Detail has more about it.
	Fault, Detail string
	// Blank is set by Merge on a field that holds no answer.
	Blank bool
}

// Words are those of the faults that any field can have.
type Words struct{ Needed, NotOffered string }

// A Form is a field, and what it showed at first.
type Form struct {
	*Field
	// Was goes out and comes back in a hidden field called WasName.
	Was   string
	words Words
}

// New shows a value, which is nil if there is none yet. The name tells apart the forms that are sent together.
func New(name string, root *Field, value document.Raw, words Words) *Form {
	root.show(name, value)
	was := url.Values{}
	for f := range root.All {
		if len(f.Values) > 0 {
			was[f.Name] = f.Values
		} else if f.Default != "" {
			f.Values = []string{f.Default}
		}
	}
	return &Form{root, was.Encode(), words}
}

// WasName is the name of the hidden field.
func (f *Form) WasName() string { return f.Name + "~was" }

// Take puts what was sent in the place of what was shown.
func (f *Form) Take(sent url.Values) {
	f.Was = sent.Get(f.WasName())
	f.take(f.Name, sent)
}

// Blame marks the innermost field that a pointer into the value leads through.
func (f *Form) Blame(pointer, fault, detail string) *Field {
	at := f.Field
	for x := range f.All {
		if strings.HasPrefix(f.Name+pointer+"/", x.Name+"/") {
			at = x
		}
	}
	at.Fault, at.Detail = fault, detail
	return at
}

// All yields a field and then those within it.
func (f *Field) All(yield func(*Field) bool) { f.walk(yield) }

func (f *Field) walk(yield func(*Field) bool) bool {
	return yield(f) && !slices.ContainsFunc(f.Parts, func(part *Field) bool { return !part.walk(yield) })
}

func (f *Field) any(so func(*Field) bool) bool {
	return !f.walk(func(x *Field) bool { return !so(x) })
}

// Faulty reports whether anything in the field needs mending.
func (f *Field) Faulty() bool { return f.any(func(x *Field) bool { return x.Fault != "" }) }

// Filled reports whether anything in the field is answered.
func (f *Field) Filled() bool {
	return f.any(func(x *Field) bool { return len(x.Values) > 0 && !x.Minor })
}

// Grows reports whether the field has Rows, and so gets another by being sent back.
func (f *Field) Grows() bool { return f.any(func(x *Field) bool { return x.Kind == Rows }) }

// Value is the text of a field.
func (f *Field) Value() string { return strings.Join(f.Values, "\n") }

// Has reports whether an option is chosen.
func (f *Field) Has(option string) bool { return slices.Contains(f.Values, option) }

func (f *Field) offers(value string) bool {
	return slices.ContainsFunc(f.Options, func(o Option) bool { return o.Value == value })
}

func (f *Field) means(entry string) []string {
	if f.Means != nil {
		return f.Means(entry)
	}
	return []string{tidy(entry)}
}

// as is the zero value for JSON of another sort.
func as[T any](value document.Raw) (v T) {
	_ = json.Unmarshal(value, &v)
	return v
}

// tidy undoes what a browser does to a text, so that one that is untouched comes back the same.
func tidy(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"))
}

func (f *Field) show(name string, value document.Raw) {
	switch f.Name = name; f.Kind {
	case Group:
		members := as[map[string]document.Raw](value)
		for _, part := range f.Parts {
			part.show(name+document.Pointer(part.Member), members[part.Member])
		}
	case Rows:
		for _, item := range append(as[[]document.Raw](value), nil) {
			f.addRow(func(row *Field, name string) { row.show(name, item) })
		}
	case Ticks, Lines:
		for _, entry := range as[[]string](value) {
			f.add(f.means(entry)...)
		}
	case Tick:
		if as[bool](value) {
			f.add("on")
		}
	default:
		if value.Kind() == '"' {
			f.add(tidy(as[string](value)))
		} else {
			f.add(string(value))
		}
	}
	for _, stored := range f.Values {
		if f.Options != nil && !f.offers(stored) {
			f.Options = append(slices.Clip(f.Options), Option{stored, stored})
		}
	}
}

func (f *Field) add(values ...string) {
	for _, v := range values {
		if v != "" && !f.Has(v) {
			f.Values = append(f.Values, v)
		}
	}
}

func (f *Field) addRow(fill func(row *Field, name string)) {
	if len(f.Parts) < f.Most {
		row := f.Row()
		fill(row, f.Name+"/"+strconv.Itoa(len(f.Parts)))
		f.Parts = append(f.Parts, row)
	}
}

// mostEntries is past the limit of any list, which is for its owner to state. It bounds the work of one form.
const mostEntries = 500

func (f *Field) take(name string, sent url.Values) {
	switch f.Name, f.Values = name, nil; f.Kind {
	case Group:
		for _, part := range f.Parts {
			part.take(name+document.Pointer(part.Member), sent)
		}
	case Rows:
		f.Parts = nil
		spare := 0
		for i := range f.Most {
			if f.addRow(func(row *Field, name string) { row.take(name, sent) }); f.Parts[i].Filled() {
				spare = i + 1
			}
		}
		f.Parts = f.Parts[:min(spare+1, f.Most)]
	case Ticks:
		for _, option := range sent[name][:min(len(sent[name]), mostEntries)] {
			f.add(tidy(option))
		}
	case Lines:
		for _, line := range strings.SplitN(sent.Get(name), "\n", mostEntries) {
			f.add(tidy(line))
		}
	default:
		f.add(tidy(sent.Get(name)))
	}
}
