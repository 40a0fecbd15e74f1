package layout_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
)

func parse(t *testing.T, data []byte) *document.Document {
	t.Helper()
	doc, err := document.Parse("", data)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestPagesAreCanonical(t *testing.T) {
	for entries, sizes := range map[int][]int{0: {0}, 500: {500}, 501: {500, 1}} {
		var index []document.Raw
		for i := range entries {
			index = append(index, fmt.Appendf(nil, `{"id":"r%04d"}`, i))
		}
		if got := layout.PageCount(entries); got != len(sizes) {
			t.Errorf("%d entries make %d pages", entries, got)
		}
		for n, size := range sizes {
			data := layout.PageOf(index, n)
			doc := parse(t, data)
			var page layout.Page
			if err := doc.Decode(&page); err != nil || len(page.Items) != size || page.Page != n || page.PageCount != len(sizes) || !bytes.Equal(doc.Canonical(), data) {
				t.Errorf("page %d of %d entries: %v, %.80s", n, entries, err, data)
			}
		}
	}
}

func TestEntryNeverShowsUnknownAllergensAsNone(t *testing.T) {
	doc, _ := cookbook.Recipe("tomato-soup")
	r, err := recipe.Decode(doc)
	if err != nil {
		t.Fatal(err)
	}
	e := layout.EntryOf(r, doc.Hash(), "ar-EG")
	if !slices.Equal(e.Allergens, []string{"milk"}) || e.Unstated != nil || e.Title != r.Dish.Names["ar"] || e.TotalTimeS != 5100 {
		t.Errorf("got %+v", e)
	}
	r.Verification.Level = recipe.V0
	if e = layout.EntryOf(r, doc.Hash(), "fr"); len(e.Allergens) != 14 || len(e.Unstated) != 13 || e.Title != r.Dish.Names["en"] {
		t.Errorf("unreviewed: got %+v", e)
	}
	data, err := e.Canonical()
	if err != nil {
		t.Fatal(err)
	}
	if report := conformance.Validate(parse(t, data)); report.Kind != conformance.KindIndexEntry || !report.OK() {
		t.Errorf("%+v", report)
	}
}

func TestRecallFeedIsOrderedByInstant(t *testing.T) {
	late, early := `{"id":"a","issuedAt":"2026-01-01T09:00:00Z"}`, `{"id":"b","issuedAt":"2026-01-01T10:00:00+02:00"}`
	got := layout.RecallFeed([]*document.Document{parse(t, []byte(late)), parse(t, []byte(" "+early))})
	if string(got) != "["+early+","+late+"]" {
		t.Errorf("got %s", got)
	}
}

func TestReferences(t *testing.T) {
	recalled := layout.Reference{Authority: "a.example", ID: "soup"}
	for text, want := range map[string]bool{
		"cw:a.example:soup": true, "https://A.example:8443/food#soup": true, "soup": true,
		"cw:b.example:soup": false, "https://a.example#stew": false,
	} {
		if ref, err := layout.ParseReference(text); err != nil || ref.Matches(recalled) != want || ref.String() != text {
			t.Errorf("%s: %+v, %v", text, ref, err)
		}
	}
	for _, text := range []string{"", "soup\n", "cw:soup", "https://#soup", "https:///x#soup", "../soup"} {
		if _, err := layout.ParseReference(text); err == nil {
			t.Errorf("%q is taken for a reference", text)
		}
	}
}
