package store_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// order runs statements from outside the store.
func order(t *testing.T, location, statements string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), location)
	check(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statements)
	check(t, err)
}

func TestPostgresInTrouble(t *testing.T) {
	location := storetest.Postgres(t)
	u, err := url.Parse(location)
	check(t, err)
	order(t, location, `ALTER DATABASE `+u.Path[1:]+` SET default_transaction_isolation = 'repeatable read'`)
	s, other, ctx := openRescue(t, location), openRescue(t, location), t.Context()
	count := func(s *store.Rescue) error {
		return s.Write(ctx, func(inside context.Context) error {
			n, err := s.Cursor(inside, "count")
			return errors.Join(err, s.Ping(ctx), s.PutCursor(inside, "count", n+1)) // Ping takes a second connection
		})
	}

	t.Run("queued writers leave room for readers, and each sees the last", func(t *testing.T) {
		var writers sync.WaitGroup
		for i := range 60 {
			writers.Go(func() {
				if err := count([]*store.Rescue{s, other}[i%2]); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if n, err := s.Cursor(ctx, "count"); n != 60 {
			t.Errorf("they counted to %d (%v)", n, err)
		}
	})
	t.Run("dead connections are replaced, and a lead is taken up again", func(t *testing.T) {
		terms := 0
		s.Lead(ctx, "job", func(ctx context.Context) {
			if terms++; terms == 1 {
				order(t, location, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'cookwala'`)
				<-ctx.Done()
			}
		})
		if terms != 2 {
			t.Errorf("the job ran %d times", terms)
		}
		check(t, errors.Join(s.Ping(ctx), other.Read(ctx, other.Ping), count(s)))
	})
	t.Run("a commit without an answer says so", func(t *testing.T) {
		order(t, location, `CREATE FUNCTION vanish() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); END';
			CREATE CONSTRAINT TRIGGER vanish AFTER INSERT ON cookwala_rescue.packs INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION vanish()`)
		if err := s.AddPack(ctx, "pack", []byte("{}")); !errors.Is(err, store.ErrUnsure) {
			t.Errorf("got %v", err)
		}
		check(t, count(s))
	})
	t.Run("no error has the password", func(t *testing.T) {
		for _, form := range []string{"postgres://u:%s@%s/absent", "postgres://u:1@%s@%s/absent", "postgres://u:%%zz%s@%s/absent", "postgres://u@%[2]s/absent?password=%[1]s&sslmode=no", "postgres://%[2]s/%[1]s@db/absent"} {
			if _, err := store.OpenNode(ctx, fmt.Sprintf(form, "sesame", u.Host)); err == nil || strings.Contains(err.Error(), "sesame") {
				t.Errorf("%s gives %v", form, err)
			}
		}
	})
}
