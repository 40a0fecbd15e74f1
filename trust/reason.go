package trust

// A Reason is the verdict on a signature or a certification: [OK], or the
// first thing found wrong.
type Reason string

// The verdicts on a signature.
const (
	OK               Reason = "ok"
	Unsigned         Reason = "unsigned"
	UnsignedTime     Reason = "unsigned_time"
	UnknownKey       Reason = "unknown_key"
	AlgMismatch      Reason = "alg_mismatch"
	AlgNotSupported  Reason = "alg_not_supported"
	InvalidTimestamp Reason = "invalid_timestamp"
	KeyNotValid      Reason = "key_not_valid_at_signing_time"
	KeyRevoked       Reason = "key_revoked"
	BadSignature     Reason = "bad_signature"
	KidMismatch      Reason = "kid_mismatch"
	WrongActor       Reason = "wrong_actor"
	SignedAfterSeen  Reason = "signed_after_seen"
	HashMismatch     Reason = "hash_mismatch"
	BadDisclosure    Reason = "bad_disclosure"
)

// The further verdicts on a certification.
const (
	NotACertification Reason = "not_a_certification"
	SubjectMismatch   Reason = "subject_mismatch"
	Revoked           Reason = "revoked"
	Suspended         Reason = "suspended"
	InvalidStatus     Reason = "invalid_status"
	NotYetValid       Reason = "not_yet_valid"
	Expired           Reason = "expired"
	Superseded        Reason = "superseded"
)

var explanations = map[Reason]string{
	OK:               "the signature is good",
	Unsigned:         "there is no signature",
	UnsignedTime:     "the signature does not say when it was made",
	UnknownKey:       "the signing key is not among the trusted keys",
	AlgMismatch:      "the signature and its key name different algorithms",
	AlgNotSupported:  "the algorithm is neither EdDSA nor ES256",
	InvalidTimestamp: "a date is missing or is not written like 2026-10-04T10:00:00Z",
	KeyNotValid:      "the signature is dated outside its key's period of validity",
	KeyRevoked:       "the signing key has been revoked",
	BadSignature:     "the content was changed after signing, or another key signed it",
	KidMismatch:      "the key's record holds another public key than its did:key spells",
	WrongActor:       "the signing key does not belong to the one who had to sign",
	SignedAfterSeen:  "the signature is dated after the time by which it is said to have existed",
	HashMismatch:     `the "hash" member is not the hash of the content`,
	BadDisclosure:    "a disclosed value is not the one that was concealed",

	NotACertification: "the document is not a certification",
	SubjectMismatch:   "it certifies something else, or another revision",
	Revoked:           "the authority has revoked it",
	Suspended:         "the authority has suspended it",
	InvalidStatus:     "its status is none of valid, suspended and revoked",
	NotYetValid:       "its period of validity has not begun",
	Expired:           "its period of validity is over",
	Superseded:        "the authority has since issued another for this subject and scheme",
}

// Explain puts r in plain words.
func (r Reason) Explain() string {
	if text, ok := explanations[r]; ok {
		return text
	}
	return string(r)
}
