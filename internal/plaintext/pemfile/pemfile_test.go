package pemfile_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{"hub.example"}}
	der, err := x509.CreateCertificate(nil, template, template, key.Public(), key)
	must(err)
	certificate, err := x509.ParseCertificate(der)
	must(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(err)
	certText := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	keyText := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
	want := x509.NewCertPool()
	want.AddCert(certificate)

	for name, save := range map[string]func(string) string{
		"clean":    func(text string) string { return text },
		"Notepad":  func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"lone CR":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"indented": func(text string) string { return "  " + strings.ReplaceAll(text, "\n", " \n  ") },
		"joined":   func(text string) string { return "\uFEFFA title\n\uFEFF" + text },
		"PowerShell": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return text
		},
	} {
		certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
		must(os.WriteFile(certFile, []byte(save(certText)), 0o600))
		must(os.WriteFile(keyFile, []byte(save(keyText)), 0o600))
		if pool, err := pemfile.Pool(certFile); err != nil || !pool.Equal(want) {
			t.Errorf("%s: the pool is not the clean file's: %v", name, err)
		}
		if pair, err := pemfile.KeyPair(certFile, keyFile); err != nil || !key.Equal(pair.PrivateKey) {
			t.Errorf("%s: the pair is not the clean files': %v", name, err)
		}
	}
}
