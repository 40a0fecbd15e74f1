package conformance

import "testing"

func TestCapabilities(t *testing.T) {
	const ops, sensor = "/capabilities/ops", "/capabilities/sensors/0"
	runExamples(t, KindCapabilities, []example{
		{"an unknown operation", edits{ops + "/1/op": `"cw.op.deepfry"`}, []string{
			`error ` + ops + `/1/op: "cw.op.deepfry" is not an operation of the standard (did you mean "cw.op.deep_fry"?)`,
		}},
		{"a vendor's operation", edits{ops + "/1/op": `"x-acme.air_fry"`}, nil},
		{"the step that only a person does", edits{ops + "/1/op": `"cw.op.legacy_step"`}, []string{
			`error ` + ops + `/1/op: "cw.op.legacy_step" is not allowed here`,
		}},
		{"an operation twice", edits{ops + "/1/op": `"cw.op.simmer"`}, []string{`warning ` + ops + `/1/op: cw.op.simmer is listed twice`}},
		{"a range upside down", edits{ops + "/0/params/tempC/min": `99`}, []string{`error ` + ops + `/0/params/tempC/min: min 99 is above max 96`}},
		{"a range in quotes", edits{ops + "/0/params/tempC/max": `"96"`}, []string{`error ` + ops + `/0/params/tempC/max: max must be a number`}},
		{"a heat source twice", edits{"/capabilities/heat/1/id": `"left"`}, []string{`error /capabilities/heat/1/id: duplicate name "left"`}},
		{"impossible figures", edits{"/capabilities/heat/0/powerW": `0`, "/capabilities/vessels/0/count": `-1`, sensor + "/accuracy": `-2`}, []string{
			`error /capabilities/heat/0/powerW: expected more than 0, found 0`,
			`error ` + sensor + `/accuracy: expected 0 or more, found -2`,
			`error /capabilities/vessels/0/count: expected 0 or more, found -1`,
		}},
		{"a misspelt sensor", edits{sensor + "/sensor": `"cw.sense.liquid_tmp"`}, []string{
			`warning ` + sensor + `/sensor: no operation reads cw.sense.liquid_tmp (did you mean "cw.sense.liquid_temp"?)`,
		}},
		{"a guessed thermometer", edits{sensor + "/sensor": `"cw.sense.water_temp"`}, []string{
			`warning ` + sensor + `/sensor: no operation reads cw.sense.water_temp (name it for what it is in`,
		}},
		{"a second probe", edits{sensor + "/sensor": `"cw.sense.oil_temp_2"`}, nil},
		{"a sensor that only recipes name", edits{sensor + "/sensor": `"cw.sense.torque"`}, nil},
		{"a vendor's thermometer", edits{sensor + "/sensor": `"x-acme.coil_temp"`}, nil},
		{"a calibration that ran out before it was done", edits{sensor + "/calibration/validUntil": `"2026-03-01T01:00:00+02:00"`}, []string{
			`error ` + sensor + `/calibration/validUntil: validUntil is before lastAt`,
		}},
		{"unattended operations", edits{"/safety/unattendedOps": `["cw.op.fry", "cw.op.boil"]`}, []string{
			`warning /safety/unattendedOps/0: cw.op.fry needs a person at hand`,
			`warning /safety/unattendedOps/1: no operation of this device is called "cw.op.boil"`,
		}},
		{"a limitation twice", edits{"/currentLimitations": repeat(2, `{"id": "fog", "area": "vision", "severity": "minor"}`)}, []string{
			`error /currentLimitations/1/id: duplicate name "fog"`,
		}},
	})
}
