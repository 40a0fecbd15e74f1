// Package keylist keeps the files that list public keys: the trust list of a
// data folder, and any file in which a key is to be revoked.
package keylist

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

// Path returns where a data folder has its trust list.
func Path(dir string) string { return filepath.Join(dir, datadir.TrustList) }

// Load returns the trust list of a data folder, which is empty if there is none.
func Load(dir string) (trust.Keyring, error) {
	doc, err := read(Path(dir))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return trust.DecodeKeyring(doc)
}

func read(path string) (*document.Document, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return document.Read(path, f)
}

// update rewrites the trust list under a lock, so that of two changes made at
// once neither is lost.
func update(dir string, change func(trust.Keyring) (trust.Keyring, error)) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(Path(dir) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	keys, err := Load(dir)
	if err != nil {
		return err
	}
	if keys, err = change(keys); err != nil {
		return err
	}
	// A list too large to be read back must not replace one that works.
	doc, err := document.Of(Path(dir), map[string]trust.Keyring{"keys": keys})
	if err != nil {
		return err
	}
	return datadir.WriteFile(Path(dir), doc.Bytes(), 0o644)
}

// Trust adds keys to the list for some purposes, and returns their entries. If
// actor is not empty, it becomes their owner. A key that is listed already
// keeps its purposes, its owner and its revocation.
func Trust(dir string, keys trust.Keyring, purposes []trust.Purpose, actor string) (entries trust.Keyring, err error) {
	for _, r := range keys {
		if err := r.Check(); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Kid, err)
		}
	}
	err = update(dir, func(list trust.Keyring) (trust.Keyring, error) {
		for _, r := range keys {
			r = r.TrustedFor(purposes...) // whatever its source says of that
			for _, old := range list {
				if r, err = merge(r, old); err != nil {
					return nil, err
				}
			}
			r.Actor = cmp.Or(actor, r.Owner())
			list = append(slices.DeleteFunc(list, func(old trust.KeyRecord) bool { return old.Kid == r.Kid }), r)
			entries = append(entries, r)
		}
		return list, nil
	})
	return entries, err
}

// merge returns r with whatever an entry of the list knows of the same key.
func merge(r, old trust.KeyRecord) (trust.KeyRecord, error) {
	switch {
	case old.Kid != r.Kid && old.RevocationReason == trust.Compromised && old.SameKey(r):
		return r, fmt.Errorf("%s is the compromised key %s under another name", r.Kid, old.Kid)
	case old.Kid != r.Kid:
		return r, nil
	case !old.SameKey(r):
		return r, fmt.Errorf("the trust list has another key as %s; if its owner has replaced it, run 'cookwala key untrust' on it first; a revoked kid cannot be used again", r.Kid)
	}
	purposes := slices.Concat(r.Purposes(), old.Purposes())
	slices.Sort(purposes)
	r = r.TrustedFor(slices.Compact(purposes)...)
	r.Actor = old.Owner()
	// A bare did:key has no dates, and must not lift those of a full record.
	r.ValidTo = cmp.Or(r.ValidTo, old.ValidTo)
	return revoked(r, old.RevokedAt, old.RevocationReason), nil
}

// Untrust takes some purposes, or else all, from the keys that name stands
// for, and returns their entries. An entry with none left is removed, unless it
// records a revocation.
func Untrust(dir, name string, purposes []trust.Purpose) (entries trust.Keyring, err error) {
	err = update(dir, func(list trust.Keyring) (kept trust.Keyring, err error) {
		for _, r := range list {
			if isNamed(r, name) {
				left := slices.DeleteFunc(r.Purposes(), func(p trust.Purpose) bool { return purposes == nil || slices.Contains(purposes, p) })
				r = r.TrustedFor(left...)
				entries = append(entries, r)
				if len(left) == 0 && r.RevokedAt == "" {
					continue
				}
			}
			kept = append(kept, r)
		}
		if entries == nil {
			return nil, errNoKey(Path(dir), name)
		}
		return kept, nil
	})
	return entries, err
}

// isNamed reports whether name is the kid of r, the DID or URL in it, or its owner.
func isNamed(r trust.KeyRecord, name string) bool {
	return r.Kid == name || strings.HasPrefix(r.Kid, name+"#") || r.Owner() == name
}

func errNoKey(path, name string) error {
	return &document.Problem{
		File: path, Severity: document.SeverityError,
		Message: "there is no key " + name, Suggestion: "give a kid, a DID or an owner, as 'cookwala key list' or 'key show' prints them",
	}
}
