package cli

import "testing"

func TestPlaybookCommand(t *testing.T) {
	r := newCatalogRig(t)
	r.run(0, "scorched_bottom", "playbook")
	r.run(0, "at most 120 minutes", "playbook cw.incident.power_outage")
	r.run(0, "الملح زائد", "playbook too-salty --lang ar")
	r.run(0, `"reviewed": false`, "playbook spill --json")
	r.run(1, "did you mean too_salty", "playbook too_salt")
	r.run(2, "en and ar", "playbook --lang fr")
}
