package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
)

// waits are the pauses after each failed attempt. They last three days in all,
// which covers a receiver that is down for a weekend.
var waits = []time.Duration{
	5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	2 * time.Hour, 5 * time.Hour, 16 * time.Hour, 24 * time.Hour, 24 * time.Hour,
}

// client follows no redirect, since that would be an address which the operator never gave.
var client = &http.Client{Timeout: 15 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Run fills and empties the outbox until ctx ends. Each hook has a sender of its
// own, so that a slow one holds up no other. One process at a time may run it.
func (o *Outbox) Run(ctx context.Context) {
	var (
		senders sync.WaitGroup
		busy    sync.Map
	)
	defer senders.Wait()
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			o.Log.Error("the webhook outbox failed", "error", err)
		}
	}
	for tick := time.Tick(time.Second); ; {
		hooks, err := o.Store.Webhooks(ctx)
		if report(err); len(hooks) > 0 {
			report(o.Fill(ctx))
		}
		for _, h := range hooks {
			if _, taken := busy.LoadOrStore(h.ID, true); !taken {
				senders.Go(func() {
					defer busy.Delete(h.ID)
					report(o.Send(ctx, &h))
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// Fill moves all new events into the outbox. It writes only if there are any.
func (o *Outbox) Fill(ctx context.Context) error {
	var more bool
	err := o.Program.View(ctx, func(v *rescue.View) error {
		events, err := v.Unread(reader, 1)
		more = len(events) > 0
		return err
	})
	for more && err == nil {
		err = o.Program.Change(ctx, rescue.Operator, func(d *rescue.Desk) (err error) {
			more, err = o.post(d)
			return err
		})
	}
	return err
}

// Send delivers what is due for a hook. It stops at the first failure, so that a
// receiver in trouble is not flooded; a message that it keeps refusing waits
// apart, and lets the later ones by.
func (o *Outbox) Send(ctx context.Context, h *Hook) error {
	for {
		d, err := o.Store.DueDelivery(ctx, h.ID, o.Program.Now())
		if d == nil {
			return err
		}
		failure := shutOut
		switch disabled, err := o.disabled(ctx, h); {
		case err != nil:
			return err
		case !disabled:
			failure = o.attempt(ctx, h, d)
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // a shutdown is not the receiver's failure
		}
		if err := o.Store.Write(ctx, func(ctx context.Context) error { return o.record(ctx, d, failure) }); err != nil || failure != "" && failure != shutOut {
			return err
		}
	}
}

// shutOut is the one failure after which a message is not tried again.
const shutOut = "its organization is disabled"

// disabled is asked before each attempt, since a message can wait for days.
func (o *Outbox) disabled(ctx context.Context, h *Hook) (disabled bool, _ error) {
	if h.Org == "" {
		return false, nil
	}
	err := o.Program.View(ctx, func(v *rescue.View) error {
		member, err := v.Organization(h.Org)
		disabled = err == nil && member.Disabled
		return err
	})
	return disabled, err
}

// attempt returns what went wrong, or "". That never has the URL, which may hold a secret.
func (o *Outbox) attempt(ctx context.Context, h *Hook, d *Delivery) (failure string) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(h.Secret, secretPrefix))
	req, unfit := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(d.Body))
	if err != nil || unfit != nil {
		return "the stored webhook is damaged; remove it and add it again"
	}
	stamp, mac := strconv.FormatInt(o.Program.Now().Unix(), 10), hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", d.Event, stamp, d.Body)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "cookwala")
	req.Header.Set("Webhook-Id", d.Event)
	req.Header.Set("Webhook-Timestamp", stamp)
	req.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))

	resp, err := client.Do(req)
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	if err != nil {
		return strings.ToValidUTF8(document.Clip(err.Error(), 200), "?")
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 4<<10) // only so that the connection can be used again
	switch resp.StatusCode / 100 {
	case 2:
		return ""
	case 3:
		return fmt.Sprintf("it answered %d, and redirects are not followed; add the address that it leads to", resp.StatusCode)
	}
	return fmt.Sprintf("it answered %d", resp.StatusCode)
}

func (o *Outbox) record(ctx context.Context, d *Delivery, failure string) error {
	hooks, err := o.Store.Webhooks(ctx)
	i := slices.IndexFunc(hooks, func(h Hook) bool { return h.ID == d.Hook })
	if i < 0 { // removed in the meantime
		return err
	}
	h := &hooks[i]
	again := failure != "" && failure != shutOut && d.Attempts < len(waits)
	if again && h.Failure == "" {
		o.Log.Warn("a webhook is failing, and will be tried again", "webhook", h.ID, "why", failure)
	}
	switch h.Failure = failure; {
	case failure == "":
		h.Delivered++
		err = o.Store.RemoveDelivery(ctx, d.N)
	case again:
		err = o.Store.PostponeDelivery(ctx, d.N, o.Program.Now().Add(waits[d.Attempts]))
	default:
		o.Log.Warn("gave up on a webhook's message", "webhook", h.ID, "event", d.Event, "why", failure)
		h.Dropped++
		err = o.Store.RemoveDelivery(ctx, d.N)
	}
	return errors.Join(err, o.Store.PutWebhook(ctx, h))
}
