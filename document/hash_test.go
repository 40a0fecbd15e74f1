package document_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/gowebpki/jcs"
	"pgregory.net/rapid"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestMain(m *testing.M) {
	// Properties try the same cases every time, unless -rapid.seed says otherwise.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000")); err != nil {
		panic(err)
	}
	m.Run()
}

func TestPublicCanonicalCases(t *testing.T) {
	dir := standardtest.Cases(t, "public", "jcs")
	read := func(elem ...string) string {
		data, err := os.ReadFile(filepath.Join(dir, filepath.Join(elem...)))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	files, err := os.ReadDir(filepath.Join(dir, "input"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d cases: %v", len(files), err)
	}
	for _, file := range files {
		got := mustParse(t, read("input", file.Name())).Canonical()
		if want := read("output", file.Name()); string(got) != want {
			t.Errorf("%s: got %s, want %s", file.Name(), got, want)
		}
	}
}

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		`{ "b": {"y": 1, "x": [{"d": 0, "c": 0}]}, "a": {} }`: `{"a":{},"b":{"x":[{"c":0,"d":0}],"y":1}}`,
		`{"\uff21":1, "🍲":2, "ab":3, "a":4, "a\"":5, "a!":6}`: `{"a":4,"a!":6,"a\"":5,"ab":3,"🍲":2,"Ａ":1}`,
		`[-0, -0.0, 4.0, 2.50, 1E2, 1e-999]`:                  `[0,0,4,2.5,100,0]`,
		`[1e-6, 1e-7, 1e20, 1e21, 9007199254740993.0]`:        `[0.000001,1e-7,100000000000000000000,1e+21,9007199254740992]`,
		`"\/<>&\u2028\u007f\u001F\u0009\u00e9"`:               "\"/<>&\u2028\x7f\\u001f\\té\"",
	} {
		if got := mustParse(t, text).Canonical(); string(got) != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestHashLeavesOutOnlyTheTopLevelSeal(t *testing.T) {
	for text, want := range map[string]string{
		`{"z":1,"signature":{},"id":2,"hash":"h","a":3}`: `{"a":3,"id":2,"z":1}`,
		`{"signature":1,"h\u0061sh":2}`:                  `{}`,
		`{"x-hash":1,"part":{"hash":2},"Hash":3}`:        `{"Hash":3,"part":{"hash":2},"x-hash":1}`,
		`[{"hash":1}]`: `[{"hash":1}]`,
	} {
		doc := mustParse(t, text)
		if string(doc.Content()) != want || doc.Hash() != digest([]byte(want)) {
			t.Errorf("%s: hashed %s to %s, want %s", text, doc.Content(), doc.Hash(), want)
		}
	}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

func TestCanonicalAgreesWithAnotherImplementation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte("[" + jsonText(4).Draw(t, "value") + "," + jsonObject(4).Draw(t, "object") + "]")
		doc, err := document.Parse("f", text)
		if err != nil {
			t.Fatal(err)
		}
		if want, err := jcs.Transform(text); err != nil || !bytes.Equal(doc.Canonical(), want) {
			t.Fatalf("got %s, want %s, %v", doc.Canonical(), want, err)
		}
	})
}

func jsonText(depth int) *rapid.Generator[string] {
	kinds := []*rapid.Generator[string]{
		rapid.SampledFrom([]string{"null", "true", "false"}),
		rapid.StringMatching(`-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,2})?`),
		rapid.Map(rapid.Float64(), func(f float64) string { return strconv.FormatFloat(f, 'e', -1, 64) }),
		rapid.Map(rapid.String(), quote),
	}
	if depth > 0 {
		items := rapid.SliceOfN(jsonText(depth-1), 0, 4)
		kinds = append(kinds, jsonObject(depth-1), rapid.Map(items, func(items []string) string {
			return "[" + strings.Join(items, " ,") + "]"
		}))
	}
	return rapid.OneOf(kinds...)
}

func jsonObject(depth int) *rapid.Generator[string] {
	// Few characters, so that names share prefixes; from both sides of the
	// surrogates, where UTF-8 and UTF-16 disagree about order.
	name := rapid.StringOfN(rapid.SampledFrom([]rune("\n\"a\\é\uD7FF\uE000\uFFFD\U00010000\U0010FFFF")), 0, 3, -1)
	value := jsonText(depth)
	return rapid.Custom(func(t *rapid.T) string {
		var members []string
		for _, name := range rapid.SliceOfNDistinct(name, 0, 6, rapid.ID).Draw(t, "names") {
			members = append(members, quote(name)+": "+value.Draw(t, "value"))
		}
		return "{" + strings.Join(members, ",\n") + "}"
	})
}

func quote(s string) string {
	quoted, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	return string(quoted)
}

// BenchmarkHash goes from the bytes of a file to its hash.
func BenchmarkHash(b *testing.B) {
	b.Run("koshari", func(b *testing.B) {
		benchmarkHash(b, standardtest.Read(b, "examples", "koshari.cookwala.json"))
	})
	b.Run("generated", func(b *testing.B) {
		var nodes []document.Raw
		for i := range 100 {
			nodes = append(nodes, fmt.Appendf(nil, `{"id":"n%d","op":"cw.op.simmer","inputs":["stock","n%d"],
				"params":{"tempC":%d.5,"lid":true},"until":{"sensor":"cw.sense.liquid_temp","gte":90,"maxTime":"PT20M"},
				"text":{"en":"Keep the pot \"smiling\", not boiling.","ar":"اتركه على نار هادئة"}}`, i+1, i, 85+i%10))
		}
		data, err := document.Marshal(map[string]any{"id": "generated", "nodes": nodes})
		if err != nil {
			b.Fatal(err)
		}
		benchmarkHash(b, data)
	})
}

func benchmarkHash(b *testing.B, data []byte) {
	if want, err := jcs.Transform(data); err != nil || !bytes.Equal(mustParse(b, string(data)).Canonical(), want) {
		b.Fatalf("the two implementations disagree about the input (%v)", err)
	}
	run := func(name string, hash func() (string, error)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := hash(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("ours", func() (string, error) {
		doc, err := document.Parse("f", data)
		if err != nil {
			return "", err
		}
		return doc.Hash(), nil
	})
	run("gowebpki", func() (string, error) {
		canonical, err := jcs.Transform(data)
		return digest(canonical), err
	})
}
