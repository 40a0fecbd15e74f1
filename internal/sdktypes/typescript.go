package main

import (
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
)

func either(types []string) string { return strings.Join(types, " | ") }

var typeScriptTypes = &language{
	scalars:  map[string]string{"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"},
	anything: "unknown", yes: "true",
	reference: "%s", list: "Array<%s>", dict: "Record<string, %s>",
	union: either, literals: either,
}

func typeScript(m *model) string {
	var b strings.Builder
	fmt.Fprintf(&b, "// %s\n\n", banner)
	fmt.Fprintf(&b, "export const CORE_VERSION = %q;\n\n", document.CoreVersion)
	fmt.Fprintf(&b, "/** A run in one of these states is over. */\nexport const FINAL_STATES: readonly State[] = [%s];\n", finalStates())
	for _, name := range m.names() {
		s := m.declared[name]
		if s.Properties == nil {
			fmt.Fprintf(&b, "\nexport type %s = %s;\n", name, m.spell(typeScriptTypes, s))
			continue
		}
		fmt.Fprintf(&b, "\nexport interface %s {\n", name)
		for _, member := range members(s) {
			if hint := m.hint(s.Properties[member]); hint != "" {
				fmt.Fprintf(&b, "  /** %s */\n", hint)
			}
			key := member
			if !token.IsIdentifier(key) && !token.IsKeyword(key) {
				key = strconv.Quote(key)
			}
			if !slices.Contains(s.Required, member) {
				key += "?"
			}
			fmt.Fprintf(&b, "  %s: %s;\n", key, m.spell(typeScriptTypes, s.Properties[member]))
		}
		if s.PatternProperties != nil {
			b.WriteString("  [extension: `x-${string}`]: unknown;\n")
		}
		b.WriteString("}\n")
	}
	return b.String()
}
