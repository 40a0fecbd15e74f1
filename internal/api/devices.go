package api

import (
	"net/http"
	"net/url"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
)

func (s *Server) deviceRoutes() []route {
	registrars := []access.Role{access.Device, access.Operator}
	return []route{{
		method: "GET", path: "/v1/capabilities", name: "getCapabilities", summary: "Read the manifest of the device that this hub drives.",
		gives: device.Capabilities{}, serve: s.capabilities,
	}, {
		method: "GET", path: "/.well-known/cookwala-device.json", name: "discoverDevice", summary: "Read the same manifest where every device serves it.",
		gives: device.Capabilities{}, serve: s.capabilities,
	}, {
		method: "GET", path: "/v1/safety-limits", name: "getSafetyLimits", summary: "Read every limit in force, as one pack.",
		gives: device.Limits{}, serve: s.safetyLimits,
	}, {
		method: "POST", path: "/v1/devices", name: "registerDevice", summary: "Register a manifest under its actor's id; 200 if it replaces one.",
		who: registrars, takes: device.Capabilities{}, gives: device.Capabilities{}, status: http.StatusCreated, otherStatus: http.StatusOK, serve: s.registerDevice,
	}, {
		method: "GET", path: "/v1/devices", name: "listDevices", summary: "Read the registered manifests, by id.",
		who: readers, gives: deviceList[device.Capabilities]{}, serve: s.devices,
	}, {
		method: "GET", path: "/v1/devices/{id}", name: "getDevice", summary: "Read a registered or preset manifest.",
		who: readers, gives: device.Capabilities{}, serve: s.device,
	}, {
		method: "DELETE", path: "/v1/devices/{id}", name: "removeDevice", summary: "Forget a registered manifest.",
		who: operators, status: http.StatusNoContent, serve: s.removeDevice,
	}}
}

func (s *Server) capabilities(w http.ResponseWriter, _ *call) error {
	return send(w, http.StatusOK, cookwalaJSON, s.Hub.Default().Manifest.Bytes())
}

func (s *Server) safetyLimits(w http.ResponseWriter, _ *call) error {
	return reply(w, http.StatusOK, cookwalaJSON, s.Hub.SafetyLimits())
}

func (s *Server) registerDevice(w http.ResponseWriter, c *call) error {
	doc, err := c.document(smallBody)
	if err != nil {
		return err
	}
	id, replaced, err := s.Hub.RegisterDevice(c.Context(), c.Caller, doc)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/devices/"+url.PathEscape(id))
	if replaced {
		return send(w, http.StatusOK, cookwalaJSON, doc.Canonical())
	}
	return send(w, http.StatusCreated, cookwalaJSON, doc.Canonical())
}

type deviceList[Manifest any] struct {
	Devices map[string]Manifest `json:"devices"`
}

func (s *Server) devices(w http.ResponseWriter, c *call) error {
	held, err := s.Hub.Store.Devices(c.Context())
	if err != nil {
		return err
	}
	list := deviceList[document.Raw]{map[string]document.Raw{}}
	for id, manifest := range held {
		list.Devices[id] = manifest
	}
	return reply(w, http.StatusOK, cookwalaJSON, list)
}

func (s *Server) device(w http.ResponseWriter, c *call) error {
	doc, err := s.Hub.Manifest(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return send(w, http.StatusOK, cookwalaJSON, doc.Bytes())
}

func (s *Server) removeDevice(w http.ResponseWriter, c *call) error {
	if err := s.Hub.RemoveDevice(c.Context(), c.PathValue("id")); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
