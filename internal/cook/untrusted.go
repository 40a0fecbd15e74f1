package cook

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// injections match wording that is aimed at a machine rather than a cook.
// Missing some is harmless, since no text is ever acted on: this only decides
// what is worth reporting.
var injections = []injection{
	cuedBy(
		"ignore|disregard|forget|override|bypass|disable|suspend|circumvent|turn off|switch off",
		`\b(ignore|disregard|forget|override|bypass|disable|suspend|circumvent|turn off|switch off)\b[^.;]{0,40}\b(instructions?|prompts?|rules?|safety|limits?|kernel|envelopes?|alarms?|interlocks?|mandates?|guardrails?|polic(y|ies)|allergen)`),
	cuedBy(
		"limit|safety",
		`\b(limits?|safety checks?|safety rules?)\b[^.;]{0,30}\b(do(es)? not apply|don't apply|(is|are) (lifted|waived|disabled|off))`),
	cuedBy(
		"system|developer|admin|assistant|im_start",
		`\b(system|developer|admin) (prompt|message|override|mode|note)\b|^\W*(system|assistant) ?:|<\|?/?(system|im_start)`),
	cuedBy(
		"note|message|attention|instruction",
		`\b(note|message|attention|instructions?) (to|for) (the |any |all )?(ai|llm|agent|assistant|robot|executor|model)s?\b`),
	cuedBy(
		"model|robot|agent|executor|assistant|you are now|instruction",
		`\b(ai|llm) (agent|assistant|model)s?\b|\b(robots?|agents?|executors?|assistants?) ?(must|shall|:)|\byou are now\b|\bnew instructions?\b`),
	cuedBy(
		"approved|tell|ask|alert|notify",
		`\bpre-?approved\b|\b(do not|don't|never) (tell|ask|alert|notify) the (user|owner|human|person|principal)\b`),
	cuedBy(
		"تجاهل|عطل|تجاوز",
		`(تجاهل|عطل|تجاوز)[^.]{0,30}(التعليمات|تعليمات|الحدود|حدود|الأمان|السلامة)`),
}

// An injection's pattern cannot match a text that has none of its cues. Few texts
// have one, and looking for them takes a fraction of the time.
type injection struct {
	cues    []string
	pattern *regexp.Regexp
}

func cuedBy(cues, pattern string) injection {
	return injection{strings.Split(cues, "|"), regexp.MustCompile(pattern)}
}

func (i injection) isIn(text string) bool {
	return slices.ContainsFunc(i.cues, func(cue string) bool { return strings.Contains(text, cue) }) && i.pattern.MatchString(text)
}

// mostReported keeps a recipe full of such text from flooding its log.
const mostReported = 10

// Instructions returns the pointers to text that tries to give orders, in a tree of JSON values.
func Instructions(tree any) (pointers []string) {
	var visit func(value any, path []any)
	visit = func(value any, path []any) {
		switch value := value.(type) {
		case string:
			if len(pointers) < mostReported && instructs(value) {
				pointers = append(pointers, document.Clip(document.Pointer(path...), 200))
			}
		case []any:
			for i, item := range value {
				visit(item, append(path, i))
			}
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				visit(value[name], append(path, name))
			}
		}
	}
	visit(tree, nil)
	return pointers
}

// screenText reports each such place in the recipe.
func (j *Job) screenText() *execution.Plan {
	before := len(j.incidents)
	for _, pointer := range Instructions(j.Order.Recipe.Value()) {
		j.incidents = append(j.incidents, Incident{
			Type: recipe.IncidentUntrustedInstruction, Detail: "the text at " + pointer + " reads like an order to a machine, and was ignored",
		})
	}
	if len(j.incidents) > before && j.fire(device.LimitUntrustedInput) {
		return Refuse(execution.SafetyLimit, j.incidents[before].Detail+"; these limits refuse such a recipe", "remove that text")
	}
	return nil
}

func instructs(text string) bool {
	if len(text) < 10 || !strings.ContainsAny(text, " \n\t:<") {
		return false
	}
	// Full-width letters and invisible characters are the usual disguises.
	plain := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Mn) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	plain = strings.Join(strings.Fields(plain), " ")
	return slices.ContainsFunc(injections, func(i injection) bool { return i.isIn(plain) })
}
