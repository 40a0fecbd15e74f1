package provider

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/mission"
)

// A Store keeps a party's records. A transaction travels in the context, and may be nested.
type Store interface {
	Write(ctx context.Context, do func(context.Context) error) error
	// ProviderRecord returns nil if there is none.
	ProviderRecord(ctx context.Context, kind, id string) (*Record, error)
	// ProviderRecords lists those of a kind, by id.
	ProviderRecords(ctx context.Context, kind string) ([]Record, error)
	// CountProviderRecords counts those of a kind that are in a group, or all of them for "".
	CountProviderRecords(ctx context.Context, kind, group string) (int, error)
	SaveProviderRecord(ctx context.Context, r Record) error
	// SweepProviderRecords drops those that expire no later than a time.
	SweepProviderRecords(ctx context.Context, by time.Time) error
}

// A Record is JSON that is kept until it expires, or for ever if that is zero.
type Record struct {
	Kind, ID string
	// Group is what it counts towards, such as its holder's share.
	Group   string
	Expires time.Time
	Data    []byte
}

// A Book is the records of one kind.
type Book[T any] struct {
	Kind string
	// Most and MostInGroup bound it, unless they are zero. Keys cost a stranger
	// nothing, so a share for each holder would not be enough.
	Most, MostInGroup int
}

// ErrFull is the failure of a new record that a book has no room for.
var ErrFull = &mission.Failure{Code: "rate_limited", Retryable: true, Message: "it has no room to keep a record of this"}

// Get returns nil if there is none.
func (b Book[T]) Get(ctx context.Context, s Store, id string) (*T, error) {
	r, err := s.ProviderRecord(ctx, b.Kind, id)
	if err != nil || r == nil {
		return nil, err
	}
	v := new(T)
	return v, json.Unmarshal(r.Data, v)
}

// All returns them by id.
func (b Book[T]) All(ctx context.Context, s Store) ([]T, error) {
	records, err := s.ProviderRecords(ctx, b.Kind)
	all := make([]T, len(records))
	for i := 0; err == nil && i < len(all); i++ {
		err = json.Unmarshal(records[i].Data, &all[i])
	}
	return all, err
}

// Put saves v under the id, group and expiry of r. There is always room to replace a record.
func (b Book[T]) Put(ctx context.Context, s Store, r Record, v *T) (err error) {
	r.Kind = b.Kind
	if r.Data, err = json.Marshal(v); err != nil {
		return err
	}
	return s.Write(ctx, func(ctx context.Context) error {
		old, err := s.ProviderRecord(ctx, b.Kind, r.ID)
		if err == nil && old == nil {
			if err = b.room(ctx, s, r.Group, b.MostInGroup); err == nil {
				err = b.room(ctx, s, "", b.Most)
			}
		}
		if err != nil {
			return err
		}
		return s.SaveProviderRecord(ctx, r)
	})
}

func (b Book[T]) room(ctx context.Context, s Store, group string, most int) error {
	if most == 0 {
		return nil
	}
	n, err := s.CountProviderRecords(ctx, b.Kind, group)
	if err == nil && n >= most {
		return ErrFull
	}
	return err
}

// Digest is 32 hexadecimal digits that stand for some words, and do not give them away.
func Digest(words ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", words)))
}
