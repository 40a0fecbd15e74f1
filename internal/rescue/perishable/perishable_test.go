package perishable

import (
	"fmt"
	"testing"
)

func TestInName(t *testing.T) {
	for name, want := range map[string]string{
		"Milk, 1 l":            "[dairy]",
		"PRAWNS":               "[fish]",
		"ham+egg sandwiches":   "[meat egg cooked_food]",
		"خبز والحَليب":         "[dairy]",
		"وجبات أرز":            "[cooked_food cooked_rice]",
		"Peanut stew":          "[cooked_food]",
		"Beef with dried figs": "[meat]",
		"Rice":                 "[]",
		"Eggplants":            "[]",
		"فول أبيض":             "[]",
		"Tinned sardines":      "[]",
		"Peanut butter":        "[]",
		"حليب مجفف":            "[]",
	} {
		if got := fmt.Sprint(InName(name)); got != want {
			t.Errorf("%q: got %s, want %s", name, got, want)
		}
	}
}
