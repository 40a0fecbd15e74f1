package store

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/cookwala/cookwala/internal/mission/holder"
)

var _ holder.Store = (*Store)(nil)

// AppendMission implements holder.Store.
func (s *Store) AppendMission(ctx context.Context, id string, rows []holder.Row) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, r := range rows {
			if err := addMissionRow(ctx, tx, id, r); err != nil {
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

// TakeMissions replaces the Missions' logs with those of another database, or changes nothing.
func (s *Store) TakeMissions(ctx context.Context, from *View) error {
	if has, err := from.has(ctx, "mission_events"); !has {
		return err
	}
	rows, err := from.s.reader.QueryContext(ctx, `SELECT mission, seq, event, sealed FROM mission_events`)
	if err != nil {
		return err
	}
	defer rows.Close()
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM mission_events`)
		for err == nil && rows.Next() {
			var (
				id string
				r  holder.Row
			)
			if err = rows.Scan(&id, &r.Seq, &r.Event, &r.Sealed); err == nil {
				err = addMissionRow(ctx, tx, id, r)
			}
		}
		return cmp.Or(err, rows.Err())
	})
}

func addMissionRow(ctx context.Context, tx *sql.Tx, id string, r holder.Row) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO mission_events (mission, seq, event, sealed) VALUES (?, ?, ?, ?)`, id, r.Seq, r.Event, r.Sealed)
	return err
}
