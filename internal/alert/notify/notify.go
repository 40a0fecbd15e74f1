// Package notify carries alerts over HTTP, to an ntfy topic or a webhook.
package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/alert"
)

// Words are all that a message says.
type Words struct{ Lang, Title, Text string }

// A Notifier implements alert.Notifier.
type Notifier struct {
	Address
	// Token, if set, is sent as a bearer token.
	Token string
	// Word chooses what to say about an alert, and Link where a tap leads, if anywhere.
	Word func(alert.Alert) Words
	Link func(alert.Record) string
}

// Name implements alert.Notifier.
func (n *Notifier) Name() string { return string(n.Format) }

// client goes to the address that it is given and no other: it takes no proxy
// from the environment, and follows no redirect.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Notify implements alert.Notifier.
func (n *Notifier) Notify(ctx context.Context, r alert.Record, nth int) error {
	words := n.Word(r.Alert)
	m := message{ID: r.ID, Kind: r.Kind, Lang: words.Lang, Title: words.Title, Text: words.Text, Due: r.Due.UTC().Truncate(time.Second), Nth: nth}
	if n.Link != nil {
		m.Link = n.Link(r)
	}
	encode := m.forWebhook
	if n.Format == Ntfy {
		encode = m.forNtfy
	}
	header := http.Header{"User-Agent": {"cookwala"}}
	body, err := encode(header)
	if err != nil {
		return err
	}
	if n.Token != "" {
		header.Set("Authorization", "Bearer "+n.Token)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, n.url.String(), bytes.NewReader(body))
	if err != nil {
		return withoutAddress(err)
	}
	req.Header = header
	resp, err := client.Do(req)
	if err != nil {
		return withoutAddress(err)
	}
	defer resp.Body.Close()
	return refusal(resp.StatusCode)
}

// A message is also the webhook's body.
type message struct {
	ID    string     `json:"id"`
	Kind  alert.Kind `json:"kind"`
	Lang  string     `json:"lang"`
	Title string     `json:"title"`
	Text  string     `json:"text"`
	Link  string     `json:"link,omitzero"`
	Due   time.Time  `json:"due"`
	Nth   int        `json:"nth"`
}

func (m message) forWebhook(h http.Header) ([]byte, error) {
	h.Set("Content-Type", "application/json")
	return json.Marshal(m)
}

// looks are ntfy's priority, from 1 to 5, and the tag that it shows as an emoji.
var looks = map[alert.Kind]struct{ priority, tag string }{
	alert.Emergency:   {"5", "sos"},
	alert.Safety:      {"5", "rotating_light"},
	alert.NeedsPerson: {"5", "raised_hand"},
	alert.Unfinished:  {"4", "warning"},
	alert.HeatUnknown: {"5", "rotating_light"},
	alert.CheckIn:     {"4", "bell"},
	alert.Timer:       {"5", "alarm_clock"},
	alert.MissionAsks: {"4", "question"},
	alert.MissionNews: {"3", "memo"},
	alert.Ready:       {"4", "plate_with_cutlery"},
	alert.Test:        {"5", "bell"},
}

func (m message) forNtfy(h http.Header) ([]byte, error) {
	h.Set("Content-Type", "text/plain; charset=utf-8")
	// RFC 2047 takes care of control characters as well as of Arabic.
	h.Set("Title", mime.BEncoding.Encode("UTF-8", m.Title))
	h.Set("Priority", looks[m.Kind].priority)
	h.Set("Tags", looks[m.Kind].tag)
	if m.Link != "" {
		h.Set("Click", m.Link)
	}
	return []byte(m.Text), nil
}

// refusal uses none of the receiver's own words, which may repeat the address.
func refusal(status int) error {
	switch {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return fmt.Errorf("it answered %d, and redirects are not followed; give the final address", status)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("it answered %d; check the token", status)
	}
	return fmt.Errorf("it answered %d %s", status, http.StatusText(status))
}

func withoutAddress(err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("it did not answer in time")
	case errors.As(err, new(*net.DNSError)):
		return errors.New("its name could not be looked up; check the address and the internet connection")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return errors.New("its certificate is not trusted")
	}
	return errors.New("it could not be reached; check the address and the network")
}
