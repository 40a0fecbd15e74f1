package store_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

// A word that nothing has is the worst case, since every row is read.
func BenchmarkRegistrySearch(b *testing.B) {
	s, doc := storetest.Node(b, filepath.Join(b.TempDir(), "node.db")), []byte(`"`+strings.Repeat("a", 500)+`"`)
	err := s.Write(b.Context(), func(ctx context.Context) (err error) {
		for i := 0; i < 10_000 && err == nil; i++ {
			name := fmt.Sprintf("example.kitchen%d/soups", i)
			err = s.AddVersion(ctx, registry.Version{Name: name, Version: "1.0.0", Doc: doc}, name+" soups for cold evenings", nil)
		}
		return err
	})
	r := registry.Registry{Store: s}
	for err == nil && b.Loop() {
		_, _, err = r.Search(b.Context(), registry.Filter{Text: "salad"})
	}
	if err != nil {
		b.Fatal(err)
	}
}
