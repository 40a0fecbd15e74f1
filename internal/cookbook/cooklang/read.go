package cooklang

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

// IsMarkedUp tells Cooklang from other text that has an @ in it.
func (f *File) IsMarkedUp() bool {
	for _, p := range f.Paragraphs {
		for _, item := range p.Items {
			if _, isFood := recipe.LookupFood("cw.ing." + item.Name); item.isMeasured() || item.Kind == Ingredient && isFood {
				return true
			}
		}
	}
	return f.field("title") != "" && f.field("servings", "serves", "yield") != ""
}

// isMeasured is false for the rules of a style sheet, which have @, # and braces too.
func (i Item) isMeasured() bool {
	return i.Braced && i.Kind != Cookware && !strings.ContainsAny(i.Quantity+i.Units, ":;{")
}

// field returns the first of these that the metadata has, in any letter case.
func (f *File) field(names ...string) string {
	keys := slices.Sorted(maps.Keys(f.Metadata))
	for _, name := range names {
		for _, key := range keys {
			if strings.EqualFold(strings.ReplaceAll(key, "_", " "), name) {
				return draft.Lines(f.Metadata[key])
			}
		}
	}
	return ""
}

// Draft has each step as it is read aloud, and the ingredients in order of mention.
func (f *File) Draft() *draft.Draft {
	d := &draft.Draft{
		Name: draft.OneLine(f.field("title", "name")), Description: f.field("description", "introduction"),
		Lang: f.field("locale", "language", "lang"), License: f.field("license", "licence"),
		Author: f.field("author", "author.name", "source.author"), Publisher: f.field("source.name"), URL: f.field("source.url", "url"),
		Yields: []string{f.field("servings", "serves"), strings.ReplaceAll(f.field("yield"), "%", " ")},
		Tags:   strings.Split(f.field("tags")+","+f.field("course", "category")+","+f.field("cuisine"), ","),
	}
	if source := f.field("source"); draft.WebAddress(source) != "" {
		d.URL = source
	} else if source != "" {
		d.Publisher = source
	}
	d.Times(inMinutes(f.field("time", "time required", "total time", "duration")),
		inMinutes(f.field("prep time", "time.prep")), inMinutes(f.field("cook time", "cooking time", "time.cook")))
	for _, note := range f.Notes {
		if note = draft.OneLine(note); note != "" {
			d.Tips = append(d.Tips, note)
		}
	}
	listed := map[string]bool{}
	for _, p := range f.Paragraphs {
		heading := draft.OneLine(p.Section)
		if p.List {
			d.AddIngredient(draft.Ingredient{Heading: heading})
		} else {
			d.AddStep(heading, p.text())
		}
		for _, item := range p.Items {
			name := strings.ToLower(item.Name)
			again := item.Quantity == "" && (strings.Contains(item.Modifiers, "&") || listed[name] && item.Note == "" && !p.List)
			if item.Kind == Ingredient && !again {
				d.AddIngredient(item.ingredient())
				listed[name] = true
			}
		}
	}
	return d
}

// inMinutes follows Cooklang in taking a bare number for minutes.
func inMinutes(time string) string {
	if time != "" && strings.Trim(time, "0123456789") == "" {
		return time + " min"
	}
	return time
}

func (p Paragraph) text() string {
	var text strings.Builder
	for _, item := range p.Items {
		switch {
		case item.Kind == Text:
			text.WriteString(item.Name)
		case item.Kind == Timer && item.Quantity != "":
			text.WriteString(strings.TrimSpace(item.Quantity + " " + item.Units))
			if item.Name != "" {
				text.WriteString(" (" + item.Name + ")")
			}
		case item.Kind == Cookware && item.Note != "":
			text.WriteString(item.shown() + " (" + item.Note + ")")
		default:
			text.WriteString(cmp.Or(item.Alias, item.shown()))
		}
	}
	return draft.Lines(text.String())
}

// shown leaves out the folders of another recipe, as in "@./sauces/pesto{}".
func (i Item) shown() string {
	if strings.HasPrefix(i.Name, "./") || strings.HasPrefix(i.Name, "../") {
		return path.Base(i.Name)
	}
	return i.Name
}

// roundThousands is "1.500", whose last zero no program writes. Cooklang would
// have a gram and a half; as words, its unit decides.
var roundThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d\d0$`)

func (i Item) ingredient() draft.Ingredient {
	number, _ := i.Number()
	if roundThousands.MatchString(i.Quantity) {
		number = 0
	}
	made := draft.FromParts(draft.OneLine(i.Quantity), number, draft.OneLine(i.Units), draft.OneLine(i.shown()), draft.OneLine(i.Note))
	if made.Parts != nil && strings.Contains(i.Modifiers, "?") {
		made.Parts.Optional = true
	}
	return made
}
