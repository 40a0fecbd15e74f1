package cooklang

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)

// cutFrontMatter reads the YAML at the top, and returns the rest.
func (f *File) cutFrontMatter(source string) string {
	const largest = 64 << 10
	m := frontMatter.FindStringSubmatch(source[:min(len(source), largest)])
	if m == nil {
		return source
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(m[1]), &root) == nil && len(root.Content) == 1 && root.Content[0].Kind == yaml.MappingNode {
		f.addMetadata("", root.Content[0])
		return source[len(m[0]):]
	}
	// People write "title: Soup: the best", which is not YAML.
	for row := range strings.Lines(m[1]) {
		if key, value, ok := strings.Cut(row, ":"); ok {
			f.Metadata[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return source[len(m[0]):]
}

// addMetadata follows no alias, and goes two levels deep.
func (f *File) addMetadata(prefix string, mapping *yaml.Node) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		switch key, value := prefix+mapping.Content[i].Value, mapping.Content[i+1]; {
		case value.Kind == yaml.ScalarNode && value.Tag != "!!null":
			f.Metadata[key] = value.Value
		case value.Kind == yaml.MappingNode && prefix == "":
			f.addMetadata(key+".", value)
		case value.Kind == yaml.SequenceNode:
			var items []string
			for _, item := range value.Content {
				items = append(items, item.Value)
			}
			f.Metadata[key] = strings.Join(items, ", ")
		}
	}
}
