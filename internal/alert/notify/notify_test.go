package notify_test

import (
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/alert/notify"
)

func send(t *testing.T, url, title string) error {
	t.Helper()
	address, err := notify.ParseAddress(url)
	if err != nil {
		t.Fatal(err)
	}
	n := notify.Notifier{
		Address: address, Token: "tk_1",
		Word: func(alert.Alert) notify.Words { return notify.Words{Lang: "ar", Title: title, Text: "نص"} },
		Link: func(r alert.Record) string { return "https://hub.example/alerts/" + r.ID },
	}
	return n.Notify(t.Context(), alert.Record{ID: "x1", Alert: alert.Alert{Key: "private", Kind: alert.Timer, Due: time.Unix(1800000000, 5)}}, 2)
}

type received struct {
	*http.Request
	body string
}

func receiver(t *testing.T) (string, <-chan received) {
	got := make(chan received, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got <- received{r, string(body)}
	}))
	t.Cleanup(server.Close)
	return server.URL, got
}

func TestNtfyGetsAnyTitleAsText(t *testing.T) {
	url, got := receiver(t)
	for _, title := range []string{"Rice", strings.Repeat("الأرز ", 19), "a\r\nEmail: x@example.com", "nul\x00"} {
		if err := send(t, "ntfy+"+url+"/topic/", title); err != nil {
			t.Fatal(err)
		}
		r := <-got
		h := r.Header
		if decoded, _ := new(mime.WordDecoder).DecodeHeader(h.Get("Title")); decoded != title || strings.ContainsFunc(h.Get("Title"), func(r rune) bool { return r > '~' }) {
			t.Errorf("%q arrives as %q", title, h.Get("Title"))
		}
		rest := strings.Join([]string{r.URL.Path, h.Get("Priority"), h.Get("Tags"), h.Get("Click"), h.Get("Authorization"), h.Get("Email"), r.body}, "|")
		if rest != "/topic|5|alarm_clock|https://hub.example/alerts/x1|Bearer tk_1||نص" {
			t.Errorf("got %s", rest)
		}
	}
}

func TestAWebhookGetsJSON(t *testing.T) {
	url, got := receiver(t)
	if err := send(t, url+"/hook?k=1", `"Rice"`); err != nil {
		t.Fatal(err)
	}
	const want = `{"id":"x1","kind":"timer","lang":"ar","title":"\"Rice\"","text":"نص","link":"https://hub.example/alerts/x1","due":"2027-01-15T08:00:00Z","nth":2}`
	if r := <-got; r.body != want || r.RequestURI != "/hook?k=1" || r.Header.Get("Content-Type") != "application/json" {
		t.Errorf("%s got %s", r.RequestURI, r.body)
	}
}

func TestAFailureSaysWhyButNotWhere(t *testing.T) {
	elsewhere, reached := receiver(t)
	answering := func(status int) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere+r.URL.Path, status) }))
		t.Cleanup(server.Close)
		return server
	}
	untrusted := httptest.NewTLSServer(nil)
	defer untrusted.Close()
	cutOff := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer cutOff.Close()
	for want, server := range map[string]*httptest.Server{
		"redirects are not followed": answering(307), "check the token": answering(403), "429 Too Many": answering(429),
		"not trusted": untrusted, "could not be reached": cutOff,
	} {
		err := send(t, "ntfy+"+server.URL+"/secret", "Rice")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if len(reached) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]notify.Format{
		"https://ntfy.example/secret": notify.Ntfy, "ntfy+http://push.example:8080/sub/secret?auth=x": notify.Ntfy,
		"webhook+https://ntfy.example": notify.Webhook, "https://home.example/secret": notify.Webhook,
		"secret": "", "ntfy+https://push.example": "", "ntfy+https://push.example/secret,other": "", "mail+https://a.example/secret": "",
		"ftp://a.example/secret": "", "https:///secret": "", "https://a.example/secret%zz": "",
	} {
		a, err := notify.ParseAddress(text)
		if a.Format != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%s is %q, %v", text, a.Format, err)
		}
	}
}
