package upkeep

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// Migrated is what has been moved to PostgreSQL, and what has not.
type Migrated struct {
	Tables []store.Transferred `json:"tables"`
	// Keys are those that every replica needs.
	Keys []NeededKey `json:"keys"`
	// TrustList is the file that every replica needs in its data folder, if there is one.
	TrustList string `json:"trustList,omitzero"`
	// HubStays tells that the folder has a hub too, which is never moved.
	HubStays bool `json:"hubStays,omitzero"`
}

// A NeededKey is the one that the server of a database signs with.
type NeededKey struct {
	Database string `json:"database"`
	Kid      string `json:"kid"`
	// File is empty if the key is kept outside the folder.
	File string `json:"file,omitzero"`
}

// keyOf names the key file that goes with each database which can be moved.
var keyOf = map[string]string{datadir.Rescue: datadir.RescueKey, datadir.Node: datadir.NodeKey}

// Migrate copies a folder's rescue program and node into an empty PostgreSQL
// database, whole or not at all, and leaves the folder's data as they are.
func Migrate(ctx context.Context, dir, url string) (*Migrated, error) {
	found := databasesIn(dir)
	m := &Migrated{Keys: []NeededKey{}, HubStays: slices.Contains(found, datadir.Database)}
	switch found = slices.DeleteFunc(found, func(name string) bool { return keyOf[name] == "" }); {
	case len(found) == 0 && m.HubStays:
		return nil, fmt.Errorf("%s has only a hub, which stays on SQLite so that it works with no network", dir)
	case len(found) == 0:
		return nil, fmt.Errorf("%s has no %s and no %s; give the right folder with --data", dir, datadir.Rescue, datadir.Node)
	}
	release, err := datadir.Hold(dir)
	if errors.Is(err, datadir.ErrHeld) {
		return nil, fmt.Errorf("a server is running on %s, and what it did next would be left behind; stop it first", dir)
	} else if err != nil {
		return nil, err
	}
	defer release() //nolint:errcheck // the lock ends with the process

	views := make([]*store.View, len(found))
	for i, name := range found {
		if views[i], err = inspectKnown(ctx, dir, name); err != nil {
			return nil, err
		}
		defer views[i].Close()
		if err := views[i].Integrity(ctx); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w; restore a backup first", filepath.Join(dir, name), err)
		}
		if err := m.noteKey(ctx, dir, name, views[i]); err != nil {
			return nil, err
		}
	}
	if path := filepath.Join(dir, datadir.TrustList); exists(path) {
		m.TrustList = path
	}
	switch m.Tables, err = store.Transfer(ctx, url, views...); {
	case errors.Is(err, store.ErrUnsure):
		return nil, fmt.Errorf("%w; repeat this, and if it finds the database not empty, all has been moved", err)
	case err != nil:
		return nil, fmt.Errorf("nothing was moved: %w", err)
	}
	return m, nil
}

func (m *Migrated) noteKey(ctx context.Context, dir, database string, view *store.View) error {
	kid, err := view.Signer(ctx)
	if kid == "" {
		return err
	}
	key, path := NeededKey{Database: database, Kid: kid}, filepath.Join(dir, keyOf[database])
	if signer, err := trust.ReadSigner(path); err == nil && signer.Record().Kid == kid {
		key.File = path
	}
	m.Keys = append(m.Keys, key)
	return nil
}
