package trust

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

type didDocument struct {
	Context any                  `json:"@context"`
	ID      string               `json:"id"`
	Methods []verificationMethod `json:"verificationMethod"`
	// Assertion names the methods that may sign. It is nil if the document does not say.
	Assertion []document.Raw `json:"assertionMethod"`
}

// A verificationMethod carries a key's dates under the names that the W3C
// gives them, and under a KeyRecord's where it gives none.
type verificationMethod struct {
	ID               string             `json:"id"`
	Type             string             `json:"type"`
	Controller       string             `json:"controller"`
	Multibase        string             `json:"publicKeyMultibase,omitzero"`
	JWK              jwk                `json:"publicKeyJwk,omitzero"`
	ValidFrom        document.Timestamp `json:"validFrom,omitzero"`
	Expires          document.Timestamp `json:"expires,omitzero"`
	Revoked          document.Timestamp `json:"revoked,omitzero"`
	RevocationReason string             `json:"revocationReason,omitzero"`
}

type jwk struct {
	Crv string `json:"crv"`
	X   string `json:"x"`
	Y   string `json:"y"`
}

// key returns the method's public key, or nil if it is of a kind that cannot sign here.
func (m verificationMethod) key() (alg document.Algorithm, key publicKey, err error) {
	switch m.JWK.Crv {
	case "Ed25519":
		key, err = parsePublic(document.EdDSA, decode(m.JWK.X))
		return document.EdDSA, key, err
	case "P-256":
		key, err = parsePublic(document.ES256, slices.Concat([]byte{4}, decode(m.JWK.X), decode(m.JWK.Y)))
		return document.ES256, key, err
	}
	alg, key, _ = parseMultikey(m.Multibase)
	return alg, key, nil
}

// decodeDIDDocument returns the signing keys of a DID. A document speaks for
// its own DID alone, so that is the owner of every key.
func decodeDIDDocument(doc *document.Document) (Keyring, error) {
	var did didDocument
	if err := doc.Decode(&did); err != nil {
		return nil, err
	}
	absolute := func(id string) string {
		if strings.HasPrefix(id, "#") {
			return did.ID + id
		}
		return id
	}
	maySign := map[string]bool{}
	for _, ref := range did.Assertion {
		maySign[absolute(text(ref))] = true
	}

	var keys Keyring
	for i, m := range did.Methods {
		kid := absolute(m.ID)
		alg, key, err := m.key()
		switch {
		case err != nil:
			return nil, new(doc.Problem(document.Pointer("verificationMethod", i), err.Error()))
		case key == nil, did.Assertion != nil && !maySign[kid]:
			continue
		case !strings.HasPrefix(kid, did.ID+"#"):
			return nil, new(doc.Problem(document.Pointer("verificationMethod", i, "id"), "this key is not one of "+did.ID))
		}
		keys = append(keys, KeyRecord{
			Kid: kid, Alg: alg, PublicKey: encode(key.bytes()), Actor: did.ID,
			ValidFrom: cmp.Or(m.ValidFrom, sinceEver), ValidTo: m.Expires,
			RevokedAt: m.Revoked, RevocationReason: m.RevocationReason,
		})
	}
	if len(keys) == 0 {
		return nil, new(doc.Problem("/verificationMethod", "there is no Ed25519 or P-256 key for signing"))
	}
	return keys, nil
}

// DIDDocument returns the document that publishes k. Every kid must be of the same DID.
func (k Keyring) DIDDocument() (*document.Document, error) {
	did := didDocument{Context: []string{"https://www.w3.org/ns/did/v1", "https://w3id.org/security/multikey/v1"}}
	for _, r := range k {
		id, _, named := strings.Cut(r.Kid, "#")
		did.ID = cmp.Or(did.ID, id)
		key, err := r.publicKey()
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", r.Kid, err)
		case !named || !strings.HasPrefix(id, "did:"):
			return nil, fmt.Errorf("the kid %s is not of a DID, as did:web:example.org#k1 is", r.Kid)
		case id != did.ID:
			return nil, fmt.Errorf("a DID document is of one DID, and these keys are of %s and %s", did.ID, id)
		}
		did.Assertion = append(did.Assertion, raw(r.Kid))
		did.Methods = append(did.Methods, verificationMethod{
			ID: r.Kid, Type: "Multikey", Controller: id, Multibase: multikey(r.Alg, key),
			ValidFrom: r.ValidFrom, Expires: r.ValidTo, Revoked: r.RevokedAt, RevocationReason: r.RevocationReason,
		})
	}
	return document.Of("did.json", did)
}
