package didweb

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func TestURL(t *testing.T) {
	for did, want := range map[string]string{
		"did:web:example.org#k1":           "https://example.org/.well-known/did.json",
		"did:web:example.org%3A8443:a:b.c": "https://example.org:8443/a/b.c/did.json",
		"did:web:":                         "",
		"did:web:example.org/a":            "",
		"did:web:example.org:..":           "",
		"did:web:a%40example.org":          "",
		"did:web:example.org?a":            "",
	} {
		if got, err := URL(did); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", did, got, err)
		}
	}
}

func TestFetch(t *testing.T) {
	elsewhere := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a redirect to another host was followed")
	}))
	defer elsewhere.Close()
	mux := http.NewServeMux()
	server := httptest.NewTLSServer(mux)
	defer server.Close()
	host := server.Listener.Addr().String()
	did := Prefix + strings.Replace(host, ":", "%3A", 1)

	serve := func(path string, body []byte) {
		mux.HandleFunc(path+"/did.json", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
	}
	publish := func(path, kid string) {
		signer, err := trust.GenerateKey(document.EdDSA, kid, "", time.Now())
		if err != nil {
			t.Fatal(err)
		}
		doc, err := trust.Keyring{signer.Record()}.DIDDocument()
		if err != nil {
			t.Fatal(err)
		}
		serve(path, doc.Bytes())
	}
	publish("/.well-known", did+"#k")
	publish("/new", did+":moved#k")
	publish("/impostor", "did:web:example.org#k")
	serve("/record", fmt.Appendf(nil, `{"kid": "%s:record#k", "publicKey": "AA", "actor": "person:a"}`, did))
	serve("/large", make([]byte, maxSize+1))
	serve("/page", []byte("<html>"))
	for path, to := range map[string]string{
		"moved": "/new/did.json", "loop": "/loop/did.json", "away": elsewhere.URL, "plain": "http://" + host + "/new/did.json",
	} {
		mux.Handle("/"+path+"/did.json", http.RedirectHandler(to, http.StatusFound))
	}

	for suffix, want := range map[string]string{
		"": "", "#k": "", ":moved": "",
		"#other":    "has no signing key",
		":impostor": "is not the DID document of",
		":record":   "is not the DID document of",
		":absent":   "status 404",
		":large":    "limit of 256 KiB",
		":page":     "did.json:1:1",
		":loop":     "limit of 3 redirects",
		":away":     "is not followed",
		":plain":    "is not followed",
	} {
		keys, err := Fetch(t.Context(), server.Client().Transport, did+suffix)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) || (len(keys) == 1) != (want == "") {
			t.Errorf("%q: got %d keys and %v, want %q", suffix, len(keys), err, want)
		}
	}
}

// A silent transport opens no connection and never answers.
type silent struct{}

func (silent) RoundTrip(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestFetchGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		if _, err := Fetch(t.Context(), silent{}, "did:web:a.example"); err == nil || time.Since(start) != timeout {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
	})
}
