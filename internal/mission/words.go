package mission

import (
	"cmp"
	"fmt"

	"github.com/cookwala/cookwala/document"
)

// Say fills in an English and an Arabic format. An argument that is itself a text is taken in each language.
func Say(en, ar string, args ...any) document.LangMap {
	in := func(lang string) []any {
		local := make([]any, len(args))
		for i, arg := range args {
			local[i] = arg
			if words, ok := arg.(document.LangMap); ok {
				local[i] = cmp.Or(words[lang], words["en"])
			} else if text, ok := arg.(string); ok && lang == "ar" { // a sum, a time or a name keeps its order
				local[i] = "\u2068" + document.Printable(text) + "\u2069"
			}
		}
		return local
	}
	return document.LangMap{"en": fmt.Sprintf(en, in("en")...), "ar": fmt.Sprintf(ar, in("ar")...)}
}
