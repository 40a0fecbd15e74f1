package trust

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Keyring is the keys that a verifier believes.
type Keyring []KeyRecord

// DecodeKeyring reads an array of records, an object with such an array as its
// "keys", one record, or a DID document. Of a private key file it gives the
// public record. Any error is a *[document.Problem].
func DecodeKeyring(doc *document.Document) (Keyring, error) {
	switch {
	case doc.At("").Kind() == '[':
		var keys Keyring
		if err := doc.Decode(&keys); err != nil {
			return nil, err
		}
		return keys.checked(doc, func(i int) string { return document.Pointer(i) })
	case doc.At("/keys") != nil:
		var list struct {
			Keys Keyring `json:"keys"`
		}
		if err := doc.Decode(&list); err != nil {
			return nil, err
		}
		return list.Keys.checked(doc, func(i int) string { return document.Pointer("keys", i) })
	case doc.At("/verificationMethod") != nil:
		return decodeDIDDocument(doc)
	case doc.At("/kid") != nil:
		var record KeyRecord
		if err := doc.Decode(&record); err != nil {
			return nil, err
		}
		return Keyring{record}.checked(doc, func(int) string { return "" })
	}
	p := doc.Problem("", "there are no keys here")
	p.Suggestion = `give a key record, an array of them, {"keys": [...]} or a DID document`
	return nil, &p
}

// checked finishes the decoding of k from doc. A key that is merely unusable
// stays, since a verdict will say what is wrong with it.
func (k Keyring) checked(doc *document.Document, pointer func(int) string) (Keyring, error) {
	for i, r := range k {
		delete(r.Extensions, privateMember)
		for _, name := range []string{"kid", "publicKey"} {
			if text(doc.At(pointer(i)+"/"+name)) == "" {
				return nil, new(doc.Problem(pointer(i), `a key record needs "`+name+`"`))
			}
		}
		// Once decoded, an empty date would pass for no limit at all.
		for _, name := range []string{"/validTo", "/revokedAt"} {
			if string(doc.At(pointer(i)+name)) == `""` {
				return nil, new(doc.Problem(pointer(i)+name, "the date is empty; fill it in or leave the member out"))
			}
		}
	}
	return k, nil
}

// For returns the records whose "x-trusted-for" member lists purpose.
func (k Keyring) For(purpose Purpose) Keyring {
	return slices.DeleteFunc(slices.Clone(k), func(r KeyRecord) bool {
		return !slices.Contains(r.Purposes(), purpose)
	})
}

// Find returns the first record with exactly this kid.
func (k Keyring) Find(kid string) (KeyRecord, bool) {
	for _, r := range k {
		if r.Kid == kid {
			return r, true
		}
	}
	return KeyRecord{}, false
}

// SeenAt returns the keyring for judging a signature that the caller knows,
// from evidence other than its own date, to have existed at t. A key that was
// revoked as [Compromised] after t still counts for it, and a signature dated
// after t is [SignedAfterSeen].
func (k Keyring) SeenAt(t time.Time) Keyring {
	k = slices.Clone(k)
	for i, r := range k {
		k[i].seenAt = &t
		if revoked, err := r.RevokedAt.Value(); err == nil && t.Before(revoked) {
			k[i].RevocationReason = ""
		}
	}
	return k
}
