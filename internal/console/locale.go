package console

import (
	"embed"
	"net/http"
	"sync"

	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/internal/views"
)

// A locale gives the words of the console's own pages, beside those that it
// shares with the static site. There are four, which all visits share.
type locale struct {
	*views.Locale
	lang      language.Tag
	templates sync.Map
}

// The console is written in English, and these files have its Arabic.
//
//go:embed text/*.json
var textFiles embed.FS

var (
	allTexts  = views.TextsWith(textFiles)
	languages = language.NewMatcher([]language.Tag{language.English, language.Arabic})
	locales   = [2][2]*locale{
		{newLocale(language.English, false), newLocale(language.English, true)},
		{newLocale(language.Arabic, false), newLocale(language.Arabic, true)},
	}
)

func newLocale(lang language.Tag, fahrenheit bool) *locale {
	return &locale{Locale: &views.Locale{Tag: lang, Fahrenheit: fahrenheit, Texts: allTexts}, lang: lang}
}

// localeOf goes by the person's choice, or else their browser's language.
func localeOf(r *http.Request) *locale {
	_, lang := language.MatchStrings(languages, cookie(r, "lang"), r.Header.Get("Accept-Language"))
	if cookie(r, "unit") == "F" {
		return locales[lang][1]
	}
	return locales[lang][0]
}

type (
	option = views.Option
	phrase = views.Phrase
)

// msg marks a text that is translated later, for the test that finds them all.
func msg(text string) string { return text }
