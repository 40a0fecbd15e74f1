package scratch

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/go-json-experiment/json"
)

// inProcess hands a request to a handler, as one from this machine.
type inProcess http.HandlerFunc

func (serve inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	r.RemoteAddr = "127.0.0.1:0"
	w := httptest.NewRecorder()
	serve(w, r)
	return w.Result(), nil
}

// AsAdult calls the hub with the owner's token. The body and the reply may be nil, and a problem is an error.
func (h *Home) AsAdult(ctx context.Context, method, path string, body, reply any) (err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, h.Address+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+h.AdultToken)
	req.Header.Set("Idempotency-Key", rand.Text())
	resp, err := h.Transport().RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, _ = io.ReadAll(resp.Body) // which is in memory
	if resp.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, data)
	} else if reply == nil {
		return nil
	}
	return json.Unmarshal(data, reply)
}
