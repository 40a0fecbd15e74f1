// Package vaulttest gives tests a real vault.
package vaulttest

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/store"
)

// New returns an empty vault in a temporary folder. It is closed when the test ends.
func New(t testing.TB) *vault.Vault {
	t.Helper()
	dir := t.TempDir()
	db, err := store.Open(t.Context(), filepath.Join(dir, datadir.Database))
	if err != nil {
		t.Fatal(err)
	}
	v, err := vault.Open(t.Context(), vault.Config{Dir: dir, KeyFile: filepath.Join(dir, datadir.HouseholdKey), Store: db})
	if err != nil {
		t.Fatal(errors.Join(err, db.Close()))
	}
	t.Cleanup(func() {
		if err := errors.Join(v.Close(), db.Close()); err != nil {
			t.Error(err)
		}
	})
	return v
}
