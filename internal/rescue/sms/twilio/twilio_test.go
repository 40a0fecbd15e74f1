package twilio

import (
	"context"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // Twilio's choice
	"encoding/base64"
	"errors"
	"fmt"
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
	return in.From + in.ID + in.Text, nil
}

func TestAnswer(t *testing.T) {
	const base = "https://rescue.example"
	for _, c := range []struct{ form, signed, want string }{
		{"From=1&MessageSid=2&Body=%3Cb%3E", base + "/sms?a=bBody<b>From1MessageSid2", "<Response><Message>12&lt;b&gt;</Message></Response>"},
		{"Body=STOP&OptOutType=STOP", base + "/sms?a=bBodySTOPOptOutTypeSTOP", "<Response></Response>"},
		{"From=1&MessageStatus=sent", base + "/sms?a=bFrom1MessageStatussent", "<Response></Response>"},
		{"From=9&Body=x", base + "/sms?a=bBodyxFrom1", ""},
		{"From=1&Body=x", "https://other.example/sms?a=bBodyxFrom1", ""},
	} {
		mac := hmac.New(sha1.New, []byte("token"))
		mac.Write([]byte(c.signed))
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/sms?a=b", strings.NewReader(c.form))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		r.Header.Set("X-Twilio-Signature", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		err := (&Provider{Token: "token"}).Answer(w, r, base, echo{})
		if _, got, _ := strings.Cut(w.Body.String(), "\n"); got != c.want || rescue.Is(err, rescue.Forbidden) != (c.want == "") {
			t.Errorf("%s: got %q, %v", c.form, w.Body, err)
		}
	}
}

func TestSend(t *testing.T) {
	const to = "+12025550143"
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "AC1" || password != "token" || r.URL.Path != "/2010-04-01/Accounts/AC1/Messages.json" || r.PostFormValue("To") != to {
			t.Errorf("got %+v", r)
		}
		var status, code int
		_, _ = fmt.Sscan(r.PostFormValue("Body"), &status, &code)
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"code":%d,"message":"about %s"}`, code, to)
	}))
	defer mock.Close()
	api, _ := url.Parse(mock.URL)
	p := &Provider{Token: "token", Account: "AC1", API: api}
	if err := p.Send(t.Context(), "+12025550100", to, "201 0"); err != nil {
		t.Error(err)
	}
	for answer, final := range map[string]bool{"400 21211": true, "401 20003": false, "429 20429": false, "503 0": false} {
		if err := p.Send(t.Context(), "+12025550100", to, answer); err == nil || errors.Is(err, gateway.ErrUndeliverable) != final || strings.Contains(err.Error(), to[1:]) {
			t.Errorf("%s: %v", answer, err)
		}
	}
	if err := p.Send(t.Context(), "", to, "201 0"); err == nil || !strings.Contains(err.Error(), "settings --sms") {
		t.Errorf("without a number of its own: %v", err)
	}
}
