package cli

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestDIDWebIsFetchedOnlyWhenNamed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is not read here")
	}
	var published atomic.Value
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, published.Load())
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	did := "did:web:" + strings.Replace(server.Listener.Addr().String(), ":", "%3A", 1)

	dir := t.TempDir()
	run := func(code int, args ...string) string {
		t.Helper()
		var stderr bytes.Buffer
		cmd := exec.Command("cookwala", args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		cmd.Env = append(os.Environ(), "SSL_CERT_FILE=ca.pem", "COOKWALA_DATA=data", "GORACE=atexit_sleep_ms=0")
		out, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != code {
			t.Fatalf("%s: %v: %s%s", args, err, out, &stderr)
		}
		return string(out)
	}
	run(0, "key", "new", "--kid", did+"#k1", "-o", "org.key")
	published.Store(run(0, "key", "show", "--did-document", "org.key"))
	run(0, "sign", "flatbread", "--key", "org.key", "-o", "signed.json")
	run(1, "key", "trust", did, "--for", "documents") // its certificate is unknown

	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(filepath.Join(dir, "ca.pem"), ca, 0o644); err != nil {
		t.Fatal(err)
	}
	run(1, "verify", "signed.json")
	run(0, "verify", "signed.json", "--keys", did)
	run(0, "key", "trust", did, "--for", "documents")
	run(0, "verify", "signed.json")
	if n := requests.Load(); n != 2 {
		t.Errorf("the DID was named twice and fetched %d times", n)
	}

	run(0, "key", "revoke", did, "--keys", "org.key")
	published.Store(run(0, "key", "show", "--did-document", "org.key"))
	run(0, "key", "trust", did, "--for", "documents")
	if got := run(1, "verify", "signed.json"); got != "key_revoked\n" {
		t.Errorf("after the revocation was published: %s", got)
	}
}

func TestSignedDocumentsFitThePublishedSchemas(t *testing.T) {
	dir := t.TempDir()
	run := func(stdin string, args ...string) string {
		t.Helper()
		var stdout, stderr strings.Builder
		if code := Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr); code != 0 {
			t.Fatalf("%s: exit code %d: %s", args, code, &stderr)
		}
		return stdout.String()
	}
	const mandate = `{"principal": "person:a", "agent": "agent:b", "scopes": ["plan_meals"], "expires": "2027-01-01T00:00:00Z"}`
	for _, alg := range []string{"EdDSA", "ES256"} {
		key := filepath.Join(dir, alg)
		record := run("", "key", "new", "--alg", alg, "-o", key)
		cert := run("", "certify", "flatbread", "--scheme", "vegan", "--key", key)
		for _, c := range []struct{ ref, text string }{
			{"common.schema.json#/$defs/KeyRecord", record},
			{"common.schema.json#/$defs/Certification", cert},
			{"common.schema.json#/$defs/Certification", run(cert, "revoke-cert", "-", "--key", key, "--reason", "ghee")},
			{"common.schema.json#/$defs/AgentMandate", run(mandate, "sign", "-", "--key", key)},
			{"core.schema.json#/$defs/Recall", run("", "sign", standardtest.Path(t, "examples", "core", "recall.json"), "--key", key)},
			{"recipe.schema.json", run("", "sign", "flatbread", "--key", key)},
		} {
			if err := standardtest.Schema(t, c.ref)([]byte(c.text)); err != nil {
				t.Errorf("%s, %s: %v", alg, c.ref, err)
			}
		}
	}
}
