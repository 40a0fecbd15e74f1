package app

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/core"
)

// IsCore reports whether a wiring is of a device that speaks the Core API, which is no appliance.
func IsCore(wiring *document.Document) bool {
	kind, err := kindOf(wiring)
	return err == nil && kind == core.Kind
}

// CheckCore tests such a wiring.
func CheckCore(ctx context.Context, wiring *document.Document) ([]hardware.Finding, error) {
	d, err := core.Open(ctx, wiring, nil)
	if err != nil {
		return nil, err
	}
	return d.Check(ctx), d.Close()
}
