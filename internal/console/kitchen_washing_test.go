package console_test

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/execution"
)

func TestSayingThatThingsAreWashed(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newSite(t, atSpeed(0))
	cook := func(form *shown) string {
		path := form.press("Start cooking", "present=on").path
		s.reaches(strings.TrimPrefix(path, "/kitchen/runs/"), execution.Completed)
		return path
	}
	const wash, unwashed = "Wash these: pots. They have touched:", "Not washed since the last dish"
	cook(s.get("/kitchen/new/steel-cut-oats").lacks(wash, unwashed))
	s.get(cook(s.get("/kitchen/new/vegetable-pakora").says(wash, unwashed))).says(wash)
	s.get("/kitchen?all").says(unwashed, "bowls")
	s.get("/kitchen/new/tomato-soup").says("Wash these").press("I have washed them all").lacks("Wash these", unwashed)
}
