package tracefile

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

func TestReadTakesTracesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	const array = `[{"t":0,"tempC":-2},{"t":90,"tempC":94.5,"sensor":"probe"}]`
	want := []recipe.TracePoint{{T: 0, TempC: -2}, {T: 90, TempC: 94.5}}

	for name, text := range map[string]string{
		"array":          array,
		"object":         `{"op":"cw.op.simmer","readings":` + array + `}`,
		"UTF-16 JSON":    utf16(" " + array),
		"plain":          "t,tempC\n0,-2\n90,94.5\n",
		"mark and CRLF":  "\uFEFFt,tempC\r\n0,-2\r\n90,94.5",
		"lone CR":        "t,tempC\r0,-2\r90,94.5\r",
		"semicolons":     "sep=;\nt;tempC\n0;-2\n90;94,5\n",
		"UTF-16 tabs":    utf16("t\ttempC\r\n0\t-2\r\n90\t94.5\r\n"),
		"Windows-1252":   "Time (s),Temp (\xB0C)\n0,-2\n90,94.5\xB0C\n",
		"quoted":         "\"t\",\"tempC\"\n\"0\",\"-2\"\n\"90\",\"94,5\"\n",
		"title and gaps": "The 12\" pot\n,,\nt,tempC,\n0,-2,\n,,\n# lid on\nt,tempC,\n90,94.5,\n\n",
		"units row":      "time,temp\n[s],[°C]\n0 s,-2 C\n90 s,94.5 C\n",
		"full width":     "t,tempC\n０,－２\n１：３０,９４．５℃\n",
		"other columns":  "note, Temperature ,time\ncold,−2 °C,0:00\nhot, 94.5 ,0:01:30\n",
	} {
		got, err := Read("trace", strings.NewReader(text))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestReadDoesNotGuess(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{"", "trace: the trace has no readings"},
		{"[]", "trace: the trace has no readings"},
		{"t,tempC\n", "trace: the trace has no readings"},
		{`{"points":[]}`, `trace:1:1: /readings: "readings" is missing`},
		{`[{"t":0,"tempC":null}]`, `trace:1:9: /0/tempC: "tempC" is missing or null`},
		{`{"readings":[{"tempC":4}]}`, `trace:1:14: /readings/0/t: "t" is missing`},
		{`[{"t":0,"tempC":"94"}]`, "trace:1:9: /0/tempC: expected a number, found a string"},
		{"0,20\n30,90\n", "trace: this is neither JSON nor a table"},
		{"t,Temp (°F)\n0,200\n", "trace: this is neither JSON nor a table"},
		{"t,temp\n0,200 °F\n", `trace:2:3: "200 °F" is not a temperature`},
		{"t,temp\ns,°F\n0,200\n", `trace:2:1: "s" is not a time`},
		{"t,temp\nmin,°C\n0,90\n", `trace:2:1: "min" is not a time`},
		{"t,tempC\n0,0x1p6\n", `trace:2:3: "0x1p6" is not a temperature`},
		{"t,tempC\n0,9_4\n", `trace:2:3: "9_4" is not a temperature`},
		{"t,tempC\n0,1e999\n", `trace:2:3: "1e999" is not a temperature`},
		{"t,tempC\n1e308:0,90\n", `trace:2:1: "1e308:0" is not a time`},
		{"t,tempC\n-0:30,90\n", `trace:2:1: "-0:30" is not a time`},
		{"t,tempC\n1:75,90\n", `trace:2:1: "1:75" is not a time`},
		{"```csv\nt,tempC\n0,90\n```\n", "trace: the trace is inside a Markdown code fence"},
		{"t,tempC\n0,\n", `trace:2:3: "" is not a temperature`},
		{"t,tempC\n0,NaN\n", `trace:2:3: "NaN" is not a temperature`},
		{"tempC,t\n90,0\n#N/A,30\n", `trace:3:1: "#N/A" is not a temperature`},
		{"t,tempC\nTotal,90\n", `trace:2:1: "Total" is not a time`},
		{"t,tempC\n0\n", "trace:2:1: this row lacks"},
		{"t,tempC\n0,96,5\n", "trace:2:6: this row has more cells"},
		{"t,tempC\n0,\"9\"6\n", "trace:2:5: extraneous"},
		{"t,tempC\n30,90\n0,20\n", "trace:3:1: time goes backwards"},
		{"t,temp 1,temp 2\n0,20,90\n", "trace:1:10: there are two temperature columns"},
		{strings.Repeat("0", maxSize+1), "trace: the file is larger than the limit of 8 MiB"},
	} {
		got, err := Read("trace", strings.NewReader(tc.text))
		if err == nil || !strings.HasPrefix(err.Error(), tc.want) {
			t.Errorf("%.40q: got %v, %v; want %s…", tc.text, got, err, tc.want)
		}
	}
}

func FuzzCSV(f *testing.F) {
	for _, text := range []string{
		"t,tempC\n0,-2\n90,94.5\n",
		"sep=;\r\nTime (s);Temp (\xB0C)\r\ns;\xB0C\r\n0:10;94,5\r\n1:00:00,5;95 \xB0C\r\n\x1A",
		"The 12\" pot\n\nnote|temp|t\n\"a\nb\"|−2|1e1\n# lid on\n|９４|20 s|\n",
		"\xFF\xFEt\x00\t\x00t\x00e\x00m\x00p\x00\n\x000\x00\t\x009\x00",
		"t,tempC\n30,96,5\n0\n",
		"t,temp 1,temp 2\n1e308:0,\"9\"6,NaN\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		readings, err := fromCSV("trace", []byte(text))
		checkOutcome(t, readings, err)
		if !slices.IsSortedFunc(readings, func(a, b recipe.TracePoint) int { return cmp.Compare(a.T, b.T) }) {
			t.Fatalf("time goes backwards in %v", readings)
		}
	})
}

func FuzzJSON(f *testing.F) {
	for _, text := range []string{
		`[{"t":0,"tempC":-2.0},{"t":9e1,"tempC":94.5,"sensor":"probe"}]`,
		"\uFEFF" + `{"op":"cw.op.simmer","readings":[{"tempC":1e20,"t":0.5}]}`,
		`[{"t":0,"tempC":null},null,{"t":"1"}]`,
		`[{"t":0,"t":1,"tempC":1e999}]`,
		`{"readings":{}}`,
		`null`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		readings, err := fromJSON("trace", []byte(text))
		checkOutcome(t, readings, err)
	})
}

// checkOutcome requires either finite readings or a problem that is safe to print.
func checkOutcome(t *testing.T, readings []recipe.TracePoint, err error) {
	t.Helper()
	if err != nil {
		if _, ok := errors.AsType[*document.Problem](err); !ok || readings != nil || strings.ContainsAny(err.Error(), "\x1b\r\n") {
			t.Fatalf("got %v and %T %q", readings, err, err)
		}
	}
	for _, r := range readings {
		for _, n := range []float64{r.T, r.TempC} {
			if math.IsNaN(n) || math.IsInf(n, 0) {
				t.Fatalf("read %v", r)
			}
		}
	}
}
