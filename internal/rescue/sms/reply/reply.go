// Package reply words what a gateway says, in English and Arabic and in one
// segment. It knows no records, so it can run in a browser as well.
package reply

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// A Phrase is a message in each language, with {gaps} for its facts.
type Phrase struct{ en, ar string }

// In gives English for any language but "ar".
func (p Phrase) In(language string) string {
	if language == "ar" {
		return p.ar
	}
	return p.en
}

// Facts fill a phrase. Only Text and Example can be of any length.
type Facts struct {
	Code, Time   string
	Kg, Rejected float64
	Meals        int
	// Finding is a rule's id.
	Finding string
	// Text is made of people's words, and is cut to fit.
	Text string
	// Example is never cut. If it cannot fit, the command's own is given.
	Example string
	Command sms.Command
}

// A Reply is something to say, in no language yet.
type Reply struct {
	Phrase
	Facts
}

// Say fills a phrase with facts.
func Say(p Phrase, f Facts) *Reply { return &Reply{p, f} }

func mistake(m *sms.Mistake) *Reply {
	if m.Fault == sms.NoCommand && m.Command == sms.Help {
		return Say(notUnderstood, Facts{})
	}
	return Say(Faults[m.Fault], Facts{Example: m.Example, Command: m.Command})
}

// In words the reply as one segment.
func (r *Reply) In(language string) string {
	text := r.fit(language)
	for !sms.Fits(text) { // only a code or a weight beyond all reason gets here
		text = Clip(text, len([]rune(text))-1)
	}
	return text
}

func (r *Reply) fit(language string) string {
	f := r.Facts
	f.Text = Clip(strings.Join(strings.FieldsFunc(f.Text, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }), " "), 160)
	text := fill(r.Phrase, f, language)
	if f.Example != "" && !sms.Fits(text) {
		if text = fill(tryThis, f, language); !sms.Fits(text) {
			f.Example = f.Command.Example()
			text = fill(r.Phrase, f, language)
		}
	}
	for f.Text != "" && !sms.Fits(text) {
		f.Text = Clip(f.Text, len([]rune(f.Text))-1)
		text = fill(r.Phrase, f, language)
	}
	return text
}

func fill(p Phrase, f Facts, language string) string {
	return strings.TrimSpace(strings.NewReplacer(
		"{code}", f.Code, "{time}", f.Time, "{kg}", Kilos(f.Kg), "{rejected}", Kilos(f.Rejected), "{meals}", strconv.Itoa(f.Meals),
		"{finding}", Finding(f.Finding).In(language), "{text}", f.Text, "{example}", f.Example,
	).Replace(p.In(language)))
}

// Clip cuts text to at most n characters, and ends what it has cut with two dots.
func Clip(text string, n int) string {
	switch runes := []rune(text); {
	case len(runes) <= n:
		return text
	case n <= 2:
		return ""
	default:
		return string(runes[:n-2]) + ".."
	}
}

// Kilos is to the gram, and never more than there is.
func Kilos(kg float64) string { return decimal.NewFromFloat(kg).Truncate(3).String() }

// LanguageOf is for a sender of whom nothing else is known.
func LanguageOf(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Arabic, r) }) {
		return "ar"
	}
	return "en"
}
