package trust_test

import (
	"testing"

	"github.com/cookwala/cookwala/trust"
)

func TestDisclosuresFilledIn(t *testing.T) {
	signer := keyOf("")
	keys := trust.Keyring{signer.Record()}
	plain := docOf(`{"hash": "", "diners": [{"diet": "vegan"}, null], "file": {"digest": "sha256:1", "value": 2, "unit": "kB"}}`)
	full := sure(signer.Sign(sure(trust.Conceal(plain, "/diners/0/diet", "/diners/1")), signingTime))
	sealed := sure(trust.Disclose(full))
	if sealed.At("/diners/0/diet/value") != nil || sealed.At("/diners/1/salt") != nil || string(sealed.At("/file")) != string(plain.At("/file")) {
		t.Errorf("sealed as %s", sealed.Bytes())
	}
	if again := sure(trust.Conceal(plain, "/diners/1")); string(again.At("/diners/1/digest")) == string(full.At("/diners/1/digest")) {
		t.Error("one value gave one digest twice")
	}

	const diet = "/diners/0/diet"
	part := sure(trust.Disclose(full, diet))
	for name, c := range map[string]struct{ got, want trust.Reason }{
		"all":                {keys.Verify(full, ""), trust.OK},
		"some":               {keys.Verify(part, ""), trust.OK},
		"none":               {keys.Verify(sealed, ""), trust.OK},
		"another value":      {keys.Verify(edited(part, diet+"/value", `"any"`), ""), trust.BadDisclosure},
		"no salt":            {keys.Verify(edited(part, diet+"/salt", ""), ""), trust.BadDisclosure},
		"no value":           {keys.Verify(edited(part, diet+"/value", ""), ""), trust.BadDisclosure},
		"another disclosure": {keys.Verify(edited(part, diet, string(full.At("/diners/1"))), ""), trust.BadSignature},
		"a member added":     {keys.Verify(edited(part, diet+"/x-note", "1"), ""), trust.BadSignature},
		"the hash edited":    {keys.Verify(edited(part, "/hash", `"`+part.Hash()+`"`), ""), trust.HashMismatch},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", name, c.got, c.want)
		}
	}
}

func TestShortSalt(t *testing.T) {
	for salt, want := range map[string]bool{"0123456789abcdefghijkl": true, "0123456789abcdefghijk": false} {
		d := trust.Disclosure{Digest: docOf(`["` + salt + `",1]`).Hash(), Salt: salt, Value: []byte("1.0")}
		if d.Verify() != want {
			t.Errorf("a salt of %d characters: %t", len(salt), !want)
		}
	}
}

func TestConcealRefuses(t *testing.T) {
	doc := docOf(`{"kind": "Certification", "authority": {"id": "a"}, "a": {"b": 1}}`)
	for _, pointers := range [][]string{{""}, {"a"}, {"/absent"}, {"/kind"}, {"/authority"}, {"/a", "/a/b"}, {"/a/b", "/a"}, {"/a", "/a"}} {
		if _, err := trust.Conceal(doc, pointers...); err == nil {
			t.Errorf("%q was concealed", pointers)
		}
	}
}
