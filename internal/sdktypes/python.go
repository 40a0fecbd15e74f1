package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// References are quoted, so that types can come in any order and contain themselves.
var pythonTypes = &language{
	scalars:  map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"},
	anything: "Any", yes: "Literal[True]",
	reference: "%q", list: "list[%s]", dict: "dict[str, %s]",
	union:    func(types []string) string { return "Union[" + strings.Join(types, ", ") + "]" },
	literals: func(words []string) string { return "Literal[" + strings.Join(words, ", ") + "]" },
}

func python(m *model) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\"\"\"The documents of the API. At run time each is a plain dict.\"\"\"\n\n", banner)
	b.WriteString("from typing import Any, Final, Literal, TypedDict, Union\n\n")
	fmt.Fprintf(&b, "CORE_VERSION: Final = %q\n\n", document.CoreVersion)
	fmt.Fprintf(&b, "# A run in one of these states is over.\nFINAL_STATES: Final = (%s)\n", finalStates())
	for _, name := range m.names() {
		s := m.declared[name]
		if s.Properties == nil {
			fmt.Fprintf(&b, "\n%s = %s\n", name, m.spell(pythonTypes, s))
			continue
		}
		required := slices.Sorted(slices.Values(s.Required))
		optional := slices.DeleteFunc(members(s), func(member string) bool { return slices.Contains(required, member) })
		switch {
		case len(optional) == 0:
			m.typedDict(&b, name, s, required, "")
		case len(required) == 0:
			m.typedDict(&b, name, s, optional, ", total=False")
		default: // in two halves, as NotRequired came only with Python 3.11
			m.typedDict(&b, "_"+name+"Required", s, required, "")
			m.typedDict(&b, "_"+name+"Optional", s, optional, ", total=False")
			fmt.Fprintf(&b, "\nclass %[1]s(_%[1]sRequired, _%[1]sOptional): ...\n", name)
		}
	}
	return b.String()
}

// typedDict writes a call and not a class, since a member may be called "from" or "x-hub-plan".
func (m *model) typedDict(b *strings.Builder, name string, s *schema.Schema, members []string, options string) {
	fmt.Fprintf(b, "\n%s = TypedDict(%[1]q, {\n", name)
	for _, member := range members {
		fmt.Fprintf(b, "    %q: %s,\n", member, m.spell(pythonTypes, s.Properties[member]))
	}
	fmt.Fprintf(b, "}%s)\n", options)
}
