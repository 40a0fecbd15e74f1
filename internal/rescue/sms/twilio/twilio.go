// Package twilio connects the gateway to Twilio: its signed webhook on the way
// in, and its Messages resource on the way out.
package twilio

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/twilio/twilio-go/client"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

// API is where Twilio's default region takes messages.
const API = "https://api.twilio.com"

// A Provider is one Twilio account.
type Provider struct {
	// Token is the account's auth token, which also signs its webhooks.
	Token string
	// Account, the SID, and API are needed only to send.
	Account string
	API     *url.URL
}

const maxBody = 64 << 10

type twiML struct {
	XMLName xml.Name `xml:"Response"`
	Message string   `xml:"Message,omitempty"`
}

// Answer writes the reply to a webhook, or returns an error and writes nothing.
// Twilio signs the URL that it was given, which begins with base.
func (p *Provider) Answer(w http.ResponseWriter, r *http.Request, base string, receiver gateway.Receiver) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if err := r.ParseForm(); err != nil {
		return rescue.Errorf(rescue.Invalid, "the body is not a form, or is over %d bytes", maxBody)
	}
	// Only what has been signed is read.
	signed := map[string]string{}
	for name, values := range r.PostForm {
		signed[name] = values[0]
	}
	validator := client.NewRequestValidator(p.Token)
	if p.Token == "" || !validator.Validate(base+r.URL.RequestURI(), signed, r.Header.Get("X-Twilio-Signature")) {
		return rescue.Errorf(rescue.Forbidden, "X-Twilio-Signature does not match; check the auth token, and that --url is the address that Twilio calls")
	}
	var answer twiML
	// Twilio answers STOP and START itself, and a status callback is no message.
	if text, ok := signed["Body"]; ok && signed["OptOutType"] != "STOP" && signed["OptOutType"] != "START" {
		var err error
		if answer.Message, err = receiver.Receive(r.Context(), gateway.Incoming{From: signed["From"], ID: signed["MessageSid"], Text: text}); err != nil {
			return err
		}
	}
	body, err := xml.Marshal(answer)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/xml; charset=utf-8")
	_, _ = io.WriteString(w, xml.Header+string(body)) // if Twilio has gone, there is nobody to tell
	return nil
}

var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// hopeless are Twilio's codes for a receiver who is no valid number, has sent
// STOP, or has no mobile phone.
var hopeless = []int{21211, 21610, 21614}

// Send implements gateway.Sender. The library's own call cannot be cancelled,
// and its errors repeat the number.
func (p *Provider) Send(ctx context.Context, from, to, text string) error {
	if from == "" {
		return errors.New("twilio needs the program's own number; set it with cookwala rescue settings --sms")
	}
	target := p.API.JoinPath("2010-04-01", "Accounts", p.Account, "Messages.json")
	form := url.Values{"From": {from}, "To": {to}, "Body": {text}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(p.Account, p.Token)
	response, err := web.Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach twilio: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	var fault struct {
		Code int `json:"code"`
	}
	_ = json.UnmarshalRead(io.LimitReader(response.Body, maxBody), &fault) // without a code, the status will do
	err = fmt.Errorf("twilio answered %d with its error code %d", response.StatusCode, fault.Code)
	if slices.Contains(hopeless, fault.Code) {
		return fmt.Errorf("%w: %w", gateway.ErrUndeliverable, err)
	}
	return err
}
