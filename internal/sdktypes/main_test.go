package main

import (
	"os"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/execution"
)

func TestTypesAreCurrent(t *testing.T) {
	generated, err := files()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range generated {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is stale: run go generate ./...", path)
		}
	}
}

func TestTwoTypesCannotShareAName(t *testing.T) {
	type Refusal struct{}
	if _, err := newModel([]any{execution.Refusal{}, Refusal{}}); err == nil || !strings.Contains(err.Error(), "a second type called Refusal") {
		t.Errorf("got %v, want the clash named", err)
	}
}
