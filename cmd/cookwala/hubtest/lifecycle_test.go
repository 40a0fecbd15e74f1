package hubtest

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
)

func TestSIGTERMWhileHeating(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	dir := t.TempDir()
	p := startHub(t, dir, "--speed", "5")
	p.heat("hot")

	// The signal comes once the stream is open, and the stream lasts to the end.
	var last string
	_ = p.follow(context.Background(), "0", func(_, event string) bool {
		if last == "" {
			must(t, p.cmd.Process.Signal(syscall.SIGTERM))
		}
		last = event
		return true
	})
	if code, log := p.exitCode(), string(p.stderr.from(0)); code != 0 || !strings.Contains(log, "heat cut off") {
		t.Errorf("want a cut-off and exit 0, got %d:\n%s", code, log)
	}
	if !strings.Contains(last, `"state":"stopped"`) {
		t.Errorf("the stream ended with %s", last)
	}
	// The reason shows that this was written on the way down, not at the restart.
	if r := soundFolder(startHub(t, dir))["hot"]; r.State != execution.Stopped || r.Reason != "the hub was shut down" {
		t.Errorf("the run is kept as %s", r.status)
	}
}

func TestSecondHubIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := startHub(t, dir, "--speed", "5")
	first.heat("hot")

	second := launchHub(t, dir)
	if code, said := second.exitCode(), string(second.stderr.from(0)); code != 1 || !strings.Contains(said, "another hub is running") {
		t.Errorf("exit %d: %s", code, said)
	}
	// Had it gone as far as recovery, it would have closed the first one's ledger.
	if ledger := first.get("/v1/executions/hot/ledger", nil); strings.Contains(string(ledger), `"closed"`) {
		t.Errorf("the run has been ended: %s", ledger)
	}
	first.end("hot")
	soundFolder(first)
}

func TestTLS(t *testing.T) {
	t.Parallel()
	certFile, keyFile, roots := selfSigned(t)
	p := startHub(t, t.TempDir(), "--tls-cert", certFile, "--tls-key", keyFile)
	p.transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	p.transport.ForceAttemptHTTP2 = true
	if !strings.HasPrefix(p.url, "https:") {
		t.Fatalf("the hub is at %s", p.url)
	}
	p.heat("hot")
	p.end("hot")
	soundFolder(p)

	p.url = strings.Replace(p.url, "https:", "http:", 1)
	if got, err := p.try(request{verb: read, id: "hot"}); err == nil && got.code != http.StatusBadRequest {
		t.Errorf("without TLS: %v", got)
	}
}

func selfSigned(t *testing.T) (certFile, keyFile string, roots *x509.CertPool) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)

	dir, certPEM := t.TempDir(), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	certFile, keyFile, roots = filepath.Join(dir, "hub.crt"), filepath.Join(dir, "hub.pem"), x509.NewCertPool()
	must(t, os.WriteFile(certFile, certPEM, 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	roots.AppendCertsFromPEM(certPEM)
	return certFile, keyFile, roots
}
