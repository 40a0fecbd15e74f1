package keylist

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

// A Revocation ends the keys that Name stands for: a kid, a DID or an owner.
type Revocation struct {
	Name   string
	At     time.Time
	Reason string
}

// InTrustList marks the keys in a data folder's list, and returns their entries.
func (v Revocation) InTrustList(dir string) (entries trust.Keyring, err error) {
	err = update(dir, func(list trust.Keyring) (trust.Keyring, error) {
		for _, i := range v.mark(list) {
			entries = append(entries, list[i])
		}
		if entries == nil {
			return nil, errNoKey(Path(dir), v.Name)
		}
		return list, nil
	})
	return entries, err
}

// InFile marks the keys in a file of records or a private key file, and returns
// their records. The rest of the file, and its mode, stay as they are.
func (v Revocation) InFile(path string) (records trust.Keyring, err error) {
	doc, err := read(path)
	if err != nil {
		return nil, err
	}
	keys, err := trust.DecodeKeyring(doc)
	if err != nil {
		return nil, err
	}
	changes := map[string]document.Raw{}
	for _, i := range v.mark(keys) {
		r := keys[i]
		places := []string{document.Pointer(i), document.Pointer("keys", i), ""}
		at := slices.IndexFunc(places, func(p string) bool { return doc.At(p+"/kid") != nil })
		if at < 0 {
			p := doc.Problem("", "a DID document is not revised in place")
			p.Suggestion = "revoke the key in its own file, then publish 'cookwala key show --did-document' again"
			return nil, &p
		}
		for member, value := range map[string]string{"/revokedAt": string(r.RevokedAt), "/revocationReason": r.RevocationReason} {
			if changes[places[at]+member], err = json.Marshal(value); err != nil {
				return nil, err
			}
		}
		records = append(records, r)
	}
	if records == nil {
		return nil, errNoKey(path, v.Name)
	}
	if doc, err = doc.Edit(changes); err != nil {
		return nil, err
	}
	return records, replace(path, doc.Bytes())
}

// replace writes through a link, or else the file that others read would stay as it was.
func replace(path string, data []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return datadir.WriteFile(path, data, info.Mode().Perm())
}

// mark revokes keys in place and returns their indexes. A key that has leaked
// has done so under all of its names.
func (v Revocation) mark(keys trust.Keyring) (marked []int) {
	named := slices.DeleteFunc(slices.Clone(keys), func(r trust.KeyRecord) bool { return !isNamed(r, v.Name) })
	for i, r := range keys {
		if isNamed(r, v.Name) || v.Reason == trust.Compromised && slices.ContainsFunc(named, r.SameKey) {
			keys[i] = revoked(r, document.TimestampOf(v.At), v.Reason)
			marked = append(marked, i)
		}
	}
	return marked
}

// revoked adds a revocation to r. Of two, the earlier time and the graver
// reason hold, so that no signature becomes good again.
func revoked(r trust.KeyRecord, at document.Timestamp, reason string) trust.KeyRecord {
	before, errBefore := r.RevokedAt.Value()
	if t, err := at.Value(); at != "" && (errBefore != nil || err != nil || t.Before(before)) {
		r.RevokedAt = at
	}
	if r.RevocationReason != trust.Compromised {
		r.RevocationReason = cmp.Or(reason, r.RevocationReason)
	}
	return r
}
