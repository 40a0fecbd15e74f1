package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/cookwala/cookwala/internal/conformance/schema"
)

func TestSchemasAreCurrent(t *testing.T) {
	want := files()
	for name, data := range want {
		if got, _ := os.ReadFile(filepath.Join("..", name)); !bytes.Equal(got, data) {
			t.Errorf("%s is stale: run go generate ./...", name)
		}
	}
	committed, err := filepath.Glob(filepath.Join("..", "*"+schema.Suffix))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range committed {
		if name := filepath.Base(path); want[name] == nil {
			t.Errorf("%s belongs to no kind of document: remove it", name)
		}
	}
}
