package store

import "context"

// Recalls implements hub.Store.
func (s *Store) Recalls(ctx context.Context) ([][]byte, error) {
	return all(ctx, s.reader, itself[[]byte], `SELECT recall FROM recalls ORDER BY rowid`)
}

// Incidents implements hub.Store.
func (s *Store) Incidents(ctx context.Context, skip, limit int) ([][]byte, error) {
	return all(ctx, s.reader, itself[[]byte], `SELECT report FROM incidents ORDER BY date DESC, hash DESC LIMIT ? OFFSET ?`, limit, skip)
}

// CountIncidents implements hub.Store.
func (s *Store) CountIncidents(ctx context.Context) (n int, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) FROM incidents`).Scan(&n)
	return n, err
}

// DeleteIncidents implements hub.Store.
func (s *Store) DeleteIncidents(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM incidents`)
	return err
}

// Devices implements hub.Store.
func (s *Store) Devices(ctx context.Context) (map[string][]byte, error) {
	return s.byDevice(ctx, `SELECT id, manifest FROM devices`)
}

// Soil implements hub.Store.
func (s *Store) Soil(ctx context.Context) (map[string][]byte, error) {
	return s.byDevice(ctx, `SELECT device, rack FROM soil`)
}

func (s *Store) byDevice(ctx context.Context, query string) (map[string][]byte, error) {
	type row struct {
		id     string
		record []byte
	}
	rows, err := all(ctx, s.reader, func(r *row) []any { return []any{&r.id, &r.record} }, query)
	records := make(map[string][]byte, len(rows))
	for _, r := range rows {
		records[r.id] = r.record
	}
	return records, err
}

// PutDevice implements hub.Store.
func (s *Store) PutDevice(ctx context.Context, id string, manifest []byte) error {
	_, err := s.writer.ExecContext(ctx, `INSERT OR REPLACE INTO devices (id, manifest) VALUES (?, ?)`, id, manifest)
	return err
}

// DeleteDevice implements hub.Store.
func (s *Store) DeleteDevice(ctx context.Context, id string) (bool, error) {
	return s.affects(ctx, `DELETE FROM devices WHERE id = ?`, id)
}
