// Package remote calls a registry that a person has named: one of ours, or
// anyone's, which may be no more than a static file.
package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/catalog/registry"
)

// A Client calls one registry. Token, if set, goes with each Call.
type Client struct {
	*peer.Peer
	Token string
}

// Call sends in, if it is not nil, and decodes the reply into out. Failed checks
// are a *registry.ValidationResult.
func (c *Client) Call(ctx context.Context, method, path string, in, out any) (err error) {
	request := peer.Request{Method: method, Path: path}
	if in != nil {
		request.Token, request.Key = c.Token, rand.Text()
		if request.Body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	reply, err := c.Do(ctx, request)
	if refusal, ok := errors.AsType[*peer.Refusal](err); ok {
		if result := new(registry.ValidationResult); json.Unmarshal(refusal.Body, result) == nil && len(result.Issues) > 0 {
			return result
		}
	}
	if err != nil || out == nil || len(reply.Body) == 0 {
		return err
	}
	if err := json.Unmarshal(reply.Body, out); err != nil {
		return fmt.Errorf("%s%s: the reply is not a registry's: %w", c, path, err)
	}
	return nil
}

// Challenge asks for one, and refuses one that is not this registry's own answer to the claim.
func (c *Client) Challenge(ctx context.Context, claim registry.Claim) (*registry.Challenge, error) {
	challenge := new(registry.Challenge)
	if err := c.Call(ctx, http.MethodPost, "/v1/registry/challenges", claim, challenge); err != nil {
		return nil, err
	}
	if challenge.Claim != claim || challenge.Token != registry.TokenFor(c.String(), challenge.Secret) {
		return nil, fmt.Errorf("the challenge is for the registry %.100s, and not for %s; if those are the same, use the first address", document.Printable(challenge.Registry), c)
	}
	return challenge, nil
}
