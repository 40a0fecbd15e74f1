package standardtest

import "testing"

func TestSchemaAssertsPatternsAndFormats(t *testing.T) {
	for definition, texts := range map[string]map[string]bool{
		"Duration": {"P1D": true, "PT1H0.5S": true, "P": false, "PT": false, "P1DT": false, "PT1.5M": false},
		"DateTime": {"2026-03-01T12:00:00Z": true, "2026-03-01T12:00:00": false},
	} {
		check := Schema(t, "common.schema.json#/$defs/"+definition)
		for text, valid := range texts {
			if err := check([]byte(`"` + text + `"`)); (err == nil) != valid {
				t.Errorf("%s %q: got %v, want valid %v", definition, text, err, valid)
			}
		}
	}
}
