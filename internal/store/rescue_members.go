package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/rescue"
)

// Settings implements rescue.Store.
func (s *Rescue) Settings(ctx context.Context) ([]byte, error) {
	return orZero(one(ctx, s.in(ctx), itself[[]byte], `SELECT settings FROM settings`))
}

// PutSettings implements rescue.Store.
func (s *Rescue) PutSettings(ctx context.Context, settings []byte) error {
	return s.exec(ctx, `INSERT INTO settings (one, settings) VALUES (1, ?) ON CONFLICT (one) DO UPDATE SET settings = ?1`, settings)
}

// Packs implements rescue.Store.
func (s *Rescue) Packs(ctx context.Context) ([][]byte, error) {
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT pack FROM packs ORDER BY n`)
}

// AddPack implements rescue.Store.
func (s *Rescue) AddPack(ctx context.Context, ref string, pack []byte) error {
	return s.exec(ctx, `INSERT INTO packs (ref, pack) VALUES (?, ?)`, ref, pack)
}

func organizationFields(o *rescue.Organization) []any { return []any{asJSON{o}, &o.SecretHash} }

// Organization implements rescue.Store.
func (s *Rescue) Organization(ctx context.Context, id string) (*rescue.Organization, error) {
	return one(ctx, s.in(ctx), organizationFields, `SELECT organization, secret_hash FROM organizations WHERE id = ?`, id)
}

// Organizations implements rescue.Store.
func (s *Rescue) Organizations(ctx context.Context) ([]rescue.Organization, error) {
	return all(ctx, s.in(ctx), organizationFields, `SELECT organization, secret_hash FROM organizations ORDER BY id`)
}

// PutOrganization implements rescue.Store.
func (s *Rescue) PutOrganization(ctx context.Context, o *rescue.Organization) error {
	return s.exec(ctx, `INSERT INTO organizations (id, secret_hash, disabled, organization) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET (secret_hash, disabled, organization) = (?2, ?3, ?4)`, o.ID, o.SecretHash, o.Disabled, asJSON{o})
}
