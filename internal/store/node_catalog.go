package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/catalog"
)

// valueOrZero is like one for a single column, with the zero value for no row.
func valueOrZero[T any](ctx context.Context, db querier, query string, args ...any) (zero T, err error) {
	v, err := one(ctx, db, itself[T], query, args...)
	if v == nil {
		return zero, err
	}
	return *v, nil
}

// CatalogSequence returns that of the latest version, or 0.
func (s *Node) CatalogSequence(ctx context.Context) (int64, error) {
	return valueOrZero[int64](ctx, s.in(ctx), `SELECT sequence FROM catalog_head`)
}

// CatalogManifest returns that of the latest version.
func (s *Node) CatalogManifest(ctx context.Context) ([]byte, error) {
	return valueOrZero[[]byte](ctx, s.in(ctx), `SELECT manifest FROM catalog_head`)
}

// HasCatalogVersion reports whether there has been a version with this sequence.
func (s *Node) HasCatalogVersion(ctx context.Context, sequence int64) (bool, error) {
	n, err := valueOrZero[int](ctx, s.in(ctx), `SELECT COUNT(*) FROM catalog_versions WHERE sequence = ?`, sequence)
	return n > 0, err
}

// AddCatalogVersion records a version with its cards and recalls, which are by hash.
func (s *Node) AddCatalogVersion(ctx context.Context, sequence int64, manifest []byte, cards []catalog.Row, recalls map[string][]byte) error {
	for _, c := range cards {
		if err := s.exec(ctx, `INSERT INTO catalog_cards (id, sequence, removal, card) VALUES (?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence, removal = excluded.removal, card = excluded.card`,
			c.ID, sequence, c.Removal, c.JSON); err != nil {
			return err
		}
	}
	for hash, doc := range recalls {
		if err := s.exec(ctx, `INSERT INTO catalog_recalls (hash, sequence, doc) VALUES (?, ?, ?)`, hash, sequence, doc); err != nil {
			return err
		}
	}
	if err := s.exec(ctx, `INSERT INTO catalog_versions (sequence) VALUES (?)`, sequence); err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO catalog_head (one, sequence, manifest) VALUES (1, ?, ?)
		ON CONFLICT (one) DO UPDATE SET sequence = excluded.sequence, manifest = excluded.manifest`, sequence, manifest)
}

// EachCatalogCard hands over those that have changed after a version. Do must not use the store.
func (s *Node) EachCatalogCard(ctx context.Context, after int64, do func(catalog.Row) error) error {
	rows, err := s.in(ctx).QueryContext(ctx, `SELECT id, sequence, removal, card FROM catalog_cards WHERE sequence > ?`, after)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var r catalog.Row
		if err := rows.Scan(&r.ID, &r.Sequence, &r.Removal, &r.JSON); err != nil {
			return err
		}
		if err := do(r); err != nil {
			return err
		}
	}
	return rows.Err()
}

// CatalogRecalls returns those that came after a version.
func (s *Node) CatalogRecalls(ctx context.Context, after int64) ([]catalog.Row, error) {
	return all(ctx, s.in(ctx), func(r *catalog.Row) []any { return []any{&r.Sequence, &r.JSON} },
		`SELECT sequence, doc FROM catalog_recalls WHERE sequence > ? ORDER BY sequence, hash`, after)
}

// RevisionHash returns "" for a revision that has not been published.
func (s *Node) RevisionHash(ctx context.Context, id string, revision int) (string, error) {
	return valueOrZero[string](ctx, s.in(ctx), `SELECT hash FROM catalog_revisions WHERE id = ? AND revision = ?`, id, revision)
}

// Revision returns nil for one that has not been published.
func (s *Node) Revision(ctx context.Context, id string, revision int) ([]byte, error) {
	return valueOrZero[[]byte](ctx, s.in(ctx), `SELECT doc FROM catalog_revisions WHERE id = ? AND revision = ?`, id, revision)
}

// AddRevision fails for one that is there.
func (s *Node) AddRevision(ctx context.Context, id string, revision int, hash string, doc []byte) error {
	return s.exec(ctx, `INSERT INTO catalog_revisions (id, revision, hash, doc) VALUES (?, ?, ?, ?)`, id, revision, hash, doc)
}

// CatalogKeys returns the records of all that have signed.
func (s *Node) CatalogKeys(ctx context.Context) ([][]byte, error) {
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT record FROM catalog_keys ORDER BY kid`)
}

// PutCatalogKey adds a key's record, or replaces it.
func (s *Node) PutCatalogKey(ctx context.Context, kid string, record []byte) error {
	return s.exec(ctx, `INSERT INTO catalog_keys (kid, record) VALUES (?, ?) ON CONFLICT (kid) DO UPDATE SET record = excluded.record`, kid, record)
}

// Certification returns the one with an id, or nil.
func (s *Node) Certification(ctx context.Context, id string) ([]byte, error) {
	return valueOrZero[[]byte](ctx, s.in(ctx), `SELECT doc FROM catalog_certifications WHERE id = ?`, id)
}

// Certifications returns those that pass a filter, by id.
func (s *Node) Certifications(ctx context.Context, f catalog.CertificationFilter) ([][]byte, error) {
	query, args := `SELECT doc FROM catalog_certifications WHERE 1 = 1`, []any{}
	for _, filter := range [][2]string{{"subject", f.Subject}, {"subject_hash", f.SubjectHash}, {"scheme", f.Scheme}, {"authority", f.Authority}} {
		if filter[1] != "" {
			query, args = query+" AND "+filter[0]+" = ?", append(args, filter[1])
		}
	}
	return all(ctx, s.in(ctx), itself[[]byte], query+` ORDER BY id`, args...)
}

// PutCertification adds or replaces one, which the filter f finds.
func (s *Node) PutCertification(ctx context.Context, id string, f catalog.CertificationFilter, doc []byte) error {
	return s.exec(ctx, `INSERT INTO catalog_certifications (id, subject, subject_hash, scheme, authority, doc) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET subject = excluded.subject, subject_hash = excluded.subject_hash, scheme = excluded.scheme, doc = excluded.doc`,
		id, f.Subject, f.SubjectHash, f.Scheme, f.Authority, doc)
}

// AddIncident keeps a report unless there are most already. It reports whether the report is there now.
func (s *Node) AddIncident(ctx context.Context, hash, day string, doc []byte, most int) (kept bool, err error) {
	err = s.Write(ctx, func(ctx context.Context) error {
		others, err := valueOrZero[int](ctx, s.in(ctx), `SELECT COUNT(*) FROM catalog_incidents WHERE hash <> ?`, hash)
		if kept = others < most; err != nil || !kept {
			return err
		}
		return s.exec(ctx, `INSERT INTO catalog_incidents (hash, day, doc) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, hash, day, doc)
	})
	return kept, err
}

// Incidents lists reports, latest date first, in an order that says nothing of when they came.
func (s *Node) Incidents(ctx context.Context, skip, limit int) ([][]byte, error) {
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT doc FROM catalog_incidents ORDER BY day DESC, hash LIMIT ? OFFSET ?`, limit, skip)
}

// DeleteIncidents deletes every report.
func (s *Node) DeleteIncidents(ctx context.Context) error {
	return s.exec(ctx, `DELETE FROM catalog_incidents`)
}

// Witnessed returns what the witness has kept under a name, or nil.
func (s *Node) Witnessed(ctx context.Context, name string) ([]byte, error) {
	return valueOrZero[[]byte](ctx, s.in(ctx), `SELECT doc FROM witnessed WHERE name = ?`, name)
}

// PutWitnessed keeps something for the witness.
func (s *Node) PutWitnessed(ctx context.Context, name string, doc []byte) error {
	return s.exec(ctx, `INSERT INTO witnessed (name, doc) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET doc = excluded.doc`, name, doc)
}
