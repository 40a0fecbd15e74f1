package wish_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/mission/wish"
)

func TestATalkLosesNoGap(t *testing.T) {
	const whole = "dinner for 5 at 19:30, under 20 USD"
	now := time.Date(2026, 10, 5, 17, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		text    string
		replies []wish.Reply
		gaps    string
	}{
		{"dinner", nil, "servings serveAt budget"},
		{"dinner", []wish.Reply{{Field: "servings", Answer: "2"}, {Field: "budget", Answer: "5 EUR"}}, "serveAt"},
		{whole + ", no zorblax", []wish.Reply{{Field: "avoid", Answer: "onions"}, {Field: "restriction", Answer: "eggs"}}, "restriction"},
		{whole + ", no zorblax", []wish.Reply{{Field: "restriction", Words: "no quux", Answer: "eggs"}}, "restriction"},
		{whole + ", no zorblax", []wish.Reply{{Field: "restriction", Words: "no zorblax", Answer: "eggs"}}, ""},
		{whole + ", zorblax", []wish.Reply{{Field: "dish", Answer: "rice"}}, "words"},
		{whole + ", zorblax", []wish.Reply{{Field: "dish", Answer: "Zorblax"}}, ""},
		{"dinner at 19:30, under 20 USD, zorblax", []wish.Reply{{Field: "words", Words: "zorblax", Answer: "for 3"}}, ""},
	} {
		u, err := wish.Talk{Text: c.text, Replies: c.replies}.Understand(now)
		if err != nil {
			t.Fatalf("%s, %v: %v", c.text, c.replies, err)
		}
		var fields []string
		for _, g := range u.Gaps {
			fields = append(fields, g.Field)
		}
		if strings.Join(fields, " ") != c.gaps {
			t.Errorf("%s, %v leaves %v, want %q", c.text, c.replies, u.Gaps, c.gaps)
		}
	}
}
