package draft

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Only HTML's own tags go, so that "below <5 °C" and "<your choice>" stay.
var (
	entity     = regexp.MustCompile(`&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});`)
	hiddenPart = regexp.MustCompile(`(?is)<!--.*?(-->|$)|<script\b.*?(</script>|$)|<style\b.*?(</style>|$)`)
	headingTag = regexp.MustCompile(`(?i)<h[1-6](\s[^<>]*)?>`)
	blockTag   = regexp.MustCompile(`(?i)</?(p|br|div|li|ol|ul|h[1-6]|hr|tr|table|tbody|section|blockquote|figure|figcaption|dl|dt|dd)(\s[^<>]*)?/?>`)
	inlineTag  = regexp.MustCompile(`(?i)</?(a|b|i|u|s|em|strong|span|font|img|sup|sub|small|big|mark|abbr|time|code|label|input|td|th|wbr|o:p)(\s[^<>]*)?/?>`)
	raised     = regexp.MustCompile(`(?i)(\d)<sup>(\d)`)
)

// headingMark starts a heading in Markdown, and so here too.
const headingMark = "## "

// Plain takes the tags and entities out of a site's text, which some escape twice.
func Plain(text string) string {
	if len(text) > longestText {
		return text // it will be refused, and so is not worth the work
	}
	for range 3 {
		if strings.Contains(text, "<") {
			text = raised.ReplaceAllString(hiddenPart.ReplaceAllString(text, ""), "$1 $2")
			text = headingTag.ReplaceAllString(text, "\n"+headingMark)
			text = inlineTag.ReplaceAllString(blockTag.ReplaceAllString(text, "\n"), "")
		}
		if !strings.Contains(text, "&") {
			break
		}
		text = entity.ReplaceAllStringFunc(text, html.UnescapeString)
	}
	return Lines(text)
}

// PlainLine is [Plain] for a name or a label.
func PlainLine(text string) string {
	return strings.TrimPrefix(OneLine(Plain(text)), headingMark)
}

// Heading tells a line such as "For the sauce:" from a step or an ingredient.
func Heading(line string) (string, bool) {
	if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") && !strings.Contains(line, "\n") {
		return strings.Trim(rest, " :"), true
	}
	heading, ends := strings.CutSuffix(strings.Trim(line, "*"), ":")
	return strings.Trim(heading, "* "), ends && len(heading) < 200 && len(strings.Fields(heading)) <= 6 &&
		!strings.ContainsAny(heading, ".,\n") && !strings.ContainsFunc(heading, unicode.IsNumber)
}

var (
	stepNumber = regexp.MustCompile(`^(?:(?i:step|schritt|étape|paso|الخطوة) ?\p{Nd}+ ?(?:[.:)-] |[.:)]?$)|\p{Nd}{1,2}[.)](?: |$)|[-*•] )`)
	nextNumber = regexp.MustCompile(`(?:^|[.!?:)] )((?i:step )?(\d{1,2})[.):] )`)
)

// IsNumbering reports whether a text is no more than "Step 2" or "2.".
func IsNumbering(text string) bool {
	return strings.TrimFunc(stepNumber.ReplaceAllString(text, ""), unicode.IsDigit) == ""
}

// AddMethod divides one text into steps: by its lines or, with only one, by its numbers.
func (d *Draft) AddMethod(text string) {
	if len(text) > longestText {
		d.AddStep("", text)
		return
	}
	lines := unwrapped(text)
	if len(lines) == 1 {
		lines = numbered(lines[0])
	}
	for i, line := range lines {
		if heading, is := Heading(line); is && i < len(lines)-1 {
			d.AddStep(heading, "")
		} else {
			d.AddStep("", stepNumber.ReplaceAllString(line, ""))
		}
	}
}

// unwrapped joins the lines of a long sentence that was broken to fit a margin.
func unwrapped(text string) []string {
	const margin = 60
	var whole strings.Builder
	previous := ""
	for line := range strings.SplitSeq(text, "\n") {
		last, _ := utf8.DecodeLastRuneInString(previous)
		if first, _ := utf8.DecodeRuneInString(line); len(previous) >= margin && unicode.IsLower(first) && (unicode.IsLetter(last) || last == ',') {
			whole.WriteByte(' ')
		} else if previous != "" {
			whole.WriteByte('\n')
		}
		whole.WriteString(line)
		previous = line
	}
	return strings.Split(whole.String(), "\n")
}

// numbered cuts "1. Chop. 2. Fry." where the numbers run on from 1.
func numbered(line string) []string {
	var steps []string
	start := 0
	for _, m := range nextNumber.FindAllStringSubmatchIndex(line, -1) {
		if line[m[4]:m[5]] == strconv.Itoa(len(steps)+1) {
			steps, start = append(steps, strings.TrimSpace(line[start:m[2]])), m[2]
		}
	}
	if len(steps) < 2 {
		return []string{line}
	}
	return append(steps, line[start:])
}
