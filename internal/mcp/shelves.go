package mcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// A source holds recipes: a hub, or else shelves.
type source interface {
	search(context.Context, cookbook.Search) ([]cookbook.Summary, error)
	// recipe returns nil if it has none with that id.
	recipe(ctx context.Context, id string) (*document.Document, error)
	dryRun(ctx context.Context, recipe *document.Document, in *dryRunCall) (*execution.Plan, error)
}

// shelves know no household and no recall, and enforce the default limits.
type shelves struct {
	recipes, presets *cookbook.Shelf
	now              func() time.Time
}

func (s shelves) search(_ context.Context, q cookbook.Search) ([]cookbook.Summary, error) {
	return s.recipes.Summaries(q, nil), nil
}

func (s shelves) recipe(_ context.Context, id string) (*document.Document, error) {
	if entry, ok := s.recipes.Find(id); ok {
		return entry.Doc, nil
	}
	return nil, nil
}

func (s shelves) dryRun(_ context.Context, recipe *document.Document, in *dryRunCall) (*execution.Plan, error) {
	manifest, err := s.manifest(in)
	if err != nil {
		return nil, err
	}
	job, err := cook.Admit(cook.Order{
		Recipe: recipe, Device: manifest, Servings: in.Servings, AllergenBlocks: in.AllergenBlocks,
		Conditions: execution.Conditions{HumanPresent: in.HumanPresent, NoModel: in.AllowModel != nil && !*in.AllowModel, Now: s.now()},
	})
	if err != nil {
		return nil, invalid(err)
	}
	return job.Plan, nil
}

func (s shelves) manifest(in *dryRunCall) (*document.Document, error) {
	if given := in.manifest(); given != nil {
		doc, err := document.Parse("device", given)
		return doc, invalid(err)
	}
	name := cmp.Or(in.preset(), cookbook.DefaultDevice)
	if doc, ok := s.presets.Named(name); ok {
		return doc, nil
	}
	return nil, missf(unknownPreset, "there is no preset %.80q; give one of %s, or a whole manifest", name, strings.Join(s.presets.Names(), ", "))
}
