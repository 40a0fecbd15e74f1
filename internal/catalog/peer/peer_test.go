package peer

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAPeerCannotSendUsElsewhere(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was called") }))
	defer other.Close()
	named := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/site/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case "/site/moved":
			http.Redirect(w, r, "/site/page", http.StatusFound)
		case "/site/page":
			w.Header().Set("ETag", `"1"`)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("twelve bytes"))
		default:
			http.Error(w, `{"detail": "no\u001b[2J"}`, http.StatusNotFound)
		}
	}))
	defer named.Close()
	p, err := New(named.URL+"/site/", nil)
	if err != nil {
		t.Fatal(err)
	}
	first, err := p.Do(t.Context(), Request{Path: "/moved"})
	if again, _ := p.Do(t.Context(), Request{Path: "/page", ETag: first.ETag}); err != nil || string(first.Body) != "twelve bytes" || !again.Unchanged {
		t.Errorf("got %+v, %v and then %+v", first, err, again)
	}
	for _, r := range []Request{{Path: "/away"}, {Path: "@" + other.Listener.Addr().String()}, {Path: "/../page"}, {Path: "/page", Limit: 11}} {
		if _, err := p.Do(t.Context(), r); err == nil || Final(err) {
			t.Errorf("%+v gives %v", r, err)
		}
	}
	if _, err := p.Do(t.Context(), Request{Path: "/none"}); !Final(err) || !errors.As(err, new(*Refusal)) || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
}
