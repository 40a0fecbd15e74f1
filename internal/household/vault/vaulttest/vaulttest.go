// Package vaulttest gives tests a real vault, whose sealed rows are in memory.
package vaulttest

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// New returns an empty vault with its keys in a temporary folder. It is closed when the test ends.
func New(t testing.TB) *vault.Vault {
	t.Helper()
	dir := t.TempDir()
	v, err := vault.Open(t.Context(), vault.Config{Dir: dir, KeyFile: filepath.Join(dir, datadir.HouseholdKey), Store: new(rows)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := v.Close(); err != nil {
			t.Error(err)
		}
	})
	return v
}

// rows needs no lock, since a vault makes one change at a time.
type rows struct{ table vault.Table }

func (r *rows) HouseholdTable(context.Context) (vault.Table, error) { return r.table, nil }

func (r *rows) ReplaceHousehold(_ context.Context, t vault.Table) error {
	r.table = t
	return nil
}

func (r *rows) ChangeHousehold(_ context.Context, c vault.Change) error {
	if c.From != r.table.Tally {
		return errors.New("the rows have been changed by another")
	}
	kept := slices.DeleteFunc(slices.Clone(r.table.Rows), func(row vault.Row) bool { return slices.Contains(c.Remove, row.Slot) })
	r.table = vault.Table{Tally: c.To, Rows: append(kept, c.Add...)}
	return nil
}
