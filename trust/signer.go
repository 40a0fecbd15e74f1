package trust

import (
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Signer is a private key with its public record. It is safe for concurrent use.
type Signer struct {
	record KeyRecord
	key    privateKey
}

// GenerateKey makes a new key. An empty kid gives it a did:key, and an empty
// actor makes the DID or URL of the kid its owner.
func GenerateKey(alg document.Algorithm, kid, actor string, validFrom time.Time) (*Signer, error) {
	if strings.HasPrefix(kid, didKeyPrefix) {
		return nil, fmt.Errorf("a did:key spells its own key, so %s cannot name a new one; leave the kid out", kid)
	}
	key, err := generatePrivate(alg)
	if err != nil {
		return nil, err
	}
	if kid == "" {
		name := multikey(alg, key.public())
		kid = didKeyPrefix + name + "#" + name
	}
	record := KeyRecord{
		Kid: kid, Alg: alg, PublicKey: encode(key.public().bytes()), Actor: actor,
		ValidFrom: document.TimestampOf(validFrom.Truncate(time.Second)),
	}
	record.Actor = record.Owner()
	return &Signer{record, key}, nil
}

// Until returns the same key with a record that is valid up to t.
func (s *Signer) Until(t time.Time) *Signer {
	limited := *s
	limited.record.ValidTo = document.TimestampOf(t)
	return &limited
}

// Record returns the public half, which verifiers need.
func (s *Signer) Record() KeyRecord { return s.record }

// String returns the kid, so that printing a Signer does not print its secret.
func (s *Signer) String() string { return s.record.Kid }

// SignHash signs a hash that the caller has computed. Kind is empty for a
// document that has none. Whether the key is valid at that time is for the
// verifier to say.
func (s *Signer) SignHash(kind, hash string, at time.Time) (document.Signature, error) {
	sig := document.Signature{Alg: s.record.Alg, Kid: s.record.Kid, SignedAt: document.TimestampOf(at)}
	header, err := signingHeader(&sig, kind, hash)
	if err != nil {
		return document.Signature{}, err
	}
	signed, err := s.key.sign(header)
	if err != nil {
		return document.Signature{}, err
	}
	sig.Sig = encode(signed)
	return sig, nil
}

// Sign returns doc with a new "signature", and with a fresh "hash" if it has
// one or its kind needs one. The rest stays as written. Where doc holds
// disclosed values, the signature covers only their digests.
func (s *Signer) Sign(doc *document.Document, at time.Time) (*document.Document, error) {
	if doc.At("").Kind() != '{' {
		return nil, new(doc.Problem("", "only a JSON object can be signed"))
	}
	sealed, err := Disclose(doc)
	if err != nil {
		return nil, err
	}
	form := formOf(sealed)
	hash, err := form.hash(sealed)
	if err != nil {
		return nil, err
	}
	sig, err := s.SignHash(form.kind, hash, at)
	if err != nil {
		return nil, err
	}
	seal := map[string]document.Raw{"/signature": raw(sig)}
	if form.hashed || doc.At("/hash") != nil {
		seal["/hash"] = raw(hash)
	}
	return doc.Edit(seal)
}
