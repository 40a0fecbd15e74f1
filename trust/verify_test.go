package trust_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

const recall = `{"kind": "Recall", "issuer": "did:web:a.example", "hash": "", "x-lot": 7}`

var base64url = base64.RawURLEncoding.EncodeToString

// Each fault is added to all those before it, so each verdict is shown to
// outrank the ones above.
func TestVerdictsInOrder(t *testing.T) {
	for _, alg := range document.EdDSA.Values() {
		signer := sure(trust.GenerateKey(alg, "did:web:a.example#k", "", keyBirth))
		r, doc := signer.Record(), sure(signer.Sign(docOf(recall), signingTime))
		set := func(pointer, value string) { doc = edited(doc, pointer, value) }
		for i, step := range []struct {
			fault func()
			want  trust.Reason
		}{
			{func() {}, trust.OK},
			{func() { r.ValidFrom, r.ValidTo = "2026-06-01 14:00:00+02:00", "2026-06-01t12:00:00z" }, trust.OK},
			{func() { r.RevokedAt, r.RevocationReason = "2026-06-01T12:00:01Z", "superseded" }, trust.OK},
			{func() { set("/hash", `"sha256:`+strings.Repeat("0", 64)+`"`) }, trust.HashMismatch},
			{func() { r.Actor = "did:web:b.example" }, trust.WrongActor},
			{func() { set("/x-lot", "8") }, trust.BadSignature},
			{func() { r.PublicKey = "?" }, trust.BadSignature},
			{func() { r.RevokedAt = "2026-06-01T12:00:00Z" }, trust.KeyRevoked},
			{func() { r.RevokedAt = "soon" }, trust.InvalidTimestamp},
			{func() { r.ValidTo = "2026-06-01T11:59:59Z" }, trust.KeyNotValid},
			{func() { r.ValidTo = "2027-02-30T00:00:00Z" }, trust.InvalidTimestamp},
			{func() { r.ValidFrom = "2026-06-01T12:00:01Z" }, trust.KeyNotValid},
			{func() { r.ValidFrom = "" }, trust.InvalidTimestamp},
			{func() { r.ValidFrom = "2027-01-01T00:00:00Z"; set("/signature/signedAt", `"2026-06-01"`) }, trust.InvalidTimestamp},
			{func() { r.Alg = "none"; set("/signature/alg", `"none"`) }, trust.AlgNotSupported},
			{func() { r.Alg = alg }, trust.AlgMismatch},
			{func() { r.Kid += "2" }, trust.UnknownKey},
			{func() { set("/signature/signedAt", `""`) }, trust.UnsignedTime},
			{func() { set("/signature", "{}") }, trust.Unsigned},
			{func() { set("/signature", "null") }, trust.Unsigned},
			{func() { set("/signature", "") }, trust.Unsigned},
		} {
			step.fault()
			if got := (trust.Keyring{r}).Verify(doc, "did:web:a.example"); got != step.want || got.Explain() == string(got) {
				t.Errorf("%s, step %d: got %s (%s), want %s", alg, i, got, got.Explain(), step.want)
			}
		}
	}
}

func TestSignatureCoversItsHeader(t *testing.T) {
	signer := keyOf("did:web:a.example#k")
	keys := trust.Keyring{signer.Record()}
	sig := sure(signer.SignHash("Event", "sha256:1", signingTime))
	respelled, padded := sig, sig
	respelled.SignedAt, padded.Sig = "2026-06-01T12:00:00+00:00", sig.Sig+"\n"
	for name, got := range map[string]trust.Reason{
		"another kind":       keys.VerifyHash(&sig, "Checkpoint", "sha256:1", ""),
		"no kind":            keys.VerifyHash(&sig, "", "sha256:1", ""),
		"the time respelled": keys.VerifyHash(&respelled, "Event", "sha256:1", ""),
		"the sig respelled":  keys.VerifyHash(&padded, "Event", "sha256:1", ""),
	} {
		if got != trust.BadSignature {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// The signature is made here as a hardware key would make it.
func TestES256Encodings(t *testing.T) {
	key := sure(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	digest := sha256.Sum256([]byte(`{"alg":"ES256","hash":"sha256:1","kid":"<é>#k","signedAt":"2026-06-01T12:00:00Z"}`))
	r, s, err := ecdsa.Sign(rand.Reader, key, digest[:])
	if err != nil {
		t.Fatal(err)
	}
	point := sure(key.PublicKey.Bytes())
	for _, public := range [][]byte{point, append([]byte{2 + point[64]%2}, point[1:33]...)} {
		keys := trust.Keyring{{Kid: "<é>#k", Alg: document.ES256, PublicKey: base64url(public), ValidFrom: "2026-01-01T00:00:00Z"}}
		for want, encoded := range map[trust.Reason][]byte{
			trust.OK:           append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...),
			trust.BadSignature: sure(ecdsa.SignASN1(rand.Reader, key, digest[:])),
		} {
			sig := document.Signature{Alg: document.ES256, Kid: "<é>#k", Sig: base64url(encoded), SignedAt: "2026-06-01T12:00:00Z"}
			if got := keys.VerifyHash(&sig, "", "sha256:1", ""); got != want {
				t.Errorf("a point of %d bytes, a signature of %d: %s", len(public), len(encoded), got)
			}
		}
	}
}

func TestCompromisedKeyCannotBackdate(t *testing.T) {
	signer := keyOf("did:web:a.example#k")
	doc := sure(signer.Sign(docOf(recall), signingTime))
	good, lost := signer.Record(), signer.Record()
	lost.RevokedAt, lost.RevocationReason = "2026-07-01T00:00:00Z", trust.Compromised
	alias, undated, retired := lost, lost, lost
	alias.Kid, undated.RevokedAt = "did:web:a.example#other", ""
	retired.RevokedAt, retired.RevocationReason = "2026-05-01T00:00:00Z", "retired"

	revocation := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	keys := trust.Keyring{lost}
	if got := keys.SeenAt(revocation.Add(-time.Second)).Verify(doc, ""); got != trust.OK {
		t.Errorf("known to predate the revocation: %s", got)
	}
	for name, keys := range map[string]trust.Keyring{
		"by its own date":           keys,
		"first seen too late":       keys.SeenAt(revocation),
		"lost at an unknown time":   trust.Keyring{undated}.SeenAt(signingTime),
		"lost under another kid":    {good, alias},
		"an old record comes first": {good, retired},
		"an old record comes last":  {retired, good},
	} {
		if got := keys.Verify(doc, ""); got != trust.KeyRevoked {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestSignatory(t *testing.T) {
	for text, want := range map[string]string{
		`{"kind": "Recall", "issuer": "a"}`:                         "a recalls",
		`{"kind": "Recall", "issuer": ["a"]}`:                       `["a"] recalls`,
		`{"kind": "Recall", "issuer": ""}`:                          `"" recalls`,
		`{"kind": "Certification", "authority": {"id": "a"}}`:       "a certifications",
		`{"principal": "a", "agent": "b"}`:                          "a mandates",
		`{"mission": "m", "seq": 0, "head": "h", "sequencer": "a"}`: "a ledgers",
		`{"mission": "m", "seq": 0, "prev": "h", "actor": "a"}`:     " ledgers",
		`{"kind": "ConformanceReport"}`:                             " reports",
		`{"id": "soup"}`:                                            " documents",
	} {
		if actor, purpose := trust.Signatory(docOf(text)); fmt.Sprint(actor, " ", purpose) != want {
			t.Errorf("%s: got %q and %s", text, actor, purpose)
		}
	}
}

func TestPublishedEventsAndCheckpointsVerifyAsDocuments(t *testing.T) {
	var list []struct {
		Input struct {
			Events     []document.Raw `json:"events"`
			Checkpoint document.Raw   `json:"checkpoint"`
			Keys       trust.Keyring  `json:"keys"`
		} `json:"input"`
		Expected struct {
			OK bool `json:"ok"`
		} `json:"expected"`
	}
	if err := published(t, "conformance", "ledger.json").Decode(&list); err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, v := range list {
		if !v.Expected.OK || v.Input.Checkpoint == nil {
			continue
		}
		for _, raw := range append(v.Input.Events, v.Input.Checkpoint) {
			ran++
			doc := docOf(string(raw))
			actor, _ := trust.Signatory(doc)
			if got := v.Input.Keys.Verify(doc, actor); got != trust.OK {
				t.Errorf("%s: %s", raw, got)
			}
		}
	}
	if ran == 0 {
		t.Error("found no good checkpoint")
	}
}

// Whatever verifies must say what was signed, or disclose part of it.
func FuzzVerify(f *testing.F) {
	// Workers are separate processes, so they need one key between them.
	path := f.TempDir() + "/key"
	const file = `{"kid": "did:web:a.example#k", "alg": "EdDSA", "validFrom": "2026-01-01T00:00:00Z",
		"publicKey": "O2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik", "privateKey": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}`
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		f.Fatal(err)
	}
	signer := sure(trust.ReadSigner(path))
	keys := trust.Keyring{signer.Record()}
	const salted = `["0123456789abcdefghijkl",[1]]`
	full := sure(signer.Sign(docOf(`{"kind": "Certification", "authority": {"id": "did:web:a.example"}, "status": "valid", "issuedAt": "2026-06-01T00:00:00Z",
		"x-a": {"digest": "`+docOf(salted).Hash()+`", "salt": "0123456789abcdefghijkl", "value": [1]}}`), signingTime))
	sealed := sure(trust.Disclose(full))
	for _, seed := range []*document.Document{full, sealed, sure(keys.DIDDocument()), docOf(file)} {
		f.Add(seed.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := document.Parse("", data)
		if err != nil {
			return
		}
		if foreign, err := trust.DecodeKeyring(doc); err == nil {
			foreign.Verify(full, "") // must not panic
		}
		good := keys.Verify(doc, "") == trust.OK
		if good && doc.Hash() != sealed.Hash() && doc.Hash() != full.Hash() {
			t.Error("something else verifies")
		}
		if !good && keys.VerifyCertification(doc, "", signingTime) == trust.OK {
			t.Error("certified without a good signature")
		}
		if signed, err := signer.Sign(doc, signingTime); err == nil && keys.Verify(signed, "") != trust.OK {
			t.Errorf("a fresh signature fails: %s", signed.Bytes())
		}
	})
}
