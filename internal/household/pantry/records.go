package pantry

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/vault"
)

// A table is the records of one kind, decoded.
type table[T any] struct {
	kind string
	rows map[string]T
	// changed has the ids that the vault has yet to be told of.
	changed map[string]bool
}

func (t *table[T]) load(v vault.Keeper, kind string) error {
	t.kind, t.rows = kind, map[string]T{}
	for _, record := range v.Records(kind) {
		var row T
		if json.Unmarshal(record.Data, &row) != nil { // its error would quote the record
			return fmt.Errorf("a record of the kind %s cannot be read; restore the data folder from a backup", kind)
		}
		t.rows[record.ID] = row
	}
	return nil
}

// touch copies the rows before the first write, since readers share them.
func (t *table[T]) touch(id string) {
	if t.changed == nil {
		t.rows, t.changed = maps.Clone(t.rows), map[string]bool{}
	}
	t.changed[id] = true
}

func (t *table[T]) put(id string, row T) {
	t.touch(id)
	t.rows[id] = row
}

func (t *table[T]) erase(id string) {
	if _, there := t.rows[id]; there {
		t.touch(id)
		delete(t.rows, id)
	}
}

func (t *table[T]) eraseAll() {
	for id := range t.all() {
		t.erase(id)
	}
}

// all is in the order of ids. The table may be changed meanwhile.
func (t *table[T]) all() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, id := range slices.Sorted(maps.Keys(t.rows)) {
			if !yield(id, t.rows[id]) {
				return
			}
		}
	}
}

func (t *table[T]) list() []T {
	rows := make([]T, 0, len(t.rows))
	for _, row := range t.all() {
		rows = append(rows, row)
	}
	return rows
}

func (t *table[T]) drain() (records []vault.Record, err error) {
	for _, id := range slices.Sorted(maps.Keys(t.changed)) {
		record := vault.Record{Kind: t.kind, ID: id}
		if row, there := t.rows[id]; there {
			if record.Data, err = json.Marshal(row, json.Deterministic(true)); err != nil {
				return nil, fmt.Errorf("a record of the kind %s cannot be written", t.kind)
			}
		}
		records = append(records, record)
	}
	t.changed = nil
	return records, nil
}

// books are all that the pantry keeps. A copy can be changed without harm to the original.
type books struct {
	// items has those that are used up too, for as long as that can be undone.
	items    table[Item]
	storages table[Storage]
	// prices and needs are by the digest of a food's key.
	prices table[paid]
	needs  table[Need]
	weeks  table[Tally]
	uses   table[usage]
	// feeds has the imported recalls in bundles, since there may be tens of thousands.
	feeds table[[]recall]
}

// paid is a last price, and the item that takes it along if it is removed.
type paid struct {
	Item string    `json:"item"`
	Key  string    `json:"key"`
	Last lastPrice `json:"last"`
}

func (b *books) load(v vault.Keeper) error {
	return errors.Join(
		b.items.load(v, "pantry.item"), b.storages.load(v, "pantry.storage"), b.prices.load(v, "pantry.price"), b.needs.load(v, "pantry.need"),
		b.weeks.load(v, "pantry.week"), b.uses.load(v, "pantry.use"), b.feeds.load(v, "pantry.recalls"),
	)
}

type anyTable interface {
	drain() ([]vault.Record, error)
	eraseAll()
}

func (b *books) tables() []anyTable {
	return []anyTable{&b.items, &b.storages, &b.prices, &b.needs, &b.weeks, &b.uses, &b.feeds}
}

func (b *books) save(ctx context.Context, v vault.Keeper, along []vault.Record) error {
	records := slices.Clone(along)
	for _, t := range b.tables() {
		changed, err := t.drain()
		if err != nil {
			return err
		}
		records = append(records, changed...)
	}
	if records == nil {
		return nil
	}
	return v.Apply(ctx, records...)
}

// A draft is the books during one change, at one time.
type draft struct {
	books
	now time.Time
}

func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:8]) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
