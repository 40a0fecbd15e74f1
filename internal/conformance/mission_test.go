package conformance

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func withoutEnclosures(t *testing.T, data []byte) []byte {
	t.Helper()
	tree := parse(t, data).Value()
	for _, p := range enclosures(tree) {
		remove(tree, p)
	}
	return encode(t, tree)
}

// openEnclosures lets those of the published schema be any object, as ours does.
func openEnclosures(published any) {
	for _, p := range []string{"properties/intent/properties/advice", "properties/context/properties/mode", "properties/plan/properties/session", "$defs/Adaptation/properties/patch"} {
		put(published, strings.Split(p, "/"), object{"type": "object"})
	}
}

func TestMissionRulesThatTheSchemaLacks(t *testing.T) {
	example := parse(t, standardtest.Read(t, "examples", "mission", "home-dinner.json"))
	wantProblems(t, Validate(example), "warning /context/mode: this belongs to another profile")
	example = parse(t, withoutEnclosures(t, example.Bytes()))
	published := standardtest.Schema(t, publishedRef(KindMission))
	for _, tc := range []struct{ pointer, value, want string }{
		{"/decisionRights/0/decider", `"provider"`, "discard_food belongs to the safety kernel"},
		{"/decisionRights/1/decider", `"arbiter"`, "contact_emergency is about safety"},
		{"/decisionRights/4/decider", `"quorum"`, "the quorum for drop_optional needs"},
		{"/requirements/0/status", `"dropped"`, "requirement r-halal is critical"},
		{"/requirements/1/status", `"satisfied_by_fallback"`, "requirement r-peanut is critical"},
		{"/requirements/2/status", `"dropped"`, "requirement r-time is required"},
		{"/intent/priorities", `["cost"]`, "the first three priorities"},
	} {
		doc, err := example.Edit(map[string]document.Raw{tc.pointer: document.Raw(tc.value)})
		if err != nil {
			t.Fatal(err)
		} else if err := published(doc.Bytes()); err != nil {
			t.Errorf("the published schema refuses %s by itself: %v", tc.pointer, err)
		}
		wantProblems(t, Validate(doc), "error "+tc.pointer+": "+tc.want)
	}
}

func TestMissionEventAndItsTransition(t *testing.T) {
	for members, want := range map[string][]string{
		`"type": "progress"`: nil,
		`"type": "state_changed", "transition": {"from": "draft", "to": "open"}`: nil,
		`"type": "state_changed"`:                                                         {"error /transition: a state_changed event needs a transition"},
		`"type": "state_changed", "transition": {"to": "open"}`:                           {"error /transition: a state_changed event needs a transition"},
		`"type": "state_changed", "transition": {"from": "executing", "to": "cancelled"}`: {"error /transition/to: no Mission goes from executing to cancelled"},
		`"type": "progress", "transition": {"from": "draft", "to": "open"}`:               {"error /transition: only a state_changed event"},
	} {
		report := Validate(parse(t, []byte(`{"mission": "m-1", "seq": 0, "at": "2026-10-04T17:00:00Z", "actor": "hub", "prev": "genesis", "hash": "sha256:`+
			strings.Repeat("0", 64)+`", `+members+`}`)))
		if wantProblems(t, report, want...); report.Kind != KindMissionEvent {
			t.Errorf("it is taken for the kind %q", report.Kind)
		}
	}
}
