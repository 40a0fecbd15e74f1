package tracefile

import (
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/recipe"
)

func TestTextIsReadBackExactly(t *testing.T) {
	for _, readings := range [][]recipe.TracePoint{
		{{T: 0, TempC: -18}, {T: 0.25, TempC: 96.00000000000001}, {T: 1.7e9, TempC: 1e-7}},
		{{T: 60, TempC: 90}, {T: 0, TempC: 20}},
	} {
		if got, err := Read("text", strings.NewReader(Text(readings))); err != nil || !slices.Equal(got, readings) {
			t.Errorf("%v came back as %v, %v", readings, got, err)
		}
	}
}
