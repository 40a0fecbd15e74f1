package hubtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const smallHome = `{
  "profile": "0.1.0", "kind": "HouseholdContext", "id": "ours", "holder": "hub", "meta": {"visibility": "local_only", "sensitive": true},
  "facets": [{
    "id": "f-nuts", "facet": "cw.facet.household.health.allergies", "subject": "child_member_1", "value": {"allergens": ["nuts"]},
    "source": {"kind": "declared"}, "observedAt": "2020-01-01T00:00:00Z", "validFor": "P1D", "privacy": "sensitive"
  }],
  "consents": [{
    "id": "cg-1", "grantedBy": "owner", "scope": {"families": ["self"]}, "recipientRole": "device_maker", "purpose": "repairs",
    "grantedAt": "2020-01-01T00:00:00Z", "withdrawable": true
  }],
  "retention": {"erasureWindowDays": 7}
}`

func TestAHouseholdFromTheCommandLine(t *testing.T) {
	t.Parallel()
	h, file := startHome(t, t.TempDir()), filepath.Join(t.TempDir(), "home.json")
	prints := func(command string, wanted ...string) {
		t.Helper()
		out := strings.Join(strings.Fields(h.run(strings.Fields("household "+command)...)), " ")
		for _, want := range wanted {
			if absent, isAbsent := strings.CutPrefix(want, "!"); strings.Contains(out, absent) == isAbsent {
				t.Errorf("%s: want %q in %s", command, want, out)
			}
		}
	}
	must(t, os.WriteFile(file, []byte(smallHome), 0o600))
	h.run("household", "import", file)
	prints("show", `f-nuts household.health.allergies child_member_1 {"allergens":["nuts"]} stale, and still applied`, "cg-1 device_maker repairs yes")
	prints("view grocer", `allergen_block {"allergens":["nuts"]}`)
	prints("view delivery --json", "not_allowed_for_role")
	h.asOwner("POST /cookwala/household/releases", object{"recipientRole": "grocer", "recipient": "did:web:shop.example", "purpose": "an order"})
	prints("left", "grocer did:web:shop.example an order allergen_block, labeling_required")

	must(t, os.WriteFile(file, []byte(h.run("household", "export")), 0o600))
	prints("withdraw cg-1", "Withdrawn")
	prints("erase facet f-nuts --yes", "Erased")
	prints("show", "!f-nuts", "repairs no")
	h.run("household", "import", file)
	prints("show", "f-nuts", "repairs no")

	const oneFact = `{"id": "f-soy", "facet": "cw.facet.household.health.allergies", "subject": "owner", "value": {"allergens": ["soy"]},
		"source": {"kind": "declared"}, "observedAt": "2020-01-01T00:00:00Z"`
	must(t, os.WriteFile(file, []byte("[\n"+oneFact+"}]"), 0o600))
	if out, err := h.command("household", "import", file).CombinedOutput(); err == nil || !strings.Contains(string(out), "home.json:2:") || !strings.Contains(string(out), `"privacy" is missing`) {
		t.Errorf("a fact with no privacy class: %v: %s", err, out)
	}
	must(t, os.WriteFile(file, []byte(oneFact+`, "privacy": "sensitive"}`), 0o600))
	h.run("household", "import", file)
	prints("show", "f-nuts", "f-soy")
}
