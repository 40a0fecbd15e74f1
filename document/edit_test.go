package document_test

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
)

func TestAtAndEdit(t *testing.T) {
	type values = map[string]document.Raw
	const lines = "{\n  \"b\": 1.50,\n  \"a/\": [1, 2, 3]\n}\n"
	for _, c := range []struct {
		text   string
		values values
		want   string
	}{
		{lines, nil, lines},
		{lines, values{"/absent": nil}, lines},
		{lines, values{"/b": nil}, "{\n  \"a/\": [1, 2, 3]\n}\n"},
		{lines, values{"/a~1": nil}, "{\n  \"b\": 1.50\n}\n"},
		{lines, values{"/a~1/1": nil, "/a~1/2": []byte("{ }")}, "{\n  \"b\": 1.50,\n  \"a/\": [1, {}]\n}\n"},
		{lines, values{"/a~1": nil, "/c": []byte(`{"d":1e3}`)}, "{\n  \"b\": 1.50,\n  \"c\": {\n    \"d\": 1e3\n  }\n}\n"},
		{` {"\u0061" : 1 , "b":2} `, values{"/a": []byte("null")}, ` {"\u0061" : null, "b":2} `},
		{`{}`, values{"/z": []byte("1"), `/"`: []byte("2")}, `{"\"": 2,"z": 1}`},
		{`{"a":{"b":1}}`, values{"/a": []byte("2"), "/a/b": nil}, `{"a":2}`},
	} {
		doc, err := document.Parse("", []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := doc.Edit(c.values)
		if err != nil || string(got.Bytes()) != c.want || string(doc.Bytes()) != c.text {
			t.Errorf("%q with %s: got %+v, %v; want %q", c.text, c.values, got, err, c.want)
		}
	}

	doc, err := document.Parse("", []byte(lines))
	if err != nil {
		t.Fatal(err)
	}
	for pointer, want := range map[string]string{
		"": strings.TrimSpace(lines), "/b": "1.50", "/a~1/2": "3", "/a~1/02": "", "/a~1/3": "", "/b/0": "", "b": "",
	} {
		if got := doc.At(pointer); string(got) != want {
			t.Errorf("At(%q) = %s", pointer, got)
		}
	}
	for pointer, value := range map[string]string{"": "1", "b": "1", "/a~1/3": "1", "/x/y": "1", "/b/c": "1", "/b": `1, "c": 2`} {
		if _, err := doc.Edit(values{pointer: []byte(value)}); err == nil {
			t.Errorf("%q was set to %s", pointer, value)
		}
	}
}
