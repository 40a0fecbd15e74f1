package mcp

import (
	"context"
	"net/http"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// A Hub is one that is called under an agent's token.
type Hub struct{ client *client.Client }

// retryFor outlasts a hub's restart, and leaves a client's own timeout to spare.
const retryFor = 5 * time.Second

// Dial returns the hub at an address, and makes no connection. The transport may be nil.
func Dial(address, token string, transport http.RoundTripper) (*Hub, error) {
	c, err := client.New(address, client.WithToken(token), client.WithTransport(transport), client.WithRetryFor(retryFor))
	return &Hub{c}, err
}

// Caller asks the hub whom it takes the token for.
func (h *Hub) Caller(ctx context.Context) (access.Identity, error) {
	return call[access.Identity](ctx, h, http.MethodGet, "/v1/caller", "", nil)
}

// call decodes the reply. The key may be empty, and the body nil.
func call[Out any](ctx context.Context, h *Hub, method, path, key string, body any) (out Out, err error) {
	request := client.Request{Method: method, Path: path, Key: key}
	if body != nil {
		if request.Body, err = encode(body); err != nil {
			return out, err
		}
	}
	reply, err := h.client.Do(ctx, request)
	if err == nil && reply != nil {
		err = reply.Decode(&out)
	}
	return out, err
}

const household = "/cookwala/household"

// mandated is a body that has nothing but the mandate, as it was signed.
type mandated struct {
	Mandate document.Raw `json:"mandate"`
}

func (s *session) mandated() mandated { return mandated{s.Mandate.Bytes()} }

func (h *Hub) search(ctx context.Context, q cookbook.Search) ([]cookbook.Summary, error) {
	return call[[]cookbook.Summary](ctx, h, http.MethodPost, "/v1/tools/search", "", q)
}

func (h *Hub) recipe(ctx context.Context, id string) (*document.Document, error) {
	doc, err := h.client.Recipe(ctx, id)
	if isProblem(err, http.StatusNotFound) {
		return nil, nil
	}
	return doc, err
}

func (h *Hub) dryRun(ctx context.Context, _ *document.Document, in *dryRunCall) (*execution.Plan, error) {
	// By its id, so that the household's rules apply.
	body := struct {
		RecipeID       string       `json:"recipeId"`
		Device         document.Raw `json:"device,omitzero"`
		DeviceID       string       `json:"deviceId,omitzero"`
		HumanPresent   bool         `json:"humanPresent"`
		AllowModel     *bool        `json:"allowModel,omitzero"`
		Servings       float64      `json:"servings,omitzero"`
		AllergenBlocks []string     `json:"allergenBlocks,omitzero"`
	}{in.RecipeID, in.manifest(), in.preset(), in.HumanPresent, in.AllowModel, in.Servings, in.AllergenBlocks}
	plan, err := call[*execution.Plan](ctx, h, http.MethodPost, "/v1/tools/dryrun", "", body)
	if body.DeviceID != "" && isProblem(err, http.StatusBadRequest) {
		return nil, missf(unknownPreset, "%v; leave device out for the hub's own", missOf(err))
	}
	return plan, err
}
