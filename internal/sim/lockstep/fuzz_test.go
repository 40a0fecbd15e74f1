package lockstep

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// FuzzController plays the controller's side of the wire. Whatever it says, it
// is sent only JSON, and the conversation ends in a verdict or a printable error.
func FuzzController(f *testing.F) {
	const heat = `,"heat":{"station":"hob","power":1,"setpointC":90,"untilMs":9000,"watchdog":true}`
	for _, lines := range [][]string{
		{serve},
		{working(1, 2, heat), working(2, 1, `,"cutOff":true,"alarm":true`), giveUp},
		{`{"type":"commands","work":{"task":1,"lid":"sealed","vent":true,"untilMs":500,"probes":[{"sensor":"cw.sense.pressure"}],"watch":[{"sensor":"oil_temp"}]}}`, serve},
		{`{"type":"commands","ask":{"inspect":true,"probes":[{"sensor":"core_temp","target":"oats"}]}}`, working(1, 6, ""), serve},
		{defining(`"inputs":[{"lot":"oats","share":0.001}],"tapWaterG":0.1,"cookware":{"id":"a","class":"b","capacityMl":50,"diameterMm":999}`), working(100, 2, heat), serve},
		{defining(`"inputs":[{"lot":"oats","share":1}],"take":"liquid","piece":{"shape":"slice","sizeMm":1,"grams":2,"count":3}`), serve},
	} {
		f.Add(greeting + "\n" + strings.Join(lines, "\n"))
	}
	c := order(f, oats, "command-repeated@n1+1s")
	f.Fuzz(func(t *testing.T, text string) {
		p := says(text)
		_, err := play(t, p, c)
		var last []byte
		for last = range bytes.Lines(p.heard.Bytes()) {
			if !jsontext.Value(last).IsValid() {
				t.Fatalf("sent %s", last)
			}
		}
		want := `{"type":"done"}`
		if err != nil {
			if want = `{"type":"error",`; err.Error() != document.Printable(err.Error()) {
				t.Errorf("unprintable: %q", err)
			}
		}
		if !bytes.HasPrefix(last, []byte(want)) {
			t.Errorf("ended with %s and %v", last, err)
		}
	})
}
