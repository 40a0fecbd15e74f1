package console

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// valueField asks for a type's value, of which stored is the present one, if any.
func (l *locale) valueField(t *facet.Type, stored document.Raw) *jsonform.Field {
	value := &jsonform.Field{Kind: jsonform.Group}
	switch shape := t.Shape(); {
	case shape != nil:
		for _, member := range t.Members() {
			value.Parts = append(value.Parts, l.memberField(shape, shape, member))
		}
	case stored == nil, stored.Kind() == '"':
		value = l.textField(jsonform.Text, "", l.T("In your own words"), longestText)
		value.Hint = l.T("The hub keeps this for you, and does not act on it.")
	default:
		for _, m := range membersOf(stored) {
			if m.value.Kind() == '"' && plainName().MatchString(m.name) {
				value.Parts = append(value.Parts, l.textField(jsonform.Text, m.name, m.name, longestText))
			}
		}
	}
	return value
}

// plainName comes back from a browser as it went out.
var plainName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL\d_ .-]{1,60}$`)
})

const longestText = 4000

func resolved(root, s *schema.Schema) (_ *schema.Schema, name string) {
	if s.Ref == "" {
		return s, ""
	}
	name = s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]
	return root.Defs[name], name
}

func (l *locale) memberField(root, object *schema.Schema, member string) *jsonform.Field {
	required := slices.Contains(object.Required, member)
	f := l.shapedField(root, object.Properties[member], member)
	if f.Kind == jsonform.Tick && required { // "no" is an answer too
		f = l.choiceField(jsonform.Choice, member, "true", "false")
		f.Parse = func(typed string) (any, string) { return typed == "true", "" }
	}
	f.Member, f.Label, f.Required = member, l.Named(valueMembers, member), required
	f.Minor = member == "days" || member == "currency" || member == "period"
	if member == "period" {
		f.Default = "week"
	}
	return f
}

// askedFirst are in order. A schema keeps none for the members of an inner object.
var askedFirst = []string{"from", "to"}

func (l *locale) shapedField(root, s *schema.Schema, member string) *jsonform.Field {
	s, form := resolved(root, s)
	switch {
	case s.Type == "object":
		group := &jsonform.Field{Kind: jsonform.Group}
		rest := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), func(name string) bool { return slices.Contains(askedFirst, name) })
		for _, name := range slices.Concat(askedFirst, rest) {
			if s.Properties[name] != nil {
				group.Parts = append(group.Parts, l.memberField(root, s, name))
			}
		}
		return group
	case s.Type == "array":
		return l.listField(root, s, member)
	case s.Type == "boolean":
		return &jsonform.Field{Kind: jsonform.Tick}
	case s.Enum != nil:
		return l.choiceField(jsonform.Choice, member, s.Enum...)
	case member == "hob", member == "oven": // the only words of theirs that are read
		return l.choiceField(jsonform.Choice, member, "gas", "electric", "induction", "wood", "charcoal", "none")
	case member == "iddsi":
		f := l.choiceField(jsonform.Choice, member, slices.Sorted(maps.Keys(textureNames))...)
		f.Parse = l.numberField(s).Parse
		return f
	case s.Maximum != nil:
		return l.numberField(s)
	case form == "Clock":
		return &jsonform.Field{Kind: jsonform.Line, Input: "time", Parse: l.readClock}
	case form == "Decimal":
		return &jsonform.Field{Kind: jsonform.Line, Keys: "decimal", Parse: l.readSum}
	case form == "Currency":
		return &jsonform.Field{Kind: jsonform.Line, Keys: "text", Hint: l.T("Such as EGP or USD"), Parse: l.readCurrency}
	}
	return l.textField(jsonform.Line, member, "", int(*s.MaxLength))
}

var spokenLanguages = strings.Fields("ar en fr es de it pt ru tr fa ur hi bn id ms tl zh ja ko sw am so ku he nl pl sv uk el th vi")

func (l *locale) listField(root, s *schema.Schema, member string) *jsonform.Field {
	item, form := resolved(root, s.Items)
	switch {
	case item.Type == "object", s.Unique:
		return &jsonform.Field{Kind: jsonform.Rows, Most: int(*s.MaxItems), Row: func() *jsonform.Field { return l.shapedField(root, item, member) }}
	case item.Enum != nil:
		return l.choiceField(jsonform.Ticks, member, item.Enum...)
	case member == "allergens":
		f := l.choiceField(jsonform.Ticks, member, groupsOf(^recipe.AllergenSet(0))...)
		f.Means = func(name string) []string { return groupsOf(facet.AllergenNamed(name)) }
		return f
	case member == "operations":
		var ids []string
		for _, op := range recipe.Operations() {
			if op.ID != recipe.OpLegacyStep {
				ids = append(ids, op.ID)
			}
		}
		return l.sorted(l.choiceField(jsonform.Ticks, member, ids...))
	case form == "Country":
		return l.sorted(l.choiceField(jsonform.Ticks, member, countryCodes()...))
	case form == "Language":
		return l.choiceField(jsonform.Ticks, member, spokenLanguages...)
	case member == "brands":
		return &jsonform.Field{Kind: jsonform.Lines, Hint: l.T("One on each line.")}
	}
	return &jsonform.Field{Kind: jsonform.Lines, Hint: l.T("One food on each line, in English or Arabic."), Split: foodsOnLine}
}

func groupsOf(set recipe.AllergenSet) []string { return strings.Split(set.String(), ", ") }

func countryCodes() (codes []string) {
	for i := range 26 * 26 {
		code := string([]byte{'A' + byte(i/26), 'A' + byte(i%26)})
		if region, err := language.ParseRegion(code); err == nil && region.IsCountry() && region.Canonicalize() == region && cookbook.CuisineName(code, "ar") != code {
			codes = append(codes, code)
		}
	}
	return codes
}

// foodsOnLine also parts two foods at an Arabic "and", which is written as part
// of the next word. Taken for one food, they would protect nobody.
func foodsOnLine(line string) (foods []string) {
	for _, name := range splitFoods(line) {
		_, isOne := ingredient.English(name)
		for !isOne {
			first, rest, found := strings.Cut(name, " و")
			word, _, _ := strings.Cut(rest, " ")
			if _, beginsSo := ingredient.English("و" + word); !found || beginsSo || slices.Contains([]string{"رد", "رق", "رك", "ردي"}, word) {
				break
			}
			foods, name = append(foods, first), rest
			_, isOne = ingredient.English(name)
		}
		foods = append(foods, name)
	}
	return foods
}

func (l *locale) choiceField(kind jsonform.Kind, member string, values ...string) *jsonform.Field {
	return pickField(kind, member, "", values, func(value string) string { return l.choiceWord(member, value) })
}

func pickField[T ~string](kind jsonform.Kind, member, label string, values []T, word func(T) string) *jsonform.Field {
	f := &jsonform.Field{Kind: kind, Member: member, Label: label}
	for _, value := range values {
		f.Options = append(f.Options, jsonform.Option{Value: string(value), Label: word(value)})
	}
	return f
}

func (l *locale) sorted(f *jsonform.Field) *jsonform.Field {
	options := make([]option, len(f.Options))
	for i, o := range f.Options {
		options[i] = option{Value: o.Value, Label: o.Label}
	}
	l.sortOptions(options)
	for i, o := range options {
		f.Options[i] = jsonform.Option{Value: o.Value, Label: o.Label}
	}
	return f
}

func groupField(member string, parts ...*jsonform.Field) *jsonform.Field {
	return &jsonform.Field{Kind: jsonform.Group, Member: member, Parts: parts}
}

func neededField(f *jsonform.Field) *jsonform.Field { f.Required = true; return f }

func hinted(f *jsonform.Field, hint string) *jsonform.Field { f.Hint = hint; return f }

func (l *locale) textField(kind jsonform.Kind, member, label string, longest int) *jsonform.Field {
	return &jsonform.Field{Kind: kind, Member: member, Label: label, Parse: func(typed string) (any, string) {
		if utf8.RuneCountInString(typed) > longest {
			return nil, l.T("That is over the limit of %d characters.", longest)
		}
		return typed, ""
	}}
}

var (
	decimalFigure = regexp.MustCompile(`^\d{1,15}(\.\d{1,6})?$`)
	clockFigure   = regexp.MustCompile(`^(\d\d?)(?:[:.]?([0-5]\d))?$`)
	currencyCode  = regexp.MustCompile(`^[A-Z]{3}$`)
)

// readFigure takes Arabic digits and a decimal comma, but no comma that could as well mark thousands.
func (l *locale) readFigure(typed string) (figure, fault string) {
	whole, fraction, hasComma := strings.Cut(strings.ReplaceAll(typed, "،", ","), ",")
	figure = plainDigits.Replace(strings.ReplaceAll(whole, "٬", ""))
	if hasComma {
		if fraction = plainDigits.Replace(fraction); thousands.MatchString(figure + "," + fraction) {
			return "", l.T("Write thousands without a comma, and decimals with a point.")
		}
		figure += "." + fraction
	}
	if strings.HasPrefix(figure, ".") {
		figure = "0" + figure
	}
	return figure, ""
}

func (l *locale) numberField(s *schema.Schema) *jsonform.Field {
	whole := s.Type == "integer"
	return &jsonform.Field{Kind: jsonform.Line, Keys: map[bool]string{true: "numeric", false: "decimal"}[whole], Parse: func(typed string) (any, string) {
		figure, fault := l.readFigure(typed)
		n, _ := strconv.ParseFloat(figure, 64)
		switch least, most := plainNumber(*s.Minimum), plainNumber(*s.Maximum); {
		case fault != "":
			return nil, fault
		case !decimalFigure.MatchString(figure), n < *s.Minimum, n > *s.Maximum:
			return nil, l.T("Give a number from %s to %s.", least, most)
		case whole && n != math.Trunc(n):
			return nil, l.T("Give a whole number.")
		}
		return n, ""
	}}
}

func (l *locale) readSum(typed string) (any, string) {
	figure, fault := l.readFigure(typed)
	if fault == "" && !decimalFigure.MatchString(figure) {
		fault = l.T("Give a sum such as 250 or 12.50.")
	}
	return figure, fault
}

func (l *locale) readCurrency(typed string) (any, string) {
	if code := strings.ToUpper(typed); currencyCode.MatchString(code) {
		return code, ""
	}
	return nil, l.T("Give the currency as three Latin letters.")
}

func (l *locale) readClock(typed string) (any, string) {
	if m := clockFigure.FindStringSubmatch(plainDigits.Replace(typed)); m != nil {
		hour, _ := strconv.Atoi(m[1])
		minute, _ := strconv.Atoi(m[2])
		if hour*60+minute <= facet.MinutesADay {
			return facet.ClockAt(hour*60 + minute), ""
		}
	}
	return nil, l.T("Give a time such as 07:30 or 21:00.")
}

var pickedInputs = map[string]*regexp.Regexp{"time": regexp.MustCompile(`^(([01]\d|2[0-3]):[0-5]\d)?$`), "date": regexp.MustCompile(`^(\d{4}-\d\d-\d\d)?$`)}

// InputType falls back on text for a value that a browser's picker would blank, such as 24:00.
func (*locale) InputType(f *jsonform.Field) string {
	if takes := pickedInputs[f.Input]; takes != nil && takes.MatchString(f.Value()) {
		return f.Input
	}
	return "text"
}
