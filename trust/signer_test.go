package trust_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

var (
	keyBirth    = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	signingTime = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
)

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func docOf(text string) *document.Document { return sure(document.Parse("test.json", []byte(text))) }

// edited sets the value at a pointer, or removes it if value is empty.
func edited(doc *document.Document, pointer, value string) *document.Document {
	var raw document.Raw
	if value != "" {
		raw = document.Raw(value)
	}
	return sure(doc.Edit(map[string]document.Raw{pointer: raw}))
}

func keyOf(kid string) *trust.Signer {
	return sure(trust.GenerateKey(document.EdDSA, kid, "", keyBirth))
}

func TestSignKeepsTheRest(t *testing.T) {
	signer := keyOf("")
	for text, wantHash := range map[string]bool{
		"{\n\t\"z\": 1.50,\n\t\"x-a\": [1e20]\n}\n": false,
		`{}`:                                false,
		`{"kind": "Recall", "issuer": "a"}`: false,
		`{"kind": "Certification"}`:         true,
		`{"mission": "m", "seq": 0, "prev": "first"}`: true,
	} {
		signed := sure(signer.Sign(docOf(text), signingTime))
		if got := (trust.Keyring{signer.Record()}).Verify(signed, ""); got != trust.OK {
			t.Errorf("%s: %s", text, got)
		}
		if got := signed.At("/hash") != nil; got != wantHash {
			t.Errorf("%s: has a hash: %t", text, got)
		}
		if got := edited(edited(signed, "/signature", ""), "/hash", "").Bytes(); string(got) != text {
			t.Errorf("%s became %s", text, got)
		}
	}
	if signed := sure(signer.Sign(docOf(`{"hash": "stale"}`), signingTime)); string(signed.At("/hash")) != `"`+signed.Hash()+`"` {
		t.Errorf("the hash was not refreshed: %s", signed.Bytes())
	}
	if _, err := signer.Sign(docOf(`[]`), signingTime); err == nil {
		t.Error("an array was signed")
	}
}

func TestKeyFile(t *testing.T) {
	for _, alg := range document.EdDSA.Values() {
		dir := t.TempDir()
		path := filepath.Join(dir, "k")
		signer := sure(trust.GenerateKey(alg, "", "person:a", keyBirth))
		if err := signer.WriteFile(path); err != nil {
			t.Fatal(err)
		}
		if err := keyOf("").WriteFile(path); !errors.Is(err, fs.ErrExist) {
			t.Errorf("overwriting: %v", err)
		}
		if n := len(sure(os.ReadDir(dir))); n != 1 {
			t.Errorf("%d files were left", n)
		}
		read := sure(trust.ReadSigner(path))
		if got := (trust.Keyring{signer.Record()}).Verify(sure(read.Sign(docOf(`{}`), signingTime)), "person:a"); got != trust.OK {
			t.Errorf("%s read back: %s", alg, got)
		}

		file := docOf(string(sure(os.ReadFile(path))))
		for _, public := range []any{read.Record(), sure(trust.DecodeKeyring(file))} {
			if strings.Contains(string(sure(document.Marshal(public))), "privateKey") {
				t.Errorf("the secret is in a %T", public)
			}
		}
		if got := fmt.Sprintf("%+v", read); got != signer.Record().Kid {
			t.Errorf("printed as %s", got)
		}

		other := sure(trust.GenerateKey(alg, "", "", keyBirth)).Record()
		for pointer, value := range map[string]string{
			"/privateKey": `"AAAA"`, "/alg": `"RS256"`, "/kid": `"` + other.Kid + `"`, "/publicKey": `"` + other.PublicKey + `"`,
		} {
			if err := os.WriteFile(path, edited(file, pointer, value).Bytes(), 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := trust.ReadSigner(path); err == nil {
				t.Errorf("%s: a file with another %s was read", alg, pointer)
			}
		}
	}
}

func TestKeyFileThatOthersCanRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	path := filepath.Join(t.TempDir(), "k")
	if err := keyOf("").WriteFile(path); err != nil {
		t.Fatal(err)
	}
	if mode := sure(os.Stat(path)).Mode().Perm(); mode != 0o600 {
		t.Errorf("mode %o", mode)
	}
	for _, mode := range []os.FileMode{0o640, 0o604, 0o620} {
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
		if _, err := trust.ReadSigner(path); err == nil || !strings.Contains(err.Error(), "chmod 600") {
			t.Errorf("mode %o: %v", mode, err)
		}
	}
}
