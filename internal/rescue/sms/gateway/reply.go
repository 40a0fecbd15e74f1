package gateway

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// A phrase is a message in each language, with {gaps} for its facts.
type phrase struct{ en, ar string }

func (p phrase) in(language string) string {
	if language == "ar" {
		return p.ar
	}
	return p.en
}

// facts fill a phrase. Only text and example can be of any length.
type facts struct {
	code, time   string
	kg, rejected float64
	meals        int
	// finding is a rule's id.
	finding string
	// text is made of people's words, and is cut to fit.
	text string
	// example is never cut. If it cannot fit, the command's own is given.
	example string
	command sms.Command
}

// A reply is something to say, in no language yet.
type reply struct {
	phrase
	facts
}

func say(p phrase, f facts) *reply { return &reply{p, f} }

func mistake(m *sms.Mistake) *reply {
	if m.Fault == sms.NoCommand && m.Command == sms.Help {
		return say(notUnderstood, facts{})
	}
	return say(faults[m.Fault], facts{example: m.Example, command: m.Command})
}

// in words the reply as one segment.
func (r *reply) in(language string) string {
	text := r.fit(language)
	for !sms.Fits(text) { // only a code or a weight beyond all reason gets here
		text = clip(text, len([]rune(text))-1)
	}
	return text
}

func (r *reply) fit(language string) string {
	f := r.facts
	f.text = clip(strings.Join(strings.FieldsFunc(f.text, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }), " "), 160)
	text := fill(r.phrase, f, language)
	if f.example != "" && !sms.Fits(text) {
		if text = fill(tryThis, f, language); !sms.Fits(text) {
			f.example = f.command.Example()
			text = fill(r.phrase, f, language)
		}
	}
	for f.text != "" && !sms.Fits(text) {
		f.text = clip(f.text, len([]rune(f.text))-1)
		text = fill(r.phrase, f, language)
	}
	return text
}

func fill(p phrase, f facts, language string) string {
	return strings.TrimSpace(strings.NewReplacer(
		"{code}", f.code, "{time}", f.time, "{kg}", kilos(f.kg), "{rejected}", kilos(f.rejected), "{meals}", strconv.Itoa(f.meals),
		"{finding}", findingWords(f.finding).in(language), "{text}", f.text, "{example}", f.example,
	).Replace(p.in(language)))
}

// clip cuts text to at most n characters, and ends what it has cut with two dots.
func clip(text string, n int) string {
	switch runes := []rune(text); {
	case len(runes) <= n:
		return text
	case n <= 2:
		return ""
	default:
		return string(runes[:n-2]) + ".."
	}
}

// kilos is to the gram, and never more than there is.
func kilos(kg float64) string { return decimal.NewFromFloat(kg).Truncate(3).String() }

func totalKg(o *humanitarian.Offer) float64 {
	var total decimal.Decimal
	for _, item := range o.Items {
		total = total.Add(decimal.NewFromFloat(item.Kg))
	}
	return total.InexactFloat64()
}

// clock writes a time in the program's zone, with the day if it is not within the next 24 hours.
func clock(v *rescue.View, t time.Time) string {
	if t = t.In(v.Now.Location()); t.Sub(v.Now) >= 24*time.Hour {
		return t.Format("02/01 15:04")
	}
	return t.Format("15:04")
}

// instant reads a timestamp that has been vetted.
func instant(t document.Timestamp) time.Time {
	at, _ := t.Value()
	return at
}

func place(site humanitarian.Site) string { return cmp.Or(site.Name, site.Admin2, site.Admin1) }

// languageOf is for a sender of whom nothing else is known.
func languageOf(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Arabic, r) }) {
		return "ar"
	}
	return "en"
}
