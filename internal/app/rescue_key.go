package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
	"github.com/cookwala/cookwala/trust"
)

// openKey reads the program's key, which it makes on first use. If the key is
// lost, a new one ends the access tokens and starts the audit ledger afresh.
func (r *Rescue) openKey(ctx context.Context, dir string) error {
	path := filepath.Join(dir, datadir.RescueKey)
	missing := func() bool {
		_, err := os.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	}
	if missing() {
		// The database's lock keeps two commands from making one each.
		err := r.Store.Write(ctx, func(context.Context) error {
			if !missing() {
				return nil
			}
			signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
			if err != nil {
				return err
			}
			return signer.WriteFile(path)
		})
		if err != nil {
			return err
		}
	}
	signer, err := trust.ReadSigner(path)
	if err != nil {
		return err
	}
	private, err := os.ReadFile(path)
	r.Signer, r.Tokens = signer, rescue.Tokens{Program: r.Program, Key: private}
	return err
}

func (r *Rescue) auditor(c RescueConfig) *audit.Keeper {
	k := &audit.Keeper{Program: r.Program, Store: r.Store, Signer: r.Signer, Log: r.Log}
	k.Trusted = func() (trust.Keyring, error) { return keylist.Load(c.Data) }
	if c.Witness != "" {
		k.Witness = witnessAt(c.Witness, k.Trusted)
	}
	return k
}
