package execution

import (
	"strings"

	"github.com/cookwala/cookwala/device"
)

// A Wash is a step that is not in the recipe. The executor puts it in, to keep
// what a vessel or tool has touched out of the food.
type Wash struct {
	// Node is its name in the log, and Before the step that it precedes.
	Node   string        `json:"node"`
	Before string        `json:"before"`
	By     Doer          `json:"by"`
	Tools  []device.Tool `json:"tools"`
	// Of is what has to come off: "raw", "not_halal", or an allergen's EU name.
	Of []string `json:"of"`
}

// String says what to wash, and why.
func (w Wash) String() string {
	names := make([]string, len(w.Tools))
	for i, tool := range w.Tools {
		if names[i] = "every " + tool.Class[strings.LastIndexByte(tool.Class, '.')+1:]; tool.ID != "" {
			names[i] = "the " + strings.TrimPrefix(tool.ID, "#")
		}
	}
	return strings.ReplaceAll("wash "+strings.Join(names, ", ")+" ("+strings.Join(w.Of, ", ")+")", "_", " ")
}
