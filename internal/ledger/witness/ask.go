package witness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
)

const maxReply = 1 << 20

// Ask has the witness at url countersign the bundle's last checkpoint, and
// returns that. Only the events and that checkpoint are sent: kept payloads and
// the ExecutionLog stay at home. The error is a *[Refusal] if the witness says no.
//
// Ask has no keys, so it cannot tell whether the new signature is good.
func Ask(ctx context.Context, client *http.Client, url string, b *ledger.Bundle) (checkpoint []byte, err error) {
	asked, err := b.LastCheckpoint()
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(ledger.Bundle{Events: b.Events, Checkpoints: b.Checkpoints[len(b.Checkpoints)-1:]})
	if err != nil {
		return nil, err
	}
	reply, err := post(ctx, client, url, body)
	if err != nil {
		return nil, err
	}
	got, err := ledger.ReadCheckpoint(reply)
	if err != nil || !got.SameAs(asked) || len(got.Witnesses) == 0 {
		return nil, errors.New("the witness's answer is not the checkpoint with a countersignature")
	}
	// Taking the one signature leaves the witness no say in the others.
	return asked.With(got.Witnesses[len(got.Witnesses)-1])
}

func post(ctx context.Context, client *http.Client, url string, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	direct := *cmp.Or(client, http.DefaultClient)
	// The events go to the address that the operator chose, and to no other.
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	resp, err := direct.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err != nil || resp.StatusCode == http.StatusOK {
		return reply, err
	}
	var p problem
	if json.Unmarshal(reply, &p) == nil && p.Reason != "" {
		return nil, &Refusal{Reason: p.Reason, Detail: document.Clip(p.Detail, 300)}
	}
	return nil, fmt.Errorf("the witness answered with status %d %.300q", resp.StatusCode, p.Detail)
}
