package settings

import (
	"strings"
	"testing"
)

func TestWhatStandsAboveASyntaxErrorIsRead(t *testing.T) {
	const good = "# ours\nhub:\n  limits: [a.json,\n    b.json]\n  port: 8080\n"
	for _, rest := range []string{
		"\tlan: true\n", "  token: 'open\n  speed: 1\n", "  device: [a, b\ndata: x\n", "  token: *star\n", "  lan true\n  speed: 1",
		"   lan: true\n", "data: \x01\n", "data: caf\xe9\n", "data: [\n" + strings.Repeat("a,\n", MostBytes/4),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			f := new(File)
			err := f.parse([]byte(strings.ReplaceAll(good+rest, "\n", end)))
			if port, ok := f.Find("hub", "port"); err == nil || !ok || port.Values[0] != "8080" {
				t.Errorf("above %.30q, with %q, the port is %q (%v)", rest, end, port.Values, err)
			}
		}
	}
}
