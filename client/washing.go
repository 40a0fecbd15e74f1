package client

import (
	"context"
	"net/http"
)

// Washed tells a hub that a device's vessels and tools have been washed or, for "",
// those of every device that is not cooking. It is for people, never for agents.
func (c *Client) Washed(ctx context.Context, device string) error {
	r := post("/v1/soil", nil)
	if r.method = http.MethodDelete; device != "" {
		r.path += "/" + segment(device)
	}
	_, err := c.do(ctx, r)
	return err
}
