package conformance

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestSignalsMeetTheSchemaAndThePolicy(t *testing.T) {
	for _, c := range []struct{ file, old, changed, want string }{
		{"demand", `"low": 1800`, `"low": 2500`, "/quantityKg/high: high is below low"},
		{"demand", "2026-11-02", "2026-10-28", "/period/weekStart: a week starts on a Monday"},
		{"demand", "2026-11-18", "2026-11-03", "/publishedAt: delay_too_short"},
		{"demand", `"prices"`, `"x-a": [{"price": "3.20"}], "prices"`, "/x-a/0/price: prices_not_allowed"},
		{"demand", "cw.ing.class.legume", "x-acme.brand_lentils_500g", "/ingredientClass: class_level_required"},
		{"demand", ": 42", `: "42"`, "/contributingSources: expected"},
		{"supply", `"Beheira"`, `"Beheira", "admin2": "Rashid"`, "/region: region_too_fine"},
		{"supply", "2026-10-18", "2026-10-01", "/harvestWindow/to: the window ends"},
	} {
		text := strings.Replace(string(standardtest.Read(t, "examples", "supply", c.file+"-signal.json")), c.old, c.changed, 1)
		if err := Validate(parse(t, []byte(text))).Err(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: %v", c.changed, err)
		}
	}
}
