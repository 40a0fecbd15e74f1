package schema

import "strings"

// MaxValues bounds the memory that checking takes: every value can fail, and
// each failure is a hundred times the size of its cause. It leaves a recipe
// with the most nodes allowed more than 100 values for each.
const MaxValues = 250_000

// CheckSize returns nil unless a tree is too large to be checked.
func CheckSize(tree any) *Violation {
	if countValues(tree, 0) <= MaxValues {
		return nil
	}
	return &Violation{
		Message: "the document has more than the limit of 250,000 values",
		Advice:  "deeply nested values count for more, and those in x- members do not count",
		Misfit:  true,
	}
}

// countValues leaves out x- members, which no schema looks into. A value deeper
// than documents usually go counts for more, as its failure carries its path.
func countValues(tree any, depth int) int {
	const usualDepth = 12
	n := 1 + depth/usualDepth
	switch tree := tree.(type) {
	case map[string]any:
		for name, member := range tree {
			if !strings.HasPrefix(name, "x-") {
				n += countValues(member, depth+1)
			}
		}
	case []any:
		for _, element := range tree {
			n += countValues(element, depth+1)
		}
	}
	return n
}
