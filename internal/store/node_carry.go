package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
)

// IsContinuedBy reports whether old is of the same node: one that signs, or has signed, with this one's key.
func (s *Node) IsContinuedBy(ctx context.Context, old *View) (bool, error) {
	kid, err := valueOrZero[string](ctx, s.in(ctx), `SELECT kid FROM signer`)
	if err != nil {
		return false, err
	}
	if theirs, err := old.Signer(ctx); err != nil || theirs == kid {
		return err == nil, err
	}
	n, err := valueOrZero[int](ctx, old.s.reader, `SELECT count(*) FROM catalog_keys WHERE kid = ?`, kid)
	return n > 0, err
}

// CarryOver takes from a later database of the node what a restore must not forget,
// as far as that can be read. It counts the recalls that this one lacked.
func (s *Node) CarryOver(ctx context.Context, old *View) (recalls int, err error) {
	var unread error
	err = s.Write(ctx, func(ctx context.Context) error {
		unread = errors.Join(
			s.carryToCatalog(ctx, old, &recalls, `SELECT hash, 1, doc FROM catalog_recalls`),
			s.carryToCatalog(ctx, old, &recalls, `SELECT '', 0, manifest FROM catalog_head`),
			s.carryToCatalog(ctx, old, &recalls, `SELECT hash, is_recall, doc FROM catalog_carried`), // restored, and not started since
			s.carryRegistryRecalls(ctx, old, &recalls),
			s.carryStatuses(ctx, old),
		)
		return nil
	})
	if err != nil {
		return 0, err
	}
	return recalls, unread
}

// carryToCatalog leaves out any document that is damaged, since the catalog would not start on it.
func (s *Node) carryToCatalog(ctx context.Context, old *View, recalls *int, query string) error {
	type row struct {
		hash     string
		isRecall int
		doc      []byte
	}
	rows, unread := all(ctx, old.s.reader, func(r *row) []any { return []any{&r.hash, &r.isRecall, &r.doc} }, query)
	for _, r := range rows {
		doc, err := document.Parse("", r.doc)
		if err != nil || r.hash != "" && r.hash != doc.Hash() || r.isRecall == 0 && !catalog.IsManifest(doc) {
			unread = errors.New("a recall or the manifest of the catalog is damaged")
			continue
		}
		known, err := s.tally(ctx, `SELECT count(*) FROM catalog_recalls WHERE hash = ?`, doc.Hash())
		if err != nil {
			return err
		} else if known > 0 {
			continue
		}
		added, err := valueOrZero[int](ctx, s.in(ctx), `INSERT INTO catalog_carried (hash, is_recall, doc) VALUES (?, ?, ?)
			ON CONFLICT DO NOTHING RETURNING is_recall`, doc.Hash(), r.isRecall, r.doc)
		if err != nil {
			return err
		}
		*recalls += added
	}
	return unread
}

// TakeCarried returns what a restore has left for the catalog, and deletes it.
func (s *Node) TakeCarried(ctx context.Context) (manifests, recalls [][]byte, err error) {
	const take = `DELETE FROM catalog_carried WHERE is_recall = ? RETURNING doc`
	if manifests, err = all(ctx, s.in(ctx), itself[[]byte], take, 0); err == nil {
		recalls, err = all(ctx, s.in(ctx), itself[[]byte], take, 1)
	}
	return manifests, recalls, err
}

func (s *Node) carryRegistryRecalls(ctx context.Context, old *View, recalls *int) error {
	type row struct {
		id  string
		at  int64
		doc []byte
	}
	rows, unread := all(ctx, old.s.reader, func(r *row) []any { return []any{&r.id, &r.at, &r.doc} }, `SELECT id, at, doc FROM registry_recalls ORDER BY seq`)
	for _, r := range rows {
		if _, err := document.Parse("", r.doc); err != nil {
			unread = fmt.Errorf("the recall %.80q is damaged", r.id)
			continue
		}
		added, err := valueOrZero[int](ctx, s.in(ctx), `INSERT INTO registry_recalls (id, at, doc) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1`, r.id, r.at, r.doc)
		if err != nil {
			return err
		}
		*recalls += added
	}
	return unread
}

// carryStatuses recalls and deletes again the versions that the backup has, as a status never goes back.
func (s *Node) carryStatuses(ctx context.Context, old *View) error {
	versions, unread := all(ctx, old.s.reader, func(v *registry.Version) []any { return []any{&v.Name, &v.Version, &v.Status, &v.Doc} },
		`SELECT name, version, status, doc FROM registry_versions WHERE status IN (?, ?)`, string(listing.Recalled), string(listing.Deleted))
	for _, v := range versions {
		if _, err := document.Parse("", v.Doc); err != nil {
			unread = fmt.Errorf("the entry %.200q is damaged", v.Name)
		} else if err := s.exec(ctx, `UPDATE registry_versions SET status = ?, doc = ? WHERE name = ? AND version = ? AND status <> ?`,
			string(v.Status), v.Doc, v.Name, v.Version, string(listing.Deleted)); err != nil {
			return err
		}
	}
	return unread
}
