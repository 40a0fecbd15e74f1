package cooklang

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

type header struct {
	Title       string   `yaml:"title"`
	Description string   `yaml:"description,omitempty"`
	Locale      string   `yaml:"locale,omitempty"`
	Servings    float64  `yaml:"servings,omitempty"`
	Time        string   `yaml:"time,omitempty"`
	Tags        []string `yaml:"tags,omitempty"`
	Author      string   `yaml:"author,omitempty"`
	Source      string   `yaml:"source,omitempty"`
	License     string   `yaml:"license,omitempty"`
}

// Write declares the ingredients in a list before the steps. To mark them up
// inside the steps would mean guessing where each is meant, and rewording it.
func Write(d *draft.Draft) ([]byte, error) {
	h := header{Title: d.Name, Description: d.Description, Tags: d.Tags, Author: d.Author, Source: d.URL, License: d.License}
	h.Locale, _, _ = strings.Cut(d.Lang, "-")
	if len(d.Yields) > 0 {
		h.Servings, _ = strconv.ParseFloat(d.Yields[0], 64) // left out if it is no number
	}
	if minutes := int(d.Total.Minutes()); minutes > 0 {
		h.Time = fmt.Sprint(minutes, " min")
	}
	front, err := yaml.Marshal(h)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "---\n%s---\n\n>> [mode]: ingredients\n", front)
	for _, i := range d.Ingredients {
		fmt.Fprintln(&out, ingredient(i.Parts))
	}
	out.WriteString(">> [mode]: default\n")
	for _, step := range d.Steps {
		if step.Heading != "" {
			fmt.Fprintf(&out, "\n= %s\n", escape(step.Heading, "="))
		}
		fmt.Fprintf(&out, "\n%s\n", escape(step.Text, ""))
	}
	for _, tip := range d.Tips {
		fmt.Fprintf(&out, "\n> %s\n", escape(draft.OneLine(tip), ">"))
	}
	return out.Bytes(), nil
}

func ingredient(l *wording.Line) string {
	text := "@"
	if l.Optional {
		text += "?"
	}
	if strings.IndexAny(l.Name, "&?-+.") == 0 {
		text += `\`
	}
	text += escape(l.Name, "|") + "{"
	if a := l.Amount; a != nil {
		if text += draft.Quantity(a); a.Unit != recipe.Pieces || a.Of != "" {
			text += "%" + escape(cmp.Or(a.Of, string(a.Unit)), "%")
		}
	}
	if text += "}"; l.Note != "" {
		text += "(" + escape(l.Note, "()") + ")"
	}
	return text
}

// escape keeps text as text. The marks in also mean something only where it is going.
func escape(text, also string) string {
	var out strings.Builder
	previous := '\n'
	for _, r := range text {
		opensComment := r == '-' && (previous == '-' || previous == '[')
		if opensComment || previous == '\n' && (r == '>' || r == '=') || strings.ContainsRune("\\@#~{}\n"+also, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String()
}
