package store_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

func TestReplicasMakeAChangeOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		now, ctx := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC), t.Context()
		var (
			made     atomic.Int64
			replicas sync.WaitGroup
		)
		change := func(context.Context) ([]byte, error) { return fmt.Append(nil, made.Add(1)), ctx.Err() }
		for range 4 {
			replicas.Go(func() {
				s, err := store.OpenNode(ctx, location)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				if reply, err := s.Once(ctx, "key", "asked", now, change); string(reply) != "1" || err != nil {
					t.Errorf("got %s, %v", reply, err)
				}
			})
		}
		replicas.Wait()

		s, failure := storetest.Node(t, location), errors.New("no")
		if _, err := s.Once(ctx, "key", "another", now, change); !denial.Is(err, denial.KeyReused) {
			t.Errorf("got %v", err)
		}
		_, err := s.Once(ctx, "fails", "asked", now, func(ctx context.Context) ([]byte, error) {
			return nil, errors.Join(s.ReplaceSigner(ctx, "lost"), failure)
		})
		if kid, _ := s.Signer(ctx, "first"); !errors.Is(err, failure) || kid != "first" {
			t.Errorf("a change that failed with %v left the signer %q", err, kid)
		}
		if reply, err := s.Once(ctx, "key", "another", now.Add(store.ReceiptLife+time.Second), change); string(reply) != "2" {
			t.Errorf("an old key gives %s, %v", reply, err)
		}
	})
}

func TestOneReplicaLeadsUntilItEnds(t *testing.T) {
	location, leaders := storetest.Postgres(t), make(chan context.CancelFunc)
	var (
		leading  atomic.Int64
		replicas sync.WaitGroup
	)
	for range 3 {
		s := storetest.Node(t, location)
		ctx, end := context.WithCancel(t.Context())
		replicas.Go(func() {
			s.Lead(ctx, "job", func(ctx context.Context) {
				defer leading.Add(-1)
				if leading.Add(1) > 1 {
					t.Error("two lead at once")
				}
				leaders <- end
				<-ctx.Done()
			})
		})
	}
	for range 3 {
		(<-leaders)()
	}
	replicas.Wait()
}
