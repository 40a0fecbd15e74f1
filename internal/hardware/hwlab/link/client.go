package link

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// maxReply has room for the directory of a full gateway.
const maxReply = 32 << 20

// A message that is clipped, or quotes a path, may not be whole characters.
var lenient = jsontext.AllowInvalidUTF8(true)

// transport goes through no proxy. It is used bare, so no redirect is followed.
var transport = &http.Transport{MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute}

// A Client calls the servers of a bench. The zero value uses the network.
type Client struct {
	Transport http.RoundTripper
	// Header is sent with every call.
	Header http.Header
}

// Call posts body, or gets if that is nil, and decodes the answer into result
// unless that is nil. Its error is a [hwlab.Refusal].
func (c Client) Call(ctx context.Context, patience time.Duration, address string, body, result any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	status, data, err := c.exchange(ctx, address, body)
	if err == nil && status != http.StatusOK {
		refusal := new(hwlab.Refusal)
		if json.Unmarshal(data, refusal) == nil && refusal.Cause != "" {
			return refusal
		}
		err = errors.New(http.StatusText(status))
	}
	if err == nil && result != nil {
		err = json.Unmarshal(data, result)
	}
	if err != nil {
		return hwlab.Refuse(hwlab.Unreachable, "no proper answer from %s: %v", address, err)
	}
	return nil
}

func (c Client) exchange(ctx context.Context, address string, body any) (status int, data []byte, err error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
		if data, err = json.Marshal(body); err != nil {
			return 0, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(data))
	if bad, is := errors.AsType[*url.Error](err); is {
		return 0, nil, bad.Err
	} else if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, values := range c.Header {
		request.Header[name] = values
	}
	if c.Transport == nil {
		c.Transport = transport
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, data, err
}

// Heartbeat is how often a box speaks to its gateway.
const Heartbeat = time.Second

// Announce keeps a box that serves at self known to a gateway, until ctx is
// done. It registers again whenever the gateway has lost it, and is silent
// while report gives nil. Each change in how that goes is told, with nil for success.
func (c Client) Announce(ctx context.Context, gateway, self string, report func() *hwlab.Report, tell func(error)) {
	var known *hwlab.Report
	var told string
	for {
		if now := report(); now != nil {
			now.URL = self
			var err error
			switch {
			case known == nil:
				err = c.Call(ctx, Heartbeat, gateway+"/register", now, nil)
			case reflect.DeepEqual(now, known):
				err = c.Call(ctx, Heartbeat, gateway+"/heartbeat", map[string]string{"boxId": now.BoxID}, nil)
			default:
				err = c.Call(ctx, Heartbeat, gateway+"/capabilities/report", now, nil)
			}
			news := "registered"
			if known = now; err != nil {
				known, news = nil, err.Error()
			}
			if news != told && ctx.Err() == nil {
				told = news
				tell(err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(Heartbeat):
		}
	}
}
