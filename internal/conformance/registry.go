package conformance

import (
	"slices"

	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
)

// isRegistryEntry goes by the url, since an entry's kind is that of what it points at.
func isRegistryEntry(members map[string]any) bool {
	kind, _ := members["kind"].(string)
	return members["url"] != nil && slices.Contains(listing.Kind("").Values(), listing.Kind(kind))
}

// checkRegistryEntry only warns: other registries list such entries, though ours would not.
func checkRegistryEntry(c *checker, e *listing.RegistryEntry) {
	if reason := listing.CheckName(e.Name); reason != listing.OK {
		c.warnf(path{"name"}, "this cannot be published: %s", reason.Explain())
	}
	if reason := listing.CheckVersion(e.Version); reason != listing.OK {
		c.warnf(path{"version"}, "this cannot be published: %s", reason.Explain())
	}
	if e.SHA256 == "" {
		c.warnf(path{"sha256"}, "this cannot be published or installed without the artifact's sha256")
	}
}
