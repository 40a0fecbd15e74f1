// Package importer brings recipes in from other formats, and sends them out again.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/cooklang"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/loose"
	"github.com/cookwala/cookwala/internal/cookbook/schemaorg"
	"github.com/cookwala/cookwala/internal/plaintext"
	"github.com/cookwala/cookwala/recipe"
)

// LargestInput is in bytes. It is for a web page, little of which is the recipe.
const LargestInput = 8 << 20

// The reasons that nothing is imported, besides those of package draft.
var (
	ErrTooLarge   = errors.New("the input is larger than the limit of 8 MiB")
	ErrEmpty      = errors.New("the input is empty, so there is no recipe in it")
	ErrNotText    = errors.New("the input is not text, so no recipe can be read from it; if it is an archive, unpack it first")
	ErrBrokenJSON = errors.New("no recipe can be read, because the JSON is broken")
	ErrNoRecipe   = errors.New("no recipe found; the formats are schema.org Recipe (JSON-LD or a web page), Cooklang, Mealie, Tandoor and Cookwala; in plain text, mark each ingredient in the steps, as @rice{200%g}")
	ErrInvalid    = errors.New("the recipe is not valid")
)

// A Format is known by the name that people have for it.
type Format string

// The formats that can be read.
const (
	SchemaOrg Format = "schema.org"
	Cooklang  Format = "Cooklang"
	Mealie    Format = "Mealie"
	Tandoor   Format = "Tandoor"
	Cookwala  Format = "Cookwala"
)

// Options are all optional.
type Options struct {
	// File names a Cooklang recipe that has no title.
	File string
	// URL and MediaType are those of an input that was fetched.
	URL, MediaType string
	// Lang, ID and Servings take the place of what the input says.
	Lang, ID string
	Servings float64
}

// A Result is a valid recipe, with what its reader should know of it.
type Result struct {
	Doc    *document.Document
	Recipe *recipe.Recipe
	Format Format
	// Others is how many more recipes were found and left out.
	Others int
	// GuessedCharset and GuessedLang are set where the input did not say.
	GuessedCharset, GuessedLang string
}

// Read tells the format from the content. It stops reading at [LargestInput].
func Read(input io.Reader, o Options) (*Result, error) {
	data, err := io.ReadAll(io.LimitReader(input, LargestInput+1))
	if err != nil {
		return nil, err
	}
	if len(data) > LargestInput {
		return nil, ErrTooLarge
	}
	text, guessed := plaintext.Decode(data, o.MediaType)
	text = unfenced(text)
	format, drafts, err := detect(text, o.File)
	if err != nil {
		return nil, err
	}
	if format == Cookwala {
		return passThrough(text, o)
	}
	// A page may have a stub of a recipe before the whole one.
	whole := slices.DeleteFunc(slices.Clone(drafts), func(d *draft.Draft) bool { return d.Check() != nil })
	if len(whole) == 0 {
		return nil, drafts[0].Check()
	}
	result, err := convert(whole[0], format, o)
	if err != nil {
		return nil, err
	}
	result.GuessedCharset = guessed
	result.Others = len(slices.DeleteFunc(whole[1:], func(d *draft.Draft) bool { return d.Name == whole[0].Name }))
	return result, nil
}

// unfenced drops the fence around text that was copied out of Markdown.
func unfenced(text string) string {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if inner, closed := strings.CutSuffix(rest, "```"); closed && strings.HasPrefix(opening, "```") {
		return inner
	}
	return text
}

// detect returns at least one draft, except for the format Cookwala.
func detect(text, file string) (Format, []*draft.Draft, error) {
	start := strings.TrimSpace(text)
	switch {
	case start == "":
		return "", nil, ErrEmpty
	case strings.ContainsRune(text[:min(len(text), 4096)], 0), strings.HasPrefix(text, "%PDF"):
		return "", nil, ErrNotText
	case start[0] == '{', strings.HasPrefix(start, "//"), strings.HasPrefix(start, "/*"), start[0] == '[' && !strings.HasPrefix(start, "[-"):
		return detectJSON(text)
	}
	// A browser may save a page with headers before it. Front matter is Cooklang's alone.
	if start[0] == '<' || !strings.HasPrefix(start, "---") && (strings.Contains(text, "ld+json") || strings.Contains(text, "itemtype=")) {
		drafts, broken := schemaorg.ReadPage(text)
		switch {
		case len(drafts) > 0:
			return SchemaOrg, drafts, nil
		case errors.Is(broken, loose.ErrTooMany):
			return "", nil, broken
		case broken != nil:
			return "", nil, fmt.Errorf("%w: %w", ErrBrokenJSON, broken)
		case start[0] == '<':
			return "", nil, ErrNoRecipe
		}
	}
	named := strings.EqualFold(filepath.Ext(file), ".cook")
	f := cooklang.Parse(text[:min(len(text), cookbook.LargestOwnSize)])
	switch {
	case !named && !f.IsMarkedUp():
		return "", nil, ErrNoRecipe
	case len(text) > cookbook.LargestOwnSize:
		return "", nil, draft.ErrTooLong
	}
	return Cooklang, []*draft.Draft{f.Draft()}, nil
}

func detectJSON(text string) (Format, []*draft.Draft, error) {
	root, err := loose.Parse(text)
	if errors.Is(err, loose.ErrTooMany) {
		return "", nil, err
	}
	if err != nil {
		// The strict reader can say on which line.
		_, placed := document.Parse("JSON", []byte(text))
		return "", nil, fmt.Errorf("%w: %w", ErrBrokenJSON, cmp.Or(placed, err))
	}
	if root.Get("cookwala").Exists() && root.Get("dish", "process").Exists() {
		return Cookwala, nil, nil
	}
	// An app's API sends one recipe, a list of them, or a page of a list.
	var format Format
	var drafts []*draft.Draft
	for _, r := range append(root.Items(), root.Get("items", "results", "recipes", "recipe").Items()...) {
		if isMealie(r) {
			format, drafts = Mealie, append(drafts, mealie(r))
		} else if isTandoor(r) {
			format, drafts = Tandoor, append(drafts, tandoor(r))
		}
	}
	if drafts == nil {
		format, drafts = SchemaOrg, schemaorg.Read(root)
	}
	if len(drafts) == 0 {
		return "", nil, ErrNoRecipe
	}
	return format, drafts, nil
}

func convert(d *draft.Draft, format Format, o Options) (*Result, error) {
	if file := filepath.Base(o.File); d.Name == "" && o.File != "" {
		d.Name = draft.OneLine(strings.TrimSuffix(file, filepath.Ext(file)))
	}
	d.URL = cmp.Or(o.URL, d.URL)
	if o.Servings > 0 {
		d.Yields = []string{draft.Figure(o.Servings)}
	}
	lang, stated := d.Language()
	untitled := "Untitled recipe"
	if cmp.Or(o.Lang, lang) == "ar" {
		untitled = "وصفة بلا عنوان"
	}
	d.Name = cmp.Or(d.Name, untitled)
	r, err := d.Recipe(cmp.Or(o.Lang, lang), string(format))
	if err != nil {
		return nil, err
	}
	r.ID = cmp.Or(o.ID, r.ID)
	doc, err := document.Of(r.ID, r)
	if err != nil {
		return nil, err
	}
	result, err := checked(doc, format)
	if err == nil && !stated && o.Lang == "" {
		result.GuessedLang = lang
	}
	return result, err
}
