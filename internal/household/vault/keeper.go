package vault

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
)

// A Keeper is what a service needs of a [Vault].
type Keeper interface {
	Records(kind string) []Record
	Apply(ctx context.Context, changes ...Record) error
}

// Decode returns the records of a kind as values, the oldest first. Decode
// afresh for each use, so that nothing outlives an erasure.
func Decode[T any](k Keeper, kind string) (all []T, _ error) {
	for _, r := range k.Records(kind) {
		var one T
		if json.Unmarshal(r.Data, &one) != nil { // its error would quote the household's text
			return nil, fmt.Errorf("a household record of the kind %s cannot be read; it may be from a later version of cookwala", kind)
		}
		all = append(all, one)
	}
	return all, nil
}
