// Package trust says who may act: keys, signatures, disclosures,
// certifications, and the mandates that people give to agents.
//
// A [Signer] signs and a [Keyring] verifies. A keyring is all that a verifier
// believes: nothing here fetches a key or takes one from the document at hand.
package trust

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A KeyRecord ties a public key to its owner for a period.
type KeyRecord struct {
	Kid              string              `json:"kid"`
	Alg              document.Algorithm  `json:"alg"`
	PublicKey        string              `json:"publicKey" is:"base64url"`
	Actor            string              `json:"actor,omitzero"`
	ValidFrom        document.Timestamp  `json:"validFrom"`
	ValidTo          document.Timestamp  `json:"validTo,omitzero"`
	RevokedAt        document.Timestamp  `json:"revokedAt,omitzero"`
	RevocationReason string              `json:"revocationReason,omitzero" enum:"compromised,superseded,retired"`
	HardwareBacked   bool                `json:"hardwareBacked,omitzero"`
	Extensions       document.Extensions `json:",embed"`

	seenAt *time.Time // set by [Keyring.SeenAt]
}

// Compromised is the revocation reason of a key that someone else may hold.
// Such a person can write any date, so it voids earlier signatures too; see
// [Keyring.SeenAt].
const Compromised = "compromised"

// Owner returns the one actor that the key signs for: Actor, or else the kid
// before its '#'.
func (r KeyRecord) Owner() string {
	if r.Actor != "" {
		return r.Actor
	}
	owner, _, _ := strings.Cut(r.Kid, "#")
	return owner
}

// SameKey reports whether two records hold one public key, under whatever
// names and in whichever encoding.
func (r KeyRecord) SameKey(other KeyRecord) bool {
	a, errA := r.publicKey()
	b, errB := other.publicKey()
	return errA == nil && errB == nil && slices.Equal(a.compact(), b.compact())
}

// IsTestKey reports whether r holds test key 1 or 2 of RFC 8032. The standard's
// examples are signed with these, and their private halves are in the RFC.
func (r KeyRecord) IsTestKey() bool {
	return r.PublicKey == "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo" ||
		r.PublicKey == "PUAXw-hDiVqStwqnTRt-vJyYLM8uxJaMwM1V8Sr0Zgw"
}

// Check says why no signature could ever verify under r, if that is so.
func (r KeyRecord) Check() error {
	if _, err := r.publicKey(); err != nil {
		return err
	}
	if !r.kidFits() {
		return errors.New(KidMismatch.Explain())
	}
	if _, err := r.ValidFrom.Value(); err != nil {
		return fmt.Errorf("validFrom: %w", err)
	}
	if _, err := r.ValidTo.Value(); err != nil && r.ValidTo != "" {
		return fmt.Errorf("validTo: %w", err)
	}
	if _, err := r.RevokedAt.Value(); err != nil && r.RevokedAt != "" {
		return fmt.Errorf("revokedAt: %w", err)
	}
	return nil
}

// validAt judges a signing time. A date that cannot be read is never taken for
// an open bound.
func (r KeyRecord) validAt(signed time.Time) Reason {
	from, err := r.ValidFrom.Value()
	switch {
	case err != nil:
		return InvalidTimestamp
	case signed.Before(from):
		return KeyNotValid
	}
	if r.ValidTo != "" {
		switch to, err := r.ValidTo.Value(); {
		case err != nil:
			return InvalidTimestamp
		case signed.After(to):
			return KeyNotValid
		}
	}
	if r.RevokedAt != "" {
		switch revoked, err := r.RevokedAt.Value(); {
		case err != nil:
			return InvalidTimestamp
		case !signed.Before(revoked):
			return KeyRevoked
		}
	}
	return OK
}

// A Purpose is one kind of statement that a key can be trusted to make.
type Purpose string

// The purposes of a trust list.
const (
	ForMandates       Purpose = "mandates"
	ForRecalls        Purpose = "recalls"
	ForCertifications Purpose = "certifications"
	ForLedgers        Purpose = "ledgers"
	ForReports        Purpose = "reports"
	ForSignals        Purpose = "signals"
	ForCredentials    Purpose = "credentials"
	// ForDocuments covers the rest, such as recipes and device manifests.
	ForDocuments Purpose = "documents"
)

// Values lists the purposes.
func (Purpose) Values() []Purpose {
	return []Purpose{ForMandates, ForRecalls, ForCertifications, ForLedgers, ForReports, ForSignals, ForCredentials, ForDocuments}
}

const trustedFor = "x-trusted-for"

// Purposes returns what the record's "x-trusted-for" member lists.
func (r KeyRecord) Purposes() []Purpose {
	var purposes []Purpose
	if json.Unmarshal(r.Extensions[trustedFor], &purposes) != nil {
		return nil
	}
	return purposes
}

// TrustedFor returns r with its "x-trusted-for" member set to purposes.
func (r KeyRecord) TrustedFor(purposes ...Purpose) KeyRecord {
	extensions := document.Extensions{}
	maps.Copy(extensions, r.Extensions)
	extensions[trustedFor] = raw(purposes)
	r.Extensions = extensions
	return r
}
