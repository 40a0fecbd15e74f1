package schemaorg

import (
	"cmp"
	"slices"
	"strings"

	markup "golang.org/x/net/html"

	"github.com/cookwala/cookwala/internal/cookbook/loose"
)

// microdata gives a page's itemscopes the shape of JSON-LD.
func microdata(text string) loose.Value {
	root, err := markup.Parse(strings.NewReader(tamed(text)))
	if err != nil {
		return loose.Value{} // nested deeper than any real page
	}
	page := map[string]any{}
	addProperties(page, root)
	return loose.Of(page)
}

var formatting = strings.Fields("a b big code em font i nobr s small strike strong tt u")

// tamed bounds the tree that a page can make. It gives up after many tags,
// and makes spans of those that a parser would copy into each later paragraph.
func tamed(text string) string {
	const mostTokens = 150_000
	var out strings.Builder
	z := markup.NewTokenizer(strings.NewReader(text))
	for n := 0; n < mostTokens; n++ {
		if z.Next() == markup.ErrorToken {
			return out.String()
		}
		token := z.Token()
		if token.Type != markup.TextToken && slices.Contains(formatting, token.Data) {
			token.Data = "span"
		}
		out.WriteString(token.String())
	}
	return "" // half a page might have half a recipe
}

func addProperties(item map[string]any, parent *markup.Node) {
	for n := range parent.ChildNodes() {
		// One name is enough, and an item under several would be read once for each.
		name, _, _ := strings.Cut(attribute(n.Attr, "itemprop"), " ")
		var value any
		switch {
		case slices.ContainsFunc(n.Attr, func(a markup.Attribute) bool { return a.Key == "itemscope" }):
			inner := map[string]any{"@type": attribute(n.Attr, "itemtype")}
			if addProperties(inner, n); len(inner) == 1 {
				inner["text"] = content(n)
			}
			value = inner
		case name == "" || hasProperties(n):
			addProperties(item, n)
			continue
		default:
			value = content(n)
		}
		list, _ := item[name].([]any)
		item[name] = append(list, value)
	}
}

// hasProperties is true of a wrapper, such as a list that repeats its items' itemprop.
func hasProperties(n *markup.Node) bool {
	name := attribute(n.Attr, "itemprop")
	for child := range n.ChildNodes() {
		if attribute(child.Attr, "itemprop") == name {
			return true
		}
	}
	return false
}

// content is HTML, like the strings of JSON-LD.
func content(n *markup.Node) string {
	if value := cmp.Or(attribute(n.Attr, "content"), attribute(n.Attr, "datetime")); value != "" {
		return value
	}
	if n.Data == "link" || attribute(n.Attr, "itemprop") == "url" {
		return attribute(n.Attr, "href")
	}
	var text strings.Builder
	writeContent(&text, n)
	return text.String()
}

var blocks = strings.Fields("p br div li ol ul h1 h2 h3 h4 h5 h6 tr section dt dd")

func writeContent(text *strings.Builder, parent *markup.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == markup.TextNode:
			text.WriteString(markup.EscapeString(strings.ReplaceAll(n.Data, "\n", " ")))
		case n.Type != markup.ElementNode || n.Data == "script" || n.Data == "style":
		case slices.Contains(blocks, n.Data):
			text.WriteString("<" + n.Data + ">")
			writeContent(text, n)
			text.WriteString("</" + n.Data + ">")
		default:
			writeContent(text, n)
		}
	}
}
