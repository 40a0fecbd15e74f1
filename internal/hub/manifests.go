package hub

import (
	"context"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
)

const mostDevices = 200

// RegisterDevice keeps a manifest under its actor's id, in place of any before.
// What it says of itself is a claim: it can be dry-run against, and drives nothing.
func (h *Hub) RegisterDevice(ctx context.Context, caller access.Caller, doc *document.Document) (id string, replaced bool, err error) {
	if err := conformance.ValidateAs(conformance.KindCapabilities, doc).Err(); err != nil {
		return "", false, denial.Errorf(denial.Invalid, "%v", err)
	}
	manifest, err := device.DecodeCapabilities(doc)
	if err != nil {
		return "", false, denial.Errorf(denial.Invalid, "%v", err)
	}
	switch id = manifest.Actor.ID; {
	case id == "" || id == "." || id == ".." || len(id) > 200:
		return "", false, denial.Errorf(denial.Invalid, "/actor/id has to be a name of 1 to 200 bytes")
	case caller.Role == access.Device && caller.Actor != id:
		return "", false, denial.Errorf(denial.Forbidden, "this token can register only %q", caller.Actor)
	}
	err = h.atDesk(ctx, func() error {
		held, err := h.Store.Devices(ctx)
		if _, replaced = held[id]; err != nil {
			return err
		} else if !replaced && len(held) >= mostDevices {
			return denial.Errorf(denial.Conflict, "this hub has its limit of %d devices; remove one first", mostDevices)
		}
		return h.Store.PutDevice(ctx, id, doc.Canonical())
	})
	return id, replaced, err
}

// RemoveDevice forgets a manifest.
func (h *Hub) RemoveDevice(ctx context.Context, id string) error {
	found, err := h.Store.DeleteDevice(ctx, id)
	if err == nil && !found {
		return denial.Errorf(denial.NotFound, "no device %.200q is registered", id)
	}
	return err
}

// Manifest returns a driven device by its id, or else a preset by its stem or a registered device by its id.
func (h *Hub) Manifest(ctx context.Context, id string) (*document.Document, error) {
	if s := h.station(id); s != nil {
		return s.current().Manifest, nil
	}
	if doc, ok := h.Presets.Named(id); ok {
		return doc, nil
	}
	held, err := h.Store.Devices(ctx)
	if err != nil {
		return nil, err
	}
	if held[id] == nil {
		return nil, denial.Errorf(denial.NotFound, "there is no device %.200q", id)
	}
	return document.Parse(id, held[id])
}

// SafetyLimits returns all the limits in force as one pack.
func (h *Hub) SafetyLimits() *device.Limits {
	pack := *device.DefaultLimits()
	for _, own := range h.Limits {
		if own.ID != pack.ID || own.Version != pack.Version {
			pack.ID += "+" + own.ID + "@" + own.Version
		}
	}
	pack.Limits = device.Enforced(h.Limits...)
	return &pack
}
