// Package kannel connects the gateway to Kannel: an sms-service's get-url or
// post-url on the way in, and sendsms on the way out.
package kannel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

// A Provider is one Kannel.
type Provider struct {
	// Secret is in the service's URL, and is the password of the sendsms user.
	Secret string
	// SendURL is that of sendsms. Its query may set a username, an smsc and so on.
	SendURL *url.URL
}

// Kannel's numbers for how a message is coded.
const (
	eightBit = "1"
	ucs2     = "2"
)

// maxBody is far more than any message that can be parsed.
const maxBody = 64 << 10

// Answer writes the reply to a message. If it returns an error it has written
// nothing, and Kannel should be given a status that makes it try again.
func (p *Provider) Answer(w http.ResponseWriter, r *http.Request, receiver gateway.Receiver) error {
	query := r.URL.Query()
	given, wanted := sha256.Sum256([]byte(query.Get("secret"))), sha256.Sum256([]byte(p.Secret))
	if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 || p.Secret == "" {
		return rescue.Errorf(rescue.Forbidden, "the service's URL needs secret= and the secret that this server was given")
	}
	in := gateway.Incoming{From: cmp.Or(query.Get("from"), r.Header.Get("X-Kannel-From")), ID: query.Get("id"), Text: query.Get("text")}
	coding, charset := cmp.Or(query.Get("coding"), r.Header.Get("X-Kannel-Coding")), query.Get("charset")
	if r.Method == http.MethodPost {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			return rescue.Errorf(rescue.Invalid, "the body is cut short, or over %d bytes", maxBody)
		}
		_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		in.Text, charset = string(body), params["charset"]
	}
	if in.From == "" {
		return rescue.Errorf(rescue.Invalid, "there is no sender: set send-sender = true for a post-url, or put from=%%p in a get-url")
	}
	var (
		reply string
		err   error
	)
	if coding != eightBit { // which is data for a phone or its SIM, and nobody's words
		if in.Text, err = decode(in.Text, coding, charset); err != nil {
			return err
		}
		if reply, err = receiver.Receive(r.Context(), in); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "text/plain; charset=UTF-8")
	if sms.NeedsUCS2(reply) {
		w.Header().Set("X-Kannel-Coding", ucs2)
	}
	_, _ = io.WriteString(w, reply) // if Kannel has gone, it delivers again
	return nil
}

func decode(text, coding, charset string) (string, error) {
	if charset == "" && coding == ucs2 || strings.EqualFold(charset, "UCS-2") {
		charset = "UTF-16BE"
	}
	encoding, err := htmlindex.Get(cmp.Or(charset, "UTF-8"))
	if err != nil {
		return "", rescue.Errorf(rescue.Invalid, "the charset is not known; Kannel's own are UTF-8 and UTF-16BE")
	}
	return encoding.NewDecoder().String(text)
}

// The URL has the password, so it goes to no proxy and follows no redirect.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Send implements gateway.Sender.
func (p *Provider) Send(ctx context.Context, from, to, text string) error {
	target := *p.SendURL
	query := target.Query()
	query.Set("username", cmp.Or(query.Get("username"), "cookwala"))
	query.Set("password", p.Secret)
	query.Set("to", to)
	query.Set("text", text)
	query.Set("charset", "UTF-8")
	if from != "" && !query.Has("from") {
		query.Set("from", from)
	}
	if sms.NeedsUCS2(text) {
		query.Set("coding", ucs2)
	}
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return unreachable(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return unreachable(err)
	}
	defer response.Body.Close()
	// Kannel's own words may repeat the number. It gives 400 for faults in its
	// configuration too, so every failure is worth another try.
	switch response.StatusCode {
	case http.StatusOK, http.StatusAccepted:
		return nil
	case http.StatusForbidden:
		return errors.New("kannel answered 403: check the username and password of its sendsms-user")
	case http.StatusBadRequest:
		return errors.New("kannel answered 400: check its global-sender and its lists of allowed numbers")
	}
	return fmt.Errorf("kannel answered %d", response.StatusCode)
}

// unreachable drops the URL, with its number and password, from an error.
func unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return fmt.Errorf("cannot reach kannel: %w", err)
}
