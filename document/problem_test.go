package document_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/cookwala/cookwala/document"
)

func TestProblemFindsItsPlace(t *testing.T) {
	doc := mustParse(t, `
 {"شاي": 1, "a/b~": {"": 2},
  "list" : [ 10 ,
    {"k\u0065y": []}
  ], "empty": {}}`)

	for pointer, want := range map[string][2]int{
		"":              {2, 2},
		"/شاي":          {2, 3},
		"/a~1b~0":       {2, 13},
		"/a~1b~0/":      {2, 22},
		"/list":         {3, 3},
		"/list/0":       {3, 14},
		"/list/1":       {4, 5},
		"/list/1/key":   {4, 6},
		"/list/1/key/0": {4, 6},
		"/list/2":       {3, 3},
		"/list/-1":      {3, 3},
		"/list/0/deep":  {3, 14},
		"/empty/0":      {5, 6},
		"/absent/list":  {2, 2},
	} {
		p := doc.Problem(pointer, "wrong")
		if got := [2]int{p.Line, p.Column}; got != want || p.Pointer != pointer || p.File != "f" {
			t.Errorf("%q: got %v, want it at %v", pointer, p, want)
		}
	}
}

// A minified document is the worst case for positions: one line, a problem at
// every element.
func TestProblemsAllAlongOneLine(t *testing.T) {
	const items, item = 50_000, `{"é":1},`
	doc := mustParse(t, "["+strings.Repeat(item, items)+"0]")

	var wg sync.WaitGroup
	for first := range 2 {
		wg.Go(func() {
			for i := first; i < items; i += 2 {
				if p, want := doc.Problem(document.Pointer(i, "é"), ""), 3+8*i; p.Line != 1 || p.Column != want {
					t.Errorf("item %d is at %d:%d, want 1:%d", i, p.Line, p.Column, want)
					return
				}
			}
		})
	}
	wg.Wait()
}

func TestProblemError(t *testing.T) {
	for want, p := range map[string]document.Problem{
		"f:12:5: /a/b: wrong (mend it)": {File: "f", Line: 12, Column: 5, Pointer: "/a/b", Message: "wrong", Suggestion: "mend it"},
		"f: wrong":                      {File: "f", Message: "wrong"},
		"1:2: wrong":                    {Line: 1, Column: 2, Message: "wrong"},
		`/\u001b[2J: a\nb`:              {Pointer: "/\x1b[2J", Message: "a\nb"},
	} {
		if got := p.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPointer(t *testing.T) {
	if got, want := document.Pointer("nodes", 2, "a/b~", ""), "/nodes/2/a~1b~0/"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"می\u200cپزد \u200f🍲 \\": "می\u200cپزد \u200f🍲 \\",
		"\x00\t\r\x7f\u009b":     `\u0000\t\r\u007f\u009b`,
		"\u202eabc\u2066\u2028":  `\u202eabc\u2066\u2028`,
		"\x9b":                   "\uFFFD",
	} {
		if got := document.Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	known := []string{"g", "maxTime", "minTime", "until", "cw.op.boil", "cw.op.simmer"}
	for name, want := range map[string]string{
		"G":                        "g",
		"max_time":                 "maxTime",
		"mintime":                  "minTime",
		"untli":                    "until",
		"cw.op.simer":              "cw.op.simmer",
		"cw.ops.boil":              "cw.op.boil",
		"cw.op.burn":               "",
		"l":                        "",
		"":                         "",
		strings.Repeat("g", 1<<20): "",
	} {
		if got, ok := document.Nearest(name, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}
