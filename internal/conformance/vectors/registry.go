package vectors

import "github.com/cookwala/cookwala/internal/catalog/registry/listing"

func registryName(in struct {
	Name any `json:"name"`
}) (any, error) {
	reason := listing.CheckName(in.Name)
	return object{"valid": reason == listing.OK, "reason": reason}, nil
}

func registryVersion(in struct {
	Version any `json:"version"`
}) (any, error) {
	reason := listing.CheckVersion(in.Version)
	return object{"exact": reason == listing.OK, "reason": reason}, nil
}
