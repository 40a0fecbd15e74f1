package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/importer"
	"github.com/cookwala/cookwala/internal/cookbook/loose"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(data []byte) (*importer.Result, error) {
	return importer.Read(bytes.NewReader(data), importer.Options{})
}

func TestPublishedPageShapes(t *testing.T) {
	published := standardtest.Schema(t, "recipe.schema.json")
	paths := must(filepath.Glob(standardtest.Cases(t, "public", "jsonld", "??.json")))
	if len(paths) < 12 {
		t.Fatalf("found %d pages", len(paths))
	}
	for _, path := range paths {
		var want struct {
			Name               string
			Ingredients, Steps int
		}
		if err := json.Unmarshal(must(os.ReadFile(strings.TrimSuffix(path, "json")+"expected.json")), &want, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		data := must(os.ReadFile(path))
		got := must(read(data))
		d := draft.Of(got.Recipe, "en")
		if d.Name != want.Name || len(d.Ingredients) != want.Ingredients || len(d.Steps) != want.Steps {
			t.Errorf("%s: got %q with %d ingredients and %d steps, want %+v", path, d.Name, len(d.Ingredients), len(d.Steps), want)
		}
		if err := published(got.Doc.Bytes()); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if inPage := must(read(fmt.Appendf(nil, `<p><script type="application/ld+json">%s</script>`, data))); !bytes.Equal(inPage.Doc.Bytes(), got.Doc.Bytes()) {
			t.Errorf("%s: inside a page it gives\n%s", path, inPage.Doc.Bytes())
		}
	}
}

func outline(result *importer.Result) string {
	r, d := result.Recipe, draft.Of(result.Recipe, "en")
	serves := fmt.Sprint(r.Yield.Servings)
	if draft.YieldIsUnstated(r) {
		serves = "?"
	}
	lines := []string{strings.TrimSpace(fmt.Sprintf("%s %s %q serves %s, %s, %s, by %s %s",
		result.Format, d.Lang, d.Name, serves, r.Process.TotalTime, r.License, r.Source.Name, r.Source.URL))}
	under := func(heading string) string { return strings.TrimPrefix("["+heading+"] ", "[] ") }
	for n, i := range r.Ingredients {
		amount := fmt.Sprint(i.Qty.Value, " ", i.Qty.Unit)
		if draft.AmountIsUnread(&i) {
			amount = "unread"
		}
		lines = append(lines, fmt.Sprintf("%s%s %s < %s", under(d.Ingredients[n].Heading), amount, strings.TrimPrefix(i.IngredientID, "cw.ing."), i.Display[d.Lang]))
	}
	for n, step := range d.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s%q", n+1, under(step.Heading), step.Text))
	}
	for _, tip := range d.Tips {
		lines = append(lines, "tip: "+tip)
	}
	return strings.Join(lines, "\n")
}

func shapes() []txtar.File { return must(txtar.ParseFile("testdata/shapes.txt")).Files }

func TestShapes(t *testing.T) {
	for files := shapes(); len(files) > 0; files = files[2:] {
		input, want := files[0], strings.TrimSpace(string(files[1].Data))
		result, err := importer.Read(bytes.NewReader(input.Data), importer.Options{File: input.Name})
		if err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", input.Name, err)
		} else if err == nil && outline(result) != want {
			t.Errorf("%s: got\n%s\nwant\n%s", input.Name, outline(result), want)
		}
	}
}

func TestCharsets(t *testing.T) {
	for _, c := range []struct {
		encoding          encoding.Encoding
		meta, media, name string
		guessed           string
	}{
		{charmap.Windows1252, "", "", "Crème brûlée", "windows-1252"},
		{charmap.Windows1256, "", "", "أرز بالحليب", "windows-1256"},
		{charmap.ISO8859_2, `<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-2">`, "", "Řízek", ""},
		{japanese.ShiftJIS, "", "text/html; charset=Shift_JIS", "カレー", ""},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "", "", "أرز", ""},
		{unicode.UTF8BOM, `<meta charset="windows-1252">`, "", "Crème", ""},
	} {
		page := c.meta + `<script type="application/ld+json">{"@type": "Recipe", "name": "` + c.name + `", "recipeIngredient": "rice", "recipeInstructions": "Boil."}</script>`
		got := must(importer.Read(strings.NewReader(must(c.encoding.NewEncoder().String(page))), importer.Options{MediaType: c.media}))
		if name := got.Recipe.Dish.Names["en"]; name != c.name || got.GuessedCharset != c.guessed {
			t.Errorf("%q was read as %q, guessing %q", c.name, name, got.GuessedCharset)
		}
	}
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestLimits(t *testing.T) {
	var input endless
	if _, err := importer.Read(&input, importer.Options{}); !errors.Is(err, importer.ErrTooLarge) || input.read > importer.LargestInput+1 {
		t.Errorf("after %d bytes: %v", input.read, err)
	}
	for _, text := range []string{
		strings.Repeat("@egg{1} ", 301), strings.Repeat("Stir.\n\n", 500) + "@egg{1}", "@egg{1} " + strings.Repeat("stir ", 60_000), "@" + strings.Repeat("e", 2001) + "{}",
	} {
		if _, err := read([]byte(text)); !errors.Is(err, draft.ErrTooLong) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	if _, err := read([]byte("[" + strings.Repeat("{},", 60_000) + "{}]")); !errors.Is(err, loose.ErrTooMany) {
		t.Errorf("many values: %v", err)
	}
	if _, err := read([]byte(strings.Repeat("@egg{1} ", 300) + strings.Repeat("\n\nStir.", 499))); err != nil {
		t.Errorf("at the limits: %v", err)
	}
}

func TestACookwalaRecipePassesThrough(t *testing.T) {
	sealed := standardtest.Read(t, "examples", "v0", "bev-02.cookwala.json")
	if got := must(read(sealed)); !bytes.Equal(got.Doc.Bytes(), sealed) {
		t.Errorf("it became %s", got.Doc.Bytes())
	}
	for _, o := range []importer.Options{{ID: "mine"}, {Servings: 9}} {
		if _, err := importer.Read(bytes.NewReader(sealed), o); !errors.Is(err, importer.ErrUnchangeable) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

// FuzzRead holds that whatever makes a draft makes a valid recipe, the same each
// time, whose steps survive Cooklang.
func FuzzRead(f *testing.F) {
	for _, file := range shapes() {
		f.Add(file.Data)
	}
	f.Add([]byte(awkward))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := read(data)
		if errors.Is(err, importer.ErrInvalid) && !bytes.Contains(bytes.ToLower(data), []byte("cookwala")) {
			t.Fatal(err)
		}
		if err != nil || got.Format == importer.Cookwala {
			return
		}
		if again := must(read(data)); again.Doc.Hash() != got.Doc.Hash() {
			t.Fatalf("first %s, then %s", got.Doc.Bytes(), again.Doc.Bytes())
		}
		d := draft.Of(got.Recipe, "en")
		back, err := read(must(importer.Exporters["cooklang"].Write(d)))
		if errors.Is(err, draft.ErrTooLong) || errors.Is(err, cookbook.ErrTooLarge) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if kept := draft.Of(back.Recipe, "en"); fmt.Sprintf("%q", kept.Steps) != fmt.Sprintf("%q", d.Steps) || len(kept.Ingredients) != len(d.Ingredients) {
			t.Fatalf("%+v came back as %+v", d, kept)
		}
	})
}

func TestAStyleSheetIsNoRecipe(t *testing.T) {
	for _, css := range []string{"@media print { body {color:red} }", "#top {margin: 0}\n#end {}", "@font-face { font-family: Serif; }"} {
		if _, err := read([]byte(css)); !errors.Is(err, importer.ErrNoRecipe) {
			t.Errorf("%q gave %v", css, err)
		}
	}
}

func TestIngredientsInOneStringAreSplit(t *testing.T) {
	got := must(read([]byte(`{"@type": "Recipe", "name": "Pie", "recipeIngredient": "2 eggs, 100 g flour, 300 g chicken", "recipeInstructions": "Bake."}`)))
	if list := got.Recipe.Ingredients; len(list) != 3 || list[2].IngredientID != "cw.ing.chicken" || list[2].Qty.Value != 300 {
		t.Errorf("got %s", outline(got))
	}
}
