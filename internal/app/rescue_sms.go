package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
	"github.com/cookwala/cookwala/internal/rescue/sms/kannel"
	"github.com/cookwala/cookwala/internal/rescue/sms/twilio"
	"github.com/cookwala/cookwala/internal/store"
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

// rehearsing lets one run at a time, so that a hub's control loop still gets a processor.
var rehearsing sync.Mutex

// RehearseSMS plays messages on a program of their own, which it deletes again.
func RehearseSMS(ctx context.Context, start time.Time, language string, script []gateway.Line) (_ *gateway.Rehearsal, err error) {
	rehearsing.Lock()
	defer rehearsing.Unlock()
	dir, err := os.MkdirTemp("", "cookwala-sms-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	scratch, err := store.OpenRescue(ctx, filepath.Join(dir, datadir.Rescue))
	if err != nil {
		return nil, err
	}
	rehearsal, err := gateway.Rehearse(ctx, scratch, start, language, script)
	return rehearsal, errors.Join(err, scratch.Close())
}
