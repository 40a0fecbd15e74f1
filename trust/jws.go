package trust

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"regexp"
	"time"
)

var jwsInput = regexp.MustCompile(`^[\w-]+\.[\w-]+$`)

// SignJWS signs the signing input of a JWS (RFC 7515) with the algorithm of its
// record. It takes nothing else, so the result is never a document's signature.
func (s *Signer) SignJWS(input []byte) ([]byte, error) {
	if !jwsInput.Match(input) {
		return nil, errors.New("the signing input of a JWS is a header and a payload in base64url, with a dot between")
	}
	return s.key.sign(input)
}

// Public returns the key as an ed25519.PublicKey or an *ecdsa.PublicKey.
func (r KeyRecord) Public() (crypto.PublicKey, error) {
	key, err := r.publicKey()
	if err != nil {
		return nil, err
	}
	if ec, ok := key.(ecPublic); ok {
		return ec.key, nil
	}
	return ed25519.PublicKey(key.bytes()), nil
}

// MaySign judges all that [Keyring.VerifyHash] does but the signature itself,
// for one in another format: whether the key counts for actor at that time.
func (k Keyring) MaySign(kid, actor string, signed time.Time) Reason {
	first, found := k.Find(kid)
	if !found {
		return UnknownKey
	}
	for _, r := range k {
		if r.Kid != kid {
			continue
		}
		switch reason := r.validAt(signed); {
		case reason != OK:
			return reason
		case k.compromised(r):
			return KeyRevoked
		case !r.SameKey(first):
			return BadSignature
		case !r.kidFits():
			return KidMismatch
		case r.Owner() != actor:
			return WrongActor
		case r.seenAt != nil && signed.After(*r.seenAt):
			return SignedAfterSeen
		}
	}
	return OK
}
