package broker_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
)

func TestTLS(t *testing.T) {
	// The standard library's test server has a certificate for the loopback.
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	file := filepath.Join(t.TempDir(), "broker.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	own, leave, err := new(broker.Pool).Join(broker.Config{Listen: "127.0.0.1:0", CertFile: file, KeyFile: file}, plug)
	if err != nil {
		t.Fatal(err)
	}
	defer leave()

	for _, c := range []struct{ caFile, password, refusal string }{{file, "p", ""}, {"", "p", "certificate"}, {file, "q", "username or the password"}} {
		endpoint, err := link.At("mqtts://plug@"+own.Name, c.caFile)
		if err != nil {
			t.Fatal(err)
		}
		endpoint.Password = c.password
		changes := make(chan error, 100)
		l := link.Open(link.Config{Endpoint: endpoint, Topics: plug.Receives, Changed: func(err error) { changes <- err }})
		if err := <-changes; (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: %v", c, err)
		}
		l.Close()
	}
}
