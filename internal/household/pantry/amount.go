package pantry

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

var writtenAmount = regexp.MustCompile(`^(\d+(?:\.\d+)?|\.\d+)\s*([a-z]*)$`)

// ParseAmount reads "500g", "1.5 l" or, for pieces, "6".
func ParseAmount(text string) (recipe.Quantity, error) {
	parts := writtenAmount.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil || parts[2] != "" && !slices.Contains(Units(), recipe.Unit(parts[2])) {
		return recipe.Quantity{}, fmt.Errorf("%.40q is no amount; write one such as 500g, 1.5l or 6, in one of the units %v", text, Units())
	}
	q := recipe.Quantity{Unit: recipe.Pieces}
	if q.Value, _ = strconv.ParseFloat(parts[1], 64); parts[2] != "" {
		q.Unit = recipe.Unit(parts[2])
	}
	return q, checkAmount(q)
}
