package draft

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

// MostServings is as many as a recipe may be written for.
const MostServings = 10_000

var diners = regexp.MustCompile(`(?i)serv|portion|people|person|porç|kişi|人|حص|شخ|فرد|أفراد`)

// yield prefers what counts diners to what counts biscuits, and takes no weight for either.
func (d *Draft) yield() recipe.Yield {
	y := recipe.Yield{Extensions: document.Extensions{}}
	yields := distinct(d.Yields)
	for _, text := range yields {
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("(;|", r) }) {
			least, _, of, ok := wording.Count(part)
			if a := wording.ParseIngredient("1 " + of).Amount; !ok || a == nil || a.Unit != recipe.Pieces || least <= 0 || least > MostServings {
				continue
			}
			if y.Servings == 0 || diners.MatchString(part) {
				y.Servings = least
			}
		}
	}
	if written := strings.Join(yields, "; "); written != "" && written != Figure(y.Servings) {
		y.Extensions["x-written"] = raw(written)
	}
	if y.Servings == 0 {
		y.Servings, y.Extensions["x-servings"] = 1, document.Raw(unstated)
	}
	return y
}

// WebAddress returns an http or https address without any password in it, or else "".
func WebAddress(text string) string {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return ""
	}
	u.User = nil
	return u.String()
}

func (d *Draft) source(format string) *recipe.Source {
	s := &recipe.Source{URL: WebAddress(d.URL)}
	u, _ := url.Parse(s.URL)
	s.Collection = cmp.Or(d.Publisher, u.Hostname())
	s.Name = cmp.Or(d.Author, s.Collection, uncredited+format)
	return s
}

const (
	uncredited = "An unnamed source in "
	unlicensed = "LicenseRef-source-credited"
)

var commons = regexp.MustCompile(`creativecommons\.org/(?:licenses/([a-z-]+)|publicdomain/zero)/(\d\.\d)`)

// license gives the SPDX id for a Creative Commons address, and any other as it is.
func license(stated string) string {
	switch m := commons.FindStringSubmatch(stated); {
	case m == nil:
		return cmp.Or(stated, unlicensed)
	case m[1] == "":
		return "CC0-" + m[2]
	default:
		return "CC-" + strings.ToUpper(m[1]) + "-" + m[2]
	}
}

var languageNames = map[string]string{
	"english": "en", "arabic": "ar", "العربية": "ar", "french": "fr", "german": "de", "deutsch": "de", "spanish": "es",
	"italian": "it", "portuguese": "pt", "turkish": "tr", "dutch": "nl", "japanese": "ja",
}

// ParseLanguage reduces "en-GB", "en_US" and "English" to "en".
func ParseLanguage(text string) (string, bool) {
	tag, err := language.Parse(cmp.Or(languageNames[strings.ToLower(text)], text))
	base, confidence := tag.Base()
	return base.String(), err == nil && confidence == language.Exact
}

// Language is the one that the source states or, failing that, the one that its
// script suggests. Sites in Arabic often leave a template's "en" in place.
func (d *Draft) Language() (lang string, stated bool) {
	var arabic, kana, letters int
	for _, step := range d.Steps {
		for _, r := range step.Text {
			switch {
			case !unicode.IsLetter(r):
				continue
			case unicode.Is(unicode.Arabic, r):
				arabic++
			case unicode.In(r, unicode.Hiragana, unicode.Katakana):
				kana++
			}
			letters++
		}
	}
	lang, stated = ParseLanguage(d.Lang)
	switch {
	case stated && (lang != "en" || 2*arabic <= letters):
		return lang, true
	case 2*arabic > letters:
		return "ar", false
	case 5*kana > letters:
		return "ja", false
	}
	return "en", false
}
