package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/ledger/witness"
	"github.com/cookwala/cookwala/trust"
)

// witnessAt keeps a countersignature only if the trust list vouches for it: a
// bad one would make a sound ledger fail.
func witnessAt(url string, trusted func() (trust.Keyring, error)) func(context.Context, *ledger.Bundle) ([]byte, error) {
	client := &http.Client{Timeout: 30 * time.Second}
	return func(ctx context.Context, bundle *ledger.Bundle) ([]byte, error) {
		checkpoint, err := witness.Ask(ctx, client, url, bundle)
		// A witness that does not know our key yet may be told of it.
		if refusal, ok := errors.AsType[*witness.Refusal](err); ok && refusal.Reason != trust.UnknownKey {
			return nil, fmt.Errorf("%w: %s", hub.ErrWitnessRefused, refusal.Reason)
		} else if ok {
			return nil, errors.New("the witness does not trust this server's key")
		} else if err != nil {
			return nil, err
		}
		keys, err := trusted()
		if err != nil {
			return nil, err
		}
		witnessed := ledger.Bundle{Events: bundle.Events, Checkpoints: []document.Raw{checkpoint}}
		if result := witnessed.Verify(append(keys.For(trust.ForLedgers), bundle.Keys...)); !result.OK {
			return nil, fmt.Errorf("the witness's signature does not count (%s); is its key trusted for ledgers?", result.Reason)
		}
		return checkpoint, nil
	}
}
