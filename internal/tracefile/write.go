package tracefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// Text writes finite readings so that Read gives them back exactly. It is CSV,
// unless time goes backwards, which only JSON may do.
func Text(readings []recipe.TracePoint) string {
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	inOrder := slices.IsSortedFunc(readings, func(a, b recipe.TracePoint) int { return cmp.Compare(a.T, b.T) })
	rows := make([]string, len(readings))
	for i, p := range readings {
		if rows[i] = number(p.T) + "," + number(p.TempC); !inOrder {
			rows[i] = `{"t":` + number(p.T) + `,"tempC":` + number(p.TempC) + "}"
		}
	}
	if !inOrder {
		return "[" + strings.Join(rows, ",\n") + "]\n"
	}
	return "t,tempC\n" + strings.Join(rows, "\n") + "\n"
}
