package structure

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

// measures are the figures in a clause, and its "until".
type measures struct {
	time, upTo   time.Duration
	tempC, coreC *float64
	cue          string
	// brought marks "bring to the boil", which is over once it boils.
	brought bool
	// These quote the text.
	tempWords, cueWords, perSide string
}

func (m measures) ends() bool { return m.time > 0 || m.cue != "" || m.coreC != nil }

var (
	intervals = words("every after halfway last final ahead كل بعد آخر")
	eachSide  = words("each-side per-side a-side both-sides كل-جانب كل-جهة كل-وجه لكل-جانب لكل-جهة لكل-وجه")
	// A time for each pound is not the time for the joint.
	byWeight = words("per-pound per-lb per-kg per-kilo per-kilogram per-450 per-500 لكل-كيلو لكل-نصف-كيلو لكل-رطل")
	cores    = words("internal internally core centre center middle-reaches inside thermometer probe thickest reads registers داخلية داخلها داخله قلب ميزان")
	bringing = words("bring comes come water يغلي تغلي غليان ماء")
)

func (r *reader) measure(c *clause) (m measures) {
	m.brought = bringing.in(c.tokens)
	start := c.tokens[0].start
	text := r.step.Text[start:c.tokens[len(c.tokens)-1].end]
	if rest := r.step.Text[start+len(text):]; strings.HasPrefix(rest, "°") {
		text += "°"
	}
	// locate gives the index of the first token of a figure.
	locate := func(figure string) int {
		at := start + strings.Index(text, figure)
		return max(slices.IndexFunc(c.tokens, func(t token) bool { return t.end > at }), 0)
	}
	for _, span := range wording.Durations(text) {
		switch {
		case m.time > 0 || byWeight.in(c.tokens) || intervals.in(before(c.tokens, locate(span.Text), 2)):
			r.doubt(UnplacedFigure, "", span.Text)
		case eachSide.in(c.tokens):
			m.time, m.upTo, m.perSide = 2*span.Min, 2*span.Max, span.Text
		default:
			m.time, m.upTo = span.Min, span.Max
		}
	}
	for _, heat := range wording.Temperatures(text) {
		at, c10 := locate(heat.Text), math.Round(10*heat.C)/10
		// No food's core is taken past boiling, so a higher figure is the oil's or the oven's.
		if core := (cores.in(c.tokens) || until.in(c.tokens[:at]) && c.verb != "heat") && heat.C <= 100; core {
			m.coreC = cmp.Or(m.coreC, &c10)
		} else if m.tempC == nil {
			m.tempC, m.tempWords = &c10, heat.Text
		} else {
			r.doubt(UnplacedFigure, "", heat.Text)
		}
		if heat.Scale == wording.Unstated || heat.Fan {
			r.doubt(UnsureScale, "", heat.Text)
		}
	}
	if at := until.index(c.tokens[c.at:]); at >= 0 {
		said := c.tokens[c.at+at:]
		quoted := said
		if end := slices.IndexFunc(said[1:], func(t token) bool { return t.afterPause }); end >= 0 {
			quoted = said[:end+1]
		}
		if m.cue, m.cueWords = cueIn(said), r.quote(quoted); m.cue == "" && wording.Temperatures(m.cueWords) == nil {
			m.cue = CueByEye
		}
	}
	return m
}

// setEnd says when an action is done. With nothing to go by, a person does.
func (r *reader) setEnd(a *Action, m measures) {
	if m.time > 0 {
		if a.Time = document.DurationOf(m.time); m.upTo > m.time {
			a.UpTo = document.DurationOf(m.upTo)
		}
	}
	if m.perSide != "" {
		r.doubt(BothSides, a.ID, m.perSide)
	}
	if a.Heats() {
		a.CoreC = cmp.Or(m.coreC, a.CoreC)
	}
	switch {
	case m.cue == "" || !a.needsEnd():
	case m.cue == CueByEye || !a.canShow(m.cue):
		a.Cue = CueByEye
		r.doubt(UnknownCue, a.ID, m.cueWords)
	default:
		a.Cue = m.cue
	}
	if a.Time == "" && a.Cue == "" && a.CoreC == nil && a.needsEnd() {
		if a.Cue = CueByEye; a.is("boil") && m.brought {
			a.Cue = cueBoiling
		}
	}
}

const (
	// CueByEye is for what only a person can judge.
	CueByEye = "x-cookwala.judged_by_cook"

	cueBoiling = "cw.sense.boil_detect"
	cueDoubled = "x-cookwala.doubled"
	cueMixed   = "mixed"
)

var cues = []sense[string]{
	{"x-cookwala.skewer_clean", words("skewer toothpick cocktail-stick عود")},
	{"cw.sense.color_golden_brown", words("golden-brown brown browned crisp crispy charred caramelised caramelized يتحمر تتحمر يحمر تحمر مقرمش بني")},
	{"cw.sense.color_golden", words("golden gold ذهبي يشقر تشقر")},
	{"cw.sense.translucent", words("translucent softened wilted wilt wilts يذبل تذبل شفاف")},
	{"cw.sense.tender", words("tender soft al-dente يطرى تطرى طري يلين تلين")},
	{"cw.sense.fragrant_no_browning", words("fragrant aromatic تفوح رائحته رائحتها")},
	{"cw.sense.liquid_absorbed", words("absorbed evaporated يتشرب تتشرب يمتص يجف")},
	{"cw.sense.sauce_coats_spoon", words("thick thickened thickens coats syrupy reduced يثخن تثخن يتكاثف تتكاثف كثيف")},
	{"cw.sense.egg_whites_set", words("whites")},
	{"cw.sense.fully_melted", words("melted melts يذوب تذوب")},
	{cueBoiling, words("boiling boils يغلي تغلي غليان")},
	{cueDoubled, words("doubled double doubles يتضاعف تتضاعف")},
	{cueMixed, words("combined smooth coated mixed blended incorporated يمتزج تمتزج يتجانس تتجانس")},
}

func cueIn(tokens []token) string { return firstSense(cues, tokens) }

// Cues lists the ids that an action's Cue may have.
func Cues() []string {
	ids := []string{CueByEye}
	for _, cue := range cues {
		if cue.meaning != cueMixed {
			ids = append(ids, cue.meaning)
		}
	}
	return ids
}

// canShow is false for a cue that the operation cannot bring about: nothing
// browns in water, and a simmer is kept short of the boil.
func (a *Action) canShow(cue string) bool {
	switch {
	case cue == cueMixed:
		return false
	case cue == cueDoubled:
		return a.is("proof")
	case cue == cueBoiling:
		return a.is("boil")
	case strings.Contains(cue, "color") || strings.Contains(cue, "fragrant"):
		return a.Heats() && !a.inWater() && a.medium() != recipe.MediumProduct
	}
	return a.Heats()
}
