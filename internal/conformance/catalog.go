package conformance

import (
	"strconv"

	"github.com/cookwala/cookwala/internal/catalog/layout"
)

func checkCatalogManifest(c *checker, m *layout.Manifest) {
	seen := map[string]bool{}
	for i, shard := range m.Shards {
		if seen[shard.Path] {
			c.errorf(at("shards", strconv.Itoa(i), "path"), "an earlier shard has the path %.80q", shard.Path)
		}
		seen[shard.Path] = true
	}
}
