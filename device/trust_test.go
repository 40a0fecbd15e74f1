package device

import (
	"cmp"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/recipe"
)

func fromJSON[T any](t *testing.T, text string) T {
	t.Helper()
	var v T
	if err := json.Unmarshal([]byte(text), &v, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	return v
}

type trustInput struct {
	Op                       string
	Capabilities             Capabilities
	Now                      document.Timestamp
	AllowModel, HumanPresent bool
	// Sensors has ids in a ladder vector, and objects in one on plausibility.
	Sensors  document.Raw
	Readings []struct {
		Sensor string
		TempC  any
	}
}

func (in trustInput) choice(t *testing.T, senses Senses) map[string]any {
	t.Helper()
	op, ok := recipe.LookupOperation(in.Op)
	if !ok {
		t.Fatalf("unknown operation %q", in.Op)
	}
	if rung, ok := senses.Rung(op.Envelope.SensorLadder, in.AllowModel, in.HumanPresent); ok {
		return map[string]any{"choice": rung}
	}
	return map[string]any{"choice": nil}
}

func TestPublishedSensorVectors(t *testing.T) {
	judges := map[string]func(*testing.T, trustInput) map[string]any{
		"envelope": func(t *testing.T, in trustInput) map[string]any {
			senses := Senses{Trusted: map[string]float64{}}
			for _, id := range fromJSON[[]string](t, string(in.Sensors)) {
				senses.Trusted[id] = DefaultAccuracy
			}
			return in.choice(t, senses)
		},
		"sensor_trust": func(t *testing.T, in trustInput) map[string]any {
			now, err := in.Now.Value()
			if err != nil {
				t.Fatal(err)
			}
			return in.choice(t, in.Capabilities.Senses(now))
		},
		"plausibility": func(t *testing.T, in trustInput) map[string]any {
			in.Capabilities.Capabilities.Sensors = fromJSON[[]Sensor](t, string(in.Sensors))
			accuracy := in.Capabilities.Senses(time.Time{}).Trusted
			var readings []Temperature
			for _, r := range in.Readings {
				tempC, isNumber := r.TempC.(float64)
				if !isNumber {
					tempC = math.NaN()
				}
				readings = append(readings, Temperature{tempC, cmp.Or(accuracy[r.Sensor], DefaultAccuracy)})
			}
			verdict := Compare(readings...)
			return map[string]any{"ok": verdict == Plausible, "reason": string(verdict)}
		},
	}
	type vector struct {
		ID, Kind string
		Input    trustInput
		Expected map[string]any
	}
	ran := map[string]bool{}
	for _, file := range []string{"envelope.json", "profiles/sensor_trust.json"} {
		for _, v := range fromJSON[[]vector](t, string(standardtest.Read(t, "conformance", file))) {
			if v.Kind == "envelope" && v.Input.Sensors == nil {
				continue // a trace
			}
			ran[v.Kind] = true
			t.Run(v.ID, func(t *testing.T) {
				if got := judges[v.Kind](t, v.Input); !reflect.DeepEqual(got, v.Expected) {
					t.Errorf("got %v, want %v", got, v.Expected)
				}
			})
		}
	}
	if len(ran) != len(judges) {
		t.Errorf("found vectors only of %v", ran)
	}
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

func TestCompare(t *testing.T) {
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
		if got := Compare(tc.readings...); got != tc.want {
			t.Errorf("%v: got %s, want %s", tc.readings, got, tc.want)
		}
	}
}
