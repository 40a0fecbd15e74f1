package device

import (
	"math"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

func fromJSON[T any](t *testing.T, text string) T {
	t.Helper()
	var v T
	if err := json.Unmarshal([]byte(text), &v, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestSenses(t *testing.T) {
	const camera, cue = "cw.sense.vision", "cw.sense.browned"
	now := time.Date(2026, 10, 5, 0, 0, 0, 0, time.UTC)
	for _, tc := range []struct {
		name, sensor, limitation string
		// The doubts are "" for what is trusted.
		camera, cue Doubt
	}{
		{"nothing stated", `{}`, `{}`, "", ""},
		{"ok", `{"state": "ok"}`, `{}`, "", ""},
		{"degraded", `{"state": "degraded"}`, `{}`, Unhealthy, Unhealthy},
		{"a state we do not know", `{"state": "OK"}`, `{}`, Unhealthy, Unhealthy},
		{"calibrated until now", `{"calibration": {"validUntil": "2026-10-05T02:00:00+02:00"}}`, `{}`, "", ""},
		{"until a second ago", `{"calibration": {"validUntil": "2026-10-04T23:59:59Z"}}`, `{}`, Uncalibrated, Uncalibrated},
		{"until an unreadable date", `{"calibration": {"validUntil": "2030-01-01"}}`, `{}`, Uncalibrated, Uncalibrated},
		{"until an empty date", `{"calibration": {"validUntil": ""}}`, `{}`, Uncalibrated, Uncalibrated},
		{"glare", `{}`, `{"severity": "moderate", "area": "glare"}`, Limited, Limited},
		{"minor glare", `{}`, `{"severity": "minor", "area": "glare"}`, "", ""},
		{"glare on one cue", `{}`, `{"severity": "severe", "area": "glare", "affects": ["cw.sense.browned"]}`, "", Limited},
		{"another area", `{}`, `{"severity": "blocking", "area": "temperature_sensing"}`, "", ""},
	} {
		sensor := fromJSON[Sensor](t, tc.sensor)
		sensor.Sensor, sensor.VisionCues = camera, []string{cue}
		c := Capabilities{Capabilities: Abilities{Sensors: []Sensor{sensor}}, CurrentLimitations: []Degradation{fromJSON[Degradation](t, tc.limitation)}}
		senses := c.Senses(now)
		for id, want := range map[string]Doubt{camera: tc.camera, cue: tc.cue} {
			if senses.Doubted[id] != want || senses.Trusts(id) != (want == "") {
				t.Errorf("%s: %s is trusted: %v, doubt %q; want doubt %q", tc.name, id, senses.Trusts(id), senses.Doubted[id], want)
			}
		}
		if limited := c.Limitation(camera) != nil; limited != (tc.camera == Limited) {
			t.Errorf("%s: Limitation disagrees with Senses", tc.name)
		}
	}
}

func TestCalibrationNeedsTheDate(t *testing.T) {
	c := fromJSON[Capabilities](t, `{"capabilities": {"sensors": [{"sensor": "a", "calibration": {"validUntil": "2020-01-01T00:00:00Z"}}]}}`)
	if c.Senses(time.Time{}).Trusts("a") {
		t.Error("an old calibration is trusted when nobody has said what day it is")
	}
}

func TestRung(t *testing.T) {
	for _, tc := range []struct {
		ladder, trusted []string
		model, human    bool
		want            string
	}{
		{ladder: []string{"a", "b", "time"}, trusted: []string{"b", "a"}, want: "a"},
		{ladder: []string{"a", "model", "human"}, model: true, human: true, want: "model"},
		{ladder: []string{"a", "model", "human"}, human: true, want: "human"},
		{ladder: []string{"a", "model", "time"}, want: "time"},
		{ladder: []string{"a"}, model: true, human: true},
		{ladder: []string{"model", "human"}, trusted: []string{"model", "human"}},
	} {
		senses := Senses{Trusted: map[string]float64{}}
		for _, id := range tc.trusted {
			senses.Trusted[id] = DefaultAccuracy
		}
		if got, ok := senses.Rung(tc.ladder, tc.model, tc.human); got != tc.want || ok != (tc.want != "") {
			t.Errorf("%+v: got %q, %v", tc, got, ok)
		}
	}
}

func TestCrossCheck(t *testing.T) {
	for _, tc := range []struct {
		readings []Temperature
		want     Plausibility
	}{
		{nil, Plausible},
		{[]Temperature{{175, 2}, {180, 2}}, Plausible},
		{[]Temperature{{175, 2}, {180.1, 2}}, Implausible},
		{[]Temperature{{175, 1}, {178, 10}, {181, 1}}, Implausible},
		{[]Temperature{{20, 1}, {175, 1}, {math.NaN(), 1}}, NonNumeric},
		{[]Temperature{{math.Inf(-1), 1}}, NonNumeric},
	} {
		if got := CrossCheck(tc.readings...); got != tc.want {
			t.Errorf("%v: got %s, want %s", tc.readings, got, tc.want)
		}
	}
}
