package store

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
)

// AddVersion is part of [registry.Store].
func (s *Node) AddVersion(ctx context.Context, v registry.Version, words string, recipes []registry.Held) error {
	namespace := listing.Namespace(v.Name)
	seq, err := one(ctx, s.in(ctx), itself[int64], `INSERT INTO registry_versions (namespace, name, version, kind, status, words, hash, doc)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING seq`, namespace, v.Name, v.Version, string(v.Kind), string(v.Status), words, v.Hash, v.Doc)
	if err != nil {
		return err
	}
	for _, r := range recipes {
		if err := s.exec(ctx, `INSERT INTO registry_recipes (seq, id, hash, namespace) VALUES (?, ?, ?, ?)`, *seq, r.ID, r.Hash, namespace); err != nil {
			return err
		}
	}
	return nil
}

// MoveVersion is part of [registry.Store].
func (s *Node) MoveVersion(ctx context.Context, v registry.Version) error {
	return s.exec(ctx, `UPDATE registry_versions SET status = ?, doc = ? WHERE seq = ?`, string(v.Status), v.Doc, v.Seq)
}

var withoutWildcards = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// Versions is part of [registry.Store].
func (s *Node) Versions(ctx context.Context, f registry.Filter) ([]registry.Version, error) {
	query, args := `SELECT seq, name, version, kind, status, hash, doc FROM registry_versions WHERE seq < ?`, []any{cmp.Or(f.Cursor, math.MaxInt64)}
	and := func(condition, value string) {
		if value != "" {
			query, args = query+" AND "+condition, append(args, value)
		}
	}
	and(`name = ?`, f.Name)
	and(`kind = ?`, string(f.Kind))
	and(`status = ?`, string(f.Status))
	if !f.IncludeDeleted {
		and(`status <> ?`, string(listing.Deleted))
	}
	for _, word := range f.Words() {
		and(`words LIKE ? ESCAPE '!'`, "%"+withoutWildcards.Replace(word)+"%")
	}
	return all(ctx, s.in(ctx), func(v *registry.Version) []any {
		return []any{&v.Seq, &v.Name, &v.Version, &v.Kind, &v.Status, &v.Hash, &v.Doc}
	}, query+` ORDER BY seq DESC LIMIT ?`, append(args, cmp.Or(f.Limit, math.MaxInt32))...)
}

// CountVersions is part of [registry.Store].
func (s *Node) CountVersions(ctx context.Context, namespace string) (int, error) {
	return s.tally(ctx, `SELECT count(*) FROM registry_versions WHERE namespace = ?`, namespace)
}

// HeldRecipes is part of [registry.Store].
func (s *Node) HeldRecipes(ctx context.Context, seq int64, ownOnly bool) ([]registry.Held, error) {
	query := `SELECT id, hash FROM registry_recipes r WHERE seq = ?`
	if ownOnly {
		query += ` AND namespace = (SELECT namespace FROM registry_recipes WHERE hash = r.hash ORDER BY seq LIMIT 1)`
	}
	return all(ctx, s.in(ctx), func(h *registry.Held) []any { return []any{&h.ID, &h.Hash} }, query+` ORDER BY id`, seq)
}

// HasRegistryRecall is part of [registry.Store].
func (s *Node) HasRegistryRecall(ctx context.Context, id string) (bool, error) {
	n, err := s.tally(ctx, `SELECT count(*) FROM registry_recalls WHERE id = ?`, id)
	return n > 0, err
}

// AddRegistryRecall is part of [registry.Store].
func (s *Node) AddRegistryRecall(ctx context.Context, id string, at time.Time, doc []byte) error {
	return s.exec(ctx, `INSERT INTO registry_recalls (id, at, doc) VALUES (?, ?, ?)`, id, at.UnixMilli(), doc)
}

// RegistryRecalls is part of [registry.Store].
func (s *Node) RegistryRecalls(ctx context.Context, since time.Time) ([][]byte, error) {
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT doc FROM registry_recalls WHERE at >= ? ORDER BY at, seq`, since.UnixMilli())
}

// PutListing is part of [registry.Store].
func (s *Node) PutListing(ctx context.Context, id string, doc []byte) error {
	return s.exec(ctx, `INSERT INTO registry_directory (id, doc) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET doc = excluded.doc`, id, doc)
}

// Listing is part of [registry.Store].
func (s *Node) Listing(ctx context.Context, id string) ([]byte, error) {
	return s.blob(ctx, `SELECT doc FROM registry_directory WHERE id = ?`, id)
}

// Listings is part of [registry.Store].
func (s *Node) Listings(ctx context.Context) ([][]byte, error) {
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT doc FROM registry_directory ORDER BY id`)
}

// PutReport is part of [registry.Store].
func (s *Node) PutReport(ctx context.Context, r registry.Report) error {
	return s.exec(ctx, `INSERT INTO registry_reports (hash, namespace, declared, verified, certified) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (hash) DO UPDATE SET verified = excluded.verified, certified = coalesce(excluded.certified, registry_reports.certified)`,
		r.Hash, r.Namespace, []byte(r.Declared), []byte(r.Verified), []byte(r.Certified))
}

// Reports is part of [registry.Store].
func (s *Node) Reports(ctx context.Context, hash string, cursor int64, limit int) ([]registry.Report, error) {
	condition, value := `seq < ?`, any(cmp.Or(cursor, math.MaxInt64))
	if hash != "" {
		condition, value = `hash = ?`, hash
	}
	return all(ctx, s.in(ctx), func(r *registry.Report) []any {
		return []any{&r.Seq, &r.Hash, &r.Namespace, (*[]byte)(&r.Declared), (*[]byte)(&r.Verified), (*[]byte)(&r.Certified)}
	}, `SELECT seq, hash, namespace, declared, verified, certified FROM registry_reports WHERE `+condition+` ORDER BY seq DESC LIMIT ?`, value, limit)
}

// CountReports is part of [registry.Store].
func (s *Node) CountReports(ctx context.Context, namespace string) (int, error) {
	return s.tally(ctx, `SELECT count(*) FROM registry_reports WHERE namespace = ?`, namespace)
}
