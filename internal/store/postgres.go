package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// IsPostgres tells a database's URL from a file's path.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// postgresReaders is more than SQLite's, since they spend their time on the network.
const postgresReaders = 8

// schema keeps a rescue program's tables apart from a node's in one database.
func (f format) schema() string { return "cookwala_" + strings.TrimSuffix(string(f), "-migrations") }

// lock numbers one of a format's advisory locks.
func (f format) lock(name string) int64 {
	h := fnv.New64a()
	h.Write([]byte(f.schema() + " " + name))
	return int64(h.Sum64() >> 1)
}

// postgresConfig never repeats the URL, which may have a password.
func postgresConfig(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	// A stray @ or / puts part of a password among the names, which errors do show.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return nil, errors.New("the database's URL cannot be read; write it as postgres://USER:PASSWORD@HOST:5432/NAME, with %40 for an @ in the password and %2F for a /")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, patience)
	maps.Copy(config.RuntimeParams, map[string]string{
		"application_name": cmp.Or(config.RuntimeParams["application_name"], "cookwala"),
		"client_encoding":  "UTF8",
		// At a higher level, a writer would see the data as they were before its turn came.
		"default_transaction_isolation": "read committed",
		// A machine that goes silent gives up its locks in ten seconds, not two hours.
		"tcp_keepalives_idle": "4", "tcp_keepalives_interval": "2", "tcp_keepalives_count": "3",
	})
	return config, nil
}

// openPostgres makes three pools, so that none of their users waits for another's connection.
func (s *database) openPostgres(ctx context.Context, url string) error {
	config, err := postgresConfig(url)
	if err != nil {
		return err
	}
	maps.Copy(config.RuntimeParams, map[string]string{
		"search_path": s.format.schema(), "lock_timeout": ms(s.patience), "jit": "off",
		// A replica that hangs in a transaction must not hold up the others for ever.
		"idle_in_transaction_session_timeout": ms(2 * time.Minute),
	})
	pool := func(most int, setting, value string) *sql.DB {
		own := config.Copy()
		own.RuntimeParams[setting] = value
		db := stdlib.OpenDB(*own)
		db.SetMaxOpenConns(most)
		db.SetMaxIdleConns(postgresReaders)
		return db
	}
	s.postgres = true
	// A plan made for a small table would be kept while an import makes it a large one.
	s.writer = pool(1, "enable_seqscan", "off")
	s.reader = pool(postgresReaders, "default_transaction_read_only", "on")
	s.leaders = pool(0, "idle_session_timeout", ms(leadLapse))
	if err := s.migratePostgres(ctx); err != nil {
		return errors.Join(fmt.Errorf("the database %s at %s: %w", config.Database, config.Host, err), s.Close())
	}
	return nil
}

func (s *database) migratePostgres(ctx context.Context) error {
	// As a rule there is nothing to do, and no need to wait for a long import.
	var current int
	err := s.reader.QueryRowContext(ctx, `SELECT max(version_id) FROM goose_db_version`).Scan(&current)
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable || err == nil && current == s.format.latest() {
		return err
	}
	// Replicas start together. The writers' lock is held meanwhile, by a transaction that writes nothing.
	return s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
			return err
		}
		// IF NOT EXISTS would ask for the right to create one even if it is there.
		var exists bool
		err := tx.QueryRowContext(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, s.format.schema()).Scan(&exists)
		if err == nil && !exists {
			_, err = s.leaders.ExecContext(ctx, `CREATE SCHEMA `+s.format.schema())
		}
		if err != nil {
			return err
		}
		provider, err := goose.NewProvider(goose.DialectPostgres, s.leaders, forPostgres{s.format}, goose.WithDisableGlobalRegistry(true))
		if err != nil {
			return err
		}
		return upgrade(ctx, provider)
	})
}

// ErrUnsure is in the error of a change whose commit got no answer. It has been
// kept whole or not at all, and a repeat under the same key finds out which.
var ErrUnsure = errors.New("the database did not answer, and may or may not have kept the change")

// writePostgres is [database.write]. With one writer at a time in both databases,
// a change sees all earlier ones, and rows are numbered in the order in which they
// became visible, which every cursor relies on.
func (s *database) writePostgres(ctx context.Context, do func(*sql.Tx) error) error {
	// The caller can cancel up to the commit. After that it could only lose the answer.
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	detach := context.AfterFunc(ctx, end)
	defer detach()

	tx, err := afresh(life, func() (*sql.Tx, error) { return s.writer.BeginTx(life, nil) })
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit, and otherwise there is a better error
	if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, s.format.lock("write")); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err := do(tx); err != nil {
		return err
	}
	if !detach() {
		return ctx.Err()
	}
	defer time.AfterFunc(s.patience, end).Stop()
	return verdict(tx.Commit())
}

// refused tells the server's answer to a statement from the loss of a connection.
func refused(err error) bool {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	return ok && answer.SeverityUnlocalized == "ERROR"
}

// verdict marks the error of a commit, unless the server has said that it failed.
func verdict(err error) error {
	if err == nil || refused(err) || errors.Is(err, pgx.ErrTxCommitRollback) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnsure, err)
}

// afresh gets past the connections that a restart of the database has left dead in
// a pool, for a call that changes nothing. Each try drops one, and a failure to
// make a new one is final.
func afresh[T any](ctx context.Context, try func() (T, error)) (T, error) {
	for tries := 0; ; tries++ {
		value, err := try()
		if _, unreachable := errors.AsType[*pgconn.ConnectError](err); err == nil || refused(err) || unreachable || ctx.Err() != nil || tries == postgresReaders {
			return value, err
		}
	}
}

// anyReader sends a query that is in no transaction.
type anyReader struct{ pool *sql.DB }

func (r anyReader) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return afresh(ctx, func() (*sql.Rows, error) { return portable{r.pool}.QueryContext(ctx, query, args...) })
}
