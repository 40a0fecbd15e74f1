package store

import "context"

// InspectNode is [Inspect] for a node's database.
func InspectNode(ctx context.Context, path string) (*View, error) {
	v, err := Inspect(ctx, path)
	if err == nil {
		v.kind = nodeFormat
	}
	return v, err
}

// Signer returns the id of the key that a node or a rescue program signs with, or "".
func (v *View) Signer(ctx context.Context) (string, error) {
	return orZero(one(ctx, v.s.reader, itself[string], `SELECT kid FROM signer`))
}
