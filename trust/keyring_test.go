package trust_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func TestDIDKey(t *testing.T) {
	for _, alg := range document.EdDSA.Values() {
		signer := sure(trust.GenerateKey(alg, "", "", keyBirth))
		r := signer.Record()
		doc := sure(signer.Sign(docOf(`{}`), signingTime))
		if got := (trust.Keyring{sure(trust.ParseDIDKey(r.Owner()))}).Verify(doc, r.Owner()); got != trust.OK {
			t.Errorf("%s: %s", r.Kid, got)
		}
		if got := (trust.Keyring{}).Verify(doc, ""); got != trust.UnknownKey {
			t.Errorf("believed for resolving: %s", got)
		}
		for _, bad := range []string{r.Owner() + "1", r.Owner()[:30], strings.Replace(r.Owner(), ":z", ":z1", 1), "did:key:", "did:key:z0OIl", "did:web:a"} {
			if _, err := trust.ParseDIDKey(bad); err == nil {
				t.Errorf("%s was parsed", bad)
			}
		}
	}
}

func TestKidMustSpellItsKey(t *testing.T) {
	victim, path := keyOf("").Record(), filepath.Join(t.TempDir(), "key")
	if err := keyOf("did:web:a.example#k").WriteFile(path); err != nil {
		t.Fatal(err)
	}
	file := docOf(string(sure(os.ReadFile(path))))
	seed := sure(base64.RawURLEncoding.DecodeString(strings.Trim(string(file.At("/privateKey")), `"`)))
	impostor := sure(trust.DecodeKeyring(file))[0]
	impostor.Kid = victim.Kid

	header := `{"alg":"EdDSA","hash":"sha256:1","kid":"` + victim.Kid + `","signedAt":"2026-06-01T12:00:00Z"}`
	sig := document.Signature{
		Alg: document.EdDSA, Kid: victim.Kid, SignedAt: "2026-06-01T12:00:00Z",
		Sig: base64url(ed25519.Sign(ed25519.NewKeyFromSeed(seed), []byte(header))),
	}
	if got := (trust.Keyring{impostor}).VerifyHash(&sig, "", "sha256:1", ""); got != trust.KidMismatch || impostor.Check() == nil {
		t.Errorf("got %s and %v", got, impostor.Check())
	}
}

func TestDecodeKeyring(t *testing.T) {
	r := sure(trust.GenerateKey(document.ES256, "did:web:a.example#k", "", keyBirth)).Until(signingTime).Record()
	r.RevokedAt, r.RevocationReason = "2026-05-01T00:00:00Z", trust.Compromised
	one := sure(document.Of("", r))
	text := string(one.Bytes())
	for _, doc := range []*document.Document{one, docOf("[" + text + "]"), docOf(`{"keys": [` + text + "]}"), sure(trust.Keyring{r}.DIDDocument())} {
		if got, err := trust.DecodeKeyring(doc); err != nil || !reflect.DeepEqual(got, trust.Keyring{r}) {
			t.Errorf("%s: got %+v, %v", doc.Bytes(), got, err)
		}
	}
	for _, doc := range []*document.Document{docOf("{}"), docOf("7"), docOf("[{}]"), docOf(`{"keys": 1}`), edited(one, "/validTo", `""`), edited(one, "/publicKey", "")} {
		if _, err := trust.DecodeKeyring(doc); err == nil {
			t.Errorf("%s was decoded", doc.Bytes())
		}
	}
}

func TestDIDDocumentFromElsewhere(t *testing.T) {
	ed, ec := keyOf("").Record(), sure(trust.GenerateKey(document.ES256, "", "", keyBirth)).Record()
	point := sure(base64.RawURLEncoding.DecodeString(ec.PublicKey))
	doc := docOf(`{"@context": "https://www.w3.org/ns/did/v1", "id": "did:web:a.example", "verificationMethod": [
		{"id": "#ed", "controller": "did:web:b.example", "publicKeyJwk": {"kty": "OKP", "crv": "Ed25519", "x": "` + ed.PublicKey + `"}},
		{"id": "did:web:a.example#ec", "publicKeyJwk": {"kty": "EC", "crv": "P-256", "x": "` + base64url(point[1:33]) + `", "y": "` + base64url(point[33:]) + `"}},
		{"id": "#rsa", "publicKeyJwk": {"kty": "RSA", "n": "AQAB"}}]}`)
	keys := sure(trust.DecodeKeyring(doc))
	if len(keys) != 2 || !keys[0].SameKey(ed) || !keys[1].SameKey(ec) || keys[0].Kid != "did:web:a.example#ed" || keys[0].Owner() != "did:web:a.example" {
		t.Errorf("got %+v", keys)
	}
	if keys := sure(trust.DecodeKeyring(edited(doc, "/assertionMethod", `["#ec"]`))); len(keys) != 1 || !keys[0].SameKey(ec) {
		t.Errorf("keys that may not sign are in %+v", keys)
	}
	if _, err := trust.DecodeKeyring(edited(doc, "/verificationMethod/0/id", `"did:web:b.example#k"`)); err == nil {
		t.Error("one DID published a key of another")
	}
}
