package store

import (
	"context"
	"database/sql"

	"github.com/cookwala/cookwala/internal/mission/holder"
)

var _ holder.Store = (*Store)(nil)

// AppendMission implements holder.Store.
func (s *Store) AppendMission(ctx context.Context, id string, rows []holder.Row) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, r := range rows {
			if _, err := tx.ExecContext(ctx, `INSERT INTO mission_events (mission, seq, event, sealed) VALUES (?, ?, ?, ?)`, id, r.Seq, r.Event, r.Sealed); err != nil {
				return err
			}
		}
		return nil
	})
}

// MissionRows implements holder.Store.
func (s *Store) MissionRows(ctx context.Context, id string) ([]holder.Row, error) {
	return all(ctx, s.reader, func(r *holder.Row) []any { return []any{&r.Seq, &r.Event, &r.Sealed} },
		`SELECT seq, event, sealed FROM mission_events WHERE mission = ? ORDER BY seq`, id)
}

// ForgetMissions implements holder.Store.
func (s *Store) ForgetMissions(ctx context.Context) error {
	if dropped, err := s.affects(ctx, `DELETE FROM mission_events`); !dropped {
		return err
	}
	return s.scrub(ctx)
}
