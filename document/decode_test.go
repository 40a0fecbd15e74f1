package document_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/cookwala/cookwala/document"
)

type pot struct {
	Name       string              `json:"name,omitzero"`
	Servings   int                 `json:"servings,omitzero"`
	Litres     float64             `json:"litres,omitzero"`
	Lid        bool                `json:"lid,omitzero"`
	Handles    uint8               `json:"handles,omitzero"`
	Inside     []pot               `json:"inside,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

func TestDecodeTakesWholeNumbersHoweverSpelled(t *testing.T) {
	var got pot
	if err := mustParse(t, `{"servings": 4.0, "litres": 2.5, "name": "4.0", "inside": [{"servings": 1.2e1}]}`).Decode(&got); err != nil {
		t.Fatal(err)
	}
	if want := (pot{Name: "4.0", Servings: 4, Litres: 2.5, Inside: []pot{{Servings: 12}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDecodeExplainsAMismatch(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                "f:1:1: expected an object, found an array",
		`{"servings": "4"}`: "f:1:2: /servings: expected a whole number, found a string",
		`{"servings": 4.5}`: "f:1:2: /servings: expected a whole number, found 4.5",
		`{"handles": -1}`:   "f:1:2: /handles: expected a whole number from 0 up, found -1",
		`{"handles": 256}`:  "f:1:2: /handles: 256 is out of range",
		`{"litres": true}`:  "f:1:2: /litres: expected a number, found true",
		`{"name": 7}`:       "f:1:2: /name: expected a string, found a number",
		`{"inside": {}}`:    "f:1:2: /inside: expected an array, found an object",
		"{\"servings\": 1.000,\n\"inside\": [{\"lid\": 1}]}": "f:2:13: /inside/0/lid: expected true or false, found a number",
	} {
		err := mustParse(t, text).Decode(new(pot))
		if _, ok := errors.AsType[*document.Problem](err); !ok || err.Error() != want {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestExtensionsSurviveARoundTrip(t *testing.T) {
	var p pot
	if err := mustParse(t, `{"x-z": {"b": 1e20, "a": []}, "name": "<wok>", "x-a": null}`).Decode(&p); err != nil {
		t.Fatal(err)
	}
	const want = `{
  "name": "<wok>",
  "x-a": null,
  "x-z": {
    "b": 1e20,
    "a": []
  }
}
`
	if got, err := document.Marshal(p); err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestValue(t *testing.T) {
	got := mustParse(t, `{"a": [1, "two", true, null, {}], "b": 1e20}`).Value()
	want := map[string]any{"a": []any{1.0, "two", true, nil, map[string]any{}}, "b": 1e20}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
