package store

import (
	"context"
	"iter"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
	"github.com/cookwala/cookwala/internal/rescue/webhook"
)

// InspectRescue is [Inspect] for a rescue program's database.
func InspectRescue(ctx context.Context, path string) (*View, error) {
	v, err := Inspect(ctx, path)
	if err == nil {
		v.kind = rescueFormat
	}
	return v, err
}

// RescueRecords is what can be read through a view from [InspectRescue].
type RescueRecords interface {
	audit.Source
	Read(ctx context.Context, do func(context.Context) error) error
	Records(ctx context.Context, q rescue.Query) iter.Seq2[*rescue.Record, error]
	Organizations(ctx context.Context) ([]rescue.Organization, error)
	Seals(ctx context.Context, log string) ([]audit.Seal, error)
	Webhooks(ctx context.Context) ([]webhook.Hook, error)
}

// Rescue returns a program's records. In an earlier format, some cannot be read.
func (v *View) Rescue() RescueRecords { return &Rescue{shared{v.s.database}} }
