package wire

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
)

// A Client calls providers that an operator has named. The zero value uses the network.
type Client struct{ Transport http.RoundTripper }

func (c Client) do(ctx context.Context, to *remote.Contact, r peer.Request, patience time.Duration) (*document.Document, *mission.Failure) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p, err := peer.New(to.URL, c.Transport)
	if err != nil {
		return nil, mission.Failuref("invalid_input", "its address is not one that can be called")
	}
	r.Limit, r.Timeout = MostBytes, 2*patience // so that ctx is what ends it
	// An error would name the provider's address, and the log is shown to others.
	reply, err := p.Do(ctx, r)
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, &mission.Failure{Code: "timeout", Retryable: true, Message: "no answer within " + patience.String()}
	case peer.Final(err):
		refusal, _ := errors.AsType[*peer.Refusal](err)
		return nil, mission.Failuref("policy_denied", "%v", refusal)
	default:
		return nil, &mission.Failure{Code: "unavailable", Retryable: true, Message: "it could not be reached"}
	}
	doc, err := document.Parse("the reply", reply.Body)
	if err != nil {
		return nil, mission.Failuref("invalid_input", "%v", err)
	}
	return doc, nil
}

// Advert fetches a provider's, and verifies it.
func (c Client) Advert(ctx context.Context, from *remote.Contact, patience time.Duration, now func() time.Time) (*Advert, *mission.Failure) {
	doc, failure := c.do(ctx, from, peer.Request{Path: AdvertPath}, patience)
	if failure != nil {
		return nil, failure
	}
	a, err := ReadAdvert(doc, from.ID(), from.Keys, now())
	if err != nil {
		return nil, mission.Failuref("invalid_input", "%v", err)
	}
	return a, nil
}

// Deliver takes a call with one letter to the provider that it is for, and tries
// again while there is no answer and the call allows.
func (c Client) Deliver(ctx context.Context, to *remote.Contact, call Call, timeout time.Duration) (attempts []Attempt) {
	tries := 1 + call.Retries
	call.Retries = 0
	for range tries {
		reply, failure := c.send(ctx, to, call, timeout)
		if failure == nil && (len(reply.Attempts) != 1 || reply.Attempts[0].Answer == "") {
			failure = mission.Failuref("invalid_input", "the reply has no answer")
		}
		if failure == nil {
			return append(attempts, Attempt{To: to.ID(), Answer: reply.Attempts[0].Answer, Declined: reply.Attempts[0].Declined})
		}
		if attempts = append(attempts, Attempt{To: to.ID(), Failure: failure}); !failure.Retryable || ctx.Err() != nil {
			break
		}
	}
	return attempts
}

// HandOn gives a call to a party that will carry it further. The wait allows
// for every try, and is longer at each hop back, so that the nearest to a
// silent party is the one to report it.
func (c Client) HandOn(ctx context.Context, to *remote.Contact, call Call, timeout time.Duration) Reply {
	reply, failure := c.send(ctx, to, call, timeout*time.Duration(len(call.Letters)*(1+call.Retries)+len(call.Via)+1))
	if failure != nil {
		return Reply{Attempts: []Attempt{{To: to.ID(), Failure: failure}}}
	}
	return reply
}

func (c Client) send(ctx context.Context, to *remote.Contact, call Call, patience time.Duration) (r Reply, _ *mission.Failure) {
	body, err := json.Marshal(call)
	if err != nil {
		return r, mission.Failuref("internal_error", "%v", err)
	}
	doc, failure := c.do(ctx, to, peer.Request{Path: CallsPath, Body: body}, patience)
	if failure != nil {
		return r, failure
	} else if err := Decode(doc, &r); err != nil {
		return r, mission.Failuref("invalid_input", "%v", err)
	}
	return r, nil
}
