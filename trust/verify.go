package trust

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// Verify judges the signature of doc, and checks its "hash" member and any
// values disclosed in it. The key must belong to actor, unless that is empty;
// [Signatory] gives the actor that a document itself names.
func (k Keyring) Verify(doc *document.Document, actor string) Reason {
	var sig *document.Signature
	if member := doc.At("/signature"); member != nil && string(member) != `""` && json.Unmarshal(member, &sig) != nil {
		return BadSignature
	}
	reason := k.verifyContent(doc, sig, actor)
	if reason != BadSignature {
		return reason
	}
	// The signer may have signed digests whose values have since been filled in.
	switch sealed, err := Disclose(doc); {
	case err != nil:
		return BadDisclosure
	case sealed != doc:
		return k.verifyContent(sealed, sig, actor)
	}
	return BadSignature
}

func (k Keyring) verifyContent(doc *document.Document, sig *document.Signature, actor string) Reason {
	form := formOf(doc)
	hash, err := form.hash(doc)
	if err != nil {
		return BadSignature
	}
	if reason := k.VerifyHash(sig, form.kind, hash, actor); reason != OK {
		return reason
	}
	if stated := doc.At("/hash"); stated != nil && text(stated) != hash {
		return HashMismatch
	}
	return OK
}

// VerifyHash judges a signature over a hash that the caller has computed. Kind
// is empty for a document that has none. The key must belong to actor, unless
// that is empty. The present time plays no part.
//
// If several records have the signature's kid, all must accept it, so that an
// old copy of a record cannot hide its revocation.
func (k Keyring) VerifyHash(sig *document.Signature, kind, hash, actor string) Reason {
	switch {
	case sig == nil || sig.Alg == "" && sig.Kid == "" && sig.Sig == "" && sig.SignedAt == "":
		return Unsigned
	case sig.SignedAt == "":
		return UnsignedTime
	}
	reason := UnknownKey
	for _, r := range k {
		if r.Kid != sig.Kid {
			continue
		}
		if reason = k.verifyWith(r, sig, kind, hash, actor); reason != OK {
			break
		}
	}
	return reason
}

func (k Keyring) verifyWith(r KeyRecord, sig *document.Signature, kind, hash, actor string) Reason {
	signed, err := sig.SignedAt.Value()
	switch {
	case r.Alg != sig.Alg:
		return AlgMismatch
	case !slices.Contains(r.Alg.Values(), r.Alg):
		return AlgNotSupported
	case err != nil:
		return InvalidTimestamp
	}
	if reason := r.validAt(signed); reason != OK {
		return reason
	}
	if k.compromised(r) {
		return KeyRevoked
	}
	key, keyErr := r.publicKey()
	header, headerErr := signingHeader(sig, kind, hash)
	switch {
	case keyErr != nil || headerErr != nil || !key.verify(header, decode(sig.Sig)):
		return BadSignature
	case !r.kidFits():
		return KidMismatch
	case actor != "" && r.Owner() != actor:
		return WrongActor
	case r.seenAt != nil && signed.After(*r.seenAt):
		return SignedAfterSeen
	}
	return OK
}

// compromised reports whether the key of r has leaked under any of its names.
func (k Keyring) compromised(r KeyRecord) bool {
	return slices.ContainsFunc(k, func(other KeyRecord) bool {
		return other.RevocationReason == Compromised && other.SameKey(r)
	})
}

// signingHeader returns the bytes that are signed. Its members are all strings
// and are declared in order, so they marshal to the canonical form.
func signingHeader(sig *document.Signature, kind, hash string) ([]byte, error) {
	return json.Marshal(struct {
		Alg      document.Algorithm `json:"alg"`
		Hash     string             `json:"hash"`
		Kid      string             `json:"kid"`
		Kind     string             `json:"kind,omitzero"`
		SignedAt document.Timestamp `json:"signedAt"`
	}{sig.Alg, hash, sig.Kid, kind, sig.SignedAt})
}
