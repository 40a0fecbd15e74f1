package core

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hardware"
)

// Check tests the wiring. It starts nothing, and stops only a run that does not exist.
func (d *Device) Check(ctx context.Context) []hardware.Finding {
	manifest, err := d.look(ctx)
	if err != nil {
		return []hardware.Finding{{What: "manifest", Detail: err.Error(), Remedy: `switch the device on, and check "url" and, for https, "caFile"`}}
	}
	link := "it is encrypted"
	if u, _ := url.Parse(d.wiring.URL); u.Scheme == "http" { // the client has parsed it
		if link = "it stays on this machine"; !access.IsLoopback(u.Host) {
			link = "it is not encrypted, so anyone on the network can read the token; use https if the device has it"
		}
	}
	starts := "no heater forbids it"
	var forbidden []string
	for _, h := range manifest.Capabilities.Heat {
		if forbidsRemoteStart(h) {
			forbidden = append(forbidden, h.ID)
			starts = "the hub will refuse recipes that use: " + strings.Join(forbidden, ", ")
		}
	}

	none := "check-" + strings.ToLower(rand.Text())
	_, readErr := within(ctx, func(ctx context.Context) (*execution.Status, error) { return d.client.Status(ctx, none) })
	_, stopErr := within(ctx, func(ctx context.Context) (*execution.Status, error) {
		return d.client.Stop(ctx, none, "a wiring check")
	})
	limits := hardware.Finding{What: "safety limits", Remedy: "use a device that serves GET /v1/safety-limits"}
	if pack, err := within(ctx, d.client.SafetyLimits); err != nil {
		limits.Detail = err.Error()
	} else {
		limits = hardware.Finding{What: limits.What, OK: true, Detail: fmt.Sprintf("it enforces %s@%s", pack.ID, pack.Version)}
	}
	return []hardware.Finding{
		{What: "manifest", OK: true, Detail: fmt.Sprintf("%s, with %d operations", manifest.Actor.ID, len(manifest.Capabilities.Ops))},
		{What: "link", OK: true, Detail: link},
		notFound("token", readErr, "it may read runs", `put a token of the device's that may cook in the "tokenFile"`),
		notFound("stop", stopErr, "a stop gets through", "use a device that takes a stop from anyone"),
		limits,
		{What: "remote start", OK: true, Detail: starts},
	}
}

// notFound passes a call about a run that does not exist if the device says so.
func notFound(what string, err error, passed, remedy string) hardware.Finding {
	if problem, answered := errors.AsType[*client.Problem](err); answered && problem.Status == http.StatusNotFound {
		return hardware.Finding{What: what, OK: true, Detail: passed}
	} else if err == nil {
		err = errors.New("it gave a status for a run that does not exist")
	}
	return hardware.Finding{What: what, Detail: err.Error(), Remedy: remedy}
}
