package cli

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/lan"
)

// A homeHub is the hub command on this machine's own address, and a browser.
type homeHub struct {
	*testing.T
	url, code, greeting string
	browser             *http.Client
	// stop ends the hub, and returns its log.
	stop func() string
}

func startHomeHub(t *testing.T, flags ...string) *homeHub {
	t.Setenv("COOKWALA_HUB_TOKEN", "")
	ctx, cancel := context.WithCancel(t.Context())
	greeting, stdout := io.Pipe()
	var log strings.Builder
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		Run(ctx, append([]string{"hub", "--port", "0", "--bind", "127.0.0.1"}, flags...), nil, stdout, &log)
	}()
	h := &homeHub{T: t, stop: func() string { cancel(); <-ended; return log.String() }}
	t.Cleanup(func() { h.stop() })
	for lines := bufio.NewScanner(greeting); h.code == "" && lines.Scan(); {
		h.greeting += lines.Text() + "\n"
		_, h.code, _ = strings.Cut(lines.Text(), "Pairing code: ")
	}
	greeting.Close()
	if h.url = regexp.MustCompile(`https?://[\d.:]+`).FindString(h.greeting); h.code == "" {
		t.Fatalf("the hub did not start: %s", h.stop())
	}
	jar, _ := cookiejar.New(nil)
	h.browser = &http.Client{Jar: jar}
	return h
}

func (h *homeHub) trust(file string) {
	config, err := trustingOnly(file)
	if err != nil {
		h.Fatal(err)
	}
	h.browser.Transport = &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}
}

// post wants this status, after any redirects, and returns the page and its connection.
func (h *homeHub) post(status int, path string, form url.Values) (string, *tls.ConnectionState) {
	h.Helper()
	resp, err := h.browser.PostForm(h.url+path, form)
	if err != nil {
		h.Fatal(err)
	}
	defer resp.Body.Close()
	page, _ := io.ReadAll(resp.Body)
	if resp.StatusCode != status {
		h.Fatalf("%s gave %s", path, resp.Status)
	}
	return string(page), resp.TLS
}

func TestAHubOnTheHomeNetworkPairsItsFirstOperator(t *testing.T) {
	t.Chdir(t.TempDir())
	h := startHomeHub(t, "--lan", "--data", "d")
	h.trust("d/lan.crt")
	_, connection := h.post(401, "/alerts/test", nil)
	fingerprint := lan.Fingerprint(&tls.Certificate{Certificate: [][]byte{connection.PeerCertificates[0].Raw}})
	if !strings.Contains(h.greeting, fingerprint) || !strings.Contains(h.greeting, "█") {
		t.Errorf("the certificate is %s, and the hub says:\n%s", fingerprint, h.greeting)
	}
	pairing := url.Values{"code": {h.code}, "name": {"Kitchen tablet"}, "back": {"/operator"}}
	if page, _ := h.post(200, "/pair", pairing); !strings.Contains(page, "Kitchen tablet") {
		t.Errorf("the operator's page is %s", page)
	}
	h.post(401, "/pair", pairing)
	if log := h.stop(); strings.Contains(log, h.code) || strings.Contains(log, "cw_") || !strings.Contains(log, "was paired") {
		t.Errorf("the log is %s", log)
	}

	again := startHomeHub(t, "--lan", "--data", "d")
	again.browser = h.browser
	again.post(200, "/alerts/test", nil)

	own := startHomeHub(t, "--lan", "--data", "other", "--tls-cert", "d/lan.crt", "--tls-key", "d/lan.key")
	own.trust("d/lan.crt")
	own.post(401, "/alerts/test", nil)
	if !strings.Contains(own.greeting, fingerprint) || strings.Contains(own.greeting, "its own certificate") {
		t.Errorf("with the operator's certificate, the hub says:\n%s", own.greeting)
	}
}

func TestAnAlertReachesEachNotifier(t *testing.T) {
	t.Chdir(t.TempDir())
	var (
		message struct {
			Kind string `json:"kind"`
			Lang string `json:"lang"`
			Link string `json:"link"`
		}
		hooked, pushed = make(chan error, 1), make(chan http.Header, 1)
	)
	mux := http.NewServeMux()
	mux.HandleFunc("/secret-hook", func(_ http.ResponseWriter, r *http.Request) { hooked <- json.UnmarshalRead(r.Body, &message) })
	mux.HandleFunc("/secret-topic", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		pushed <- r.Header
		<-r.Context().Done() // and the hub has to shut down all the same
	})
	receiver := httptest.NewServer(mux)
	t.Cleanup(receiver.Close)
	t.Setenv("COOKWALA_NTFY_TOKEN", "tk_secret")

	h := startHomeHub(t, "--pair", "--data", "d", "--verbose", "--notify-lang", "ar", "--notify", "ntfy+"+receiver.URL+"/secret-topic", "--notify", receiver.URL+"/secret-hook")
	h.post(200, "/pair", url.Values{"code": {h.code}})
	page, _ := h.post(200, "/alerts/test", nil)
	if err := <-hooked; err != nil || message.Kind != "test" || message.Lang != "ar" || !strings.HasPrefix(message.Link, h.url+"/alerts/") {
		t.Errorf("the webhook got %+v, %v", message, err)
	}
	if header := <-pushed; header.Get("Authorization") != "Bearer tk_secret" || header.Get("Click") != message.Link {
		t.Errorf("ntfy got %v", header)
	}
	if shown := h.greeting + page + h.stop(); strings.Contains(shown, "secret") {
		t.Errorf("a secret is shown: %s", shown)
	}
}
