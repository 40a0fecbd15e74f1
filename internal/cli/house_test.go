package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
)

func TestLocalCommandsKeepTheHouseRules(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens a whole hub")
	}
	r := newFolderRig(t)
	r.run(0, "dryrun steel-cut-oats")
	r.wantAbsent("data")

	h, err := app.OpenHub(t.Context(), app.HubConfig{Data: "data"})
	r.check(err)
	r.run(0, "dryrun steel-cut-oats")
	r.check(h.Home.Put(t.Context(), access.Caller{Member: access.Owner}, facettest.Declared(
		`household.health.allergies {"allergens": ["milk"]}`, `mandate.time_windows {"quiet": [{"from": "22:00", "to": "07:00"}]}`,
	)...))

	const noon, night = " --human-present --now 2026-10-04T12:00:00Z", " --human-present --now 2026-10-04T21:55:00Z"
	for _, command := range []string{"dryrun", "cook --json", "plan --json"} {
		if saved := r.run(1, command+" steel-cut-oats"+noon, "allergen_block", "^House rule: milk: someone is allergic to milk"); strings.Contains(saved, "milk") {
			t.Errorf("%s names the allergy in its result: %s", command, saved)
		}
		r.run(1, command+" flatbread"+night, "not_authorized", "quiet hours, 22:00–07:00")
	}
	r.run(0, "dryrun flatbread"+noon)
	r.run(0, "dryrun steel-cut-oats --data elsewhere")
	r.run(1, "search oats", "may not eat them: 1")
	r.run(0, "search oats --all", "allergic to milk")

	r.check(h.Close(t.Context()))
	r.check(os.Rename("data/household.key", "kept.key"))
	for _, command := range []string{"dryrun", "cook", "plan", "search"} {
		r.run(1, command+" flatbread", "nothing goes ahead without its rules")
	}
	r.run(0, "dryrun flatbread --household-key kept.key"+noon)
}
