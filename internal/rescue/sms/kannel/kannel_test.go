package kannel

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

type echo struct{}

func (echo) Receive(_ context.Context, in gateway.Incoming) (string, error) {
	return in.From + "," + in.ID + "," + in.Text, nil
}

func TestAnswer(t *testing.T) {
	for _, c := range []struct {
		query, body, want, coding string
		refusal                   rescue.Code
	}{
		{query: "secret=s&from=%2B201&id=7&text=caf%C3%A9", want: "+201,7,café"},
		{query: "secret=s&from=201&text=caf%E9&charset=WINDOWS-1252", want: "201,,café"},
		{query: "secret=s&from=201&text=%06%0A%00A&coding=2", want: "201,,؊A", coding: "2"},
		{query: "secret=s&from=201&text=%01%02&coding=1"},
		{query: "secret=s&from=201", body: "\x06\x45", want: "201,,م", coding: "2"},
		{query: "secret=s&from=201", body: strings.Repeat("x", maxBody+1), refusal: rescue.Invalid},
		{query: "secret=s&from=201&charset=klingon", refusal: rescue.Invalid},
		{query: "secret=s&text=HELP", refusal: rescue.Invalid},
		{query: "secret=t&from=201&text=HELP", refusal: rescue.Forbidden},
		{query: "from=201&text=HELP", refusal: rescue.Forbidden},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+c.query, strings.NewReader(c.body))
		if c.body != "" {
			r.Method = http.MethodPost
			r.Header.Set("Content-Type", `text/plain; charset="UTF-16BE"`)
		}
		err := (&Provider{Secret: "s"}).Answer(w, r, echo{})
		if err != nil && !rescue.Is(err, c.refusal) || err == nil && c.refusal != "" || w.Body.String() != c.want || w.Header().Get("X-Kannel-Coding") != c.coding {
			t.Errorf("%s: got %q, %v, %v", c.query, w.Body, w.Header(), err)
		}
	}
}

func TestSendKeepsNumberAndPasswordOutOfErrors(t *testing.T) {
	const to, secret = "+12025550143", "sesame"
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.FormValue("text") {
		case "hang up":
			panic(http.ErrAbortHandler)
		case "م&x=1":
			if want := "charset=UTF-8&coding=2&from=5000&password=sesame&smsc=modem&text=%D9%85%26x%3D1&to=%2B12025550143&username=bank"; r.URL.RawQuery != want {
				t.Errorf("the query is %s", r.URL.RawQuery)
			}
			w.WriteHeader(http.StatusAccepted)
		default:
			http.Error(w, "Number(s) "+to+" has/have been denied", http.StatusBadRequest)
		}
	}))
	defer mock.Close()
	address, _ := url.Parse(mock.URL + "?smsc=modem&username=bank")
	p := &Provider{Secret: secret, SendURL: address}
	if err := p.Send(t.Context(), "5000", to, "م&x=1"); err != nil {
		t.Error(err)
	}
	for _, text := range []string{"hang up", "denied"} {
		if err := p.Send(t.Context(), "", to, text); err == nil || errors.Is(err, gateway.ErrUndeliverable) || strings.Contains(err.Error(), to[1:]) || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
