package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// openKey reads the program's key, which it makes on first use. A new one ends the
// access tokens and starts the audit ledger afresh. In a folder of its own that
// follows from losing the key; among replicas it has to be asked for.
func (r *Rescue) openKey(ctx context.Context, c RescueConfig) error {
	path, isShared := cmp.Or(c.KeyFile, filepath.Join(c.Data, datadir.RescueKey)), c.Database != ""
	if isShared && c.Keyless {
		return nil
	}
	register := func(ctx context.Context, signer *trust.Signer) error {
		kid := signer.Record().Kid
		switch first, err := r.Store.Signer(ctx, kid); {
		case err != nil || first == kid:
			return err
		case isShared && !c.NewKey:
			return fmt.Errorf("the program signs with the key %s, and %s does not have that; copy %s from the server that made it, or name the file with --key; if it is lost, serve with --new-key",
				first, path, datadir.RescueKey)
		}
		return r.Store.ReplaceSigner(ctx, kid)
	}
	missing := func() bool {
		_, err := os.Stat(path)
		return c.KeyFile == "" && errors.Is(err, fs.ErrNotExist)
	}
	if missing() {
		// The database's lock keeps two commands from making one each.
		err := r.Store.Write(ctx, func(ctx context.Context) error {
			if !missing() {
				return nil
			}
			signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
			if err != nil {
				return err
			}
			if err := register(ctx, signer); err != nil {
				return err
			}
			if err := os.MkdirAll(c.Data, 0o700); err != nil {
				return fmt.Errorf("cannot make the data folder: %w", err)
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
	if err != nil {
		return err
	}
	doc, err := document.Parse(path, private)
	if err != nil {
		return err
	}
	// By its hash, copies of the file seal the same tokens even if their line ends differ.
	r.Signer, r.Tokens = signer, rescue.Tokens{Program: r.Program, Key: []byte(doc.Hash())}
	return register(ctx, signer)
}

func (r *Rescue) auditor(c RescueConfig) *audit.Keeper {
	k := &audit.Keeper{Program: r.Program, Store: r.Store, Signer: r.Signer, Log: r.Log}
	k.Trusted = func() (trust.Keyring, error) { return keylist.Load(c.Data) }
	if c.Witness != "" {
		k.Witness = witnessAt(c.Witness, k.Trusted)
	}
	return k
}
