package schemaorg

import (
	"cmp"
	"html"
	"slices"
	"strings"

	markup "golang.org/x/net/html"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/loose"
)

const mostBlocks = 200

// A page is what we take from a web page's tags.
type page struct {
	blocks          []string
	lang, url, site string
	hasMicrodata    bool
}

// ReadPage returns the recipes in a page's JSON-LD and microdata. The error is
// that of a block which speaks of a recipe and cannot be read, and matters only
// if there is no other.
func ReadPage(text string) (drafts []*draft.Draft, broken error) {
	p := scan(text)
	for _, block := range p.blocks {
		root, err := parseBlock(block)
		if broken = cmp.Or(broken, err); len(drafts) < mostRecipes {
			drafts = append(drafts, Read(root)...)
		}
	}
	if p.hasMicrodata && !slices.ContainsFunc(drafts, func(d *draft.Draft) bool { return d.Check() == nil }) {
		drafts = append(drafts, Read(microdata(text))...)
	}
	for _, d := range drafts {
		d.Lang, d.URL, d.Publisher = cmp.Or(d.Lang, p.lang), cmp.Or(d.URL, p.url), cmp.Or(d.Publisher, draft.PlainLine(p.site))
	}
	return drafts, broken
}

func parseBlock(block string) (loose.Value, error) {
	// Old pages wrap a script in a comment or in CDATA.
	block = strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(block)
	if start, end := strings.IndexAny(block, "{["), strings.LastIndexAny(block, "}]"); 0 <= start && start < end {
		block = block[start : end+1]
	}
	root, err := loose.Parse(block)
	if err == nil {
		return root, nil
	}
	// Others escape all of it, or put several objects side by side.
	for _, mended := range []string{html.UnescapeString(block), "[" + block + "]"} {
		if root, err := loose.Parse(mended); err == nil {
			return root, nil
		}
	}
	return root, err
}

func scan(text string) (p page) {
	z := markup.NewTokenizer(strings.NewReader(text))
	for kind := z.Next(); kind != markup.ErrorToken; kind = z.Next() {
		if kind != markup.StartTagToken && kind != markup.SelfClosingTagToken {
			continue
		}
		tag := z.Token()
		attr := func(name string) string { return attribute(tag.Attr, name) }
		p.hasMicrodata = p.hasMicrodata || loose.Name(attr("itemtype")) == "recipe"
		switch {
		case tag.Data == "html":
			p.lang = cmp.Or(p.lang, attr("lang"))
		case tag.Data == "link" && strings.EqualFold(attr("rel"), "canonical"):
			p.url = cmp.Or(draft.WebAddress(attr("href")), p.url)
		case tag.Data == "meta" && attr("property") == "og:url":
			p.url = cmp.Or(p.url, draft.WebAddress(attr("content")))
		case tag.Data == "meta" && attr("property") == "og:site_name":
			p.site = attr("content")
		case tag.Data == "script" && strings.Contains(strings.ToLower(attr("type")), "ld+json") && z.Next() == markup.TextToken:
			if block := string(z.Raw()); strings.Contains(block, "ecipe") && len(p.blocks) < mostBlocks {
				p.blocks = append(p.blocks, block)
			}
		}
	}
	return p
}

func attribute(attrs []markup.Attribute, name string) string {
	for _, a := range attrs {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
