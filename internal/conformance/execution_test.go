package conformance

import "testing"

func TestLog(t *testing.T) {
	runExamples(t, KindLog, []example{
		{"ending before it starts", edits{"/endedAt": `"2026-03-01T11:00:00Z"`}, []string{`error /endedAt: endedAt is before startedAt`}},
		{"a summary upside down", edits{"/steps/0/summary": `[{"sensor": "cw.sense.liquid_temp", "unit": "degC", "min": 95, "max": 90}]`}, []string{
			`error /steps/0/summary/0/min: min 95 is above max 90`,
		}},
		{"a local time", edits{"/startedAt": `"2026-03-01T12:00:00"`}, []string{`error /startedAt: expected a date and time with seconds and an offset`}},
		{"personal data", edits{"/privacy/personalData": `"some"`}, []string{`error /privacy/personalData: expected "none", found "some"`}},
		{"an extension where none may go", edits{"/x-fine": `1`, "/device/x-serial": `1`}, []string{`error /device/x-serial: unknown member "x-serial" (remove it)`}},
	})
}

func TestStatus(t *testing.T) {
	runExamples(t, KindStatus, []example{
		{"refused with a reason", edits{"/state": `"refused"`, "/refusal": `{"reason": "busy"}`}, nil},
		{"refused without one", edits{"/state": `"refused"`}, []string{`warning /refusal: the run was refused`}},
	})
}

func TestIncidentReport(t *testing.T) {
	runExamples(t, KindIncidentReport, []example{
		{"a vendor's category", edits{"/category": `"x-acme.jam"`}, nil},
		{"a misspelt one", edits{"/category": `"cw.incident.boil_over"`}, []string{
			`warning /category: "cw.incident.boil_over" is not an incident type of the standard (did you mean "cw.incident.boilover"?)`,
		}},
	})
}
