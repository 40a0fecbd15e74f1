package personal

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNoMatchOfAPersonFormLacksAClue(t *testing.T) {
	for _, form := range personForms {
		matches := rapid.StringMatching(form.pattern.String())
		rapid.Check(t, func(t *rapid.T) {
			text := strings.TrimSpace(matches.Draw(t, "text"))
			if form.pattern.MatchString(plain(text)) && FindPerson(text) == "" {
				t.Fatalf("%q is %s, and was let through", text, form.what)
			}
		})
	}
}
