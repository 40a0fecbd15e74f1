package app

import (
	"context"

	"github.com/cookwala/cookwala/internal/rescue/sms/kannel"
	"github.com/cookwala/cookwala/internal/rescue/sms/twilio"
)

// SMSProviders carry a program's text messages. Either may be nil. Both can
// receive, and at most one has an address to send to.
type SMSProviders struct {
	Kannel *kannel.Provider
	Twilio *twilio.Provider
}

// Sends reports whether notices can go out. Replies always can.
func (p SMSProviders) Sends() bool {
	return p.Kannel != nil && p.Kannel.SendURL != nil || p.Twilio != nil && p.Twilio.API != nil
}

// sendTexts works through the gateway's outbox until ctx ends.
func (r *Rescue) sendTexts(ctx context.Context) {
	switch p := r.Providers; {
	case p.Kannel != nil && p.Kannel.SendURL != nil:
		r.SMS.Run(ctx, p.Kannel, r.Log)
	case p.Sends():
		r.SMS.Run(ctx, p.Twilio, r.Log)
	}
}
