package hub

import (
	"crypto/rand"
	"strconv"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
)

// The types of event that a hub emits.
const (
	EventAccepted     = "cookwala.execution.accepted"
	EventRefused      = "cookwala.execution.refused"
	EventStateChanged = "cookwala.execution.state_changed"
	EventStep         = "cookwala.execution.step"
	EventCompleted    = "cookwala.execution.completed"
	EventLimitFired   = "cookwala.safety.limit_fired"
	EventRecall       = "cookwala.recall.published"
	EventFault        = "x-hub.fault_injected"
	EventLinkRestored = "x-hub.link_restored"
	EventHeartbeat    = "cookwala.device.heartbeat"
)

// A CloudEvent is in the JSON format of CloudEvents 1.0, with the standard's extensions.
type CloudEvent struct {
	SpecVersion string             `json:"specversion" const:"1.0"`
	ID          string             `json:"id"`
	Source      string             `json:"source"`
	Type        string             `json:"type"`
	Subject     string             `json:"subject,omitzero"`
	Time        document.Timestamp `json:"time"`
	ContentType string             `json:"datacontenttype" const:"application/json"`
	// Seq is that of the execution's status.
	Seq      *int         `json:"cookwalaseq,omitzero"`
	Priority string       `json:"cookwalapriority,omitzero"`
	Latency  string       `json:"cookwalalatency,omitzero"`
	Data     document.Raw `json:"data" type:"object"`
}

func (h *Hub) stamp(e CloudEvent, id string) []byte {
	e.SpecVersion, e.ID, e.ContentType = "1.0", id, "application/json"
	e.Source, e.Time = h.Sequencer.Signer.Record().Owner(), document.TimestampOf(h.Now())
	return encode(e)
}

// number gives an event the next id, at the desk.
func (h *Hub) number(e CloudEvent) Event {
	h.lastEventID++
	return Event{ID: h.lastEventID, Subject: e.Subject, JSON: h.stamp(e, strconv.FormatInt(h.lastEventID, 10))}
}

// Heartbeat returns a new event that carries the hub's [Health]. It is not kept.
func (h *Hub) Heartbeat() []byte {
	return h.stamp(CloudEvent{Type: EventHeartbeat, Priority: "low", Data: encode(h.Health())}, "heartbeat-"+rand.Text())
}

// safetyData reports what the kernel has already done.
type safetyData struct {
	Level  string `json:"level"`
	Action string `json:"action"`
	Alert  *Alert `json:"x-hub-alert"`
}

func safetyDataOf(a *Alert) safetyData {
	if a.Asked {
		return safetyData{"warning", "abort_session", a}
	}
	switch a.Action {
	case device.Alert:
		return safetyData{"warning", "none", a}
	case device.CutHeat:
		return safetyData{"alarm", "heat_off_all", a}
	case device.StopAll:
		return safetyData{"alarm", "abort_session", a}
	default:
		return safetyData{"alarm", "pause_all", a}
	}
}
