package document_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/gowebpki/jcs"

	"github.com/cookwala/cookwala/document"
)

func mustParse(tb testing.TB, text string) *document.Document {
	tb.Helper()
	doc, err := document.Parse("f", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return doc
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestParseReadsAnyWayOfSaving(t *testing.T) {
	const clean = "{\n  \"name\": \"شاي 🍵\",\n  \"note\": \"a\\r\\nb\"\n}\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"UTF-8 with mark":    "\uFEFF" + clean,
		"CRLF":               crlf,
		"lone CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":           inUTF16(binary.LittleEndian, clean),
		"UTF-16BE":           inUTF16(binary.BigEndian, clean),
		"UTF-16LE with mark": inUTF16(binary.LittleEndian, "\uFEFF"+crlf),
		"UTF-16BE with mark": inUTF16(binary.BigEndian, "\uFEFF"+crlf),
	} {
		t.Run(name, func(t *testing.T) {
			doc := mustParse(t, text)
			if got := doc.Bytes(); string(got) != clean {
				t.Errorf("Bytes() = %q, want %q", got, clean)
			}
			if got, want := doc.Hash(), mustParse(t, clean).Hash(); got != want {
				t.Errorf("Hash() = %s, want %s", got, want)
			}
		})
	}
}

var refusals = []struct{ text, want string }{
	{"", "f:1:1: the file is empty"},
	{"\uFEFF \r\n", "f:1:1: the file is empty"},
	{"{\"a\": {\"z\": 1,\n\"b\": 2,\n \"z\": 3}}", `f:3:2: /a/z: duplicate key "z", on line 1 and again on line 3`},
	{`[{"a":1,"\u0061":2}]`, `f:1:9: /0/a: duplicate key "a"`},
	{`{"\u001b":1,"\u001b":2}`, `f:1:13: /\u001b: duplicate key "\x1b"`},
	{`{"n": 1e999}`, "f:1:7: /n: number 1e999 is beyond the limit"},
	{`[0, -1e999]`, "f:1:5: /1: number -1e999 is beyond the limit"},
	{`[9007199254740992]`, "f:1:2: /0: integer 9007199254740992 is beyond the limit of ±9007199254740991"},
	{`-9007199254740992`, "f:1:1: integer -9007199254740992 is beyond"},
	{strings.Repeat("9", 1000), "f:1:1: integer " + strings.Repeat("9", 40) + "… is beyond"},
	{strings.Repeat("[", 1000), "f:1:65: " + strings.Repeat("/0", 64) + ": nested deeper than the limit of 64 levels"},
	{strings.Repeat(`{"a":`, 65) + "0" + strings.Repeat("}", 65), "f:1:321: " + strings.Repeat("/a", 64) + ": nested deeper than the limit of 64 levels"},
	{"{\r\n\"é\": \"caf\xE9\"}", "f:2:10: byte 0xE9 is not UTF-8; the file looks like a legacy code page"},
	{"\xFF\xFE\x00\x00{\x00\x00\x00", "f: the file looks like UTF-32"},
	{"\"\x00\x00\xD8\"\x00", "f:1:2: the UTF-16 text has half a character"},
	{"{\x00}\x00\n", "f:1:3: the UTF-16 text has half a character"},
	{`["\ud800"]`, `f:1:3: /0: a \u escape is half of a surrogate pair`},
	{"{}\n{}", `f:2:1: "{}" follows the end of the document`},
	{`{"a": [1, 2`, "f:1:12: /a: the file ends in the middle"},
	{"{\"a\": 1,\n}", "f:1:8: a comma follows the last item"},
	{`{"a": [1, ]}`, "f:1:9: /a: a comma follows the last item"},
	{"// soup\n{}", "f:1:1: JSON has no comments"},
	{`{"a": 1 /* g */}`, "f:1:9: JSON has no comments"},
	{`{} # done`, "f:1:4: JSON has no comments"},
	{`{“a”: 1}`, "f:1:2: a curly quote"},
	{`{'a': 1}`, "f:1:2: JSON strings cannot be in single quotes"},
	{`[NaN]`, "f:1:2: /0: NaN and Infinity are not JSON numbers"},
	{`[nan]`, "f:1:3: /0: NaN and Infinity are not JSON numbers"},
	{`[-Infinity]`, "f:1:3: /0: NaN and Infinity are not JSON numbers"},
	{`[True]`, "f:1:2: /0: the only bare words in JSON"},
	{"```json\n{}\n```", "f:1:1: a Markdown code fence"},
	{"{\u00A0}", "f:1:2: an invisible character or a special space"},
	{"{\"a\": \"one\ntwo\"}", "f:1:11: /a: the line ends inside a string"},
	{"[\"a\tb\"]", "write a control character as an escape"},
	{`["C:\pots"]`, `write a backslash as \\`},
	{`{"a": 1 "b": 2}`, "look for a missing comma"},
	{`{"a": 1,5}`, "a key must be a string"},
	{`{name: 1}`, "keys and text need double quotes"},
	{"---\nservings: 2", "not a JSON document"},
	{"item,kg\nrice,4", "not a JSON document"},
}

func TestParseRefusesWithPlaceAndCause(t *testing.T) {
	for _, tc := range refusals {
		_, err := document.Parse("f", []byte(tc.text))
		problem, ok := errors.AsType[*document.Problem](err)
		if !ok || problem.Severity != document.SeverityError || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("Parse(%.40q)\n got: %v\nwant: %s", tc.text, err, tc.want)
		}
	}
}

func TestParseAcceptsUpToTheLimits(t *testing.T) {
	for _, text := range []string{
		`[9007199254740991,-9007199254740991]`,
		strings.Repeat("[", 64) + strings.Repeat("]", 64),
		`"` + strings.Repeat("a", 8<<20-2) + `"`,
	} {
		if got := mustParse(t, text).Canonical(); string(got) != text {
			t.Errorf("%.40s came back as %.40s", text, got)
		}
	}
}

func TestParseDoesNotKeepItsInput(t *testing.T) {
	data := []byte(`{"a":1}`)
	doc, err := document.Parse("f", data)
	if err != nil {
		t.Fatal(err)
	}
	clear(data)
	if got := string(doc.Bytes()); got != `{"a":1}` {
		t.Errorf("Bytes() = %q after the input was overwritten", got)
	}
}

func TestDocumentsShareNoMemory(t *testing.T) {
	first := mustParse(t, `{"b":1,"a":2}`)
	mustParse(t, `{"d":3,"c":4}`)
	if got := string(first.Canonical()); got != `{"a":2,"b":1}` {
		t.Errorf("Canonical() = %s after another document was parsed", got)
	}
}

func TestParseRefusesOneByteOverTheSizeLimit(t *testing.T) {
	_, err := document.Parse("f", []byte("{}"+strings.Repeat(" ", 8<<20-1)))
	if err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
		t.Errorf("got %v, want the size limit named", err)
	}
}

func TestReadStopsAtTheSizeLimit(t *testing.T) {
	r := bytes.NewReader(make([]byte, 9<<20))
	_, err := document.Read("f", r)
	if err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
		t.Errorf("got %v, want the size limit named", err)
	}
	if read := r.Size() - int64(r.Len()); read > 8<<20+1 {
		t.Errorf("read %d bytes", read)
	}
}

func TestReadReportsABrokenReader(t *testing.T) {
	_, err := document.Read("f", io.MultiReader(strings.NewReader("{}"), iotest.ErrReader(io.ErrClosedPipe)))
	if want := "f: cannot be read: " + io.ErrClosedPipe.Error(); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, tc := range refusals {
		f.Add([]byte(tc.text))
	}
	for _, text := range []string{
		`{"b":[4.0,-0,1e-7,{"\ud83c\udf75":null,"\ufb00":"\/"}],"hash":true}`,
		`{"signature":{"hash":""},"":[[],{}],"z":"\b\u0000\u2028"}`,
		`[9007199254740991,9007199254740992.0,1e21,5e-324,1.7976931348623157e308]`,
		strings.Repeat("[", 64) + strings.Repeat("]", 64),
		"\uFEFF{\r\n\t\"b\": \"شاي\"\r}",
		inUTF16(binary.LittleEndian, "\uFEFF{\"🍵\": 1}"),
		inUTF16(binary.BigEndian, `["🍵"]`),
	} {
		f.Add([]byte(text))
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := document.Parse("f", data)
		if err != nil {
			if _, ok := errors.AsType[*document.Problem](err); !ok || strings.ContainsAny(err.Error(), "\x1b\r\n") {
				t.Fatalf("refused with %T %q", err, err)
			}
			return
		}
		// The other implementation is unreliable with a bare scalar.
		want, err := jcs.Transform([]byte("[" + string(doc.Bytes()) + "]"))
		if got := "[" + string(doc.Canonical()) + "]"; err != nil || got != string(want) {
			t.Fatalf("canonical form %s, but gowebpki/jcs gives %s, %v", got, want, err)
		}
		if got, want := doc.Hash(), digest(doc.Content()); got != want {
			t.Fatalf("hash %s, but its content gives %s", got, want)
		}
		if err := doc.Decode(new(any)); (err != nil) != (string(doc.Canonical()) == "null") {
			t.Fatalf("all but a bare null should decode, and this gives %v", err)
		}
		if p := doc.Problem("/b/3/x", ""); p.Line < 1 || p.Column < 1 {
			t.Fatalf("position %d:%d", p.Line, p.Column)
		}
	})
}
