package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/rescue"
)

// A Source gives entries a page at a time.
type Source interface {
	Audit(ctx context.Context, after int64, limit int) ([]rescue.AuditEntry, error)
}

// Entries returns all that follow number after.
func Entries(ctx context.Context, from Source, after int64) iter.Seq2[rescue.AuditEntry, error] {
	return func(yield func(rescue.AuditEntry, error) bool) {
		for {
			page, err := from.Audit(ctx, after, 2000)
			if err != nil {
				yield(rescue.AuditEntry{}, err)
			}
			if len(page) == 0 {
				return
			}
			for _, e := range page {
				if after = e.N; !yield(e, nil) {
					return
				}
			}
		}
	}
}

// ReadEntries reads arrays of entries, one after the other, as pages are saved.
func ReadEntries(r io.Reader) iter.Seq2[rescue.AuditEntry, error] {
	return func(yield func(rescue.AuditEntry, error) bool) {
		for in := jsontext.NewDecoder(r); ; {
			var (
				e   rescue.AuditEntry
				err error
			)
			if kind := in.PeekKind(); kind == ']' || kind == '[' && in.StackDepth() == 0 {
				if _, err = in.ReadToken(); err == nil {
					continue
				}
			} else if err = json.UnmarshalDecode(in, &e); errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				err = fmt.Errorf("this is not what cookwala rescue audit list --json writes: %w", err)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// Match holds entries, from the first on, against a ledger whose signatures
// have been verified. It calls found with each that the ledger covers, which
// counts only if there is no error. Later entries are passed over.
func Match(b *ledger.Bundle, entries iter.Seq2[rescue.AuditEntry, error], found func(rescue.AuditEntry)) error {
	next, stop := iter.Pull2(entries)
	defer stop()
	var last int64
	for i, raw := range b.Events {
		var event struct {
			Span Span `json:"payload"`
		}
		if json.Unmarshal(raw, &event) != nil || event.Span.First != last+1 || event.Span.Last <= last {
			return fmt.Errorf("event %d does not cover the entries that follow number %d, so this is no audit ledger", i, last)
		}
		sum := newDigester()
		for ; last < event.Span.Last; last++ {
			e, err, _ := next()
			if err != nil {
				return err
			}
			if e.N != last+1 {
				return fmt.Errorf("entry %d is missing or out of place; the entries have to run from 1 to at least %d", last+1, event.Span.Last)
			}
			sum.add(e)
			found(e)
		}
		if sum.String() != event.Span.Digest {
			return fmt.Errorf("the entries from %d to %d are not those that event %d signed", event.Span.First, last, i)
		}
	}
	return nil
}
