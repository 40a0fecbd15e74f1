package console

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// A valueLine is one member of a value, in words.
type valueLine struct{ Label, Text string }

// FactValue puts a fact's value in words. What the hub does not read stays as it was written.
func (l *locale) FactValue(f *facet.Fact) []valueLine {
	read := f.Of.Members()
	return l.valueLines(f.Value, func(member string) bool { return slices.Contains(read, member) })
}

// ToldValue does so for a constraint's.
func (l *locale) ToldValue(value document.Raw) []valueLine {
	return l.valueLines(value, func(string) bool { return true })
}

// RawValue is for a value of which the hub reads nothing.
func (l *locale) RawValue(value document.Raw) []valueLine {
	return l.valueLines(value, func(string) bool { return false })
}

func (l *locale) valueLines(value document.Raw, isOurs func(member string) bool) (lines []valueLine) {
	if value.Kind() != '{' {
		return []valueLine{{Text: l.asWritten(value)}}
	}
	for _, m := range membersOf(value) {
		if isOurs(m.name) {
			lines = append(lines, valueLine{l.Named(valueMembers, m.name), l.inWords(m.name, m.value)})
		} else {
			lines = append(lines, valueLine{m.name, l.asWritten(m.value)})
		}
	}
	return lines
}

type jsonMember struct {
	name  string
	value document.Raw
}

// membersOf keeps their order. What is no object has none.
func membersOf(object document.Raw) (members []jsonMember) {
	in := jsontext.NewDecoder(bytes.NewReader(object))
	if open, err := in.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for in.PeekKind() == '"' {
		token, _ := in.ReadToken() // it has been parsed before
		name := token.String()
		value, _ := in.ReadValue()
		members = append(members, jsonMember{name, value.Clone()})
	}
	return members
}

// decoded is the zero value for JSON of another sort.
func decoded[T any](value document.Raw) (v T) {
	_ = json.Unmarshal(value, &v)
	return v
}

func (l *locale) eachInWords(list document.Raw, words func(document.Raw) string) string {
	var all []string
	for _, item := range decoded[[]document.Raw](list) {
		all = append(all, l.apart(words(item)))
	}
	if all == nil {
		return l.T("Nothing")
	}
	return l.List(all)
}

func (l *locale) asWritten(value document.Raw) string {
	switch value.Kind() {
	case '"':
		return decoded[string](value)
	case '[':
		return l.eachInWords(value, l.asWritten)
	}
	return string(value)
}

func (l *locale) inWords(member string, value document.Raw) string {
	switch value.Kind() {
	case '[':
		return l.eachInWords(value, func(item document.Raw) string { return l.inWords(member, item) })
	case '{':
		return l.objectInWords(member, value)
	}
	return l.choiceWord(member, l.asWritten(value))
}

func (l *locale) objectInWords(of string, object document.Raw) string {
	has := decoded[map[string]document.Raw](object)
	part := func(name string) string { return l.inWords(name, has[name]) }
	switch {
	case of == "weekday", of == "weekend", of == "counts": // these may have members of any name
	case has["amount"] != nil:
		return l.Isolate(l.asWritten(has["amount"]) + " " + l.asWritten(has["currency"]))
	case has["days"] != nil:
		return l.T("%s to %s", part("from"), part("to")) + " (" + part("days") + ")"
	case has["from"] != nil:
		return l.T("%s to %s", part("from"), part("to"))
	case has["zone"] != nil:
		return part("zone") + " (" + part("periods") + ")"
	}
	var parts []string
	for _, m := range membersOf(object) {
		label := m.name
		if of == "counts" {
			label = l.choiceWord("faults", m.name)
		} else if valueMembers[m.name] != "" {
			label = l.T(valueMembers[m.name])
		}
		parts = append(parts, l.apart(label)+": "+l.asWritten(m.value))
	}
	if parts == nil {
		return l.T("Nothing")
	}
	return l.List(parts)
}

var textureNames = map[string]string{
	"3": msg("3: liquidised"), "4": msg("4: puréed"), "5": msg("5: minced and moist"), "6": msg("6: soft, in small pieces"), "7": msg("7: ordinary food"),
}

// choiceWord is the word for one value of a member. A household's own text has none.
func (l *locale) choiceWord(member, value string) string {
	var tables []map[string]string
	switch member {
	case "otherFoods", "intolerances", "avoidWithFood", "brands", "severity", "insurer":
	case "ingredients", "keepAway", "extras":
		tables = append(tables, addedFoods)
	case "allergens":
		tables = append(tables, allergenNames)
	case "iddsi":
		tables = append(tables, textureNames)
	case "operations":
		return l.Operation(value)
	case "cuisines":
		return cookbook.CuisineName(value, l.lang.String())
	case "languages":
		if tag, err := language.Parse(value); err == nil && display.English.Tags().Name(tag) != "" {
			return map[bool]*display.Dictionary{false: display.English, true: display.Arabic}[l.IsArabic()].Tags().Name(tag)
		}
	case "from", "to":
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			value = at.Format("2006-01-02 15:04")
		}
		return l.Isolate(value)
	default:
		tables = append(tables, valueChoices, memberNames)
	}
	for _, table := range tables {
		for _, key := range []string{member + "." + value, value} {
			if table[key] != "" {
				return l.T(table[key])
			}
		}
	}
	return value
}

// Indented is JSON as it would be sent, laid out to be read.
func (*locale) Indented(v any) (string, error) {
	data, err := document.Marshal(v)
	return strings.TrimSpace(string(data)), err
}

// homeTime is by the home's own clock.
func (v *visit) homeTime(t time.Time) string {
	if zone := v.console.Hub.Home.Known().Zone; zone != nil {
		return v.Isolate(t.In(zone).Format("2006-01-02 15:04"))
	}
	return v.When(t)
}

func (v *visit) homeStamp(stamp document.Timestamp) string {
	if t, err := stamp.Value(); err == nil {
		return v.homeTime(t)
	}
	return ""
}

func percentOf(share float64) string { return strconv.Itoa(int(share*100+0.5)) + "%" }
