package views

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Pages are written in English, and each text is its own key. The files
// give its Arabic: a string or, for a text with a count, an object with the
// forms zero, one, two, few, many and other, and the English for one as "en".
//
//go:embed text/*.json
var textFiles embed.FS

type translation map[string]string

func (t *translation) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*t = translation{"other": text}
		return nil
	}
	return json.Unmarshal(data, (*map[string]string)(t))
}

// Texts gives every translation, which it reads when it is first asked.
type Texts func() map[string]translation

// TextsWith has this package's texts, and those in the folder "text" of each of more.
func TextsWith(more ...fs.FS) Texts {
	return sync.OnceValue(func() map[string]translation {
		all := map[string]translation{}
		for _, files := range append([]fs.FS{textFiles}, more...) {
			names, _ := fs.Glob(files, "text/*.json")
			for _, name := range names {
				data, _ := fs.ReadFile(files, name)
				if err := json.Unmarshal(data, &all); err != nil {
					panic(fmt.Errorf("%s: %w", name, err)) // the files are compiled in, and a test reads each
				}
			}
		}
		return all
	})
}

// msg marks a text that is translated later, for the test that finds them all.
func msg(text string) string { return text }

// T translates a text, and then fills in its verbs as fmt does.
func (l *Locale) T(text string, args ...any) string {
	if arabic := l.Texts()[text]["other"]; l.IsArabic() && arabic != "" {
		text = arabic
	}
	if len(args) == 0 {
		return text
	}
	return fmt.Sprintf(text, args...)
}

var pluralForms = map[plural.Form]string{plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many"}

// N translates a text whose only verb, %d, is a count. Some forms leave the number out.
func (l *Locale) N(text string, count int) string {
	forms := []string{pluralForms[plural.Cardinal.MatchPlural(language.Arabic, max(count, 0), 0, 0, 0, 0)], "other"}
	if !l.IsArabic() {
		if forms = nil; count == 1 {
			forms = []string{"en"}
		}
	}
	for _, form := range forms {
		if translated := l.Texts()[text][form]; translated != "" {
			text = translated
			break
		}
	}
	return strings.Replace(text, "%d", strconv.Itoa(count), 1)
}
