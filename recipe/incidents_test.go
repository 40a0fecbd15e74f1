package recipe

import (
	"slices"
	"testing"
)

func TestIncidentTypesAreThePublishedOnes(t *testing.T) {
	var vocabulary struct{ Entries []struct{ ID string } }
	decodePublished(t, &vocabulary, "vocab", "incidents.json")
	var want []string
	for _, entry := range vocabulary.Entries {
		want = append(want, entry.ID)
	}
	slices.Sort(want)
	if got := slices.Sorted(slices.Values(IncidentTypes())); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestAnExecutorRaisesOnlyKnownIncidents(t *testing.T) {
	for _, id := range []string{
		IncidentOverheat, IncidentCCPFailed, IncidentTimeTempAbuse, IncidentSensorFailure,
		IncidentSensorImplausible, IncidentSensorUncalibrated, IncidentActuatorFailure, IncidentUntrustedInstruction,
	} {
		if !slices.Contains(IncidentTypes(), id) {
			t.Errorf("%s is not an incident type", id)
		}
	}
}
